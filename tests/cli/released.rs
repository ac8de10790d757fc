//! What users stored with a release opens whole. `tests/released/format-1` was written by commit
//! 0096771 in a folder named `/project`, and is never written again.

use std::path::Path;

use crate::support::Scratch;

/// A copy of the folder, whose saved paths lead to the copy.
fn project() -> Scratch {
    let (scratch, root) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let released = root.join("tests/released/format-1");
    let here = scratch.path("").canonicalize().unwrap();
    let entries = walkdir::WalkDir::new(&released).into_iter();
    for path in entries.map(|entry| entry.unwrap().into_path()) {
        if let Ok(text) = std::fs::read_to_string(&path) {
            let name = path.strip_prefix(&released).unwrap().to_str().unwrap();
            scratch.write(name, text.replace("/project", here.to_str().unwrap()));
        }
    }
    scratch
}

#[test]
fn each_released_counterexample_still_fails_as_it_was_saved() {
    let scratch = project();
    let report = scratch.run("replay counterexamples --json").exits(1).json();
    let problems = report["problems"].as_array().unwrap().iter();
    let failures: Vec<_> = problems
        .flat_map(|problem| problem["failures"].as_array().unwrap())
        .collect();
    assert_eq!(failures.len(), 5, "{report}");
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
    scratch
        .run("replay counterexamples/sum")
        .exits(0)
        .prints("in 3 cases");
}

#[test]
fn released_shards_merge_into_what_the_release_made_of_them() {
    let scratch = project();
    for command in ["diff", "exhaust"] {
        let merged = scratch.run(&format!(
            "merge reports/{command}-1.json reports/{command}-2.json --json"
        ));
        let released = scratch.read(&format!("reports/{command}-merged.json"));
        assert_eq!(merged.exits(i32::from(command == "diff")).stdout, released);
    }
}
