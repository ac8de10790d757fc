//! The edits of a blocks case that need its rules, or must keep its board square.

use std::ops::Range;
use std::rc::Rc;

use banrye_reference::blocks as reference;

use super::{BLACK, Grid};
use banrye_choices::{Pass, chunks, lower_values};

pub fn passes(grid: Grid) -> Vec<Pass<'static>> {
    let grid = &Rc::new(grid);
    let side = grid.side;
    let square = |length: usize| {
        (0..length).flat_map(move |row| (0..length).map(move |column| (row, column)))
    };
    // The four corners and the middle, at sizes that close in on the present one.
    let windows = lower_values(side, 1).flat_map(|kept| {
        let (far, middle) = (side - kept, (side - kept) / 2);
        [(0, 0), (far, far), (far, 0), (0, far), (middle, middle)].map(|corner| (corner, kept))
    });
    let rounds = [64, 32, 16, 8, 4, 3, 2, 1]
        .into_iter()
        .filter(|rounds| 2 * rounds < side * side);
    let swaps = (1..=grid.colours as i8).flat_map(|high| (1..high).map(move |low| (high, low)));
    vec![
        pass(grid, windows, |grid, &((row, column), kept)| {
            keep(grid, |r, c| {
                (row..row + kept).contains(&r) && (column..column + kept).contains(&c)
            });
        }),
        pass(grid, rounds, |grid, &rounds| {
            let mut board = grid.board();
            for _ in 0..rounds {
                reference::step(&mut board);
            }
            *grid = Grid::from_board(&board, grid.colours);
        }),
        pass(grid, [()], |grid, ()| drop_black_lines(grid)),
        pass(
            grid,
            square(side).filter(|_| side > 1),
            |grid, &(row, column)| {
                keep(grid, |r, c| r != row && c != column);
            },
        ),
        pass(grid, chunks(side), |grid, gone: &Range<usize>| {
            grid.cells
                .chunks_mut(grid.side)
                .for_each(|row| row[gone.clone()].fill(BLACK));
        }),
        pass(grid, swaps, |grid, &(a, b)| {
            recolour(grid, |block| {
                if block == a {
                    b
                } else if block == b {
                    a
                } else {
                    block
                }
            });
        }),
    ]
}

fn pass<T: 'static>(
    grid: &Rc<Grid>,
    edits: impl IntoIterator<Item = T>,
    apply: impl Fn(&mut Grid, &T) + 'static,
) -> Pass<'static> {
    let grid = grid.clone();
    Pass::over(edits, move |edit| {
        let mut grid = Grid::clone(&grid);
        apply(&mut grid, edit);
        Some(grid.print())
    })
}

/// Keeps the cells at some rows and as many columns.
fn keep(grid: &mut Grid, kept: impl Fn(usize, usize) -> bool) {
    let mut places = (0..).map(|index| (index / grid.side, index % grid.side));
    grid.cells
        .retain(|_| places.next().is_some_and(|(row, column)| kept(row, column)));
    grid.side = grid.cells.len().isqrt();
}

fn recolour(grid: &mut Grid, new: impl Fn(i8) -> i8) {
    grid.cells.iter_mut().for_each(|block| *block = new(*block));
}

/// Drops rows and columns that are all black and follow another such, or the border.
fn drop_black_lines(grid: &mut Grid) {
    let side = grid.side;
    let spare = |cell: &dyn Fn(usize, usize) -> i8| -> Vec<usize> {
        let black = |line: usize| line >= side || (0..side).all(|along| cell(line, along) == BLACK);
        (0..side)
            .filter(|&line| black(line) && black(line.wrapping_sub(1)))
            .collect()
    };
    let rows = spare(&|row, column| grid.cells[row * side + column]);
    let columns = spare(&|column, row| grid.cells[row * side + column]);
    let count = rows.len().min(columns.len()).min(side - 1);
    keep(grid, |row, column| {
        !rows[..count].contains(&row) && !columns[..count].contains(&column)
    });
}
