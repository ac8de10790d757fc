//! Gives all the choices of one site a shape. A seed means the same shape at every size, so one that
//! is slow on a small case can be tried on a large one.

use itertools::Itertools;

use crate::graphs::{Direction, edges, parents};
use crate::{Dictionary, Draw, Edit, Int, Record, Value};

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub site: usize,
    pub seed: u64,
}

impl Shape {
    /// Adds its values to an edit. Counts stay as they are.
    pub fn impose(self, record: &Record, dictionary: &Dictionary, edit: &mut Edit) {
        let own = |&at: &usize| record.choices[at].site == self.site && !record.is_count(at);
        let choices: Vec<usize> = (0..record.choices.len()).filter(own).collect();
        let span = |at: usize| record.homes[at].map(|home| home.0);
        let columns: Vec<&[usize]> = choices.chunk_by(|&a, &b| span(a) == span(b)).collect();

        let mut shaper = Shaper {
            record,
            dictionary,
            edit,
            draw: Draw::seeded("shape", self.seed, 0),
        };
        if shaper.draw.chance(40) && shaper.corridor(&columns).is_some() {
            return;
        }
        for column in columns {
            shaper.draw = Draw::seeded("shape", self.seed, 1);
            match record.choices[column[0]].value {
                Value::Text(_) => shaper.strings(column),
                _ if shaper.draw.chance(70) && shaper.graph(column).is_some() => None,
                _ => shaper.numbers(column),
            };
        }
    }
}

struct Shaper<'a> {
    record: &'a Record,
    dictionary: &'a Dictionary,
    edit: &'a mut Edit,
    draw: Draw<'static>,
}

