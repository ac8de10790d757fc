//! Suspect lines and repairs.

use serde_json::{Value, json};

use crate::support::{SUM, SUM_FORMAT, Scratch, edited, sums};

const NUMBERS: &str = "INT(1,200,n) NEWLINE REP(n,SPACE) INT(-1000,1000) END NEWLINE";
/// A busy machine must not cost a repair.
const PATIENT: &str = "--seed 1 --hint-time 100";
const RISES: &str = "n = int(input())\na = list(map(int, input().split()))\nbest = run = 1\nfor i in range(1, n):\n    if a[i] > a[i - 1]:\n        run += 1\n    else:\n        run = 1\n    best = max(best, run)\nprint(best)\n";

fn problem(format: &str, right: &str, name: &str, wrong: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("in.ctd", format)
        .write("ok.py", right)
        .write(name, wrong);
    scratch
}

fn report(scratch: &Scratch, name: &str) -> Value {
    let before = scratch.read(name);
    let report = scratch
        .run(&format!(
            "check in.ctd {name} --trusted ok.py {PATIENT} --json"
        ))
        .exits(1)
        .json();
    assert_eq!(scratch.read(name), before);
    report
}

#[track_caller]
fn assert_repairs(report: &Value, line: u32, new: &str) {
    assert_eq!(
        [
            &report["suspects"][0]["line"],
            &report["repair"]["line"],
            &report["repair"]["new"]
        ],
        [&json!(line), &json!(line), &json!(new)],
        "{report}"
    );
    assert!(report["repair"]["cases"].as_u64() > Some(300), "{report}");
}

#[test]
fn each_kind_of_slip_is_found_and_undone() {
    for (line, right, wrong) in [
        (5, "] > a", "] >= a"),
        (9, "max(best", "min(best"),
        (4, "(1, n)", "(1, n - 1)"),
    ] {
        let scratch = problem(
            NUMBERS,
            RISES,
            "my.py",
            &edited(RISES, right, wrong).replace('\n', "\r\n"),
        );
        let report = report(&scratch, "my.py");
        let whole = RISES.lines().nth(line as usize - 1).unwrap();
        assert_eq!(
            report["repair"]["old"],
            edited(whole, right, wrong),
            "{report}"
        );
        let repaired = scratch.read("my.py").replace(
            &edited(whole, right, wrong),
            report["repair"]["new"].as_str().unwrap(),
        );
        scratch
            .write("my.py", repaired)
            .run("check in.ctd my.py --trusted ok.py --seed 2 --cases 300")
            .exits(0);
        assert_eq!(
            (
                &report["suspects"][0]["line"],
                &report["suspects"][0]["file"]
            ),
            (&json!(line), &json!("my.py"))
        );
    }
}

#[test]
fn the_text_gives_the_counterexample_then_the_suspects_then_a_diff() {
    let scratch = problem(NUMBERS, RISES, "my.py", &edited(RISES, "] > a", "] >= a"));
    let text = scratch
        .run(&format!("check in.ctd my.py --trusted ok.py {PATIENT}"))
        .exits(1)
        .stdout;
    let places = [
        "\nreplay",
        "my.py:5:5",
        "the program passes",
        "-    if a[i] >= a[i - 1]:\n+    if a[i] > a[i - 1]:\n",
    ]
    .map(|words| text.find(words));
    assert!(
        places[0].is_some() && places.is_sorted() && !text.contains("correct"),
        "{text}"
    );
    let silent = scratch
        .run("check in.ctd my.py --trusted ok.py --no-hints --json")
        .exits(1)
        .json();
    assert_eq!(
        [&silent["suspects"], &silent["repair"]],
        [&json!([]), &Value::Null]
    );
}

#[test]
fn an_edit_that_only_large_cases_refute_is_not_offered() {
    // Mending the slip leaves a second fault. It is there twice, so that no pair of edits hides both.
    let wrong = "n = int(input())\na = input().split()\nwhile len(a) > ord('\u{384}'): del a[0]; del a[0]\nwhile len(a) > ord('\u{384}'): del a[0]; del a[0]\nprint(sum(map(int, a)) + 1)\n";
    let scratch = problem(SUM_FORMAT, SUM, "my.py", wrong);
    let report = scratch
        .run("check in.ctd my.py --trusted ok.py --seed 1 --hint-time 6 --json")
        .exits(1)
        .json();
    assert_eq!(
        [&report["repair"], &report["suspects"][0]["line"]],
        [&Value::Null, &json!(5)]
    );
}

