//! The layouts of testcase.ac, Library Checker and Polygon.

use crate::support::{FOUR_NUMBERS, Ran, SHORT_SUM, SUM, SUM_READS, Scratch, sums, validator};

const SUM_CPP: &str = "#include <cstdio>\nint main() { long long n, x, s = 0; scanf(\"%lld\", &n); while (scanf(\"%lld\", &x) == 1) s += x; printf(\"%lld\\n\", s); }";

fn folder(files: &[(&str, &str)]) -> Scratch {
    let scratch = sums();
    for (name, text) in files {
        scratch.write(&format!("all/boj/77/{name}"), text);
    }
    scratch
}

/// The wrong submission gets past the tests, until `--add` has written one that stops it.
fn assert_add_closes_the_gap(scratch: &Scratch) {
    let audit = |flags| scratch.run(&format!("audit all/boj/77 --seed 1 --cases 100 {flags}"));
    audit("--add")
        .exits(1)
        .prints("the tests let it through")
        .prints("added");
    audit("").exits(0).prints("no finding");
}

#[test]
#[ignore = "needs g++"]
fn testcase_ac_folders_open_by_path_and_by_number() {
    let scratch = folder(&[
        ("validator.cpp", &validator(SUM_READS)),
        ("correct_1.py", SUM),
        ("rejected_1.py", SHORT_SUM),
        ("sample_1.in", "2\n3 4\n"),
        ("sample_1.out", "7\n"),
        (
            "generator_1.py",
            "import sys\nprint(2)\nprint(777, 123456 + int(sys.argv[1]) % 50 * 1000)",
        ),
        ("metadata.yaml", "timeLimitMs: 2000\nmemoryLimitMb: 256\n"),
    ]);
    let by_number = scratch
        .command("check 77 wrong.py --seed 1")
        .env("BANRYE_PROBLEMS", scratch.path("all"))
        .output();
    Ran::of(by_number.unwrap())
        .exits(1)
        .prints(FOUR_NUMBERS)
        .prints("no test shows it")
        .prints("testcase.ac layout, with validator.cpp, 1 test, 1 generator, 2 s, 256 MB");
    scratch
        .run("check 77 wrong.py")
        .exits(2)
        .complains("BANRYE_PROBLEMS");
    scratch
        .write("zero.py", "print(0)")
        .run("check all/boj/77 zero.py --out other")
        .exits(1)
        .prints("sample_1.in shows it");
    let only_the_generators = "import zlib\ninput()\na = input().split()\nprint(sum(map(int, a)) + (zlib.crc32((a[0] + a[-1][-3:]).encode()) == zlib.crc32(b'777' b'456')))";
    scratch
        .write("rare.py", only_the_generators)
        .run("check all/boj/77 rare.py --seed 1 --out third")
        .exits(1)
        .prints("777 ");
    assert_add_closes_the_gap(&scratch);
}

#[test]
#[ignore = "needs g++"]
fn library_checker_folders_get_their_parameters_and_generated_tests() {
    let scratch = folder(&[
        (
            "info.toml",
            "timelimit = 5.0\n[[tests]]\nname = 'small.cpp'\nnumber = 2\n[[solutions]]\nname = 'short.py'\nexpect = 'WA'\n[params]\nN_MAX = 1_000\n",
        ),
        (
            "verifier.cpp",
            &format!(
                "#include \"params.h\"\n{}",
                validator(&SUM_READS.replace("1, 1000,", "1, N_MAX,"))
            ),
        ),
        (
            "gen/small.cpp",
            "#include <cstdio>\n#include \"../params.h\"\nint main(int, char **v) { printf(\"2\\n%s %lld\\n\", v[1], N_MAX); }",
        ),
        ("sol/correct.cpp", SUM_CPP),
        ("sol/short.py", SHORT_SUM),
    ]);
    scratch
        .run("check all/boj/77 wrong.py --seed 1")
        .exits(1)
        .prints(FOUR_NUMBERS)
        .prints("passes 2 given tests");
    scratch
        .write("zero.py", "print(0)")
        .run("check all/boj/77 zero.py --out other")
        .exits(1)
        .prints("small_00.in shows it");
    assert_add_closes_the_gap(&scratch);
}

const PROBLEM_XML: &str = r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual"/></tests></testset></judging>
<assets><checker><source path="files/check.py"/></checker><validators><validator><source path="files/val.cpp"/></validator></validators>
<solutions><solution tag="wrong-answer"><source path="solutions/short.py"/></solution><solution tag="main"><source path="solutions/main.py"/></solution></solutions></assets></problem>"#;

#[test]
#[ignore = "needs g++"]
fn polygon_packages_bring_their_checker_and_tags() {
    let scratch = folder(&[
        ("problem.xml", PROBLEM_XML),
        ("files/val.cpp", &validator(SUM_READS)),
        (
            "files/check.py",
            "import sys\nmine, right = (open(name).read().split()[:1] for name in sys.argv[2:4])\nsys.exit(mine != right)",
        ),
        ("solutions/main.py", SUM),
        ("solutions/short.py", SHORT_SUM),
        ("tests/01", "2\n3 4\n"),
        ("tests/01.a", "7\n"),
    ]);
    scratch
        .write("chatty.py", format!("{SUM}print('done')"))
        .run("check all/boj/77 chatty.py --cases 10")
        .exits(0)
        .prints("Polygon layout");
    assert_add_closes_the_gap(&scratch);
    scratch
        .write(
            "all/boj/77/problem.xml",
            PROBLEM_XML.replace("<assets>", "<assets><interactor/>"),
        )
        .run("check all/boj/77 wrong.py")
        .exits(2)
        .complains("interactive");
}

#[test]
fn testcase_acs_checkers_see_no_white_space_at_the_end_of_a_line() {
    let exact = "import sys\nmine, right = (open(name).read() for name in sys.argv[2:4])\nsys.exit(mine != right or mine != mine.rstrip())";
    let scratch = folder(&[
        ("input.ctd", crate::support::SUM_FORMAT),
        ("correct_1.py", SUM),
        ("checker.py", exact),
    ]);
    scratch.write(
        "spaced.py",
        format!("{}, ' \\n')", SUM.trim_end().strip_suffix(')').unwrap()),
    );
    scratch.run("check all/boj/77 spaced.py --cases 5").exits(0);
    scratch
        .run("check all/boj/77 wrong.py --seed 1 --shrink-time 0.1")
        .exits(1);
}
