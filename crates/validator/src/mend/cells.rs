//! Mends of a grid or a string, cell by cell. A cell is a character or a number.

use banrye_choices::Value;
use itertools::Itertools;

use super::Patient;
use super::local::Operand;

use crate::trace::Site;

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
            let zero = (read.clamped(0) == 0).then_some(0);
            return (read.lo..=read.hi).take(FEW_SYMBOLS).chain(zero).collect();
        };
        let known = self.laws.of(read.site).alphabet.as_deref();
        let alphabet = known.unwrap_or(&pattern.alphabet);
        let is_named =
            |byte: &&u8| alphabet.len() <= FEW_SYMBOLS || self.literals.characters.contains(byte);
        Vec::from_iter(alphabet.iter().filter(is_named).map(|&byte| byte.into()))
    }

    pub(super) fn paints(&self, at: usize) -> Vec<(Paint, f64)> {
        use Paint::*;
        let (read, is_repeated) = (&self.trace.reads[at], self.outline.home(at).is_some());
        if !is_repeated && read.pattern.is_none() {
            return Vec::new();
        }
        let mut paints = vec![(Poke, 0.5), (Symmetric, 0.6)];
        let is_wide = read.is_number() && read.hi.abs_diff(read.lo) > 2 * FEW_SYMBOLS as u64;
        let symbols = match is_wide {
            true => vec![read.clamped(0)],
            false => self.symbols(at),
        };
        let ways = [ExactlyOne, Without, First, Last, Border, Diagonal];
        let ways = &ways[..if is_repeated { 6 } else { 4 }];
        for (&symbol, paint) in symbols.iter().cartesian_product(ways) {
            paints.push((paint(symbol), 0.8 / (1 + symbols.len()) as f64));
        }
        for operand in Operand::all().take(4) {
            if !is_wide && operand.of(self.failures[0]).is_some() {
                paints.extend([(Tally(operand, 0), 0.8), (Tally(operand, 1), 0.3)]);
            }
        }
        paints
    }

    pub(super) fn paint(&mut self, site: Site, paint: Paint) {
        for (group, failure) in self.failing_groups(site) {
            let cells = |at: &usize| match &self.reads[*at].value {
                Value::Text(text) => text.iter().map(|&byte| byte.into()).collect(),
                number => vec![number.measure()],
            };
            let rows = group.chunk_by(|&a, &b| self.reads[a].row == self.reads[b].row);
            let mut grid = Vec::from_iter(rows.map(|row| row.iter().flat_map(cells).collect()));
            self.paint_grid(&mut grid, paint, &self.symbols(group[0]), failure);
            let mut cells = grid.into_iter().flatten();
            for at in group {
                let letters = cells.by_ref().map(|cell| cell as u8);
                self.reads[at].value = match &self.reads[at].value {
                    Value::Text(text) => letters.take(text.len()).collect_vec().into(),
                    _ => cells.next().unwrap_or(0).into(),
                };
            }
        }
    }

    fn paint_grid(
        &mut self,
        grid: &mut Grid,
        paint: Paint,
        symbols: &[i64],
        failure: usize,
    ) -> Option<()> {
        let last_row = grid.len() - 1;
        match paint {
            Paint::Poke => {
                let row = &mut grid[self.draw.int(0, last_row)];
                let symbol = *(self.draw.choose(symbols)).or_else(|| self.draw.choose(row))?;
                let at = self.draw.int(0, row.len().checked_sub(1)?);
                row[at] = symbol;
            }
            Paint::ExactlyOne(symbol) => self.recount(grid, symbol, 1, symbols),
            Paint::Without(symbol) => self.recount(grid, symbol, 0, symbols),
            Paint::First(symbol) => *grid[0].first_mut()? = symbol,
            Paint::Last(symbol) => *grid[last_row].last_mut()? = symbol,
            Paint::Border(symbol) => {
                let border = cells(grid).filter(|&(is_border, _)| is_border);
                border.for_each(|(_, cell)| *cell = symbol);
            }
            Paint::Diagonal(symbol) => {
                let diagonal = (0..).zip(grid).filter_map(|(nth, row)| row.get_mut(nth));
                diagonal.for_each(|cell: &mut i64| *cell = symbol);
            }
            Paint::Symmetric if last_row == 0 => {
                let length = grid[0].len();
                (0..length / 2).for_each(|at| grid[0][length - 1 - at] = grid[0][at]);
            }
            Paint::Symmetric => {
                for (a, b) in (0..grid.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                    *grid[a].get_mut(b)? = *grid[b].get(a)?;
                }
            }
            Paint::Tally(operand, extra) => {
                let (own, other) = operand.of(self.failures[failure])?;
                let matching = counted(grid, symbols, |count| count as i64 == own);
                let symbol = *self.draw.choose(&matching)?;
                let wanted = usize::try_from(other.checked_add(extra)?).ok()?;
                self.recount(grid, symbol, wanted, symbols);
            }
        }
        Some(())
    }

    /// Gives a symbol this many cells, and spares the symbols that occur just once.
    fn recount(&mut self, grid: &mut Grid, symbol: i64, wanted: usize, symbols: &[i64]) {
        let others = Vec::from_iter(symbols.iter().copied().filter(|&other| other != symbol));
        let (rare, had) = (counted(grid, &others, |n| n == 1), count(grid, symbol));
        let mut fillers = counted(grid, &others, |count| count > 1);
        for count in [0, 1] {
            if fillers.is_empty() {
                fillers = counted(grid, &others, |own| own == count);
            }
        }
        let removes = had > wanted;
        let mut cells = Vec::from_iter(cells(grid).filter(|it| (*it.1 == symbol) == removes));
        self.draw.shuffle(&mut cells);
        // A border may have to stay a wall.
        if self.draw.chance(60) {
            cells.sort_by_key(|&(is_border, _)| is_border != removes);
        }
        cells.sort_by_cached_key(|(_, cell)| rare.contains(cell));
        for (_, cell) in cells.into_iter().take(had.abs_diff(wanted)) {
            let filler = self.draw.choose(&fillers).copied().unwrap_or(symbol + 1);
            *cell = if removes { filler } else { symbol };
        }
    }
}

type Grid = [Vec<i64>];

/// Each cell, after whether it is on the border.
fn cells(grid: &mut Grid) -> impl Iterator<Item = (bool, &mut i64)> {
    let height = grid.len();
    grid.iter_mut().enumerate().flat_map(move |(nth, row)| {
        let (is_outer, width) = (nth == 0 || nth + 1 == height, row.len());
        let cells = row.iter_mut().enumerate();
        cells.map(move |(at, cell)| (is_outer || at == 0 || at + 1 == width, cell))
    })
}

fn count(grid: &Grid, symbol: i64) -> usize {
    let cells = grid.iter().flatten();
    cells.filter(|&&cell| cell == symbol).count()
}

/// The symbols that have a wanted number of cells.
fn counted(grid: &Grid, symbols: &[i64], is_wanted: impl Fn(usize) -> bool) -> Vec<i64> {
    let symbols = symbols.iter().copied();
    symbols.filter(|&it| is_wanted(count(grid, it))).collect()
}
