//! The functions and types that a program declares, and what each name of a type stands for.

use std::collections::BTreeMap;

use crate::written::{MUTABLE, POINTER, SHARED, SLICE, TUPLE};
use crate::{Collection, Scanner, Type, Value, Written};

/// A type of more parts than this refers to itself, or is too large to be made.
const MOST_PARTS: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    /// That of a saved signature too.
    #[default]
    Python,
    Rust,
    Cpp,
    Java,
}

/// What a caller sees of a change to an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// Nothing: the function has the value to itself.
    Owned,
    Shared,
    Mutable,
}

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: String,
    pub written: Written,
    pub has_default: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// The modules and the class that hold it, outermost first.
    pub path: Vec<String>,
    /// A constructor has that of its class, in any language.
    pub name: String,
    /// Whether it is called on an object.
    pub is_method: bool,
    /// Whether another function calls it, as a judge's entry point mostly is not.
    pub is_called: bool,
    pub parameters: Vec<Parameter>,
    pub result: Written,
    /// Why a driver cannot call it.
    pub obstacle: Option<String>,
}

impl Declaration {
    /// From `path.name(parameter: type =, ...) -> type`, in which a sign marks a default.
    pub fn parse(line: &str) -> Option<Declaration> {
        Scanner::whole(line, |scanner| {
            let mut path = vec![scanner.name()?.to_owned()];
            while scanner.take(".") {
                path.push(scanner.name()?.into());
            }
            scanner.expect("(")?;
            let parameter = |scanner: &mut Scanner| {
                Some(Parameter {
                    name: scanner.name()?.into(),
                    written: scanner.expect(":").and_then(|()| Written::scan(scanner))?,
                    has_default: scanner.take("="),
                })
            };
            Some(Declaration {
                parameters: scanner.list(")", parameter)?,
                result: scanner
                    .expect("->")
                    .and_then(|()| Written::scan(scanner))
                    .unwrap_or_default(),
                name: path.pop()?,
                path,
                ..Declaration::default()
            })
        })
    }

    pub fn is_in(&self, class: &str) -> bool {
        self.path.last().is_some_and(|own| own == class)
    }

    pub fn joined(&self, separator: &str) -> String {
        [&self.path[..], std::slice::from_ref(&self.name)]
            .concat()
            .join(separator)
    }
}

#[derive(Clone, Default)]
pub struct Declarations {
    pub dialect: Dialect,
    pub functions: Vec<Declaration>,
    /// Each as its constructor, with a parameter for each field.
    pub structs: Vec<Declaration>,
    pub aliases: BTreeMap<String, Written>,
    /// The calls with plain arguments that the source shows, by the function's name.
    pub examples: Vec<(String, Vec<Value>)>,
    /// The numbers and strings in the source.
    pub literals: Vec<Value>,
}

impl Declarations {
    pub fn struct_named(&self, name: &str) -> Option<&Declaration> {
        self.structs.iter().find(|own| own.name == name)
    }

