//! Solver against reference, board by board.

use banrye_reference::blocks::{self as reference, Cell};
use banrye_solver::{Backend, blocks as solver};

/// A block as the input numbers it.
pub fn number(cell: Cell) -> Option<i8> {
    match cell {
        Cell::Empty => None,
        Cell::Black => Some(-1),
        Cell::Rainbow => Some(0),
        Cell::Colour(colour) => Some(colour as i8),
    }
}

/// Plays up to so many rounds on every back end beside the reference. Returns their score, or
/// names the first round and block that differ.
pub fn compare(
    tuned: &solver::Case,
    mut board: reference::Board,
    rounds: usize,
) -> Result<usize, String> {
    let mut solvers: Vec<_> = Backend::available()
        .map(|backend| (backend, solver::Board::new(tuned, backend)))
        .collect();
    let mut score = 0;
    for step in 0..=rounds {
        let points = if step > 0 {
            reference::step(&mut board)
        } else {
            Some(0)
        };
        for (backend, solver) in &mut solvers {
            let tuned_points = if step > 0 { solver.step() } else { Some(0) };
            same_board(solver, &board)
                .and_then(|()| same_points(tuned_points, points))
                .map_err(|what| format!("step {step}, {what} ({} back end)", backend.name()))?;
        }
        let Some(points) = points else { break };
        score += points;
    }
    Ok(score)
}

fn same_board(solver: &solver::Board, board: &reference::Board) -> Result<(), String> {
    for (row, cells) in board.iter().enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            let (tuned, plain) = (solver.cell(row, column), number(cell).map(i16::from));
            if tuned != plain {
                let place = format!("row {}, column {}", row + 1, column + 1);
                return Err(difference(&place, tuned, plain));
            }
        }
    }
    Ok(())
}

fn same_points(tuned: Option<usize>, plain: Option<usize>) -> Result<(), String> {
    if tuned == plain {
        Ok(())
    } else {
        Err(difference("the score", tuned, plain))
    }
}

fn difference<T: ToString>(place: &str, tuned: Option<T>, plain: Option<T>) -> String {
    let [tuned, plain] =
        [tuned, plain].map(|value| value.map_or("nothing".into(), |value| value.to_string()));
    format!("{place}: the solver has {tuned}, the reference {plain}")
}
