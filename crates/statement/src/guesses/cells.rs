//! Promises about the letters of a word and the cells of a grid.

use std::collections::BTreeSet;

use super::{Evidence, Guess, Needs, numbers};
use crate::expr::{Expr, Id};
use crate::limits::Promise;
use crate::names::{Names, quoted};
use crate::words::Spelling;

const MOST_KINDS_OF_CELL: usize = 10;

/// A loop or a word, with its count if that is known beforehand.
type Axis = (Id, Option<Expr>);

pub fn guesses(evidence: &Evidence, field: Id) -> Vec<Guess> {
    let only = |id: &Id| {
        evidence.columns(*id) == [field]
            && !evidence.is_of_tests(*id)
            && evidence.count(*id).is_some()
    };
    let (inner, range) = (evidence.places.loop_of(field), &evidence.ranges[&field]);
    let axis = |id: Id| (id, evidence.count(id));
    let cells = |values: &[crate::reader::Value]| {
        Vec::from_iter(
            values
                .iter()
                .flat_map(|value| value.word.text.chars())
                .map(String::from),
        )
    };
    match evidence.spellings.get(&field) {
        Some(Spelling::Letters {
            first: None,
            is_sentence: false,
            letters,
        }) if range.extent[1] > 1.0 && letters.len() <= MOST_KINDS_OF_CELL => {
            let letters = (field, range.is_fixed().then(|| range.most.clone()));
            let mut guesses = match inner.filter(only).filter(|_| range.is_fixed()) {
                Some(rows) => exactly_one(
                    evidence,
                    field,
                    vec![axis(rows), letters.clone()],
                    evidence
                        .groups(field, rows)
                        .into_iter()
                        .map(cells)
                        .collect(),
                ),
                None => exactly_one(
                    evidence,
                    field,
                    vec![letters.clone()],
                    evidence.reading.values[field]
                        .chunks(1)
                        .map(cells)
                        .collect(),
                ),
            };
            guesses.extend(
                inner
                    .filter(only)
                    .map(|rows| adjacency(evidence, field, rows))
                    .unwrap_or_default(),
            );
            guesses.extend(balanced(evidence, letters));
            guesses
                .into_iter()
                .map(|guess| guess.needing(Needs::Letters))
                .collect()
        }
        None if evidence.reading.is_integral(field) => {
            let rows = inner
                .filter(only)
                .and_then(|inner| evidence.places.loop_of(inner))
                .filter(|&rows| {
                    evidence.columns(rows).is_empty() && evidence.count(rows).is_some()
                });
            let Some((rows, inner)) = rows.zip(inner) else {
                return Vec::new();
            };
            let grids = evidence.groups(field, rows).into_iter().map(|grid| {
                grid.iter()
                    .map(|value| value.word.text.to_owned())
                    .collect()
            });
            let mut guesses = symmetric(evidence, field, rows, inner);
            if guesses.is_empty() && range.extent[1] - range.extent[0] < MOST_KINDS_OF_CELL as f64 {
                guesses = exactly_one(
                    evidence,
                    field,
                    vec![axis(rows), axis(inner)],
                    grids.collect(),
                );
            }
            guesses
        }
        _ => Vec::new(),
    }
}

fn is_first(axes: &[Axis], names: &Names) -> String {
    Vec::from_iter(axes.iter().map(|(id, _)| names.index(*id))).join("+") + " == 0"
}

fn is_not_last(axes: &[Axis], names: &Names) -> String {
    let more = |(id, count): &Axis| match count {
        Some(count) => format!(
            "{} < {}",
            names.index(*id),
            count.clone().plus(-1).text(&|id| names.measure(id))
        ),
        None => r#"!MATCH(" \n")"#.to_owned(),
    };
    Vec::from_iter(axes.iter().map(more)).join(" || ")
}

