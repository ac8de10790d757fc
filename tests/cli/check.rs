//! `check` on Python programs: verdicts, shrinking and diagnosis.

use serde_json::Value;

use crate::support::{DISCS_PY, Scratch, edited, project, values};

const FIRST_TURN: &str = "    for _ in range(turns):\n";

fn check(program: impl AsRef<[u8]>, options: &str) -> Value {
    let scratch = Scratch::new();
    let ran = scratch
        .write("my.py", program)
        .run(&format!("check discs my.py --seed 1 --json {options}"));
    let report = ran.json();
    ran.exits(i32::from(report["verdict"] != "AC"));
    report
}

/// The bundled solution, with some lines before it plays.
fn with(lines: &str) -> String {
    let lines: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    edited(DISCS_PY, FIRST_TURN, &(lines + FIRST_TURN))
}

fn diagnosis(report: &Value) -> Vec<&str> {
    report["diagnosis"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["id"].as_str().unwrap())
        .collect()
}

fn detail(report: &Value) -> &str {
    report["failure"]["detail"].as_str().unwrap()
}

#[test]
fn a_correct_program_meets_everything_before_it_is_accepted() {
    let report = check(DISCS_PY, "");
    assert_eq!(
        (&report["verdict"], &report["failure"]),
        (&"AC".into(), &Value::Null)
    );
    assert_eq!(report["most_values"], 3 + 50 * 50 + 3 * 50);
    assert!(
        !report["notes"].to_string().contains("before it reached"),
        "{report}"
    );
}

#[test]
fn a_short_search_says_what_it_did_not_reach() {
    let scratch = Scratch::new();
    let ran = scratch
        .write("my.py", DISCS_PY)
        .run("check discs my.py --cases 7")
        .exits(0);
    ran.prints("AC: no counterexample in 7 cases")
        .prints("not covered: ");
}

#[test]
fn the_examples_are_named_shrunk_and_replayed() {
    for (problem, size, id) in [
        ("discs", 13, "emptied-board"),
        ("blocks", 11, "rainbow-reference"),
    ] {
        let scratch = Scratch::new();
        let command = format!(
            "check {problem} {} --seed 1 --json",
            project(&format!("examples/{problem}/wrong.py"))
        );
        let report = scratch.run(&command).exits(1).json();
        assert_eq!(
            (values(&report["failure"]), diagnosis(&report)),
            (size, vec![id])
        );
        scratch.run("replay counterexamples").exits(1);
        let right = project(&format!("crates/problems/src/{problem}/solution.py"));
        scratch
            .run(&format!("replay counterexamples --program {right}"))
            .exits(0);
        // The saved counterexample is tried first.
        assert_eq!(
            scratch.run(&format!("{command} -j 1")).exits(1).json()["cases"],
            1
        );
    }
}

#[test]
fn two_faults_are_named_together_and_an_unknown_one_is_not_named() {
    let floored = edited(DISCS_PY, ") / len(board)", ") // len(board)");
    assert_eq!(diagnosis(&check(&floored, "")), ["floor-mean"]);
    let both = edited(&floored, "k if direction == 0 else -k", "k");
    assert_eq!(
        diagnosis(&check(both, "")),
        ["floor-mean", "direction-ignored"]
    );
    // It agrees with floor-mean on the smallest counterexample, but not everywhere.
    let partly = edited(
        DISCS_PY,
        ") / len(board)",
        ") // len(board) if n == 2 else sum(board.values()) / len(board)",
    );
    assert_eq!(diagnosis(&check(partly, "")), [""; 0]);
}

#[test]
fn rare_faults_are_found_at_their_smallest() {
    for (condition, size) in [
        ("n == 50", 106),
        ("m == 50 and n == 2", 106),
        ("turns == 50", 157),
        ("n * m >= 1000", 1006),
        ("list(board.values()).count(1000) > 2", 10),
    ] {
        let report = check(with(&format!("assert not ({condition})")), "");
        assert_eq!(
            (&report["verdict"], values(&report["failure"])),
            (&"RE".into(), size),
            "{condition}"
        );
        assert!(
            detail(&report).contains("File \"my.py\", line") && detail(&report).contains(condition),
            "{report}"
        );
    }
}

#[test]
fn each_limit_has_its_verdict() {
    for (lines, options, verdict) in [
        ("while m == 3: pass", "--tle 0.5", "TLE"),
        ("if m == 3: hoard = b'x' * (300 << 20)", "--mle 100", "MLE"),
        ("while m == 3: print('x' * 99999)", "", "OLE"),
    ] {
        let report = check(with(lines), options);
        assert_eq!(
            (&report["verdict"], values(&report["failure"])),
            (&verdict.into(), 12)
        );
    }
    let report = check("print(1\n", "");
    assert!(
        report["verdict"] == "CE" && detail(&report).contains("my.py"),
        "{report}"
    );
}

#[test]
fn a_right_answer_with_something_more_is_described_exactly() {
    assert_eq!(
        detail(&check(with("print('debug', n)"), "")),
        "the answer is right, but debug lines come before it"
    );
    let report = check(format!("{DISCS_PY}input()\n"), "");
    assert!(
        detail(&report).starts_with("the answer is right, but a crash follows it: EOFError"),
        "{report}"
    );
}

