//! The tokens that values, types and rules have in common.

/// More deeply nested text is refused, so that no recursion on it can overflow the stack.
const DEEPEST: usize = 100;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
    depth: usize,
}

pub(crate) fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Scanner<'a> {
    pub fn new(rest: &'a str) -> Self {
        Scanner { rest, depth: 0 }
    }

    pub fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    pub fn take(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        rest.map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, mark: &str) -> Option<()> {
        self.take(mark).then_some(())
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.attempt(|own| own.name().filter(|name| *name == word))
            .is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let before = self.rest.trim_start();
        self.rest = before.trim_start_matches(wanted);
        &before[..before.len() - self.rest.len()]
    }

    pub fn name(&mut self) -> Option<&'a str> {
        self.peek()
            .filter(|first| is_in_a_name(*first) && !first.is_ascii_digit())?;
        Some(self.take_while(is_in_a_name))
    }

    /// Undoes the step if it fails.
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = *self;
        self.depth += 1;
        let result = (self.depth <= DEEPEST).then(|| step(self)).flatten();
        *self = Scanner {
            rest: if result.is_some() {
                self.rest
            } else {
                before.rest
            },
            ..before
        };
        result
    }

    /// Items between commas, up to a closing mark. A comma may follow the last.
    pub fn list<T>(
        &mut self,
        closing: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(closing) {
            items.push(self.attempt(&mut item)?);
            if !self.take(",") {
                self.expect(closing)?;
                break;
            }
        }
        Some(items)
    }

    /// What a step makes of a whole text.
    pub fn whole<T>(text: &'a str, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut scanner = Scanner::new(text);
        step(&mut scanner).filter(|_| scanner.peek().is_none())
    }
}
