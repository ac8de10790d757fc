//! Packages, as the Kattis problem package format defines them.

use crate::support::{Ran, Scratch};

const ECHO: &str = "print(input())";

/// A package `p` that asks for its one number back, with these further files.
fn package(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/input_validators/n.ctd", "INT(1,1000,n) NEWLINE")
        .write("p/submissions/accepted/m.py", format!("{ECHO}\n"));
    for (name, text) in files {
        scratch.write(&format!("p/{name}"), text);
    }
    scratch
}

fn check(scratch: &Scratch, program: &str) -> Ran {
    let _ = std::fs::remove_dir_all(scratch.path("counterexamples"));
    scratch
        .write("my.py", program)
        .run("check p my.py --cases 60 --seed 1")
}

#[test]
fn every_input_validator_binds_with_its_groups_arguments() {
    let scratch = package(&[
        (
            "input_validators/multiple/main.py",
            "import sys\nsys.exit(43 if int(input()) % int(sys.argv[1]) else 42)",
        ),
        ("input_validators/small.ctd", "INT(1,500) NEWLINE"),
        (
            "data/secret/test_group.yaml",
            "input_validator_args: {multiple: ['2']}",
        ),
    ]);
    scratch
        .write("my.py", "n = int(input())\nprint(min(n, 500) // 2 * 2)")
        .run("check p my.py --cases 15 --seed 1")
        .exits(0);
    check(&scratch, "print(min(int(input()), 4))")
        .exits(1)
        .prints("\n6\n");
    scratch
        .run_with("validate p", "3\n")
        .exits(2)
        .complains("multiple refuses it");
}

#[test]
fn a_validator_may_be_built_by_scripts_and_one_that_cannot_run_stops_generation() {
    let scratch = package(&[(
        "input_validators/v/build",
        "#!/bin/sh\nprintf '#!/bin/sh\\nread n; exit $((42 + n %% 2))' >run; chmod +x run",
    )]);
    check(&scratch, "print(int(input()) // 2 * 2)").exits(0);
    scratch
        .write("p/input_validators/v.viva", "<n>;")
        .write("p/data/sample/1.in", "2\n")
        .write("p/data/sample/1.ans", "2\n");
    check(&scratch, "print(2)")
        .exits(0)
        .prints("v.viva could not check")
        .prints("not covered: any other input");
}

#[test]
fn tests_are_found_through_links_and_under_any_name_and_the_failing_one_is_named() {
    let scratch = package(&[
        ("data/invalid_input/1.in", "0\n"),
        ("data/sample/1.in", "3\n"),
        ("data/sample/1.ans", "3\n"),
    ]);
    check(&scratch, "print(min(int(input()), 9))")
        .exits(1)
        .prints("no test shows it");
    scratch
        .write("elsewhere/invalid-move.in", "777\n")
        .write("elsewhere/invalid-move.ans", "777\n");
    std::os::unix::fs::symlink(scratch.path("elsewhere"), scratch.path("p/data/secret")).unwrap();
    scratch
        .run("check p my.py")
        .exits(1)
        .prints("p/data/secret/invalid-move.in shows it");
    std::fs::remove_dir_all(scratch.path("p/input_validators")).unwrap();
    check(&scratch, "print(input().replace('7', '8'))")
        .exits(1)
        .prints("invalid-move.in shows it");
}

#[test]
fn the_default_validator_takes_the_arguments_of_groups_and_tests() {
    let near = "print(int(input()) + 1e-9)";
    check(&package(&[]), near).exits(1);
    check(
        &package(&[(
            "data/secret/test_group.yaml",
            "output_validator_args: [float_tolerance, 1e-6]",
        )]),
        near,
    )
    .exits(0);
    let scratch = package(&[
        (
            "data/testdata.yaml",
            "output_validator_flags: float_tolerance 1e-6",
        ),
        ("data/sample/1.in", "5\n"),
        ("data/sample/1.ans", "5\n"),
    ]);
    check(&scratch, near).exits(0);
    check(
        scratch.write("p/data/sample/1.yaml", "output_validator_args: []"),
        near,
    )
    .exits(1)
    .prints("1.in shows it");
    check(
        &package(&[("problem.yaml", "validator_flags: space_change_sensitive")]),
        "print('', input())",
    )
    .exits(1)
    .prints("only spacing");
    check(
        &package(&[("problem.yaml", "validator_flags: float_tolerance -1")]),
        ECHO,
    )
    .exits(2)
    .complains("not negative");
}

