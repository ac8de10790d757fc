//! What `check` names for programs with debug prints, second faults and wrong flood fills.

use crate::support::{DISCS_PY, Scratch, edited};

const TOWER_PY: &str = include_str!("../../crates/problems/src/tower/solution.py");
const BLOCKS_PY: &str = include_str!("../../crates/problems/src/blocks/solution.py");
const ANSWER: &str = "    print(sum(board.values()))\n";
const MATCHING: &str = "        erased = set()\n";
const NOTHING: [&str; 0] = [];

fn named(problem: &str, program: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let report = scratch
        .write("my.py", program)
        .run(&format!("check {problem} my.py --seed 1 -j 1 --json"))
        .exits(1)
        .json();
    let entries = report["diagnosis"].as_array().unwrap().iter();
    let mut ids: Vec<_> = entries
        .map(|entry| entry["id"].as_str().unwrap().to_owned())
        .collect();
    ids.sort();
    ids
}

fn with_floored_mean(program: &str) -> String {
    edited(program, ") / len(board)", ") // len(board)")
}

fn without_empty_guard(program: &str) -> String {
    edited(program, "elif board:", "else:")
}

/// The program with a line that runs in each turn, just before matching.
fn in_each_turn(program: &str, line: &str) -> String {
    edited(program, MATCHING, &format!("        {line}\n{MATCHING}"))
}

/// A fault that the catalogue lacks, and that leaves the smallest boards alone.
fn with_unknown_fault(program: &str) -> String {
    let skewed = "    print(sum(board.values()) + (m == 7))\n";
    edited(program, ANSWER, skewed)
}

#[test]
fn turning_as_if_there_were_four_columns_is_one_mistake() {
    let program = edited(DISCS_PY, "else -k\n", "else -k\n        shift %= 4\n");
    assert_eq!(named("discs", &program), ["turn-as-if-4"]);
}

#[test]
fn debug_prints_hide_no_fault_wherever_they_stand() {
    let floored = with_floored_mean(DISCS_PY);
    for program in [
        in_each_turn(&floored, "print(sum(board.values()))"),
        in_each_turn(&floored, "print('turn', x, end=' ')"),
        edited(&floored, ANSWER, &format!("{ANSWER}    print(board)\n")),
        edited(&floored, ANSWER, &format!("{ANSWER}    print(n)\n")),
    ] {
        assert_eq!(named("discs", &program), ["floor-mean"], "{program}");
    }
    let crashing = in_each_turn(&without_empty_guard(DISCS_PY), "print(board)");
    assert_eq!(named("discs", &crashing), ["emptied-board"]);
}

#[test]
fn debug_prints_between_tests_hide_no_fault() {
    let exact = edited(
        TOWER_PY,
        "// len(left)",
        "/ len(left)\n    print(len(left))",
    );
    assert_eq!(named("tower", &exact), ["exact-mean"]);
}

#[test]
fn a_debug_print_is_not_taken_for_the_answer() {
    // The last of these lines is what a program that lost its last turn would answer.
    let program = in_each_turn(DISCS_PY, "print(sum(board.values()))");
    assert_eq!(named("discs", &program), NOTHING);
}

#[test]
fn a_known_crash_is_named_beside_an_unknown_fault() {
    let program = with_unknown_fault(&without_empty_guard(DISCS_PY));
    assert_eq!(named("discs", &program), ["emptied-board"]);
    let chatty = in_each_turn(&program, "print('turn', x)");
    assert_eq!(named("discs", &chatty), ["emptied-board"]);
}

#[test]
fn a_crash_with_another_cause_is_not_named() {
    let of_each_ring = "[1 / sum(at[0] == disc for at in board) for disc in range(1, n + 1)]";
    for line in [of_each_ring, "1 / (turns - 2)"] {
        let program = in_each_turn(DISCS_PY, line);
        assert_eq!(named("discs", &program), NOTHING, "{line}");
        assert_eq!(
            named("discs", &with_unknown_fault(&program)),
            NOTHING,
            "{line}"
        );
    }
}

/// The discs solution, erasing by a flood fill that takes these steps from `(disc, place)`.
fn flooding(neighbours: &str) -> String {
    let (start, end) = (DISCS_PY.find(MATCHING), DISCS_PY.find("        if erased:"));
    let fill = format!(
        "{MATCHING}        for start in sorted(board):
            group = [] if start in erased else [start]
            for disc, place in group:
                for other in {neighbours}:
                    if board.get(other) == board[start] and other not in erased:
                        erased |= {{start, other}}
                        group.append(other)
"
    );
    edited(DISCS_PY, &DISCS_PY[start.unwrap()..end.unwrap()], &fill)
}

#[test]
fn a_flood_fill_that_loses_part_of_a_winding_group_is_found_and_named() {
    let never_up = "(disc + 1, place), (disc, (place - 1) % m), (disc, (place + 1) % m)";
    assert_eq!(named("discs", &flooding(never_up)), ["fill-never-up"]);
    let one_way =
        "(disc - 1, place), (disc + 1, place), (disc, place - 1), (disc, (place + 1) % m)";
    assert_eq!(named("discs", &flooding(one_way)), ["seam-rightwards-only"]);
    let never_up = edited(BLOCKS_PY, "(row - 1, col), ", "");
    let taken_once = edited(
        &never_up,
        "in (colour, RAINBOW):",
        "in (colour, RAINBOW) and (place not in seen or board[place] == RAINBOW):",
    );
    assert_eq!(named("blocks", &taken_once), ["fill-never-up"]);
}
