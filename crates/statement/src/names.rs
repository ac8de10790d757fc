//! What the variables of a draft are called.

use std::collections::BTreeMap;

use crate::expr::Id;
use crate::layout::{Layout, Places};

#[derive(Clone)]
pub struct Names<'a> {
    places: &'a Places,
    fields: BTreeMap<Id, String>,
    pub words: Vec<Id>,
    /// The fields that are kept in arrays, each with its number of indices.
    pub arrays: BTreeMap<Id, usize>,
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
        };
        let legal = |name: &str| {
            Some(
                name.to_lowercase()
                    .replace(|letter: char| !letter.is_ascii_alphanumeric(), ""),
            )
            .filter(|name| name.starts_with(|letter: char| letter.is_ascii_alphabetic()))
        };
        for (&field, name) in stated {
            names
                .fields
                .extend(legal(name).map(|name| (field, names.unused(&name))));
        }
        let (counts, named) = (layout.counts(), names.fields.clone());
        for field in places
            .fields()
            .into_iter()
            .filter(|field| !named.contains_key(field))
        {
            let usual: &[&str] = match () {
                () if words.contains(&field) => &["s", "t"],
                () if counts.contains(&field) => &["n", "m", "q"],
                () => &["a", "b", "c", "d"],
            };
            let free = usual
                .iter()
                .find(|name| names.unused(name) == **name)
                .unwrap_or(&usual[0]);
            let name = layout.fields[field]
                .names
                .iter()
                .find_map(|name| legal(name))
                .unwrap_or((*free).to_owned());
            names.fields.insert(field, names.unused(&name));
        }
        names
    }

    /// This name, or one like it that no field has.
    pub fn unused(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}{number}"));
        std::iter::once(name.to_owned())
            .chain(numbered)
            .find(|name| !self.fields.values().any(|known| known == name))
            .unwrap_or_default()
    }

    pub fn bare(&self, id: Id) -> String {
        self.fields
            .get(&id)
            .cloned()
            .unwrap_or_else(|| self.index(id))
    }

    /// That of a loop, or of the letters of a word.
    pub fn index(&self, id: Id) -> String {
        let depth = self.places[id]
            .within
            .iter()
            .filter(|&&outer| self.places[outer].count.is_some())
            .count();
        let usual = ["i", "j", "k"]
            .get(depth)
            .map_or_else(|| format!("i{depth}x"), |&name| name.to_owned());
        self.unused(&usual)
    }

    /// Where the field's current value is kept.
    pub fn variable(&self, id: Id) -> String {
        let within = &self.places[id].within;
        match self.arrays.get(&id) {
            Some(&indices) => format!(
                "{}[{}]",
                self.bare(id),
                Vec::from_iter(
                    within[within.len() - indices..]
                        .iter()
                        .map(|&outer| self.index(outer))
                )
                .join(",")
            ),
            None => self.bare(id),
        }
    }

    /// What an expression's `Variable` stands for.
    pub fn measure(&self, id: Id) -> String {
        if self.words.contains(&id) {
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
