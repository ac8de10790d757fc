//! Signatures as formats: what they accept, make and shrink to, and how results compare.

use std::collections::BTreeSet;
use std::time::Duration;

use banrye_choices::{Draw, Fill, Tried, shrink, size_of};
use banrye_signature::{Difference, Outcome, Signature, Value};

fn signature(text: &str) -> Signature {
    Signature::parse(&text.replace("; ", "\n")).unwrap()
}

fn cases(signature: &Signature, size: usize, count: u64) -> impl Iterator<Item = String> {
    (0..count).map(move |seed| {
        signature
            .generate(&mut Draw::seeded("test", seed, 0), size, Fill::Any)
            .unwrap()
    })
}

fn numbers(line: &str) -> Vec<i128> {
    let number = |value: &Value| {
        if let Value::Int(own) = value {
            Some(*own)
        } else {
            None
        }
    };
    Value::parse(line)
        .unwrap()
        .all()
        .into_iter()
        .filter_map(number)
        .collect()
}

const GRID: &str = "function: f(grid: list[list[i32]], k: int); size: m; size: n; m == len(grid); n == len(grid[i]); \
    1 <= m, n <= 40; m * n <= 100; 0 <= grid[i][j] <= 9; 1 <= k <= min(m, n)";
const TREE: &str = "function: f(n: int, edges: list[list[int]]); 2 <= n <= 50; len(edges) == n - 1; len(edges[i]) == 2; \
    0 <= edges[i][0], edges[i][1] < n; tree(edges)";
const SEARCH_TREE: &str = "function: f(root: TreeNode); len(root) <= 30; 0 <= root[i].val <= 99; ascending(root[i].val); distinct(root[i].val)";
const STACK: &str = "class: Stack(most: int); method: push(x: int); method: pop(); calls: 30; 1 <= most <= 9; 0 <= x < most";
const PERMUTATION: &str = "function: f(p: list[int], x: int); 1 <= len(p) <= 10**5; 1 <= p[i] <= len(p); distinct(p[i]); x in p";

#[test]
fn each_rule_refuses_what_breaks_it() {
    for (text, legal, illegal) in [
        (
            GRID,
            "[[1,2],[3,4]]\n2",
            ["[[1,2],[3]]\n1", "[[1,2]]\n2", "[[1,10]]\n1"],
        ),
        (
            TREE,
            "3\n[[0,1],[2,1]]",
            ["3\n[[0,1],[1,0]]", "3\n[[0,1]]", "3\n[[0,1],[1,3]]"],
        ),
        (
            SEARCH_TREE,
            "[5,2,null,1,3]",
            ["[5,2,null,1,6]", "[5,5]", "[null,1]"],
        ),
        (
            STACK,
            "[\"Stack\",\"push\"]\n[[3],[2]]",
            [
                "[\"Stack\",\"push\"]\n[[3],[3]]",
                "[\"push\",\"pop\"]\n[[1],[]]",
                "[\"Stack\",\"pop\"]\n[[3],[1]]",
            ],
        ),
        (PERMUTATION, "[2,1]\n2", ["[2,2]\n2", "[2,1]\n3", "[2,1]"]),
        (
            "function: f(s: str, x: float); spaced(s); s[i] in \"ab \"; 0 < x <= 1",
            "'a b'\n0.5",
            ["\"a  b\"\n1", "\"c\"\n1", "\"a\"\nNaN"],
        ),
        (
            "function: f(m: dict[u8, set[char]])",
            "{1: ['a'], 2: ['a']}",
            ["[[1,[]],[1,[]]]", "[[1,[\"a\",\"a\"]]]", "[[256,[]]]"],
        ),
    ] {
        let signature = signature(text);
        assert!(signature.read(legal).is_ok(), "{legal}");
        illegal
            .iter()
            .for_each(|case| assert!(signature.read(case).is_err(), "{case}"));
        let made = BTreeSet::from_iter(cases(&signature, 60, 300));
        assert!(made.len() > 100, "{text}");
        made.iter()
            .for_each(|case| assert_eq!(signature.read(case).as_ref().ok(), Some(case)));
    }
}

#[test]
fn a_permutation_reaches_its_largest_size() {
    let case = signature(PERMUTATION)
        .generate(&mut Draw::seeded("test", 1, 0), 200_000, Fill::Full)
        .unwrap();
    assert!(
        BTreeSet::from_iter(numbers(case.lines().next().unwrap()))
            .into_iter()
            .eq(1..=100_000)
    );
}

