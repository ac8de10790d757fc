//! Problems that are a dialogue, or that take more than one pass.

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, edited};

const INTERACTOR: &str = include_str!("../../examples/guess/interactor.py");
const WRONG: &str = include_str!("../../examples/guess/wrong.py");
const FORMAT: &str = include_str!("../../examples/guess/input.ctd");

fn right() -> String {
    edited(WRONG, "middle - 2", "middle - 1")
}

fn guess(interactor: &str, program: &str, flags: &str) -> (Scratch, Ran) {
    let scratch = Scratch::new();
    let ran = scratch
        .write("input.ctd", FORMAT)
        .write("interactor.py", interactor)
        .write("my.py", program)
        .run(&format!(
            "check input.ctd my.py --interactor interactor.py --seed 1 --cases 60 {flags}"
        ));
    (scratch, ran)
}

fn failure(program: &str) -> Value {
    guess(INTERACTOR, program, "--json").1.exits(1).json()["failure"].take()
}

#[test]
fn a_wrong_answer_is_shrunk_shown_turn_by_turn_and_replayed() {
    let (scratch, ran) = guess(INTERACTOR, WRONG, "--json");
    let failure = &ran.exits(1).json()["failure"];
    assert_eq!(
        (&failure["verdict"], &failure["input"]),
        (&json!("WA"), &json!("4 2\n"))
    );
    let turns = failure["dialogue"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(turns.map(|turn| format!(
            "{} {}",
            turn["by"].as_str().unwrap(),
            turn["text"].as_str().unwrap()
        ))),
        [
            "interactor 4\n",
            "program ? 3\n",
            "interactor no\n",
            "program ! 1\n"
        ]
    );
    scratch
        .run("replay counterexamples")
        .exits(1)
        .prints("the secret is 2");
    scratch
        .write("my.py", right())
        .run("replay counterexamples")
        .exits(0);
}

#[test]
fn a_right_program_passes_and_a_wrong_one_gets_its_repair() {
    guess(INTERACTOR, &right(), "")
        .1
        .exits(0)
        .prints("AC: no counterexample in 60 cases");
    let report = guess(INTERACTOR, WRONG, "--json --hint-time 30")
        .1
        .exits(1)
        .json();
    assert_eq!(report["repair"]["new"], "        high = middle - 1");
}

#[test]
fn too_many_queries_a_crash_and_a_missing_flush_are_told_apart() {
    let one_by_one = failure(&edited(&right(), "(low + high + 1) // 2", "low + 1"));
    assert_eq!(
        (&one_by_one["cause"], &one_by_one["input"]),
        (&json!("too many queries"), &json!("12 11\n"))
    );
    // The interactor then refuses it too, for want of an answer.
    let crash = failure("print('?', int(input()) // 0)");
    assert_eq!(
        (&crash["verdict"], &crash["cause"]),
        (&json!("RE"), &json!("ZeroDivisionError"))
    );
    // `input` would flush by itself.
    let held = "import sys\ninput = lambda: sys.stdin.readline().strip()\n".to_owned()
        + &right().replace(", flush=True", "");
    guess(INTERACTOR, &held, "--tle 1000")
        .1
        .exits(1)
        .prints("both sides wait")
        .prints("flush")
        .prints("\n2 1\n");
}

#[test]
fn a_program_that_talks_on_after_a_refusal_is_wrong_and_no_broken_pipe() {
    for program in [
        "while True: print('! 0', flush=True)",
        "print('! 0', flush=True)\ninput()\ninput()",
    ] {
        let failure = failure(program);
        assert_eq!(failure["verdict"], "WA", "{failure}");
        assert!(
            failure["detail"]
                .as_str()
                .unwrap()
                .contains("the secret is 1"),
            "{failure}"
        );
    }
}