fn exactly_one(
    evidence: &Evidence,
    field: Id,
    axes: Vec<Axis>,
    grids: Vec<Vec<String>>,
) -> Vec<Guess> {
    let kinds = BTreeSet::from_iter(grids.iter().flatten());
    let share = 1.0 / kinds.len() as f64;
    let chance: f64 = grids
        .iter()
        .map(|grid| grid.len() as f64 * share * (1.0 - share).powi(grid.len() as i32 - 1))
        .product();
    let is_single = |cell: &&String| {
        grids
            .iter()
            .all(|grid| grid.iter().filter(|other| other == cell).count() == 1)
    };
    let guess = |(nth, cell): (usize, &String)| {
        let (axes, value) = (
            axes.clone(),
            if evidence.reading.words.contains(&field) {
                quoted(cell)
            } else {
                cell.clone()
            },
        );
        Guess::new(
            format!("exactly one {cell} in {}", evidence.names.bare(field)),
            field,
            Some(Promise::ExactlyOne),
            move |names| {
                let seen = names.unused(&format!("seen{nth}"));
                format!(
                    "IF({}) SET({seen}=0) END IF({} == {value}) SET({seen}={seen}+1) END ASSERT({seen} <= 1 && ({seen} == 1 || {}))",
                    is_first(&axes, names),
                    names.variable(field),
                    is_not_last(&axes, names)
                )
            },
        )
    };
    let singles = kinds.iter().copied().filter(is_single).count();
    let is_believed = kinds.len() > 1
        && evidence.believes(Promise::ExactlyOne, chance.powi(singles as i32), 0.05);
    kinds
        .iter()
        .copied()
        .filter(is_single)
        .filter(|_| is_believed)
        .enumerate()
        .map(guess)
        .collect()
}

fn balanced(evidence: &Evidence, letters: Axis) -> Option<Guess> {
    let (field, mut chance) = (letters.0, 1.0);
    for text in evidence.reading.texts(field) {
        let depth = text
            .chars()
            .try_fold(0_usize, |depth, letter| match letter {
                '(' => Some(depth + 1),
                ')' => depth.checked_sub(1),
                _ => None,
            });
        (depth == Some(0)).then_some(())?;
        chance *= 1.0 / (1.0 + text.len() as f64).powf(1.3);
    }
    let code = move |names: &Names| {
        let (depth, axes) = (names.unused("depth"), [letters.clone()]);
        let closes = match &letters.1 {
            Some(length) => format!(
                "{depth} < {}-{}",
                length.text(&|id| names.measure(id)),
                names.index(field)
            ),
            None => format!("({depth} == 0 || {})", is_not_last(&axes, names)),
        };
        format!(
            r#"IF({}) SET({depth}=0) END IF({} == "(") SET({depth}={depth}+1) ELSE SET({depth}={depth}-1) END ASSERT({depth} >= 0 && {closes})"#,
            is_first(&axes, names),
            names.variable(field)
        )
    };
    let meaning = format!(
        "the brackets of {} are balanced",
        evidence.names.bare(field)
    );
    evidence
        .believes(Promise::Balanced, chance, 0.2)
        .then(|| Guess::new(meaning, field, Some(Promise::Balanced), code))
}

