//! One problem, in each form and language that its page may have.

use std::time::Duration;

use banrye_statement::{Comments, Judging, Sources, Statement, drafts};

/// As KaTeX is copied from a browser, once the spaces of no width are gone.
const COPIED: &str = "Lanterns\nTime Limit: 3 sec / Memory Limit: 512 MiB\n\nProblem Statement\nFind the widest gap.\n\n\
    Constraints\n2≤N≤2×10 \n5\n \n0≤X \n1\n\n <X \n2\n\n <⋯<X \nN\n\n ≤10 \n9\n \nAll input values are integers.\n\
    Input\nThe input is given from Standard Input in the following format:\n\nN\nX \n1\n\n  X \n2\n\n  … X \nN\n\n \n\
    Output\nPrint the answer.\n\nSample Input 1\nCopy\n3\n2 5 11\nSample Output 1\nCopy\n6\nThe gaps are 3 and 6.\n";

const FLATTENED: &str = "C. Lanterns\ntime limit per test\n3 seconds\nmemory limit per test\n512 megabytes\n\
    input\nstandard input\noutput\nstandard output\nFind the widest gap.\n\nInput\n\
    The first line contains an integer n\n (2≤n≤2⋅105\n).\n\n\
    The second line contains n\n integers x1,x2,…,xn\n (0≤xi≤109\n, xi<xi+1\n).\n\n\
    Output\nPrint its width.\n\nExample\ninputCopy\n3\n2 5 11\noutputCopy\n6\nNote\nThe gaps are 3 and 6.\n";

const PAGES: [&str; 7] = [
    include_str!("pages/markdown.md"),
    include_str!("pages/japanese.md"),
    include_str!("pages/table.html"),
    include_str!("pages/source.tex"),
    include_str!("pages/korean.txt"),
    COPIED,
    FLATTENED,
];

fn ascending(count: usize) -> String {
    let values = Vec::from_iter((0..count).map(|value| value.to_string()));
    format!("{count}\n{}\n", values.join(" "))
}

#[test]
fn every_form_of_a_page_says_the_same() {
    for page in PAGES {
        assert!(Statement::is_one(page), "{page}");
        let statement = Statement::read(page).unwrap();
        assert_eq!(
            statement.samples,
            [("3\n2 5 11\n".to_owned(), Some("6\n".to_owned()))],
            "{page}"
        );
        let Judging {
            time, memory_mb, ..
        } = statement.judging;
        assert_eq!(
            (time, memory_mb),
            (Some(Duration::from_secs(3)), Some(512)),
            "{page}"
        );
        let sources = Sources {
            samples: &[("sample".into(), statement.samples[0].0.clone())],
            statement: Some(&statement),
            ..Sources::default()
        };
        let draft = drafts(&sources).unwrap().drafts.remove(0);
        assert!(
            Comments::of(&draft.text).unwrap().doubts.is_empty(),
            "{page}\n{}",
            draft.text
        );
        for (input, is_legal) in [
            ("2\n0 1000000000\n", true),
            (&ascending(200_000), true),
            (&ascending(200_001), false),
            ("1\n4\n", false),
            ("2\n4 4\n", false),
            ("2\n-1 4\n", false),
            ("2\n4 1000000001\n", false),
        ] {
            assert_eq!(
                draft.format.validate(input.as_bytes()).is_ok(),
                is_legal,
                "{input:.30} under\n{}\n{page}",
                draft.text
            );
        }
    }
}

#[test]
fn other_line_ends_change_nothing() {
    for page in PAGES {
        let samples = |text: &str| Statement::read(text).unwrap().samples;
        assert_eq!(samples(&page.replace('\n', "\r\n")), samples(page));
    }
}

#[test]
fn a_sample_is_no_statement() {
    for text in [
        "3\n1 2 3\n",
        "2\ninput\nstop\n",
        "## ..\n#..#\n",
        "1 <= N <= 5\n",
    ] {
        assert!(!Statement::is_one(text), "{text}");
    }
}

