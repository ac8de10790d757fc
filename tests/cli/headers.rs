//! Our stand-ins for the validators' headers accept and refuse what the real ones do.

use crate::support::{Scratch, validator};

/// Each input is a line. A refused one comes with words of its message.
fn rules(source: &str, legal: &[&str], illegal: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("v.cpp", source);
    let validate = |line: &str| scratch.run_with("validate v.cpp", format!("{line}\n"));
    for line in legal {
        validate(line).exits(0);
    }
    for (line, words) in illegal {
        validate(line).exits(2).complains(words);
    }
    scratch
}

#[test]
#[ignore = "needs g++"]
fn testlibs_names_mean_what_they_do_in_testlib() {
    rules(
        include_str!("../validators/testlib.cpp"),
        &[
            "helpers ",
            "long -9223372036854775808",
            "unsigned 18446744073709551615",
            "double +.5e1",
            "strict -0.50",
            "readLong 7",
            "readDouble 1e1",
            "readStrict 2.50",
            "lax 1  2\n3",
        ],
        &[
            ("long 9223372036854775808", "no integer"),
            ("unsigned 07", "no unsigned integer"),
            ("double nan", "no number"),
            ("strict -0.0", "no plain number"),
            ("strict 0.125", "no plain number"),
            ("readStrict 2", "with 1 to 2 decimals"),
            ("readLong 칠", "found `칠`"),
            ("feature ", "never added"),
            ("expected ", "row 3: wanted 1, and got 2"),
            ("return ", "ends without readEof"),
            ("exit ", "ends without readEof"),
            ("ok ", "fine"),
        ],
    );
}

#[test]
#[ignore = "needs g++"]
fn kattis_names_mean_what_they_do_in_both_of_its_headers() {
    rules(
        include_str!("../validators/kattis.cpp"),
        &[
            "float 2.0",
            "lax 2.50",
            "row 1.5 2",
            "older 2.125",
            "olderLax 2.50",
            "word a",
            "line a b",
            "peek xx",
            "arg 9",
        ],
        &[
            ("float 2.50", "no needless zeros"),
            ("float 2.125", "0 to 2 decimals"),
            ("row 1.25 2", "0 to 1 decimals"),
            ("older 2.50", "no needless zeros"),
            ("long 9223372036854775807", "expected an integer"),
            ("int 2147483648", "does not fit"),
            ("word é", "found `é`"),
            ("line é", "found `é`"),
            ("char é", "ASCII"),
            ("exit ", "only 42 accepts"),
        ],
    );
}

#[test]
#[ignore = "needs g++"]
fn bapctools_names_mean_what_they_do_in_bapctools() {
    rules(
        include_str!("../validators/bapctools.cpp"),
        &[
            "float -0.0",
            "float 1e-1",
            "tenth 0.11",
            "long 7",
            "rising 1 2",
            "flat 1 1",
        ],
        &[
            ("float 1E1", "expected a number"),
            ("tenth 0.1", "expected a number"),
            ("word a\x0bb", "expected text"),
            ("rising 2 2", "not in order"),
            ("flat 1 2", "not in order"),
            ("exit ", "only 42 accepts"),
        ],
    );
}

/// A folder in which `ok.py` prints `right`, and each other program its own expression of `row`.
fn with_programs(body: &str, right: &str, others: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("v.cpp", validator(body));
    for (name, expression) in others.iter().chain([&("ok.py", right)]) {
        scratch.write(name, format!("row = input().split()\nprint({expression})"));
    }
    scratch
}

fn counterexample(scratch: &Scratch, arguments: &str) -> String {
    let command = format!("check v.cpp {arguments} --trusted ok.py --seed 1 --no-hints --json");
    let report = scratch.run(&command).exits(1).json();
    report["failure"]["input"].as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs g++"]
fn reals_have_all_their_decimals_or_none_and_an_early_return_is_not_generated() {
    let scratch = with_programs(
        r#"if (inf.readInt(1, 9) % 2) return inf.readEoln(), 0;
inf.readSpace(); inf.readStrictDouble(1, 1e9, 0, 9, "x");
inf.readSpace(); inf.readStrictDouble(0, 1, 0, 40, "y"); inf.readEoln();"#,
        "0",
        &[
            ("fine.py", "int(len(row[1].partition('.')[2]) == 9)"),
            (
                "round.py",
                "int(row[1].isdigit() and 9 < int(row[1]) < 10**8)",
            ),
            ("right.py", "len(row) - 3"),
        ],
    );
    assert_eq!(counterexample(&scratch, "fine.py"), "2 1.000000001 0\n");
    assert!(!counterexample(&scratch, "round.py").contains('.'));
    let report = scratch
        .run("check v.cpp right.py --trusted ok.py --seed 1 --cases 200 --json")
        .exits(0)
        .json();
    let gaps = report["not_covered"].to_string();
    assert!(
        gaps.contains("most decimals of y") && !gaps.contains("most decimals of x"),
        "{gaps}"
    );
}

#[test]
#[ignore = "needs g++"]
fn text_outside_ascii_is_generated_and_shrunk_in_whole_characters() {
    let scratch = with_programs(
        r#"inf.readToken("[가나다]{1,3000}"); inf.readSpace(); inf.readToken("가위|보"); inf.readSpace();
inf.readToken(); inf.readEoln();"#,
        "0",
        &[
            ("long.py", "int(row[0].count('다') > 40)"),
            ("free.py", "int(row[2].count('é') > 2)"),
            ("named.py", "len(set(row[0]) - set('가나다'))"),
        ],
    );
    scratch.write("sample1.in", "가 보 café\n");
    let long = counterexample(&scratch, "long.py");
    assert!(long.starts_with(&("다".repeat(41) + " ")), "{long}");
    assert!(counterexample(&scratch, "free.py").ends_with(" ééé\n"));
    scratch
        .run("check v.cpp named.py --trusted ok.py --seed 1 --cases 300")
        .exits(0);
}

#[test]
#[ignore = "needs g++"]
fn a_checker_without_the_real_testlib_gives_no_verdict() {
    let scratch = crate::support::sums();
    scratch
        .write("in.ctd", "INT(1,1) NEWLINE INT(1,9) NEWLINE")
        .write("checker.cpp", "#include \"testlib.h\"\nint main() {}")
        .run("check in.ctd right.py --trusted ok.py --checker checker.cpp")
        .exits(3)
        .complains("the checker needs testlib.h");
}

#[test]
#[ignore = "needs g++"]
fn a_line_with_no_pattern_is_empty_only_if_a_sample_has_it_so() {
    let scratch = Scratch::new();
    scratch
        .write(
            "v.cpp",
            validator("for (char c : inf.readLine()) ensure(islower(c));"),
        )
        .write("ok.py", "print(len(input()))")
        .write("word.py", "print(len(input().split()[0]))")
        .write("sample1.in", "echo\n");
    let check = "check v.cpp word.py --trusted ok.py --seed 1 --cases 60";
    scratch.run(check).exits(0);
    scratch.write("sample2.in", "\n").run(check).exits(1);
}
