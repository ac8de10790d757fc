//! The lines of an input as prose describes them, and what its nouns stand for.

use itertools::Itertools;

use super::term::{Head, Term};

/// No input is described in more.
const MOST_LINES: usize = 24;
const MOST_THINGS: usize = 24;
/// After one of these, a name in a line's description is none of its values.
pub const EXPLAINING: [&str; 10] = [
    "—",
    "-",
    "where",
    "denoting",
    "representing",
    "meaning",
    "describing",
    "indicating",
    "which",
    "이는",
];

#[derive(Clone, Default, PartialEq)]
pub enum Repeat {
    #[default]
    Once,
    Times(Term),
    Unknown,
}

/// A value, or a row of them.
#[derive(Clone)]
pub struct Thing {
    pub name: Option<Term>,
    pub count: Option<Term>,
}

#[derive(Clone, Default)]
pub struct Line {
    pub repeat: Repeat,
    pub things: Vec<Thing>,
    /// Whether it is described as part of each test.
    pub opens_tests: bool,
    /// Whether its sentence speaks of the tests, as that of their number does.
    pub counts_tests: bool,
    stems: Vec<String>,
}

#[derive(Default)]
pub struct Description {
    pub lines: Vec<Line>,
    /// Whether the sentence at hand may describe a new line, and whether it gives values at all.
    pub is_open: bool,
    pub is_giving: bool,
    /// Whether a sentinel or the end of the file is said to end the input.
    pub has_open_end: bool,
    /// The nouns before each list of names.
    mentions: Vec<(Vec<String>, Vec<Term>)>,
    /// "Each test" has come, and its line has not.
    waits_for_tests: bool,
    is_explaining: bool,
    /// As in "two integers 1 <= N <= 9 and 1 <= K <= 5".
    names_by_limits: bool,
    has_marked: bool,
}

impl Description {
    pub fn mark(&mut self, kind: char, count: &Term) {
        if !self.is_open {
            return;
        }
        (self.is_explaining, self.names_by_limits) = (false, false);
        let is_waiting = self.lines.last().is_some_and(|line| {
            line.repeat != Repeat::Once && (line.things.is_empty() || self.has_marked)
        });
        let repeat = match (kind, &count.head) {
            ('T', _) => {
                // "The first line of each test case" has its marks the other way round.
                match self
                    .lines
                    .last_mut()
                    .filter(|line| self.has_marked && line.things.is_empty())
                {
                    Some(line) => line.opens_tests = true,
                    None => self.waits_for_tests = true,
                }
                return;
            }
            ('R', _) if is_waiting => return self.has_marked = true,
            ('R', _) | (_, Head::It) => Repeat::Unknown,
            (_, Head::All) => Repeat::Once,
            _ => Repeat::Times(count.clone()),
        };
        // "Each test has three lines", "from the second line on, N lines": only the last mark counts.
        let is_announcement = |line: &mut Line| {
            let is_fixed = line.opens_tests && line.repeat == Repeat::Once
                || matches!(&line.repeat, Repeat::Times(count) if count.constant().is_some());
            line.things.is_empty() && line.stems.is_empty() && (self.has_marked || is_fixed)
        };
        let announcement = self.lines.pop_if(is_announcement);
        self.waits_for_tests |= announcement.is_some_and(|line| line.opens_tests);
        self.begin(repeat);
    }

    fn begin(&mut self, repeat: Repeat) {
        let opens_tests = std::mem::take(&mut self.waits_for_tests);
        self.has_marked = true;
        let line = Line {
            repeat,
            opens_tests,
            ..Line::default()
        };
        self.lines
            .extend((self.lines.len() < MOST_LINES).then_some(line));
    }

    pub fn is_declared(&self, name: &Term) -> bool {
        let is_same = |known: &Term| {
            let are_fixed = [known, name].iter().all(|name| {
                name.parts.iter().all(|index| {
                    index.constant().is_some()
                        || index
                            .letter()
                            .is_some_and(|letter| !"ijkNnMm".contains(letter))
                })
            });
            known.head == name.head && (!are_fixed || known == name)
        };
        self.lines
            .iter()
            .flat_map(|line| &line.things)
            .filter_map(|thing| thing.name.as_ref())
            .any(is_same)
    }

    /// The line that values now go to, if the sentence gives any.
    fn receiving(&mut self, is_about_a_line: bool) -> Option<&mut Line> {
        (self.is_open && !self.is_explaining && (is_about_a_line || self.is_giving))
            .then_some(())?;
        if !self.has_marked
            && (self.waits_for_tests
                || self
                    .lines
                    .last()
                    .is_none_or(|line| line.things.iter().any(|thing| thing.name.is_some())))
        {
            self.begin(Repeat::Once);
        }
        self.has_marked = true;
        self.lines
            .last_mut()
            .filter(|line| line.things.len() < MOST_THINGS)
    }

