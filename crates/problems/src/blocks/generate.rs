//! Draws a blocks case: its size, and then one of the shapes of board.

use super::ties::{rival_groups, tied_groups};
use super::{BLACK, Grid, MAX_COLOURS, MAX_SIDE, RAINBOW};
use crate::winding;
use banrye_choices::{Draw, dimensions};
use banrye_engine::model::schedule::{Request, SHAPES, Scale};

type Shape = fn(&mut Draw, &mut Grid);

const ALL: [Shape; SHAPES as usize] = [
    longest_game,
    one_great_group,
    rival_groups,
    few_colours,
    mixed_densities,
    tied_groups,
    uniform,
];

/// A line for each side, made by the solver's `longest_games` example.
const LONGEST_GAMES: &str = include_str!("longest_games.txt");

pub fn grid(draw: &mut Draw, request: Request) -> Grid {
    let thin = 1 + request.nth as usize % 3;
    let cost = |[side]: [usize; 1]| match request.scale {
        Scale::Within(_) => 2 + side * side,
        // All but a strip of it is black.
        Scale::Edge => side * thin,
        // A larger board has a longer game too.
        _ => side.pow(3) / 8,
    };
    // The tiny cases cover the boards that have room for no tie.
    let least = match request.scale {
        Scale::Tiny | Scale::Uniform | Scale::Within(_) => 1,
        _ => 4,
    };
    let [side] = dimensions(draw, request, [least..=MAX_SIDE], cost);
    let colours = match request.scale {
        Scale::Largest => MAX_COLOURS,
        Scale::Uniform | Scale::Program => draw.int(1, MAX_COLOURS),
        _ => draw.pick(&[1, 2, 2, 3, 3, 4, 5, 5]),
    };
    let shape = if request.scale == Scale::Uniform {
        uniform
    } else {
        ALL[request.shape()]
    };
    let mut drawn = |side| {
        let mut grid = Grid::black(side, colours);
        shape(draw, &mut grid);
        grid
    };
    if request.scale != Scale::Edge {
        return drawn(side);
    }
    // A large board with a short game: all black but for a thin strip or a small patch.
    let patch = side.min(3 + 2 * thin);
    let (part, extent) = match request.nth % 4 {
        0 => (drawn(side), [side, thin]),
        1 => (drawn(side), [thin, side]),
        _ => (drawn(patch), [patch; 2]),
    };
    placed(draw, &part, extent, side)
}

/// A black board with the first rows and columns of `part` somewhere on it, often at the border.
fn placed(draw: &mut Draw, part: &Grid, [rows, columns]: [usize; 2], side: usize) -> Grid {
    let [top, left] = [rows, columns].map(|length| {
        let anywhere = draw.int(0, side - length);
        draw.pick(&[0, side - length, anywhere])
    });
    let mut grid = Grid::black(side, part.colours);
    for (row, cells) in part.cells.chunks(part.side).take(rows).enumerate() {
        grid.cells[(top + row) * side + left..][..columns].copy_from_slice(&cells[..columns]);
    }
    grid
}

pub fn colour(draw: &mut Draw, colours: usize) -> i8 {
    draw.int(1, colours) as i8
}

/// Black and rainbow by their percentages, and the colours evenly.
fn scatter(draw: &mut Draw, grid: &mut Grid, black: usize, rainbow: usize) {
    for cell in &mut grid.cells {
        *cell = match draw.int(0, 99) {
            roll if roll < black => BLACK,
            roll if roll < black + rainbow => RAINBOW,
            _ => colour(draw, grid.colours),
        };
    }
}

fn uniform(draw: &mut Draw, grid: &mut Grid) {
    grid.cells
        .fill_with(|| draw.int(0, grid.colours + 1) as i8 - 1);
}

/// Only large boards hold the longest groups, and they come seldom, so those give way more often.
fn winds_instead(draw: &mut Draw, grid: &Grid) -> bool {
    grid.side > 3 && draw.chance(if grid.side > 10 { 70 } else { 30 })
}

