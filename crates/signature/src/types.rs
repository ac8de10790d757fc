//! The types that arguments can be made of, whatever the language.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::Value;

/// Python's integers have no bound. This one is far past every machine word.
pub(crate) const WIDEST: i128 = 10i128.pow(30);
/// Up to here a double holds every integer.
const EXACT: i128 = 1 << 53;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Its least and greatest value.
    Int(i128, i128),
    Float {
        is_single: bool,
    },
    Bool,
    /// Its highest character.
    Char(char),
    Many(Collection, Box<Type>),
    /// A struct by its name, or a tuple, whose name and fields' names are empty.
    Row(String, Vec<(String, Type)>),
    /// Nothing says what it is.
    Unknown,
    /// One that cannot be made, by its name.
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collection {
    List,
    /// Python's, of any length.
    Tuple,
    Array(usize),
    Bytes,
    Set,
    /// Of pairs.
    Map,
    Text,
    /// Of one item at most.
    Option,
    /// LeetCode's `ListNode`.
    Linked,
    /// LeetCode's `TreeNode`: the nodes in order, each with its value and its depth. So any list of
    /// such pairs is a tree, and it is a search tree if its values ascend.
    Tree,
}

impl Collection {
    pub fn of(self, item: Type) -> Type {
        Type::Many(self, Box::new(item))
    }

    fn is_sequence(self) -> bool {
        !matches!(
            self,
            Collection::Map | Collection::Text | Collection::Option | Collection::Tree
        )
    }
}

impl Type {
    pub const INT: Type = Type::Int(-WIDEST, WIDEST);
    pub const UNIT: Type = Type::Row(String::new(), Vec::new());

    pub fn integer(is_signed: bool, bits: u32) -> Type {
        match is_signed {
            true => Type::Int(i128::MIN >> (128 - bits), i128::MAX >> (128 - bits)),
            false => Type::Int(0, i128::MAX >> 127u32.saturating_sub(bits)),
        }
    }

    pub fn text() -> Type {
        Collection::Text.of(Type::Char(char::MAX))
    }

    pub fn tuple(items: impl IntoIterator<Item = Type>) -> Type {
        Type::Row(
            String::new(),
            items
                .into_iter()
                .map(|item| (String::new(), item))
                .collect(),
        )
    }

