//! The shrinker's quality, against failures whose smallest input is known.

mod common;

use banrye_choices::Fill;
use banrye_format::Format;
use common::{case, load, names, numbers, parse, shrink};

/// Shrinks the first few generated cases that fail.
fn shrunk(format: &Format, budget: usize, fails: impl Fn(&str) -> bool) -> Vec<String> {
    let cases = (0..2000).map(|seed| {
        case(
            format,
            seed,
            budget,
            if seed % 2 == 0 { Fill::Full } else { Fill::Any },
        )
    });
    let failing = cases.filter(|text| fails(text)).take(8);
    let results: Vec<String> = failing.map(|text| shrink(format, text, &fails).0).collect();
    assert_eq!(results.len(), 8, "too few generated cases fail");
    results
}

#[track_caller]
fn assert_minimum(name: &str, budget: usize, minimum: &str, fails: impl Fn(&str) -> bool) {
    for result in shrunk(&load(name), budget, fails) {
        assert_eq!(result, minimum);
    }
}

/// Plays the discs game, and tells whether some turn finds the board already empty.
fn a_turn_finds_the_board_empty(text: &str) -> bool {
    let values = numbers(text);
    let (n, m) = (values[0] as usize, values[1] as usize);
    let mut board = values[3..3 + n * m].to_vec();
    for turn in values[3 + n * m..].chunks(3) {
        let left = board.iter().filter(|&&cell| cell > 0).count() as i64;
        if left == 0 {
            return true;
        }
        let (step, places) = (turn[0] as usize, turn[2] as usize);
        for row in board.chunks_mut(m).skip(step - 1).step_by(step) {
            row.rotate_right(if turn[1] == 0 { places } else { m - places });
        }
        let has_twin = |at: usize| {
            let (row, column) = (at / m * m, at % m);
            let around = [
                row + (column + 1) % m,
                row + (column + m - 1) % m,
                at + m,
                at.wrapping_sub(m),
            ];
            board[at] > 0
                && around
                    .iter()
                    .any(|&other| board.get(other) == Some(&board[at]))
        };
        let erased: Vec<usize> = (0..n * m).filter(|&at| has_twin(at)).collect();
        let sum: i64 = board.iter().sum();
        for cell in board
            .iter_mut()
            .filter(|cell| erased.is_empty() && **cell > 0)
        {
            *cell += (sum - *cell * left).signum();
        }
        erased.into_iter().for_each(|at| board[at] = 0);
    }
    false
}

#[test]
fn an_emptied_board_shrinks_to_thirteen_integers() {
    assert_minimum(
        "discs",
        3000,
        "2 2 2\n1 1\n1 1\n2 0 1\n2 0 1\n",
        a_turn_finds_the_board_empty,
    );
}

#[test]
fn two_needles_in_a_large_array_take_few_runs() {
    let mut values = vec!["5"; 100_000];
    (values[31_337], values[77_777]) = ("-900", "123456");
    let start = format!("100000\n{}\n", values.join(" "));
    let fails = |text: &str| text.contains("-900 ") && text.contains(" 123456");
    let (result, runs) = shrink(&load("array"), start, fails);
    assert_eq!(result, "2\n-900 123456\n");
    assert!(runs < 400, "{runs} runs");
}

#[test]
fn a_threshold_is_found_by_bisection() {
    let format = parse("INT(0,10^18) NEWLINE");
    let (result, runs) = shrink(&format, "987654321987654321\n".into(), |text| {
        numbers(text)[0] >= 1 << 31
    });
    assert_eq!(result, "2147483648\n");
    assert!(runs < 150, "{runs} runs");
}

#[test]
fn an_overflowing_sum_ends_on_the_threshold() {
    let sum = |text: &str| numbers(text)[1..].iter().sum::<i64>();
    for result in shrunk(&load("array"), 2000, |text| sum(text) >= 1 << 31) {
        assert_eq!(
            (numbers(&result)[0], sum(&result)),
            (3, 1 << 31),
            "{result}"
        );
    }
}

