//! Solver against reference, board by board.

use banrye_reference::rings as reference;
use banrye_solver::{Backend, rings as solver};

use super::{Kind, Rings};

pub fn steps(rings: &Rings, case: &str) -> Result<String, String> {
    let tuned = (rings.parse)(case).map_err(|error| format!("the solver refuses it: {error}"))?;
    let plain =
        (rings.reference_parse)(case).map_err(|why| format!("the reference refuses it: {why}"))?;
    if tuned.len() != plain.len() {
        return Err("the parsers count the tests differently".into());
    }
    let mut answer = String::new();
    for (index, (tuned, plain)) in tuned.iter().zip(plain).enumerate() {
        let sum = one_test(rings, tuned, plain).map_err(|difference| match rings.kind {
            Kind::Tower => format!("test {}, {difference}", index + 1),
            Kind::Discs => difference,
        })?;
        answer += &rings.answer_line(index + 1, sum);
    }
    Ok(answer)
}

fn one_test(rings: &Rings, tuned: &solver::Case, plain: reference::Case) -> Result<usize, String> {
    let reference::Case { mut board, turns } = plain;
    if tuned.rows().len() != board.len() || tuned.turns().len() != turns.len() {
        return Err("the parsers read different sizes".into());
    }
    let mut solvers: Vec<_> = Backend::available()
        .map(|backend| (backend, solver::Board::new(tuned, backend)))
        .collect();
    let mut sum = 0;
    for step in 0..=turns.len() {
        if step > 0 {
            (rings.reference_step)(&mut board, turns[step - 1]);
        }
        sum = reference::sum(&board);
        for (backend, solver) in &mut solvers {
            if step > 0 {
                solver.step(tuned.turns()[step - 1]);
            }
            same_board(solver, &board, sum)
                .map_err(|what| format!("step {step}, {what} ({} back end)", backend.name()))?;
        }
    }
    Ok(sum)
}

fn same_board(solver: &solver::Board, board: &reference::Board, sum: usize) -> Result<(), String> {
    let shown = |number: usize| match number {
        0 => "nothing".to_owned(),
        _ => number.to_string(),
    };
    for (row, ring) in board.iter().enumerate() {
        if solver.row(row).len() != ring.len() {
            return Err("the rows differ in length".into());
        }
        let pairs = solver.row(row).iter().zip(ring);
        let pairs = pairs.map(|(&tuned, plain)| (tuned as usize, plain.unwrap_or(0)));
        if let Some((column, (tuned, plain))) = pairs.enumerate().find(|(_, (a, b))| a != b) {
            return Err(format!(
                "row {}, column {}: the solver has {}, the reference {}",
                row + 1,
                column + 1,
                shown(tuned),
                shown(plain)
            ));
        }
    }
    match solver.sum() {
        tuned if tuned == sum => Ok(()),
        tuned => Err(format!(
            "the sum: the solver has {tuned}, the reference {sum}"
        )),
    }
}