fn mixed_densities(draw: &mut Draw, grid: &mut Grid) {
    if winds_instead(draw, grid) {
        return winding_groups(draw, grid);
    }
    let black = draw.pick(&[0, 5, 15, 30]);
    let rainbow = draw.pick(&[0, 5, 15, 25, 25, 35, 35, 50, 70]);
    scatter(draw, grid, black, rainbow);
}

/// Black and rainbows, with no colour or hardly any.
fn few_colours(draw: &mut Draw, grid: &mut Grid) {
    if grid.side > 6 && winds_instead(draw, grid) {
        return winding_groups(draw, grid);
    }
    let black = draw.pick(&[100, 70, 50, 50, 30, 0]);
    scatter(draw, grid, black, 100 - black);
    for _ in 0..draw.pick(&[0, 1, 2, 3, grid.side]) {
        let index = draw.int(0, grid.cells.len() - 1);
        grid.cells[index] = colour(draw, grid.colours);
    }
}

/// One colour over the whole board, along a winding path, or around a few other blocks.
fn one_great_group(draw: &mut Draw, grid: &mut Grid) {
    if draw.chance(30) {
        return winding_groups(draw, grid);
    }
    let main = colour(draw, grid.colours);
    let others = draw.pick(&[0, 0, 3, 12]);
    let rainbows = draw.pick(&[0, 0, 10, 50]);
    for cell in &mut grid.cells {
        *cell = if draw.chance(others) {
            other_than(main, draw, grid.colours)
        } else if draw.chance(rainbows) {
            RAINBOW
        } else {
            main
        };
    }
}

/// Thin groups of one colour and rainbows, between walls of black or of other colours.
fn winding_groups(draw: &mut Draw, grid: &mut Grid) {
    let main = colour(draw, grid.colours);
    let black = draw.pick(&[0, 0, 50, 100]);
    let rainbows = draw.pick(&[0, 0, 10, 50, 85]);
    let path = winding::cells(draw, grid.side, grid.side, false);
    for (cell, on_path) in grid.cells.iter_mut().zip(path) {
        *cell = match on_path {
            true if draw.chance(rainbows) => RAINBOW,
            true => main,
            false if draw.chance(black) => BLACK,
            false => other_than(main, draw, grid.colours),
        };
    }
}

fn other_than(main: i8, draw: &mut Draw, colours: usize) -> i8 {
    Some(colour(draw, colours))
        .filter(|&other| other != main)
        .unwrap_or(BLACK)
}

/// The longest game known at this size with its colours shuffled, or a relative of it.
fn longest_game(draw: &mut Draw, grid: &mut Grid) {
    let line = LONGEST_GAMES.lines().nth(grid.side - 1).unwrap_or_default();
    let letters = line.split_once(' ').unwrap_or_default().1.bytes();
    let mut colours = [1, 2, 3, 4, 5];
    draw.shuffle(&mut colours);
    grid.colours = MAX_COLOURS;
    for (cell, letter) in grid.cells.iter_mut().zip(letters) {
        *cell = colours
            .get(usize::from(letter.wrapping_sub(b'1')))
            .copied()
            .unwrap_or(BLACK);
    }
    // The largest board is the only one on which the very longest game can be played.
    let changes = if grid.side == MAX_SIDE {
        0
    } else {
        draw.pick(&[0, 0, 1, grid.side])
    };
    for _ in 0..changes {
        let index = draw.int(0, grid.cells.len() - 1);
        grid.cells[index] = draw.int(0, MAX_COLOURS + 1) as i8 - 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stored_game_is_as_long_as_it_says() {
        assert_eq!(LONGEST_GAMES.lines().count(), MAX_SIDE);
        for (side, line) in (1..).zip(LONGEST_GAMES.lines()) {
            let mut grid = Grid::black(side, 1);
            longest_game(&mut Draw::from_bytes(&[]), &mut grid);
            let mut board = grid.board();
            let rounds = std::iter::from_fn(|| banrye_reference::blocks::step(&mut board)).count();
            assert!(
                line.starts_with(&format!("{rounds} ")),
                "side {side}: {rounds}"
            );
        }
    }
}
