//! Gives all the choices of one site a shape.

use itertools::Itertools;

use super::{Letters, Numbers, Pairs, Shape};
use crate::graphs::{Direction, edges};
use crate::{Dictionary, Draw, Edit, Int, Record, Value};

impl Shape {
    /// Adds its values to an edit. Sizes stay as they are, and so does a site that has been shaped.
    pub fn impose(
        self,
        site: usize,
        (record, dictionary): (&Record, &Dictionary),
        draw: &mut Draw,
        edit: &mut Edit,
    ) {
        let is_own = |&at: &usize| {
            record.site(at) == site
                && !record.dependents.contains_key(&at)
                && !edit.values.contains_key(&at)
        };
        let choices = (0..record.choices.len()).filter(is_own).collect_vec();
        let span = |at: usize| record.homes[at].map(|home| home.0);
        let columns = choices.chunk_by(|&a, &b| span(a) == span(b)).collect_vec();
        let mut is_label = vec![false; record.choices.len()];
        let labels = record.dependents.values().flat_map(|of| &of.labels);
        labels.for_each(|&at| is_label[at] = true);
        let is_listed =
            |&at: &usize| is_label[at] && record.homes[at].is_some() && !record.is_count(at);
        let mut shaper = Shaper {
            first_list: (0..is_label.len())
                .find(is_listed)
                .map(|at| record.site(at)),
            is_label,
            shape: self,
            record,
            dictionary,
            edit,
            draw,
        };
        if shaper.corridor(&columns).is_some() {
            return;
        }
        for column in columns {
            match record.value(column[0]) {
                Value::Text(_) => shaper.strings(column),
                _ => (shaper.pairs(column))
                    .or_else(|| shaper.parents(column))
                    .or_else(|| shaper.numbers(column)),
            };
        }
    }
}

struct Shaper<'a, 'd> {
    shape: Shape,
    record: &'a Record,
    dictionary: &'a Dictionary,
    edit: &'a mut Edit,
    draw: &'a mut Draw<'d>,
    /// For each choice, whether an earlier one sets its upper limit, as for a vertex or a position.
    is_label: Vec<bool>,
    /// The first site that reads such labels in a loop.
    first_list: Option<usize>,
}

impl Shaper<'_, '_> {
    fn set(&mut self, choice: usize, value: Int) -> Option<()> {
        let (lo, hi) = self.record.range(choice)?;
        self.edit.set(choice, value.within(lo, hi));
        Some(())
    }

