//! Problems that are not built in: formats, packages, generators, tests and checkers.

use crate::support::{DISCS_PY, SUM, SUM_FORMAT, Scratch, project, sums, values};

#[test]
fn each_example_shrinks_to_its_smallest_input() {
    for (example, size, bytes) in [("array", 6, 14), ("graph", 11, 22), ("string", 1, 7)] {
        let scratch = Scratch::new();
        let [format, wrong, trusted] = ["input.ctd", "wrong.py", "trusted.py"]
            .map(|file| project(&format!("examples/{example}/{file}")));
        let report = scratch
            .run(&format!(
                "check {format} {wrong} --trusted {trusted} --seed 1 --json"
            ))
            .exits(1)
            .json();
        let input = report["failure"]["input"].as_str().unwrap();
        assert_eq!(
            (&report["problem"], values(&report["failure"]), input.len()),
            (&example.into(), size, bytes),
            "{input}"
        );
        scratch.run("replay counterexamples").exits(1);
        scratch
            .run(&format!("replay counterexamples --program {trusted}"))
            .exits(0);
    }
}

#[test]
fn discs_from_its_format_shrinks_as_far_as_the_built_in_problem() {
    let scratch = Scratch::new();
    let format = project("crates/format/tests/formats/discs.ctd");
    let wrong = project("examples/discs/wrong.py");
    let report = scratch
        .write("right.py", DISCS_PY)
        .run(&format!(
            "check {format} {wrong} --trusted right.py --seed 1 --json"
        ))
        .exits(1)
        .json();
    assert_eq!(values(&report["failure"]), 13);
}

#[test]
fn validation_is_exact_and_points_at_both_files() {
    let scratch = sums();
    let case = scratch
        .run("gen sum.ctd --seed 1 --index 7")
        .exits(0)
        .stdout;
    scratch.run_with("validate sum.ctd", case).exits(0);
    scratch.run_with("validate sum.ctd", "1\r\n5\r\n").exits(2);
    scratch
        .run_with("validate sum.ctd", "2\n5 -1\n")
        .exits(2)
        .complains("input: line 2, column 3")
        .complains("sum.ctd: line 2");
    scratch
        .write("bad.ctd", "INT(1,2)\nREP(")
        .run_with("validate bad.ctd", "")
        .exits(2)
        .complains("bad.ctd: line 2");
    scratch
        .write("never.ctd", "INT(1,2,n)\nASSERT(n>2)")
        .run("gen never.ctd")
        .exits(2)
        .complains("never.ctd: line 2");
}

#[test]
fn sizes_back_off_for_a_slow_trusted_program() {
    let scratch = sums();
    scratch.write(
        "slow.py",
        SUM.replace(
            "input()\n",
            "if int(input()) > 150: __import__('time').sleep(0.5)\n",
        ),
    );
    let report = scratch
        .run("check sum.ctd right.py --trusted slow.py --cases 490 --seed 1 --json")
        .exits(0)
        .json();
    assert!(
        report["notes"].to_string().contains("backed off")
            && report["not_covered"].to_string().contains("largest size"),
        "{report}"
    );
    let report = scratch
        .run("check sum.ctd right.py --trusted ok.py --cases 700 --json")
        .exits(0)
        .json();
    assert_eq!(report["most_values"], 1001);
}

#[test]
fn numbers_back_off_for_a_trusted_program_that_counts_up_to_them() {
    let scratch = Scratch::new();
    scratch.write("pair.ctd", "INT(1,10^18) SPACE INT(1,10^18) NEWLINE");
    scratch.write(
        "slow.py",
        "a, b = map(int, input().split())\nprint(sum(1 for _ in range(a + b)))",
    );
    scratch.write("right.py", "print(sum(map(int, input().split())))");
    let report = scratch
        .run("check pair.ctd right.py --trusted slow.py --cases 100 --seed 1 --json")
        .exits(0)
        .json();
    assert!(
        report["cases"].as_u64() > Some(85)
            && report["notes"].to_string().contains("numbers backed off"),
        "{report}"
    );
}

