//! Validators, run backwards.

use crate::support::{FOUR_NUMBERS, SUM_READS, Scratch, sums, validator};

/// The first of the largest cases, and the stride to the next.
const LARGEST: [usize; 2] = [11, 19];

fn with(body: &str) -> Scratch {
    let scratch = sums();
    scratch.write("v.cpp", validator(body));
    scratch
}

fn case(scratch: &Scratch, index: usize) -> String {
    scratch
        .run(&format!("gen v.cpp --seed 1 --index {index}"))
        .exits(0)
        .stdout
}

/// The longest of the first three largest cases.
fn largest(scratch: &Scratch) -> String {
    (0..3)
        .map(|nth| case(scratch, LARGEST[0] + nth * LARGEST[1]))
        .max_by_key(String::len)
        .unwrap()
}

fn rows(text: &str) -> Vec<Vec<usize>> {
    text.lines()
        .map(|line| {
            line.split_whitespace()
                .map(|word| word.parse().unwrap())
                .collect()
        })
        .collect()
}

/// How many parts the edges leave of the vertices from 1 to `count`.
fn components(count: usize, edges: &[Vec<usize>]) -> usize {
    let mut labels: Vec<usize> = (0..=count).collect();
    for edge in edges {
        let (old, new) = (labels[edge[0]], labels[edge[1]]);
        labels
            .iter_mut()
            .filter(|label| **label == old)
            .for_each(|label| *label = new);
    }
    (1..=count)
        .filter(|&vertex| labels[vertex] == vertex)
        .count()
}

#[test]
#[ignore = "needs g++"]
fn a_validator_alone_finds_and_shrinks_a_failure() {
    let scratch = with(SUM_READS);
    let report = scratch
        .run("check v.cpp wrong.py --trusted ok.py --seed 1 --json")
        .exits(1)
        .json();
    assert_eq!(report["failure"]["input"], FOUR_NUMBERS);
    scratch.run("replay counterexamples").exits(1);
    scratch
        .run("check v.cpp right.py --trusted ok.py --seed 1 --cases 300")
        .exits(0);
    assert_eq!(case(&scratch, 7), case(&scratch, 7));
    assert_ne!(case(&scratch, 7), case(&scratch, 14));
}

#[test]
#[ignore = "needs g++"]
fn validate_is_as_strict_as_testlib_and_names_both_places() {
    let scratch = with(SUM_READS);
    scratch.run_with("validate v.cpp", "2\n0 7\n").exits(0);
    for illegal in [
        "2\n0 07\n",
        "2\n0  7\n",
        "2\n0 7",
        "2\n0 -0\n",
        "2\n0 7 8\n",
        "2\n0 7\n\n",
        "2\n0 +7\n",
    ] {
        scratch.run_with("validate v.cpp", illegal).exits(2);
    }
    scratch
        .run_with("validate v.cpp", "2\n0 1000001\n")
        .exits(2)
        .complains("line 2, column 3")
        .complains("v.cpp: line 5");
}

