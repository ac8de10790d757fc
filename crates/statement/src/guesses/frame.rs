//! The corners and the border of a grid, where a statement speaks of them.
//!
//! "Walk from (1, 1) to (N, M)" promises that both are free, and seldom says so.

use itertools::Itertools;

use crate::expr::{Expr, Id};
use crate::facts::Facts;
use crate::keep::test::Test;
use crate::rules::Rule;

/// Each grid is its cells, row by row.
pub fn guesses(
    facts: &Facts,
    field: Id,
    axes: [Id; 2],
    grids: &[Vec<String>],
) -> Option<Vec<Rule>> {
    (facts.limits.diagrams.is_empty() && !facts.is_credulous).then_some(())?;
    let [rows, columns] = axes.map(|axis| facts.axis(axis).1);
    let (firsts, lasts) = ([0, 0].map(Expr::of), [rows?.plus(-1), columns?.plus(-1)]);
    let at = |indices: &[Expr; 2]| {
        let pairs = axes.into_iter().zip(indices.clone());
        Vec::from_iter(pairs.map(|(axis, index)| Test::At(axis, index, true)))
    };
    let guess = |part: &str, place: Test, cell: Option<&String>| {
        let test = Test::any(vec![place.denied(), facts.cell_is(field, cell?)]);
        Some(Rule {
            meaning: format!("the {part} of {} is {}", facts.name(field), cell?),
            ..Rule::that(test, field, &facts.names)
        })
    };
    let [first, last] = [<[String]>::first, <[String]>::last]
        .map(|end| grids.iter().map(|grid| end(grid)).all_equal_value().ok()?);
    let border = Test::any([at(&firsts), at(&lasts)].concat());
    let limits = facts.limits;
    let guesses = [
        guess("border", border, first.filter(|_| limits.names_a_border)),
        guess(
            "first cell",
            Test::all(at(&firsts)),
            first.filter(|_| limits.names_a_corner),
        ),
        guess(
            "last cell",
            Test::all(at(&lasts)),
            last.filter(|_| limits.names_a_corner),
        ),
    ];
    Some(guesses.into_iter().flatten().collect())
}
