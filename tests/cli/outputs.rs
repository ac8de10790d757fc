//! Outputs are compared as bytes, and the report says how they differ.

use crate::support::{Ran, Scratch};

fn compare(right: &str, given: &str, flags: &str) -> (Scratch, Ran) {
    let scratch = Scratch::new();
    scratch.write("n.ctd", "INT(1,10^18) NEWLINE");
    for (name, output) in [("ok.py", right), ("my.py", given)] {
        scratch.write(name, format!("import sys\nn = int(input())\ns = {output}\nsys.stdout.buffer.write(s if type(s) is bytes else str(s).encode())"));
    }
    let ran = scratch.run(&format!(
        "check n.ctd my.py --trusted ok.py --cases 80 --seed 1 {flags}"
    ));
    (scratch, ran)
}

#[test]
fn bytes_that_are_not_text_are_compared_shown_and_saved() {
    let (scratch, ran) = compare(r"b'\xbf\xb9'", r"b'\xbe\xc6'", "");
    ran.exits(1).prints(r"\xbf\xb9").prints(r"\xbe\xc6");
    scratch.run("replay counterexamples").exits(1);
    scratch
        .run("replay counterexamples --program ok.py")
        .exits(0);
    compare("'1 2'", r"'1\u00a02'", "")
        .1
        .exits(1)
        .prints(r"1\u{a0}2");
}

#[test]
fn a_tolerance_loses_no_digit_and_a_wide_one_gets_a_warning() {
    compare("n", "int(float(n))", "--tolerance 0").1.exits(1);
    compare("n", "n + 1", "--tolerance 1")
        .1
        .exits(0)
        .prints("warning: a tolerance of 1");
    for refused in ["-1", "nan", "inf"] {
        compare("n", "n", &format!("--tolerance={refused}"))
            .1
            .exits(2);
    }
}

#[test]
fn the_flag_that_a_report_names_allows_the_output() {
    for (right, given, flag) in [
        ("'YES'", "'Yes'", "--ignore-case"),
        ("f'{n} {n}'", "f'{n}{n}'", "--ignore-spacing"),
        ("f'{1 / n:.9f}'", "1 / n", "--tolerance 1e-9"),
    ] {
        compare(right, given, "")
            .1
            .exits(1)
            .prints(&format!("differs; {flag} allows that"));
        compare(right, given, flag).1.exits(0);
    }
    let lines = |fault| format!(r"'\n'.join(str(i + (i == 40) * {fault}) for i in range(60))");
    compare(&lines(0), &lines(1), "")
        .1
        .exits(1)
        .prints("output line 41 differs");
}

#[test]
fn a_picture_with_the_right_tokens_in_other_places_gets_a_note() {
    let (right, leaning) = (r"' *\n**'", r"'*\n**'");
    compare(right, leaning, "").1.exits(0).prints("`·*`");
    for (given, flags) in [(r"' * \n**\n'", ""), (leaning, "--ignore-spacing")] {
        assert!(
            !compare(right, given, flags)
                .1
                .exits(0)
                .stdout
                .contains("layout")
        );
    }
}

#[test]
fn with_json_an_error_is_one_document_too() {
    let scratch = crate::support::sums();
    scratch.write("crash.py", "1 / 0");
    for (arguments, code, word) in [
        ("check 없음.ctd right.py", 2, "없음.ctd"),
        (
            "check sum.ctd right.py --trusted crash.py",
            3,
            "ZeroDivisionError",
        ),
        ("check sum.ctd right.py --seed x", 2, "--seed"),
        ("audit .", 2, "not every folder"),
        ("merge 2.json", 2, "its run ended with an error"),
    ] {
        let ran = scratch
            .run(&format!("{arguments} --json"))
            .exits(code)
            .complains(word);
        let document = ran.json();
        assert!(
            document["error"].as_str().unwrap().contains(word),
            "{document}"
        );
        assert_eq!(document["command"], arguments.split(' ').next().unwrap());
        assert!(document["exit"] == code && document["verdict"].is_null());
        if document["command"] == "check" {
            scratch.write("2.json", ran.stdout);
        }
    }
}
