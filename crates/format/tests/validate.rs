//! The language, one feature at a time, and the wording of errors.

mod common;

use banrye_format::{Format, InputError};
use common::parse;
use proptest::prelude::*;

#[track_caller]
fn check(source: &str, legal: &[&str], illegal: &[&str]) {
    let format = parse(source);
    for input in legal {
        assert_eq!(
            format.validate(input.as_bytes()),
            Ok(()),
            "{source} on {input:?}"
        );
    }
    for input in illegal {
        let verdict = format.validate(input.as_bytes());
        assert!(
            matches!(&verdict, Err(error) if !error.format_is_at_fault),
            "{source} on {input:?}: {verdict:?}"
        );
    }
}

#[track_caller]
fn error(source: &str, input: &str) -> InputError {
    parse(source).validate(input.as_bytes()).unwrap_err()
}

#[test]
fn arithmetic_goes_on_past_machine_integers() {
    let least = "-9223372036854775808";
    check(
        "INT(-2^63,0,x) ASSERT(x/(0-1) == 2^63 && x%(0-1) == 0 && x-1 < x && x*x == x^2)",
        &[least],
        &["-1"],
    );
}

#[test]
fn an_array_is_the_same_in_whatever_order_it_is_filled() {
    let source = "REP(4,SPACE) INT(-9,99,i) STRING(\":\") INT(0,9,a[i]) END ASSERT(UNIQUE(a))";
    check(
        source,
        &["0:1 1:1 0:2 8:3", "8:1 0:2 1:3 8:1", "1:1 -1:2 99:3 1:1"],
        &["0:1 1:2 2:3 99:1", "8:1 0:2 1:3 7:1"],
    );
}

#[test]
fn integers_have_one_spelling() {
    check(
        "INT(-10,10)",
        &["0", "-10", "10"],
        &["", "11", "-11", "-0", "01", "+1", "1 ", " 1", "1.0", "-"],
    );
    check(
        "INT(2^63-1,2^64)",
        &["9223372036854775807", "18446744073709551616"],
        &["18446744073709551617", "5"],
    );
}

#[test]
fn floats_are_exact() {
    check(
        "FLOAT(0.1,1e2)",
        &["0.1", "100", "1e2", "1000E-1", "0.5e+1"],
        &["0.09999999999999999999999", "1.", ".5", "01", "1e01"],
    );
    check("FLOAT(0,9,x,FIXED)", &["1.5", "2"], &["1e0"]);
    check("FLOAT(0,9,x,SCIENTIFIC)", &["1e0", "0.15e1"], &["1.5"]);
    check(
        "FLOATP(0,99,1,2)",
        &["0.0", "9.25", "1.5e1"],
        &["1", "1.125", "0.5e1", "10.0e0"],
    );
    check(
        "FLOAT(0,1,x) ASSERT(x*3 == 0.3 && x == 1/10.0)",
        &["0.1", "0.100"],
        &["0.11"],
    );
}

#[test]
fn operators_bind_as_usual() {
    for truth in [
        "1+2*3 == 7",
        "(1+2)*3 == 9",
        "10-3-2 == 5",
        "-2^2 == -4",
        "2^3^2 == 64",
        "2^-(-3) == 8",
        "-7/2 == -3",
        "-7%2 == -1",
        "7/2.0 == 3.5",
        "0.5^2 == 0.25",
        "(-1)^(10^18+1) == -1",
        "0^0 == 1",
        "-(-2^63) == 2^63",
        "1==1 || 1==1 && 1==0",
        "!1==0 && (1==1)",
        "((1)) < (2)",
        "1==1 || undefined==1",
        "\"ab\" < \"b\"",
        "STRLEN(\"a\\n\\101\\q\") == 5",
    ] {
        check(&format!("ASSERT({truth})"), &[""], &[]);
        check(&format!("ASSERT(!({truth}))"), &[], &[""]);
    }
}

