//! What each kind of sentence makes of a draft, and what becomes of one that is not understood.

use banrye_choices::{Draw, Fill};
use banrye_format::Format;
use banrye_statement::{Comments, Draft, Sources, Statement, drafts};

fn draft_of(page: &str, sample: &str) -> Draft {
    let sources = Sources {
        samples: &[("sample".into(), sample.into())],
        statement: Some(&Statement::read(page).unwrap()),
        ..Sources::default()
    };
    drafts(&sources).unwrap().drafts.remove(0)
}

/// A format's diagram, limits that every case shares, and a sample.
type Problem = [&'static str; 3];

const ROW: Problem = ["N\nA_1 ... A_N", "1 ≤ N ≤ 9\n0 ≤ A_i ≤ 50", "3\n2 6 40\n"];
const PAIRS: Problem = [
    "N M\nA_1 B_1\n:\nA_M B_M",
    "2 ≤ N, M ≤ 9\n1 ≤ A_i, B_i ≤ N",
    "4 3\n1 2\n2 3\n2 4\n",
];
const THREE: Problem = ["A B C", "1 ≤ A, B, C ≤ 50", "7 7 12\n"];
const WORD: Problem = ["N\nS", "1 ≤ N ≤ 9\n|S| = N", "4\nabca\n"];
const GRID: Problem = [
    "H W\nC_{1,1}...C_{1,W}\n:\nC_{H,1}...C_{H,W}",
    "1 ≤ H, W ≤ 9\nC_{i,j} is `.`, `#` or `S`.",
    "2 3\n.#S\n#..\n",
];

fn draft([diagram, limits, sample]: Problem, sentence: &str) -> Draft {
    draft_of(
        &format!("Constraints\n{limits}\n{sentence}\nInput\n{diagram}\n"),
        sample,
    )
}

fn accepts(format: &Format, input: &str) -> bool {
    format
        .validate(format!("{}\n", input.replace(" / ", "\n")).as_bytes())
        .is_ok()
}

#[track_caller]
fn assert_parts(draft: &Draft, legal: &str, illegal: &str) {
    assert!(
        Comments::of(&draft.text).unwrap().doubts.is_empty(),
        "{}",
        draft.text
    );
    assert!(
        accepts(&draft.format, legal),
        "{legal} is refused by\n{}",
        draft.text
    );
    assert!(
        !accepts(&draft.format, illegal),
        "{illegal} is taken by\n{}",
        draft.text
    );
    for index in 0..5 {
        let case = draft
            .format
            .generate(&mut Draw::seeded("sentences", 0, index), 30, Fill::Any);
        assert!(case.is_ok(), "{}", draft.text);
    }
}

#[test]
fn each_kind_of_promise_is_kept() {
    for (problem, sentence, legal, illegal) in [
        (ROW, "A_1 < A_2 < ... < A_N", "2 / 0 50", "2 / 5 5"),
        (
            ROW,
            r"$A_i \le A_{i+1}$ $(1 \le i < N)$",
            "2 / 5 5",
            "2 / 5 4",
        ),
        (ROW, "2 = A_1 ≤ A_2 ≤ … ≤ A_N", "2 / 2 2", "2 / 3 3"),
        (ROW, "A_i ≠ A_j if i ≠ j.", "2 / 5 4", "2 / 5 5"),
        (ROW, "A_i は相異なる", "2 / 5 4", "2 / 5 5"),
        (ROW, "모든 A_i는 서로 다르다.", "2 / 5 4", "2 / 5 5"),
        (
            ROW,
            "No two adjacent values are equal.",
            "3 / 5 4 5",
            "2 / 5 5",
        ),
        (
            THREE,
            "A, B and C are non-zero, and C is not 5.",
            "1 1 4",
            "1 1 5",
        ),
        (
            GRID,
            "`S` and `.` each appear at least once.",
            "1 2 / S.",
            "1 2 / S#",
        ),
        (
            ["S", "|S| = 3", "aab\n"],
            "S contains two `a`s and one `b`.",
            "aba",
            "abb",
        ),
        (ROW, "A_i is even.", "1 / 4", "1 / 5"),
        (ROW, "i ≤ A_i", "2 / 1 2", "2 / 2 1"),
        (ROW, "A_N = 40", "2 / 1 40", "2 / 40 1"),
        (ROW, r"$\sum_{i=1}^{N} A_i = 48$", "2 / 8 40", "2 / 8 39"),
        (
            ROW,
            "The sum of A_i is at least 45.",
            "2 / 5 40",
            "2 / 4 40",
        ),
        (
            ROW,
            "There is an i such that A_i ≥ 30.",
            "2 / 30 0",
            "2 / 29 29",
        ),
        (ROW, "A_i is between 2 and 40, or 50.", "1 / 50", "1 / 41"),
        (PAIRS, "A_i ≠ B_i", "2 2 / 1 2 / 1 2", "2 2 / 1 2 / 1 1"),
        (
            PAIRS,
            "(A_i, B_i) ≠ (A_j, B_j) (i ≠ j)",
            "2 2 / 1 2 / 2 1",
            "2 2 / 1 2 / 1 2",
        ),
        (
            PAIRS,
            "If i ≠ j, then A_i ≠ A_j or B_i ≠ B_j.",
            "2 2 / 1 2 / 1 1",
            "2 2 / 1 2 / 1 2",
        ),
        (
            PAIRS,
            r"$M \le \min(3, \frac{N(N-1)}{2})$",
            "3 3 / 1 1 / 1 1 / 1 1",
            "2 2 / 1 1 / 1 1",
        ),
        (
            PAIRS,
            "The given graph is simple.",
            "3 2 / 1 2 / 3 1",
            "3 2 / 1 2 / 2 1",
        ),
        (
            PAIRS,
            "与えられるグラフは連結である。",
            "3 2 / 1 2 / 3 1",
            "3 2 / 1 2 / 2 1",
        ),
        (
            PAIRS,
            "If A_i = 1, then B_i ≤ 2.",
            "3 2 / 1 2 / 2 3",
            "3 2 / 1 3 / 2 3",
        ),
        (
            THREE,
            "Exactly two of A, B and C are equal.",
            "1 2 1",
            "1 1 1",
        ),
        (THREE, "(A, C) ≠ (1, 1)", "1 1 2", "1 2 1"),
        (THREE, "AB ≤ 49", "49 1 1", "25 2 1"),
        (THREE, "|A - C| ≥ 5", "6 1 1", "1 1 5"),
        (THREE, "C/2 ≤ A", "3 1 5", "2 1 5"),
        (THREE, "A is a prime.", "47 1 1", "49 1 1"),
        (THREE, "C is a multiple of 3.", "1 1 3", "1 1 4"),
        (THREE, r"$A \in \{3, 7\}$", "3 1 1", "5 1 1"),
        (
            ["X", "0 ≤ X ≤ 9", "1.5\n"],
            "X has at most three decimal places.",
            "0.125",
            "0.1255",
        ),
        (
            WORD,
            "S consists of lowercase English letters and `?`.",
            "2 / z?",
            "2 / z!",
        ),
        (
            WORD,
            "S は `a`, `b`, `c` からなる文字列",
            "2 / cc",
            "2 / cd",
        ),
        (WORD, "S contains at least one `b`.", "2 / cb", "2 / ca"),
        (
            WORD,
            "S contains an even number of `a`s.",
            "2 / cc",
            "2 / ca",
        ),
        (
            WORD,
            "The first character of S is not `b`.",
            "2 / cb",
            "2 / bc",
        ),
        (
            GRID,
            "'S'는 한 개, '#'은 적어도 한 번 주어진다.",
            "1 2 / S#",
            "1 3 / S#S",
        ),
        (
            GRID,
            "'#'의 개수는 1보다 크거나 같고, 2보다 작거나 같다.",
            "1 2 / ##",
            "1 3 / ###",
        ),
        (
            ROW,
            "For each k, there are at most 2 indices i such that A_i = k.",
            "3 / 5 5 4",
            "3 / 5 5 5",
        ),
        (
            [
                "N M\nC_1 ... C_N",
                "1 ≤ M ≤ N ≤ 9\n1 ≤ C_i ≤ M",
                "3 2\n1 2 1\n",
            ],
            "For each 1 ≤ i ≤ M, there is 1 ≤ j ≤ N such that C_j = i.",
            "3 3 / 3 1 2",
            "3 3 / 3 1 1",
        ),
        (
            PAIRS,
            "The degree of each vertex is at most 3.",
            "2 3 / 1 2 / 1 2 / 2 1",
            "2 2 / 1 1 / 1 1",
        ),
        (
            ["S", "|S| = 3", "abc\n"],
            "All characters in S are distinct.",
            "cab",
            "aba",
        ),
        (
            [
                "S",
                "S is a string of length 3 consisting of digits.",
                "120\n",
            ],
            "S has no leading zeros.",
            "100",
            "012",
        ),
        (GRID, "C_{1,1} = `.`", "1 2 / .#", "1 2 / #."),
        (
            GRID,
            "There is exactly one (i, j) such that C_{i,j} = `S`.",
            "2 1 / . / S",
            "2 1 / S / S",
        ),
    ] {
        assert_parts(&draft(problem, sentence), legal, illegal);
        assert!(
            accepts(&draft(problem, "").format, illegal)
                || ["X", "S", "N\nS"].contains(&problem[0]),
            "{sentence}"
        );
    }
}

#[test]
fn each_kind_of_query_has_its_own_fields() {
    let drawn = "Constraints\n1 ≤ N, Q ≤ 9\nIn a query of the first type, 1 ≤ x ≤ N and 0 ≤ y ≤ 99.\n\
        For a query of type 2:\n1 ≤ x < N\nInput\nN Q\nquery_1\n⋮\nquery_Q\nEach query is in one of these formats:\n1 x y\n2 x\n";
    let told = "Input\nThe first line contains two integers n and q (1 ≤ n, q ≤ 9). Each of the next q lines contains a query.\n\
        - `1 x y`: paint a post (1 ≤ x ≤ n, 0 ≤ y ≤ 99).\n- `2 x`: look at a rail (1 ≤ x < n).\n";
    for page in [drawn, told] {
        assert_parts(
            &draft_of(page, "5 3\n1 2 30\n2 1\n2 4\n"),
            "2 2 / 1 2 99 / 2 1",
            "2 2 / 1 2 99 / 2 2",
        );
    }
}

#[test]
fn prose_gives_the_layout_where_the_sample_leaves_it_open() {
    for page in [
        "Input\nThe first line contains n and m (1 ≤ n, m ≤ 9). Each of the next m lines contains n integers. Each number is between 1 and 5.\n",
        "입력\n첫째 줄에 N과 M이 주어진다. (1 ≤ N, M ≤ 9) 다음 M개의 줄에는 N개의 정수가 주어진다. 각 정수는 5 이하의 자연수이다.\n",
    ] {
        assert_parts(
            &draft_of(page, "2 2\n1 2\n2 2\n"),
            "3 1 / 5 1 1",
            "1 3 / 5 1 1",
        );
    }
}

#[test]
fn a_sum_over_the_tests_may_be_stated_twice() {
    let page = "Input\nThe first line contains t (1 ≤ t ≤ 9), the number of test cases.\n\
        The only line of each test case contains n (1 ≤ n ≤ 50).\nThe sum of n does not exceed 50 (∑ n ≤ 50).\n";
    assert_parts(
        &draft_of(page, "2\n20 \n29\n"),
        "2 / 25 / 25",
        "2 / 25 / 26",
    );
}

#[test]
fn a_positive_sum_over_rows_holds_in_each_row() {
    let page = "Input\nN M\nA_{1,1} ... A_{1,M}\n:\nA_{N,1} ... A_{N,M}\nConstraints\n1 ≤ N, M ≤ 9\n0 ≤ A_{i,j} ≤ 9\n$\\sum_{j=1}^{M} A_{i,j} > 0$ (1 ≤ i ≤ N)\n";
    assert_parts(
        &draft_of(page, "2 3\n1 0 4\n5 2 0\n"),
        "2 2 / 0 1 / 1 0",
        "2 2 / 0 0 / 1 1",
    );
}

#[test]
fn each_of_several_sums_is_limited() {
    for sums in [
        "The sum of n and the sum of m are at most 50.",
        "n의 합, m의 합은 각각 50 이하이다.",
    ] {
        let page = format!(
            "Input\nThe first line contains t (1 ≤ t ≤ 9), the number of test cases.\n\
            The only line of each test case contains n and m (1 ≤ n, m ≤ 50).\n{sums}\n"
        );
        assert_parts(
            &draft_of(&page, "2\n20 3\n29 40\n"),
            "2 / 25 1 / 25 1",
            "2 / 25 1 / 26 1",
        );
    }
}

#[test]
fn prose_may_leave_its_values_and_its_tests_unnamed() {
    for (input, sample, legal, illegal) in [
        (
            "The first line contains two integers 1 ≤ N ≤ 90 and 1 ≤ K ≤ 9.",
            "7 5\n",
            "90 9",
            "9 10",
        ),
        (
            "The first line contains N (1 ≤ N ≤ 3). The next N lines describe the posts. Each height is at most 70 and positive.",
            "2\n7\n9\n",
            "1 / 70",
            "1 / 71",
        ),
        (
            "The first line contains D (1 ≤ D ≤ 9), the days. The next line contains N (1 ≤ N ≤ 9). \
            The next line contains A and B (1 ≤ A, B ≤ 9). Each of the next N lines contains u and v (1 ≤ u, v ≤ 5).",
            "2\n1\n3 4\n1 2\n1\n5 3\n4 1\n",
            "1 / 1 / 9 9 / 5 5",
            "1 / 1 / 5 5 / 9 9",
        ),
    ] {
        assert_parts(
            &draft_of(&format!("Input\n{input}\n"), sample),
            legal,
            illegal,
        );
    }
}

#[test]
fn what_prose_leaves_out_is_taken_as_a_reader_would() {
    let edges =
        "The first line contains N and M (2 ≤ N, M ≤ 9). The next M lines describe the roads.";
    let maze = "The first line contains N and M (1 ≤ N, M ≤ 9). The next N lines show the maze.";
    for (legend, input, sample, legal, illegal) in [
        // Three values are not N - 1 of them.
        (
            "",
            edges,
            "4 2\n1 2 30\n4 3 20\n",
            "2 2 / 1 2 20 / 1 2 30",
            "2 2 / 1 / 2",
        ),
        (
            "",
            &format!("{edges} The last line contains the start."),
            "4 2\n1 2\n4 3\n4\n",
            "9 2 / 1 2 / 3 4 / 9",
            "3 2 / 1 2 / 2 3 / 4",
        ),
        (
            "",
            "The first line contains N (1 ≤ N ≤ 9). The second line shows N cards. Each line has spaces in it.",
            "2\n1 2\n",
            "2 / 1 2",
            "2 / 1 2 / ",
        ),
        (
            "Walk from (1, 1) to (N, M).",
            maze,
            "2 3\n..#\n#..\n",
            "1 3 / .#.",
            "1 3 / ..#",
        ),
        (
            "Its border is a wall.",
            maze,
            "3 4\n####\n#..#\n####\n",
            "3 3 / ### / #.# / ###",
            "3 3 / ### / #.. / ###",
        ),
    ] {
        let draft = draft_of(&format!("{legend}\nInput\n{input}\n"), sample);
        assert!(
            accepts(&draft.format, legal) && !accepts(&draft.format, illegal),
            "{}",
            draft.text
        );
    }
}

#[test]
fn a_guess_at_what_a_list_numbers_is_not_certain() {
    for (input, sample, legal, doubtful) in [
        (
            "The first line contains N and M (1 ≤ N, M ≤ 9). The next N lines show the jobs.",
            "4 3\n3\n1\n3\n2\n",
            "2 2 / 2 / 2",
            "2 1 / 2 / 2",
        ),
        (
            "The first line contains N (2 ≤ N ≤ 9). Each next line shows two friends. The input ends with -1 -1.",
            "4\n1 2\n4 3\n3 2\n-1 -1\n",
            "3 / 1 2 / 3 2 / -1 -1",
            "3 / 1 2 / -1 -1",
        ),
    ] {
        let text = draft_of(&format!("Input\n{input}\n"), sample).text;
        let certain = Format::parse(&Comments::of(&text).unwrap().certain.expect(&text)).unwrap();
        assert!(
            accepts(&certain, legal) && !accepts(&certain, doubtful),
            "{text}"
        );
    }
}

#[test]
fn a_draft_accepts_its_sample_whatever_its_doubts_need() {
    let page = "Input\nThe first line contains N (1 ≤ N ≤ 99). The next N lines show the table.\n";
    let sample = "4\n1 2 3 4\n2 3 4 5\n3 4 5 6\n4 5 6 7\n";
    let text = draft_of(page, sample).text;
    assert!(
        accepts(&Format::parse(&text).unwrap(), sample.trim_end()),
        "{text}"
    );
}

#[test]
fn words_of_one_name_share_their_letters() {
    assert!(accepts(&draft(["S_1 S_2", "", "R G\n"], "").format, "G R"));
}

#[test]
fn a_length_may_have_a_name_that_is_no_value() {
    let page = "Input\nThe only line contains a string s of length n (2 ≤ n ≤ 5), consisting of lowercase letters.\n";
    assert_parts(&draft_of(page, "abc\n"), "zzzzz", "zzzzzz");
}

#[test]
fn a_number_is_a_power_unless_the_statement_shows_otherwise() {
    for (page, is_a_power) in [
        ("1 ≤ X ≤ 109", true),
        ("1 ≤ X ≤ 109 and X ≤ 10^12", false),
        (r"$1 \le X \le 109$", false),
        (
            "The hall has 109 seats in all.\nConstraints\n1 ≤ X ≤ 109",
            false,
        ),
    ] {
        assert_eq!(
            accepts(&draft_of(page, "5\n").format, "110"),
            is_a_power,
            "{page}"
        );
    }
}

#[test]
fn a_legend_promises_what_it_states_and_not_what_it_asks() {
    for (legend, is_kept) in [
        ("No two towers are of the same height.", true),
        ("Find whether all the heights are distinct.", false),
    ] {
        let page = format!("{legend}\nConstraints\n{}\nInput\n{}\n", ROW[1], ROW[0]);
        assert_eq!(
            !accepts(&draft_of(&page, ROW[2]).format, "2 / 5 5"),
            is_kept,
            "{legend}"
        );
    }
    let page = format!(
        "It is guaranteed that the towers never fall.\nConstraints\n{}\n",
        ROW[1]
    );
    assert_eq!(draft_of(&page, ROW[2]).not_understood.len(), 1);
}

#[test]
fn a_promise_outside_the_input_section_is_kept_or_listed() {
    let page = |legend: &str, more: &str| {
        let input = "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ n), the cards.";
        let page = format!("{legend}\nInput\n{input}\nOutput\n{more}\n");
        draft_of(&page, "2\n1 2\n")
    };
    assert_parts(
        &page("You are given a permutation a of (1, 2, ..., n).", ""),
        "2 / 2 1",
        "2 / 1 1",
    );
    assert_parts(
        &page("The cards lie in non-decreasing order of age.", ""),
        "2 / 1 2",
        "2 / 2 1",
    );
    for (legend, more) in [
        ("The cards never form a straight.", ""),
        ("", "It is guaranteed that it does not exceed 5."),
    ] {
        assert_eq!(
            page(legend, more).not_understood,
            [legend.to_owned() + more]
        );
    }
    assert!(
        page("Mina always wanted a pony.", "")
            .not_understood
            .is_empty()
    );
}

#[test]
fn half_a_sentence_is_not_understood() {
    for sentence in [
        "1 ≤ A ≤ 20, and A is a perfect square or a Fibonacci number.",
        "It is never so that A = B + 5.",
        "A ≤ D",
        "The three have a unique common measure.",
        "A and B may be equal, but C never divides them.",
        "The sum of the digits of C is at most 5.",
        "C ≤ 11",
        "The answer is at most 100.",
    ] {
        assert_eq!(draft(THREE, sentence).not_understood, [sentence]);
    }
    let sentence = "S is made by adding a lowercase English letter to a name.";
    assert_eq!(draft(WORD, sentence).not_understood, [sentence]);
}

#[test]
fn an_input_is_certain_if_it_is_like_a_sample_in_all_that_is_in_doubt() {
    let certain = |problem, sentence| {
        let source = Comments::of(&draft(problem, sentence).text)
            .unwrap()
            .certain;
        source.map(|source| Format::parse(&source).unwrap())
    };
    let format = certain(THREE, "C is an abundant number.").unwrap();
    assert!(accepts(&format, "1 50 12") && !accepts(&format, "7 7 11"));
    let format = certain(
        ["N K\nA_1 ... A_N", "1 ≤ N, K, A_i ≤ 9", "3 4\n1 2 1\n"],
        "A is a palindrome.",
    )
    .unwrap();
    assert!(
        accepts(&format, "3 9 / 1 2 1")
            && !accepts(&format, "3 4 / 1 2 2")
            && !accepts(&format, "2 4 / 1 2")
    );
    assert!(certain(THREE, "An answer exists.").is_none());
    assert!(certain(ROW, "The N-th is a lucky one.").is_none());
    assert!(certain(GRID, "The corner (H, W) is open.").is_none());
    assert!(certain(["S", "1 ≤ |S| ≤ 9", "[1,2]\n"], "").is_none());
    assert!(certain(THREE, "A ≤ x, where x is the luckiest divisor.").is_none());
    // With no limits of their own, values keep to the samples' range and order.
    let format = certain(["N\nL R", "1 ≤ N ≤ 9", "5\n20 30\n"], "").unwrap();
    assert!(accepts(&format, "9 / 20 30") && !accepts(&format, "5 / 19 30"));
}
