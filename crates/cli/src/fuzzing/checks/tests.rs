//! A check that cannot fail proves nothing, so these tests make them fail.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, TestCaseError, TestRng, TestRunner};

use super::*;
use banrye_problems::{DISCS, Rings};

const CASE: &str = "2 2 1\n1 2\n3 4\n2 0 1\n";

#[test]
fn an_error_in_the_wrong_place_is_noticed() {
    let text = "2 2 1\n1 2000\n3 4\n2 0 1\n";
    let at = |line, column| {
        error_place(
            &DISCS,
            text,
            &InputError {
                line,
                column,
                message: String::new(),
            },
        )
    };
    assert_eq!(at(2, 3), Ok(()));
    for (line, column, words) in [
        (0, 1, "no line"),
        (9, 1, "no line"),
        (2, 8, "past its line"),
        (2, 4, "no word"),
        (2, 2, "no word"),
        (3, 1, "earlier line"),
    ] {
        assert!(
            at(line, column).unwrap_err().contains(words),
            "{line}:{column}"
        );
    }
}

#[test]
fn parsers_that_differ_are_noticed() {
    let refuses = Rings {
        reference_parse: |_| Err("no".into()),
        ..DISCS
    };
    let accepts = Rings {
        reference_parse: |_| (DISCS.reference_parse)(CASE),
        ..DISCS
    };
    assert_eq!(parsers(&DISCS, CASE.as_bytes()), Ok(()));
    for (problem, text, words) in [
        (&refuses, CASE, "only the solver"),
        (&accepts, "x", "only the reference"),
        (&accepts, &CASE.replace('4', "5"), "different cases"),
    ] {
        assert!(
            parsers(problem, text.as_bytes())
                .unwrap_err()
                .contains(words)
        );
    }
}

#[test]
fn a_record_that_loses_an_iteration_is_noticed() {
    let format = Format::parse("WHILE(!ISEOF) INT(0,9) NEWLINE END").unwrap();
    let case = |read| Case {
        text: "1\n2\n".into(),
        record: format.record(read).unwrap(),
    };
    assert_eq!(plays_back(&format, &case("1\n2\n")), Ok(()));
    assert!(plays_back(&format, &case("1\n")).is_err());
}

/// Runs a check on the same generated inputs every time.
pub fn holds_for<T: AsRef<[u8]> + std::fmt::Debug>(
    cases: u32,
    inputs: impl Strategy<Value = T>,
    check: fn(&[u8]) -> Result<(), String>,
) {
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    let random = TestRng::deterministic_rng(config.rng_algorithm);
    let test = |input: T| check(input.as_ref()).map_err(TestCaseError::fail);
    TestRunner::new_with_rng(config, random)
        .run(&inputs, test)
        .unwrap();
}

/// Up to `most` of the pieces, joined.
pub fn made_of(pieces: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    proptest::collection::vec(proptest::sample::select(pieces), 0..=most)
        .prop_map(|pieces| pieces.concat())
}