#[test]
fn a_second_output_block_is_no_answer_to_the_next_sample() {
    let blocks = [
        ("input1", "1"),
        ("output1", "2"),
        ("output1", "##"),
        ("input2", "3"),
        ("output2", "4"),
    ];
    let page = String::from_iter(blocks.map(|(label, text)| format!("```{label}\n{text}\n```\n")));
    assert_eq!(
        Statement::read(&page).unwrap().samples[1].1.as_deref(),
        Some("4\n")
    );
}

fn judging(output: &str) -> Judging {
    let page = format!("Input\nOne line.\nOutput\n{output}\n");
    Statement::read(&page).unwrap().judging
}

#[test]
fn a_tolerance_is_read_in_any_notation() {
    for sentence in [
        r"Its absolute or relative error must not exceed $10^{ - 6}$.",
        "An error of at most 10−6 is accepted.",
        "Your answer must be within 1e-6 of ours.",
        "절대/상대 오차는 0.000001까지 허용한다.",
        "絶対誤差または相対誤差が 10⁻⁶ 以下であれば正解となる。",
    ] {
        let judging = judging(sentence);
        assert_eq!(
            (judging.tolerance, judging.several_answers),
            (Some(1e-6), None),
            "{sentence}"
        );
    }
    assert_eq!(
        judging("Print the error count modulo 10^6.").tolerance,
        None
    );
}

#[test]
fn several_answers_are_told_from_any_letter_case() {
    for (sentence, ignores_case, has_several) in [
        ("If there are several, print any of them.", false, true),
        ("Print the pairs in any order.", false, true),
        (
            "Any output that meets the rules will be considered correct.",
            false,
            true,
        ),
        ("Find a pair that satisfies both conditions.", false, true),
        ("If there is one, print such an M.", false, true),
        ("답이 여러 개라면 아무거나 출력한다.", false, true),
        (
            "答えが複数ある場合、どれを出力しても正解となる。",
            false,
            true,
        ),
        (
            "You may print each letter in any case (upper or lower).",
            true,
            false,
        ),
        (
            "Print YES if it can be done in any case where it rains.",
            false,
            false,
        ),
        ("If there are several, print the least.", false, false),
    ] {
        let judging = judging(sentence);
        assert_eq!(
            (judging.ignores_case, judging.several_answers.is_some()),
            (ignores_case, has_several),
            "{sentence}"
        );
    }
}

#[test]
fn a_copied_table_is_parted_where_that_shows() {
    let page = |cells: &str| {
        Statement::read(&format!(
            "Input\nA pair.\nOutput\nIts sum.\nSample Input 1\tSample Output 1\n{cells}"
        ))
    };
    assert_eq!(
        page("1 2\n\n3\n").unwrap().samples,
        [("1 2\n".to_owned(), Some("3\n".to_owned()))]
    );
    assert!(
        page("1 2\n3\n")
            .err()
            .unwrap()
            .contains("where the input of sample 1 ends")
    );
}

#[test]
fn a_table_of_markdown_has_a_sample_in_each_row() {
    let page = "## Input\nA list.\n## Examples\n\n| Input | Output |\n|---|---|\n| 2<br>1 2 | 3 |\n| `0` | `0` |\n";
    let samples = [("2\n1 2\n", "3\n"), ("0\n", "0\n")]
        .map(|(input, answer)| (input.to_owned(), Some(answer.to_owned())));
    assert_eq!(Statement::read(page).unwrap().samples, samples);
}

#[test]
fn a_page_past_a_limit_is_refused() {
    for (page, limit) in [
        ("x".repeat(9 << 20), "8 MiB"),
        ("Some words.\n".repeat(30_000), "256 KiB"),
        ("1 ≤ N ≤ 9\n".repeat(2000), "16 KiB"),
        (
            "Sample Input\n1\nSample Output\n1\n".repeat(300),
            "200 samples",
        ),
    ] {
        assert!(Statement::read(&page).err().unwrap().contains(limit));
    }
}