impl Shaper<'_> {
    fn set(&mut self, choice: usize, value: Int) -> Option<()> {
        let (lo, hi) = self.record.range(choice)?;
        self.edit.set(choice, value.within(lo, hi));
        Some(())
    }

    fn numbers(&mut self, column: &[usize]) -> Option<()> {
        let (count, (lo, hi)) = (column.len(), self.record.range(column[column.len() - 1])?);
        let (kind, is_reversed) = (self.draw.int(0, 11), self.draw.chance(40));
        let numbers = &self.dictionary.numbers;
        let named = numbers.get(self.draw.int(0, numbers.len()));
        let step = named.map_or(&Int::ONE, |named| named.max(&Int::ONE));
        let values = column.iter().map(|&at| self.record.int(at));
        let sorted = values.sorted_unstable().collect::<Option<Vec<_>>>()?;
        let tree = parents(&mut self.draw, if kind == 11 { count + 1 } else { 0 });
        for (nth, &at) in column.iter().enumerate() {
            let rank = if is_reversed { count - 1 - nth } else { nth };
            let (own_lo, own_hi) = self.record.range(at)?;
            let value = match kind {
                0 => own_lo.clone(),
                1 | 2 => own_hi.clone(),
                3 => (lo + hi).halved(1),
                4 | 5 => sorted[rank].clone(),
                // Up to the middle, and down again.
                6 => lo + &(2 * rank).min(2 * (count - rank) - 1).into(),
                7 => [lo, hi][rank % 2].clone(),
                8 => [lo, hi][2 * rank / count].clone(),
                9 => lo + &rank.into(),
                10 => step * &(rank + 1).into(),
                _ => lo + &tree[nth].into(),
            };
            self.set(at, value)?;
        }
        Some(())
    }

    /// If each choice of a column and the one after it have one range, they may be edges.
    fn graph(&mut self, column: &[usize]) -> Option<()> {
        let record = self.record;
        let (lo, hi) = record.range(column[0])?;
        let is_near = |(_, other): (&Int, &Int)| (other - hi).abs() <= Int::ONE;
        let is_edge = |&at: &usize| {
            record.range(at + 1).is_some_and(is_near)
                && record.homes[at] == record.homes[at + 1]
                && record.site(at) != record.site(at + 1)
        };
        if column.len() < 2 || !column.iter().all(is_edge) {
            return None;
        }
        let vertices = (lo, record.range(column[0] + 1)?.1.max(hi));
        let direction = self.draw.pick(&Direction::ALL);
        let edges = edges(&mut self.draw, vertices, column.len(), direction, false);
        for (&at, [from, to]) in column.iter().zip(edges) {
            self.edit.set(at, from);
            self.edit.set(at + 1, to);
        }
        Some(())
    }

    fn two_letters(&mut self, choice: usize) -> Option<[u8; 2]> {
        let alphabet = self.record.strings(choice)?.alphabet();
        let last = alphabet.len().checked_sub(1)?;
        let first = self.draw.often_at_a_limit(0, last);
        let second = (first + self.draw.int(1, last)) % alphabet.len();
        Some([alphabet[first], alphabet[second]])
    }

    fn strings(&mut self, column: &[usize]) -> Option<()> {
        let (letters, kind) = (self.two_letters(column[0])?, self.draw.int(0, 6));
        for &choice in column {
            let length = self.record.text(choice).len();
            let is_second = |at: usize| match kind {
                0 | 1 => false,
                2 => at + 1 == length,
                3 => at == 0,
                4 => at % 2 == 1,
                5 => 2 * at >= length,
                // Thue and Morse's word, which defeats polynomial hashes modulo a power of two.
                _ => at.count_ones() % 2 == 1,
            };
            let text = (0..length).map(|at| letters[usize::from(is_second(at))]);
            self.edit.set(choice, text.collect_vec());
        }
        Some(())
    }

    /// Makes a grid a snake or a spiral. Its rows are the strings of a column, or columns of numbers.
    fn corridor(&mut self, columns: &[&[usize]]) -> Option<()> {
        let (record, first) = (self.record, *columns.first()?.first()?);
        let wall = self.draw.pick(&[is_snake_wall, is_spiral_wall]);
        let is_turned = self.draw.chance(30);
        let is_wall = |row, column, height, width| match is_turned {
            true => usize::from(wall(column, row, width, height)),
            false => usize::from(wall(row, column, height, width)),
        };
        if let Some((lo, hi)) = record.range(first) {
            let cells = self.draw.pick(&[[lo, hi], [hi, lo]]);
            for (row, choices) in columns.iter().enumerate() {
                for (column, &at) in choices.iter().enumerate() {
                    let cell = cells[is_wall(row, column, columns.len(), choices.len())];
                    self.set(at, cell.clone())?;
                }
            }
            return (columns.len() > 2).then_some(());
        }
        let letters = self.two_letters(first)?;
        for rows in columns {
            let mut counts = [0usize; 256];
            for &letter in rows.iter().flat_map(|&at| record.text(at)) {
                counts[usize::from(letter)] += 1;
            }
            for (row, &at) in rows.iter().enumerate() {
                let old = record.text(at);
                // A letter that occurs once is likely a start or a goal.
                let cell = |column: usize| match counts[usize::from(old[column])] {
                    1 => old[column],
                    _ => letters[is_wall(row, column, rows.len(), old.len())],
                };
                self.edit.set(at, (0..old.len()).map(cell).collect_vec());
            }
        }
        (columns[0].len() > 2).then_some(())
    }
}

fn is_snake_wall(row: usize, column: usize, _height: usize, width: usize) -> bool {
    row % 2 == 1 && column != if row % 4 == 1 { width - 1 } else { 0 }
}

/// Every other ring is a wall, and one flipped cell in each leads from a ring into the next.
fn is_spiral_wall(row: usize, column: usize, height: usize, width: usize) -> bool {
    let ring = (row.min(height - 1 - row)).min(column.min(width - 1 - column));
    (ring % 2 == 1) != (row == ring + 1 && column == ring)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corridor_is_one_path_through_about_half_of_the_cells() {
        for is_wall in [is_snake_wall, is_spiral_wall] {
            let (mut path, side) = (vec![(0usize, 0usize)], 15);
            loop {
                let (row, column) = path[path.len() - 1];
                let around = [
                    (row + 1, column),
                    (row, column + 1),
                    (row.wrapping_sub(1), column),
                    (row, column.wrapping_sub(1)),
                ];
                let is_open = |cell: &(usize, usize)| {
                    cell.0 < side
                        && cell.1 < side
                        && !is_wall(cell.0, cell.1, side, side)
                        && !path.contains(cell)
                };
                match Vec::from_iter(around.into_iter().filter(is_open))[..] {
                    [] => break,
                    [next] => path.push(next),
                    _ => panic!("a fork at {row}, {column}"),
                }
            }
            assert!(2 * path.len() >= side * side, "{}", path.len());
        }
    }
}