/// A square of letters that is an adjacency matrix has one letter on its diagonal, and may be symmetric.
fn adjacency(evidence: &Evidence, field: Id, rows: Id) -> Vec<Guess> {
    let (range, grids) = (&evidence.ranges[&field], evidence.groups(field, rows));
    if !range.is_fixed() || evidence.count(rows).as_ref() != Some(&range.most) {
        return Vec::new();
    }
    let cell = |grid: &[crate::reader::Value], i: usize, j: usize| grid[i].word.text.chars().nth(j);
    let diagonal = Vec::from_iter(
        grids
            .iter()
            .flat_map(|grid| (0..grid.len()).map(|i| cell(grid, i, i))),
    );
    let mirrored = Vec::from_iter(grids.iter().flat_map(|grid| {
        (0..grid.len()).flat_map(move |i| (0..i).map(move |j| cell(grid, i, j) == cell(grid, j, i)))
    }));
    let letters = || evidence.reading.texts(field).flat_map(str::chars);
    let share = |letter: char| {
        letters().filter(|&other| other == letter).count() as f64 / letters().count() as f64
    };
    let agreement: f64 = BTreeSet::from_iter(letters())
        .into_iter()
        .map(|letter| share(letter).powi(2))
        .sum();
    let (name, mut guesses) = (evidence.names.bare(field), Vec::new());
    if let Some(&Some(letter)) = diagonal.first()
        && diagonal.iter().all(|&other| other == Some(letter))
        && share(letter).powi(diagonal.len() as i32) < 0.05
    {
        let code = move |names: &Names| {
            format!(
                "IF({} == {}) ASSERT({} == {}) END",
                names.index(rows),
                names.index(field),
                names.variable(field),
                quoted(&letter.to_string())
            )
        };
        guesses.push(Guess::new(
            format!("the diagonal of {name} is {letter}"),
            field,
            None,
            code,
        ));
    }
    if !mirrored.contains(&false)
        && evidence.believes(
            Promise::Symmetric,
            agreement.powi(mirrored.len() as i32),
            0.02,
        )
    {
        let code = move |names: &Names| {
            let (i, j, cells) = (names.index(rows), names.index(field), names.unused("cells"));
            format!(
                "SET({cells}[{i},{j}]={}) IF({j} < {i}) ASSERT({cells}[{i},{j}] == {cells}[{j},{i}]) END",
                names.variable(field)
            )
        };
        guesses.push(Guess::new(
            format!("{name} is symmetric"),
            field,
            Some(Promise::Symmetric),
            code,
        ));
    }
    guesses
}

/// A matrix of distances is symmetric, and has zeros on its diagonal.
fn symmetric(evidence: &Evidence, field: Id, rows: Id, columns: Id) -> Vec<Guess> {
    let grids = Vec::from_iter(evidence.groups(field, rows).into_iter().map(numbers));
    let cells = || {
        grids.iter().flat_map(|grid| {
            (0..grid.len()).map(move |at| {
                (
                    grid,
                    at / grid.len().isqrt(),
                    at % grid.len().isqrt(),
                    grid.len().isqrt(),
                )
            })
        })
    };
    if evidence.count(rows) != evidence.count(columns) {
        return Vec::new();
    }
    let (name, mut guesses) = (evidence.names.bare(field), Vec::new());
    let (least, most) = evidence.reading.range(field);
    let chance = |cells: usize| (most - least + 1.0).min(4.0).powi(-(cells as i32));
    if cells().all(|(grid, i, j, side)| grid[i * side + j] == grid[j * side + i])
        && evidence.believes(
            Promise::Symmetric,
            chance(cells().filter(|cell| cell.1 < cell.2).count()),
            0.05,
        )
    {
        let array = name.clone();
        let code = move |names: &Names| {
            format!(
                "IF({1} < {0}) ASSERT({array}[{0},{1}] == {array}[{1},{0}]) END",
                names.index(rows),
                names.index(columns)
            )
        };
        guesses.push(
            Guess::new(
                format!("{name} is symmetric"),
                field,
                Some(Promise::Symmetric),
                code,
            )
            .needing(Needs::Arrays(vec![field], 2)),
        );
    }
    if cells().all(|(grid, i, j, side)| i != j || grid[i * side + j] == 0.0)
        && chance(cells().filter(|cell| cell.1 == cell.2).count()) < 0.05
        && (most > 1.0 || !guesses.is_empty())
    {
        let code = move |names: &Names| {
            format!(
                "IF({} == {}) ASSERT({} == 0) END",
                names.index(rows),
                names.index(columns),
                names.variable(field)
            )
        };
        guesses.push(Guess::new(
            format!("the diagonal of {name} is 0"),
            field,
            None,
            code,
        ));
    }
    guesses
}
