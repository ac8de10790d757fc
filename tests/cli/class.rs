//! Many programs in one call.

use serde_json::{Value, json};

use crate::browser::in_browser;
use crate::support::{FOUR_NUMBERS, SHORT_SUM, SUM, Scratch, sums};

const NO_FIRST: &str = "input()\nprint(sum(map(int, input().split()[1:])))\n";
const CALL: &str = "check sum.ctd class --seed 1 --cases 40";

fn class() -> Scratch {
    let scratch = sums();
    scratch
        .write("class/ann.py", SUM)
        .write("class/bob/main.py", SHORT_SUM)
        .write("class/broken.py", "print(")
        .write("class/cat.py", SHORT_SUM)
        .write("class/dan.py", NO_FIRST)
        .write(
            "class/notes.md",
            "Start from this:\n\n```python\nn = int(input())\nprint(n)\n```\n",
        )
        .write("class/photo.png", b"\x89PNG\0");
    scratch
}

fn column(report: &Value, key: &str) -> Value {
    report["programs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own[key].clone())
        .collect()
}

#[test]
fn programs_are_grouped_by_what_breaks_them_and_a_few_tests_catch_them_all() {
    let scratch = class();
    let ran = scratch
        .run(&format!("{CALL} --trusted ok.py --json --junit all.xml"))
        .exits(1);
    let report = ran.prints("left out 2 files").json();
    assert_eq!(
        column(&report, "verdict"),
        json!(["AC", "WA", "CE", "WA", "WA"])
    );
    assert_eq!(report["programs"][3]["failure"]["input"], FOUR_NUMBERS);
    let groups = report["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| &group["programs"]);
    assert_eq!(
        Vec::from_iter(groups),
        [
            &json!(["class/bob", "class/cat.py"]),
            &json!(["class/dan.py"])
        ]
    );
    assert_eq!(report["tests"].as_array().unwrap().len(), 2);
    assert_eq!(scratch.read("all.xml").matches("<failure").count(), 4);
    scratch
        .run("replay counterexamples")
        .exits(1)
        .prints("dan.py");
}

#[test]
fn with_nothing_to_trust_a_majority_decides_and_is_called_only_a_vote() {
    let scratch = sums();
    scratch
        .write("tests/1.in", "2\n1 2\n")
        .write("tests/1.out", "3\n")
        .write("class/a.py", SUM)
        .write("class/b.py", SHORT_SUM);
    let check = |flags: &str| scratch.run(&format!("{CALL} --tests tests {flags}"));
    check("").exits(0).prints("a vote takes three");
    // Those that fail a sample would be the majority.
    for name in ["x", "y", "z"] {
        scratch.write(&format!("class/{name}.py"), NO_FIRST);
    }
    scratch.write("class/c.py", SUM);
    let report = check("--json").exits(1).prints("only a vote").json();
    assert_eq!(
        column(&report, "verdict"),
        json!(["AC", "WA", "AC", "WA", "WA", "WA"])
    );
    assert_eq!(
        column(&report, "vote"),
        json!([null, {"majority": 2, "voters": 3}, null, null, null, null])
    );
}

#[test]
fn shards_merge_into_the_whole_class() {
    let scratch = class();
    for shard in 1..=2 {
        let ran = scratch
            .run(&format!("{CALL} --trusted ok.py --json --shard {shard}/2"))
            .exits(1);
        scratch.write(&format!("{shard}.json"), ran.stdout);
    }
    let merged = scratch.run("merge 2.json 1.json --json").exits(1).json();
    assert_eq!(
        column(&merged, "verdict"),
        json!(["AC", "WA", "CE", "WA", "WA"])
    );
    scratch.run("merge 1.json").exits(2);
}

#[test]
fn a_spreadsheet_gets_text_and_no_file_of_the_users_is_replaced() {
    let scratch = sums();
    scratch
        .write("=1+1.py", "print('=HYPERLINK(\"x\")')")
        .write("marks.csv", "ann,10\n");
    let call = "check sum.ctd =1+1.py wrong.py --trusted ok.py --seed 1 --csv";
    scratch.run(&format!("{call} marks.csv")).exits(2);
    assert_eq!(scratch.read("marks.csv"), "ann,10\n");
    for _ in 0..2 {
        scratch.run(&format!("{call} class.csv")).exits(1);
    }
    let sheet = scratch.read("class.csv");
    assert!(
        sheet.contains("\r\n\"'=1+1.py\",\"WA\",") && sheet.contains("\"'=HYPERLINK(\"\"x\"\")"),
        "{sheet}"
    );
}

#[test]
fn a_program_that_cannot_be_judged_costs_nobody_else_a_verdict() {
    let scratch = sums();
    let secret = scratch.write("secret.txt", "1").path("secret.txt");
    scratch
        .write("class/a.py", format!("open({secret:?}, 'a')\n{SUM}"))
        .write("class/b.py", SUM);
    let report = scratch
        .run(&format!("{CALL} --trusted ok.py --json"))
        .exits(3)
        .json();
    assert_eq!(column(&report, "verdict"), json!([null, "AC"]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_leads_to_each_programs_counterexample_line_and_repair() {
    let scratch = sums();
    scratch
        .write(
            "class/<b>.py",
            "input()\nprint(sum(map(int, input().split())) + 1)\n",
        )
        .write("class/ann.py", SUM)
        .run(&format!(
            "{CALL} --trusted ok.py --hint-time 30 --html page.html"
        ))
        .exits(1);
    let first = in_browser(&scratch, "");
    assert!(
        first.contains("<a href=\"#0\">class/&lt;b&gt;.py</a>"),
        "{first}"
    );
    let own = in_browser(
        &scratch,
        "document.querySelector('td a').click(); navigate()",
    );
    assert!(
        own.contains("WA: wrong answer") && own.contains("line 2; the edited program passes"),
        "{own}"
    );
}
