//! `exhaust`, `strength`, `merge`, shards, artifacts and the report formats.

use crate::support::{Scratch, project};

#[test]
fn every_regression_stays_fixed() {
    Scratch::new()
        .run(&format!("replay {}", project("tests/regressions")))
        .exits(0)
        .prints("no disagreement");
}

#[test]
fn exhaust_counts_what_the_closed_form_does() {
    let report = Scratch::new()
        .run("exhaust --side 3 --values 1 --turns 2 --json")
        .exits(0)
        .json();
    let one_or_two = |turns: u64| turns + turns * turns;
    let tower = one_or_two(3 * 2 * 4);
    let discs: u64 = [(2, 2), (2, 3), (3, 2), (3, 3)]
        .map(|(n, m)| one_or_two((n - 1) * 2 * (m - 1)))
        .iter()
        .sum();
    let blocks = 3 + 3u64.pow(4) + 3u64.pow(9);
    for (index, count) in [tower, discs, blocks].into_iter().enumerate() {
        assert_eq!(
            [
                &report["problems"][index]["cases"],
                &report["problems"][index]["total"]
            ],
            [count, count]
        );
    }
    let ran = Scratch::new()
        .run("exhaust discs --side 2 --values 4 --turns 1")
        .exits(0);
    ran.prints(&format!(
        "all {} inputs with N and M up to 2, numbers up to 4",
        4u64.pow(4) * 2
    ));
}

#[test]
fn exhaust_reaches_five_colours_and_refuses_the_impossible() {
    let scratch = Scratch::new();
    let report = scratch
        .run("exhaust blocks --colours 5 --shard 1/100000 --json")
        .exits(0)
        .json();
    let total: u64 = (3..=7u64)
        .map(|kinds| kinds + kinds.pow(4) + kinds.pow(9))
        .sum();
    assert_eq!(report["problems"][0]["total"], total);
    scratch
        .run("exhaust --side 50")
        .exits(2)
        .complains("too many inputs");
}

/// What feedback adds depends on the time that there was for it.
fn blind_part(mut report: serde_json::Value) -> serde_json::Value {
    for problem in report["problems"].as_array_mut().unwrap() {
        problem
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !["guided_cases", "branches"].contains(&&**field));
    }
    report
}

#[test]
fn shards_merge_into_the_unsharded_run() {
    let python = if cfg!(feature = "python") {
        "diff blocks --seed 9 --cases 61"
    } else {
        "diff --seed 9 --cases 61"
    };
    for command in [python, "exhaust discs --side 2"] {
        let scratch = Scratch::new();
        let whole = blind_part(scratch.run(&format!("{command} --json")).exits(0).json());
        for shard in 1..=3 {
            scratch.write(
                &format!("{shard}.json"),
                scratch
                    .run(&format!("{command} --json --shard {shard}/3"))
                    .exits(0)
                    .stdout,
            );
        }
        let merged = blind_part(
            scratch
                .run("merge 3.json 1.json 2.json --json")
                .exits(0)
                .json(),
        );
        assert_eq!(
            (&merged["problems"], &merged["seed"]),
            (&whole["problems"], &whole["seed"])
        );
    }
}

#[test]
fn merge_refuses_reports_that_are_not_one_whole_run() {
    let scratch = Scratch::new();
    let shard = |options: &str| {
        scratch
            .run(&format!(
                "diff discs --no-python --cases 4 --json {options}"
            ))
            .exits(0)
            .stdout
    };
    let second = shard("--seed 1 --shard 2/2");
    scratch
        .write("1", shard("--seed 1 --shard 1/2"))
        .write("2", &second);
    scratch
        .write("seed", shard("--seed 2 --shard 2/2"))
        .write("junk", "[]");
    scratch.write(
        "version",
        second.replace(env!("CARGO_PKG_VERSION"), "9.9.9"),
    );
    scratch.run("merge 1").exits(2).complains("missing: 2/2");
    scratch
        .run("merge 1 2 2")
        .exits(2)
        .complains("2/2 is there twice");
    scratch
        .run("merge 1 seed")
        .exits(2)
        .complains("differ in seed");
    scratch
        .run("merge 1 version")
        .exits(2)
        .complains("differ in version");
    scratch.run("merge 1 junk").exits(2).complains("junk");
    scratch.run("diff --seed 1 --shard 3/2").exits(2);
}