#[test]
fn an_output_validator_gets_the_ans_file_and_its_message_is_shown() {
    let validator = "import sys\nif sys.stdin.read() == open(sys.argv[1]).read() and open(sys.argv[2]).read() != 'display': sys.exit(42)\n\
                     open(sys.argv[3] + 'judgemessage.txt', 'w').write('not the same number')\nsys.exit(43)";
    let scratch = package(&[
        ("output_validator/v.py", validator),
        ("data/sample/1.in", "5\n"),
        ("data/sample/1.ans", ""),
        ("data/sample/1.out", "display"),
    ]);
    scratch
        .write("my.py", ECHO)
        .run("check p my.py --cases 3")
        .exits(0);
    check(&scratch, "print(0)")
        .exits(1)
        .prints("the checker says: not the same number");
    check(
        scratch
            .write("p/problem.yaml", "validation: default")
            .write("p/data/sample/1.ans", "5"),
        "print('', input())",
    )
    .exits(0);
}

#[test]
fn limits_constants_and_included_files_apply() {
    let scratch = package(&[
        (
            "problem.yaml",
            "limits: {time_limit: 0.3, memory: 100, output: 1}\nconstants: {most: {value: 7, tex: seven}}",
        ),
        ("input_validators/n.ctd", "INT(1,{{most}}) NEWLINE"),
        ("include/python3/known.py", "MOST = {{most.value}}"),
        (
            "submissions/accepted/m.py",
            "import known\nprint(min({{most}}, known.MOST, int(input())))",
        ),
    ]);
    check(
        &scratch,
        "import known\nprint(input() if known.MOST == 7 else 0)",
    )
    .exits(0)
    .prints("in 7 cases");
    check(
        &scratch,
        "import time\nwhile time.process_time() < 1.5: pass\nprint(input())",
    )
    .exits(1)
    .prints("TLE: ");
    check(&scratch, "room = b'x' * (150 << 20)\nprint(input())")
        .exits(1)
        .prints(": memory limit");
    for flood in [
        "print(input(), ' ' * (2 << 20))",
        "import sys\nprint(input())\nprint(' ' * (2 << 20), file=sys.stderr)",
    ] {
        check(&scratch, flood).exits(1).prints("OLE: ");
    }
}

#[test]
fn a_program_finds_the_data_files_of_its_folder() {
    let python =
        "import sys\nsys.exit(42 if input() in open('lists/odd.txt').read().split() else 43)";
    let script = "#!/bin/sh\nread n; grep -qx $n lists/odd.txt && exit 42";
    for (name, validator) in [("main.py", python), ("run", script)] {
        let scratch = package(&[
            ("input_validators/n.ctd", "INT(1,6) NEWLINE"),
            (&format!("input_validators/v/{name}"), validator),
            ("input_validators/v/lists/odd.txt", "1\n3\n5\n"),
            ("include/default/zero.txt", "0"),
        ]);
        scratch.run_with("validate p", "3\n").exits(0);
        scratch.run_with("validate p", "4\n").exits(2);
        check(
            &scratch,
            "print(int(open('zero.txt').read()) + (int(input()) | 1))",
        )
        .exits(0)
        .prints("in 3 cases");
    }
}

#[test]
fn an_accepted_program_that_does_not_run_is_passed_over() {
    let scratch = package(&[
        ("submissions/accepted/a.py", "print input()"),
        (
            "submissions/accepted/b.py",
            "#!/usr/bin/python2\nprint(int(input()) / 1)",
        ),
        ("submissions/accepted/c.py", "print(raw_input())"),
    ]);
    check(&scratch, ECHO)
        .exits(0)
        .prints("the trusted program is p/submissions/accepted/m.py");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (settings, name) in [
        ("type: multi-pass", "needs one output validator"),
        (
            "type: [pass-fail, Interactive]",
            "needs one output validator",
        ),
        ("type: scoring submit-answer", "submit-answer"),
        ("problem_format_version: 2031-01", "2031-01"),
        ("Limits: {memory: 64}", "`Limits`"),
        ("limits: {timelimit: 1}", "`timelimit`"),
        ("limits: {memory: [64]}", "memory is"),
        ("limits: 64", "`key: value`"),
        ("validator_flags: float_tolerence 1e-6", "`float_tolerence`"),
    ] {
        check(&package(&[("problem.yaml", settings)]), ECHO)
            .exits(2)
            .complains(name);
    }
    for (settings, name) in [
        ("args: [x]", "`args`"),
        ("static_validation_score: 5", "static validator"),
        ("grading: custom", "custom grader"),
        ("grader_flags: min always_accept", "`always_accept`"),
        ("range: 0 1\nrange: 0 2", "`range` twice"),
        ("output_validator_arg: [x]", "`output_validator_arg`"),
    ] {
        let files = [
            ("data/secret/1.in", "1\n"),
            ("data/secret/test_group.yaml", settings),
        ];
        check(&package(&files), ECHO).exits(2).complains(name);
    }
}

