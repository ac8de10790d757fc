//! The names by which a statement speaks of its arguments and of their parts.

use banrye_signature::{Collection, Type};
use itertools::Itertools;
use regex_lite::Captures;

use super::wording::argument;
use crate::pattern::Pattern;

/// Stands for a subject in a sentence's skeleton.
pub const SUBJECT: &str = "§";

static PATH: Pattern = Pattern::new(concat!(r"\b", argument!(), r"(?:\.val\b)?"));
static ROW: Pattern = Pattern::new(concat!(
    "(",
    argument!(),
    r") ?== ?[\[(]((?:\w+(?:\[[ij]\])?, ?)+\w+(?:\[[ij]\])?)[\])]"
));
static LIST: Pattern = Pattern::new(r"len\((\w{3,})\)|\b(\w{3,})\[");
static ALIAS: Pattern = Pattern::new(r"\b([A-Za-z]\w*)(?:\[([ij](?: ?[-+] ?1)?)\])?(\.val\b)?");

pub struct Subjects {
    parameters: Vec<(String, Type)>,
    /// Each name for a column, with the rows that hold it, its place in one, and its own index.
    columns: Vec<(String, String, usize, String)>,
}

impl Subjects {
    pub fn new(parameters: Vec<(String, Type)>) -> Self {
        Subjects {
            parameters,
            columns: Vec::new(),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.parameters.iter().map(|(name, _)| &**name).collect()
    }

    pub fn named(&self, is_wanted: impl Fn(&Type) -> bool) -> Vec<String> {
        self.parameters
            .iter()
            .filter(|(_, kind)| is_wanted(kind))
            .map(|(name, _)| name.clone())
            .unique()
            .collect()
    }

    pub fn root(path: &str) -> &str {
        path.split(['[', '.']).next().unwrap_or(path)
    }

    /// Takes in each `edges[i] = [u_i, v_i]`. Gives the rule on its length, if that is the whole text.
    pub fn define(&mut self, text: &str) -> Option<String> {
        let (mut rule, text) = (None, &*self.respelt(text));
        for found in ROW.captures_iter(text).filter(|found| {
            self.parameters
                .iter()
                .any(|(name, _)| name == Subjects::root(&found[1]))
        }) {
            let (rows, names) = (
                found[1].replace("[j]", "[i]"),
                found[2].split(',').map(str::trim).collect_vec(),
            );
            let index = if found[1].ends_with("[j]") { "j" } else { "i" };
            // Copying makes `ui` of u with an index.
            let is_flattened = rows.ends_with("[i]")
                && names
                    .iter()
                    .all(|name| name.len() > 1 && name.ends_with(index));
            for (nth, name) in names
                .iter()
                .enumerate()
                .filter(|(_, name)| !name.starts_with(char::is_numeric))
            {
                let name =
                    &Subjects::root(name)[..Subjects::root(name).len() - usize::from(is_flattened)];
                let column = (name.into(), rows.clone(), nth, index.into());
                self.columns
                    .extend((!self.columns.contains(&column)).then_some(column));
            }
            rule = (found[0] == *text).then(|| format!("len({rows}) == {}", names.len()));
        }
        rule
    }

    /// The rule on the length of each row whose values have names.
    pub fn widths(&self) -> Vec<String> {
        let last = self.columns.iter().rev().unique_by(|(_, rows, ..)| rows);
        last.map(|(_, rows, nth, _)| format!("len({rows}) == {}", nth + 1))
            .collect()
    }

    /// What a name stands for. It may stand for a column of several lists, or for several trees.
    fn meanings(&self, found: &Captures) -> Vec<String> {
        let (name, index) = (&found[1], found.get(2).map(|index| index.as_str()));
        if name == "Node" {
            let nodes = self.parameters.iter().filter_map(|(own, kind)| match kind {
                _ if found.get(3).is_none() => kind.is_node().then(|| own.clone()),
                Type::Many(Collection::Tree, _) => Some(format!("{own}[i].val")),
                Type::Many(Collection::Linked, _) => Some(format!("{own}[i]")),
                Type::Many(_, item) => item.is(Collection::Linked).then(|| format!("{own}[i][j]")),
                _ => None,
            });
            return nodes.collect();
        }
        if found.get(3).is_some()
            && self
                .named(|kind| kind.is(Collection::Tree))
                .iter()
                .any(|own| own == name)
        {
            return vec![format!("{name}[i].val")];
        }
        let is_a_parameter = self
            .parameters
            .iter()
            .any(|(own, kind)| own == name && (index.is_none() || !kind.parts().is_empty()));
        let alike = self.columns.iter().filter(|(own, .., letter)| {
            !is_a_parameter && (own == name || name.strip_suffix(&**letter) == Some(own))
        });
        let best = alike.max_set_by_key(|(.., letter)| {
            index.map_or(name.ends_with(&**letter), |index| {
                index.starts_with(&**letter)
            })
        });
        let column = |(_, rows, nth, _): &(String, String, usize, String)| {
            format!(
                "{}[{nth}]",
                rows.replace(
                    "[i]",
                    &format!("[i{}]", index.map_or("", |index| &index[1..]))
                )
            )
        };
        best.into_iter().map(column).collect()
    }

    /// A statement may say `edge` or `edgeList` of the argument `edges`.
    fn respelt(&self, text: &str) -> String {
        LIST.replace_all(text, |found: &Captures| self.nearest(found))
            .into_owned()
    }

    fn nearest(&self, found: &Captures) -> String {
        let name = found
            .get(1)
            .or(found.get(2))
            .map_or("", |name| name.as_str());
        let is_known =
            self.names().contains(&name) || self.columns.iter().any(|(own, ..)| own == name);
        let alike = self
            .named(|kind| !kind.parts().is_empty())
            .into_iter()
            .filter(|own| own.get(..3) == name.get(..3));
        alike
            .exactly_one()
            .ok()
            .filter(|_| !is_known)
            .map_or(found[0].to_owned(), |own| found[0].replace(name, &own))
    }

    /// The text in the arguments' own names: once for each thing that its names stand for.
    pub fn resolved(&self, text: &str) -> Vec<String> {
        let text = &*self.respelt(text);

        // In prose, "a" is an article.
        let meanings = |found: &Captures| match found.get(2).is_none()
            && ["a", "A"].contains(&&found[1])
            && !text.contains(['<', '='])
        {
            true => Vec::new(),
            false => self.meanings(found),
        };
        let count = ALIAS
            .captures_iter(text)
            .map(|found| meanings(&found).len())
            .max()
            .unwrap_or(0);
        let nth = |nth: usize| {
            let meaning = |found: &Captures| {
                meanings(found)
                    .into_iter()
                    .take(nth + 1)
                    .next_back()
                    .unwrap_or(found[0].to_owned())
            };
            ALIAS.replace_all(text, meaning).into_owned()
        };
        (0..count.max(1)).map(nth).collect()
    }

    /// The text with a mark for each argument or part of one, and those.
    pub fn skeleton(&self, text: &str) -> (String, Vec<String>) {
        let mut subjects = Vec::new();
        let marked = |found: &Captures| {
            let (whole, end) = (&found[0], found.get(0).map_or(0, |it| it.end()));
            let verbs = [
                " and", " is", " are", " consist", " contain", " has", " does", ",", ")",
            ];
            let is_a_word = whole == "a"
                && end < text.len()
                && !verbs.iter().any(|verb| text[end..].starts_with(verb));
            let is_a_word = is_a_word
                || !subjects.is_empty()
                    && ["letter", "letters", "digit", "digits"].contains(&whole);
            let is_own = self
                .parameters
                .iter()
                .any(|(name, _)| name == Subjects::root(whole))
                && !is_a_word;
            subjects.extend(is_own.then(|| whole.to_owned()));
            if is_own {
                SUBJECT.into()
            } else {
                whole.to_owned()
            }
        };
        let skeleton = PATH.replace_all(text, marked).to_lowercase();
        (skeleton, subjects)
    }
}

/// A path and the paths to what it holds, outermost first.
pub fn depths(path: &str) -> Vec<String> {
    let deeper = |own: &String| {
        let index = ["[i]", "[j]", "[p]"]
            .into_iter()
            .find(|index| !own.contains(index))?;
        Some(format!("{own}{index}"))
    };
    std::iter::successors(Some(path.to_owned()), deeper).collect()
}
