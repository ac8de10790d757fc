//! An argument as rules and edits see it: numbers and lists, whatever its type.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::fmt::Write;
use std::hash::{Hash, Hasher};

use crate::value::quote;
use crate::{Collection, Type, Value};

#[derive(Clone, Debug, Default)]
pub enum Data {
    /// Not chosen yet.
    #[default]
    Unset,
    /// A boolean and a character too.
    Int(i128),
    Float(f64),
    List(Vec<Data>),
}

impl Data {
    pub fn of_text(text: &str) -> Data {
        Data::List(
            text.chars()
                .map(|letter| Data::Int(letter as i128))
                .collect(),
        )
    }

    pub fn int(&self) -> Option<i128> {
        match self {
            Data::Int(value) => Some(*value),
            _ => None,
        }
    }

    pub fn float(&self) -> Option<f64> {
        match self {
            Data::Float(value) => Some(*value),
            other => Some(other.int()? as f64),
        }
    }

    pub fn letter(&self) -> Option<char> {
        char::from_u32(self.int()?.try_into().ok()?)
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.items().iter().filter_map(Data::letter)
    }

    /// The whole numbers around a number, or a list's length twice.
    pub fn measure(&self) -> (i128, i128) {
        match *self {
            Data::Int(value) => (value, value),
            Data::Float(value) => (value.floor() as i128, value.ceil() as i128),
            _ => (self.items().len() as i128, self.items().len() as i128),
        }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Data] {
        match self {
            Data::List(items) => items,
            _ => &[],
        }
    }

    pub fn items_mut(&mut self) -> &mut [Data] {
        match self {
            Data::List(items) => items,
            _ => &mut [],
        }
    }

    /// The error is the part of the value that is of another type.
    pub fn of(value: &Value, kind: &Type) -> Result<Data, String> {
        let wrong = || format!("`{:.40}` is no {kind}", value.to_string());
        let all = |items: &[Value], item: &Type| {
            items
                .iter()
                .map(|it| Data::of(it, item))
                .collect::<Result<_, _>>()
        };
        Ok(match (kind, value) {
            (Type::Int(lo, hi), Value::Int(value)) if (lo..=hi).contains(&value) => {
                Data::Int(*value)
            }
            (Type::Bool, Value::Bool(value)) => Data::Int((*value).into()),
            (Type::Float { .. }, Value::Int(value)) => Data::Float(*value as f64),
            (Type::Float { .. }, Value::Float(value)) => Data::Float(*value),
            (Type::Char(highest), Value::Text(text)) => match Vec::from_iter(text.chars())[..] {
                [letter] if letter <= *highest => Data::Int(letter as i128),
                _ => return Err(wrong()),
            },
            (Type::Many(Collection::Text, _), _) => Data::of_text(value.text().ok_or_else(wrong)?),
            (Type::Many(Collection::Option, _), Value::Null) => Data::List(Vec::new()),
            (Type::Many(Collection::Option, item), _) => Data::List(vec![Data::of(value, item)?]),
            (Type::Many(Collection::Tree, _), _) => {
                value.items().and_then(nodes_in_order).ok_or_else(wrong)?
            }
            (Type::Many(Collection::Map, pair), Value::Map(pairs)) => {
                let pairs = pairs
                    .iter()
                    .cloned()
                    .map(|(key, value)| Value::List(vec![key, value]));
                Data::List(all(&Vec::from_iter(pairs), pair)?)
            }
            (Type::Many(_, item), _) => Data::List(all(value.items().ok_or_else(wrong)?, item)?),
            (Type::Row(_, fields), _) => {
                let field = |(nth, (name, kind)): (usize, &(String, Type))| {
                    let own = match value {
                        Value::Map(pairs) => pairs
                            .iter()
                            .find(|(key, _)| key.text() == Some(name))
                            .map(|(_, own)| own),
                        _ => value
                            .items()
                            .filter(|items| items.len() == fields.len())
                            .map(|items| &items[nth]),
                    };
                    Data::of(own.ok_or_else(wrong)?, kind)
                };
                Data::List(
                    fields
                        .iter()
                        .enumerate()
                        .map(field)
                        .collect::<Result<_, _>>()?,
                )
            }
            _ => return Err(wrong()),
        })
    }

