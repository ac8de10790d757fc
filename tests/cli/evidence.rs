//! An AC needs evidence, and says what it covers.

use crate::support::{SUM, SUM_FORMAT, Scratch, eventually, processes_under, sums, values};

#[test]
fn a_trusted_program_that_never_prints_supports_no_verdict() {
    let scratch = sums();
    scratch
        .write("silent.py", "def main(): print(1)")
        .write("mute.py", "pass");
    for tested in ["mute.py", "right.py"] {
        scratch
            .run(&format!(
                "check sum.ctd {tested} --trusted silent.py --cases 40"
            ))
            .exits(3)
            .complains("never prints");
    }
    scratch.write("seldom.py", "if int(input()) > 5: print(1)");
    scratch
        .run("check sum.ctd right.py --trusted seldom.py")
        .exits(1);
}

#[test]
fn repeats_are_not_counted_and_end_the_search() {
    let scratch = sums();
    scratch.write("three.ctd", "STRING(\"1\") NEWLINE INT(1,3) NEWLINE");
    let report = scratch
        .run("check three.ctd right.py --trusted ok.py --time 600 --json")
        .exits(0)
        .json();
    assert_eq!(report["cases"], 3);
    assert!(
        report["covered"]
            .as_str()
            .unwrap()
            .contains("only repeats came, reaching all 2 limits"),
        "{report}"
    );
    scratch.write("gen.py", "print('1\\n5')");
    scratch
        .run("check gen.py wrong.py --trusted ok.py")
        .exits(2)
        .complains("ignores its seed");
}

#[test]
fn a_trusted_program_that_answers_only_the_least_case_supports_no_ac() {
    let scratch = sums();
    scratch.write(
        "hangs.py",
        SUM.replace(
            "input()\n",
            "if int(input()) > 1: __import__('time').sleep(99)\n",
        ),
    );
    scratch
        .run("check sum.ctd wrong.py --trusted hangs.py --time 3 --seed 1")
        .exits(3)
        .complains("nothing beyond 2 values");
    scratch
        .write("late.py", format!("__import__('time').sleep(1.3)\n{SUM}"))
        .write("big.in", "4\n0 0 0 1\n");
    scratch
        .run("check sum.ctd wrong.py --trusted late.py --input big.in --shrink-time 0.1")
        .exits(1);
}

#[test]
fn a_slow_command_meets_every_limit_on_the_default_budget() {
    let scratch = sums();
    scratch.write("sum.ctd", SUM_FORMAT.replace("1000", "30000"));
    scratch.write("limit.sh", "read n; sleep 0.1; [ $n = 30000 ] && exit 1; read -a a; s=0; for x in ${a[@]}; do s=$((s ^ x)); done; echo $s");
    scratch.write(
        "xor.py",
        "input()\ns = 0\nfor x in input().split(): s ^= int(x)\nprint(s)",
    );
    let report = scratch
        .run("check sum.ctd -c 'bash limit.sh' --trusted xor.py --seed 1 --shrink-time 0.1 --json")
        .exits(1)
        .json();
    assert_eq!(values(&report["failure"]), 30_001);
}

#[test]
fn an_ac_lists_the_limits_that_it_did_not_reach() {
    let report = sums()
        .run("check sum.ctd right.py --trusted ok.py --cases 5 --seed 1 --json")
        .exits(0)
        .json();
    assert!(
        report["not_covered"]
            .as_array()
            .unwrap()
            .contains(&"the greatest n (line 1)".into()),
        "{report}"
    );
    let report = sums()
        .run("check sum.ctd right.py --trusted ok.py --cases 700 --seed 1 --json")
        .exits(0)
        .json();
    assert_eq!(report["not_covered"], serde_json::json!([]));
}

#[test]
fn equal_values_are_tried_at_once() {
    let scratch = Scratch::new();
    scratch
        .write("pair.ctd", "INT(1,10^9,a) SPACE INT(1,10^9,b) NEWLINE")
        .write("ok.py", "print(max(map(int, input().split())))");
    scratch.write(
        "tie.py",
        "a, b = map(int, input().split())\nprint(a * (a > b) + b * (b > a) + (a == b == 1))",
    );
    for seed in 1..6 {
        scratch
            .run(&format!(
                "check pair.ctd tie.py --trusted ok.py --cases 64 --seed {seed} --out {seed}"
            ))
            .exits(1)
            .prints("\n2 2\n");
    }
}

#[test]
fn gen_prints_the_case_that_check_ran() {
    let scratch = sums();
    scratch.write(
        "picky.py",
        SUM.replace("input()\n", "assert int(input()) < 30\n"),
    );
    let report = scratch
        .run("check sum.ctd picky.py --trusted ok.py --seed 5 --shrink-time 0.000001 --json")
        .exits(1)
        .json();
    let case = scratch
        .run(&format!(
            "gen sum.ctd --seed 5 --index {}",
            report["failure"]["case"]
        ))
        .exits(0)
        .stdout;
    assert_eq!(report["failure"]["input"], case);
}

#[test]
fn ctrl_c_gives_no_verdict() {
    let scratch = sums();
    let mut command = scratch.command("check sum.ctd right.py --trusted ok.py --time 600 --json");
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    let child = command
        .env("TMPDIR", scratch.path("tmp"))
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    assert!(eventually(|| processes_under(&scratch.path("tmp")) > 1));
    std::process::Command::new("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    let report = crate::support::Ran::of(child.wait_with_output().unwrap())
        .exits(130)
        .json();
    assert!(
        report["verdict"].is_null() && report["interrupted"] == true,
        "{report}"
    );
}

#[test]
fn comparing_nothing_is_no_success() {
    let scratch = sums();
    scratch
        .run("diff discs --no-python --seed 1 --cases 2 --shard 3/3")
        .exits(2)
        .complains("shard is empty");
    scratch.write("loose.in", "1\n1\n");
    scratch
        .run("replay loose.in --problem sum.ctd --program right.py")
        .exits(2)
        .complains("nothing can be judged");
}

#[test]
fn a_stated_time_bounds_the_given_tests_too() {
    let scratch = sums();
    for test in 0..200 {
        scratch
            .write(&format!("t/{test}.in"), format!("1\n{test}\n"))
            .write(&format!("t/{test}.out"), test.to_string());
    }
    scratch.write("slow.py", format!("__import__('time').sleep(0.2)\n{SUM}"));
    scratch
        .run("check sum.ctd slow.py --tests t --time 0.5 -j 2")
        .exits(0)
        .prints("given inputs, the answer to any other input");
}
