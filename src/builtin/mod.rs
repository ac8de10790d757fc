//! The built-in problems: all that knows a problem by name.

mod blocks;
pub mod compare;
mod discs;
pub mod fault;
pub mod posts;
mod problem;
mod rings;
pub mod space;
mod tower;
pub mod trace;
mod winding;

use banrye_format::Format;

pub use self::problem::{Builtin, Facts};
#[cfg(test)]
pub use self::{discs::DISCS, rings::Rings};
use crate::error::{Error, Result};

pub static BUILTIN: [&dyn Builtin; 3] = [&tower::TOWER, &discs::DISCS, &blocks::Blocks];

/// The problem with this name or alias.
pub fn find(name: &str) -> Option<&'static dyn Builtin> {
    BUILTIN.iter().copied().find(|problem| {
        problem.name().eq_ignore_ascii_case(name) || problem.facts().aliases.contains(&name)
    })
}

pub fn named(name: &str) -> Result<&'static dyn Builtin> {
    find(name).ok_or_else(|| {
        let names = BUILTIN.map(|problem| problem.name()).join(", ");
        Error::Usage(format!(
            "there is no built-in problem `{name}`; there are {names}"
        ))
    })
}

/// The named problems, once each, or all of them if none is named.
pub fn chosen(names: &[String]) -> Result<Vec<&'static dyn Builtin>> {
    let mut chosen: Vec<&dyn Builtin> = Vec::new();
    for name in names {
        let problem = named(name)?;
        if chosen.iter().all(|other| other.name() != problem.name()) {
            chosen.push(problem);
        }
    }
    Ok(if chosen.is_empty() {
        BUILTIN.to_vec()
    } else {
        chosen
    })
}

/// Names another built-in problem that accepts a text.
fn looks_like_another(own: &str, text: &str) -> Option<String> {
    let mut others = BUILTIN.iter().filter(|other| other.name() != own);
    let other = others.find(|other| other.read(text).is_ok())?;
    Some(format!("this looks like input for {}", other.name()))
}

/// A built-in problem's format, which recovers the record of a case and plays edits back.
fn format(source: &str) -> Format {
    Format::parse(source).expect("the built-in formats are literals, and tests use each")
}

/// Appends a line of numbers. Printing is a large part of what a generated case costs.
fn push_line(text: &mut Vec<u8>, numbers: impl IntoIterator<Item = isize>) {
    for number in numbers {
        let digit = |place: isize| b'0' + (number / place % 10) as u8;
        match number {
            0..10 => text.extend([digit(1), b' ']),
            10..100 => text.extend([digit(10), digit(1), b' ']),
            100..1000 => text.extend([digit(100), digit(10), digit(1), b' ']),
            -1 => text.extend(*b"-1 "),
            _ => text.extend(format!("{number} ").bytes()),
        }
    }
    text.pop();
    text.push(b'\n');
}

fn into_text(ascii: Vec<u8>) -> String {
    String::from_utf8(ascii).unwrap_or_default()
}

#[cfg(test)]
mod tests;
