//! Repairs of a grid or a string, cell by cell. A cell is a character or a number.

use super::Patient;
use super::local::Operand;
use crate::outline::Scope;
use crate::trace::{Site, Value};

/// With more symbols than this, only those that the validator names are tried one by one.
const FEW_SYMBOLS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Paint {
    /// Changes one cell.
    Poke,
    ExactlyOne(i64),
    Without(i64),
    Border(i64),
    First(i64),
    Last(i64),
    Diagonal(i64),
    Symmetric,
    /// Finds the symbol whose count is the operand, and gives it the count that it was compared
    /// with, and so many more.
    Tally(Operand, i64),
}

impl Patient<'_, '_> {
    fn symbols(&self, at: usize) -> Vec<i64> {
        let read = &self.trace.reads[at];
        let Some(pattern) = &read.pattern else {
            return (read.lo..=read.hi)
                .take(FEW_SYMBOLS)
                .chain([0])
                .filter(|symbol| (read.lo..=read.hi).contains(symbol))
                .collect();
        };
        let alphabet = self
            .laws
            .of(read.site)
            .alphabet
            .as_deref()
            .unwrap_or(&pattern.alphabet);
        let is_named =
            |byte: &&u8| alphabet.len() <= FEW_SYMBOLS || self.literals.characters.contains(byte);
        alphabet
            .iter()
            .filter(is_named)
            .map(|&byte| byte.into())
            .collect()
    }

    pub(super) fn paints(&self, at: usize) -> Vec<(Paint, f64)> {
        let (read, is_repeated) = (&self.trace.reads[at], self.outline.home(at).is_some());
        if !is_repeated && read.pattern.is_none() {
            return Vec::new();
        }
        let mut paints = vec![(Paint::Poke, 0.5), (Paint::Symmetric, 0.6)];
        let is_wide = read.is_number() && read.hi.abs_diff(read.lo) > 2 * FEW_SYMBOLS as u64;
        let symbols = if is_wide {
            vec![read.clamped(0)]
        } else {
            self.symbols(at)
        };
        for &symbol in &symbols {
            let each = [
                Paint::ExactlyOne,
                Paint::Without,
                Paint::First,
                Paint::Last,
                Paint::Border,
                Paint::Diagonal,
            ]
            .map(|paint| paint(symbol));
            paints.extend(
                each.into_iter()
                    .take(if is_repeated { 6 } else { 4 })
                    .map(|paint| (paint, 0.8 / (1 + symbols.len()) as f64)),
            );
        }
        for operand in Operand::all()
            .take(4)
            .filter(|operand| !is_wide && operand.of(self.failures[0]).is_some())
        {
            paints.extend([
                (Paint::Tally(operand, 0), 0.8),
                (Paint::Tally(operand, 1), 0.3),
            ]);
        }
        paints
    }

    pub(super) fn paint(&mut self, site: Site, paint: Paint) {
        for (group, failure) in self.failing_groups(site, Scope::Loop) {
            let is_text = self.reads[group[0]].pattern.is_some();
            let cells = |at: &usize| match &self.reads[*at].value {
                Value::Int(value) => vec![*value],
                Value::Text(text) => text.iter().map(|&byte| byte.into()).collect(),
            };
            let rows = group.chunk_by(|&a, &b| self.reads[a].row == self.reads[b].row);
            let mut grid: Vec<Vec<i64>> = rows
                .map(|row| row.iter().flat_map(cells).collect())
                .collect();
            let symbols = self.symbols(group[0]);
            self.paint_grid(&mut grid, paint, &symbols, failure);
            let mut cells = grid.into_iter().flatten();
            for at in group {
                let length = self.reads[at].value.text().len();
                self.reads[at].value = match is_text {
                    true => cells
                        .by_ref()
                        .take(length)
                        .map(|cell| cell as u8)
                        .collect::<Vec<_>>()
                        .into(),
                    false => Value::Int(cells.next().unwrap_or(0)),
                };
            }
        }
    }