#[test]
fn a_program_that_floods_a_slow_interactor_is_the_one_that_runs_out_of_time() {
    let interactor = "import sys, time\nfor line in sys.stdin: time.sleep(0.01)\nsys.exit(1)\n";
    guess(
        interactor,
        "while True: print('? 1')",
        "--tle 0.5 --shrink-time 0.1",
    )
    .1
    .exits(1)
    .prints("TLE");
}

#[test]
fn an_interactor_that_fails_holds_back_or_accepts_anything_blames_nobody() {
    for (interactor, complaint) in [
        (
            edited(INTERACTOR, "print(n, flush=True)", "print(n // 0)"),
            "the interactor failed",
        ),
        (
            edited(INTERACTOR, "print(n, flush=True)", "sys.exit(3)"),
            "the interactor failed",
        ),
        (
            INTERACTOR.replace(", flush=True", ""),
            "may be the one that does not flush",
        ),
        (
            edited(INTERACTOR, "\"the program gave no answer\"", "0"),
            "accepts a program that says nothing",
        ),
    ] {
        guess(&interactor, &right(), "")
            .1
            .exits(3)
            .complains(complaint);
    }
}

#[test]
fn the_program_cannot_read_the_hidden_input() {
    // The interactor even tells it where the file is.
    let interactor = edited(
        INTERACTOR,
        "print(n, flush=True)",
        "print(sys.argv[1], flush=True)",
    );
    let program = "import os\ntry: secret = int(os.read(os.open(input(), os.O_RDONLY), 99).split()[1])\nexcept OSError: secret = 0\nprint('!', secret, flush=True)\n";
    guess(&interactor, program, "")
        .1
        .exits(3)
        .complains("it was not allowed to read");
    guess(&interactor, program, "--no-sandbox").1.exits(0);
}

const DOUBLER: &str = r#"#include "testlib.h"
int main(int argc, char **argv) {
    registerInteraction(argc, argv);
    println(inf.readInt());
    tout << ouf.readInt(0, 2000, "twice") << std::endl;
    quitf(_ok, "one query");
}"#;
const CHECKER: &str = r#"#include "testlib.h"
int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    int right = ans.readInt(), given = ouf.readInt();
    quitif(given != right, _wa, "%d is not %d", given, right);
    quitf(_ok, "");
}"#;

