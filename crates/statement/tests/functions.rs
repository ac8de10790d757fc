//! Statements that ask for a function.

use banrye_signature::{Declaration, Declarations, Signature};
use banrye_statement::{Comments, FunctionStatement};

fn draft(page: &str, declaration: &str) -> String {
    let declaration = Declaration::parse(declaration).unwrap();
    let parameters = declaration.parameters.iter().map(|own| {
        (
            own.name.clone(),
            Declarations::default().resolve(&own.written),
        )
    });
    FunctionStatement::read(page)
        .unwrap()
        .draft(&vec![(declaration.name.clone(), parameters.collect())])
        .unwrap()
        .text()
}

#[test]
fn constraints_in_formulas_and_in_words_are_kept() {
    for (story, declaration, input, limits, legal, illegal) in [
        (
            "",
            "f(grid: list[list[int]])",
            "grid = [[0,1],[1,1]]",
            "m == grid.length\nn == grid[0].length\n1 <= m, n <= 2 * 10^2\ngrid[i][j] is either 0 or 1.",
            "[[0,0,1]]",
            &["[[0],[1,1]]", "[[2]]", "[]"][..],
        ),
        (
            "",
            "f(word_list: list[str])",
            "word_list = [\"ab\",\"c\"]",
            "1 <= word_list.length <= 9\n1 <= word_list[i].length <= 5\nword_list[i] consists of only lowercase English letters and '#'.\nAll the strings of word_list are unique.",
            "[\"z#\"]",
            &["[\"A\"]", "[\"a\",\"a\"]", "[\"\"]"],
        ),
        (
            "There is an undirected tree, where edges[i] = [ui, vi].",
            "f(n: int, edges: list[list[int]])",
            "n = 3, edges = [[0,1],[1,2]]",
            "2 <= n <= 105\nedges.length == n - 1\n0 <= ui, vi < n",
            "2\n[[1,0]]",
            &["3\n[[0,1],[0,1]]", "2\n[[0,2]]", "2\n[[0,1,1]]"],
        ),
        (
            "Given the root of a binary search tree, return its height.",
            "f(root: TreeNode)",
            "root = [2,1,3]",
            "The number of nodes in the tree is in the range [1,100].\n0 <= Node.val <= 9",
            "[9,0]",
            &["[]", "[1,2]", "[10]"],
        ),
        (
            "",
            "f(rows: list[list[int]])",
            "rows = [[1,2],[1]]",
            "1 <= rows.length, rows[i].length <= 9\n1 <= rows[i][j] <= 9\nAll the values of rows[i] are unique.",
            "[[3],[3]]",
            &["[[3,3]]"],
        ),
        (
            "You are given a sorted array nums.",
            "f(nums: list[int], k: int)",
            "nums = [1,2,2,4], k = 2",
            "1 <= k <= nums.length <= 50\n1 <= nums[i] <= 9\nk is even.",
            "[5,5]\n2",
            &["[2,1]\n2", "[1,2]\n1", "[1,2]\n4"],
        ),
    ] {
        let text = draft(
            &format!(
                "{story}\n\nExample 1:\nInput: {input}\nOutput: 1\n\nConstraints:\n{limits}\n"
            ),
            declaration,
        );
        let signature = Signature::parse(&text).unwrap();
        assert!(
            Comments::of(&text).unwrap().doubts.is_empty() && signature.read(legal).is_ok(),
            "{text}"
        );
        illegal
            .iter()
            .for_each(|case| assert!(signature.read(case).is_err(), "{case}\n{text}"));
    }
}

#[test]
fn a_programmers_page_reads_the_same_as_html_markdown_and_copied_text() {
    let limits = [
        "food_list의 길이는 1 이상 1,000 이하입니다.",
        "0 ≤ food_list의 원소 ≤ 50",
        "name은 영어 소문자로만 이루어져 있습니다.",
        "1 ≤ name의 길이 ≤ 8",
    ];
    let pages = [
        format!(
            "<p>solution 함수를 완성하세요.</p><h5>제한사항</h5><ul><li>{}</li></ul><h5>입출력 예</h5><table><tr><th>food_list</th><th>name</th><th>result</th></tr><tr><td>[1, 2]</td><td>\"ab\"</td><td>3,000</td></tr></table>",
            limits.join("</li><li>")
        ),
        format!(
            "solution 함수를 완성하세요.\n##### 제한사항\n- {}\n##### 입출력 예\n| food_list | name | result |\n|---|---|---|\n| [1, 2] | \"ab\" | 3,000 |\n",
            limits.join("\n- ")
        ),
        format!(
            "solution 함수를 완성하세요.\r\n제한 사항\r\n{}\r\n입출력 예\r\nfood_list\tname\treturn\r\n[1, 2]\t\"ab\"\t3,000\r\n입출력 예 설명\r\n",
            limits.join("\r\n")
        ),
    ];
    for page in pages {
        assert_eq!(
            FunctionStatement::read(&page).unwrap().cases(),
            ["[1,2]\n\"ab\"\n"]
        );
        assert_eq!(
            FunctionStatement::read(&page).unwrap().examples[0]
                .result
                .as_deref(),
            Some("3000\n")
        );
        let text = draft(&page, "solution(food_list: list[int], name: str)");
        let signature = Signature::parse(&text).unwrap();
        assert!(
            signature.read("[50,0,7]\n\"zzzzzzzz\"").is_ok() && !text.contains("unsure"),
            "{text}"
        );
        assert!(
            ["[]\n\"a\"", "[51]\n\"a\"", "[1]\n\"A\""]
                .iter()
                .all(|case| signature.read(case).is_err())
        );
    }
}

#[test]
fn what_is_not_understood_or_not_borne_out_is_a_doubt() {
    for (story, limit, can_be_certain) in [
        ("", "nums has exactly one dominant element.", true),
        ("", "1 <= nums[i] <= 2", false),
        ("", "§ is a permutation.", false),
        (
            "You may assume that an answer for nums always exists.",
            "",
            false,
        ),
        ("You are given a rotated array nums.", "", true),
        (
            "You are given nums with the following properties:\nIts ends are equal.\nReturn its sum.",
            "",
            false,
        ),
    ] {
        let page = format!(
            "{story}\nExample 1:\nInput: nums = [3,1,3], k = 1\nOutput: 1\nConstraints:\n1 <= k, nums.length <= 9\n1 <= nums[i] <= 9\n{limit}"
        );
        let comments = Comments::of(&draft(&page, "f(nums: list[int], k: int)")).unwrap();
        assert_eq!(
            (comments.doubts.len(), comments.certain.is_some()),
            (1, can_be_certain),
            "{page}"
        );
        if let Some(certain) = comments
            .certain
            .map(|text| Signature::parse(&text).unwrap())
        {
            assert!(certain.read("[3,1,3]\n9").is_ok() && certain.read("[3,1]\n1").is_err());
        }
    }
}

#[test]
fn a_statement_for_standard_input_is_no_functions() {
    for page in [
        "Let x = 1.\nInput:\n3\n1 2 3\nOutput:\n6\n",
        "Input\nx = 1\nOutput\n1\n",
        "Input:\n[1,2]\nOutput:\n3\n",
    ] {
        assert!(FunctionStatement::read(page).is_none(), "{page}");
    }
}
