//! Tower.

use std::fmt::Write;

use crate::rings::{Case, Mean};
use crate::scan::{Field, Scanner};
use crate::{Backend, ParseError};

const TESTS: Field = Field::new("T (tests)", 1, 100_000);
const HEADER: [Field; 3] = [
    Field::new("N (floors)", 3, 50),
    Field::new("M (numbers on a floor)", 3, 50),
    Field::new("K (turns)", 1, 50),
];
const NUMBER: Field = Field::new("a number on a floor", 1, 100);

/// Reads every test of an input. Any white space separates numbers, and blank lines are skipped.
pub fn parse(text: &str) -> Result<Vec<Case>, ParseError> {
    let mut tests = Vec::new();
    for_each_test(text, Backend::fastest(), |_, test| tests.push(test))?;
    Ok(tests)
}

/// The judge's output for an input. Only one test is in memory at a time.
pub fn solve(text: &str, backend: Backend) -> Result<String, ParseError> {
    let mut output = String::new();
    for_each_test(text, backend, |number, test| {
        // Writing to a string cannot fail.
        let _ = writeln!(output, "#{number} {}", test.final_sum(backend));
    })?;
    Ok(output)
}

fn for_each_test(
    text: &str,
    backend: Backend,
    mut visit: impl FnMut(i32, Case),
) -> Result<(), ParseError> {
    let mut scanner = Scanner::new(text, backend);
    let [count] = scanner.fields(format_args!("the line `T`"), [TESTS])?;
    for number in 1..=count {
        let test = read_test(&mut scanner).map_err(|mut error| {
            error.message = format!("test {number} of {count}: {}", error.message);
            error
        })?;
        visit(number, test);
    }
    scanner.finish(format_args!("the last test (T is {count})"))
}

fn read_test(scanner: &mut Scanner) -> Result<Case, ParseError> {
    let header @ [n, ..] = scanner.fields(format_args!("the line `N M K`"), HEADER)?;
    let turn = [
        Field::new("a (at most N)", 1, n),
        Field::new("d (direction)", 0, 1),
        Field::new("c (places)", 1, 50),
    ];
    Case::read(scanner, header, NUMBER, turn, Mean::Floored)
}