#[test]
#[ignore = "needs g++"]
fn permutations_and_strictly_sorted_values_reach_full_size() {
    let scratch = with("int n = inf.readInt(1, 20000); inf.readEoln();
        auto p = inf.readInts(n, 1, n); inf.readEoln(); ensure((int)set<int>(p.begin(), p.end()).size() == n);
        auto a = inf.readInts(n, 1, 1000000); inf.readEoln(); for (int i = 1; i < n; i++) ensure(a[i - 1] < a[i]);");
    let mut rows = rows(&largest(&scratch));
    rows[1].sort_unstable();
    assert_eq!(rows[1], Vec::from_iter(1..=20_000));
    assert!(rows[2].is_sorted_by(|a, b| a < b));
}

const EDGES: &str = "vector<int> up(n + 1); for (int i = 0; i <= n; i++) up[i] = i;
    auto top = [&](int v) { while (up[v] != v) v = up[v] = up[up[v]]; return v; };
    set<pair<int, int>> seen; int parts = n;
    for (int i = 0; i < m; i++) {
        int u = inf.readInt(1, n); inf.readSpace(); int v = inf.readInt(1, n); inf.readEoln();
        ensure(u != v); ensure(seen.insert({min(u, v), max(u, v)}).second);
        if (top(u) != top(v)) up[top(u)] = top(v), parts--;
    }
    ensure(parts == 1);";

#[test]
#[ignore = "needs g++"]
fn trees_reach_full_size_and_shrink() {
    let scratch = with(&format!(
        "int n = inf.readInt(2, 3000), m = n - 1; inf.readEoln(); {EDGES}"
    ));
    let tree = rows(&largest(&scratch));
    assert_eq!((tree[0][0], components(3000, &tree[1..])), (3000, 1));
    let degree = "import collections\nprint(min(CAP, max(collections.Counter(open(0).read().split()[1:]).values())))";
    scratch
        .write("ok.py", degree.replace("CAP", "9999"))
        .write("wrong.py", degree.replace("CAP", "3"));
    let report = scratch
        .run("check v.cpp wrong.py --trusted ok.py --seed 1 --json")
        .exits(1)
        .json();
    assert_eq!(rows(report["failure"]["input"].as_str().unwrap())[0], [5]);
}

#[test]
#[ignore = "needs g++"]
fn connected_simple_graphs_reach_full_size() {
    let scratch = with(&format!(
        "int n = inf.readInt(2, 1000); inf.readSpace(); int m = inf.readInt(1, 5000); inf.readEoln(); {EDGES}"
    ));
    let graph = rows(&largest(&scratch));
    assert!(graph.len() > 2500, "{:?}", graph[0]);
    assert_eq!(components(graph[0][0], &graph[1..]), 1);
}

#[test]
#[ignore = "needs g++"]
fn acyclic_graphs_reach_full_size() {
    let scratch = with("int n = inf.readInt(2, 1000); inf.readSpace(); int m = inf.readInt(1, 3000); inf.readEoln();
        vector<vector<int>> out(n + 1); vector<int> in(n + 1), ready;
        while (m--) { int u = inf.readInt(1, n); inf.readSpace(); int v = inf.readInt(1, n); inf.readEoln(); out[u].push_back(v), in[v]++; }
        for (int v = 1; v <= n; v++) if (!in[v]) ready.push_back(v);
        for (size_t i = 0; i < ready.size(); i++) for (int v : out[ready[i]]) if (!--in[v]) ready.push_back(v);
        ensure((int)ready.size() == n);");
    assert!(largest(&scratch).lines().count() > 1500);
}

#[test]
#[ignore = "needs g++"]
fn a_sum_over_tests_is_kept_and_nearly_reached() {
    let scratch = with("int t = inf.readInt(1, 1000), sum = 0; inf.readEoln();
        while (t--) { int n = inf.readInt(1, 20000); inf.readEoln(); ensure((sum += n) <= 20000); inf.readInts(n, 0, 9); inf.readEoln(); }");
    let sum: usize = rows(&largest(&scratch))[1..]
        .iter()
        .step_by(2)
        .map(|row| row[0])
        .sum();
    assert!((10_000..=20_000).contains(&sum), "{sum}");
}

#[test]
#[ignore = "needs g++"]
fn a_sentinel_ends_a_long_input() {
    let scratch = with("for (int rows = 0;; rows++) { int a = inf.readInt(0, 1000); inf.readSpace(); int b = inf.readInt(0, 1000); inf.readEoln();
        if (a == 0 && b == 0) break; ensure(rows < 500); ensure(a > 0 && b > 0); }");
    let text = largest(&scratch);
    assert!(
        text.ends_with("\n0 0\n") && text.lines().count() > 250,
        "{text}"
    );
}

#[test]
#[ignore = "needs g++"]
fn a_walled_grid_has_one_start() {
    let scratch = with(
        r##"int h = inf.readInt(3, 60); inf.readSpace(); int w = inf.readInt(3, 60), starts = 0; inf.readEoln();
        for (int r = 0; r < h; r++) { string s = inf.readToken("[#.S]+"); inf.readEoln(); ensure((int)s.size() == w);
            for (int c = 0; c < w; c++) { starts += s[c] == 'S'; if (!r || !c || r == h - 1 || c == w - 1) ensure(s[c] == '#'); } }
        ensure(starts == 1);"##,
    );
    let text = largest(&scratch);
    assert!(
        text.len() > 1800 && text.matches('S').count() == 1 && text.ends_with("###\n"),
        "{text}"
    );
}

#[test]
#[ignore = "needs g++"]
fn a_check_that_guards_undefined_behaviour_is_not_run_past_for_ever() {
    let scratch = with("int q = inf.readInt(1, 100); inf.readEoln(); set<int> held;
        while (q--) { int add = inf.readInt(0, 1); inf.readSpace(); int x = inf.readInt(1, 1000000); inf.readEoln();
            if (add) { held.insert(x); continue; }
            auto at = held.find(x); ensure(at != held.end()); held.erase(at); }");
    scratch
        .write("ok.py", "print(len(open(0).read()))")
        .write("right.py", "print(len(open(0).read()) + 0)");
    let report = scratch
        .run("check v.cpp right.py --trusted ok.py --seed 1 --cases 40 --json")
        .exits(0)
        .json();
    assert_eq!(report["cases"], 40);
}

#[test]
#[ignore = "needs g++"]
fn a_broken_validator_gives_its_line_and_no_verdict() {
    let read = "int n = inf.readInt(1, 9); inf.readEoln();";
    for (body, line, words) in [
        (
            format!("{read}\nensuref(n > 9, \"too few\");"),
            5,
            "too few",
        ),
        (
            format!("{read}\nfor (volatile int i = 0; n > 0;) i = 1;"),
            4,
            "hangs",
        ),
        (format!("{read}\n*(volatile int *)0 = n;"), 4, "crashes"),
    ] {
        let ran = with(&body)
            .run("check v.cpp wrong.py --trusted ok.py")
            .exits(2)
            .complains(words)
            .complains(&format!("v.cpp: line {line}"));
        assert_eq!(ran.stdout, "");
    }
    with("inf.readNothing();")
        .run("gen v.cpp")
        .exits(3)
        .complains("v.cpp:4");
}

#[test]
#[ignore = "needs g++"]
fn the_real_header_has_the_last_word() {
    let scratch = with(SUM_READS);
    let refusing = "#include <cstdlib>\nstruct { template <class... T> int readInt(T...) { exit(3); } template <class... T> void readInts(T...) {} void readEoln() {} void readEof() {} } inf;\nvoid registerValidation(int, char **) {}\n";
    scratch
        .write("testlib.h", refusing)
        .run("check v.cpp wrong.py --trusted ok.py")
        .exits(3)
        .complains("built with its own header, refuses");
    assert_eq!(scratch.files_in("counterexamples"), 0);
}

#[test]
#[ignore = "needs g++"]
fn the_headers_of_bapctools_and_kattis_are_covered() {
    for source in [
        "#include \"validation.h\"\nint main(int argc, char **argv) { InputValidator v(argc, argv);\nint n = v.read_integer(\"n\", 1, 1000); v.newline(); v.read_integers(\"a\", n, 0, 5000, Unique); }",
        "#include \"validator.h\"\nvoid run() { int n = Int(1, 1000); Endl(); AssertUnique(SpacedInts(n, 0, 5000)); }",
    ] {
        let scratch = sums();
        let report = scratch
            .write("v.cpp", source)
            .run("check v.cpp wrong.py --trusted ok.py --seed 1 --json")
            .exits(1)
            .json();
        let mut values = rows(report["failure"]["input"].as_str().unwrap()).remove(1);
        values.sort_unstable();
        assert_eq!(values, [0, 1, 2, 3]);
        scratch
            .run_with("validate v.cpp", "2\n5 5\n")
            .exits(2)
            .complains("not unique");
    }
}

#[test]
#[ignore = "needs g++"]
fn a_generator_that_includes_testlib_stays_a_generator() {
    let scratch = sums();
    scratch.write(
        "testlib.h",
        "#include <cstdio>\nvoid registerGen(int, char **, int) {}\n",
    );
    scratch.write("g.cpp", "#include \"testlib.h\"\n// not registerValidation\nint main(int c, char **v) { registerGen(c, v, 1); printf(\"1\\n%s\\n\", v[1]); }");
    assert!(
        scratch
            .run("gen g.cpp --seed 1")
            .exits(0)
            .stdout
            .starts_with("1\n")
    );
}

#[test]
#[ignore = "needs g++"]
fn a_text_that_was_read_is_matched_with_a_pattern() {
    let scratch = with(
        r#"string s = inf.readToken(); inf.readEoln();
const pattern code("[0-9]{3}-[A-Z]{2,4}");
ensure(code.matches(s) && !pattern("0[^]*").matches(s));
ensure(pattern("[A-Z]+").matches(s, 4) && !pattern("[0-9]*1").matches("11") && pattern("a?").matches(""));
if (s == "999-ZZZ") pattern("[").matches(s);"#,
    );
    scratch.run_with("validate v.cpp -", "123-AB\n").exits(0);
    for (illegal, said) in [
        ("123-ABCDE\n", "line 6"),
        ("023-AB\n", "line 6"),
        ("999-ZZZ\n", "malformed"),
    ] {
        scratch
            .run_with("validate v.cpp -", illegal)
            .exits(2)
            .complains(said);
    }
    let cases = std::collections::BTreeSet::from_iter((0..8).map(|index| case(&scratch, index)));
    assert!(cases.len() > 3, "{cases:?}");
    for case in cases {
        scratch.run_with("validate v.cpp -", case).exits(0);
    }
}
