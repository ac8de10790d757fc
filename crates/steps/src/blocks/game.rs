//! A game of blocks from a fuzzer's bytes: an outline, a background, and edits of four bytes each.

use arbitrary::Unstructured;
use banrye_reference::blocks::{Board, Cell};
use banrye_solver::blocks as solver;

use super::{check_laws, compare};
use crate::outline::{HEADER_BYTES, Noisy, Outline, density, draw, index, noise, scaled, sized};
use crate::output::same_output;
use crate::text::Text;

const BLACK: i16 = -1;
const RAINBOW: i16 = 0;

pub struct Game {
    side: usize,
    colours: usize,
    cells: Vec<i16>,
    /// `None` for a whole game.
    rounds: Option<usize>,
    style: u8,
}

fn side(outline: Outline) -> usize {
    sized(outline.sizes[0] / 2, 1, 20)
}

fn rounds(outline: Outline) -> Option<usize> {
    (!outline.whole).then_some(usize::from(outline.steps) + 1)
}

pub fn cost(outline: Outline) -> usize {
    let cells = side(outline).pow(2);
    let likely_rounds = rounds(outline).unwrap_or(usize::MAX).min(1 + cells / 5);
    (4 * cells + 120) * (likely_rounds + 1) * if outline.whole { 3 } else { 1 }
}

impl Game {
    pub fn new(bytes: &mut Unstructured) -> Game {
        let outline = Outline::read(bytes);
        let [style, colours, pattern, noisy, black, rainbow, salt] =
            draw::<[u8; HEADER_BYTES - Outline::BYTES]>(bytes);
        let side = side(outline);
        let colours = [5, 5, 5, 5, 4, 3, 2, 1][usize::from(colours % 8)];

        // With five colours, the first two patterns have no group and the others large ones.
        let colour = |number: usize| 1 + (number % colours) as i16;
        let winding = |along: usize, lane: usize| match lane % 4 {
            1 if along > 0 => BLACK,
            3 if along < side - 1 => BLACK,
            _ => 1,
        };
        let patterned = |row: usize, column: usize| match pattern % 10 {
            0 | 1 => colour(row + 2 * column),
            2 => BLACK,
            3 => colour(colours - 1),
            4 => RAINBOW,
            5 => colour(row),
            6 => colour(column),
            7 => winding(row, column),
            8 => winding(column, row),
            _ => colour(row / 2 + 2 * (column / 2)),
        };
        let (black, rainbow) = (density(black % 6), density(rainbow % 6));
        let noisy = Noisy::new(noisy, side, side);
        let cell = |at: usize| {
            let (row, column) = (at / side, at % side);
            let [chance, is_black, is_rainbow, which] = noise(salt.into(), row, column);
            match () {
                () if !noisy.has(row, column, chance) => patterned(row, column),
                () if usize::from(is_black) < black => BLACK,
                () if usize::from(is_rainbow) < rainbow => RAINBOW,
                () => 1 + scaled(which, colours) as i16,
            }
        };
        let mut game = Game {
            side,
            colours,
            cells: (0..side * side).map(cell).collect(),
            rounds: rounds(outline),
            style,
        };
        while !bytes.is_empty() {
            game.edit(draw(bytes));
        }
        game
    }

    /// Lays up to four equal blocks along a path, which is how ties come about.
    fn edit(&mut self, [block, row, column, path]: [u8; 4]) {
        let (mut row, mut column) = (index(row, self.side), index(column, self.side));
        let block = BLACK + (usize::from(block) % (self.colours + 2)) as i16;
        for step in 1..=path % 4 + 1 {
            self.cells[row * self.side + column] = block;
            match u16::from(path) >> (2 * step) & 3 {
                0 => column = (column + 1).min(self.side - 1),
                1 => row = (row + 1).min(self.side - 1),
                2 => column = column.saturating_sub(1),
                _ => row = row.saturating_sub(1),
            }
        }
    }

    pub fn text(&self) -> String {
        let mut text = Text::new(self.style);
        text.line(&[self.side as i16, self.colours as i16]);
        self.cells.chunks(self.side).for_each(|row| text.line(row));
        text.finish()
    }

    fn board(&self) -> Board {
        let cell = |&block: &i16| match block {
            BLACK => Cell::Black,
            RAINBOW => Cell::Rainbow,
            colour => Cell::Colour(colour as u8),
        };
        (self
            .cells
            .chunks(self.side)
            .map(|row| row.iter().map(cell).collect()))
        .collect()
    }

    pub fn check(&self) -> Result<(), String> {
        let text = self.text();
        let tuned =
            solver::parse(&text).map_err(|error| format!("the solver refuses it: {error}"))?;
        let score = compare(&tuned, self.board(), self.rounds.unwrap_or(usize::MAX))?;
        if self.rounds.is_none() {
            same_output(
                |backend| solver::solve(&text, backend),
                &format!("{score}\n"),
            )?;
            check_laws(self.board())?;
        }
        Ok(())
    }
}
