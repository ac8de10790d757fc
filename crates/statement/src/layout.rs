//! The layout of an input: its fields, lines and loops, without their ranges.

use std::rc::Rc;

use itertools::Itertools;

use crate::expr::{Expr, Id};
use crate::limits::term::Term;

#[derive(Clone, Default)]
pub struct Layout {
    pub items: Vec<Item>,
    /// By id. A loop, a branch and an open question each have one too.
    pub fields: Vec<Field>,
}

#[derive(Clone, Default)]
pub struct Field {
    /// What the programs call it, the user's own first.
    pub names: Vec<Rc<str>>,
    pub read_as: ReadAs,
    /// For a word that a program reads letter by letter.
    pub length: Option<Expr>,
    /// For the rest of a line: what a program calls its parts, for each command that it knows.
    pub arms: Vec<Vec<Rc<str>>>,
    pub stated: Stated,
    /// For a loop: the number that the statement gives its first iteration.
    pub first_index: Option<i64>,
}

/// What the statement's own layout says of a field.
#[derive(Clone, Default)]
pub struct Stated {
    pub name: Option<String>,
    /// Each that is fixed, as the 1 of `x_1` is.
    pub indices: Vec<Option<String>>,
    /// Which of the lines that the prose describes it is on.
    pub line: Option<usize>,
}

