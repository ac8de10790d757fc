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
        .complains("no source for its interactor");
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

#[test]
fn testcase_ac_minds_spaces_and_reads_its_names_and_metadata_as_it_does() {
    let scratch = folder(&[
        ("correct_kim.outlaw.py", "print(input(), 0)"),
        ("testcase_1.txt", "1\n"),
        ("metadata.yaml", "isSpecialJudge: off"),
    ]);
    let check = |printed: &str| {
        scratch
            .write("my.py", format!("print({printed:?})"))
            .run("check all/boj/77 my.py")
    };
    check("1\n0 ").exits(0).prints("2 s, 256 MB");
    check("1  0").exits(1).prints("only spacing differs");
    for (metadata, why) in [
        ("isSpecialJudge: Yes", "several right answers"),
        ("isSpecialJudge: 1", "true or false"),
        ("timelimitMs: 1000", "`timelimitMs`"),
    ] {
        scratch.write("all/boj/77/metadata.yaml", metadata);
        check("1 0").exits(2).complains(why);
    }
}

#[test]
fn only_baekjoons_problems_allow_slower_languages_more() {
    let scratch = sums();
    scratch.write("my.py", "room = b'x' * (80 << 20)\nprint(1)");
    for (folder, link, code) in [
        ("boj/1", "", 0),
        ("koi/1", "", 1),
        ("copy", "https://www.acmicpc.net/problem/1", 0),
    ] {
        scratch
            .write(
                &format!("{folder}/metadata.yaml"),
                format!("memoryLimitMb: 64\nexternalLink: '{link}'"),
            )
            .write(&format!("{folder}/1.in"), "1\n")
            .write(&format!("{folder}/1.out"), "1\n")
            .run(&format!("check {folder} my.py"))
            .exits(code);
    }
}

#[test]
#[ignore = "needs g++"]
fn library_checkers_headers_are_reached_through_others() {
    let scratch = folder(&[
        (
            "info.toml",
            "[[tests]]\nname = 'large.cpp'\nnumber = 1\n[params]\nMOST = 7",
        ),
        (
            "gen/own.h",
            "#include \"../params.h\"\n#include \"twice.h\"",
        ),
        (
            "gen/large.cpp",
            "#include <cstdio>\n#include \"own.h\"\nint main() { printf(\"1\\n%lld\\n\", TWICE(MOST)); }",
        ),
    ]);
    scratch
        .write("all/common/twice.h", "#define TWICE(x) (2 * x)")
        .write("zero.py", "print(0)")
        .run("check all/boj/77 zero.py --trusted ok.py")
        .exits(1)
        .prints("expected  14");
    for (info, why) in [
        ("timelimit = '2 s'", "timelimit must be"),
        ("interactor = 'i.cpp'", "`interactor`"),
    ] {
        scratch
            .write("all/boj/77/info.toml", info)
            .run("check all/boj/77 zero.py")
            .exits(2)
            .complains(why);
    }
}

#[test]
fn polygons_testsets_all_count_whatever_their_line_ends() {
    let xml = |more: &str| {
        format!(
            "<problem><judging><testset name='pretests'><input-path-pattern>pre/%d</input-path-pattern><answer-path-pattern>pre/%d.a</answer-path-pattern><tests><test/></tests></testset>\
         <testset name='tests'><tests><test group='easy'/><test group='hard'/></tests></testset></judging>\
         <validator><source path='val.py'/></validator>\
         <solution tag='main'><source path='main.py'/></solution>{more}</problem>"
        )
    };
    let tagged = "<solution tag='rejected'><source path='short.py'/><extra-tags><extra-tag group='hard' tag='accepted'/></extra-tags></solution>";
    let scratch = folder(&[
        ("problem.xml", &xml(tagged)),
        (
            "val.py",
            "import sys\nsys.exit(b'\\r' in sys.stdin.buffer.read() or (sys.argv[2] == 'pretests') != (len(sys.argv) == 3))",
        ),
        ("main.py", "import sys\nprint(len(sys.stdin.buffer.read()))"),
        ("short.py", "print(2)"),
        ("pre/1", "123\r\n"),
        ("pre/1.a", "4\r\n"),
        ("tests/01", "1\r\n"),
        ("tests/01.a", "2\r\n"),
        ("tests/02", "12\r\n"),
        ("tests/02.a", "3\r\n"),
    ]);
    scratch
        .write("my.py", "print(min(len(input()) + 1, 3))")
        .run("check all/boj/77 my.py --cases 0")
        .exits(1)
        .prints("pre/1 shows it");
    let audit = scratch.run("audit all/boj/77 --cases 1 --json").exits(1);
    assert_eq!(
        audit.findings(),
        ["short.py: it fails in a way that is not permitted"]
    );
    assert_eq!(
        audit.json()["folders"][0]["illegal_tests"],
        serde_json::json!([])
    );
    for (more, why) in [
        (
            "<file><assets><asset name='solution'/></assets></file>",
            "grader",
        ),
        ("<scorer/>", "scorer"),
        ("<judging run-count='3'/>", "more than twice"),
        ("<solution tag='good'/>", "`good`"),
    ] {
        scratch
            .write("all/boj/77/problem.xml", xml(more))
            .run("check all/boj/77 my.py")
            .exits(2)
            .complains(why);
    }
}