    fn paint_grid(
        &mut self,
        grid: &mut [Vec<i64>],
        paint: Paint,
        symbols: &[i64],
        failure: usize,
    ) -> Option<()> {
        let last_row = grid.len() - 1;
        match paint {
            Paint::Poke => {
                let row = &mut grid[self.draw.int(0, last_row)];
                let (at, other) = (
                    self.draw.int(0, row.len().checked_sub(1)?),
                    self.draw.int(0, row.len() - 1),
                );
                row[at] = if symbols.is_empty() {
                    row[other]
                } else {
                    self.draw.pick(symbols)
                };
            }
            Paint::ExactlyOne(symbol) => self.recount(grid, symbol, 1, symbols),
            Paint::Without(symbol) => self.recount(grid, symbol, 0, symbols),
            Paint::First(symbol) => *grid[0].first_mut()? = symbol,
            Paint::Last(symbol) => *grid[last_row].last_mut()? = symbol,
            Paint::Border(symbol) => {
                for (nth, row) in grid.iter_mut().enumerate() {
                    let last = row.len().checked_sub(1)?;
                    row.iter_mut()
                        .enumerate()
                        .filter(|&(at, _)| nth == 0 || nth == last_row || at == 0 || at == last)
                        .for_each(|(_, cell)| *cell = symbol);
                }
            }
            Paint::Diagonal(symbol) => grid
                .iter_mut()
                .enumerate()
                .filter_map(|(nth, row)| row.get_mut(nth))
                .for_each(|cell| *cell = symbol),
            Paint::Symmetric if last_row == 0 => {
                let (row, length) = (&mut grid[0].clone(), grid[0].len());
                (0..length / 2).for_each(|at| grid[0][length - 1 - at] = row[at]);
            }
            Paint::Symmetric => {
                for (a, b) in (0..grid.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                    *grid[a].get_mut(b)? = *grid[b].get(a)?;
                }
            }
            Paint::Tally(operand, extra) => {
                let (own, other) = operand.of(self.failures[failure])?;
                let count = |symbol: &i64| {
                    grid.iter().flatten().filter(|&cell| cell == symbol).count() as i64
                };
                let matching: Vec<i64> = symbols
                    .iter()
                    .copied()
                    .filter(|symbol| count(symbol) == own)
                    .collect();
                let symbol = matching.first().map(|_| self.draw.pick(&matching))?;
                self.recount(
                    grid,
                    symbol,
                    usize::try_from(other.checked_add(extra)?).ok()?,
                    symbols,
                );
            }
        }
        Some(())
    }

    /// Gives a symbol this many cells, and spares the symbols that occur just once.
    fn recount(&mut self, grid: &mut [Vec<i64>], symbol: i64, wanted: usize, symbols: &[i64]) {
        let count = |symbol: &i64| grid.iter().flatten().filter(|&cell| cell == symbol).count();
        let counts: Vec<(i64, usize)> = symbols
            .iter()
            .filter(|&&other| other != symbol)
            .map(|other| (*other, count(other)))
            .collect();
        let with = |holds: fn(usize) -> bool| {
            counts
                .iter()
                .filter(|entry| holds(entry.1))
                .map(|entry| entry.0)
                .collect::<Vec<_>>()
        };
        let (rare, had) = (with(|count| count == 1), count(&symbol));
        let fillers = [
            with(|count| count > 1),
            with(|count| count == 0),
            rare.clone(),
            vec![symbol + 1],
        ]
        .into_iter()
        .find(|fillers| !fillers.is_empty())
        .unwrap_or_default();
        let (last_row, mut cells) = (grid.len() - 1, Vec::new());
        for (nth, row) in grid.iter_mut().enumerate() {
            let last = row.len().saturating_sub(1);
            for (at, cell) in row
                .iter_mut()
                .enumerate()
                .filter(|(_, cell)| (**cell == symbol) == (had > wanted))
            {
                cells.push((
                    rare.contains(cell),
                    nth == 0 || nth == last_row || at == 0 || at == last,
                    cell,
                ));
            }
        }
        self.draw.shuffle(&mut cells);
        // A border may have to stay a wall.
        if self.draw.chance(60) {
            cells.sort_by_key(|&(_, is_border, _)| is_border != (had > wanted));
        }
        cells.sort_by_key(|&(is_rare, ..)| is_rare);
        for (.., cell) in cells.into_iter().take(had.abs_diff(wanted)) {
            *cell = if had > wanted {
                self.draw.pick(&fillers)
            } else {
                symbol
            };
        }
    }
}
