//! A game of rings from a fuzzer's bytes: an outline, a background, and edits of five bytes each.

use arbitrary::Unstructured;
use banrye_reference::rings::{Case, Turn};

use super::{MAX, Rules, check_laws, compare};
use crate::outline::{HEADER_BYTES, Noisy, Outline, draw, index, noise, scaled, sized};
use crate::output::same_output;
use crate::text::Text;

pub struct Game {
    rules: &'static Rules,
    columns: usize,
    cells: Vec<i16>,
    turns: Vec<Turn>,
    whole: bool,
    style: u8,
}

/// Rows, columns and turns.
fn sizes(rules: &Rules, outline: Outline) -> [usize; 3] {
    let [rows, columns] = outline.sizes.map(|size| sized(size, rules.min_side, MAX));
    [rows, columns, sized(outline.steps, 1, MAX)]
}

pub fn cost(rules: &Rules, outline: Outline) -> usize {
    let [rows, columns, turns] = sizes(rules, outline);
    (rows * (columns + 8) + 20) * (turns + 1) * if outline.whole { 4 } else { 1 }
}

impl Game {
    pub fn new(rules: &'static Rules, bytes: &mut Unstructured) -> Game {
        let outline = Outline::read(bytes);
        let [rows, columns, turns] = sizes(rules, outline);
        let [style, gap, noisy, spread, lowest, salt, turn_salt] =
            draw::<[u8; HEADER_BYTES - Outline::BYTES]>(bytes);
        let mut game = Game {
            rules,
            columns,
            cells: Vec::with_capacity(rows * columns),
            turns: Vec::with_capacity(turns),
            whole: outline.whole,
            style,
        };

        // Noise over a pattern that holds its own mean and has no equal neighbours but at the seam.
        let most = rules.max_number;
        let gap = [1, 2, 3, 0, 7, most / 7][usize::from(gap % 6)];
        let spread = [most, 2, 3, 6, 12, 30, 100, 1][usize::from(spread % 8)];
        let room = most - (6 * gap).max(spread - 1);
        let lowest = 1 + (usize::from(lowest) * room / 224).min(room - 1);
        let noisy = Noisy::new(noisy, rows, columns);
        for row in 0..rows {
            game.cells.extend((0..columns).map(|column| {
                let [chance, number, ..] = noise(salt.into(), row, column);
                let offset = match noisy.has(row, column, chance) {
                    true => scaled(number, spread),
                    false => gap * [[0, 3, 6, 3], [1, 4, 2, 5]][row % 2][column % 4],
                };
                (lowest + offset) as i16
            }));
        }
        for turn in 0..turns {
            let [multiple, direction, places, kind] = noise(turn_salt.into(), MAX, turn);
            // Small multiples turn the most rings, and a factor of one of the last two turns that.
            let edge = rows - scaled(multiple, 2);
            let factor = (2..edge)
                .find(|&factor| edge.is_multiple_of(factor))
                .unwrap_or(edge);
            let multiple = match scaled(kind, 6) {
                0 | 1 => scaled(multiple, 3),
                2 => factor.saturating_sub(rules.min_multiple),
                3 => edge.saturating_sub(rules.min_multiple),
                _ => scaled(multiple, 64),
            };
            let turn = game.turn(multiple as u8, direction as u8, places as u8);
            game.turns.push(turn);
        }
        while !bytes.is_empty() {
            game.edit(draw(bytes));
        }
        if style & 8 != 0 {
            game.make_mean_whole();
        }
        game
    }

    /// By chance the mean of a large board is all but never a whole number.
    fn make_mean_whole(&mut self) {
        let count = self.cells.len() as i32;
        let sum = (self.cells.iter()).fold(0, |sum: i32, &number| sum.wrapping_add(number.into()));
        let excess = (sum + count / 2) % count - count / 2;
        let balanced = i32::from(self.cells[0]) - excess;
        self.cells[0] = balanced.clamp(1, self.rules.max_number as i32) as i16;
    }

    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    fn turn(&self, multiple: u8, direction: u8, places: u8) -> Turn {
        let least = self.rules.min_multiple;
        Turn {
            multiple: least + index(multiple, self.rows() + 1 - least),
            clockwise: direction.is_multiple_of(2),
            places: 1 + index(places, (self.rules.max_places)(self.columns)),
        }
    }

    /// Sets one turn or one number.
    fn edit(&mut self, [kind, first, second, third, fourth]: [u8; 5]) {
        let (rows, columns, most) = (self.rows(), self.columns, self.rules.max_number as i16);
        let (row, column) = (index(first, rows), index(second, columns));
        let near = |row: usize, column: usize| {
            let step = [0, 0, 0, 0, 1, -1, 2, -2][usize::from(third % 8)];
            (self.cells[row % rows * columns + column % columns] + step).clamp(1, most)
        };
        self.cells[row * columns + column] = match kind % 8 {
            0 | 1 => 1 + (u16::from_le_bytes([third, fourth]) % most as u16) as i16,
            2 | 3 => near(row, column + 1),
            4 => near(row + rows - 1, column),
            // It meets that number when one of the two rings has turned.
            5 => near(row + rows - 1, index(fourth, columns)),
            _ => {
                let at = index(first, self.turns.len());
                self.turns[at] = self.turn(second, third, fourth);
                return;
            }
        };
    }

    /// A whole game of tower may come twice in its input.
    fn tests(&self) -> usize {
        1 + usize::from(self.rules.counts_tests && self.whole && self.style >= 192)
    }

    pub fn text(&self) -> String {
        let mut text = Text::new(self.style);
        if self.rules.counts_tests {
            text.line(&[self.tests() as i16]);
        }
        for _ in 0..self.tests() {
            text.line(&[self.rows(), self.columns, self.turns.len()].map(|size| size as i16));
            self.cells
                .chunks(self.columns)
                .for_each(|ring| text.line(ring));
            for turn in &self.turns {
                text.line(&[
                    turn.multiple as i16,
                    (!turn.clockwise).into(),
                    turn.places as i16,
                ]);
            }
        }
        text.finish()
    }

    pub fn check(&self) -> Result<(), String> {
        let (rules, text) = (self.rules, self.text());
        let tests =
            (rules.parse)(&text).map_err(|error| format!("the solver refuses it: {error}"))?;
        if tests.len() != self.tests() || tests.iter().any(|test| *test != tests[0]) {
            return Err("the solver reads other tests".into());
        }
        let ring = |ring: &[i16]| ring.iter().map(|&number| Some(number as usize)).collect();
        let plain = Case {
            board: self.cells.chunks(self.columns).map(ring).collect(),
            turns: self.turns.clone(),
        };
        let sum = compare(&tests[0], plain, rules.reference_step)?;
        if self.whole {
            let answer: String = match rules.counts_tests {
                true => (1..=tests.len())
                    .map(|test| format!("#{test} {sum}\n"))
                    .collect(),
                false => format!("{sum}\n"),
            };
            same_output(|backend| (rules.solve)(&text, backend), &answer)?;
            check_laws(&tests[0], rules.max_number)?;
        }
        Ok(())
    }
}
