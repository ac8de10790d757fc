//! Faults beyond the trusted program's reach, and those that need no trusted program.

use serde_json::Value;

use crate::support::{SUM, Scratch, edited};

const LIST: &str = "INT(1,3000,n) NEWLINE REP(n,SPACE) INT(1,1000) END NEWLINE";
const TESTS: &str =
    "INT(1,9,t) NEWLINE REP(t) INT(1,9,n) NEWLINE REP(n,SPACE) INT(1,99) END NEWLINE END";
const REPEATS: &str = "seen = set()\nfor case in range(int(input())):\n    input()\n    seen.update(input().split())\n    print(f'Case #{case + 1}:', len(seen))\n";
const FLAGS: &str = "--tests samples --seed 1 --cases 150 --blind --json";

fn problem(format: &str, samples: &[[&str; 2]]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.ctd", format);
    for (nth, [input, answer]) in samples.iter().enumerate() {
        scratch
            .write(&format!("samples/{nth}.in"), input)
            .write(&format!("samples/{nth}.out"), answer);
    }
    scratch
}

fn sums() -> Scratch {
    problem(LIST, &[["2\n3 4\n", "7\n"], ["3\n1 2 6\n", "9\n"]])
}

#[track_caller]
fn checked(scratch: &Scratch, name: &str, program: &str, code: i32) -> Value {
    let ran = scratch
        .write(name, program)
        .run(&format!("check in.ctd {name} {FLAGS} --out {name}.found"));
    ran.exits(code).json()
}

#[track_caller]
fn replays(scratch: &Scratch, report: &Value, code: i32) {
    let path = report["failure"]["path"].as_str().unwrap();
    scratch.run(&format!("replay {path}")).exits(code);
}

#[test]
fn a_crash_beyond_a_brute_force_is_shrunk_saved_without_an_answer_and_tried_again() {
    let (scratch, short) = (
        sums(),
        edited(SUM, "input()\n", "a = [0] * 499\na[int(input()) - 1] = 1\n"),
    );
    scratch
        .write(
            "brute.py",
            edited(SUM, "input()\n", "assert int(input()) <= 20\n"),
        )
        .write("my.py", &short);
    let check = |more: &str| {
        scratch.run(&format!(
            "check in.ctd my.py --trusted brute.py --seed 1 --blind {more}"
        ))
    };
    let report = check("--cases 600 --hint-time 60 --json").exits(1).json();
    let failure = &report["failure"];
    assert!(failure["input"].as_str().unwrap().starts_with("500\n1 1 "));
    assert_eq!(
        (&failure["cause"], &failure["unanswered"]),
        (&"IndexError".into(), &true.into())
    );
    assert_eq!(report["repair"]["new"], "a = [0] * 3000");
    assert_eq!(scratch.files_in("counterexamples/in"), 2);
    replays(&scratch, &report, 1);
    check("--cases 1").exits(1).prints("unknown");

    scratch.write("my.py", SUM);
    replays(&scratch, &report, 0);
    let report = check("--cases 600 --json").exits(0).json();
    assert!(report["most_values"].as_u64() <= Some(21));
    assert_eq!(report["unanswered"]["most_values"], 3001);
}

#[test]
fn an_ac_with_no_trusted_program_says_what_it_rests_on() {
    let scratch = sums();
    scratch.write("my.py", SUM);
    let ran = scratch
        .run("check in.ctd my.py --tests samples --cases 40")
        .exits(0);
    ran.prints("no answer was compared beyond 2 given tests")
        .prints("40 inputs of up to")
        .prints("the form of the output");
    scratch
        .run("check in.ctd my.py --cases 40")
        .exits(2)
        .complains("no answer was compared");
    scratch.write(
        "my.py",
        edited(SUM, "input()\n", "1 // (int(input()) - 1)\n"),
    );
    scratch
        .run("check in.ctd my.py --cases 40")
        .exits(1)
        .prints("1\n1\n");
}

