//! Promises about the letters of a word and the cells of a grid.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use super::{frame, numbers};
use crate::expr::{Expr, Id};
use crate::facts::Facts;
use crate::keep::Tally;
use crate::limits::term::Promise;
use crate::names::Names;
use crate::reader::Value;
use crate::rules::{Axis, Needs, Rule, is_not_last};
use crate::words::Spelling;

const MOST_KINDS_OF_CELL: usize = 10;
/// If more kinds of cell come once each, the cells just differ.
const MOST_MARKERS: usize = 4;

pub fn guesses(facts: &Facts, field: Id) -> Vec<Rule> {
    let is_its_own = |&id: &Id| {
        facts.places.columns(id) == [field] && !facts.is_of_tests(id) && facts.count(id).is_some()
    };
    let inner = facts.places.loop_of(field).filter(is_its_own);
    match facts.spellings.get(&field) {
        Some(Spelling::Letters {
            first: None,
            is_sentence: false,
            letters,
        }) if facts.ranges[&field].extent[1] > 1.0 && letters.len() <= MOST_KINDS_OF_CELL => {
            let guesses = of_letters(facts, field, inner).into_iter();
            guesses.map(|guess| guess.needing(Needs::Letters)).collect()
        }
        None if facts.reading.is_integral(field) => {
            let guesses = inner.and_then(|columns| of_numbers(facts, field, columns));
            guesses.unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn of_letters(facts: &Facts, field: Id, rows: Option<Id>) -> Vec<Rule> {
    let (reading, range) = (facts.reading, &facts.ranges[&field]);
    let letters = facts.axis(field);
    let rows = rows.filter(|_| range.is_fixed());
    let cells = |values: &[Value]| {
        let letters = values.iter().flat_map(|value| value.word.text.chars());
        letters.map(String::from).collect_vec()
    };
    let grids = match rows {
        Some(rows) => reading.groups(field, rows).map(cells).collect_vec(),
        None => reading.values[field].chunks(1).map(cells).collect(),
    };
    let axes = Vec::from_iter(rows.into_iter().chain([field]));
    let mut guesses = exactly_one(facts, field, &axes, &grids);
    if let Some(rows) = rows.filter(|&rows| facts.count(rows) == letters.1) {
        guesses.extend(adjacency(facts, field, rows, &grids));
    }
    guesses.extend(
        rows.and_then(|rows| frame::guesses(facts, field, [rows, field], &grids))
            .unwrap_or_default(),
    );
    guesses.extend(balanced(facts, letters));
    guesses
}

fn of_numbers(facts: &Facts, field: Id, columns: Id) -> Option<Vec<Rule>> {
    let rows = facts.places.loop_of(columns)?;
    (facts.places.columns(rows).is_empty() && facts.count(rows).is_some()).then_some(())?;
    let mut guesses = distances(facts, field, rows, columns);
    let [least, most] = facts.ranges[&field].extent;
    if guesses.is_empty() && most - least < MOST_KINDS_OF_CELL as f64 {
        let cells = |grid: &[Value]| grid.iter().map(|cell| cell.word.text.into()).collect();
        let grids = facts.reading.groups(field, rows).map(cells).collect_vec();
        guesses = exactly_one(facts, field, &[rows, columns], &grids);
        guesses.extend(frame::guesses(facts, field, [rows, columns], &grids).unwrap_or_default());
    }
    Some(guesses)
}

fn exactly_one(facts: &Facts, field: Id, axes: &[Id], grids: &[Vec<String>]) -> Vec<Rule> {
    let mut kinds = BTreeSet::from_iter(grids.iter().flatten());
    let (are_several, share) = (kinds.len() > 1, 1.0 / kinds.len() as f64);
    let of_grid = |cells: usize| cells as f64 * share * (1.0 - share).powi(cells as i32 - 1);
    let chance: f64 = grids.iter().map(Vec::len).map(of_grid).product();
    let times = |grid: &[String], kind| grid.iter().filter(|&cell| cell == kind).count();
    kinds.retain(|&kind| grids.iter().all(|grid| times(grid, kind) == 1));
    if !are_several
        || kinds.len() > MOST_MARKERS
        || !facts.is_telling(chance.powi(kinds.len() as i32), 0.05)
    {
        return Vec::new();
    }
    let guess = |(nth, kind): (usize, &String)| {
        let tally = Tally {
            at: field,
            axes: axes.to_vec(),
            step: Err(facts.cell_is(field, kind)),
            ends: [1, 1].map(|end| Some(Expr::of(end))),
            is_even: false,
        };
        facts.tally(tally, facts.bound.demands.len() + nth)
    };
    kinds.into_iter().enumerate().filter_map(guess).collect()
}

/// A format's numbers have none anyway, so this is for those that are read as words.
pub fn no_leading_zero(facts: &Facts, field: Id) -> Option<Rule> {
    facts.limits.promises(Promise::NoLeadingZero)?;
    facts.may_start_with_zero(field).then_some(())?;
    let code = move |names: &Names| {
        let word = names.variable(field);
        match names.spelt.contains(&field) {
            true => format!(r#"ASSERT({} > 0 || {word} != "0")"#, names.index(field)),
            false => format!(r#"ASSERT({word} == "0" || {word} >= "1")"#),
        }
    };
    let meaning = format!("{} has no leading zero", facts.name(field));
    Some(Rule::new(meaning, field, code).called(Promise::NoLeadingZero))
}

fn balanced(facts: &Facts, letters: Axis) -> Option<Rule> {
    let (field, mut chance) = (letters.0, 1.0);
    let step = |depth: usize, letter| match letter {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => None,
    };
    for text in facts.reading.texts(field) {
        (text.chars().try_fold(0, step)? == 0).then_some(())?;
        chance *= 1.0 / (1.0 + text.len() as f64).powf(1.3);
    }
    let code = move |names: &Names| {
        let (depth, axes) = (names.unused("depth"), [letters.clone()]);
        let (i, letter) = (names.index(field), names.variable(field));
        let closes = match &letters.1 {
            Some(length) => format!("{depth} < {}-{i}", names.text(length)),
            None => format!("({depth} == 0 || {})", is_not_last(&axes, names)),
        };
        format!(
            r#"IF({i} == 0) SET({depth}=0) END IF({letter} == "(") SET({depth}={depth}+1) ELSE SET({depth}={depth}-1) END ASSERT({depth} >= 0 && {closes})"#
        )
    };
    let meaning = format!("the brackets of {} are balanced", facts.name(field));
    let guess = Rule::new(meaning, field, code).called(Promise::Balanced);
    facts
        .believes(Promise::Balanced, chance, 0.2)
        .then_some(guess)
}

/// The cells on the diagonals of square grids, and each cell below them with its mirror image.
fn folded<Cell>(squares: &[Vec<Cell>]) -> (Vec<&Cell>, Vec<[&Cell; 2]>) {
    let (mut diagonal, mut mirrored) = (Vec::new(), Vec::new());
    for square in squares {
        let side = square.len().isqrt();
        diagonal.extend(square.iter().step_by(side + 1));
        let below = iproduct!(0..side, 0..side).filter(|(i, j)| j < i);
        mirrored.extend(below.map(|(i, j)| [&square[i * side + j], &square[j * side + i]]));
    }
    (diagonal, mirrored)
}

fn on_diagonal(facts: &Facts, field: Id, axes: [Id; 2], cell: &str) -> Rule {
    let meaning = format!("the diagonal of {} is {cell}", facts.name(field));
    let value = facts.literal(field, cell);
    Rule::new(meaning, field, move |names| {
        let ([i, j], cell) = (axes.map(|id| names.index(id)), names.variable(field));
        format!("IF({i} == {j}) ASSERT({cell} == {value}) END")
    })
}

/// A word's letters are no array, so they are copied to one.
fn symmetric(facts: &Facts, field: Id, axes: [Id; 2]) -> Rule {
    let (name, is_word) = (facts.name(field), facts.reading.is_word(field));
    let guess = Rule::new(format!("{name} is symmetric"), field, move |names| {
        let ([i, j], cell) = (axes.map(|id| names.index(id)), names.variable(field));
        let check = |grid| format!("IF({j} < {i}) ASSERT({grid}[{i},{j}] == {grid}[{j},{i}]) END");
        let cells = names.unused("cells");
        match is_word {
            true => format!("SET({cells}[{i},{j}]={cell}) {}", check(&cells)),
            false => check(&name),
        }
    });
    guess.called(Promise::Symmetric)
}

/// A square of letters that is an adjacency matrix has one letter on its diagonal, and may be symmetric.
fn adjacency(facts: &Facts, field: Id, rows: Id, grids: &[Vec<String>]) -> Vec<Rule> {
    let ((diagonal, mirrored), mut guesses) = (folded(grids), Vec::new());
    let cells = || grids.iter().flatten();
    let share = |kind| cells().filter(|&cell| cell == kind).count() as f64 / cells().count() as f64;
    if let Ok(&letter) = diagonal.iter().all_equal_value()
        && facts.is_telling(share(letter).powi(diagonal.len() as i32), 0.05)
    {
        guesses.push(on_diagonal(facts, field, [rows, field], letter));
    }
    let kinds = BTreeSet::from_iter(cells()).into_iter();
    let agreement: f64 = kinds.map(|kind| share(kind).powi(2)).sum();
    let chance = agreement.powi(mirrored.len() as i32);
    if mirrored.iter().all(|[a, b]| a == b) && facts.believes(Promise::Symmetric, chance, 0.02) {
        guesses.push(symmetric(facts, field, [rows, field]));
    }
    guesses
}

/// A matrix of distances is symmetric, and has zeros on its diagonal.
fn distances(facts: &Facts, field: Id, rows: Id, columns: Id) -> Vec<Rule> {
    if facts.count(rows) != facts.count(columns) {
        return Vec::new();
    }
    let grids = facts.reading.groups(field, rows).map(numbers).collect_vec();
    let ((diagonal, mirrored), mut guesses) = (folded(&grids), Vec::new());
    let (least, most) = facts.reading.range(field);
    let chance = |cells: usize| (most - least + 1.0).min(4.0).powi(-(cells as i32));
    if mirrored.iter().all(|[a, b]| a == b)
        && facts.believes(Promise::Symmetric, chance(mirrored.len()), 0.05)
    {
        let guess = symmetric(facts, field, [rows, columns]);
        guesses.push(guess.needing(Needs::Arrays(vec![field], 2)));
    }
    if diagonal.iter().all(|&&cell| cell == 0.0)
        && chance(diagonal.len()) < 0.05
        && (most > 1.0 || !guesses.is_empty())
    {
        guesses.push(on_diagonal(facts, field, [rows, columns], "0"));
    }
    guesses
}
