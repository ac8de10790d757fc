//! Each limit of each statement, from both sides, and the place that an error points at.

use banrye_solver::{ParseError, blocks, discs, tower};

fn error(problem: &str, text: &str) -> Option<ParseError> {
    match problem {
        "tower" => tower::parse(text).err(),
        "discs" => discs::parse(text).err(),
        _ => blocks::parse(text).err(),
    }
}

#[test]
fn errors_name_the_place_and_the_limit() {
    let tower = |tail: &str| format!("1\n3 3 1\n1 2 3\n4 5 6\n7 8 {tail}");
    for (problem, text, line, column, words) in [
        ("discs", "", 1, 1, "the input ends before the line `N M T`"),
        ("discs", "1 2 1", 1, 1, "N (discs) must be from 2 to 50"),
        (
            "discs",
            "2 51 1",
            1,
            3,
            "M (numbers on a disc) must be from 2 to 50",
        ),
        (
            "discs",
            "2 2 99999999999999999999999",
            1,
            5,
            "99999999999999999999... is out of range",
        ),
        (
            "discs",
            "2 2 1\r\n\r\n1\r\n",
            3,
            2,
            "row 1 of 2 is short: it has 1 of its 2 numbers",
        ),
        (
            "discs",
            "2 2 1\r1\u{a0}2 3\n",
            2,
            5,
            "row 1 of 2 is too long: it must have exactly 2 numbers",
        ),
        ("discs", "2 2 1\n1 two\n", 2, 3, "`two` is not an integer"),
        ("discs", "2 2 1\n1 1001\n", 2, 3, "from 1 to 1000"),
        ("discs", "2 2 1\n0 1\n", 2, 1, "from 1 to 1000"),
        (
            "discs",
            "2 2 1\n1 2\n3 4\n\n",
            3,
            4,
            "ends before turn 1 of 1",
        ),
        (
            "discs",
            "2 2 1\n1 2\n3 4\n3 0 1\n",
            4,
            1,
            "x (at most N) must be from 2 to 2",
        ),
        (
            "discs",
            "2 2 1\n1 2\n3 4\n2 2 1\n",
            4,
            3,
            "d (direction) must be from 0 to 1",
        ),
        (
            "discs",
            "2 2 1\n1 2\n3 4\n2 0 2\n",
            4,
            5,
            "k (less than M) must be from 1 to 1",
        ),
        (
            "discs",
            "2 2 1\n1 2\n3 4\n2 0 1\n\n 5",
            6,
            2,
            "extra data after the last turn (T is 1)",
        ),
        (
            "tower",
            "100001\n",
            1,
            1,
            "T (tests) must be from 1 to 100000",
        ),
        ("tower", "1 2\n", 1, 3, "exactly 1 number"),
        (
            "tower",
            "100000\n2 3 1\n",
            2,
            1,
            "test 1 of 100000: 2 is out of range: N (floors) must be from 3",
        ),
        ("tower", &tower("101\n"), 5, 5, "from 1 to 100"),
        (
            "tower",
            &tower("9\n0 0 1"),
            6,
            1,
            "a (at most N) must be from 1 to 3",
        ),
        (
            "tower",
            &tower("9\n1 0 51"),
            6,
            5,
            "c (places) must be from 1 to 50",
        ),
        ("blocks", "21 1\n", 1, 1, "from 1 to 20"),
        ("blocks", "1 6\n", 1, 3, "from 1 to 5"),
        ("blocks", "1 2\n3\n", 2, 1, "must be from -1 to 2"),
        ("blocks", "1 2\n-2\n", 2, 1, "must be from -1 to 2"),
        (
            "blocks",
            "1 2\n1\n1\n",
            3,
            1,
            "extra data after the last row (N is 1)",
        ),
    ] {
        let error = error(problem, text).unwrap_or_else(|| panic!("{text:?} was accepted"));
        assert_eq!(
            (error.line, error.column),
            (line, column),
            "{text:?}: {error}"
        );
        assert!(error.message.contains(words), "{text:?}: {error}");
    }
}

#[test]
fn errors_in_a_long_row_are_found_wherever_they_are() {
    for word in ["0", "1001", "10001", "1:", ":999", "9999", "x"] {
        for place in [0, 7, 39] {
            let mut row = ["5"; 40];
            row[place] = word;
            let text = format!("9 40 1\n{}\n{}", row.join(" "), "5 ".repeat(300));
            let error = discs::parse(&text).unwrap_err();
            assert_eq!((error.line, error.column), (2, 2 * place + 1), "{word}");
        }
    }
}

#[test]
fn a_cell_off_the_board_is_empty() {
    let case = blocks::parse("1 1\n1\n").unwrap();
    let board = blocks::Board::new(&case, banrye_solver::Backend::PORTABLE);
    let places = [(0, 0), (1, 0), (0, 1), (usize::MAX, 0), (0, 99)];
    assert_eq!(
        places.map(|(row, column)| board.cell(row, column)),
        [Some(1), None, None, None, None]
    );
}
