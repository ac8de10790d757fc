//! `--validator`: a program in any language that says which inputs are legal.

use crate::support::{FOUR_NUMBERS, SUM_FILTER, sums};

const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\nprint(9)\nprint(*[random.randint(50, 99) for _ in range(9)])\n";

#[test]
fn filters_bind_while_searching_and_shrinking() {
    let scratch = sums();
    scratch
        .write(
            "odd.py",
            "import sys\nsys.exit(0 if int(input()) % 2 else 1)",
        )
        .write("positive.py", "input()\nassert '0' not in input().split()");
    let report = scratch.run("check sum.ctd wrong.py --trusted ok.py --validator odd.py --validator positive.py --seed 1 --json").exits(1).json();
    assert_eq!(report["failure"]["input"], "5\n1 1 1 1 1\n");
    scratch
        .write("few.py", "assert int(input()) < 4")
        .run("check sum.ctd wrong.py --trusted ok.py --validator few.py --cases 30 --out other")
        .exits(0);
    scratch
        .run_with("validate sum.ctd --validator odd.py", "2\n1 1\n")
        .exits(2)
        .complains("odd.py refuses it");
}

#[test]
fn a_filter_that_refuses_everything_gives_no_verdict() {
    sums()
        .write("no.py", "exit(43)")
        .run("check sum.ctd wrong.py --trusted ok.py --validator no.py")
        .exits(2)
        .complains("no.py refuses it");
}

#[test]
fn a_generators_output_shrinks_under_a_filter() {
    let scratch = sums();
    let report = scratch
        .write("g.py", GENERATOR)
        .write("v.py", SUM_FILTER)
        .run("check g.py wrong.py --trusted ok.py --validator v.py --seed 1 --json")
        .exits(1)
        .json();
    assert_eq!(report["failure"]["input"], FOUR_NUMBERS);
}

#[test]
fn a_folders_tests_are_mutated_under_a_validator_in_another_language() {
    let scratch = sums();
    scratch
        .write("p/input_validators/v.py", SUM_FILTER)
        .write("p/submissions/accepted/ok.py", scratch.read("ok.py"))
        .write("p/data/sample/1.in", "3\n5 6 7\n")
        .write("p/data/sample/1.ans", "18\n");
    scratch
        .run("check p wrong.py --seed 1")
        .exits(1)
        .prints(FOUR_NUMBERS)
        .prints("no test shows it");
}
