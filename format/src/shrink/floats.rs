//! Makes floats shorter and smaller.

use std::rc::Rc;

use super::edit::Edit;
use super::integers::{grouped, step, steps};
use super::trace::Trace;
use super::{Chunks, Pass};
use crate::limits;
use crate::number::decimal::{FloatRange, Notation, Spelling};
use crate::number::{Int, Ratio, Value};

/// The most decimals beyond the required ones that a changed float gets.
const EXTRA_DECIMALS: usize = 40;

/// The shortest spelling of `value`, or of the plainest number of the range if it lies outside.
pub fn respell(range: &FloatRange, value: &Ratio) -> Option<(String, Ratio)> {
    let (least, most) = range.decimals.unwrap_or((0, usize::MAX));
    let scientific = range.notation == Notation::Scientific;
    let is_inside = range.contains(value);
    let value = if is_inside {
        value
    } else if value.compare(&range.lo).is_lt() {
        &range.lo
    } else {
        &range.hi
    };
    let mut nearest = None;
    for decimals in least..=most.min(least + EXTRA_DECIMALS).min(limits::DIGITS) {
        let Some((text, spelt)) = range.spell(value, decimals, scientific) else {
            continue;
        };
        if !is_inside || spelt.compare(value).is_eq() {
            // A large number without a point would pass for an integer, and those weigh more.
            let is_bare = decimals == 0 && most > 0 && !scientific && text.len() > 1;
            return Some((if is_bare { text + ".0" } else { text }, spelt));
        }
        nearest = Some((text, spelt));
    }
    nearest
}

enum Subject {
    /// Stretches of one command's floats, to set to zero.
    Group(Rc<Vec<usize>>, Chunks),
    /// Copies of one float: its digits as an integer, and the power of ten of the last.
    Number(Vec<usize>, Int, i64),
}

pub fn pass<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let floats = || {
        (0..trace.tokens.len())
            .filter(|&token| matches!(trace.tokens[token].value, Value::Float(_)))
    };
    let mut items = Vec::new();
    for group in grouped(floats().map(|token| (token, trace.tokens[token].command.id))) {
        let group = Rc::new(group);
        let stretches = Chunks::halving(group.len(), group.len());
        items.extend(
            stretches.map(|chunks| (Subject::Group(Rc::clone(&group), chunks), chunks.count())),
        );
    }
    let copies = grouped(floats().map(|token| (token, trace.text(token))));
    let copies = copies.into_iter().filter(|copies| copies.len() > 1);
    for tokens in copies.chain(floats().map(|token| vec![token])) {
        let Some((digits, unit)) = digits(trace, tokens[0]) else {
            continue;
        };
        let edits = 2 * places(&digits) + 2 + steps(&digits);
        items.push((Subject::Number(tokens, digits, unit), edits));
    }
    super::pass(trace, items, |_, subject, index| {
        let (tokens, value) = match subject {
            Subject::Group(group, chunks) => (&group[chunks.get(index)], Int::ZERO.into()),
            Subject::Number(tokens, digits, unit) => (&tokens[..], changed(digits, *unit, index)?),
        };
        // An unchanged value counts too: it is spelt anew.
        let value = Value::from(value);
        Some(Edit {
            values: tokens.iter().map(|&token| (token, value.clone())).collect(),
            ..Edit::default()
        })
    })
}

fn digits(trace: &Trace, token: usize) -> Option<(Int, i64)> {
    let spelling = Spelling::scan(trace.text(token), true)?;
    let exponent = spelling.exponent.map_or(0, |(is_negative, size)| {
        Int::from_digits(size).to_length() as i64 * if is_negative { -1 } else { 1 }
    });
    let size = Int::from_digits(&[spelling.whole, spelling.fraction].concat());
    Some((
        if spelling.negative { -&size } else { size },
        exponent - spelling.fraction.len() as i64,
    ))
}

/// At least the number of decimal digits.
fn places(digits: &Int) -> usize {
    digits.bits() as usize * 31 / 100 + 1
}

/// Rounds ever more finely, down and up; tries one and the other sign; then steps towards zero.
fn changed(digits: &Int, unit: i64, index: usize) -> Option<Ratio> {
    let roundings = 2 * places(digits);
    let digits = match index.checked_sub(roundings) {
        None => {
            let coarse = Int::power_of_ten(places(digits) - index / 2);
            let away = (index % 2) as i64 * if digits.is_negative() { -1 } else { 1 };
            &(&(digits / &coarse) + away) * &coarse
        }
        Some(0) => return Some(Int::ONE.into()),
        Some(1) => digits.abs(),
        Some(index) => digits - &step(digits, index - 2)?,
    };
    Some(Ratio::decimal(digits, unit))
}
