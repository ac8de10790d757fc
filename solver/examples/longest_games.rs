//! Searches for the longest blocks game of each size, by simulated annealing.
//!
//! Random boards never come near these lengths, so the harness keeps the results as a shape of
//! input: `cargo run --release -p banrye-solver --example longest_games` prints
//! `crates/problems/src/blocks/longest_games.txt`, a line a size: the rounds, then the cells in reading
//! order with `#` for black.

use banrye_solver::{Backend, ParseError, blocks};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const TRIES: u32 = 120_000;

/// The rounds played, and a finer figure that also rewards small early groups.
fn play(side: usize, cells: &[u8]) -> Result<(usize, f64), ParseError> {
    let mut text = format!("{side} 5\n");
    for row in cells.chunks(side) {
        for &cell in row {
            text += ["-1 ", "1 ", "2 ", "3 ", "4 ", "5 "][usize::from(cell)];
        }
        text.push('\n');
    }
    let mut board = blocks::Board::new(&blocks::parse(&text)?, Backend::fastest());
    let (rounds, score) = std::iter::from_fn(|| board.step())
        .fold((0, 0), |(rounds, score), points| {
            (rounds + 1, score + points)
        });
    Ok((rounds, rounds as f64 - score as f64 / 100.0))
}

/// Diagonal walls of black, `gap` apart. In small rooms groups stay small, and a change to one
/// room hardly disturbs the others.
fn walled(side: usize, gap: usize, random: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let is_wall = |row: usize, column: usize| {
        (row + column) % gap == gap - 1 || (row + gap * side - column) % gap == 1
    };
    let cell = |index| {
        if is_wall(index / side, index % side) {
            0
        } else {
            random.random_range(1..=5)
        }
    };
    (0..side * side).map(cell).collect()
}

fn main() -> Result<(), ParseError> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for side in 1..=20 {
        let mut best = (0, vec![1; side * side]);
        for gap in [4, 6, 8] {
            let mut cells = walled(side, gap, &mut random);
            let mut worth = f64::MIN;
            for attempt in 0..TRIES {
                let at = random.random_range(0..cells.len());
                let old = std::mem::replace(&mut cells[at], random.random_range(0..=5));
                let (rounds, new_worth) = play(side, &cells)?;
                if rounds > best.0 {
                    best = (rounds, cells.clone());
                }
                let heat = 0.2 * f64::from(TRIES - attempt) / f64::from(TRIES);
                if new_worth >= worth + heat * random.random::<f64>().ln() {
                    worth = new_worth;
                } else {
                    cells[at] = old;
                }
            }
        }
        let letters = best
            .1
            .iter()
            .map(|&cell| char::from(b"#12345"[usize::from(cell)]));
        println!("{} {}", best.0, letters.collect::<String>());
    }
    Ok(())
}
