//! Subtasks and scores, from a package or a statement.

use serde_json::{Value, json};

use crate::support::{Ran, Scratch};

const ECHO: &str = "print(input())\n";
/// Wrong from 6 on, and so in the first subtask too.
const UP_TO_5: &str = "print(min(int(input()), 5))\n";
const UP_TO_50: &str = "print(min(int(input()), 50))\n";

/// It asks for its number back, which is at most 10 in one subtask and 100 in the other.
fn kattis(problem: &str, [file, first, second]: [&str; 3]) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.yaml", problem)
        .write(
            "p/input_validators/v.py",
            "import sys\nsys.exit(42 if 1 <= int(input()) <= int(sys.argv[1]) else 43)\n",
        )
        .write(&format!("p/data/secret/group1/{file}"), first)
        .write(&format!("p/data/secret/group2/{file}"), second)
        .write("p/submissions/accepted/a.py", ECHO);
    for (test, number) in [("group1/1", "3\n"), ("group2/1", "70\n")] {
        scratch
            .write(&format!("p/data/secret/{test}.in"), number)
            .write(&format!("p/data/secret/{test}.ans"), number);
    }
    scratch
}

fn current() -> Scratch {
    kattis(
        "problem_format_version: 2025-09\ntype: scoring\n",
        [
            "test_group.yaml",
            "max_score: 30\ninput_validator_args: ['10']\n",
            "max_score: 70\ninput_validator_args: ['100']\n",
        ],
    )
}

/// Each subtask's name, points, verdict and counterexample.
fn rows(ran: Ran) -> Value {
    let report = ran.json();
    let rows = report["subtasks"].as_array().unwrap().iter();
    rows.map(|own| {
        json!([
            own["name"],
            own["points"],
            own["verdict"],
            own["failure"]["input"]
        ])
    })
    .collect()
}

fn scores(audit: &Ran) -> Value {
    let rows = audit.json()["folders"][0]["submissions"].take();
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row["score"].clone())
        .collect()
}

#[test]
fn each_subtask_gets_a_verdict_and_one_can_be_picked() {
    let scratch = current();
    let check = |flags: &str| {
        scratch
            .write("my.py", UP_TO_50)
            .run(&format!("check p my.py --cases 8 --seed 1 {flags}"))
    };
    assert_eq!(
        rows(check("--json").exits(1)),
        json!([["group1", 30.0, "AC", null], ["group2", 70.0, "WA", "51\n"]])
    );
    check("--subtask 1").exits(0);
    check("--subtask GROUP2").exits(1);
    check("--subtask 3")
        .exits(2)
        .complains("it has group1, group2");
    scratch.run_with("validate p --subtask 1", "11\n").exits(2);
    scratch.run_with("validate p --subtask 2", "11\n").exits(0);
}

#[test]
fn an_audit_finds_the_subtask_whose_tests_are_weak_and_mends_that_one() {
    let scratch = current();
    scratch
        .write("p/submissions/rejected/five.py", UP_TO_5)
        .write("p/submissions/rejected/fifty.py", UP_TO_50);
    let audit = scratch
        .run("audit p --cases 15 --seed 1 --json --add")
        .exits(1);
    assert_eq!(
        audit.findings(),
        ["rejected/five.py: the tests of group1 let it through"]
    );
    assert_eq!(scores(&audit), json!([100.0, 30.0, 30.0]));
    assert_eq!(
        ["group1", "group2"].map(|group| scratch.files_in(&format!("p/data/secret/{group}"))),
        [5, 3]
    );
    scratch.write(
        "p/submissions/submissions.yaml",
        "rejected/*:\n  score: [20, 40]\n",
    );
    let audit = scratch.run("audit p --cases 1 --seed 1 --json").exits(1);
    assert_eq!(
        audit.findings(),
        ["rejected/five.py: it scores 0 in secret, and must score 20 to 40"]
    );
}

