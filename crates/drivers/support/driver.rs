//! Reads a Rust function's arguments from a case, and writes its result. The library uses this very
//! file, so it depends on nothing but the standard library.

use std::any::type_name;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::convert::TryInto;
use std::fmt::{Debug, Write};
use std::hash::{BuildHasher, Hash};
use std::iter::FromIterator;
use std::rc::Rc;

const IS_LEGAL: &str = "banrye gives a driver only legal cases";

/// The rest of a case's text.
pub struct Reader<'a>(pub &'a str);

impl<'a> Reader<'a> {
    pub fn starts_with(&mut self, text: &str) -> bool {
        self.0 = self.0.trim_start_matches(&[',', ':', '\n'][..]);
        self.0.starts_with(text)
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_there = self.starts_with(text);
        self.0 = &self.0[if is_there { text.len() } else { 0 }..];
        is_there
    }

    fn word(&mut self) -> &'a str {
        self.starts_with("");
        let end = self.0.find(&[',', ']', '}', '\n'][..]);
        let (word, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        word
    }

    fn items<T: Argument, All: FromIterator<T>>(&mut self) -> All {
        self.take("[");
        std::iter::from_fn(|| (!self.take("]")).then(|| T::read(self))).collect()
    }

    /// The value after a field's name.
    pub fn field<T: Argument>(&mut self) -> T {
        String::read(self);
        T::read(self)
    }
}

/// A type that banrye can make values of.
pub trait Argument: Sized {
    #[doc(hidden)]
    fn read(reader: &mut Reader) -> Self;

    /// Takes the text that stands for `None` in its place, if that comes next.
    #[doc(hidden)]
    fn is_absent(reader: &mut Reader) -> bool {
        reader.take("null")
    }
}

/// A type whose values banrye can compare with Python's.
pub trait Show {
    #[doc(hidden)]
    fn show(&self, out: &mut String);

    /// Adds the declaration of each struct in it.
    #[doc(hidden)]
    fn structs(_declarations: &mut Vec<String>) {}
}

pub fn shown<T: Show + ?Sized>(value: &T) -> String {
    let mut text = String::new();
    value.show(&mut text);
    text
}

pub fn add_change<T: Show + ?Sized>(out: &mut String, name: &str, before: &str, value: &T) {
    let after = shown(value);
    if after != before {
        let _ = write!(out, ", {} = {}", name, after);
    }
}

pub fn joined(out: &mut String, marks: [&str; 2], items: impl Iterator<Item = String>) {
    out.extend([marks[0], &items.collect::<Vec<_>>().join(","), marks[1]]);
}

/// For a struct's declaration.
pub fn field_of<S, T: Show>(name: &str, _: fn(&S) -> &T, declarations: &mut Vec<String>) -> String {
    T::structs(declarations);
    format!("{}: {}", name, type_name::<T>())
}

macro_rules! plain {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn read(reader: &mut Reader) -> Self {
                reader.word().parse().expect(IS_LEGAL)
            }
        }

        impl Show for $kind {
            fn show(&self, out: &mut String) {
                out.push_str(&format!("{:?}", self).replace("inf", "Infinity"));
            }
        }
    )*};
}
plain!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64, bool
);

impl Argument for String {
    fn read(reader: &mut Reader) -> Self {
        reader.take("\"");
        let (mut letters, mut text) = (reader.0.chars(), String::new());
        while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
            text.extend(match (letter == '\\').then(|| letters.next()).flatten() {
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                Some('r') => Some('\r'),
                Some('u') => {
                    let digits: String = letters.by_ref().take(4).collect();
                    u32::from_str_radix(&digits, 16)
                        .ok()
                        .and_then(char::from_u32)
                }
                escaped => escaped.or(Some(letter)),
            });
        }
        reader.0 = letters.as_str();
        text
    }
}

impl Show for str {
    fn show(&self, out: &mut String) {
        out.push('"');
        for letter in self.chars() {
            match letter {
                '"' | '\\' | '\n' | '\t' | '\r' => out.extend(letter.escape_default()),
                '\0'..='\x1f' => out.push_str(&format!("\\u{:04x}", letter as u32)),
                _ => out.push(letter),
            }
        }
        out.push('"');
    }
}

/// `[generics] Type: how it is read;`
macro_rules! read_as {
    ($([$($generics:tt)*] $kind:ty: $read:expr;)*) => {$(
        impl<$($generics)*> Argument for $kind {
            fn read(reader: &mut Reader) -> Self {
                let read: fn(&mut Reader) -> Self = $read;
                read(reader)
            }
        }
    )*};
}
read_as! {
    [] char: |reader| String::read(reader).pop().expect(IS_LEGAL);

    [] Box<str>: |reader| String::read(reader).into();
    [] Cow<'_, str>: |reader| String::read(reader).into();

    [T: Argument] Box<[T]>: |reader| reader.items();
    [T: Argument] Vec<T>: |reader| reader.items();
    [T: Argument] VecDeque<T>: |reader| reader.items();
    [T: Argument, const N: usize] [T; N]: |reader| Vec::read(reader).try_into().ok().expect(IS_LEGAL);
    [T: Argument + Ord] BTreeSet<T>: |reader| reader.items();
    [T: Argument + Eq + Hash, S: BuildHasher + Default] HashSet<T, S>: |reader| reader.items();
    [K: Argument + Ord, V: Argument] BTreeMap<K, V>: |reader| reader.items();
    [K: Argument + Eq + Hash, V: Argument, S: BuildHasher + Default] HashMap<K, V, S>: |reader| reader.items();
    [T: Argument] Option<T>: |reader| (!T::is_absent(reader)).then(|| T::read(reader));
}

