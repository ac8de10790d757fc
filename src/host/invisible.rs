//! Tells the user which files had invisible characters.

use std::collections::BTreeSet;
use std::sync::Mutex;

use banrye_oracle::invisible::{first_in, without};
use bstr::ByteSlice;

use super::{jobs, terminal};

const MOST_FILES_NAMED: usize = 5;

/// A file's text as it looks, if that is not how it is. The user hears of it once, in case it was meant.
pub fn ignored(name: &str, text: &[u8]) -> Option<Vec<u8>> {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let (offset, character) = first_in(text)?;
    let mut named = jobs::lock(&NAMED);
    if named.len() < MOST_FILES_NAMED && named.insert(name.to_owned()) {
        terminal::tell(&format!(
            "note: invisible characters in {name} are ignored; the first is U+{:04X}, on line {}",
            u32::from(character),
            text[..offset].find_iter("\n").count() + 1
        ));
    }
    Some(without(text).into_owned())
}
