//! How much a person must read, which is what "smallest" means.

/// Enough for any machine integer, and for a float at full precision.
const LONGEST_NUMBER: usize = 24;

/// A number is taken in at a glance. Any other word is read a character at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub numbers: usize,
    pub characters: usize,
}

impl Size {
    pub fn of(text: &str) -> Size {
        let mut size = Size::default();
        for line in text.lines() {
            if is_json(line) {
                size.add_json(line);
                continue;
            }
            for word in line.split_ascii_whitespace() {
                if is_number(word.as_bytes()) {
                    size.numbers += 1;
                } else {
                    size.characters += word.chars().count();
                }
            }
        }
        size
    }

    /// Marks and the names of fields count for nothing, but that an empty list or string in a list is a value.
    fn add_json(&mut self, line: &str) {
        let (mut letters, mut previous, mut is_quoted) = (line.chars(), ',', false);
        let mut before = 0;
        while let Some(letter) = letters.next() {
            match (letter, is_quoted) {
                ('"', false) => (is_quoted, before) = (true, self.characters),
                ('"', true) => is_quoted = false,
                (_, true) => self.characters += 1,
                (':', _) if previous == '"' => self.characters = before,
                (']' | '[' | '{' | '}' | ',' | ':', _) => {}
                _ => self.numbers += usize::from("[{,:".contains(previous)),
            }
            let is_empty = matches!(
                (previous, letter, is_quoted),
                ('[', ']', false) | ('"', '"', false)
            );
            self.numbers += usize::from(is_empty && line.len() > 2);
            previous = letter;
            if is_quoted && letter == '\\' && letters.next() == Some('u') {
                letters.nth(3);
            }
        }
    }

    pub fn total(self) -> usize {
        self.numbers + self.characters
    }
}

/// The numbers and the other characters of a text, added up.
pub fn size_of(text: &str) -> usize {
    Size::of(text).total()
}

/// As a function's argument is written. A word of brackets alone is read like any other.
fn is_json(line: &str) -> bool {
    let is_filled = |byte: u8| byte.is_ascii_alphanumeric() || b",\"".contains(&byte);
    match line.as_bytes() {
        [b'"', .., b'"'] | b"true" | b"false" | b"null" | b"[]" | b"[[]]" => true,
        [b'[', .., b']'] | [b'{', .., b'}'] => line.bytes().any(is_filled),
        _ => false,
    }
}

/// What white space and the marks of a list separate.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|letter: char| {
        letter.is_ascii_whitespace() || matches!(letter, '[' | ']' | '{' | '}' | ',' | ':')
    });
    parts.filter(|word| !word.is_empty())
}

fn is_number(word: &[u8]) -> bool {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let mut marks = unsigned.iter().filter(|byte| !byte.is_ascii_digit());
    word.len() <= LONGEST_NUMBER
        && unsigned.first().is_some_and(u8::is_ascii_digit)
        && marks.all(|mark| b".eE+-".contains(mark))
}

/// The total order on cases: the smaller size, then numbers nearer to `simplest`, then the text.
pub(crate) fn order(text: &str, simplest: i64) -> (usize, u128, usize, &str) {
    let weights = words_of(text).map(|word| {
        word.parse::<i128>().map_or(word.len() as u128, |number| {
            number.abs_diff(simplest.into())
        })
    });
    let weight = weights.fold(0, u128::saturating_add);
    (size_of(text), weight, text.len(), text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_counts_once_and_a_word_by_its_letters() {
        let size = |numbers, characters| Size {
            numbers,
            characters,
        };
        assert_eq!(Size::of("3\n-1000000000 2.5e-3 7\n"), size(4, 0));
        assert_eq!(Size::of("2\n..#\n반례 -\n"), size(1, 6));
        assert_eq!(Size::of(&"a".repeat(5000)), size(0, 5000));
        assert_eq!(Size::of(&"7".repeat(5000)), size(0, 5000));
        assert_eq!(
            Size::of("[[10,-2.5],[],[null]]\n\"a \\u0301\"\n[]\n"),
            size(4, 3)
        );
        assert_eq!(Size::of("[[[]]][]\n"), size(0, 8));
    }

    #[test]
    fn a_few_short_words_come_before_one_long_one() {
        assert!(order("ab cd\n", 0) < order("abcdefgh\n", 0));
        assert!(order("1 1\n", 0) < order("-1 1\n", 0));
        assert!(order("-1 1\n", -1) < order("0 1\n", -1));
    }
}