    pub fn tree() -> Type {
        let fields = [
            ("val", Type::integer(true, 32)),
            ("depth", Type::Int(0, 1 << 20)),
        ];
        Collection::Tree.of(Type::Row(
            String::new(),
            fields.map(|(name, kind)| (name.into(), kind)).into(),
        ))
    }

    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Type::Many(_, item) => vec![item],
            Type::Row(_, fields) => fields.iter().map(|(_, field)| field).collect(),
            _ => Vec::new(),
        }
    }

    /// Itself and all within it.
    pub fn all(&self) -> Vec<&Type> {
        let within = self.parts().into_iter().flat_map(Type::all);
        std::iter::once(self).chain(within).collect()
    }

    pub fn is(&self, collection: Collection) -> bool {
        matches!(self, Type::Many(own, _) if *own == collection)
    }

    /// Whether it is a list of any kind, and no string or option.
    pub fn is_list(&self) -> bool {
        matches!(self, Type::Many(kind, _) if !matches!(kind, Collection::Text | Collection::Option))
    }

    /// Whether a function can change it for its caller, in every language.
    pub fn can_change(&self) -> bool {
        self.all()
            .into_iter()
            .any(|part| part.is_list() || matches!(part, Type::Row(name, _) if !name.is_empty()))
    }

    /// The first that no value can be made of.
    pub fn unsupported_part(&self) -> Option<&Type> {
        self.all()
            .into_iter()
            .find(|part| matches!(part, Type::Other(_)))
    }

    pub fn is_open(&self) -> bool {
        self.all().contains(&&Type::Unknown)
    }

    /// With its unknown parts taken from another, if that fits.
    #[must_use]
    pub fn completed_by(&self, other: &Type) -> Type {
        self.meet(other)
            .filter(|_| self.is_open())
            .unwrap_or(self.clone())
    }

    /// With an integer for each part that is unknown.
    #[must_use]
    pub fn or_integers(&self) -> Type {
        match self {
            Type::Unknown => Type::INT,
            Type::Many(kind, item) => kind.of(item.or_integers()),
            other => other.clone(),
        }
    }

    pub fn is_node(&self) -> bool {
        self.is(Collection::Linked) || self.is(Collection::Tree)
    }

    /// The type that some calls show for one argument.
    pub fn of_argument(calls: &[&[Value]], nth: usize) -> Type {
        Type::of_examples(&calls.iter().filter_map(|call| call.get(nth)).collect_vec())
    }

    /// The type that all these values have.
    fn of_examples(examples: &[&Value]) -> Type {
        let filled = examples
            .iter()
            .copied()
            .filter(|value| **value != Value::Null)
            .collect_vec();
        let all_are = |test: fn(&Value) -> bool| filled.iter().all(|value| test(value));
        let items = filled
            .iter()
            .flat_map(|value| value.items().unwrap_or_default());
        let item = || Type::of_examples(&items.clone().collect_vec());
        let is_tuple = |value: &Value| matches!(value, Value::Tuple(_));
        let kind = match filled.first() {
            None => Type::Unknown,
            _ if all_are(|value| matches!(value, Value::Int(_))) => Type::INT,
            _ if all_are(|value| matches!(value, Value::Int(_) | Value::Float(_))) => {
                Type::Float { is_single: false }
            }
            _ if all_are(|value| matches!(value, Value::Bool(_))) => Type::Bool,
            _ if all_are(|value| value.text().is_some()) => Type::text(),
            _ if all_are(|value| matches!(value, Value::Set(_))) => Collection::Set.of(item()),
            _ if all_are(|value| matches!(value, Value::Map(_))) => {
                let pairs = filled.iter().flat_map(|value| match value {
                    Value::Map(pairs) => &pairs[..],
                    _ => &[],
                });
                let (keys, values): (Vec<_>, Vec<_>) =
                    pairs.map(|(key, value)| (key, value)).unzip();
                Collection::Map.of(Type::tuple(
                    [keys, values].map(|all| Type::of_examples(&all)),
                ))
            }
            Some(first) if all_are(|value| value.items().is_some()) => {
                let rows = filled
                    .iter()
                    .filter_map(|value| value.items())
                    .collect_vec();
                let is_even = rows.iter().map(|row| row.len()).all_equal() && !rows[0].is_empty();
                let is_record = rows.len() > 1 && all_are(is_tuple) && rows[0].len() <= 3;
                let column = |nth: usize| Type::of_argument(&rows, nth);
                match item() {
                    item if is_even && (is_record || matches!(item, Type::Other(_))) => {
                        Type::tuple((0..rows[0].len()).map(column))
                    }
                    item if is_tuple(first) && all_are(is_tuple) => Collection::Tuple.of(item),
                    item => Collection::List.of(item),
                }
            }
            _ => Type::Other("a mixture of types".into()),
        };
        match filled.len() < examples.len() && !matches!(kind, Type::Other(_)) {
            true => Collection::Option.of(kind),
            false => kind,
        }
    }

    /// What both accept, in the form that this one has. `None` if that is nothing.
    pub fn meet(&self, other: &Type) -> Option<Type> {
        use {Collection::*, Type::*};
        let within = |lo: i128, hi: i128| (lo <= hi).then_some(Int(lo, hi));
        Some(match (self, other) {
            (Other(_), _) | (_, Unknown) => self.clone(),
            (Unknown, _) | (_, Other(_)) => other.clone(),
            (Int(lo, hi), Int(from, to)) => within(*lo.max(from), *hi.min(to))?,
            (Int(lo, hi), Float { is_single }) | (Float { is_single }, Int(lo, hi)) => {
                let exact = if *is_single { 1 << 24 } else { EXACT };
                within(*lo.max(&-exact), *hi.min(&exact))?
            }
            (Float { is_single }, Float { is_single: too }) => Float {
                is_single: *is_single || *too,
            },
            (Bool, Bool) => Bool,
            (Char(highest), Char(other)) => Char(*highest.min(other)),
            (Char(_), Many(Text, letter)) => self.meet(letter)?,
            (Many(Text, letter), Char(_)) => other.meet(letter)?,
            (Many(Option, own), Many(Option, item)) => Option.of(own.meet(item)?),
            (Many(Option, own), _) => own.meet(other)?,
            (_, Many(Option, item)) => self.meet(item)?,
            (Many(own, first), Many(kind, second)) => {
                let both = match (own, kind) {
                    _ if own == kind => own,
                    (Array(_), Array(_)) => return None,
                    _ if !own.is_sequence() || !kind.is_sequence() => return None,
                    (List | Tuple, Array(_) | Set) => kind,
                    _ => own,
                };
                both.of(first.meet(second)?)
            }
            (Row(name, own), Row(other, fields))
                if own.len() == fields.len() && name.is_empty() == other.is_empty() =>
            {
                let field = |((name, own), beside): (&(String, Type), &(String, Type))| {
                    let (_, other) = std::iter::once(beside)
                        .chain(fields)
                        .find(|(it, _)| it == name)?;
                    Some((name.clone(), own.meet(other)?))
                };
                Row(
                    name.clone(),
                    own.iter()
                        .zip(fields)
                        .map(field)
                        .collect::<std::option::Option<_>>()?,
                )
            }
            (Row(name, own), Many(kind, item)) if name.is_empty() && kind.is_sequence() => {
                Type::tuple(
                    own.iter()
                        .map(|(_, own)| own.meet(item))
                        .collect::<std::option::Option<Vec<_>>>()?,
                )
            }
            (Many(..), Row(..)) => other.meet(self)?,
            _ => return None,
        })
    }
}