#[test]
fn the_recursion_limit_is_raised() {
    let wrong = "n = int(input())\ndef depth(k):\n    return 2 + depth(k - 1) if k else 0\nprint(depth(n))\n";
    let report = report(
        &problem(
            "INT(1,3000) NEWLINE",
            "print(2 * int(input()))",
            "my.py",
            wrong,
        ),
        "my.py",
    );
    assert_repairs(
        &report,
        1,
        "import sys; sys.setrecursionlimit(10**7); n = int(input())",
    );
    assert!(
        report["suspects"]
            .to_string()
            .contains("the program crashes here")
    );
}

const RISES_CPP: &str = "#include <cstdio>\nint a[200];\nint main() {\n    int n, best = 1, run = 1;\n    scanf(\"%d\", &n);\n    for (int i = 0; i < n; i++) scanf(\"%d\", a + i);\n    for (int i = 1; i < n; i++) {\n        run = a[i] > a[i - 1] ? run + 1 : 1;\n        if (run > best) best = run;\n    }\n    printf(\"%d\\n\", best);\n}\n";

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_are_repaired_in_expressions_types_and_sizes() {
    let in_c = edited(RISES_CPP, "cstdio", "stdio.h");
    for (name, right) in [("my.cpp", RISES_CPP), ("my.c", &in_c)] {
        let scratch = problem(NUMBERS, RISES, name, &edited(right, "] > a", "] >= a"));
        assert_repairs(
            &report(&scratch, name),
            8,
            "        run = a[i] > a[i - 1] ? run + 1 : 1;",
        );
    }
    let scratch = problem(
        NUMBERS,
        RISES,
        "my.cpp",
        &edited(RISES_CPP, "[200]", "[100]"),
    );
    assert_repairs(&report(&scratch, "my.cpp"), 2, "int a[200];");
    let narrow = "#include <iostream>\nint main() {\n    int n, x;\n    int sum = 0;\n    std::cin >> n;\n    while (std::cin >> x) sum += x;\n    std::cout << sum;\n}\n";
    let scratch = problem(
        "INT(1,50,n) NEWLINE REP(n,SPACE) INT(0,10^9) END NEWLINE",
        SUM,
        "my.cpp",
        narrow,
    );
    assert_repairs(&report(&scratch, "my.cpp"), 4, "    long long sum = 0;");
}

#[test]
#[ignore = "needs Node.js"]
fn another_language_gets_the_place_of_its_crash() {
    let report = sums()
        .write("my.js", "const none = null;\n\nconsole.log(none.sum);\n")
        .run("check sum.ctd my.js --trusted ok.py --hint-time 5 --json")
        .exits(1)
        .json();
    assert_eq!(
        report["suspects"],
        json!([{"file": "my.js", "line": 3, "why": "the program crashes here"}])
    );
}

#[test]
#[ignore = "needs gcc"]
fn an_array_that_is_still_too_short_is_not_offered() {
    let short = "#include <stdio.h>\nint seen[50];\nint main() {\n    int x;\n    scanf(\"%d\", &x);\n    seen[x] = 1;\n    printf(\"%d\\n\", x);\n}\n";
    let scratch = problem("INT(0,100) NEWLINE", "print(input())", "my.c", short);
    let report = report(&scratch, "my.c");
    let repair =
        [&report["repair"]["old"], &report["repair"]["new"]].map(|line| line.as_str().unwrap());
    scratch
        .write("my.c", short.replace(repair[0], repair[1]))
        .run("check in.ctd my.c --trusted ok.py --out other")
        .exits(0);
}

#[test]
fn a_repair_names_the_line_that_changes() {
    let right = "input()\na = sorted(map(int,\n    input().split()), reverse=True)\nprint(*a)\n";
    let scratch = problem(
        NUMBERS,
        right,
        "my.py",
        &edited(right, ", reverse=True", ""),
    );
    assert_repairs(
        &report(&scratch, "my.py"),
        3,
        "    input().split()), reverse=True)",
    );
}