#[test]
fn loops_count_and_separate() {
    check(
        "INT(0,9,n) REPI(i,n,STRING(\",\")) SPACE INT(i,i) END ASSERT(i == n)",
        &["0", "2 0, 1"],
        &["2 0 1", "1 0,"],
    );
    check(
        "WHILEI(i,!ISEOF,SPACE) INT(0,9) END ASSERT(i == 2)",
        &["1 2"],
        &["1", "1 2 ", "1 2 3"],
    );
    check(
        "IF(MATCH(\"ab\")) REGEX(\"[a-z]\") ELSE INT(0,9) END # why not",
        &["a", "b", "7"],
        &["c", ""],
    );
}

#[test]
fn arrays_are_unique_searched_and_unset() {
    let pairs = "REPI(i,2,SPACE) INT(0,9,a[i]) SPACE INT(0,9,b[i]) END ASSERT(UNIQUE(a,b))";
    check(pairs, &["1 2 1 3", "1 2 2 1"], &["1 2 1 2"]);
    check("SET(a[0]=1, b[1]=1) ASSERT(UNIQUE(a,b))", &[], &[""]);
    check(
        "SET(a[0]=2) FLOAT(0,9,a[1]) ASSERT(UNIQUE(a))",
        &["2.5"],
        &["2.00"],
    );
    check(
        "SET(a[1,2,\"k\"]=5, a[0]=6, a[0]=7) INT(0,9,x) ASSERT(INARRAY(x,a))",
        &["5", "7"],
        &["6"],
    );
    check(
        "SET(a[0]=5) UNSET(a) INT(0,9,x) ASSERT(INARRAY(x,a))",
        &[],
        &["5"],
    );
}

#[test]
fn regular_expressions_take_the_longest_match() {
    check("REGEX(\"a|ab\")", &["a", "ab"], &["b"]);
    check("REGEX(\"a*\") STRING(\"a\")", &[], &["aaa"]);
    check("REGEX(\"a*ab\")", &["aaab"], &["b"]);
    check("REGEX(\".{3}\")", &["a\nb"], &["ab"]);
    check(
        "REGEX(\"[]a[&&-]+[[:digit:]]\\.\")",
        &["]a[&-7."],
        &["b7.", "a7x"],
    );
    check(
        "REGEX(\"^(ab){2,3}$\")",
        &["abab", "ababab"],
        &["ab", "abababab"],
    );
    check("SET(p=\"[é]+x\") REGEX(p,s) STRING(s)", &["éxéx"], &["éxx"]);
    let long = "ab".repeat(500_000);
    check(
        "REGEX(\"[a-z]{1,1000000}\")",
        &[&long],
        &[&(long.clone() + "a")],
    );
    check("REGEX(\"(ab|c){1,1000000}\")", &[&long], &[]);
    check("REGEX(\"(a*b*)*c\")", &[], &[&long[..50_000]]);
}

#[test]
fn an_error_points_at_both_files() {
    let found = error(&common::source("discs"), "2 2 1\n1 1\n1 1001\n");
    assert_eq!(
        (
            found.line,
            found.column,
            found.format_line,
            found.format_column
        ),
        (3, 3, 2, 21)
    );
    assert_eq!(
        found.message,
        "expected an integer from 1 to 1000, found \"1001\""
    );
}

