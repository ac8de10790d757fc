//! Each back end beside the reference, with none of the harness between them.

use banrye_reference as reference;
use banrye_solver::{Backend, blocks, discs, rings, tower};

/// Panics unless every board and the output are the same.
pub fn assert_same_steps(problem: &str, case: &str) {
    for backend in Backend::available() {
        let (tuned, plain) = match problem {
            "tower" => {
                let tuned = tower::parse(case).unwrap();
                let plain = reference::tower::parse(case).unwrap();
                assert_eq!(tuned.len(), plain.len());
                for (tuned, plain) in tuned.iter().zip(plain) {
                    same_rings(tuned, plain, reference::tower::step, backend);
                }
                (tower::solve(case, backend), reference::tower::solve(case))
            }
            "discs" => {
                let plain = reference::discs::parse(case).unwrap();
                same_rings(
                    &discs::parse(case).unwrap(),
                    plain,
                    reference::discs::step,
                    backend,
                );
                (discs::solve(case, backend), reference::discs::solve(case))
            }
            _ => {
                same_blocks(case, backend);
                (blocks::solve(case, backend), reference::blocks::solve(case))
            }
        };
        assert_eq!(tuned.unwrap(), plain.unwrap());
    }
}

fn same_rings(
    tuned: &rings::Case,
    plain: reference::rings::Case,
    step: fn(&mut reference::rings::Board, reference::rings::Turn),
    backend: Backend,
) {
    let (mut solver, mut board) = (rings::Board::new(tuned, backend), plain.board);
    assert_eq!(tuned.turns().len(), plain.turns.len());
    for (&tuned_turn, turn) in tuned.turns().iter().zip(plain.turns) {
        assert_eq!(tuned_turn.clockwise(), turn.clockwise);
        step(&mut board, turn);
        solver.step(tuned_turn);
        for (row, ring) in board.iter().enumerate() {
            let ring: Vec<i16> = ring
                .iter()
                .map(|number| number.unwrap_or(0) as i16)
                .collect();
            assert_eq!(solver.row(row), ring);
        }
    }
}

fn same_blocks(case: &str, backend: Backend) {
    use reference::blocks::Cell;
    let tuned = blocks::parse(case).unwrap();
    let plain = reference::blocks::parse(case).unwrap();
    assert_eq!(tuned.colours(), plain.colours);
    let (mut solver, mut board) = (blocks::Board::new(&tuned, backend), plain.board);
    while let Some(points) = reference::blocks::step(&mut board) {
        assert_eq!(solver.step(), Some(points));
        for (index, cell) in board.iter().flatten().enumerate() {
            let block = match *cell {
                Cell::Empty => None,
                Cell::Black => Some(-1),
                Cell::Rainbow => Some(0),
                Cell::Colour(colour) => Some(colour.into()),
            };
            assert_eq!(solver.cell(index / board.len(), index % board.len()), block);
        }
    }
    assert_eq!(solver.step(), None);
}