    fn ordered<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        match self.shape.is_reversed {
            true => [second, first],
            false => [first, second],
        }
    }

    fn numbers(&mut self, column: &[usize]) -> Option<()> {
        let (record, count) = (self.record, column.len());
        let ranges = column.iter().map(|&at| record.range(at));
        let (lo, hi) = ranges.reduce(|a, b| Some((a?.0.min(b?.0), a?.1.max(b?.1))))??;
        if let Numbers::Killing(killer) = self.shape.numbers {
            let values = killer.values(self.draw, (lo, hi), count)?;
            let mut placed = column.iter().zip(values);
            return placed.try_for_each(|(&at, value)| self.set(at, value));
        }
        let named = self.draw.choose(&self.dictionary.numbers);
        let step = named.map_or(&Int::ONE, |named| named.max(&Int::ONE));
        let spread = |rank: usize| lo + &(hi - lo).scaled(rank as u64, count.max(2) as u64 - 1);
        for (nth, &at) in column.iter().enumerate() {
            let [rank, _] = self.ordered([nth, count - 1 - nth]);
            let value = match self.shape.numbers {
                // A source is at one end of a path, a goal at the other, and a parameter at its dearest.
                Numbers::Highest | Numbers::Ascending | Numbers::Peak if count == 1 => {
                    let is_source = self.is_label[at] && !self.is_label[at.saturating_sub(1)];
                    self.ordered(if is_source { [lo, hi] } else { [hi, lo] })[0].clone()
                }
                Numbers::Highest => self.ordered([hi, lo])[0].clone(),
                Numbers::Middle => (lo + hi).halved(1),
                Numbers::Ascending => spread(rank),
                Numbers::Consecutive => lo + &rank.into(),
                Numbers::Peak => spread((2 * nth).min(2 * (count - nth) - 1)),
                Numbers::Alternating => [lo, hi][rank % 2].clone(),
                Numbers::Halves => [lo, hi][2 * rank / count].clone(),
                Numbers::Multiples => step * &(rank + 1).into(),
                Numbers::Uniform | Numbers::Killing(_) => self.draw.uniform(lo, hi),
            };
            self.set(at, value)?;
        }
        Some(())
    }

    /// If each choice of a column may be one more than the one before, they may be parents.
    fn parents(&mut self, column: &[usize]) -> Option<()> {
        let (lo, first) = self.record.range(column[0])?;
        let (_, last) = self.record.range(column[column.len() - 1])?;
        if column.len() < 3 || last - first != (column.len() - 1).into() {
            return None;
        }
        let parents = self.shape.tree.parents(self.draw, column.len() + 1);
        let mut placed = column.iter().zip(parents);
        placed.try_for_each(|(&at, parent)| self.set(at, first.max(lo) + &parent.into()))
    }

    /// If each choice of a column and the one after it have one range, they may be edges or ends.
    fn pairs(&mut self, column: &[usize]) -> Option<()> {
        let (record, shape, count) = (self.record, self.shape, column.len());
        let (lo, hi) = record.range(column[0])?;
        let is_near = |(_, other): (&Int, &Int)| (other - hi).abs() <= Int::ONE;
        let is_pair = |&at: &usize| {
            record.range(at + 1).is_some_and(is_near)
                && record.homes[at] == record.homes[at + 1]
                && record.site(at) != record.site(at + 1)
        };
        if count < 2 || !column.iter().all(is_pair) || !self.is_label[column[0]] {
            return None;
        }
        let hi = record.range(column[0] + 1)?.1.max(hi);
        let vertices = ((hi - lo).to_length() + 1).min(count + 1);
        let is_first_list = self.first_list == Some(record.site(column[0]));
        let pairs = match shape.pairs {
            Pairs::Drawn => {
                let direction = self.draw.pick(&Direction::ALL);
                edges(self.draw, (lo, hi), count, direction, false)
            }
            Pairs::Edges | Pairs::ShuffledEdges if vertices > 1 && is_first_list => {
                self.tree_edges((lo, hi), vertices, count)
            }
            _ => {
                let margin = (hi - lo).halved(6);
                let mut inset = || self.draw.uniform(&Int::ZERO, &margin);
                (0..count).map(|_| [lo + &inset(), hi - &inset()]).collect()
            }
        };
        for (&at, [from, to]) in column.iter().zip(pairs) {
            self.edit.set(at, from);
            self.edit.set(at + 1, to);
        }
        Some(())
    }

    /// The first and the last vertex keep their names, since they are often the source and the goal.
    fn tree_edges(
        &mut self,
        (lo, hi): (&Int, &Int),
        vertices: usize,
        count: usize,
    ) -> Vec<[Int; 2]> {
        let mut labels = Vec::from_iter((0..vertices - 1).map(|vertex| lo + &vertex.into()));
        let mut edges = self.shape.tree.with_short_cuts(self.draw, vertices, count);
        if self.shape.pairs == Pairs::ShuffledEdges {
            self.draw.shuffle(&mut labels[1..]);
            self.draw.shuffle(&mut edges);
        }
        labels.push(hi.clone());
        let named =
            |(from, to): (usize, usize)| self.ordered([from, to].map(|at| labels[at].clone()));
        edges.into_iter().map(named).collect()
    }

    /// An open cell and a wall, if the alphabet looks like a maze's.
    fn two_letters(&mut self, choice: usize) -> Option<[u8; 2]> {
        let alphabet = self.record.strings(choice)?.alphabet();
        let letters = match alphabet {
            _ if self.shape.pairs == Pairs::Drawn => {
                [*self.draw.choose(alphabet)?, *self.draw.choose(alphabet)?]
            }
            _ if b".#".iter().all(|cell| alphabet.contains(cell)) => *b".#",
            [first, .., last] => [*first, *last],
            _ => return None,
        };
        Some(self.ordered(letters))
    }

    fn strings(&mut self, column: &[usize]) -> Option<()> {
        let (record, letters) = (self.record, self.two_letters(column[0])?);
        let alphabet = record.strings(column[0])?.alphabet();
        for &choice in column {
            let length = record.text(choice).len();
            let letter = |at: usize| {
                let is_second = match self.shape.letters {
                    Letters::Uniform => return self.draw.pick(alphabet),
                    Letters::Equal => false,
                    Letters::LastDiffers => at + 1 == length,
                    Letters::FirstDiffers => at == 0,
                    Letters::Alternating => at % 2 == 1,
                    Letters::Halves => 2 * at >= length,
                    Letters::ThueMorse => at.count_ones() % 2 == 1,
                };
                letters[usize::from(is_second)]
            };
            self.edit.set(choice, (0..length).map(letter).collect_vec());
        }
        Some(())
    }

    /// Makes a grid a snake or a spiral. Its rows are the strings of a column, or columns of numbers.
    fn corridor(&mut self, columns: &[&[usize]]) -> Option<()> {
        let (record, grid, first) = (self.record, self.shape.grid?, *columns.first()?.first()?);
        let is_wall =
            |row, column, height, width| usize::from(grid.is_wall(row, column, height, width));
        let is_grid =
            |widths: Vec<usize>| widths.len() > 2 && widths[0] > 2 && widths.iter().all_equal();
        if let Some((lo, hi)) = record.range(first) {
            let widths = columns.iter().map(|row| row.len()).collect();
            (is_grid(widths) && !self.is_label[first]).then_some(())?;
            let cells = self.ordered([lo, hi]);
            for (row, choices) in columns.iter().enumerate() {
                for (column, &at) in choices.iter().enumerate() {
                    let cell = cells[is_wall(row, column, columns.len(), choices.len())];
                    self.set(at, cell.clone())?;
                }
            }
            return Some(());
        }
        let letters = Some(self.two_letters(first)?)
            .filter(|it| it != b"#.")
            .unwrap_or(*b".#");
        is_grid(columns[0].iter().map(|&at| record.text(at).len()).collect()).then_some(())?;
        for rows in columns {
            let counts = rows.iter().flat_map(|&at| record.text(at)).counts();
            for (row, &at) in rows.iter().enumerate() {
                let old = record.text(at);
                // A letter that occurs once is likely a start or a goal.
                let cell = |column: usize| match counts[&old[column]] {
                    1 if !letters.contains(&old[column]) => old[column],
                    _ => letters[is_wall(row, column, rows.len(), old.len())],
                };
                self.edit.set(at, (0..old.len()).map(cell).collect_vec());
            }
        }
        Some(())
    }
}
