//! Checks that start from samples, as the contestants' tools save them.

use crate::support::{SHORT_SUM, SUM, Scratch, sums, values};

const LIMITS: &str = "1 <= N <= 50\n0 <= A_i <= 100\n";
const SAMPLE: &str = "3\n5 1 5\n";
const TASK: &str = r#"{"name": "A", "tests": [{"input": "3\n5 1 5\n", "output": "11\n"}]}"#;
const SUITE: &str = "type: Batch\ntimelimit: 2s 500ms\nmatch: Lines\ncases:\n  - in: |\n      3\n      5 1 5\n    out: |\n      11\n";

fn contest() -> Scratch {
    let scratch = sums();
    scratch
        .write("sample.in", SAMPLE)
        .write("limits.txt", LIMITS);
    scratch
}

#[test]
fn a_finding_rests_on_a_saved_draft_and_replays_without_the_samples() {
    let scratch = contest();
    let check = "check sample.in wrong.py --trusted ok.py --limits limits.txt --seed 1";
    scratch
        .run(check)
        .exits(1)
        .prints("legality rests on")
        .prints("1 <= n <= 50; 0 <= a <= 100");
    let report = scratch.run(&format!("{check} --json")).exits(1).json();
    assert_eq!(values(&report["failure"]), 5);
    let saved = report["draft"]["path"].as_str().unwrap();
    assert_eq!(
        scratch.path(saved).parent(),
        scratch
            .path(report["failure"]["path"].as_str().unwrap())
            .parent()
    );
    assert!(scratch.read(saved).contains("INT(1,50,n)"));
    std::fs::remove_file(scratch.path("sample.in")).unwrap();
    scratch.run("replay counterexamples").exits(1);
    scratch
        .write("wrong.py", SUM)
        .run("replay counterexamples")
        .exits(0);
}

#[test]
fn a_corrected_draft_is_used_and_never_written_over() {
    let scratch = contest();
    let check = "check sample.in wrong.py --trusted ok.py --limits limits.txt --seed 1 --json";
    let report = scratch.run(check).exits(1).json();
    let saved = report["draft"]["path"].as_str().unwrap();
    let corrected = scratch.read(saved).replace("INT(1,50,n)", "INT(1,3,n)");
    scratch.write(saved, &corrected);
    scratch
        .run(&format!(
            "check {saved} wrong.py --trusted ok.py --cases 100"
        ))
        .exits(0);
    scratch.run(check).exits(1);
    assert_eq!(scratch.read(saved), corrected);
}

#[test]
fn words_outside_ascii_are_said_to_keep_to_the_samples() {
    Scratch::new()
        .write("a.in", "2\n사과\n바나나\n")
        .write("ok.py", "print(input())")
        .run("check a.in ok.py --trusted 'head -1' --cases 5")
        .exits(0)
        .prints("has letters outside ASCII");
}

#[test]
fn the_guesses_are_printed() {
    contest()
        .write("sample.in", "6\n1 4 4 9 20 31\n")
        .run("check sample.in wrong.py --trusted ok.py --limits limits.txt")
        .exits(1)
        .prints("a is ascending");
}

#[test]
fn each_tool_s_samples_bring_their_answers() {
    for files in [
        &[
            ("p/test/sample-1.in", SAMPLE),
            ("p/test/sample-1.out", "11\n"),
        ][..],
        &[("p/input1.txt", SAMPLE), ("p/OUTPUT1.txt", "11\n")],
        &[("p/.cph/.zero.py_0a1b.prob", TASK)],
        &[
            ("p/.cph/zero.py_0a1b.prob", TASK),
            ("p/.cph/wrong.py_2c.prob", TASK),
        ],
        &[
            ("p/task.json", TASK),
            ("p/input.txt", "scratch"),
            ("p/output.txt", "0"),
        ],
        &[("p/testcases/a.yml", SUITE)],
    ] {
        let scratch = contest();
        for (name, text) in files {
            scratch.write(name, text);
        }
        scratch
            .write("zero.py", "print(0)\n")
            .run("check p zero.py --limits limits.txt")
            .exits(1)
            .prints("expected  11");
        scratch
            .run("check p wrong.py --trusted ok.py --limits limits.txt")
            .exits(1)
            .prints("legality rests on");
    }
}

#[test]
fn an_input_that_the_trusted_program_fails_on_is_skipped_and_counted() {
    let scratch = contest();
    let picky = "input()\na = list(map(int, input().split()))\nassert a[0] > 0\nprint(sum(a))\n";
    scratch.write("picky.py", picky);
    let check = "--trusted picky.py --limits limits.txt --seed 1 --cases 200";
    scratch
        .run(&format!("check sample.in right.py {check}"))
        .exits(0)
        .prints("as illegal");
    let report = scratch
        .write("wrong.py", SHORT_SUM)
        .run(&format!("check sample.in wrong.py {check} --json"))
        .exits(1)
        .json();
    assert_eq!(report["failure"]["input"], "4\n1 0 0 1\n");
}