#[test]
fn messages_name_the_limit_and_what_was_found() {
    for (source, input, message) in [
        (
            "INT(0,9) NEWLINE",
            "1\r\n",
            "expected a newline, found a carriage return",
        ),
        (
            "INT(0,9) SPACE",
            "1",
            "expected a space, found the end of the input",
        ),
        (
            "INT(0,9)",
            "1 2",
            "expected the end of the input, found a space",
        ),
        (
            "INT(0,9)",
            "07",
            "expected an integer from 0 to 9, found \"07\" (leading zeros are not allowed)",
        ),
        (
            "FLOATP(-0.5,1e30,2,2)",
            "1.5",
            "expected a number from -0.5 to 1e30 with 2 decimals, found \"1.5\"",
        ),
        (
            "REGEX(\"[a-z]+\")",
            "X",
            "expected a match of \"[a-z]+\", found \"X\"",
        ),
        (
            "INT(0,9,a) SPACE INT(0,9,b) ASSERT(a < b)",
            "4 3",
            "ASSERT(a < b) does not hold: a = 4, b = 3",
        ),
        (
            "REPI(i,3) INT(0,9,p[i]) SPACE END ASSERT(UNIQUE(p))",
            "5 1 5 ",
            "ASSERT(UNIQUE(p)) does not hold: p[0] = 5, p[2] = 5",
        ),
    ] {
        assert_eq!(error(source, input).message, message);
    }
}

#[test]
fn a_broken_format_takes_the_blame() {
    for (source, words) in [
        ("INT(0,n)", "variable n is not defined"),
        ("SET(a[0]=1) INT(0,a[1])", "variable a[1] is not defined"),
        ("INT(0,1/0)", "division by zero"),
        ("INT(0,1.5)", "needs an integer"),
        ("INT(0,2^-1)", "exponent"),
        ("INT(0,1.5%2)", "% needs integers"),
        ("ASSERT(1 < \"a\")", "cannot compare"),
        ("REP(-1) END", "repeat count"),
        ("SET(p=\"(\") REGEX(p)", "bad regular expression"),
    ] {
        let found = error(source, "1");
        assert!(
            found.format_is_at_fault && found.message.contains(words),
            "{source}: {found}"
        );
    }
}

#[test]
fn syntax_errors_have_a_place() {
    for (source, place, words) in [
        ("SPACE\n  REP(3) SPACE", (2, 3), "this REP has no END"),
        ("INT(1 2)", (1, 7), "expected `,`, found `2`"),
        ("INT(1,2,N)", (1, 9), "lower case"),
        ("SPACE END", (1, 7), "no open block"),
        ("space", (1, 1), "expected a command"),
        ("STRING(\"a", (1, 8), "no closing quote"),
        ("ASSERT(1)", (1, 9), "expected a comparison"),
        ("REGEX(\"[a\")", (1, 7), "bad regular expression"),
    ] {
        let found = Format::parse(source).unwrap_err();
        assert_eq!((found.line, found.column), place, "{source}");
        assert!(found.message.contains(words), "{source}: {found}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arithmetic_agrees_with_wide_integers(a: i64, b: i64) {
        let (a, b) = (i128::from(a), i128::from(b | 1));
        let format = parse("SET(big=2^127) INT(-big,big,a) SPACE INT(-big,big,b) SPACE INT(a*b,a*b) SPACE \
                            INT(a+b,a+b) SPACE INT(a-b,a-b) SPACE INT(a*a/b,a*a/b) SPACE INT(a*a%b,a*a%b)");
        let input = format!("{a} {b} {} {} {} {} {}", a * b, a + b, a - b, a * a / b, a * a % b);
        prop_assert_eq!(format.validate(input.as_bytes()), Ok(()));
    }

    #[test]
    fn a_counted_repeat_agrees_with_its_unrolled_form(
        part in "(a|b|ab|a\\*|\\[ab\\]|b\\?|\\(a\\|bb\\)|a\\{2\\}){1,3}",
        min in 0..3usize,
        extra in 0..3usize,
        input in "[ab]{0,8}",
    ) {
        let counted = parse(&format!("REGEX(\"({part}){{{min},{}}}\")", min + extra));
        let unrolled = format!("({part})").repeat(min) + &format!("({part}|)").repeat(extra);
        let unrolled = parse(&format!("REGEX(\"{unrolled}\")"));
        prop_assert_eq!(counted.validate(input.as_bytes()).is_ok(), unrolled.validate(input.as_bytes()).is_ok());
    }
}