macro_rules! wrappers {
    ($($kind:ident),*) => {$(
        impl<T: Argument> Argument for $kind<T> {
            fn read(reader: &mut Reader) -> Self {
                $kind::new(T::read(reader))
            }

            fn is_absent(reader: &mut Reader) -> bool {
                T::is_absent(reader)
            }
        }
    )*};
}
wrappers!(Box, Rc, RefCell);

fn set<'a, T: Show + 'a>(out: &mut String, items: impl Iterator<Item = &'a T>) {
    let items = BTreeSet::from_iter(items.map(shown));
    joined(
        out,
        if items.is_empty() {
            ["[", "]"]
        } else {
            ["{", "}"]
        },
        items.into_iter(),
    );
}

fn map<'a, K: Show + 'a, V: Show + 'a>(
    out: &mut String,
    pairs: impl Iterator<Item = (&'a K, &'a V)>,
) {
    let pairs = pairs.map(|(key, value)| format!("{}:{}", shown(key), shown(value)));
    joined(out, ["{", "}"], BTreeSet::from_iter(pairs).into_iter());
}

/// `[generics] Type [its parts]: how it is shown;`
macro_rules! show_as {
    ($([$($generics:tt)*] $kind:ty [$($part:ident),*]: $show:expr;)*) => {$(
        impl<$($generics)*> Show for $kind {
            fn show(&self, out: &mut String) {
                let show: fn(&Self, &mut String) = $show;
                show(self, out)
            }

            fn structs(_declarations: &mut Vec<String>) {
                $($part::structs(_declarations);)*
            }
        }
    )*};
}
show_as! {
    [] () []: |_, out| out.push_str("null");
    [] char []: |own, out| own.to_string().show(out);
    [] String []: |own, out| own.as_str().show(out);
    [T: Show + ?Sized] &T [T]: |own, out| T::show(own, out);
    [T: Show + ?Sized] &mut T [T]: |own, out| T::show(own, out);
    [T: Show + ?Sized] Box<T> [T]: |own, out| T::show(own, out);
    [T: Show + ?Sized] Rc<T> [T]: |own, out| T::show(own, out);
    [T: Show + ?Sized + ToOwned] Cow<'_, T> [T]: |own, out| T::show(own, out);
    [T: Show] RefCell<T> [T]: |own, out| own.borrow().show(out);
    [T: Show] [T] [T]: |own, out| joined(out, ["[", "]"], own.iter().map(shown));
    [T: Show] Vec<T> [T]: |own, out| own[..].show(out);
    [T: Show, const N: usize] [T; N] [T]: |own, out| own[..].show(out);
    [T: Show] VecDeque<T> [T]: |own, out| joined(out, ["[", "]"], own.iter().map(shown));
    [T: Show] BTreeSet<T> [T]: |own, out| set(out, own.iter());
    [T: Show, S] HashSet<T, S> [T]: |own, out| set(out, own.iter());
    [K: Show, V: Show] BTreeMap<K, V> [K, V]: |own, out| map(out, own.iter());
    [K: Show, V: Show, S] HashMap<K, V, S> [K, V]: |own, out| map(out, own.iter());
    [T: Show] Option<T> [T]: |own, out| match own {
        Some(value) => value.show(out),
        None => out.push_str("null"),
    };
    [T: Show, E: Debug] Result<T, E> [T]: |own, out| match own {
        Ok(value) => value.show(out),
        Err(error) => out.push_str(&failure("Err", &format!("{:?}", error))),
    };
}

pub fn failure(what: &str, why: &str) -> String {
    format!(
        "fails {}: {:.200}",
        what,
        why.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}

macro_rules! tuples {
    ($(($($part:ident $nth:tt),*))*) => {$(
        impl<$($part: Argument),*> Argument for ($($part,)*) {
            fn read(reader: &mut Reader) -> Self {
                reader.take("[");
                let tuple = ($($part::read(reader),)*);
                reader.take("]");
                tuple
            }
        }

        show_as! {
            [$($part: Show),*] ($($part,)*) [$($part),*]: |own, out| {
                joined(out, ["(", ")"], vec![$(shown(&own.$nth)),*].into_iter())
            };
        }
    )*};
}
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// Lets a struct be an argument or a result, with its fields in the order of a case.
#[macro_export]
#[doc(hidden)]
macro_rules! banrye_struct_in {
    ($($driver:ident)::+; $kind:path { $($field:ident),* }) => {
        const _: () = {
            use $($driver)::+ as driver;

            impl driver::Argument for $kind {
                fn read(reader: &mut driver::Reader) -> Self {
                    reader.take("{");
                    let own = Self { $($field: reader.field()),* };
                    reader.take("}");
                    own
                }
            }

            impl driver::Show for $kind {
                fn show(&self, out: &mut String) {
                    let fields = vec![$(format!("\"{}\":{}", stringify!($field), driver::shown(&self.$field))),*];
                    driver::joined(out, ["{", "}"], fields.into_iter());
                }

                fn structs(declarations: &mut Vec<String>) {
                    let name = stringify!($kind).rsplit([':', ' ']).next().unwrap_or_default();
                    // One that holds itself is declared once.
                    if declarations.iter().all(|known| known != name) {
                        declarations.push(name.into());
                        let fields = [$(driver::field_of(stringify!($field), |own: &Self| &own.$field, declarations)),*];
                        declarations.push(format!("{}({})", name, fields.join(", ")));
                    }
                }
            }
        };
    };
}
