//! The catalogue's own faults stand in for programs, and for faults that it lacks.

use super::observation::Outcome;
use super::*;
use crate::find;
use banrye_engine::model::shrink;

/// What is named for a program with `faults`, by a catalogue without the `unknown` one. The
/// reported failure is one of the first fault's.
fn named(problem: &dyn Builtin, faults: &[&str], unknown: &str) -> Vec<&'static str> {
    let program = problem.variant(faults).unwrap();
    let first = problem.variant(&faults[..1]).unwrap();
    let observe = |input: &str| Observation {
        input: input.to_owned(),
        expected: problem.solve_by_reference(input).unwrap(),
        outcome: program
            .play(input)
            .map_or_else(Outcome::Stopped, Outcome::Printed),
    };
    let fails = |case: &str| {
        let played = program.play(case);
        played == first.play(case) && played.ok() != problem.solve_by_reference(case).ok()
    };
    let mut cases = (0..).map(|index| schedule::case(problem, 4, index).unwrap());
    let case = cases.find(|case| fails(case)).unwrap();
    let failure = shrink(problem, &case, Duration::MAX, &mut |case| {
        fails(case).into()
    });
    let mut catalogue = problem.faults();
    catalogue.retain(|fault| fault.id != unknown);
    let run = &mut |input: &str, _| Ok(observe(input));
    let mut diagnoser = Diagnoser::new(problem, run, observe(&failure), 100 * TIME).unwrap();
    let found = diagnoser.explain(&catalogue).unwrap();
    found.iter().flatten().map(|fault| fault.id).collect()
}

#[test]
fn a_fault_that_the_catalogue_lacks_is_not_taken_for_another() {
    let problem = find("discs").unwrap();
    for fault in problem.faults() {
        // This one is just two others together.
        let parts: &[&str] = match fault.id {
            "turn-as-if-4" => &["reverse-turn-from-4", "turn-mod-4"],
            _ => &[],
        };
        let mut named = named(problem, &[fault.id], fault.id);
        named.sort_unstable();
        assert_eq!(named, parts, "{}", fault.id);
    }
}

#[test]
fn a_known_crash_is_named_beside_most_unknown_faults_and_nothing_else_is() {
    let problem = find("discs").unwrap();
    for crash in ["emptied-board", "eager-mean"] {
        let mut others = problem.faults();
        others.retain(|other| {
            // A program that never empties the board, or never divides, has no crash to name.
            let both = problem.variant(&[crash, other.id]);
            let one_number = "2 2 2\n1 1\n1 1\n2 0 1\n2 0 1\n";
            both.is_some_and(|both| both.play(one_number).is_err())
        });
        let mut unnamed = Vec::new();
        for other in &others {
            let named = named(problem, &[crash, other.id], other.id);
            match named[..] {
                [] => unnamed.push(other.id),
                // A mean in every turn, with no guard, is just what this one describes.
                [id] if other.id == "mean-every-turn" => assert_eq!(id, "eager-mean"),
                _ => assert_eq!(named, [crash], "beside {}", other.id),
            }
        }
        assert!(
            others.len() > 50 && unnamed.len() <= 3,
            "{crash}: {unnamed:?}"
        );
    }
}

#[test]
fn two_faults_in_how_far_rings_turn_or_in_the_limits_are_named_together() {
    let problem = find("discs").unwrap();
    for pair in [
        ["directions-swapped", "turn-mod-n"],
        ["too-few-columns", "too-few-rows"],
    ] {
        let mut named = named(problem, &pair, "");
        named.sort_unstable();
        assert_eq!(named, pair);
    }
}
