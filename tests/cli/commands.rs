//! Every role can be a command, under any path.

use crate::support::{SHORT_SUM, SUM, SUM_FORMAT, Scratch, values};

const FOLDER: &str = "내 풀이 (1) [b]";

fn tools() -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in [
        ("sum.ctd", SUM_FORMAT),
        ("wrong.py", SHORT_SUM),
        ("ok.py", SUM),
        (
            "ok.awk",
            "NR == 2 { for (i = 1; i <= NF; i++) s += $i; print s }",
        ),
        ("gen.sh", "echo 5; echo 1 2 3 4 $(($1 % 9 + 1))"),
        ("same.sh", "cmp -s \"$2\" \"$3\""),
        (
            "long.awk",
            "NR == 1 { n = $1 } NR == 2 && (NF != n || n < 5) { exit 1 } END { if (NR != 2) exit 1 }",
        ),
        (
            "gen.py",
            "import sys\nprint(5)\nprint(1, 2, 3, 4, int(sys.argv[1]) % 9 + 1)",
        ),
        (
            "same.py",
            "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
        ),
        (
            "long.py",
            "n = int(input())\nassert len(input().split()) == n >= 5",
        ),
    ] {
        scratch.write(&format!("{FOLDER}/{name}"), text);
    }
    scratch
}

fn check(
    scratch: &Scratch,
    [generator, trusted, checker, validator]: [&str; 4],
) -> crate::support::Ran {
    let arguments = [
        "check",
        generator,
        "@wrong.py",
        "--trusted",
        trusted,
        "--checker",
        checker,
        "--validator",
        validator,
        "--seed",
        "1",
        "--shrink-time",
        "0.3",
        "--json",
    ];
    let arguments = arguments.map(|word| word.replace('@', &format!("{FOLDER}/")));
    scratch.run(&shlex::try_join(arguments.iter().map(String::as_str)).unwrap())
}

#[test]
fn each_role_is_a_file_or_a_command_and_replays_after_a_move() {
    for roles in [
        ["@gen.py", "@ok.py", "@same.py", "@long.py"],
        [
            "sh '@gen.sh'",
            "awk -f '@ok.awk'",
            "sh '@same.sh'",
            "awk -f '@long.awk'",
        ],
        [
            "sh '@gen.sh' $1 | cat",
            "cat | awk -f '@ok.awk'",
            "cmp -s \"$2\" \"$3\"",
            "LANG=C awk -f '@long.awk'",
        ],
    ] {
        let scratch = tools();
        let report = check(&scratch, roles).exits(1).json();
        assert_eq!(
            (&report["verdict"], values(&report["failure"])),
            (&"WA".into(), 6),
            "{report}"
        );

        let moved = Scratch::new();
        std::fs::rename(scratch.path(""), moved.path("project")).unwrap();
        moved
            .run("replay project/counterexamples")
            .exits(1)
            .prints("WA");
        moved
            .write(&format!("project/{FOLDER}/wrong.py"), SUM)
            .run("replay project/counterexamples")
            .exits(0);
    }
}

#[test]
fn an_executable_file_is_run_as_it_is() {
    let scratch = tools();
    for (name, first_line) in [
        ("gen.sh", "#!/bin/sh"),
        ("same.sh", "#!/bin/sh"),
        ("ok.awk", "#!/usr/bin/awk -f"),
        ("long.awk", "#!/usr/bin/awk -f"),
    ] {
        let path = format!("{FOLDER}/{name}");
        scratch.script(
            &path[..path.len() - name.len() + name.find('.').unwrap()],
            &format!("{first_line}\n{}\n", scratch.read(&path)),
        );
    }
    let report = check(&scratch, ["@gen", "@ok", "@same", "@long"])
        .exits(1)
        .json();
    assert_eq!(values(&report["failure"]), 6, "{report}");
}

#[test]
fn a_mistyped_path_is_not_taken_for_a_command() {
    let scratch = tools();
    check(&scratch, ["@sum.ctd", "@okay.py", "@same.py", "@long.py"])
        .exits(2)
        .complains("okay.py: No such file");
    check(
        &scratch,
        ["@sum.ctd", "python3 okay.py", "@same.py", "@long.py"],
    )
    .exits(2)
    .complains("names okay.py");
    check(&scratch, ["sort", "@ok.py", "@same.py", "@long.py"])
        .exits(2)
        .complains("neither a built-in problem");
}

#[test]
fn a_command_is_not_its_own_trusted_program() {
    tools()
        .run(&format!(
            "check '{FOLDER}/sum.ctd' -c 'head -1' --trusted 'head -1'"
        ))
        .exits(2)
        .complains("compared with itself");
}
