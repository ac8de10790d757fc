//! The command line that a `main` of one line gives.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::saved_inputs;

const CLIENT: &str = env!("CARGO_BIN_EXE_client");

/// What it prints on both streams, once it has ended with this status.
#[track_caller]
fn run(folder: &Path, bug: &str, words: &str, status: i32) -> String {
    let output = Command::new(CLIENT)
        .args(words.split(' '))
        .current_dir(folder)
        .env("BUG", bug)
        .output()
        .unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn shards_of_a_diff_merge_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (here, diff) = (folder.path(), "diff --seed 1 --cases 300 --json");
    for shard in 1..=2 {
        let report = run(here, "", &format!("{diff} --shard {shard}/2"), 0);
        std::fs::write(here.join(format!("{shard}.json")), report).unwrap();
    }
    let merged = json(&run(here, "", "merge 1.json 2.json --json", 0));
    assert_eq!(
        merged["problems"],
        json(&run(here, "", diff, 0))["problems"]
    );
    assert_eq!(merged["problems"][2]["cases"], 300);
}

#[test]
fn a_finding_is_reported_saved_and_replayed_until_it_is_fixed() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let report = json(&run(
        here,
        "one-way",
        "diff paths --seed 1 --cases 300 --json --junit out.xml",
        1,
    ));
    let failure = &report["problems"][0]["failures"][0];
    assert!(failure["hits"].as_u64() > Some(1));
    assert!(failure["replay"].as_str().unwrap().starts_with(CLIENT));
    assert!(
        std::fs::read_to_string(here.join("out.xml"))
            .unwrap()
            .contains("<failure")
    );
    assert_eq!(
        saved_inputs(&here.join("counterexamples")),
        ["2 1\n2 1 1\n"]
    );
    run(here, "one-way", "replay counterexamples", 1);
    assert!(run(here, "", "replay counterexamples", 0).contains("no disagreement in 1 case"));
}

#[test]
fn an_artifact_is_shrunk_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (here, artifacts) = (folder.path(), folder.path().join("fuzz/artifacts/matches"));
    std::fs::create_dir_all(&artifacts).unwrap();
    std::fs::write(artifacts.join("crash-1"), "xxzzzzzy\nzz\n").unwrap();
    run(here, "", "replay fuzz/artifacts", 0);
    run(here, "no-overlap", "replay fuzz/artifacts", 1);
    assert_eq!(saved_inputs(&here.join("counterexamples")), ["aaa\naa\n"]);
}

#[test]
fn the_other_commands_know_the_problems_too() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    std::fs::write(here.join("case"), "ababa\naba\n").unwrap();
    std::fs::write(here.join("my.py"), "print(input().count(input()))\n").unwrap();
    assert_eq!(run(here, "no-overlap", "solve matches case", 0), "1\n");
    assert_eq!(
        run(here, "no-overlap", "solve matches case --with reference", 0),
        "2\n"
    );
    run(here, "", "validate paths case", 2);
    assert_eq!(run(here, "", "gen matches --seed 1", 0), "a\na\n");
    assert!(run(here, "", "check matches my.py --no-hints --seed 1", 1).contains("aaa\naa\n"));
    assert!(run(here, "", "diff tower", 2).contains("there are ranges, paths, matches"));
    assert!(run(here, "", "strength", 2).contains("not for ranges"));
}
