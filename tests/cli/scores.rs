//! Checkers that give points, in testlib's way and in Kattis'.

use crate::support::Scratch;

/// The problem: print two numbers whose sum is n. Both must be positive for the full score.
fn splits() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/input_validators/n.ctd", "INT(3,9) NEWLINE")
        .write("p/submissions/accepted/m.py", "print(1, int(input()) - 1)")
        .write("other.py", "print(int(input()) - 1, 1)")
        .write("half.py", "print(input(), 0)");
    scratch
}

fn testlib_checker(full: &str, half: &str) -> String {
    format!(
        "import sys\na, b = map(int, open(sys.argv[2]).read().split())\n\
         if a + b != int(open(sys.argv[1]).read()): sys.exit(1)\n\
         words, status = {full} if min(a, b) > 0 else {half}\n\
         print(words, file=sys.stderr)\nsys.exit(status)"
    )
}

fn kattis_validator(file: &str, full: &str, half: &str) -> String {
    format!(
        "import sys\nwords = sys.stdin.read().split()\n\
         if len(words) != 2 or sum(map(int, words)) != int(open(sys.argv[1]).read()): sys.exit(43)\n\
         open(sys.argv[3] + '{file}', 'w').write('{half}' if '0' in words else '{full}')\nsys.exit(42)"
    )
}

#[track_caller]
fn assert_half_is_blamed(scratch: &Scratch, problem: &str, reason: &str) {
    scratch
        .run(&format!("check {problem} other.py --cases 2"))
        .exits(0);
    scratch
        .run(&format!(
            "check {problem} half.py --cases 2 --shrink-time 0.1"
        ))
        .exits(1)
        .prints(reason);
}

#[test]
fn testlibs_points_must_match_the_trusted_programs() {
    for (full, half, reason) in [
        (
            "('points 1.5 fine', 7)",
            "('points 0.5', 7)",
            "0.5, and a right output earns a score of 1.5",
        ),
        (
            "('ok', 0)",
            "('partially correct (0) meh', 0)",
            "a right output earns the full score",
        ),
    ] {
        let scratch = splits();
        scratch.write("check.py", testlib_checker(full, half));
        assert_half_is_blamed(&scratch, "p --checker check.py", reason);
    }
}

#[test]
fn a_hundred_per_cent_is_polygons_full_score() {
    let scratch = splits();
    scratch
        .write(
            "q/problem.xml",
            "<problem><judging treat-points-from-checker-as-percent='true'><testset><test-count>1</test-count></testset></judging>\
             <checker><source path='check.py'/></checker></problem>",
        )
        .write("q/check.py", testlib_checker("('points 100', 7)", "('points 50', 7)"))
        .write("q/tests/01", "5\n")
        .write("q/tests/01.a", "2 3\n");
    assert_half_is_blamed(&scratch, "q", "50, and a right output earns the full score");
}

#[test]
fn kattis_scores_count_in_scoring_problems_whichever_way_is_better() {
    for (settings, validator, reason) in [
        (
            "type: scoring\ngrading: {objective: min}",
            kattis_validator("score.txt", "3", "8"),
            "a score of 8",
        ),
        (
            "type: [scoring]",
            kattis_validator("score_multiplier.txt", "1.0", "0.25"),
            "0.25 of the full score",
        ),
    ] {
        let scratch = splits();
        scratch
            .write("p/problem.yaml", settings)
            .write("p/output_validator/v.py", validator);
        assert_half_is_blamed(&scratch, "p", reason);
    }
    let scratch = splits();
    scratch.write(
        "p/output_validator/v.py",
        kattis_validator("score.txt", "9", "many"),
    );
    scratch.run("check p half.py --cases 1").exits(0);
    scratch
        .write("p/problem.yaml", "type: scoring")
        .run("check p half.py --cases 1")
        .exits(3)
        .complains("score.txt holds no number");
}

#[test]
fn a_partially_accepted_submission_must_earn_something_and_not_all() {
    let scratch = splits();
    scratch
        .write("p/problem.yaml", "type: scoring")
        .write(
            "p/output_validator/v.py",
            kattis_validator("score.txt", "100", "50"),
        )
        // No output, so the trusted program alone shows what can be earned.
        .write("p/data/secret/1.in", "5\n")
        .write("p/data/secret/1.ans", "possible\n");
    for (name, program) in [
        ("all", "print(2, 3)"),
        ("half", "print(5, 0)"),
        ("none", "print(1)"),
    ] {
        scratch.write(
            &format!("p/submissions/partially_accepted/{name}.py"),
            program,
        );
    }
    assert_eq!(
        scratch.run("audit p --json").exits(1).findings(),
        [
            "partially_accepted/all.py: the tests let it through",
            "partially_accepted/none.py: no test gives it the verdict that it must get"
        ]
    );
}