#[test]
fn a_draft_whose_inputs_are_nearly_all_refused_gives_no_verdict() {
    contest()
        .write(
            "picky.py",
            "input()\nassert input() == '5 1 5'\nprint(11)\n",
        )
        .run("check sample.in right.py --trusted picky.py --limits limits.txt --cases 200")
        .exits(3);
}

#[test]
fn samples_and_limits_that_cannot_be_used_are_refused_with_the_cause() {
    let scratch = contest();
    scratch
        .write("empty.in", "\n \n")
        .write("binary.in", b"3\n\xff\xfe\x00\x01")
        .write("huge.in", "1 ".repeat(600_000))
        .write("long.txt", "1 <= N <= 9\n".repeat(2000))
        .write("odd.json", r#"{"tests": 3}"#)
        .write("mixed/1.in", "1 2\n3 4\n")
        .write("mixed/2.in", "1\n2 3 4\n5 6\n7\n");
    for (arguments, cause) in [
        ("empty.in", "no sample has any input"),
        ("binary.in", "not UTF-8 text"),
        ("huge.in", "limit of 1 MiB"),
        ("sample.in --limits long.txt", "limit of 16 KiB"),
        ("sample.in --limits absent.txt", "absent.txt"),
        ("sample.in --trusted absent.py", "absent.py"),
        ("odd.json", "no list of `tests`"),
        ("mixed", "the reading failed at"),
        ("sum.ctd", "a sample or a folder"),
    ] {
        scratch
            .run(&format!("draft {arguments}"))
            .exits(2)
            .complains(cause);
    }
}

#[test]
fn no_sample_is_hidden_by_another_file() {
    for other in ["input.txt", "in1.txt", "generator.py"] {
        let scratch = contest();
        let text = if other.ends_with("py") {
            "import sys\nprint(1)\nprint(sys.argv[1])"
        } else {
            "1\n5\n"
        };
        scratch
            .write(&format!("p/{other}"), text)
            .write("p/test/sample-1.in", "4\n1 1 1 1\n")
            .write("p/test/sample-1.out", "4\n")
            .run("check p wrong.py --trusted ok.py --cases 0 --shrink-time 0.5")
            .exits(1)
            .prints("sample-1.in shows it");
    }
}

#[test]
fn a_tasks_limits_hold_and_replay_keeps_them() {
    let scratch = contest();
    let task = |more: &str| {
        TASK.replacen(
            '{',
            &format!("{{\"memoryLimit\": 40, \"timeLimit\": 9000, {more}"),
            1,
        )
    };
    scratch.write("hungry.py", format!("room = b'x' * (60 << 20)\n{SUM}"));
    let check = |more| {
        scratch
            .write("task.json", task(more))
            .run("check task.json hungry.py")
    };
    check(r#""url": "https://www.acmicpc.net/problem/1","#)
        .exits(0)
        .prints("9 s, 40 MB");
    check(r#""local": true,"#).exits(0);
    check(r#""customCheckerPath": "judge.py","#)
        .exits(2)
        .complains("judge.py");
    check("").exits(1).prints("MLE: ");
    scratch.run("replay counterexamples").exits(1);
}

#[test]
fn a_task_names_its_files_and_a_program_may_still_print() {
    let scratch = contest();
    let files = r#"{"input": {"type": "file", "fileName": "a.in"}, "output": {"type": "file", "fileName": "b.log"},"#;
    scratch.write("task.json", TASK.replacen('{', files, 1));
    let to_files = "import sys\nsys.stdin = open('a.in')\nprint = lambda it: open('b.log', 'w').write(str(it))\n";
    for start in ["", to_files] {
        scratch
            .write("my.py", format!("{start}{SUM}"))
            .run("check task.json my.py")
            .exits(0)
            .prints("only from b.log");
    }
}

#[test]
fn a_suite_of_cargo_compete_brings_its_tolerance_and_its_further_files() {
    let scratch = contest();
    let float = SUITE.replace("Lines", "{Float: {absolute_error: 1e-3}}");
    let check = |suite: &str| scratch.write("a.yml", suite).run("check a.yml near.py");
    scratch.write("near.py", "print(11.0001)");
    check(SUITE).exits(1);
    check(&float).exits(0).prints("2.5 s");
    scratch
        .write("a/in/x.txt", "1\n2\n")
        .write("a/out/x.txt", "2\n");
    check(&format!(
        "{float}extend: [{{type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}}]"
    ))
    .exits(1)
    .prints("in/x.txt shows it");
    for (suite, why) in [
        (
            format!("{SUITE}extend: [{{type: SystemTestCases}}]"),
            "SystemTestCases",
        ),
        (
            format!("{SUITE}    timelimit: 9s"),
            "`timelimit` of their own",
        ),
        (
            SUITE.replace("Lines", "{Checker: {cmd: x, shell: Bash}}"),
            "shell script",
        ),
        (SUITE.replace("Batch", "Interactive"), "interactive"),
    ] {
        check(&suite).exits(2).complains(why);
    }
}