#[test]
fn an_output_that_is_missing_or_an_artefact_is_wrong_and_a_new_word_is_not() {
    let scratch = sums();
    let unless_one = |other: &str| {
        format!(
            "if input() != '1':\n    print(sum(map(int, input().split())))\nelse:\n    {other}\n"
        )
    };
    for other in ["pass", "print(float('inf'))"] {
        let report = checked(&scratch, "my.py", &unless_one(other), 1);
        assert_eq!(
            (&report["failure"]["input"], &report["failure"]["cause"]),
            (&"1\n1\n".into(), &"other form".into())
        );
        replays(&scratch, &report, 1);
    }
    checked(&scratch, "word.py", &unless_one("print('inf')"), 0);
}

#[test]
fn state_left_between_tests_is_found_and_a_reset_offered() {
    let scratch = problem(TESTS, &[["2\n1\n5\n2\n5 6\n", "Case #1: 1\nCase #2: 2\n"]]);
    scratch.write("my.py", REPEATS);
    let report = scratch
        .run(&format!("check in.ctd my.py {FLAGS} --hint-time 60"))
        .exits(1)
        .json();
    assert_eq!(report["failure"]["cause"], "leftover state");
    assert_eq!(
        report["failure"]["input"].as_str().unwrap().lines().count(),
        5
    );
    assert!(
        report["repair"]["new"]
            .as_str()
            .unwrap()
            .ends_with("\n    seen.clear()"),
        "{report}"
    );
    replays(&scratch, &report, 1);
    checked(
        &scratch,
        "ok.py",
        &edited(REPEATS, "    input()\n", "    input()\n    seen.clear()\n"),
        0,
    );
    // Here the sample shows that the answers are meant to build on one another.
    let scratch = problem(TESTS, &[["2\n1\n5\n1\n6\n", "Case #1: 1\nCase #2: 2\n"]]);
    checked(&scratch, "my.py", REPEATS, 0);
}

#[test]
fn an_answer_that_follows_the_order_of_a_set_is_unsteady() {
    let scratch = problem(
        "INT(1,9,n) NEWLINE REP(n) REGEX(\"[a-z]{1,5}\") NEWLINE END",
        &[["2\nab\nab\n", "ab\n"]],
    );
    let program = "print(*{input() for _ in range(int(input()))})\n";
    let report = checked(&scratch, "my.py", program, 1);
    assert_eq!(report["failure"]["cause"], "unsteady");
    replays(&scratch, &report, 1);
}

#[test]
fn a_checker_that_needs_no_answer_judges_by_itself() {
    let scratch = problem("INT(2,1000) NEWLINE", &[]);
    let checker = "import sys\nn, (a, b) = int(open(sys.argv[1]).read()), map(int, open(sys.argv[2]).read().split() or [0, 0])\nsys.exit(a + b != n)\n";
    let check = |program: &str| {
        scratch
            .write("check.py", checker)
            .write("my.py", program)
            .run("check in.ctd my.py --checker check.py --seed 1 --cases 12 --blind")
    };
    check("n = int(input())\nprint(1, n - 1)\n").exits(0);
    check("n = int(input())\nprint(n // 2, n // 2)\n")
        .exits(1)
        .prints("the checker refuses");
}

#[test]
fn a_path_from_the_root_comes_at_full_size_with_every_seed() {
    let scratch = problem(
        "INT(2,900,n) NEWLINE REPI(i,n-1,SPACE) INT(1,i+1) END NEWLINE INT(1,n) NEWLINE",
        &[],
    );
    let program = "n = int(input())\ndepth = [0, 0]\nfor parent in input().split():\n    depth.append(depth[int(parent)] + 1)\nassert (max(depth), input()) != (899, '1')\n";
    for seed in 1..=3 {
        let flags = format!("--seed {seed} --out {seed} --cases 700 --blind --shrink-time 0.01");
        scratch
            .write("my.py", program)
            .run(&format!("check in.ctd my.py {flags}"))
            .exits(1);
    }
}

#[test]
fn a_square_root_invites_the_integers_that_a_double_loses() {
    let scratch = problem("INT(1,10^18) NEWLINE", &[]);
    let program = "import math\nn = int(input())\nprint(int(n < 10**17 or n > 10**18 - 10**6 or int(math.sqrt(n)) == math.isqrt(n)))\n";
    scratch.write("ok.py", "print(1)\n").write("my.py", program);
    scratch
        .run("check in.ctd my.py --trusted ok.py --seed 1 --cases 400 --blind --shrink-time 0.01")
        .exits(1);
}

