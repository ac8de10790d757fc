//! A type as a program spells it, in any of the languages.

use crate::Scanner;
use crate::scanner::is_in_a_name;

/// `&T`, `&mut T`, `T*`, `(A, B)` and `[T]` or `T[]` are named by these.
pub(crate) const SHARED: &str = "&";
pub(crate) const MUTABLE: &str = "&mut";
pub(crate) const POINTER: &str = "*";
pub(crate) const TUPLE: &str = "()";
pub(crate) const SLICE: &str = "[]";

/// The words that C++ joins into one name.
const INTEGER_WORDS: [&str; 7] = [
    "unsigned", "signed", "long", "short", "int", "char", "double",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    /// Without its path. Empty if no type is given.
    pub name: String,
    pub arguments: Vec<Written>,
    /// As it stands in the source.
    pub text: String,
}

impl Written {
    /// One that cannot be parsed has its whole text for a name.
    pub fn of(text: &str) -> Written {
        Scanner::whole(text, Written::scan).unwrap_or_else(|| Written {
            name: text.trim().into(),
            arguments: Vec::new(),
            text: text.trim().into(),
        })
    }

    pub(crate) fn scan(scanner: &mut Scanner) -> Option<Written> {
        scanner.attempt(|scanner| {
            let start = scanner.rest;
            let named = |scanner: &Scanner, name: &str, arguments| Written {
                name: name.into(),
                arguments,
                text: start[..start.len() - scanner.rest.len()].trim().into(),
            };
            let mut is_constant = scanner.take_word("const") || scanner.take_word("final");
            scanner.take_word("struct");
            let (name, arguments) = head(scanner)?;
            let mut written = named(scanner, &name, arguments);
            for _ in 0..8 {
                is_constant |= scanner.take_word("const");
                let suffix = match [SLICE, POINTER, SHARED]
                    .into_iter()
                    .find(|mark| scanner.take(mark))
                {
                    Some(SHARED) if !is_constant => MUTABLE,
                    Some(suffix) => suffix,
                    None => break,
                };
                written = named(scanner, suffix, vec![written]);
            }
            Some(written)
        })
    }

    /// Without a reference around it.
    pub fn referent(&self) -> &Written {
        match (&*self.name, &self.arguments[..]) {
            (SHARED | MUTABLE, [inner]) => inner,
            _ => self,
        }
    }

    pub fn is_result(&self) -> bool {
        self.name == "Result"
    }
}

fn lifetime(scanner: &mut Scanner) -> bool {
    scanner.take("'") && scanner.name().is_some()
}

fn head(scanner: &mut Scanner) -> Option<(String, Vec<Written>)> {
    if scanner.take(SHARED) {
        lifetime(scanner);
        let name = if scanner.take_word("mut") {
            MUTABLE
        } else {
            SHARED
        };
        return Some((name.into(), vec![Written::scan(scanner)?]));
    } else if scanner.take("(") {
        return Some((TUPLE.into(), scanner.list(")", Written::scan)?));
    } else if scanner.take("[") {
        let mut arguments = vec![Written::scan(scanner)?];
        arguments.extend(scanner.take(";").then(|| Written::scan(scanner)).flatten());
        return scanner.take("]").then_some((SLICE.into(), arguments));
    } else if scanner.take_word("dyn") {
        Written::scan(scanner)?;
        while scanner.take("+") && (lifetime(scanner) || Written::scan(scanner).is_some()) {}
        return Some(("dyn".into(), Vec::new()));
    } else if scanner.take("...") {
        return Some(("...".into(), Vec::new()));
    }
    let path = scanner.take_while(|letter| is_in_a_name(letter) || ":.-".contains(letter));
    let mut name = path
        .rsplit([':', '.'])
        .next()
        .filter(|name| !name.is_empty())?
        .to_owned();
    if INTEGER_WORDS.contains(&&*name) {
        while let Some(word) = INTEGER_WORDS.iter().find(|word| scanner.take_word(word)) {
            name = format!("{name} {word}");
        }
    }
    let argument = |scanner: &mut Scanner| match lifetime(scanner) {
        true => Some(None),
        false => Written::scan(scanner).map(Some),
    };
    let arguments = match () {
        () if scanner.take("<") => scanner.list(">", argument)?,
        () if !scanner.rest.trim_start().starts_with(SLICE) && scanner.take("[") => {
            scanner.list("]", argument)?
        }
        () => Vec::new(),
    };
    Some((name, arguments.into_iter().flatten().collect()))
}