    /// What an alias stands for. Any other type is itself.
    pub fn unaliased<'a>(&'a self, written: &'a Written) -> &'a Written {
        let meant = |written: &&'a Written| {
            self.aliases
                .get(&written.name)
                .filter(|_| written.arguments.is_empty())
        };
        std::iter::successors(Some(written), meant)
            .take(MOST_PARTS)
            .last()
            .unwrap_or(written)
    }

    pub fn passing(&self, written: &Written) -> Passing {
        match (self.dialect, &*self.unaliased(written).name) {
            (Dialect::Python | Dialect::Java, _) | (_, MUTABLE | POINTER) => Passing::Mutable,
            (_, SHARED) => Passing::Shared,
            _ => Passing::Owned,
        }
    }

    pub fn resolve(&self, written: &Written) -> Type {
        let mut fuel = MOST_PARTS;
        let kind = self.resolve_within(written, &mut fuel);
        if fuel == 0 {
            Type::Other(written.text.clone())
        } else {
            kind
        }
    }

    fn resolve_within(&self, written: &Written, fuel: &mut usize) -> Type {
        use Collection::*;
        let written = self.unaliased(written);
        let other = || Type::Other(written.text.clone());
        *fuel = fuel.saturating_sub(1);
        if *fuel == 0 {
            return other();
        }
        let (name, arguments) = (&*written.name, &written.arguments);
        if let Some(own) = self
            .struct_named(name)
            .filter(|_| !["ListNode", "TreeNode"].contains(&name))
        {
            let field = |field: &Parameter| {
                (
                    field.name.clone(),
                    self.resolve_within(&field.written, fuel),
                )
            };
            return match &own.obstacle {
                Some(why) => Type::Other(format!("{name}, {why}")),
                None => Type::Row(name.into(), own.parameters.iter().map(field).collect()),
            };
        }
        let mut part = |nth: usize| {
            arguments
                .get(nth)
                .map_or(Type::Unknown, |it| self.resolve_within(it, fuel))
        };
        let number = |nth: usize| {
            self.unaliased(arguments.get(nth)?)
                .name
                .parse::<i128>()
                .ok()
        };

        match name {
            "" | "Any" => Type::Unknown,
            "None" | "void" => Type::UNIT,
            "int" if arguments.len() == 2 => number(0)
                .zip(number(1))
                .map_or_else(other, |(lo, hi)| Type::Int(lo, hi)),
            "char" if arguments.len() == 1 => number(0)
                .and_then(|code| char::from_u32(code as u32))
                .map_or_else(other, Type::Char),
            "str" | "String" | "string" | "string_view" => Type::text(),
            "bytes" | "bytearray" => Bytes.of(Type::integer(false, 8)),
            "ListNode" => Linked.of(Type::integer(true, 32)),
            "TreeNode" => Type::tree(),
            SHARED | MUTABLE | "Box" | "Rc" | "Arc" | "RefCell" | "Cow" | "Result" => part(0),
            POINTER => Some(part(0)).filter(Type::is_node).unwrap_or_else(other),
            "Option" | "Optional" | "optional" => match part(0) {
                node if node.is_node() => node,
                item => Option.of(item),
            },
            SLICE | "array" if arguments.len() == 2 => match number(1) {
                Some(length @ 0..=100_000) => Array(length as usize).of(part(0)),
                _ => other(),
            },
            SLICE | "list" | "List" | "Vec" | "VecDeque" | "vector" | "deque" | "ArrayList"
            | "LinkedList" | "Collection" => List.of(part(0)),
            "tuple" if arguments.last().is_none_or(|last| last.name == "...") => Tuple.of(part(0)),
            TUPLE | "tuple" | "pair" => Type::tuple((0..arguments.len()).map(part)),
            "set" | "frozenset" | "Set" | "HashSet" | "BTreeSet" | "TreeSet" | "unordered_set" => {
                Set.of(part(0))
            }
            "dict" | "Map" | "HashMap" | "BTreeMap" | "TreeMap" | "map" | "unordered_map" => {
                Map.of(Type::tuple([0, 1].map(part)))
            }
            _ => self.primitive(name).unwrap_or_else(other),
        }
    }

    /// With the widths that they have on 64-bit Linux.
    fn primitive(&self, name: &str) -> Option<Type> {
        let has = |word: &str| name.split(' ').any(|own| own == word);
        let is_signed = !name.starts_with('u') && name != "size_t";
        let spelt_bits = name
            .trim_end_matches("_t")
            .strip_prefix(['i', 'u'])
            .map(|rest| rest.trim_start_matches(['i', 'n', 't']));
        Some(match (self.dialect, name) {
            (Dialect::Python, "int") => Type::INT,
            (Dialect::Python, "float") | (_, "f64" | "double" | "long double" | "Double") => {
                Type::Float { is_single: false }
            }
            (_, "f32" | "float" | "Float") => Type::Float { is_single: true },
            (_, "bool" | "boolean" | "Boolean") => Type::Bool,
            (Dialect::Cpp, "char") => Type::Char('\x7f'),
            (Dialect::Java, "char" | "Character") => Type::Char('\u{ffff}'),
            (_, "char") => Type::Char(char::MAX),
            (_, "isize" | "usize" | "size_t" | "Long") => Type::integer(is_signed, 64),
            (_, "byte" | "Byte") => Type::integer(true, 8),
            _ if has("char") => Type::integer(is_signed, 8),
            _ if has("short") || name == "Short" => Type::integer(is_signed, 16),
            _ if has("long") => Type::integer(is_signed, 64),
            _ if has("int") || has("unsigned") || name == "Integer" => Type::integer(is_signed, 32),
            _ => Type::integer(
                is_signed,
                spelt_bits?
                    .parse()
                    .ok()
                    .filter(|bits| [8, 16, 32, 64, 128].contains(bits))?,
            ),
        })
    }
}