#[test]
fn a_comparison_that_only_domjudge_knows_is_refused() {
    let ini = "timelimit = '2' ; seconds\nspecial_run=\n";
    check(&package(&[("domjudge-problem.ini", ini)]), ECHO)
        .exits(0)
        .prints("2 s");
    check(
        &package(&[("domjudge-problem.ini", "special_compare=float")]),
        ECHO,
    )
    .exits(2)
    .complains("`special_compare`");
}

#[test]
fn where_an_answer_is_no_output_the_tests_alone_decide() {
    // The answer is twice the number, which an output could never stand for.
    let validator = "import sys\nsys.exit(42 if sys.stdin.read().split() == [str(int(open(sys.argv[2]).read()) // 2)] else 43)";
    let scratch = package(&[("output_validator/v.py", validator)]);
    check(&scratch, "print('', input(), 0)")
        .exits(3)
        .complains("its answer file");
    scratch
        .write("p/data/secret/1.in", "5\n")
        .write("p/data/secret/1.ans", "10\n");
    check(&scratch, ECHO)
        .exits(0)
        .prints("is not an output")
        .prints("no answer was compared beyond 1 given test");
    check(&scratch, "print(4)").exits(1).prints("1.in shows it");
}

#[test]
fn an_answer_that_starts_an_output_still_allows_a_search() {
    let validator = "import sys\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split()[:1] + ['proof'] else 43)";
    let scratch = package(&[
        ("output_validator/v.py", validator),
        ("submissions/accepted/m.py", "print(input(), 'proof')"),
        ("data/secret/1.in", "5\n"),
        ("data/secret/1.ans", "5\n"),
    ]);
    check(&scratch, "print(5, 'proof')")
        .exits(1)
        .prints("no test shows it");
}

#[test]
fn a_program_that_the_judge_would_not_take_is_a_compile_error() {
    let long = format!("{ECHO} #{}", "x".repeat(1024));
    for (settings, program, why) in [
        ("languages: [cpp, java]", ECHO, "allows only cpp, java"),
        ("limits: {code: 1}", &long, "allows 1 KiB of code"),
    ] {
        check(&package(&[("problem.yaml", settings)]), program)
            .exits(1)
            .prints("CE: ")
            .prints(why);
    }
}

#[test]
fn samples_may_be_ignored_and_the_time_limit_may_lie_beside() {
    let scratch = package(&[
        ("problem.yaml", "languages: python3numpy"),
        ("domjudge-problem.ini", "probid='A'\r\ntimelimit='2.5'\r\n"),
        ("input_validators/v.py~", "no program"),
        ("data/testdata.yaml", "grader_flags: ignore_sample"),
        ("data/sample/1.in", "5\n"),
        ("data/sample/1.ans", "only an illustration\n"),
    ]);
    check(&scratch, ECHO)
        .exits(0)
        .prints("2.5 s, 2048 MB")
        .prints("left out 1 sample")
        .prints("generated");
}

#[test]
fn an_included_driver_starts_the_program_from_a_folder_of_its_own() {
    let driver = "import glob, os, runpy\n[own] = glob.glob(os.path.dirname(__file__) + '/../*.py')\nprint(runpy.run_path(own)['solve'](input()))";
    let scratch = package(&[
        ("include/python3/judge/main.py", driver),
        ("submissions/accepted/m.py", "solve = str"),
    ]);
    check(&scratch, "solve = int").exits(0);
    check(&scratch, "solve = len").exits(1).prints("\n2\n");
}
