//! A file's text as it looks in an editor. The user hears where that is not how it is.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Mutex;

use banrye_oracle::invisible::{first_in, without};
use banrye_oracle::text;
use bstr::ByteSlice;

use super::{jobs, terminal};

const MOST_NOTES: usize = 8;

/// Once, and not for every test of a large package.
pub fn note(note: String) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut told = jobs::lock(&TOLD);
    if told.len() < MOST_NOTES && told.insert(note.clone()) {
        terminal::tell(&format!("note: {note}"));
    }
}

pub fn note_doubt(name: &str, decoded: &text::Decoded) {
    if let Some(doubt) = decoded.doubt() {
        note(format!(
            "{name} {doubt}; if that is wrong, save it as UTF-8"
        ));
    }
}

/// Without a byte-order mark or the Ctrl-Z that ends some DOS files. The user hears of a guess if
/// the file has a `name`.
pub fn decoded<'a>(name: Option<&str>, bytes: &'a [u8]) -> Cow<'a, str> {
    let decoded = text::decode(bytes);
    if let Some(name) = name {
        note_doubt(name, &decoded);
    }
    let mut text = decoded.text;
    if text.ends_with('\u{1a}') {
        text.to_mut().pop();
    }
    text
}

/// The same without invisible characters.
pub fn visible<'a>(name: Option<&str>, bytes: &'a [u8]) -> Cow<'a, str> {
    let text = decoded(name, bytes);
    let Some((offset, character)) = first_in(text.as_bytes()) else {
        return text;
    };
    if let Some(name) = name {
        let first = place(&text, offset, character);
        note(format!(
            "invisible characters in {name} are ignored; {first}"
        ));
    }
    without(text.as_bytes()).to_str_lossy().into_owned().into()
}

/// The same with plain spaces.
pub fn plain<'a>(name: Option<&str>, bytes: &'a [u8]) -> Cow<'a, str> {
    let text = visible(name, bytes);
    let first = (!text.is_ascii()).then(|| text.char_indices().find(|(_, it)| is_odd_space(*it)));
    let Some((offset, character)) = first.flatten() else {
        return text;
    };
    if let Some(name) = name {
        let first = place(&text, offset, character);
        note(format!(
            "odd spaces in {name} are read as plain ones; {first}"
        ));
    }
    with_plain_spaces(&text).into()
}

/// A page shows spaces that no program's reader takes for one.
pub fn with_plain_spaces(text: &str) -> String {
    text.replace(is_odd_space, " ")
}

fn is_odd_space(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace()
}

fn place(text: &str, offset: usize, character: char) -> String {
    let code = u32::from(character);
    let line = text[..offset].matches('\n').count() + 1;
    format!("the first is U+{code:04X}, on line {line}")
}
