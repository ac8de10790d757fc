//! Which Python runs a program, and that another one is as good as banrye's own.

use std::process::Command;

use crate::support::{SUM, Scratch, edited, sums, values};

const CHECK: &str = "check sum.ctd my.py --trusted ok.py --seed 1 --cases 40";

/// With the virtual environments `one` and `two`, and a right program that needs a package of `one`.
fn environments() -> Scratch {
    let scratch = sums();
    for name in ["one", "two"] {
        let made = Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(scratch.path(name))
            .status();
        assert!(made.unwrap().success());
    }
    let release = std::fs::read_dir(scratch.path("one/lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    std::fs::write(release.join("site-packages/adding.py"), "total = sum").unwrap();
    scratch.write(
        "my.py",
        format!("import adding\n{}", edited(SUM, "sum", "adding.total")),
    );
    scratch
}

#[test]
fn the_flag_comes_before_the_virtual_environment_and_that_before_our_own() {
    let scratch = environments();
    let under = |name: &str, flags: &str| {
        scratch.run_under(
            &format!("{CHECK} {flags}"),
            "VIRTUAL_ENV",
            scratch.path(name),
        )
    };
    under("one", "").exits(0);
    under("two", "--python one/bin/python").exits(0);
    under("one", "--python two/bin/python")
        .exits(1)
        .prints("ModuleNotFoundError");
    scratch.run(CHECK).exits(1).prints("ModuleNotFoundError");
}

#[test]
fn a_counterexample_replays_under_the_python_that_it_was_found_with() {
    let scratch = environments();
    let right = scratch.read("my.py");
    scratch.write("my.py", edited(&right, "split()", "split()[:3]"));
    scratch
        .run(&format!("{CHECK} --python one/bin/python"))
        .exits(1)
        .prints("WA");
    scratch
        .write("my.py", right)
        .run("replay counterexamples")
        .exits(0);
    scratch
        .run("replay counterexamples --python two/bin/python")
        .exits(1);
}

#[test]
fn what_is_no_python_gives_no_verdict() {
    let scratch = sums();
    for (python, cause) in [
        ("python0", "`python0` is not on PATH"),
        ("true", "is not a Python"),
        ("false", "does not start"),
    ] {
        scratch
            .run(&format!(
                "check sum.ctd right.py --trusted ok.py --python {python}"
            ))
            .exits(3)
            .complains(cause);
    }
}

fn is_as_good_as_our_own(scratch: &Scratch, python: &str) {
    let check = |program: &str, flags: &str| {
        let command = format!(
            "check sum.ctd my.py --trusted ok.py --seed 1 --python {python} --out {} {flags}",
            program.len()
        );
        scratch.write("my.py", program).run(&command)
    };
    let starts = scratch.write("starts", "").path("starts");
    let counted = format!(
        "import os\nwith os.fdopen(os.open({starts:?}, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 'w') as log: print(os.getpid(), file=log)\n"
    );
    check(
        &(counted + "print(sum(map(int, open(0).read().split()[1:])))"),
        "--cases 150 --small -j 1 --blind --allow starts",
    )
    .exits(0);
    let runs = scratch.read("starts");
    let processes = std::collections::BTreeSet::from_iter(runs.lines()).len();
    assert!(
        3 * processes < runs.lines().count(),
        "{processes} processes ran {runs}"
    );

    let leaking = "import math\nmath.runs = getattr(math, 'runs', 0) + 1\ninput()\nprint(math.runs * sum(map(int, input().split())))";
    check(leaking, "--cases 30").exits(0);
    let crash = check(
        "input()\nprint(sum(map(int, input().split())) // 0)",
        "--json",
    )
    .exits(1)
    .json();
    assert_eq!(crash["failure"]["cause"], "ZeroDivisionError");
    assert!(
        !crash["failure"]["detail"].to_string().contains("serve.py"),
        "{crash}"
    );
    check("print(1", "").exits(1).prints("CE").prints("my.py");
    check(
        "import sys\nsys.stdin = open('input.txt')\ninput()\nprint(sum(map(int, input().split())))",
        "--cases 5",
    )
    .exits(0)
    .prints("input.txt");
    let rare = check(
        &format!(
            "input()\na = list(map(int, input().split()))\nprint(sum(a) + (a[0] == 7 * {}))",
            7_654_321
        ),
        "--json",
    );
    assert_eq!(values(&rare.exits(1).json()["failure"]), 2);
}

#[test]
fn another_cpython_is_resident_and_traced() {
    is_as_good_as_our_own(&environments(), "two/bin/python");
}

#[test]
#[ignore = "needs PyPy"]
fn pypy_is_resident_and_traced() {
    is_as_good_as_our_own(&sums(), "pypy3");
}

#[test]
fn recursion_overflows_at_one_depth_in_every_form() {
    let scratch = environments();
    scratch
        .write("depth.ctd", "INT(900,1100) NEWLINE")
        .write("echo.py", "print(input())")
        .write(
            "my.py",
            "def f(n):\n    return n and f(n - 1) + 1\nprint(f(int(input())))",
        );
    for flag in ["", "--python two/bin/python"] {
        let report = scratch
            .run(&format!(
                "check depth.ctd my.py --trusted echo.py --seed 1 --out o{} --json {flag}",
                flag.len()
            ))
            .exits(1)
            .json();
        assert_eq!(report["failure"]["input"], "999\n", "{report}");
        assert_eq!(report["notes"], serde_json::json!([]));
    }
}
