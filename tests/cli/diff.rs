//! `diff` and `replay`.

use std::process::{Command, Stdio};

use crate::support::{DISCS_PY, Ran, Scratch, edited, eventually, processes_under, values};

fn floored_post(scratch: &Scratch) {
    scratch.post(&edited(DISCS_PY, ") / len(board)", ") // len(board)"));
}

#[test]
fn the_three_agree_without_any_environment() {
    let scratch = Scratch::new();
    let output = scratch
        .command("diff --cases 40 --seed 1 --json")
        .env_clear()
        .output()
        .unwrap();
    let report = Ran::of(output).exits(0).json();
    assert_eq!(
        (report["format"].as_u64(), report["seed"].as_u64()),
        (Some(1), Some(1))
    );
    let problems = report["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 3);
    for problem in problems {
        assert_eq!(problem["python"], "bundled");
        assert_eq!([&problem["cases"], &problem["python_cases"]], [40, 40]);
    }
}

#[test]
fn the_digest_depends_on_the_seed_and_not_on_the_jobs() {
    let digest = |options: &str| {
        let report = Scratch::new()
            .run(&format!(
                "diff blocks --no-python --cases 200 --json {options}"
            ))
            .exits(0)
            .json();
        report["problems"][0]["digest"].clone()
    };
    assert_eq!(digest("--seed 1 -j 1"), digest("--seed 1 -j 3"));
    assert_ne!(digest("--seed 1"), digest("--seed 2"));
}

#[test]
fn a_file_that_has_a_problems_name_does_not_hide_the_problem() {
    let scratch = Scratch::new();
    scratch.write("discs", "");
    scratch
        .run("diff discs --no-python --cases 5")
        .exits(0)
        .prints("none through Python");
}

#[test]
fn leaving_python_out_is_reported() {
    Scratch::new()
        .run("diff discs --no-python --cases 5")
        .exits(0)
        .prints("none through Python");
}

#[test]
fn a_floored_mean_is_reported_once_shrunk_saved_and_replayed() {
    let scratch = Scratch::new();
    floored_post(&scratch);
    let report = scratch
        .run("diff discs --posts posts --cases 60 --seed 3 --json")
        .exits(1)
        .json();
    let problem = &report["problems"][0];
    assert_eq!(
        (&problem["python"], &problem["post"]["original"]),
        (&"post".into(), &false.into())
    );
    let [failure] = &problem["failures"].as_array().unwrap()[..] else {
        panic!("{problem}")
    };
    assert_eq!([&failure["program"], &failure["verdict"]], ["python", "WA"]);
    assert!(failure["hits"].as_u64() > Some(1));
    assert_eq!(values(failure), 10);
    let path = failure["path"].as_str().unwrap();
    assert_eq!(scratch.read(path), failure["input"]);
    assert_eq!(
        scratch.read(&path.replace(".in", ".out")),
        failure["expected"]
    );
    assert_eq!(scratch.files_in("counterexamples/discs"), 3);

    let replay = failure["replay"]
        .as_str()
        .unwrap()
        .strip_prefix("banrye ")
        .unwrap();
    scratch.run(replay).exits(1).prints("python is outvoted");
    scratch.run("replay counterexamples").exits(1);
    scratch
        .post(DISCS_PY)
        .run(replay)
        .exits(0)
        .prints("no disagreement in 1 case");
}

#[test]
fn a_hang_a_crash_and_an_exit_are_verdicts_and_the_run_goes_on() {
    let scratch = Scratch::new();
    let faults = "    import os\n    if (n, m) == (2, 3): os._exit(0)\n    if (n, m) == (3, 2): os.abort()\n    \
                  while (n, m, turns) == (3, 3, 1): pass\n    board = {(disc, place): next";
    scratch.post(&edited(
        DISCS_PY,
        "    board = {(disc, place): next",
        faults,
    ));
    let report = scratch
        .run("diff discs --posts posts --cases 250 --seed 1 --json")
        .exits(1)
        .json();
    let problem = &report["problems"][0];
    let found: Vec<_> = problem["failures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|f| (f["verdict"].as_str().unwrap(), values(f)))
        .collect();
    assert_eq!(found, [("WA", 12), ("RE", 12), ("TLE", 15)]);
    assert_eq!([&problem["cases"], &problem["python_skipped"]], [250, 0]);
}

#[test]
fn a_stalled_python_does_not_hold_up_the_others_and_is_reported() {
    let scratch = Scratch::new();
    scratch.post(&format!("import time\ntime.sleep(1.2)\n{DISCS_PY}"));
    let report = scratch
        .run("diff discs --posts posts --time 1 -j 1 --json")
        .exits(0)
        .json();
    let problem = &report["problems"][0];
    assert!(problem["cases"].as_u64() > Some(19), "{problem}");
    assert!(problem["python_skipped"].as_u64() > Some(0), "{problem}");
}

#[test]
fn a_missing_or_empty_post_is_a_wrong_call() {
    let scratch = Scratch::new();
    scratch
        .run("diff --posts nowhere")
        .exits(2)
        .complains("cannot read nowhere");
    scratch
        .post(DISCS_PY)
        .run("diff tower --posts posts")
        .exits(2)
        .complains("no post about tower");
    scratch
        .post("")
        .run("diff discs --posts posts")
        .exits(2)
        .complains("holds no Python program");
    scratch
        .post("print(input()\nx = (")
        .run("diff discs --posts posts")
        .exits(2)
        .complains("SyntaxError");
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_shown() {
    let scratch = Scratch::new();
    floored_post(&scratch);
    scratch.write("blocked", "a file");
    let ran = scratch
        .run("diff discs --posts posts --cases 30 --seed 3 --out blocked")
        .exits(3);
    ran.complains("cannot write blocked")
        .prints("input (10 values)");
    assert_eq!(scratch.read("blocked"), "a file");
}

#[test]
fn no_process_outlives_ctrl_c_or_a_kill() {
    for signal in ["-INT", "-KILL"] {
        let scratch = Scratch::new();
        scratch
            .write("tmp/.keep", "")
            .post("open('started', 'w').close()\nwhile True:\n    pass");
        let mut command = scratch.command("diff discs --posts posts --time 60 --seed 1");
        let child = command
            .env("TMPDIR", scratch.path("tmp"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let folders = || std::fs::read_dir(scratch.path("tmp")).unwrap().flatten();
        assert!(eventually(
            || folders().any(|folder| folder.path().join("started").exists())
        ));
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert!(eventually(|| processes_under(&scratch.path("tmp")) == 0));
        if signal == "-INT" {
            Ran::of(output)
                .exits(130)
                .prints("interrupted")
                .prints("seed 1");
            assert_eq!(scratch.files_in("tmp"), 1);
        }
    }
}

#[test]
fn replay_holds_a_case_to_its_saved_answer_and_refuses_to_compare_nothing() {
    let scratch = Scratch::new();
    scratch
        .write("saved/a.in", "2 1\n1 1\n1 1\n")
        .write("saved/a.out", "16\n")
        .write("empty/note", "");
    scratch.run("replay saved").exits(0);
    scratch
        .write("saved/a.out", "15\n")
        .run("replay saved/a.in")
        .exits(1)
        .prints("saved answer");
    scratch
        .run("replay empty")
        .exits(2)
        .complains("nothing to replay");
    scratch
        .write("saved/a.json", r#"{"format": 2}"#)
        .run("replay saved")
        .exits(2)
        .complains("format 2");
}
