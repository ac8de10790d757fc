//! A whole statement as the problem, and who may be blamed by it.

use crate::support::Scratch;

const BUDGET: &str = "--seed 1 --cases 60 --no-hints";

/// The sample is `4 9`, and its answer is 13.
fn with(constraints: &str, output: &str) -> Scratch {
    let scratch = Scratch::new();
    let statement = format!(
        "# Two Jugs\n\nTime Limit: 9 sec / Memory Limit: 700 MiB\n\n## Constraints\n\n- $1 \\le A, B \\le 100$\n{constraints}\n\n\
         ## Input\n\n```\nA B\n```\n\n## Output\n\nPrint the total. {output}\n\n\
         ## Sample Input 1\n\n```\n4 9\n```\n\n## Sample Output 1\n\n```\n13\n```\n"
    );
    scratch
        .write("jugs.md", statement)
        .write("ok.py", program("a + b"));
    scratch
}

fn program(answer: &str) -> String {
    format!("a, b = map(int, input().split())\nprint({answer})\n")
}

fn check(scratch: &Scratch, answer: &str, flags: &str) -> crate::support::Ran {
    scratch.write("my.py", program(answer));
    scratch.run(&format!(
        "check jugs.md my.py --trusted ok.py {BUDGET} {flags}"
    ))
}

#[test]
fn the_report_shows_what_was_understood_and_its_finding_replays() {
    let scratch = with("- $A \\neq B$", "");
    check(&scratch, "a + b + (a == b)", "").exits(0);
    let report = check(&scratch, "a + b + (a > 50)", "").exits(1).stdout;
    for part in [
        "WA",
        "\n51 1\n",
        "1 <= a <= 100; 1 <= b <= 100; a != b",
        "9 s, 700 MB",
        "to add a promise",
    ] {
        assert!(report.contains(part), "no {part:?} in\n{report}");
    }
    scratch.run("replay counterexamples/jugs").exits(1);
}

#[test]
fn a_statement_may_be_piped_in_and_given_further_promises() {
    let scratch = with("", "");
    let statement = scratch.read("jugs.md");
    scratch
        .write("my.py", program("a + b + (a > b)"))
        .write("more.txt", "A is at most B.");
    let call = format!("check - my.py --trusted ok.py {BUDGET}");
    scratch
        .run_with(&format!("{call} --limits more.txt"), &*statement)
        .exits(0);
    scratch.run_with(&call, &*statement).exits(1);
    let refusal = scratch.run_with(&call, "4 9\n").exits(2).stderr;
    assert!(
        refusal.contains("standard input has none of a statement's headings"),
        "{refusal}"
    );
}

#[test]
fn a_sentence_that_may_bear_on_the_input_leaves_no_verdict() {
    let scratch = with("- $B$ is a perfect square.", "");
    let report = check(&scratch, "a + b + (b == 2)", "").exits(3).stdout;
    for part in [
        "no verdict",
        "\n1 2\n",
        "expected  3",
        "got       4",
        "unsure    $B$ is a perfect square.",
    ] {
        assert!(report.contains(part), "no {part:?} in\n{report}");
    }
    let json = check(&scratch, "a + b + (b == 2)", "--json")
        .exits(3)
        .json();
    assert!(
        json["verdict"].is_null() && json["doubts"][0] == "$B$ is a perfect square.",
        "{json}"
    );
    // It is no counterexample, so nothing blames the program later.
    scratch.run("replay counterexamples/jugs").exits(2);
    // The user may vouch for it.
    scratch.write("legal.txt", "1 2\n");
    check(&scratch, "a + b + (b == 2)", "--input legal.txt").exits(1);
}

#[test]
fn a_fault_is_found_inside_what_the_samples_show() {
    let report = check(
        &with("- $B$ is a perfect square.", ""),
        "a + b + (a > 50)",
        "",
    )
    .exits(1)
    .stdout;
    assert!(report.contains("\n51 9\n"), "{report}");
    let report = check(&with("- An answer exists.", ""), "a * b", "")
        .exits(1)
        .stdout;
    assert!(report.contains("\n4 9\n"), "{report}");
}

#[test]
fn a_doubt_stays_where_no_other_program_bears_out_the_layout() {
    let scratch = with("- $B$ is a perfect square.", "");
    scratch.write("my.py", program("a + b if a < 50 else 1 // 0"));
    let call = |flags: &str| scratch.run(&format!("check jugs.md my.py {BUDGET} {flags}"));
    call("").exits(3);
    call("--trusted my.py").exits(3);
    // Nor does an input that is saved there settle it.
    call("--trusted ok.py").exits(1);
    call("").exits(3);
}

