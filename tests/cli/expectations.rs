//! What `audit` holds a Kattis package's submissions and validators to.

use crate::support::Scratch;

const ECHO: &str = "print(input())";
const WRONG_ON_2: &str = "print(input().replace('2', '7'))";
const CRASHES_ON_3: &str = "n = int(input())\nprint(n + 0 // (n - 3) if n != 2 else 7)";

/// It asks for its one number back, and has no validator, so there is no search.
fn package(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (number, place) in (1..).zip(["sample/1", "secret/easy/2", "secret/hard/3"]) {
        for extension in ["in", "ans"] {
            scratch.write(
                &format!("p/data/{place}.{extension}"),
                format!("{number}\n"),
            );
        }
    }
    scratch
        .write("p/problem.yaml", "problem_format_version: 2025-09")
        .write("p/submissions/accepted/m.py", ECHO);
    for (name, text) in files {
        scratch.write(&format!("p/{name}"), text);
    }
    scratch
}

#[test]
fn each_folder_permits_and_requires_what_its_format_says() {
    let scratch = package(&[
        (
            "submissions/accepted/old.py",
            "#!/usr/bin/env python2\nprint(int(input()) / 1)",
        ),
        ("submissions/wrong_answer/w.py", WRONG_ON_2),
        ("submissions/wrong_answer/crash.py", CRASHES_ON_3),
        ("submissions/run_time_error/crash.py", CRASHES_ON_3),
    ]);
    let not_permitted = |name| format!("{name}: it fails in a way that is not permitted");
    assert_eq!(
        scratch
            .run("audit p --json")
            .exits(1)
            .prints("it is Python 2")
            .findings(),
        ["run_time_error/crash.py", "wrong_answer/crash.py"].map(not_permitted)
    );
    assert_eq!(
        scratch
            .write("p/problem.yaml", "")
            .run("audit p --json")
            .exits(1)
            .findings(),
        ["wrong_answer/crash.py"].map(not_permitted)
    );
}

#[test]
fn submissions_yaml_changes_the_defaults_and_adds_rules_for_groups() {
    let rules = "accepted: {permitted: [AC, WA]}\n\
                 accepted/m.py: {permitted: [AC]}\n\
                 'odd/{easy,hard}.py': {secret/e*: {required: [WA]}}\n\
                 odd/hard.py: {secret/hard: {required: [WA]}}\n\
                 odd/two: {entrypoint: b.py, permitted: [AC]}\n\
                 odd/easy.py: {message: got 7}\n\
                 odd/quiet.py: {message: got 8}";
    let validator = "import sys\nsaid = sys.stdin.read()\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('got ' + said)\n\
                     sys.exit(42 if said == open(sys.argv[2]).read() else 43)";
    let scratch = package(&[
        ("submissions/submissions.yaml", rules),
        ("output_validator/v.py", validator),
        ("submissions/accepted/a.py", WRONG_ON_2),
        ("submissions/odd/easy.py", WRONG_ON_2),
        ("submissions/odd/hard.py", WRONG_ON_2),
        ("submissions/odd/quiet.py", WRONG_ON_2),
        ("submissions/odd/two/main.py", WRONG_ON_2),
        ("submissions/odd/two/b.py", ECHO),
    ]);
    assert_eq!(
        scratch.run("audit p --json").exits(1).findings(),
        [
            "odd/hard.py: no test gives it the verdict that it must get",
            "odd/quiet.py: no test gives it the message that it must get"
        ]
    );
    for (rule, named) in [
        ("score: 5", "`score`"),
        ("permited: [AC]", "`permited`"),
        ("required: [PE]", "`PE`"),
    ] {
        scratch
            .write("p/submissions/submissions.yaml", format!("odd: {{{rule}}}"))
            .run("audit p")
            .exits(2)
            .prints(named);
    }
}

#[test]
fn a_time_limit_that_is_left_out_follows_from_the_accepted_programs() {
    let scratch = package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_resolution: 0.25, time_multipliers: {ac_to_time_limit: 0.001}}",
        ),
        (
            "submissions/time_limit_exceeded/slow.py",
            "import time\nn = input()\nwhile time.process_time() < 2 * (n == '3'): pass\nprint(n)",
        ),
    ]);
    scratch.run("audit p --json").exits(0).prints("give 0.25 s");
}

#[test]
fn a_runaway_may_meet_the_memory_limit_first() {
    package(&[
        ("problem.yaml", "limits: {time_limit: 20, memory: 64}"),
        (
            "submissions/time_limit_exceeded/grows.py",
            "a = []\nwhile True: a.append('x' * (len(a) + 99999))",
        ),
    ])
    .run("audit p")
    .exits(0)
    .prints("MLE");
}

#[test]
fn a_rule_that_matches_nothing_is_named() {
    let rules = "accepted/gone.py: {}\naccepted:\n  secret/gone: {permitted: [AC]}";
    package(&[
        ("submissions/submissions.yaml", rules),
        ("submissions/accepted/other.py", "print(input())"),
    ])
    .run("audit p")
    .prints("matches no submission")
    .prints("matches no test");
}

#[test]
fn nothing_is_let_through_by_tests_that_are_not_there() {
    let scratch = package(&[
        ("submissions/wrong_answer/w.py", WRONG_ON_2),
        ("generators/generators.yaml", ""),
    ]);
    std::fs::remove_dir_all(scratch.path("p/data/secret")).unwrap();
    scratch
        .run("audit p")
        .exits(0)
        .prints("not every test could be run")
        .prints("has yet to make the secret tests");
}

#[test]
fn the_validators_are_held_to_their_own_tests() {
    let scratch = package(&[
        ("input_validators/n.ctd", "INT(1,3) NEWLINE"),
        ("data/invalid_input/large.in", "4\n"),
        ("data/invalid_input/fine.in", "3\n"),
        ("data/sample/1.out", "2\n"),
    ]);
    for (place, output) in [
        ("valid_output/a", " 1"),
        ("invalid_output/b", "2"),
        ("invalid_output/c", "1"),
    ] {
        for (extension, text) in [("in", "1\n"), ("ans", "1\n"), ("out", output)] {
            scratch.write(&format!("p/data/{place}.{extension}"), text);
        }
    }
    assert_eq!(
        scratch.run("audit p --json").exits(1).json()["folders"][0]["illegal_tests"],
        serde_json::json!([
            "p/data/invalid_input/fine.in: it is meant to be invalid, and every validator accepts it",
            "p/data/invalid_output/c.out: it is meant to be invalid, and the output validator accepts it",
            "p/data/sample/1.out: it is meant to be valid, and the output validator refuses it"
        ])
    );
}
