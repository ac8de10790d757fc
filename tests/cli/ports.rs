//! `diff` on a function and its port.

use serde_json::Value;

use crate::support::{Scratch, project};

fn differences(report: &Value) -> Vec<(&str, &str)> {
    let failures = report["problems"][0]["failures"].as_array().unwrap().iter();
    let mut all = Vec::from_iter(failures.map(|own| {
        (
            own["cause"].as_str().unwrap(),
            own["input"].as_str().unwrap(),
        )
    }));
    all.sort();
    all
}

#[test]
fn each_distinct_difference_is_listed_once() {
    let scratch = Scratch::new();
    scratch
        .write("a.py", "def f(text: str, n: int, xs: list[int]) -> int:\n    return len(text) + n % 3\n")
        .write("b.py", "def f(text, n, xs):\n    if xs == [7]: xs.pop()\n    return len(text.encode()) + abs(n) % 3 + 0 // (n - 5)\n");
    let report = scratch
        .run("diff a.py:f b.py:f --seed 1 --cases 20000 --json")
        .exits(1)
        .json();
    assert_eq!(
        differences(&report),
        [
            ("`xs` is left otherwise", "\"\"\n0\n[7]\n"),
            (
                "only the second fails (ZeroDivisionError at line 3)",
                "\"\"\n5\n[]\n"
            ),
            (
                "the results differ, given a character beyond ASCII",
                "\"é\"\n0\n[]\n"
            ),
            (
                "the results differ, given a negative number",
                "\"\"\n-1\n[]\n"
            ),
        ]
    );
    scratch
        .run("replay counterexamples")
        .exits(1)
        .prints("4 findings");
    scratch.write("limits.txt", "0 <= n <= 4\n");
    scratch.run("diff a.py:f b.py:f --cases 2000 --limits limits.txt --where 'text.isascii() and 7 not in xs'").exits(0).prints("skipped a saved input");
}

#[test]
fn types_come_from_examples_and_slow_numbers_are_kept_small() {
    let scratch = Scratch::new();
    scratch
        .write("a.py", "def total(n, pairs):\n    return sum(range(n)) + sum(age for _, age in pairs)\n")
        .write("b.py", "def total(n, pairs):\n    return max(n, 0) * (n - 1) // 2 + sum(dict(pairs).values())\n");
    scratch
        .run("diff a.py:total b.py:total")
        .exits(2)
        .complains("nothing gives the type of `n`");
    let ran = scratch.run("diff a.py:total b.py:total --example 'total(3, [(\"F\", 19), (\"M\", 2)])' --seed 1 --cases 3000").exits(1);
    ran.prints("assert total(0, [(\"\", ")
        .prints("note: only inputs with n <= ");
}

#[test]
fn a_call_that_compares_nothing_is_refused() {
    let scratch = Scratch::new();
    scratch.write("a.py", "import io\ndef f(x: int): raise ValueError\ndef g(x: io.StringIO): pass\ndef h(x: str): pass\n");
    for (arguments, code, words) in [
        ("a.py:f a.py:f", 3, "fail on every input"),
        ("a.py:g a.py:g", 2, "cannot make a value of type StringIO"),
        ("a.py:f a.py:h", 2, "no value in common"),
        ("a.py:f a.py:i", 2, "it has f, g, h"),
        ("a.py:f a.py:f --where 'y > 0'", 2, "the parameters are x"),
        ("a.py:f a.py:f --where 'x > 0 and x < 0'", 2, "no range"),
        ("discs --where 'x > 0'", 2, "are for two functions"),
    ] {
        scratch
            .run(&format!("diff {arguments} --cases 200"))
            .exits(code)
            .complains(words);
    }
}

#[test]
#[ignore = "needs Cargo"]
fn the_examples_part_on_what_ports_get_wrong() {
    let (scratch, folder) = (Scratch::new(), project("examples/port"));
    let before = walkdir::WalkDir::new(folder.trim_matches('\''))
        .into_iter()
        .count();
    let ran = scratch
        .run(&format!(
            "diff {folder}/orig.py:bucket {folder}/port.rs:bucket --seed 1 --cases 20000"
        ))
        .exits(1);
    ran.prints("assert bucket(-1, 2) == -1")
        .prints("assert_eq!(bucket(-1, 2), -1);")
        .prints("divide with overflow")
        .prints("2 findings");
    let ran = scratch
        .run(&format!(
            "diff {folder}/orig.py:shorten {folder}/my-crate:text::shorten --seed 1 --cases 5000"
        ))
        .exits(1);
    ran.prints("panic at src/text.rs:4")
        .prints("assert_eq!(text::shorten(\"é\", 1), \"é\");");
    assert_eq!(
        walkdir::WalkDir::new(folder.trim_matches('\''))
            .into_iter()
            .count(),
        before
    );
}

/// Each function gives its arguments back in a struct, appends to one of them, and fails on `false`.
#[test]
#[ignore = "needs rustc, g++ and a JDK"]
fn every_type_comes_back_from_every_language_as_it_went_in() {
    let scratch = Scratch::new();
    let python = "from dataclasses import dataclass\nfrom typing import Optional\n@dataclass\nclass Point:\n    y: float\n    x: int\n\
        def echo(ok: bool, text: str, letter: str, at: Optional[Point], table: dict[str, set[int]], log: list[int]):\n    \
        assert ok\n    log.append(1)\n    return {'text': text, 'letter': letter, 'at': at, 'table': table}\n";
    let rust = "use std::collections::*;\nstruct Point { x: i64, y: f64 }\ntype Table = HashMap<String, BTreeSet<u8>>;\n\
        struct All { text: String, letter: char, at: Option<Point>, table: Table }\n\
        fn echo(ok: bool, text: &str, letter: char, at: Option<Point>, table: Table, log: &mut Vec<i16>) -> Result<All, Box<dyn std::error::Error>> {\n \
        if !ok { Err(\"no\")? }\n log.push(1);\n Ok(All { text: text.into(), letter, at, table })\n}\nfn main() {}\n";
    let cpp = "#include <bits/stdc++.h>\nstruct Point { long long x; double y; };\nusing Table = std::map<std::string, std::set<unsigned>>;\n\
        struct All { std::string text; char letter; std::optional<Point> at; Table table; };\n\
        All echo(bool ok, const std::string &text, char letter, std::optional<Point> at, Table table, std::vector<short> &log) {\n \
        if (!ok) throw 1;\n log.push_back(1);\n return {text, letter, at, table};\n}\n";
    let java = "package a.b;\nimport java.util.*;\npublic class Port {\n record Point(long x, double y) {}\n\
        record All(String text, char letter, Optional<Point> at, Map<String, Set<Integer>> table) {}\n\
        static All echo(boolean ok, String text, char letter, Optional<Point> at, Map<String, Set<Integer>> table, List<Integer> log) {\n \
        if (!ok) throw new IllegalStateException();\n log.add(1);\n return new All(text, letter, at, table);\n}\n}\n";
    scratch
        .write("a.py", python)
        .write("b.rs", rust)
        .write("b.cpp", cpp)
        .write("Port.java", java);
    for port in ["b.rs", "b.cpp", "Port.java"] {
        scratch
            .run(&format!("diff a.py:echo {port}:echo --seed 1 --cases 1500"))
            .exits(0)
            .prints("no disagreement in 1,500 cases");
    }
    scratch.write("a.py", python.replace("log.append(1)", "log.append(2)"));
    let ran = scratch
        .run("diff a.py:echo b.rs:echo --seed 1 --cases 100")
        .exits(1);
    ran.prints("let mut log = vec![];")
        .prints("assert_eq!(log, vec![2]);");
}
