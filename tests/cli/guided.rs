//! Faults that only feedback from the programs leads to.

use serde_json::Value;

use crate::support::{Scratch, edited};

const WORDS: &str = "INT(1,100,n) NEWLINE REP(n) REGEX(\"[a-z]{1,10}\") NEWLINE END";
const NUMBERS: &str = "INT(1,50,n) NEWLINE REP(n,SPACE) INT(0,10^8) END NEWLINE";
const FLAGS: &str = "--seed 1 --cases 1000 -j 1 --no-sanitize --json";

fn problem(format: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in [("in.ctd", format)].iter().chain(files) {
        scratch.write(name, text);
    }
    scratch
}

/// The report of the guided search, once the blind one has missed the fault.
fn found_only_with_feedback(scratch: &Scratch, programs: &str) -> Value {
    scratch
        .run(&format!("check in.ctd {programs} {FLAGS} --blind"))
        .exits(0);
    scratch
        .run(&format!("check in.ctd {programs} {FLAGS}"))
        .exits(1)
        .json()
}

#[test]
fn a_word_that_only_the_trusted_program_knows() {
    let right = "print(sum(word == 'ruolf'[::-1] for word in open(0).read().split()))";
    let scratch = problem(WORDS, &[("ok.py", right), ("my.py", "print(0)")]);
    let report = found_only_with_feedback(&scratch, "my.py --trusted ok.py");
    assert_eq!(report["failure"]["input"], "1\nflour\n");
    let again = scratch
        .run(&format!(
            "check in.ctd my.py --trusted ok.py {FLAGS} --out again"
        ))
        .json();
    assert_eq!(
        [&again["cases"], &again["guided_cases"]],
        [&report["cases"], &report["guided_cases"]]
    );
}

#[test]
fn a_remainder_of_a_computed_value() {
    let right = "input()\ntotal = 5 * sum(map(int, input().split())) + 1\nprint(1 if total % 987_654_321 else 2)";
    let scratch = problem(NUMBERS, &[("ok.py", right), ("my.py", "print(1)")]);
    let report = found_only_with_feedback(&scratch, "my.py --trusted ok.py");
    assert_eq!(report["failure"]["expected"], "2\n");
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_sum_that_lands_on_the_modulus() {
    let right = "#include <stdio.h>\nint main() { int x, sum = 0; scanf(\"%*d\");\nwhile (scanf(\"%d\", &x) == 1) { sum += x;\nif (sum >= 398244353) sum -= 398244353; }\nprintf(\"%d\\n\", sum); }\n";
    let scratch = problem(
        NUMBERS,
        &[("ok.c", right), ("my.cpp", &edited(right, ">=", ">"))],
    );
    let report = found_only_with_feedback(&scratch, "my.cpp --trusted ok.c");
    assert_eq!(report["failure"]["actual"], "398244353\n");
}

#[test]
fn a_slow_input_is_built_and_its_hot_line_named() {
    let slow = "input()\na = list(map(int, input().split()))\nwhile True:\n    pivot = a[len(a) // 2]\n    less = [x for x in a if x < pivot]\n    if not less:\n        break\n    a = less\nprint(pivot)\n";
    let format = "INT(1,60000,n) NEWLINE REP(n,SPACE) INT(0,10^9) END NEWLINE";
    let scratch = problem(
        format,
        &[
            ("ok.py", "input()\nprint(min(map(int, input().split())))"),
            ("my.py", slow),
        ],
    );
    let report = scratch
        .run("check in.ctd my.py --trusted ok.py --tle 2 --seed 1 --cases 20000 --json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["verdict"], &report["growth"]["hot_line"]),
        (&"TLE".into(), &5.into())
    );
}

#[test]
fn the_growth_of_the_work_is_measured() {
    let slow = "n = int(input())\ncount = 0\nfor i in range(n):\n    for j in range(n):\n        count += 1\nprint(count)\n";
    let format = "INT(1,30000,n) NEWLINE REP(n,SPACE) INT(0,9) END NEWLINE";
    let scratch = problem(
        format,
        &[
            ("ok.py", "print(int(input()) ** 2)"),
            ("my.py", slow),
            ("big.in", &format!("8000\n{}\n", ["1"; 8000].join(" "))),
        ],
    );
    let report = scratch
        .run("check in.ctd my.py --trusted ok.py --tle 0.5 --input big.in --json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["growth"]["hot_line"], &report["growth"]["exponent"]),
        (&5.into(), &2.0.into())
    );
}

#[test]
fn an_ac_lists_the_lines_that_no_input_reached() {
    let program = "'Doc.'\nfrom __future__ import annotations\nn = int(input())\nif not 0 < n <= 50:\n    n = 0\n    exit()\nprint(n)\n";
    let scratch = problem(NUMBERS, &[("ok.py", "print(input())"), ("my.py", program)]);
    scratch
        .run("check in.ctd my.py --trusted ok.py --cases 30")
        .exits(0)
        .prints("no traced input reached lines 5-6");
    scratch
        .run("check in.ctd -c 'head -n 1' --trusted ok.py --cases 30")
        .exits(0)
        .prints("the search was blind to this program");
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_is_used_and_changes_no_behaviour() {
    let program = "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {\nint n;\nstd::cin >> n;\nif (n > 50) {\nn = 0;\n}\nstd::cout << n;\n}\n#ifndef BANRYE_PRECOMPILED\n#error parsed anew\n#endif\n";
    let scratch = problem(NUMBERS, &[("ok.py", "print(input())"), ("my.cpp", program)]);
    let check =
        || scratch.run("check in.ctd my.cpp --trusted ok.py --cases 30 --no-sanitize --json");
    assert_eq!(
        check().exits(0).json()["unreached_lines"],
        serde_json::json!([7])
    );
    scratch.write("my.cpp", "#define NDEBUG\n#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; assert(n < 0); std::cout << n; }");
    check().exits(0);
    scratch.write(
        "my.cpp",
        "#include <bits/stdc++.h>\nint main() { nothing; }",
    );
    assert!(!check().exits(1).prints("nothing").stdout.contains(".gch"));
}

#[test]
fn diff_reports_the_branches_that_python_has_taken() {
    let scratch = Scratch::new();
    scratch.post(&format!(
        "import sys\nif len(sys.argv) > 5:\n    print('never')\n{}",
        crate::support::DISCS_PY
    ));
    let report = scratch
        .run("diff discs --posts posts --seed 1 --cases 200 --json")
        .exits(0)
        .json();
    let branches = &report["problems"][0]["branches"];
    assert!(
        branches["total"].as_u64() > Some(10) && branches["missed"].as_array().unwrap().len() == 1,
        "{branches}"
    );
}

#[test]
fn lines_after_an_exit_are_unreached_and_those_before_it_are_not() {
    let program = "import os\ndef leave():\n    print(input(), flush=True)\n    os._exit(0)\nleave()\nprint('never')\n";
    let scratch = problem(NUMBERS, &[("ok.py", "print(input())"), ("my.py", program)]);
    scratch
        .run("check in.ctd my.py --trusted ok.py --cases 5")
        .exits(0)
        .prints("reached line 6\n");
    scratch
        .run("check in.ctd my.py --trusted ok.py --cases 0")
        .exits(2)
        .complains("there are none");
}