#[test]
fn a_sum_gathers_in_as_few_values_as_can_hold_it() {
    let start = format!("12\n{}\n", ["700000000"; 12].join(" "));
    let overflows = |text: &str| numbers(text)[1..].iter().sum::<i64>() >= 8_400_000_000;
    assert_eq!(numbers(&shrink(&load("array"), start, overflows).0)[0], 9);
}

#[test]
fn equal_values_fall_together() {
    let fails = |text: &str| {
        numbers(text)[1..]
            .windows(3)
            .any(|w| w[0] == w[2] && w[0] > w[1] && w[1] > 0)
    };
    assert_minimum("array", 500, "3\n2 1 2\n", fails);
}

#[test]
fn a_permutation_is_ranked_anew() {
    let has_falling_triple = |text: &str| {
        numbers(text)[1..]
            .windows(3)
            .any(|w| w[0] > w[1] && w[1] > w[2])
    };
    assert_minimum("permutation", 2000, "3\n3 2 1\n", has_falling_triple);
}

#[test]
fn a_graph_shrinks_to_its_triangle() {
    let has_triangle = |text: &str| {
        let values = numbers(text);
        let edges: std::collections::HashSet<_> = values[2..]
            .chunks(2)
            .map(|edge| (edge[0], edge[1]))
            .collect();
        edges.iter().any(|&(a, b)| {
            edges
                .iter()
                .any(|&(c, d)| b == c && edges.contains(&(a, d)))
        })
    };
    assert_minimum("graph", 300, "3 3\n1 2\n1 3\n2 3\n", has_triangle);
}

#[test]
fn edges_end_up_in_order() {
    let start = "3 3\n2 3\n1 3\n1 2\n".to_owned();
    let (result, _) = shrink(&load("graph"), start, |text| numbers(text)[1] == 3);
    assert_eq!(result, "3 3\n1 2\n1 3\n2 3\n");
}

#[test]
fn two_letters_go_at_once() {
    let is_balanced = |text: &str| {
        text.trim_end()
            .split_once('b')
            .is_some_and(|(left, right)| !left.is_empty() && left == right)
    };
    assert_eq!(
        shrink(&load("string"), "aaabaaa\n".into(), is_balanced).0,
        "aba\n"
    );
}

#[test]
fn a_list_of_parents_shrinks_to_a_path() {
    let is_deep = |text: &str| {
        let mut depths = vec![0];
        for parent in &numbers(text)[1..] {
            depths.push(depths[*parent as usize - 1] + 1);
        }
        depths.contains(&4)
    };
    assert_minimum("tree", 1000, "5\n1 2 3 4\n", is_deep);
}

#[test]
fn a_list_of_edges_stays_a_tree() {
    let has_hub = |text: &str| {
        let ends = &numbers(text)[1..];
        ends.iter()
            .any(|vertex| ends.iter().filter(|&other| other == vertex).count() >= 3)
    };
    for result in shrunk(&load("tree_edges"), 120, has_hub) {
        let values = numbers(&result);
        assert_eq!((values[0], values.iter().sum::<i64>()), (4, 16), "{result}");
    }
}

#[test]
fn state_that_leaks_between_tests_needs_two() {
    let follows_a_longer_test = |text: &str| {
        let sizes: Vec<i64> = text
            .lines()
            .skip(1)
            .step_by(2)
            .map(|line| line.parse().unwrap())
            .collect();
        sizes.windows(2).any(|pair| pair[0] > pair[1])
    };
    assert_minimum(
        "multitest",
        1000,
        "2\n2\n0 0\n1\n0\n",
        follows_a_longer_test,
    );
}