#[test]
fn a_crash_in_a_library_is_the_calling_lines_and_later_lines_are_clear() {
    let scratch = problem(
        NUMBERS,
        SUM,
        "s.py",
        "from fractions import Fraction\nx = Fraction(1, len(''))\nprint(x)\n",
    );
    let report = scratch
        .run("check in.ctd s.py --trusted ok.py --hint-time 4 --json")
        .exits(1)
        .json();
    let first = &report["suspects"][0];
    assert!(
        first["line"] == 2
            && first["why"]
                .as_str()
                .unwrap()
                .starts_with("the program crashes here"),
        "{report}"
    );
    assert!(
        !report["suspects"].to_string().contains("\"line\":3"),
        "{report}"
    );
}

#[test]
fn a_mistake_made_twice_is_mended_in_both_places_and_free_values_are_marked() {
    let right = "a, b, c = map(int, input().split())\ncount = 0\nif a >= 50:\n    count += 1\nif b >= 50:\n    count += 1\nprint(count)\n";
    let format = "INT(0,99) SPACE INT(0,99) SPACE INT(0,99) NEWLINE";
    let scratch = problem(format, right, "my.py", &right.replace(">=", ">"));
    let check = |more| {
        scratch.run(&format!(
            "check in.ctd my.py --trusted ok.py --seed 1 --hint-time 60 {more}"
        ))
    };
    let ran = check("")
        .exits(1)
        .prints("+if a >= 50:\n")
        .prints("+if b >= 50:\n");
    assert!(
        ran.stdout.contains("* 50 *") || ran.stdout.contains("50 * *"),
        "{}",
        ran.stdout
    );
    let report = check("--json").json();
    assert_eq!(
        (
            &report["repair"]["line"],
            &report["repair"]["more"][0]["line"]
        ),
        (&3.into(), &5.into())
    );
    assert_eq!(report["free_values"].as_array().unwrap().len(), 2);
}

#[test]
fn a_missing_statement_is_added_and_no_reason_counts_nothing() {
    let wrong = "input()\na = [int(x) for x in input().split()]\nprint(a[1], a[0], a[2])\n";
    let format = "INT(3,3,n) NEWLINE REP(n,SPACE) INT(0,99) END NEWLINE";
    let scratch = problem(
        format,
        &wrong.replace("print", "a.sort()\nprint"),
        "my.py",
        wrong,
    );
    let check = || {
        scratch
            .run("check in.ctd my.py --trusted ok.py --seed 1 --hint-time 60")
            .exits(1)
    };
    check().prints("@@ -2 +2,2 @@").prints("+a.sort()\n");
    let ran = scratch
        .write("my.py", "x = 'none'\nprint(x)\n")
        .run("check in.ctd my.py --trusted ok.py --hint-time 60");
    assert!(
        !ran.exits(1)
            .prints("no input passes")
            .stdout
            .contains(" of 0")
    );
}

#[test]
fn a_repair_is_written_as_a_person_would_write_it() {
    let repair = |wrong: String| report(&problem(NUMBERS, RISES, "my.py", &wrong), "my.py");
    let short = repair(edited(RISES, "(1, n)", "(1, n-1)"));
    assert_repairs(&short, 4, "for i in range(1, n):");
    let noisy = repair(edited(
        RISES,
        "best = run = 1\n",
        "print(n)\nbest = run = 1\nprint(a)\n",
    ));
    assert_repairs(&noisy, 3, "pass");
    assert_eq!(noisy["repair"]["more"][0]["old"], "print(a)", "{noisy}");
}

#[test]
#[ignore = "needs gcc"]
fn the_constant_behind_a_short_array_is_raised_to_the_limit() {
    let short = "#include <stdio.h>\n#define MOST 20\nint a[MOST + 2];\nint main() {\nint n; scanf(\"%d\", &n);\nfor (int i = 2; i <= n + 1; i++)\nscanf(\"%d\", &a[i]), a[i] += a[i - 1] + a[0] * a[i - 2];\nprintf(\"%d\\n\", a[n + 1]); }\n";
    let scratch = problem(NUMBERS, SUM, "my.c", short);
    assert_repairs(&report(&scratch, "my.c"), 2, "#define MOST 200");
}