    pub fn count(&mut self, count: &Term, is_about_a_line: bool) {
        let has_values = self
            .lines
            .last()
            .is_some_and(|line| !line.things.is_empty());
        if (is_about_a_line || !has_values)
            && let Some(line) = self.receiving(is_about_a_line)
        {
            line.things.push(Thing {
                name: None,
                count: Some(count.clone()),
            });
        }
    }

    /// `before` are the words since the item before these names.
    pub fn name(&mut self, names: &[Term], is_about_a_line: bool, before: &[&str]) {
        let has_names = self
            .lines
            .last()
            .is_some_and(|line| line.things.iter().any(|thing| thing.name.is_some()));
        self.is_explaining |=
            self.has_marked && has_names && before.iter().any(|word| EXPLAINING.contains(word));
        let members = names.iter().flat_map(|name| {
            if name.head == Head::Tuple {
                name.parts.clone()
            } else {
                vec![name.clone()]
            }
        });
        let new = members
            .filter(|name| name.base().is_some() && !self.is_declared(name))
            .collect_vec();
        let Some(line) = new.first().and_then(|_| self.receiving(is_about_a_line)) else {
            return;
        };
        // "Two integers N and M" has two things, and "N integers A_i" has one.
        let counted = line.things.pop_if(|thing| thing.name.is_none());
        let count = counted.and_then(|thing| thing.count).filter(|count| {
            new.len() == 1
                && (count.constant().is_none()
                    || !new[0].parts.is_empty()
                        && new[0].parts.iter().all(Term::is_open_index)
                        && line.repeat == Repeat::Once)
        });
        let things = new.into_iter().map(|name| Thing {
            name: Some(name),
            count: count.clone(),
        });
        line.things.extend(things.take(MOST_THINGS));
    }

    /// A line's values may first be named in their limits: "the price (0 <= G <= 200)".
    pub fn name_within(&mut self, claim: &Term, is_about_a_line: bool) {
        let is_new = |name: &&Term| name.base().is_some() && !self.is_declared(name);
        let names = claim
            .subjects()
            .into_iter()
            .filter(is_new)
            .unique_by(|name| name.text())
            .cloned()
            .collect_vec();
        let is_unnamed = |line: &Line| line.things.iter().all(|thing| thing.name.is_none());
        self.names_by_limits |= is_about_a_line && self.lines.last().is_some_and(is_unnamed);
        if self.names_by_limits || self.lines.last().is_some_and(is_unnamed) {
            self.name(&names, is_about_a_line, &[]);
        }
    }

    pub fn mention(&mut self, stems: Vec<String>, names: Option<&Vec<Term>>) {
        match (names, self.lines.last_mut()) {
            (Some(names), _) if !stems.is_empty() => self.mentions.push((stems, names.clone())),
            (None, Some(line)) if self.is_open => line.stems.extend(stems),
            _ => {}
        }
    }

    pub fn end_sentence(&mut self) {
        (self.has_marked, self.is_explaining, self.names_by_limits) = (false, false, false);
    }

    /// What a subject with these nouns is. `may_be_new` if they need not have come before.
    pub fn meant(
        &self,
        stems: &[String],
        is_of_the_input: bool,
        may_be_new: bool,
    ) -> Option<Vec<Term>> {
        let described = |line: Option<usize>| {
            vec![
                Head::Described {
                    line,
                    is_vague: !stems.is_empty(),
                }
                .alone(),
            ]
        };
        let has_all = |known: &[String]| stems.iter().all(|stem| known.contains(stem));
        let last = self.lines.len().checked_sub(1).filter(|_| !is_of_the_input);
        if stems.is_empty() {
            return Some(described(last));
        }
        let named = self
            .mentions
            .iter()
            .rfind(|mention| has_all(&mention.0) && stems.last() == mention.0.last());
        let line = self.lines.iter().rposition(|line| has_all(&line.stems));
        let unnamed = line.filter(|&nth| {
            self.lines[nth]
                .things
                .iter()
                .all(|thing| thing.name.is_none())
        });
        match (unnamed, named) {
            (Some(_), _) => Some(described(unnamed)),
            (None, Some((_, names))) => Some(names.clone()),
            (None, None) => line
                .map(|_| described(line))
                .or_else(|| may_be_new.then(|| described(last))),
        }
    }
}