#[test]
fn a_slow_program_gets_a_note_and_an_unsteady_one_is_flaky() {
    let report = check(
        with("import time\nif (n, m, turns) == (2, 2, 1): time.sleep(1.2)"),
        "--cases 250",
    );
    assert!(
        report["verdict"] == "AC" && report["notes"].to_string().contains("slowest case took"),
        "{report}"
    );
    let report = check(
        with("import random\nif random.random() < 0.15: sys.exit()"),
        "",
    );
    assert!(detail(&report).starts_with("flaky"), "{report}");
}

#[test]
fn state_that_leaks_between_cases_neither_fakes_nor_hides_a_failure() {
    let counts_runs = "import math\nmath.runs = getattr(math, 'runs', 0) + 1\n";
    assert_eq!(
        check(
            with(&format!("{counts_runs}assert math.runs == 1")),
            "--cases 200"
        )["verdict"],
        "AC"
    );
    assert_eq!(
        check(
            with(&format!("{counts_runs}assert math.runs > 1 or n < 4")),
            "--cases 200 -j 1"
        )["verdict"],
        "RE"
    );
}

#[test]
fn every_way_of_reading_and_writing_works() {
    let reading = |source: &str| {
        format!(
            "import os, io\n{}",
            edited(DISCS_PY, "sys.stdin.read()", source)
        )
    };
    let running = |start: &str| edited(DISCS_PY, "\nmain()\n", &format!("\n{start}\n"));
    for program in [
        reading("open(0).read()"),
        reading("os.read(0, os.fstat(0).st_size)"),
        reading("sys.stdin.buffer.read()"),
        reading("''.join(__import__('fileinput').input())"),
        running(
            "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=main).start()",
        ),
        running("import atexit\natexit.register(main)"),
        running("sys.stdout = open(1, 'w')\nif __name__ == '__main__':\n    main()\nexit()"),
    ] {
        let report = check(&program, "--cases 30");
        assert_eq!(
            (&report["verdict"], &report["cases"]),
            (&"AC".into(), &30.into()),
            "{program}\n{report}"
        );
    }
}

#[test]
fn files_that_a_judge_refuses_are_checked_with_a_note() {
    let redirected = edited(
        DISCS_PY,
        "\nmain()",
        "\nsys.stdin = open('../data/input.txt')\nmain()",
    );
    for (program, note) in [
        (
            [
                b"# \xb9\xdd\xb7\xca\r\n",
                DISCS_PY.replace('\n', "\r\n").as_bytes(),
            ]
            .concat(),
            "CP949",
        ),
        (
            DISCS_PY.replace("    ", "\u{a0}\u{a0}").into_bytes(),
            "no-break",
        ),
        (redirected.into_bytes(), "opens ../data/input.txt"),
    ] {
        let report = check(program, "--cases 20");
        assert!(
            report["verdict"] == "AC" && report["notes"].to_string().contains(note),
            "{report}"
        );
    }
}

#[test]
fn a_program_in_markdown_keeps_its_line_numbers() {
    let scratch = Scratch::new();
    scratch.write(
        "note.md",
        "# Discs\n\nSome words.\n\n```python\ninput()\nprint(1 // 0)\n```\n",
    );
    scratch
        .run("check discs note.md")
        .exits(1)
        .prints("File \"note.md\", line 7");
    scratch
        .write("note.md", "Only words.\n")
        .run("check discs note.md")
        .exits(2)
        .complains("holds no program");
}

#[test]
fn the_users_own_input_is_shrunk() {
    let scratch = Scratch::new();
    scratch
        .write("my.py", with("assert 777 not in board.values()"))
        .write(
            "big",
            "3 3 2\r\n1 2 3\r\n4 777 6\r\n7 8 9\r\n2 0 1\r\n3 1 2",
        );
    let report = scratch
        .run("check discs my.py --input big --json")
        .exits(1)
        .json();
    assert!(
        values(&report["failure"]) == 10
            && report["failure"]["input"].as_str().unwrap().contains("777")
    );
    scratch
        .write("my.py", DISCS_PY)
        .run("check discs my.py --input big")
        .exits(0)
        .prints("in 1 case");
}

#[test]
fn a_command_runs_in_a_private_folder_and_finds_its_files() {
    let scratch = Scratch::new();
    scratch.write("my file.sh", "touch litter\nsleep 60 &\necho 0\n");
    let command = r#"check discs -c "sh 'my file.sh'" --json"#;
    scratch.write("tmp/.keep", "");
    let output = scratch
        .command(command)
        .env("TMPDIR", scratch.path("tmp"))
        .output()
        .unwrap();
    assert_eq!(
        values(&crate::support::Ran::of(output).exits(1).json()["failure"]),
        10
    );
    assert!(!scratch.path("litter").exists());
    assert!(crate::support::eventually(
        || crate::support::processes_under(&scratch.path("tmp")) == 0
    ));
    scratch.run("replay counterexamples").exits(1);
    scratch
        .run("check discs -c no-such-interpreter")
        .exits(3)
        .complains("no-such-interpreter");
    scratch
        .run("check discs -c 'sh typo.py'")
        .exits(2)
        .complains("typo.py");
    scratch
        .run("check discs missing.py")
        .exits(2)
        .complains("missing.py");
}
