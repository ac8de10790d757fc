//! Generated cases are valid, keep to their budget and reach the shapes that find bugs.

mod common;

use std::collections::HashSet;

use banrye_choices::Fill;

use common::{FILLS, case, draws, load, names, numbers, parse};
use proptest::prelude::*;

/// A name, and whether a case has that shape.
type Shape<T> = (&'static str, fn(&T) -> bool);

/// Asserts that each named shape occurs among the cases.
#[track_caller]
fn assert_reached<T: ?Sized>(cases: &[impl AsRef<T>], shapes: &[Shape<T>]) {
    for (name, shape) in shapes {
        assert!(
            cases.iter().any(|case| shape(case.as_ref())),
            "never generated: {name}"
        );
    }
}

fn tokens(text: &str) -> usize {
    text.split_ascii_whitespace().count()
}

#[test]
fn every_format_gives_valid_cases_within_the_budget() {
    for name in names() {
        let format = load(&name);
        let least = tokens(
            &format
                .generate(&mut banrye_choices::Draw::from_bytes(&[]), 0, Fill::Any)
                .unwrap(),
        );
        for (seed, budget) in (0..60).zip([0, 3, 12, 30, 500].into_iter().cycle()) {
            let text = case(&format, seed, budget, FILLS[seed as usize % 3]);
            assert_eq!(format.validate(text.as_bytes()), Ok(()), "{name}");
            assert!(
                tokens(&text) <= (budget + budget / 10).max(least) + 2,
                "{name}, budget {budget}: {text}"
            );
        }
    }
}

#[test]
fn tiny_budgets_give_varied_cases() {
    for name in names() {
        let format = load(&name);
        let cases: HashSet<String> = (0..100)
            .map(|seed| case(&format, seed, 16, Fill::Any))
            .collect();
        assert!(cases.len() >= 40, "{name}: {} distinct", cases.len());
    }
}

#[test]
fn the_lowest_draws_give_the_simplest_case() {
    let simplest = |name| {
        load(name)
            .generate(&mut banrye_choices::Draw::from_bytes(&[]), 1000, Fill::Any)
            .unwrap()
    };
    assert_eq!(simplest("discs"), "2 2 1\n1 1\n1 1\n2 0 1\n");
    assert_eq!(simplest("string"), "a\n");
}

#[test]
fn threads_can_share_a_format() {
    let format = load("discs");
    let elsewhere =
        std::thread::scope(|scope| scope.spawn(|| case(&format, 5, 99, Fill::Any)).join());
    assert_eq!(elsewhere.unwrap(), case(&format, 5, 99, Fill::Any));
}

#[test]
fn full_reaches_every_limit_or_the_budget() {
    let discs = load("discs");
    assert_eq!(
        numbers(&case(&discs, 0, 3000, Fill::Full))[..3],
        [50, 50, 50]
    );
    assert_eq!(
        numbers(&case(&discs, 0, 133, Fill::Full))[..3],
        [10, 10, 10]
    );
    assert_eq!(case(&load("string"), 0, 5000, Fill::Full).len(), 5001);
    for name in [
        "array",
        "multitest",
        "until_eof",
        "sentinel",
        "graph",
        "ragged",
        "increasing",
    ] {
        let size = tokens(&case(&load(name), 1, 5000, Fill::Full));
        assert!((4500..=5100).contains(&size), "{name}: {size}");
    }
}

#[test]
fn edge_takes_each_count_to_its_limit_alone() {
    let mut reached = HashSet::new();
    for seed in 0..30 {
        let header = numbers(&case(&load("discs"), seed, 3000, Fill::Edge))[..3].to_vec();
        assert_eq!(
            header.iter().filter(|&&count| count <= 5).count(),
            2,
            "{header:?}"
        );
        reached.insert(header.iter().position(|&count| count == 50).unwrap());
    }
    assert_eq!(reached.len(), 3);
}

#[test]
fn unique_values_are_not_left_to_chance() {
    assert_eq!(
        tokens(&case(&load("permutation"), 0, 200_000, Fill::Full)),
        100_001
    );
    let complete = case(&load("dense_graph"), 0, 100_000, Fill::Full);
    assert!(complete.starts_with("200 19900\n"), "{complete:.20}");
    let unseen =
        parse("REPI(i,3000) INT(1,3000,x) ASSERT(!INARRAY(x,seen)) SET(seen[i]=x) SPACE END");
    assert_eq!(tokens(&case(&unseen, 0, 3000, Fill::Any)), 3000);
}

#[test]
fn bounds_on_totals_are_met_at_the_limit() {
    let total = |text: &str| {
        text.lines()
            .skip(1)
            .step_by(2)
            .map(|line| numbers(line)[0])
            .sum::<i64>()
    };
    assert_eq!(
        total(&case(&load("multitest"), 0, 300_000, Fill::Full)),
        200_000
    );
    assert!(case(&load("grid"), 0, 300_000, Fill::Full).starts_with("1000 100\n"));
    assert!(case(&load("exact_sum"), 0, 3000, Fill::Full).starts_with("1000 "));
}

#[test]
fn arrays_come_in_every_style() {
    let format = load("array");
    let arrays = (0..600).map(|seed| numbers(&case(&format, seed, 21, Fill::Full))[1..].to_vec());
    fn distinct(values: &[i64]) -> usize {
        values.iter().collect::<HashSet<_>>().len()
    }
    assert_reached::<[i64]>(
        &arrays.collect::<Vec<_>>(),
        &[
            ("ascending", |a| a.is_sorted() && distinct(a) == 20),
            ("descending", |a| {
                a.iter().rev().is_sorted() && distinct(a) == 20
            }),
            ("all at the top", |a| {
                a.iter().all(|&value| value == 1_000_000_000)
            }),
            ("both extremes", |a| {
                a.contains(&1_000_000_000) && a.contains(&-1_000_000_000)
            }),
            ("around zero", |a| {
                a.iter().all(|value| value.abs() <= 1) && distinct(a) == 3
            }),
            ("two far values", |a| {
                distinct(a) == 2 && a.iter().any(|value| (value - a[0]).abs() > 9999)
            }),
            ("unordered", |a| {
                distinct(a) == 20 && !a.is_sorted() && !a.iter().rev().is_sorted()
            }),
        ],
    );
}

#[test]
fn strings_come_in_every_style() {
    let format = load("string");
    let strings = (0..600).map(|seed| case(&format, seed, 24, Fill::Full).trim_end().to_owned());
    fn letters(text: &[u8]) -> usize {
        text.iter().collect::<HashSet<_>>().len()
    }
    assert_reached::<[u8]>(
        &strings.collect::<Vec<_>>(),
        &[
            ("one letter", |s| letters(s) == 1),
            ("only a and b", |s| {
                letters(s) == 2 && s.iter().all(|letter| b"ab".contains(letter))
            }),
            ("palindrome", |s| {
                letters(s) > 5 && s.iter().eq(s.iter().rev())
            }),
            ("periodic", |s| letters(s) == 3 && s[3..] == s[..21]),
            ("many letters", |s| letters(s) > 14),
        ],
    );
}

#[test]
fn values_reach_their_limits_even_in_tiny_cases() {
    let cases = |name| {
        (0..400)
            .map(|seed| case(&load(name), seed, 12, Fill::Any))
            .collect::<Vec<_>>()
    };
    assert_reached::<str>(
        &cases("multitest"),
        &[("10^18", |text| text.contains("1000000000000000000"))],
    );
    assert_reached::<str>(
        &cases("queries"),
        &[
            ("the largest n", |text| text.starts_with("1000000000 ")),
            ("beyond 64 bits", |text| {
                text.split(' ')
                    .any(|word| word.len() > 28 && !word.contains('+'))
            }),
            ("each branch", |text| {
                text.contains('+') && text.contains("m")
            }),
        ],
    );
    assert_reached::<str>(
        &cases("sentinel"),
        &[("the sentinel alone", |text| text == "0 0\n")],
    );
}

#[test]
fn awkward_conditions_are_satisfied() {
    for source in [
        "INT(1,10^18,a) SPACE INT(1,10^18,b) SPACE INT(1,10^18,c) ASSERT(a+b == c)",
        "INT(1,10^9,x) ASSERT(x%1000003 == 17)",
        "INT(1,10^9,x) ASSERT(x == 123456 || x == 654321)",
        "INT(1,10^9,a) SPACE INT(1,10^9,b) ASSERT(a*b <= 10^9 && a != b && b > 1)",
        "INT(1,999,n) REPI(i,n) SPACE INT(1,5,a[i]) END ASSERT(UNIQUE(a))",
        "INT(1,99,n) REPI(i,n) SPACE INT(1,999,a[i]) END REPI(i,n-1) ASSERT(a[i] <= a[i+1]) END",
        "REPI(i,50) SET(a[i]=0) END REPI(i,50) INT(1,50,a[i]) SPACE END ASSERT(UNIQUE(a))",
        "SET(c=0) WHILE(!ISEOF) INT(0,9) NEWLINE SET(c=c+1) END ASSERT(c == 777)",
        "SET(top=10^6) REP(500) INT(1,top-1,top) SPACE END",
        "WHILE(!MATCH(\"0\")) INT(1,99) NEWLINE END STRING(\"0\")",
        "INT(5,99,n) SET(i=0) WHILE(i < n) SPACE INT(0,1) SET(i=i+1) END",
        "REGEX(\"[a-z]+\",a) SPACE REGEX(\"(xy)+\",b) ASSERT(STRLEN(a) == STRLEN(b) && STRLEN(a) > 6)",
        "FLOAT(0.123456789012345,0.123456789012346) SPACE FLOATP(1e-99,1e-98,2,2,x,SCIENTIFIC)",
        "FLOAT(0,1,x) SPACE FLOAT(0,1,y) ASSERT(x+y == 1)",
    ] {
        let format = parse(source);
        for (seed, fill) in (0..6).zip(FILLS.into_iter().cycle()) {
            let text = format
                .generate(&mut draws(seed), 60, fill)
                .unwrap_or_else(|error| panic!("{source}: {error}"));
            assert_eq!(format.validate(text.as_bytes()), Ok(()), "{source}");
        }
        assert!(
            format
                .generate(&mut banrye_choices::Draw::from_bytes(&[]), 5, Fill::Any)
                .is_ok(),
            "{source}"
        );
    }
}

#[test]
fn numbers_near_the_limit_on_digits_are_generated() {
    let format =
        parse("FLOAT(1,1e90000,x,FIXED) SPACE FLOAT(x,2*x,y,SCIENTIFIC) SPACE FLOAT(y,x+y)");
    assert_eq!(tokens(&case(&format, 1, 9, Fill::Any)), 3);
}

#[test]
fn an_impossible_format_names_the_line_in_the_way() {
    for (source, line, words) in [
        ("SPACE\nINT(5,4)", 2, "no integer from 5 to 4"),
        (
            "INT(1,9,x)\nNEWLINE\nASSERT(x > 9)\nSPACE",
            3,
            "no value on line 1",
        ),
        (
            "REPI(i,5)\nINT(1,4,a[i]) SPACE\nEND\nASSERT(UNIQUE(a))",
            4,
            "UNIQUE(a)",
        ),
        ("SPACE\nWHILE(1==1) INT(0,1) SPACE END", 2, "does not end"),
        ("INT(1,9)\nINT(1,n)", 2, "variable n is not defined"),
        ("REGEX(\"a+\")\nSTRING(\"a\")", 2, "does not read back"),
        ("\nFLOATP(0.11,0.12,1,1,x,FIXED)", 2, "decimals"),
    ] {
        let error = parse(source)
            .generate(&mut draws(0), 1000, Fill::Any)
            .unwrap_err();
        assert!(
            error.line == line && error.message.contains(words),
            "{source}: {error}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A fuzzer's bytes run out, and from then on every draw is the lowest.
    #[test]
    fn any_finite_supply_of_draws_gives_the_same_valid_case_twice(
        name in prop::sample::select(names()),
        supply in prop::collection::vec(any::<u8>(), 0..160),
        budget in 0..200usize,
        fill in prop::sample::select(&FILLS[..]),
    ) {
        let format = load(&name);
        let [first, second] = [(); 2].map(|()| {
            let mut draw = banrye_choices::Draw::from_bytes(&supply);
            format.generate(&mut draw, budget, fill).unwrap()
        });
        prop_assert_eq!(format.validate(first.as_bytes()), Ok(()));
        prop_assert_eq!(first, second);
    }
}

#[test]
fn guarded_uniqueness_and_union_find_trees_reach_full_size() {
    let seats = |guard: &str| {
        format!(
            "INT(1,20000,n) SPACE INT(0,n,k) NEWLINE REPI(j,k) INT(1,n,s[j]) NEWLINE END {guard}"
        )
    };
    let tree = common::source("tree_edges").replace("200", "20000");
    for source in [
        seats("IF(k > 0) ASSERT(UNIQUE(s)) END"),
        seats("ASSERT(k == 0 || UNIQUE(s))"),
        seats("IF(j < 1) ELSE ASSERT(UNIQUE(s)) END"),
        tree,
    ] {
        for seed in 0..6 {
            let text = case(&parse(&source), seed, 50_000, Fill::Full);
            assert!(text.lines().count() >= 20_000, "{source}: seed {seed}");
        }
    }
}

#[test]
fn a_guard_that_fails_allows_repeats() {
    let format =
        parse("INT(0,1,t) REPI(i,5) SPACE INT(1,5,a[i]) END IF(t == 1) ASSERT(UNIQUE(a)) END");
    let repeats = |seed| {
        numbers(&case(&format, seed, 20, Fill::Any))[1..]
            .iter()
            .sum::<i64>()
            != 15
    };
    assert!((0..30).any(repeats));
}
