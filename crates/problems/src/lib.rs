//! Tower, discs and blocks. Each is described through the library, and knows more besides: a generator
//! of its own, a catalogue of faults, and how to draw its games.

mod blocks;
mod board;
pub mod diagnose;
mod discs;
pub mod fault;
pub mod posts;
mod problem;
mod rings;
pub mod space;
mod tower;
pub mod trace;
mod trace_text;
mod winding;

use banrye_engine::library::{Description, Problem};
use banrye_format::Format;

pub use self::discs::DISCS;
pub use self::problem::{Builtin, Facts};
pub use self::rings::Rings;

pub static BUILTIN: [&dyn Builtin; 3] = [&tower::TOWER, &discs::DISCS, &blocks::Blocks];

pub fn all() -> impl Iterator<Item = Problem> {
    BUILTIN.into_iter().map(Builtin::problem)
}

/// All else that is known of a problem, if it is one of these.
pub fn of(problem: &Description) -> Option<&'static dyn Builtin> {
    find(&problem.name).filter(|_| problem.is_built_in())
}

/// The problem with this name or alias.
pub fn find(name: &str) -> Option<&'static dyn Builtin> {
    BUILTIN.iter().copied().find(|problem| {
        problem.name().eq_ignore_ascii_case(name) || problem.facts().aliases.contains(&name)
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
