//! The self-test: in each language, by each executor and on each kind of problem, the right
//! program gets AC and the one with a planted fault never does.

use crate::support::Scratch;

/// Each adds up its numbers, but only the first `MOST`.
const PROGRAMS: [(&str, &str); 7] = [
    (
        "a.py",
        "input()\nprint(sum(map(int, input().split()[:MOST])))",
    ),
    (
        "a.c",
        "#include <stdio.h>\nint main() { int n, x, s = 0; scanf(\"%d\", &n); for (int i = 0; i < n && i < MOST; i++) scanf(\"%d\", &x), s += x; printf(\"%d\\n\", s); }",
    ),
    (
        "a.cpp",
        "#include <cstdio>\nint main() { int n, x, s = 0; std::scanf(\"%d\", &n); for (int i = 0; i < n && i < MOST; i++) std::scanf(\"%d\", &x), s += x; std::printf(\"%d\\n\", s); }",
    ),
    (
        "a.rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{}\", text.split_whitespace().skip(1).take(MOST).map(|x| x.parse::<i32>().unwrap()).sum::<i32>()); }",
    ),
    (
        "Main.java",
        "public class Main { public static void main(String[] a) { var in = new java.util.Scanner(System.in); int n = in.nextInt(), s = 0; for (int i = 0; i < n && i < MOST; i++) s += in.nextInt(); System.out.println(s); } }",
    ),
    (
        "a.js",
        "console.log(require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/).slice(1, 1 + MOST).reduce((s, x) => s + +x, 0));",
    ),
    (
        "a.sh",
        "read n; read line; s=0; i=0; for x in $line; do [ $((i += 1)) -le MOST ] && s=$((s + x)); done; echo $s",
    ),
];

const PROBLEMS: [&str; 5] = [
    "sum.ctd --trusted ok.py",
    "sum.ctd --trusted ok.py --checker checker.py",
    "sum.ctd --tests p/data",
    "gen.py --trusted ok.py",
    "p",
];

fn problems() -> Scratch {
    let scratch = Scratch::new();
    let right = "input()\nprint(sum(int(x) for x in input().split()))";
    for format in ["sum.ctd", "p/input_validators/sum.ctd"] {
        scratch.write(
            format,
            "INT(1,50,n) NEWLINE REP(n,SPACE) INT(1,1000) END NEWLINE",
        );
    }
    scratch
        .write("ok.py", right)
        .write("p/submissions/accepted/ok.py", right);
    scratch
        .write("p/data/secret/1.in", "3\n1 1 1\n")
        .write("p/data/secret/1.ans", "3\n");
    scratch.write(
        "gen.py",
        "import sys\nn = int(sys.argv[1]) % 40 + 1\nprint(n)\nprint(*range(1, n + 1))",
    );
    scratch.write("checker.py", "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())");
    scratch
}

#[test]
#[ignore = "needs compilers for C, C++, Rust and Java, and Node.js"]
fn right_programs_get_ac_and_planted_faults_never_do() {
    let scratch = problems();
    for (name, code) in PROGRAMS {
        for (folder, most, verdict) in [("right", "99", "AC"), ("wrong", "2", "WA")] {
            let path = format!("{folder}/{name}");
            scratch.write(&path, code.replace("MOST", most));
            let program = if name == "a.sh" {
                format!("-c 'sh {path}'")
            } else {
                path
            };
            for (nth, problem) in PROBLEMS.iter().enumerate() {
                let flags = format!(
                    "--cases 12 --seed 1 --shrink-time 0.05 --no-sanitize --out {name}{folder}{nth} --json"
                );
                let ran = scratch.run(&format!("check {problem} {program} {flags}"));
                assert!(
                    ran.stdout.contains(&format!("\"verdict\": \"{verdict}\"")),
                    "{problem} {program}: {}{}",
                    ran.stdout,
                    ran.stderr
                );
            }
        }
    }
}