#[test]
fn failures_shrink_to_their_known_minima() {
    type Fails = fn(&str) -> bool;
    let tests: [(&str, Fails, &str); 6] = [
        (
            GRID,
            |case| case.ends_with("\n2\n") && case.contains('7'),
            "[[0,0],[0,7]]\n2\n",
        ),
        (
            TREE,
            |case| numbers(case.lines().nth(1).unwrap()).len() >= 4,
            "3\n[[0,1],[0,2]]\n",
        ),
        (SEARCH_TREE, |case| case.contains(",null,"), "[0,null,1]\n"),
        (
            STACK,
            |case| case.contains("\"push\",\"pop\""),
            "[\"Stack\",\"push\",\"pop\"]\n[[1],[0],[]]\n",
        ),
        (
            "function: f(s: str, t: Optional[(f64, bool)])",
            |case| !case.is_ascii(),
            "\"é\"\nnull\n",
        ),
        (
            "function: f(a: str, b: str); len(a) == len(b); a[i] in \"xy\"; b[i] in \"xy\"",
            |case| case.contains("yy\"\n\"x"),
            "\"yy\"\n\"xx\"\n",
        ),
    ];
    for (text, fails, least) in tests {
        let signature = signature(text);
        let start = cases(&signature, 80, 2000)
            .filter(|case| fails(case))
            .max_by_key(|case| size_of(case))
            .unwrap();
        let mut test = |case: &str| {
            assert!(signature.read(case).is_ok(), "{case}");
            Tried::from(fails(case))
        };
        let small = shrink(
            &signature,
            &|_, _, _| None,
            &start,
            Duration::from_secs(60),
            &mut test,
        );
        assert_eq!(
            (size_of(&small), small.len()),
            (size_of(least), least.len()),
            "{small}"
        );
    }
}

#[test]
fn results_compare_as_the_signature_says() {
    for (judging, expected, actual, difference) in [
        ("failures agree", "fails KeyError: 1", "fails Err: no", None),
        (
            "failures agree",
            "null",
            "fails Err: no",
            Some(Difference::Failure(1, "Err: no".into())),
        ),
        ("failures agree", "null", "[]", Some(Difference::Result)),
        (
            "failures agree",
            "{1:(2,3.0),4:{5,6}}",
            "{4:[6,5],1:[2,3]}",
            None,
        ),
        (
            "failures agree",
            "9007199254740993",
            "9007199254740992",
            Some(Difference::Result),
        ),
        ("failures agree", "[1,2]", "[2,1]", Some(Difference::Order)),
        ("an error of 1e-5", "[2.00000,NaN]", "[2.000001,NaN]", None),
        (
            "an error of 1e-5",
            "Infinity",
            "1e308",
            Some(Difference::Result),
        ),
        ("any order", "[[1,2],[3]]", "[[3],[2,1]]", None),
        ("any order", "[1,1,2]", "[1,2,2]", Some(Difference::Result)),
        (
            "any outer order",
            "[[1,2],[3]]",
            "[[3],[2,1]]",
            Some(Difference::Order),
        ),
        ("the result counts xs", "1, xs = [7,_]", "1", None),
        (
            "the result counts xs",
            "1, xs = [8,_]",
            "1",
            Some(Difference::Argument("xs".into())),
        ),
        (
            "changes to xs",
            "0",
            "0, xs = [8,7]",
            Some(Difference::Argument("xs".into())),
        ),
    ] {
        let judging = signature(&format!("function: f(xs: list[int]); judge: {judging}")).judging;
        let outcomes = [expected, actual].map(|text| Outcome::parse(text).unwrap());
        let argument = |_| ("xs".into(), Value::parse("[7,8]").unwrap());
        assert_eq!(
            judging.difference(outcomes.each_ref(), false, &argument),
            difference,
            "{expected} {actual}"
        );
    }
}

#[test]
fn a_damaged_signature_is_refused_or_makes_legal_cases() {
    let pieces = [
        "[",
        "]",
        "(",
        "i",
        "-",
        "0",
        "99999999999999999999",
        "**",
        "/",
        "%",
        "'",
        "é",
        ",",
        "<",
        "==",
        "len(",
        "sum(",
        ".val",
        "n",
        "\n",
    ];
    let mut taken = 0;
    for seed in 0..4000 {
        let draw = &mut Draw::seeded("damage", seed, 0);
        let mut text = draw
            .pick(&[GRID, TREE, SEARCH_TREE, STACK, PERMUTATION])
            .replace("; ", "\n");
        let at = draw.int(0, text.len() - 2);
        text.replace_range(at..at + draw.int(0, 2), draw.pick(&pieces));
        if let Ok(signature) = Signature::parse(&text)
            && let Ok(case) = signature.generate(draw, 30, Fill::Any)
        {
            assert!(signature.read(&case).is_ok(), "{text}\n{case}");
            taken += 1;
        }
    }
    assert!(taken > 100);
    assert!(Value::parse(&"[".repeat(100_000)).is_none());
    assert!(
        Signature::parse(&format!(
            "function: f(x: int)\n{}x < 1",
            "(".repeat(100_000)
        ))
        .is_err()
    );
    assert!(Signature::parse("struct: A(a: list[A])\nfunction: f(x: A)").is_err());
}
