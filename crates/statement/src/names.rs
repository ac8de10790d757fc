//! What the variables of a draft are called.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id};
use crate::layout::{Layout, Places};

#[derive(Clone)]
pub struct Names<'a> {
    places: &'a Places,
    fields: BTreeMap<Id, String>,
    words: Vec<Id>,
    /// The fields that are kept in arrays, each with its number of indices.
    pub arrays: BTreeMap<Id, usize>,
    /// The words that are read letter by letter.
    pub spelt: Vec<Id>,
}

impl<'a> Names<'a> {
    /// The statement's names come before the programs'.
    pub fn new(
        layout: &Layout,
        places: &'a Places,
        stated: &BTreeMap<Id, String>,
        words: &[Id],
    ) -> Names<'a> {
        let mut names = Names {
            places,
            fields: BTreeMap::new(),
            words: words.to_vec(),
            arrays: BTreeMap::new(),
            spelt: Vec::new(),
        };
        let legal = |name: &str| {
            let mut name = name.to_lowercase();
            name.retain(|letter| letter.is_ascii_alphanumeric());
            Some(name).filter(|name| name.starts_with(char::is_alphabetic))
        };
        for (&field, name) in stated {
            let name = legal(name).map(|name| (field, names.unused(&name)));
            names.fields.extend(name);
        }
        let named = names.fields.clone();
        for field in places.fields().filter(|field| !named.contains_key(field)) {
            let usual: &[&str] = match () {
                () if words.contains(&field) => &["s", "t"],
                () if places.counts.contains(&field) => &["n", "m", "q"],
                () => &["a", "b", "c", "d"],
            };
            let free = usual.iter().find(|name| names.is_free(name));
            let mut own = layout.fields[field].names.iter();
            let own = own.find_map(|name| legal(name));
            let name = own.as_deref().or(free.copied()).unwrap_or(usual[0]);
            names.fields.insert(field, names.unused(name));
        }
        names
    }

    fn is_free(&self, name: &str) -> bool {
        !self.fields.values().any(|known| known == name)
    }

    /// This name, or one like it that no field has.
    pub fn unused(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let mut names = std::iter::once(name.to_owned()).chain(numbered);
        names.find(|name| self.is_free(name)).unwrap_or_default()
    }

    pub fn bare(&self, id: Id) -> String {
        let name = self.fields.get(&id).cloned();
        name.unwrap_or_else(|| self.index(id))
    }

    /// That of a loop, or of the letters of a word.
    pub fn index(&self, id: Id) -> String {
        let is_loop = |outer: &&Id| self.places.loops.contains(outer);
        match self.places[id].within.iter().filter(is_loop).count() {
            depth @ ..3 => self.unused(["i", "j", "k"][depth]),
            depth => self.unused(&format!("i{depth}x")),
        }
    }

    /// Where the field's current value is kept.
    pub fn variable(&self, id: Id) -> String {
        let Some(&count) = self.arrays.get(&id) else {
            return self.bare(id);
        };
        let loops = self.places[id].within.iter().tail(count);
        let indices = loops.map(|&outer| self.index(outer)).join(",");
        format!("{}[{indices}]", self.bare(id))
    }

    pub fn text(&self, expr: &Expr) -> String {
        expr.text(&|id| self.measure(id))
    }

    pub fn assertion(&self, comparison: &Comparison) -> String {
        format!("ASSERT({})", comparison.text(&|id| self.measure(id)))
    }

    /// What an expression's `Variable` stands for.
    pub fn measure(&self, id: Id) -> String {
        if self.spelt.contains(&id) {
            self.unused(&format!("{}length", self.bare(id)))
        } else if self.words.contains(&id) {
            format!("STRLEN({})", self.variable(id))
        } else {
            self.variable(id)
        }
    }
}

/// A string literal of checktestdata.
pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '"' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", letter as u8),
        _ => letter.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}
