//! Laws that hold for every legal input.

mod steps;

use banrye_reference as reference;
use banrye_solver::{Backend, blocks, discs, rings, tower};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn cases(problem: &str) -> impl Strategy<Value = String> {
    banrye_problems::find(problem).unwrap().problem().strategy()
}

fn for_all(problem: &str, law: impl Fn(&str) -> Result<(), TestCaseError>) {
    let config = Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&cases(problem), |case| law(&case));
    result.unwrap_or_else(|error| panic!("{problem}: {error}"));
}

fn solve(problem: &str, case: &str) -> String {
    let solve = match problem {
        "tower" => tower::solve,
        "discs" => discs::solve,
        _ => blocks::solve,
    };
    solve(case, Backend::fastest()).unwrap()
}

fn lines(case: &str) -> Vec<Vec<i32>> {
    case.lines()
        .map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect())
        .collect()
}

fn text(lines: &[Vec<i32>]) -> String {
    let line = |line: &Vec<i32>| {
        line.iter()
            .map(i32::to_string)
            .collect::<Vec<_>>()
            .join(" ")
            + "\n"
    };
    lines.iter().map(line).collect()
}

/// Edits the rows and the turns of every test.
fn edit_rings(
    problem: &str,
    case: &str,
    edit: impl Fn(&mut [Vec<i32>], &mut [Vec<i32>]),
) -> String {
    let mut lines = lines(case);
    let mut at = usize::from(problem == "tower");
    while at < lines.len() {
        let (rows, turns) = (lines[at][0] as usize, lines[at][2] as usize);
        let (board, turns_of_test) = lines[at + 1..at + 1 + rows + turns].split_at_mut(rows);
        edit(board, turns_of_test);
        at += 1 + rows + turns;
    }
    text(&lines)
}

#[test]
fn solver_equals_reference_at_every_step() {
    for problem in banrye_problems::BUILTIN.map(|problem| problem.name()) {
        for_all(problem, |case| {
            steps::assert_same_steps(problem, case);
            Ok(())
        });
    }
}

#[test]
fn what_is_parsed_prints_as_it_was_written() {
    let wide = |row: &[i16]| {
        row.iter()
            .map(|&number| i32::from(number))
            .collect::<Vec<_>>()
    };
    let ring_lines = |case: &rings::Case| {
        let rows: Vec<_> = case.rows().map(wide).collect();
        let header = [rows.len(), rows[0].len(), case.turns().len()];
        let turns = case.turns().iter().map(|turn| {
            [
                turn.multiple(),
                usize::from(!turn.clockwise()),
                turn.places(),
            ]
        });
        let line = |numbers: [usize; 3]| numbers.map(|number| number as i32).to_vec();
        [vec![line(header)], rows, turns.map(line).collect()].concat()
    };
    for_all("discs", |case| {
        prop_assert_eq!(text(&ring_lines(&discs::parse(case)?)), case);
        Ok(())
    });
    for_all("tower", |case| {
        let tests = tower::parse(case)?;
        let body: Vec<_> = tests.iter().flat_map(ring_lines).collect();
        prop_assert_eq!(format!("{}\n{}", tests.len(), text(&body)), case);
        Ok(())
    });
    for_all("blocks", |case| {
        let parsed = blocks::parse(case)?;
        let rows: Vec<_> = parsed.rows().map(wide).collect();
        prop_assert_eq!(
            format!("{} {}\n{}", rows.len(), parsed.colours(), text(&rows)),
            case
        );
        Ok(())
    });
}

#[test]
fn mirroring_a_board_and_its_directions_keeps_the_answer() {
    for problem in ["tower", "discs"] {
        for_all(problem, |case| {
            let mirrored = edit_rings(problem, case, |board, turns| {
                board.iter_mut().for_each(|row| row.reverse());
                turns.iter_mut().for_each(|turn| turn[1] = 1 - turn[1]);
            });
            prop_assert_eq!(solve(problem, &mirrored), solve(problem, case));
            Ok(())
        });
    }
}

#[test]
fn moving_the_seam_keeps_the_answer() {
    for problem in ["tower", "discs"] {
        for_all(problem, |case| {
            let moved = edit_rings(problem, case, |board, _| {
                board.iter_mut().for_each(|row| row.rotate_left(1))
            });
            prop_assert_eq!(solve(problem, &moved), solve(problem, case));
            Ok(())
        });
    }
}

#[test]
fn relabelling_colours_keeps_the_score() {
    for_all("blocks", |case| {
        let mut lines = lines(case);
        let colours = lines[0][1];
        for block in lines[1..].iter_mut().flatten().filter(|block| **block > 0) {
            *block = *block % colours + 1;
        }
        prop_assert_eq!(solve("blocks", &text(&lines)), solve("blocks", case));
        Ok(())
    });
}

#[test]
fn every_generated_and_shrunk_case_is_legal() {
    use proptest::strategy::ValueTree;
    let legal = |problem, case: &str| match problem {
        "tower" => reference::tower::parse(case).is_ok(),
        "discs" => reference::discs::parse(case).is_ok(),
        _ => reference::blocks::parse(case).is_ok(),
    };
    let mut runner = TestRunner::deterministic();
    for problem in banrye_problems::BUILTIN.map(|problem| problem.name()) {
        let mut steps = 0;
        for _ in 0..25 {
            let mut tree = cases(problem).new_tree(&mut runner).unwrap();
            for step in 0..200 {
                assert!(legal(problem, &tree.current()), "{}", tree.current());
                steps += 1;
                if !if step % 9 == 0 {
                    tree.simplify()
                } else {
                    tree.complicate()
                } {
                    break;
                }
            }
        }
        assert!(steps > 500, "{problem} shrank for only {steps} steps");
    }
}