#[test]
fn a_string_gets_short_and_plain() {
    let fails = |text: &str| {
        text.as_bytes()
            .windows(3)
            .any(|w| w[0] == w[2] && w[0] != w[1])
    };
    assert_minimum("string", 3000, "aba\n", fails);
    let in_second_line = |text: &str| text.lines().nth(1).is_some_and(fails);
    assert_minimum("sized_string", 3000, "3 1\naba\n", in_second_line);
}

#[test]
fn a_column_leaves_every_row_of_characters() {
    let has_wall_over_floor = |text: &str| {
        let rows: Vec<&str> = text.lines().skip(1).collect();
        rows.windows(2).any(|pair| {
            pair[0]
                .bytes()
                .zip(pair[1].bytes())
                .any(|cells| cells == (b'#', b'.'))
        })
    };
    assert_minimum("grid", 900, "2 1\n#\n.\n", has_wall_over_floor);
}

#[test]
fn a_column_leaves_a_flattened_table() {
    let format = parse("INT(1,9,n) SPACE INT(1,9,m) REP(n*m) SPACE INT(0,9) END");
    let sevens_in_a_column = |text: &str| {
        let values = numbers(text);
        values[2..]
            .iter()
            .zip(&values[2 + values[1] as usize..])
            .any(|cells| cells == (&7, &7))
    };
    let start = "3 4 1 2 3 4 5 6 7 8 9 1 7 2".to_owned();
    assert_eq!(shrink(&format, start, sevens_in_a_column).0, "2 1 7 7");
}

#[test]
fn loops_without_a_count_lose_iterations() {
    let has_tall_board_with_a_five = |text: &str| {
        let mut values = &numbers(text)[..];
        while let [n @ (1..), m, rest @ ..] = values {
            let (board, after) = rest.split_at((n * m) as usize);
            if *n > 1 && board.contains(&5) {
                return true;
            }
            values = after;
        }
        false
    };
    assert_minimum(
        "sentinel",
        400,
        "2 1\n0\n5\n0 0\n",
        has_tall_board_with_a_five,
    );
    assert_minimum("until_eof", 400, "10\n", |text| {
        numbers(text).iter().any(|&value| value >= 10)
    });
    assert_minimum("sentinel_flag", 400, "10\n-1\n", |text| {
        numbers(text).iter().any(|&value| value >= 10)
    });
}

#[test]
fn floats_lose_their_digits() {
    let format = parse("INT(1,99,n) REP(n) SPACE FLOAT(-1000,1000) END");
    let fails = |text: &str| {
        text.split(' ')
            .skip(1)
            .any(|word| word.parse::<f64>().unwrap() < -2.25)
    };
    for result in shrunk(&format, 50, fails) {
        assert!(
            result == "1 -3.0" || result == "1 -2.3" || result == "1 -3",
            "{result}"
        );
    }
}

#[test]
fn every_candidate_is_valid_and_every_format_shrinks_to_its_least() {
    for name in names() {
        let format = load(&name);
        let least = format
            .generate(&mut banrye_choices::Draw::from_bytes(&[]), 0, Fill::Any)
            .unwrap();
        for seed in 0..3 {
            let start = case(&format, seed, 40, Fill::Full);
            let passes = banrye_choices::passes(&format, &start);
            assert_eq!(passes.len(), banrye_choices::passes(&format, &least).len());
            for pass in passes {
                for candidate in (0..pass.count)
                    .step_by(1 + pass.count / 100)
                    .filter_map(&pass.make)
                {
                    assert_eq!(
                        format.validate(candidate.as_bytes()),
                        Ok(()),
                        "{name}: {candidate}"
                    );
                }
            }
            let tokens = |text: &str| text.split_ascii_whitespace().count();
            let (result, _) = shrink(&format, start, |_| true);
            assert!(tokens(&result) <= tokens(&least), "{name}: {result}");
        }
    }
}

#[test]
fn an_invalid_input_has_no_candidates() {
    let format = load("array");
    let passes = banrye_choices::passes(&format, "3\n1 2\n");
    assert!(!passes.is_empty() && passes.iter().all(|pass| pass.count == 0));
}
