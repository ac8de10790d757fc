//! The trusted program and the checker may be the ones that are wrong.

use crate::support::{SUM, sums};

#[test]
fn state_that_leaks_in_the_trusted_program_blames_nobody() {
    let scratch = sums();
    scratch.write("leaky.py", "import math\ninput()\nmath.total = getattr(math, 'total', 0) + sum(map(int, input().split()))\nprint(math.total)");
    scratch
        .run("check sum.ctd right.py --trusted leaky.py --cases 100")
        .exits(0);
    scratch
        .run("check sum.ctd wrong.py --trusted leaky.py")
        .exits(1)
        .prints("0 0 0 1");
}

#[test]
fn a_trusted_program_that_wavers_or_fails_a_test_is_refused() {
    let scratch = sums();
    scratch
        .write("random.py", "import os\nprint(os.getpid())")
        .write("off.py", SUM.replace("print(", "print(1 + "));
    scratch
        .run("check sum.ctd right.py --trusted random.py")
        .exits(3)
        .complains("in another");
    scratch.write("t/1.in", "1\n7\n").write("t/1.out", "7\n");
    scratch
        .run("check sum.ctd right.py --trusted off.py --tests t")
        .exits(3)
        .complains("the trusted program fails t/1.in");
}

#[test]
fn a_program_is_not_compared_with_itself() {
    let scratch = sums();
    scratch
        .run("check sum.ctd wrong.py --trusted ./wrong.py")
        .exits(2)
        .complains("with itself");
    scratch.write("p/input_validators/v.ctd", scratch.read("sum.ctd"));
    scratch
        .write("p/submissions/accepted/a.py", scratch.read("wrong.py"))
        .write("p/submissions/accepted/b.py", SUM);
    for tested in ["p/submissions/accepted/a.py", "wrong.py"] {
        scratch
            .run(&format!("check p {tested}"))
            .exits(1)
            .prints("accepted/b.py");
    }
}

#[test]
fn a_checker_is_probed_and_then_judges_every_output() {
    let scratch = sums();
    let check = |checker: &str, tested: &str| {
        scratch.write("checker.py", checker).run(&format!(
            "check sum.ctd {tested} --trusted ok.py --checker checker.py --cases 10"
        ))
    };
    check("pass", "wrong.py")
        .exits(3)
        .complains("accepts an empty answer");
    check("exit(1)", "right.py")
        .exits(3)
        .complains("refuses the trusted program's own answer");
    scratch.write("padded.py", format!("print()\n{SUM}"));
    let exact = "import sys\nif open(sys.argv[2]).read() != open(sys.argv[3]).read(): ";
    for refusal in [
        "exit(1)",
        "exit(2)",
        "exit(4)",
        "exit(7)",
        "exit(8)",
        "print('partially correct', file=sys.stderr); exit(50)",
    ] {
        check(&format!("{exact}{refusal}"), "padded.py").exits(1);
    }
    check(&format!("{exact}exit(3)"), "padded.py")
        .exits(3)
        .complains("checker failed");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_checker_finds_testlib_where_packages_keep_it() {
    let scratch = sums();
    scratch.write("a/b/checker.cpp", "#include \"testlib.h\"\nint main(int, char** files) { return first(files[2]) != first(files[3]); }");
    let check = "check sum.ctd right.py --trusted ok.py --checker a/b/checker.cpp --cases 10";
    scratch.run(check).exits(3).complains("needs testlib.h");
    scratch.write("a/third_party/testlib/testlib.h", "#include <cstdio>\nlong first(char* path) { long n = -1; fscanf(fopen(path, \"r\"), \"%ld\", &n); return n; }");
    scratch.run(check).exits(0);
}

#[test]
fn a_checker_that_fails_while_shrinking_costs_no_counterexample() {
    let checker = "import sys\ntest, mine, right = (open(name).read().split() for name in sys.argv[1:4])\nsys.exit(3 if len(test) < 5 else mine != right)";
    let scratch = crate::support::sums();
    scratch
        .write("checker.py", checker)
        .write("five.in", "5\n0 0 0 0 1\n")
        .write(
            "sum.ctd",
            "INT(1,9,n) NEWLINE REP(n,SPACE) INT(0,1) END NEWLINE",
        );
    scratch.run("check sum.ctd wrong.py --trusted ok.py --checker checker.py --input five.in --shrink-time 5").exits(1).prints("a candidate was passed over");
}
