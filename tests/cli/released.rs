//! What users stored with a release opens whole. Each folder of `tests/released` was written in a
//! folder named `/project`, and is never written again: `format-1` by commit 0096771, and the others
//! by the commit that they are named after.

use std::path::Path;

use crate::support::Scratch;

/// A copy of the folder, whose saved paths lead to the copy.
fn project(release: &str) -> Scratch {
    let (scratch, root) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let released = root.join("tests/released").join(release);
    let here = format!("\"{}", scratch.path("").canonicalize().unwrap().display());
    let entries = walkdir::WalkDir::new(&released).into_iter();
    for path in entries.map(|entry| entry.unwrap().into_path()) {
        if let Ok(text) = std::fs::read_to_string(&path) {
            let name = path.strip_prefix(&released).unwrap().to_str().unwrap();
            scratch.write(name, text.replace("\"/project", &here));
        }
    }
    scratch
}

#[test]
fn each_released_counterexample_still_fails_as_it_was_saved() {
    for (release, saved, of_sum) in [("format-1", 5, "in 3 cases"), ("0dd99c5", 4, "in 1 case")] {
        let scratch = project(release);
        let report = scratch.run("replay counterexamples --json").exits(1).json();
        let problems = report["problems"].as_array().unwrap().iter();
        let failures: Vec<_> = problems
            .flat_map(|problem| problem["failures"].as_array().unwrap())
            .collect();
        assert_eq!(failures.len(), saved, "{report}");
        for failure in failures {
            let input = failure["path"].as_str().unwrap();
            let saved: serde_json::Value =
                serde_json::from_str(&scratch.read(&input.replace(".in", ".json"))).unwrap();
            assert_eq!(failure["input"], scratch.read(input));
            assert_eq!(
                [&failure["verdict"], &failure["actual"]],
                [&saved["verdict"], &saved["actual"]]
            );
        }
        for program in ["wrong.py", "crashes.py"] {
            scratch.write(program, scratch.read("right.py"));
        }
        let mended = scratch.run("replay counterexamples/sum");
        mended.exits(0).prints(of_sum);
    }
}

#[test]
fn a_released_draft_is_still_a_format() {
    let scratch = project("0dd99c5");
    let draft = "counterexamples/project/draft-1493b1.ctd";
    let legal = scratch.run(&format!("validate {draft} samples/1.in"));
    legal.exits(0);
    scratch.write("large.in", "1\n1001\n");
    scratch.run(&format!("validate {draft} large.in")).exits(2);
}

#[test]
fn released_shards_merge_into_what_the_release_made_of_them() {
    for (release, commands) in [
        ("format-1", &["diff", "exhaust"][..]),
        ("0dd99c5", &["diff", "exhaust", "audit"]),
    ] {
        let scratch = project(release);
        for &command in commands {
            let merged = scratch.run(&format!(
                "merge reports/{command}-1.json reports/{command}-2.json --json"
            ));
            let released = scratch.read(&format!("reports/{command}-merged.json"));
            let status = i32::from(command != "exhaust");
            assert_eq!(merged.exits(status).stdout, released);
        }
    }
}