#[test]
#[ignore = "needs g++, a JDK and Node.js"]
fn a_testlib_interactor_needs_no_header_and_its_checker_reads_what_it_wrote() {
    let scratch = Scratch::new();
    scratch
        .write("n.ctd", "INT(1,1000,n) NEWLINE")
        .write("interactor.cpp", DOUBLER)
        .write("checker.cpp", CHECKER)
        .write("ok.py", "print(2 * int(input()))")
        .write("all/a.c", "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n < 7 ? 2 * n : n); }")
        .write("all/Main.java", "public class Main { public static void main(String[] a) { System.out.println(3 * new java.util.Scanner(System.in).nextInt()); } }")
        .write("all/b.js", "require('readline').createInterface({input: process.stdin}).once('line', n => { console.log(2 * n); process.exit(); });");
    let call = "check n.ctd --interactor interactor.cpp --cases 12 --seed 1 --blind --no-sanitize";
    let report = scratch
        .run(&format!(
            "{call} all/Main.java all/a.c all/b.js --checker checker.cpp --trusted ok.py --json"
        ))
        .exits(1)
        .json();
    let inputs = report["programs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| json!([own["verdict"], own["failure"]["input"]]));
    assert_eq!(
        Vec::from_iter(inputs),
        [
            json!(["WA", "1\n"]),
            json!(["WA", "7\n"]),
            json!(["AC", null])
        ]
    );
    scratch
        .run(&format!("{call} all/a.c"))
        .exits(3)
        .complains("needs a --checker");
}

/// The first pass turns a number into a code, and the second must turn that back.
const TWO_PASSES: &str = "import sys
kind, shown, *hidden = open(sys.argv[1]).read().split()
said = sys.stdin.read().split()
if len(said) != 1 or hidden and said != hidden: sys.exit(43)
if not hidden: open(sys.argv[3] + '/nextpass.in', 'w').write(f'decode {said[0]} {shown}\\n')
sys.exit(42)
";
const CODER: &str =
    "kind, n = input().split()[:2]\nprint(int(n) * 2 if kind == 'encode' else int(n) // 2)\n";

#[test]
fn a_kattis_package_goes_on_while_its_validator_writes_the_next_pass() {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.yaml", "problem_format_version: 2025-09\ntype: multi-pass\n")
        .write("p/input_validators/n.ctd", "STRING(\"encode \") INT(1,1000,n) NEWLINE")
        .write("p/output_validator/v.py", TWO_PASSES)
        .write("p/data/secret/1.in", "encode 3\n")
        .write("p/data/secret/1.ans", "")
        .write("p/submissions/accepted/a.py", CODER)
        .write("p/submissions/wrong_answer/w.py", edited(CODER, "* 2", "* 2 % 20"))
        .write("p/submissions/wrong_answer/remembers.py", "import os\nkind, n = input().split()[:2]\nprint(open('kept').read() if 'kept' in os.listdir() else 0)\nopen('kept', 'w').write(n)\n");
    let audit = scratch.run("audit p --cases 20 --seed 1 --json").exits(1);
    assert_eq!(
        audit.findings(),
        ["wrong_answer/w.py: the tests let it through"]
    );
    scratch
        .run("check p p/submissions/wrong_answer/w.py --seed 1")
        .exits(1)
        .prints("\nencode 10\n")
        .prints("pass 2")
        .prints("decode 0 10");
}

#[test]
fn a_kattis_output_validator_is_the_interactor() {
    let scratch = Scratch::new();
    let validator =
        "import sys\nleave = sys.exit\nsys.exit = lambda why: leave(43 if why else 42)\n"
            .to_owned()
            + INTERACTOR;
    scratch
        .write("p/problem.yaml", "validation: custom interactive\n")
        .write("p/input_validators/input.ctd", FORMAT)
        .write("p/output_validators/v.py", validator)
        .write("p/data/secret/1.in", "4 2\n")
        .write("p/data/secret/1.ans", "")
        .write("p/submissions/accepted/a.py", right())
        .write("p/submissions/wrong_answer/w.py", WRONG)
        .write(
            "p/submissions/run_time_error/r.py",
            "input()\nraise SystemExit(1)\n",
        );
    let report = scratch
        .run("audit p --cases 20 --seed 1 --json")
        .exits(0)
        .json();
    let rows = report["folders"][0]["submissions"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &row["tests"])),
        ["AC", "RE", "WA"]
    );
}

#[test]
fn a_polygon_package_may_run_twice_with_its_interactor_in_both_runs() {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.xml", r#"<problem><judging run-count="2"><testset name="tests"><tests><test method="manual"/></tests></testset></judging><assets>
            <checker><source path="check.py"/></checker><interactor><source path="talk.py"/><runs><run>1</run><run>2</run></runs></interactor>
            <solutions><solution tag="main"><source path="ok.py"/></solution></solutions></assets></problem>"#)
        .write("p/tests/01", "encode 12\n")
        .write("p/talk.py", "import sys\nkind, shown, *hidden = open(sys.argv[1]).read().split()\nprint(kind, shown, flush=True)\nprint('decode', input(), *(hidden or [shown]), file=open(sys.argv[2], 'w'))\n")
        .write("p/check.py", "import sys\n_, said, hidden = open(sys.argv[2]).read().split()\nsys.exit(said != hidden)\n")
        .write("p/ok.py", CODER)
        .write("right.py", CODER.replace('2', "3").replace("[:3]", ""))
        .write("wrong.py", edited(CODER, "* 2", "* 2 % 20"));
    scratch.run("check p right.py").exits(0);
    scratch
        .run("check p wrong.py")
        .exits(1)
        .prints("pass 2")
        .prints("< decode 4")
        .prints("the checker refuses it");
}
