//! The layout of an input: its fields, lines and loops, without their ranges.

use std::rc::Rc;

use crate::expr::{Expr, Id};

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
    pub words: Vec<String>,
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
    pub is_field: bool,
}

impl Item {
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

/// Visits each item before those inside it.
pub fn each<'a>(items: &'a [Item], visit: &mut dyn FnMut(&'a Item)) {
    for item in items {
        visit(item);
        match item {
            Item::Loop(_, _, body) => each(body, visit),
            Item::Commands(_, arms) => arms.iter().for_each(|arm| each(&arm.items, visit)),
            _ => {}
        }
    }
}

fn replace(items: &mut Vec<Item>, id: Id, new: &[Item]) -> bool {
    if let Some(at) = items.iter().position(|item| item.id() == Some(id)) {
        items.splice(at..=at, new.iter().cloned());
        return true;
    }
    items.iter_mut().any(|item| match item {
        Item::Loop(_, _, body) => replace(body, id, new),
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

    pub fn replace(&mut self, id: Id, new: &[Item]) {
        replace(&mut self.items, id, new);
    }

    pub fn find(&self, wanted: impl Fn(&Item) -> bool) -> Option<&Item> {
        let mut found = None;
        each(&self.items, &mut |item| {
            found = found.or(Some(item).filter(|item| wanted(item)))
        });
        found
    }

    /// The fields that a count depends on, once for each use.
    pub fn counts(&self) -> Vec<Id> {
        let mut counts = Vec::new();
        each(&self.items, &mut |item| match item {
            Item::Loop(_, Count::Of(count), _) => counts.extend(count.variables()),
            Item::Field(id) => {
                counts.extend(self.fields[*id].length.iter().flat_map(Expr::variables))
            }
            _ => {}
        });
        counts
    }

    pub fn places(&self) -> Places {
        fn visit(items: &[Item], at: &mut Place, places: &mut [Place]) {
            for item in items {
                at.order += 1;
                if let Some(id) = item.id() {
                    places[id] = Place {
                        is_field: matches!(item, Item::Field(_)),
                        ..at.clone()
                    };
                }
                let inner = match item {
                    Item::Loop(id, count, body) => {
                        places[*id].count = Some(count.clone());
                        vec![(*id, body)]
                    }
                    Item::Commands(_, arms) => {
                        arms.iter().map(|arm| (arm.id, &arm.items)).collect()
                    }
                    _ => Vec::new(),
                };
                for (id, items) in inner {
                    at.within.push(id);
                    visit(items, at, places);
                    at.within.pop();
                }
                at.line += usize::from(matches!(item, Item::LineEnd));
            }
        }
        let mut places = vec![Place::default(); self.fields.len()];
        visit(&self.items, &mut Place::default(), &mut places);
        Places(places)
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
            let unit = if item.ends_line() {
                ["(", ") /"]
            } else {
                ["[", "]"]
            };
            let body = format!("{}{}{}", unit[0], summary(body, name), unit[1]);
            match count {
                Count::Of(count) => format!("{} x {body}", count.text(name)),
                Count::Until(words) => format!("until `{}`: {body}", words.join(" ")),
                _ => format!("to the end: {body}"),
            }
        }
        Item::Commands(_, arms) => {
            let arm = |arm: &Arm| format!("{}: {}", arm.words.join("|"), summary(&arm.items, name));
            format!("{{{}}}", Vec::from_iter(arms.iter().map(arm)).join("; "))
        }
        other => other.id().map(name).unwrap_or_default(),
    };
    Vec::from_iter(items.iter().map(part))
        .join(" ")
        .trim_end_matches(" /")
        .to_owned()
}

pub struct Places(Vec<Place>);

impl std::ops::Index<Id> for Places {
    type Output = Place;

    fn index(&self, id: Id) -> &Place {
        &self.0[id]
    }
}

impl Places {
    fn in_order(&self, wanted: impl Fn(&Place) -> bool) -> Vec<Id> {
        let mut ids = Vec::from_iter((0..self.0.len()).filter(|&id| wanted(&self[id])));
        ids.sort_by_key(|&id| self[id].order);
        ids
    }

    pub fn fields(&self) -> Vec<Id> {
        self.in_order(|place| place.is_field)
    }

    pub fn loops(&self) -> Vec<Id> {
        self.in_order(|place| place.count.is_some())
    }

    /// Whether `earlier` has one current value where `later` stands.
    pub fn sees(&self, later: Id, earlier: Id) -> bool {
        let (from, to) = (&self[later], &self[earlier]);
        from.within.contains(&earlier)
            || to.is_field && to.order < from.order && from.within.starts_with(&to.within)
    }

    pub fn fields_seen_from(&self, id: Id) -> Vec<Id> {
        Vec::from_iter(
            self.fields()
                .into_iter()
                .filter(|&field| self.sees(id, field)),
        )
    }

    /// The loop whose body the item is in directly.
    pub fn loop_of(&self, id: Id) -> Option<Id> {
        self[id]
            .within
            .last()
            .copied()
            .filter(|&outer| self[outer].count.is_some())
    }

    /// The one of these that sees all the others.
    pub fn last_of(&self, ids: &[Id]) -> Option<Id> {
        let last = ids.iter().copied().max_by_key(|&id| self[id].order)?;
        ids.iter()
            .all(|&id| id == last || self.sees(last, id))
            .then_some(last)
    }
}
