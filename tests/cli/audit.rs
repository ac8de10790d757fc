//! `audit`, on Kattis packages.

use crate::support::{FOUR_NUMBERS, SHORT_SUM, SUM, SUM_FORMAT, Scratch};

const FLAGS: &str = "--seed 1 --cases 80";

fn add_package(scratch: &Scratch, name: &str, files: &[(&str, &str)]) {
    let usual = [
        ("input_validators/sum.ctd", SUM_FORMAT),
        ("submissions/accepted/a.py", SUM),
        ("data/sample/1.in", "1\n5\n"),
        ("data/sample/1.ans", "5\n"),
    ];
    for (file, text) in usual.iter().chain(files) {
        scratch.write(&format!("{name}/{file}"), text);
    }
}

fn package(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    add_package(&scratch, "p", files);
    scratch
}

#[test]
fn weak_tests_are_found_and_one_added_test_stops_two_submissions() {
    let scratch = package(&[
        ("submissions/wrong_answer/three.py", SHORT_SUM),
        (
            "submissions/wrong_answer/two.py",
            &SHORT_SUM.replace(":3", ":2"),
        ),
    ]);
    let report = scratch
        .run(&format!("audit p {FLAGS} --json --junit audit.xml"))
        .exits(1)
        .json();
    let folder = &report["folders"][0];
    let row = &report["folders"][0]["submissions"][1];
    assert_eq!(
        [&row["expected"], &row["tests"], &row["search"]],
        ["WA", "AC", "WA"]
    );
    assert!(
        folder["unreached_limits"].to_string().contains("greatest"),
        "{folder}"
    );
    assert!(
        scratch
            .read("audit.xml")
            .contains("the tests let it through")
    );
    assert_eq!(scratch.files_in("p/data/secret"), 0);

    let added = scratch
        .run(&format!("audit p {FLAGS} --add --json"))
        .exits(1)
        .json()["folders"][0]["added"]
        .clone();
    assert_eq!(scratch.files_in("p/data/secret"), 2, "{added}");
    let input = added[0].as_str().unwrap();
    assert_eq!(
        [
            scratch.read(input),
            scratch.read(&input.replace(".in", ".ans"))
        ],
        [FOUR_NUMBERS, "1\n"]
    );
    scratch.run(&format!("audit p {FLAGS} --add")).exits(0);
    assert_eq!(scratch.files_in("p/data/secret"), 2);
}

#[test]
fn an_illegal_test_is_a_finding() {
    package(&[
        ("data/secret/wide.in", "1\n5 \n"),
        ("data/secret/wide.ans", "5\n"),
    ])
    .run(&format!("audit p {FLAGS}"))
    .exits(1)
    .prints("illegal")
    .prints("wide.in");
}

#[test]
fn nothing_is_added_while_accepted_programs_disagree() {
    let scratch = package(&[
        ("submissions/accepted/b.py", SHORT_SUM),
        ("submissions/wrong_answer/c.py", SHORT_SUM),
    ]);
    scratch
        .run(&format!("audit p {FLAGS} --add"))
        .exits(1)
        .prints("it disagrees with the trusted program")
        .prints("no test was added");
    assert_eq!(scratch.files_in("p/data/secret"), 0);
}

#[test]
fn it_goes_on_past_a_broken_folder_and_shards_merge() {
    let scratch = package(&[("submissions/wrong_answer/w.py", SHORT_SUM)]);
    add_package(&scratch, "broken", &[("problem.yaml", "limits: [")]);
    add_package(&scratch, "sound", &[]);
    scratch
        .run(&format!("audit broken p {FLAGS}"))
        .exits(1)
        .prints("1 finding in 1 folder; 1 folder could not be audited");
    scratch.run(&format!("audit broken sound {FLAGS}")).exits(2);
    for (shard, code) in [(1, 0), (2, 1)] {
        scratch.write(
            &format!("{shard}.json"),
            scratch
                .run(&format!("audit sound p {FLAGS} --shard {shard}/2 --json"))
                .exits(code)
                .stdout,
        );
    }
    scratch
        .run("merge 1.json 2.json")
        .exits(1)
        .prints("1 finding in 2 folders");
    scratch.run("merge 1.json").exits(2);
    scratch
        .run(&format!("audit sound {FLAGS} --shard 2/2"))
        .exits(2)
        .complains("empty");
}