#[test]
fn a_legacy_package_is_scored_by_its_flags_or_its_own_grader() {
    let scratch = kattis(
        "type: scoring\n",
        [
            "testdata.yaml",
            "accept_score: 30\ngrader_flags: min\ninput_validator_flags: '10'\n",
            "accept_score: 7\ngrading: custom\ninput_validator_flags: '100'\n",
        ],
    );
    scratch
        .write(
            "p/data/secret/testdata.yaml",
            "on_reject: continue\ngrader_flags: accept_if_any_accepted\n",
        )
        .write(
            "p/graders/g.py",
            "verdict, score = input().split()\nprint(verdict, float(score) * 10)\n",
        )
        .write("p/submissions/partially_accepted/fifty.py", UP_TO_50);
    assert_eq!(
        scores(&scratch.run("audit p --cases 2 --seed 1 --json").exits(0)),
        json!([100.0, 30.0])
    );
}

#[test]
fn a_subtask_that_no_validator_tells_apart_blames_nobody_beyond_its_tests() {
    let scratch = current();
    scratch.write(
        "p/data/secret/group1/test_group.yaml",
        "max_score: 30\ninput_validator_args: ['100']\n",
    );
    let ran = scratch
        .write("my.py", UP_TO_50)
        .run("check p my.py --cases 8 --seed 1 --json");
    assert_eq!(
        rows(ran.prints("only its tests were run"))[0],
        json!(["group1", 30.0, "AC", null])
    );
}

#[test]
fn polygons_groups_have_points_and_depend_on_each_other() {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.xml", r#"<problem><judging><testset name="tests"><tests>
            <test group="1" points="10"/><test group="1" points="20"/><test group="2" points="70"/></tests><groups>
            <group name="1" points-policy="each-test"/>
            <group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
            </groups></testset></judging><assets><solutions><solution tag="main"><source path="ok.py"/></solution>
            <solution tag="rejected"><source path="fifty.py"/></solution><solution tag="rejected"><source path="odd.py"/></solution>
            </solutions></assets></problem>"#)
        .write("p/ok.py", ECHO)
        .write("p/fifty.py", UP_TO_50)
        .write("p/odd.py", "print(input().replace('4', '5'))\n");
    for (name, number) in [("01", "3\n"), ("02", "4\n"), ("03", "70\n")] {
        scratch
            .write(&format!("p/tests/{name}"), number)
            .write(&format!("p/tests/{name}.a"), number);
    }
    assert_eq!(
        scores(&scratch.run("audit p --json").exits(0)),
        json!([100.0, 30.0, 10.0])
    );
}

const STATEMENT: &str = "# Echo\n\n## Input\n\nOne line has an integer $N$.\n\n## Output\n\nPrint it.\n\n## Constraints\n\n- $1 \\le N \\le 1000$\n\n\
    ## Subtasks\n\n| Subtask | Points | Constraints |\n|---|---|---|\n| 1 | 10 | $N \\le 10$ |\n| 2 | 20 | $N \\ge 500$ |\n\
    | 3 | 30 | $N$ is a lucky number. |\n| 4 | 40 | No additional constraints. |\n\n\
    ## Sample Input 1\n\n```\n7\n```\n\n## Sample Output 1\n\n```\n7\n```\n";

#[test]
fn a_statements_subtask_has_its_own_counterexample_or_no_verdict_if_it_is_not_understood() {
    let scratch = Scratch::new();
    scratch
        .write("echo.md", STATEMENT)
        .write("ok.py", ECHO)
        .write("my.py", UP_TO_50);
    assert_eq!(
        rows(
            scratch
                .run("check echo.md my.py --trusted ok.py --cases 30 --seed 1 --json")
                .exits(1)
        ),
        json!([
            ["1", 10.0, "AC", null],
            ["2", 20.0, "WA", "500\n"],
            ["3", 30.0, null, "51\n"],
            ["4", 40.0, "WA", "51\n"]
        ])
    );
    scratch
        .run("draft echo.md --subtask 2")
        .exits(0)
        .prints("INT(500,1000");
}