impl Stated {
    pub fn is_called(&self, name: &Term, ignores_case: bool) -> bool {
        let is_base = |(own, base): (&String, &str)| {
            own == base || ignores_case && own.eq_ignore_ascii_case(base)
        };
        let fits = |(own, index): (&Option<String>, &Term)| {
            own.as_ref()
                .is_none_or(|own| index.is_open_index() || *own == index.text())
        };
        self.name.as_ref().zip(name.base()).is_some_and(is_base)
            && self.indices.iter().zip(&name.parts).all(fits)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ReadAs {
    #[default]
    Unknown,
    Number,
    Word,
    /// All that is left of the line, spaces included.
    Text,
}

#[derive(Clone)]
pub enum Item {
    Field(Id),
    LineEnd,
    Loop(Id, Count, Vec<Item>),
    /// The field's word decides the rest of the line.
    Commands(Id, Vec<Arm>),
    /// The rest of a line whose parts are not yet known.
    Rest(Id),
    /// One of these, each at its cost.
    Either(Id, Rc<[(f64, Vec<Item>)]>),
    /// Any further lines.
    Hole(Id),
}

#[derive(Clone)]
pub struct Arm {
    pub id: Id,
    pub word: String,
    pub items: Vec<Item>,
}

#[derive(Clone, PartialEq)]
pub enum Count {
    Of(Expr),
    ToEnd,
    ToLineEnd,
    /// Until these words stand where the body would begin. They belong to the loop.
    Until(Vec<String>),
    Unknown,
}

/// Where a field or a loop stands in its layout.
#[derive(Clone, Default)]
pub struct Place {
    pub order: usize,
    /// The loops and branches around it, outermost first.
    pub within: Vec<Id>,
    /// Which line of the layout it starts on.
    pub line: usize,
    /// `None` for a field.
    pub count: Option<Count>,
}

impl Count {
    pub fn until(words: &[&str]) -> Count {
        Count::Until(words.iter().map(|&word| word.into()).collect())
    }
}

impl Item {
    pub fn field(&self) -> Option<Id> {
        self.id().filter(|_| matches!(self, Item::Field(_)))
    }

    pub fn id(&self) -> Option<Id> {
        match self {
            Item::Field(id)
            | Item::Loop(id, ..)
            | Item::Rest(id)
            | Item::Either(id, _)
            | Item::Hole(id) => Some(*id),
            Item::LineEnd | Item::Commands(..) => None,
        }
    }

    pub fn ends_line(&self) -> bool {
        match self {
            Item::LineEnd => true,
            Item::Loop(_, _, body) => body.last().is_some_and(Item::ends_line),
            _ => false,
        }
    }
}

/// Each item, before those inside it.
fn all(items: &[Item]) -> impl Iterator<Item = &Item> {
    let mut waiting = items.iter().rev().collect_vec();
    std::iter::from_fn(move || {
        let item = waiting.pop()?;
        match item {
            Item::Loop(_, _, body) => waiting.extend(body.iter().rev()),
            Item::Commands(_, arms) => waiting.extend(arms.iter().flat_map(|arm| &arm.items).rev()),
            _ => {}
        }
        Some(item)
    })
}

fn replace(items: &mut Vec<Item>, id: Id, new: &[Item]) -> bool {
    if let Some(at) = items.iter().position(|item| item.id() == Some(id)) {
        items.splice(at..=at, new.iter().cloned());
        return true;
    }
    items.iter_mut().any(|item| match item {
        Item::Loop(_, _, body) => replace(body, id, new),
        Item::Commands(_, arms) => arms.iter_mut().any(|arm| replace(&mut arm.items, id, new)),
        _ => false,
    })
}

impl Layout {
    pub fn add(&mut self, name: Option<&str>, read_as: ReadAs) -> Id {
        self.fields.push(Field {
            names: name.into_iter().map(Rc::from).collect(),
            read_as,
            ..Field::default()
        });
        self.fields.len() - 1
    }

    pub fn new_id(&mut self) -> Id {
        self.add(None, ReadAs::Unknown)
    }

    /// With these items in place of one. Their ids may be new.
    pub fn replaced(mut self, id: Id, new: &[Item]) -> Layout {
        replace(&mut self.items, id, new);
        let ids = all(new).filter_map(Item::id);
        let count = ids.fold(self.fields.len(), |count, id| count.max(id + 1));
        self.fields.resize_with(count, Field::default);
        self
    }

    pub fn all(&self) -> impl Iterator<Item = &Item> {
        all(&self.items)
    }

    pub fn item(&self, id: Id) -> Option<&Item> {
        self.all().find(|item| item.id() == Some(id))
    }

    /// The command, and that one of its forms, which the field belongs to.
    pub fn arm_of(&self, field: Id) -> Option<(Id, &Arm)> {
        let has_it = |arm: &&Arm| all(&arm.items).any(|item| item.field() == Some(field));
        self.all().find_map(|item| match item {
            Item::Commands(on, arms) => Some((*on, arms.iter().find(has_it)?)),
            _ => None,
        })
    }

    pub fn rests(&self) -> impl Iterator<Item = Id> {
        let rests = self.all().filter(|item| matches!(item, Item::Rest(_)));
        rests.filter_map(Item::id)
    }

    pub fn places(&self) -> Places {
        let mut places = Places::default();
        places.by_id.resize_with(self.fields.len(), Place::default);
        places.visit(self, &self.items, &mut Place::default());
        places
    }

    /// The same for layouts that differ only in their names.
    pub fn shape(&self) -> String {
        let places = self.places();
        self.summary(&|id| places[id].order.to_string())
    }

    /// In one line, such as `n m / m x (u v)`.
    pub fn summary(&self, name: &dyn Fn(Id) -> String) -> String {
        summary(&self.items, name)
    }
}

fn summary(items: &[Item], name: &dyn Fn(Id) -> String) -> String {
    let part = |item: &Item| match item {
        Item::LineEnd => "/".to_owned(),
        Item::Loop(_, count, body) => {
            let body = match item.ends_line() {
                true => format!("({}) /", summary(body, name)),
                false => format!("[{}]", summary(body, name)),
            };
            match count {
                Count::Of(count) => format!("{} x {body}", count.text(name)),
                Count::Until(words) => format!("until `{}`: {body}", words.join(" ")),
                _ => format!("to the end: {body}"),
            }
        }
        Item::Commands(_, arms) => {
            let arm = |arm: &Arm| format!("{}: {}", arm.word, summary(&arm.items, name));
            format!("{{{}}}", arms.iter().map(arm).join("; "))
        }
        other => other.id().map(name).unwrap_or_default(),
    };
    let parts = items.iter().map(part).join(" ");
    parts.trim_end_matches(" /").to_owned()
}

#[derive(Default)]
pub struct Places {
    by_id: Vec<Place>,
    fields: Vec<Id>,
    /// In the order of the input.
    pub loops: Vec<Id>,
    /// The fields that a count depends on.
    pub counts: Vec<Id>,
}

impl std::ops::Index<Id> for Places {
    type Output = Place;

    fn index(&self, id: Id) -> &Place {
        &self.by_id[id]
    }
}

impl Places {
    fn visit(&mut self, layout: &Layout, items: &[Item], at: &mut Place) {
        for item in items {
            at.order += 1;
            if let Some(id) = item.id() {
                self.by_id[id] = at.clone();
            }
            match item {
                Item::Field(id) => {
                    self.fields.push(*id);
                    let length = layout.fields[*id].length.iter();
                    self.counts.extend(length.flat_map(Expr::variables));
                }
                Item::Loop(id, count, body) => {
                    self.loops.push(*id);
                    self.by_id[*id].count = Some(count.clone());
                    if let Count::Of(count) = count {
                        self.counts.extend(count.variables());
                    }
                    self.visit_within(layout, *id, body, at);
                }
                Item::Commands(_, arms) => {
                    for arm in arms {
                        self.visit_within(layout, arm.id, &arm.items, at);
                    }
                }
                Item::LineEnd => at.line += 1,
                _ => {}
            }
        }
    }

    fn visit_within(&mut self, layout: &Layout, outer: Id, items: &[Item], at: &mut Place) {
        at.within.push(outer);
        self.visit(layout, items, at);
        at.within.pop();
    }

    /// In the order of the input.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = Id> {
        self.fields.iter().copied()
    }

    pub fn depth(&self, id: Id) -> usize {
        self[id].within.len()
    }

    pub fn are_beside(&self, one: Id, other: Id) -> bool {
        self[one].line == self[other].line && self[one].within == self[other].within
    }

    /// Whether `earlier` has one current value where `later` stands.
    pub fn sees(&self, later: Id, earlier: Id) -> bool {
        let (from, to) = (&self[later], &self[earlier]);
        let is_before = to.order < from.order && from.within.starts_with(&to.within);
        from.within.contains(&earlier) || is_before && self.fields.contains(&earlier)
    }

    pub fn fields_seen_from(&self, id: Id) -> impl DoubleEndedIterator<Item = Id> {
        self.fields().filter(move |&field| self.sees(id, field))
    }

    /// The loop whose body the item is in directly.
    pub fn loop_of(&self, id: Id) -> Option<Id> {
        let outer = *self[id].within.last()?;
        self[outer].count.is_some().then_some(outer)
    }

    /// The fields that are read once in each iteration of a loop.
    pub fn columns(&self, id: Id) -> Vec<Id> {
        let is_column = |&field: &Id| self.loop_of(field) == Some(id);
        self.fields().filter(is_column).collect()
    }

    /// The outermost first.
    pub fn loops_around(&self, id: Id) -> Vec<Id> {
        let around = self[id].within.iter().copied();
        around
            .filter(|&outer| self[outer].count.is_some())
            .collect()
    }

    /// The one of these that sees all the others.
    pub fn last_of(&self, ids: &[Id]) -> Option<Id> {
        let last = *ids.iter().max_by_key(|&&id| self[id].order)?;
        let is_seen = |&id: &Id| id == last || self.sees(last, id);
        ids.iter().all(is_seen).then_some(last)
    }
}