/// As a saved signature has it.
impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            _ if *self == Type::INT => out.write_str("int"),
            Type::Int(lo, hi) => {
                let mut widths = [true, false]
                    .into_iter()
                    .cartesian_product([8, 16, 32, 64, 128]);
                match widths.find(|&(is_signed, bits)| Type::integer(is_signed, bits) == *self) {
                    Some((is_signed, bits)) => {
                        write!(out, "{}{bits}", if is_signed { 'i' } else { 'u' })
                    }
                    None => write!(out, "int[{lo}, {hi}]"),
                }
            }
            Type::Float { is_single } => out.write_str(if *is_single { "f32" } else { "float" }),
            Type::Bool => out.write_str("bool"),
            Type::Char(char::MAX) => out.write_str("char"),
            Type::Char(highest) => write!(out, "char[{}]", *highest as u32),
            Type::Many(collection, item) => match collection {
                Collection::List => write!(out, "list[{item}]"),
                Collection::Tuple => write!(out, "tuple[{item}, ...]"),
                Collection::Array(length) => write!(out, "array[{item}, {length}]"),
                Collection::Bytes => out.write_str("bytes"),
                Collection::Set => write!(out, "set[{item}]"),
                Collection::Map => write!(out, "dict[{}]", item.parts().iter().format(", ")),
                Collection::Text => out.write_str("str"),
                Collection::Option => write!(out, "Optional[{item}]"),
                Collection::Linked => out.write_str("ListNode"),
                Collection::Tree => out.write_str("TreeNode"),
            },
            Type::Row(name, _) if name.is_empty() => {
                write!(out, "({})", self.parts().iter().format(", "))
            }
            Type::Row(name, _) | Type::Other(name) => out.write_str(name),
            Type::Unknown => out.write_str("Any"),
        }
    }
}