#[test]
fn an_empty_shard_does_not_claim_agreement() {
    Scratch::new()
        .run("diff --no-python --seed 1 --cases 1 --shard 2/2")
        .exits(2)
        .prints("nothing was compared");
}

#[test]
fn every_fault_falls_on_twenty_seeds_and_every_rule_fires() {
    let report = Scratch::new()
        .run("strength --seed 1 --json")
        .exits(0)
        .json();
    assert!((1..=20).contains(&report["median"].as_u64().unwrap()));
    for problem in report["problems"].as_array().unwrap() {
        let faults = problem["faults"].as_array().unwrap();
        assert!(
            faults.len() >= 40
                && faults
                    .iter()
                    .all(|fault| fault["cases"].as_array().unwrap().len() == 20)
        );
        for rule in problem["rules"].as_array().unwrap() {
            assert!(rule["cases"].as_u64() > Some(0), "{rule}");
        }
    }
}

#[test]
fn a_fault_that_stands_is_a_finding() {
    let scratch = Scratch::new();
    scratch
        .run("strength discs --seed 1 --seeds 1 --cases 2 --junit out.xml")
        .exits(1)
        .prints("stood for 2 cases");
    assert!(
        scratch
            .read("out.xml")
            .contains("<failure message=\"not exposed\"")
    );
}

#[cfg(feature = "python")]
#[test]
fn an_artifact_is_decoded_shrunk_and_saved() {
    use crate::support::{DISCS_PY, edited, values};
    let scratch = Scratch::new();
    scratch.post(&edited(DISCS_PY, ") / len(board)", ") // len(board)"));
    // A game of 12 turns with CR line ends, and an input as the library's targets keep it.
    for (target, bytes) in [
        ("step_discs", &[7, 6, 11, 0, 6, 0, 6, 6][..]),
        ("python", b"2 3 1\n1 2 3\n4 5 6\n2 0 1\n"),
    ] {
        let _ = std::fs::remove_dir_all(scratch.path("artifacts"));
        scratch.write(&format!("artifacts/{target}/crash-1"), bytes);
        scratch
            .run("replay artifacts")
            .exits(0)
            .prints("no disagreement in 1 case");
        let report = scratch
            .run("replay artifacts --posts posts --json")
            .exits(1)
            .json();
        let failure = &report["problems"][0]["failures"][0];
        assert_eq!((values(failure), &failure["verdict"]), (10, &"WA".into()));
    }
    scratch.run("replay counterexamples").exits(1);
}

#[cfg(feature = "python")]
#[test]
fn a_programs_output_stays_text_in_every_report() {
    let scratch = Scratch::new();
    scratch.post(r#"print("\x1b[31m</failure>]]>\x00\uffff\n```\n# title <b>")"#);
    let ran = scratch
        .run("diff discs --posts posts --cases 5 --junit out.xml --markdown out.md")
        .exits(1);
    let (xml, markdown) = (scratch.read("out.xml"), scratch.read("out.md"));
    for report in [&ran.stdout, &xml, &markdown] {
        assert!(
            report.contains("\\u{1b}[31m") && !report.contains(['\x1b', '\0']),
            "{report}"
        );
    }
    assert_eq!(
        (xml.matches("</failure>").count(), xml.contains('\u{ffff}')),
        (1, false)
    );
    assert!(
        markdown.contains("````text\n") && markdown.ends_with("\n````\n\n"),
        "{markdown}"
    );
}