#[test]
fn a_dict_invites_keys_that_collide_and_the_report_says_so() {
    let scratch = problem(
        "INT(1,10^5,n) NEWLINE REP(n,SPACE) INT(1,10^9) END NEWLINE",
        &[],
    );
    // Each lookup is repeated, so that colliding keys take minutes and any others a moment.
    let program = "input()\nkeys = list(map(int, input().split()))\nseen = dict.fromkeys(keys, 1)\nprint(sum(map(seen.get, keys * 20)))\n";
    scratch
        .write("my.py", program)
        .run(
            "check in.ctd my.py --seed 1 --cases 700 --blind --tle 3 --no-hints --shrink-time 0.01",
        )
        .exits(1)
        .prints("chosen to collide");
}

#[test]
#[ignore = "needs gcc"]
fn other_builds_show_a_narrowing_and_a_value_that_was_never_set() {
    let scratch = problem("INT(1,10^9) SPACE INT(1,10^9) NEWLINE", &[["2 3\n", "6\n"]]);
    let product = "#include <stdio.h>\nint main() { long long a, b; scanf(\"%lld %lld\", &a, &b);\nint c = a * b;\nprintf(\"%d\\n\", c); }\n";
    let report = checked(&scratch, "narrow.c", product, 1);
    assert_eq!(report["failure"]["cause"], "overflow");
    replays(&scratch, &report, 1);
    let hash = edited(
        product,
        "int c = a * b;",
        "unsigned h = a * b; int c = h % 1000;",
    );
    let report = checked(&scratch, "hash.c", &hash, 0);
    assert!(
        report["unanswered"]["checks"]
            .to_string()
            .contains("wider integers")
    );
    let unset = edited(product, "int c = a * b;", "int c; if (a == 2) c = 6;");
    let report = checked(&scratch, "unset.c", &unset, 1);
    assert_eq!(
        (&report["verdict"], &report["failure"]["cause"]),
        (&"UB".into(), &"unsteady".into())
    );
}

#[test]
#[ignore = "needs gcc"]
fn nobody_is_blamed_by_an_answer_that_the_trusted_programs_sanitizer_objects_to() {
    let scratch = problem("INT(1,10^9) NEWLINE", &[]);
    let trusted =
        "#include <stdio.h>\nint main() { int a; scanf(\"%d\", &a); printf(\"%d\\n\", a * a); }\n";
    let check = |program: &str| {
        scratch
            .write("ok.c", trusted)
            .write("my.py", program)
            .run("check in.ctd my.py --trusted ok.c --seed 1 --cases 30 --blind")
    };
    check("print(int(input()) ** 2)\n")
        .exits(3)
        .prints("46341 * 46341")
        .complains("mend the trusted program");
    check("print(int(input()) * 2)\n").exits(1);
}

#[test]
#[ignore = "needs rustc and javac"]
fn rust_and_java_get_wider_integers_and_rust_gets_suspects() {
    let scratch = problem("INT(1,10^9) NEWLINE", &[["3\n", "9\n"]]);
    let rust = "fn main() {\n    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n    let mut square = n * n;\n    if n == 48_271 {\n        square = 0;\n    }\n    println!(\"{}\", square % 1009);\n}\n";
    assert_eq!(
        checked(&scratch, "my.rs", rust, 1)["failure"]["cause"],
        "overflow"
    );
    let java = "public class Main { public static void main(String[] words) {\nint n = new java.util.Scanner(System.in).nextInt();\nint square = n;\nsquare *= n;\nSystem.out.println(square); } }\n";
    assert_eq!(
        checked(&scratch, "Main.java", java, 1)["failure"]["cause"],
        "overflow"
    );

    scratch
        .write("wide.rs", edited(rust, "i32", "i64"))
        .write("ok.py", "print(int(input()) ** 2 % 1009)\n");
    let ran = scratch
        .run("check in.ctd wide.rs --trusted ok.py --seed 1 --cases 2000 --hint-time 60 --json");
    let report = ran.exits(1).json();
    assert_eq!(report["failure"]["input"], "48271\n");
    assert!(
        [4, 5].contains(&report["suspects"][0]["line"].as_u64().unwrap()),
        "{report}"
    );
}