    /// As JSON, in which a map is a list of pairs and a tree is in LeetCode's level order.
    pub fn write(&self, kind: &Type, out: &mut String) {
        let items = self.items();
        match kind {
            Type::Bool => {
                *out += if self.int() == Some(0) {
                    "false"
                } else {
                    "true"
                }
            }
            Type::Float { .. } => {
                _ = write!(out, "{}", Value::Float(self.float().unwrap_or_default()))
            }
            Type::Char(_) => _ = quote(self.letter().into_iter(), out),
            Type::Many(Collection::Text, _) => _ = quote(self.letters(), out),
            Type::Many(Collection::Option, item) => match items {
                [only] => only.write(item, out),
                _ => *out += "null",
            },
            Type::Many(Collection::Tree, _) => {
                _ = write!(out, "{}", Value::List(in_level_order(items)))
            }
            Type::Many(_, item) => joined(out, ['[', ']'], items, |out, own| own.write(item, out)),
            Type::Row(name, fields) => {
                let marks = if name.is_empty() {
                    ['[', ']']
                } else {
                    ['{', '}']
                };
                joined(
                    out,
                    marks,
                    items.iter().zip(fields),
                    |out, (own, (field, kind))| {
                        out.extend((!name.is_empty()).then(|| format!("\"{field}\":")));
                        own.write(kind, out);
                    },
                );
            }
            _ => _ = write!(out, "{}", self.int().unwrap_or_default()),
        }
    }
}

pub fn joined<T>(
    out: &mut String,
    marks: [char; 2],
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    out.push(marks[0]);
    for (nth, item) in items.into_iter().enumerate() {
        out.extend((nth > 0).then_some(','));
        write(out, item);
    }
    out.push(marks[1]);
}

/// `None` if a value has no parent, or is no 32-bit integer.
fn nodes_in_order(levels: &[Value]) -> Option<Data> {
    // Each has its value, its depth and its children.
    let mut nodes: Vec<(i32, i128, [Option<usize>; 2])> = Vec::new();
    for (place, value) in levels
        .iter()
        .enumerate()
        .filter(|(_, value)| **value != Value::Null)
    {
        let (Value::Int(value), own, mut depth) = (value, nodes.len(), 0) else {
            return None;
        };
        if let Some(slot) = place.checked_sub(1) {
            let parent = nodes.get_mut(slot / 2)?;
            (parent.2[slot % 2], depth) = (Some(own), parent.1 + 1);
        }
        nodes.push(((*value).try_into().ok()?, depth, [None; 2]));
    }
    let (mut ordered, mut above, mut next) = (Vec::new(), Vec::new(), nodes.first().map(|_| 0));
    loop {
        above.extend(std::iter::successors(next, |&node| nodes[node].2[0]));
        let Some((value, depth, [_, right])) = above.pop().map(|node| nodes[node]) else {
            return Some(Data::List(ordered));
        };
        ordered.push(Data::List(vec![Data::Int(value.into()), Data::Int(depth)]));
        next = right;
    }
}

/// Of any stretch of nodes, the first of the least depth is the root.
fn in_level_order(nodes: &[Data]) -> Vec<Value> {
    let field = |node: usize, nth: usize| nodes[node].items()[nth].int().unwrap_or_default();
    let (mut children, mut spine) = (vec![[None; 2]; nodes.len()], Vec::new());
    for node in 0..nodes.len() {
        while let Some(deeper) = spine.pop_if(|&mut last| field(last, 1) > field(node, 1)) {
            children[node][0] = Some(deeper);
        }
        if let Some(&parent) = spine.last() {
            children[parent][1] = Some(node);
        }
        spine.push(node);
    }
    let (mut levels, mut waiting) = (Vec::new(), VecDeque::from([spine.first().copied()]));
    while let Some(node) = waiting.pop_front() {
        levels.push(node.map_or(Value::Null, |node| Value::Int(field(node, 0))));
        waiting.extend(node.into_iter().flat_map(|node| children[node]));
    }
    while levels.pop_if(|last| *last == Value::Null).is_some() {}
    levels
}

impl Ord for Data {
    fn cmp(&self, other: &Data) -> Ordering {
        match (self, other) {
            (Data::Int(own), Data::Int(other)) => own.cmp(other),
            (Data::List(own), Data::List(other)) => own.cmp(other),
            // Adding zero makes the two zeros one.
            _ => {
                let [own, other] = [self, other].map(|side| side.float().unwrap_or(f64::NAN) + 0.0);
                own.total_cmp(&other)
            }
        }
    }
}

impl PartialOrd for Data {
    fn partial_cmp(&self, other: &Data) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Data) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Data {}

impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Data::Unset => {}
            Data::Int(value) => value.hash(state),
            Data::Float(value) => (*value as i128).hash(state),
            Data::List(items) => items.hash(state),
        }
    }
}