#[test]
fn a_saved_draft_keeps_its_doubts_until_they_are_deleted() {
    let scratch = with("- An answer exists.", "");
    let draft = scratch.run("draft jugs.md").exits(0).stdout;
    scratch.write("my.py", program("a + b + (a > 50)"));
    let call = format!("check input.ctd my.py --trusted ok.py {BUDGET}");
    scratch.write("input.ctd", &draft).run(&call).exits(3);
    scratch
        .write(
            "input.ctd",
            draft.replace("# unsure: An answer exists.\n", ""),
        )
        .run(&call)
        .exits(1);
}

#[test]
fn another_of_several_answers_is_no_wrong_answer() {
    let scratch = with("", "If there are several, print any of them.");
    check(&scratch, "a + b", "").exits(0);
    let report = check(&scratch, "a * b", "").exits(3).stdout;
    assert!(report.contains("both outputs may be right"), "{report}");
    let report = check(&scratch, "a * b // (a - 1)", "").exits(1).stdout;
    assert!(report.starts_with("RE"), "{report}");
    scratch.write(
        "checker.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
    );
    check(&scratch, "a * b", "--checker checker.py --out other").exits(1);
}

#[test]
fn the_stated_error_and_letter_case_are_allowed_in_replay_too() {
    let scratch = with("", "An absolute error of $10^{-3}$ is accepted.");
    check(&scratch, "a + b + 1e-4", "").exits(0);
    check(&scratch, "a + b + 0.5", "").exits(1);
    scratch
        .write("my.py", program("a + b + 1e-4"))
        .run("replay counterexamples/jugs")
        .exits(0);

    let scratch = with("", "You may print each letter in any case.");
    scratch.write("ok.py", program("'big' if a > 50 else a + b"));
    check(&scratch, "'BIG' if a > 99 else a + b", "").exits(1);
    scratch
        .write("my.py", program("'BIG' if a > 50 else a + b"))
        .run("replay counterexamples/jugs")
        .exits(0);
}

#[test]
fn an_input_that_trips_the_trusted_programs_sanitizer_blames_nobody() {
    let scratch = with("", "");
    scratch.write(
        "ok.c",
        "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);\n\
         volatile int large = a > 50 ? 2147483647 : 0; volatile int more = large + a; printf(\"%d\\n\", a + b); }\n",
    );
    scratch.write("my.py", program("a + b + (a > 50)"));
    let call = format!("check jugs.md my.py --trusted ok.c {BUDGET}");
    let report = scratch.run(&call).exits(3).stdout;
    assert!(report.contains("trips its sanitizer"), "{report}");
}

#[test]
fn without_limits_the_programs_only_differ() {
    let scratch = Scratch::new();
    scratch
        .write("1.in", "4 9\n")
        .write("ok.py", program("a + b"))
        .write("my.py", program("a + b + (a == 1)"));
    let report = scratch
        .run("check 1.in my.py --trusted ok.py --seed 1 --cases 300")
        .exits(1)
        .stdout;
    assert!(
        report.starts_with("the programs differ") && !report.contains("repair"),
        "{report}"
    );
}

#[test]
fn a_statement_without_samples_takes_those_beside_it() {
    let scratch = with("", "");
    let statement = "\\problemname{Jugs}\n\\section*{Input}\nOne line with two integers $a$ and $b$ ($1 \\le a, b \\le 70$).\n\\section*{Output}\nThe total.\n";
    scratch.write("jugs/statement/problem.en.tex", statement);
    let refusal = scratch
        .run("draft jugs/statement/problem.en.tex")
        .exits(2)
        .stderr;
    assert!(refusal.contains("has no sample"), "{refusal}");
    scratch.write("jugs/data/sample/1.in", "4 9\n");
    let draft = scratch
        .run("draft jugs/statement/problem.en.tex")
        .exits(0)
        .stdout;
    assert!(draft.contains("INT(1,70,a) SPACE INT(1,70,b)"), "{draft}");
}

#[test]
fn what_cannot_be_checked_is_refused_by_name() {
    let scratch = with("", "This is an interactive problem.");
    scratch.write("jugs.pdf", "%PDF-1.7");
    for (name, words) in [("jugs.md", "is interactive"), ("jugs.pdf", "is a PDF")] {
        assert!(
            scratch
                .run(&format!("draft {name}"))
                .exits(2)
                .stderr
                .contains(words)
        );
    }
}
