//! Discs (17822).

use crate::rings::{Case, Mean};
use crate::scan::{Field, Scanner};
use crate::{Backend, ParseError};

const HEADER: [Field; 3] = [
    Field::new("N (discs)", 2, 50),
    Field::new("M (numbers on a disc)", 2, 50),
    Field::new("T (turns)", 1, 50),
];
const NUMBER: Field = Field::new("a number on a disc", 1, 1000);

/// Reads an input. Any white space separates numbers, and blank lines are skipped.
pub fn parse(text: &str) -> Result<Case, ParseError> {
    read(text, Backend::fastest())
}

fn read(text: &str, backend: Backend) -> Result<Case, ParseError> {
    let mut scanner = Scanner::new(text, backend);
    let header @ [n, m, t] = scanner.fields(format_args!("the line `N M T`"), HEADER)?;
    let turn = [
        Field::new("x (at most N)", 2, n),
        Field::new("d (direction)", 0, 1),
        Field::new("k (less than M)", 1, m - 1),
    ];
    let case = Case::read(&mut scanner, header, NUMBER, turn, Mean::Exact)?;
    scanner.finish(format_args!("the last turn (T is {t})"))?;
    Ok(case)
}

/// The judge's output for an input.
pub fn solve(text: &str, backend: Backend) -> Result<String, ParseError> {
    Ok(format!("{}\n", read(text, backend)?.final_sum(backend)))
}