#[test]
fn a_crash_of_the_trusted_program_is_no_verdict() {
    let scratch = sums();
    scratch.write("crashes.py", "raise ValueError");
    scratch
        .run("check sum.ctd wrong.py --cases 5")
        .exits(2)
        .complains("--trusted");
    scratch
        .run("check sum.ctd wrong.py --trusted crashes.py")
        .exits(3)
        .complains("ValueError")
        .complains("saved as counterexamples/sum/");
    scratch.run("replay counterexamples").exits(1);
    scratch
        .write("crashes.py", SUM)
        .run("replay counterexamples")
        .exits(0);
}

#[test]
fn a_package_brings_its_format_answers_cases_and_tolerance() {
    let scratch = sums();
    scratch
        .write("pkg/input_validators/a.ctd", SUM_FORMAT)
        .write("pkg/submissions/accepted/a.py", SUM);
    scratch
        .write("pkg/data/secret/1.in", "1\n123456\n")
        .write("pkg/data/secret/1.ans", "123456\n");
    scratch.write(
        "special.py",
        SUM.replace("print(sum", "print((lambda s: s + (s == 123456))(sum")
            .replace(")))", "))))"),
    );
    assert_eq!(
        values(&scratch.run("check pkg wrong.py --json").exits(1).json()["failure"]),
        5
    );
    let report = scratch
        .run("check pkg special.py --out other -j 1 --json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["cases"], &report["failure"]["input"]),
        (&1.into(), &"1\n123456\n".into())
    );
    scratch.run("replay other").exits(1);
    scratch
        .write(
            "pkg/problem.yaml",
            "validator_flags: float_tolerance 1e-3\n",
        )
        .run("check pkg special.py --cases 20")
        .exits(0);
    scratch.write(
        "pkg/output_validators/v/v.py",
        "import sys\nsys.exit(42 if sys.stdin.read() else 43)",
    );
    scratch.run("check pkg wrong.py --cases 20").exits(0);
}

#[test]
fn a_generator_keeps_its_shortest_failure_and_says_so() {
    let scratch = sums();
    scratch.write("gen.py", "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 6)\nprint(n)\nprint(*[7] * n)");
    let ran = scratch
        .run("check gen.py wrong.py --trusted right.py --seed 1 --shrink-time 6")
        .exits(1);
    ran.prints("4\n7 7 7 7\n").prints("shortest failure");
    scratch.run("replay counterexamples").exits(1);
    scratch
        .write("gen.py", "exit(1)")
        .run("check gen.py right.py --trusted ok.py")
        .exits(3)
        .complains("generator failed");
}

#[test]
fn given_tests_run_first_and_need_no_trusted_program() {
    let scratch = sums();
    scratch
        .write("t/a.in", "5\r\n1 2 3 4 5")
        .write("t/a.out", "15\r\n");
    scratch
        .run("check sum.ctd right.py --tests t --cases 0")
        .exits(0)
        .prints("in 1 case")
        .prints("only the given tests");
    scratch
        .run("check sum.ctd wrong.py --tests t")
        .exits(1)
        .prints("1 2 3 4 5");
    scratch
        .run("check sum.ctd wrong.py --tests t --trusted right.py")
        .exits(1)
        .prints("0 0 0 1");
    scratch
        .run("check sum.ctd right.py --tests nowhere")
        .exits(2)
        .complains("nowhere");
}

#[test]
fn a_checker_or_a_tolerance_accepts_other_right_answers() {
    let scratch = sums();
    scratch.write("near.py", SUM.replace("print(sum", "print(1.0000001 * sum"));
    scratch
        .run("check sum.ctd near.py --trusted right.py --cases 50 --tolerance 1e-6")
        .exits(0);
    scratch
        .run("check sum.ctd near.py --trusted right.py --tolerance 1e-9 --out a")
        .exits(1);
    let checker = "import sys\n_, output, answer = (open(path).read() for path in sys.argv[1:])\n\
                   if float(output) < float(answer): sys.exit('too low')";
    scratch
        .write("checker.py", checker)
        .run("check sum.ctd near.py --trusted right.py --cases 20 --checker checker.py")
        .exits(0);
    scratch
        .run("check sum.ctd wrong.py --trusted right.py --checker checker.py --out b")
        .exits(1)
        .prints("too low");
    scratch.run("replay b --program near.py").exits(0);
    scratch
        .write("checker.py", "1 / 0")
        .run("check sum.ctd wrong.py --trusted right.py --checker checker.py")
        .exits(3)
        .complains("checker failed");
}
