//! Characters that show as nothing change no result, and are named.

use crate::support::{SUM, sums};

const STRAYS: &str = "\u{200b}\u{ad}\u{200d}\u{200e}\u{2060}\u{feff}\u{fe0f}";

#[test]
fn a_draft_is_the_same_with_one_after_every_character() {
    let scratch = sums();
    let draft = |strays: &mut dyn Iterator<Item = Option<char>>| {
        for (name, text) in [
            ("s.in", "3\n10 4 9\n"),
            ("l.txt", "1 ≤ N ≤ 10^2\n0 ≤ A_i ≤ 1,000\n"),
        ] {
            let pairs = text.chars().zip(&mut *strays);
            let pasted = pairs.flat_map(|(own, stray)| [Some(own), stray]).flatten();
            scratch.write(name, String::from_iter(pasted));
        }
        scratch
            .run("draft s.in --trusted ok.py --limits l.txt")
            .exits(0)
    };
    let clean = draft(&mut std::iter::repeat(None)).prints("10^2");
    let pasted = draft(&mut STRAYS.chars().cycle().map(Some))
        .complains("in s.in are ignored; the first is U+200B, on line 1")
        .complains("in l.txt are ignored");
    assert_eq!(pasted.stdout, clean.stdout);
}

#[test]
fn no_program_is_blamed_for_one_in_a_test_or_its_answer() {
    let (input, answer) = ("2\n4\u{200b} 9\n", "1\u{2060}3\n");
    let task = serde_json::json!({"tests": [{"input": input, "output": answer}]});
    let scratch = sums();
    scratch
        .write("task.json", task.to_string())
        .write(
            "words.ctd",
            "INT(2,2) NEWLINE REGEX(\"[1-9][^ 0-9!-~]*\") SPACE INT(0,9) NEWLINE",
        )
        .write("p/submissions/accepted/a.py", SUM);
    for test in ["t/1", "p/data/secret/1"] {
        scratch
            .write(&format!("{test}.in"), input)
            .write(&format!("{test}.ans"), answer);
    }
    for arguments in [
        "t/1.in right.py --trusted ok.py",
        "task.json right.py --trusted ok.py",
        "p right.py",
        "sum.ctd right.py --tests t",
        "words.ctd right.py --tests t --input t/1.in",
    ] {
        scratch
            .run(&format!("check {arguments} --cases 5"))
            .exits(0)
            .complains("U+200B");
    }
    scratch
        .run("validate sum.ctd t/1.in")
        .exits(2)
        .complains("\\u{200b}");
}

#[test]
fn one_that_a_program_prints_is_wrong_and_is_shown() {
    sums()
        .write("pasted.py", SUM.replace("))))", "))), end='\u{2060}')"))
        .run("check sum.ctd pasted.py --trusted ok.py")
        .exits(1)
        .prints("\\u{2060}")
        .prints("only invisible characters differ");
}
