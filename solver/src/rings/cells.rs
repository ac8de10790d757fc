//! Rings as fixed-width vector rows, and the passes over them.

use std::ops::Range;

use super::Turn;
use crate::kernel::{Kernel, Lanes};

const MAX_ROWS: usize = 50;
const LANES: usize = 64;

/// Row after row, between two spare ones so that any ring can be read some lanes along. Erased
/// numbers and the lanes past the end of a ring are 0.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Cells {
    lanes: [[i16; LANES]; MAX_ROWS + 2],
    pub rows: usize,
    columns: usize,
}

/// What a turn has erased, lane by lane.
pub(super) struct Erased<L> {
    /// A lane takes at most 50 numbers of 1,000, which fit if they start from the least `i16`.
    sums: L,
    counts: L,
}

impl<L: Lanes> Erased<L> {
    #[inline(always)]
    pub fn nothing(kernel: impl Kernel<Lanes = L>) -> Self {
        Erased {
            sums: kernel.splat(i16::MIN),
            counts: kernel.splat(0),
        }
    }

    /// Counts the numbers of `ring` that `matched` lets through, and returns the others.
    #[inline(always)]
    fn take(&mut self, kernel: impl Kernel<Lanes = L>, ring: L, matched: L) -> L {
        let numbers = ring.and(matched);
        self.sums = self.sums.plus(numbers);
        self.counts = self.counts.plus(numbers.least(kernel.splat(1)));
        ring.minus(numbers)
    }

    #[inline(always)]
    pub fn sum_and_count(self, kernel: impl Kernel<Lanes = L>) -> (i32, i32) {
        let start = Erased::nothing(kernel).sums.total();
        (self.sums.total() - start, self.counts.total())
    }
}

impl Cells {
    pub const EMPTY: Cells = Cells {
        lanes: [[0; LANES]; _],
        rows: 0,
        columns: 0,
    };

    /// Fills an empty board, and returns the sum of its numbers.
    #[inline(always)]
    pub fn fill(&mut self, kernel: impl Kernel, numbers: &[i16], columns: usize) -> i32 {
        (self.rows, self.columns) = (numbers.len() / columns, columns);
        let (inside, mut all) = (below(kernel, columns), Erased::nothing(kernel));
        for row in 0..self.rows {
            let rest = &numbers[row * columns..];
            let ring = match rest.first_chunk() {
                Some(lanes) => kernel.load(lanes).and(inside),
                None => {
                    self.lanes[row + 1][..columns].copy_from_slice(&rest[..columns]);
                    self.load(kernel, row, 0)
                }
            };
            ring.store(&mut self.lanes[row + 1]);
            all.sums = all.sums.plus(ring);
        }
        all.sum_and_count(kernel).0
    }

    #[inline]
    pub fn ring(&self, row: usize) -> &[i16] {
        &self.lanes[1..=self.rows][row][..self.columns]
    }

    /// The lanes of a row, read from `shift` lanes along.
    #[inline(always)]
    fn load<K: Kernel>(&self, kernel: K, row: usize, shift: isize) -> K::Lanes {
        let start = ((row + 1) * LANES).wrapping_add_signed(shift);
        kernel.load(&self.lanes.as_flattened()[start..][..LANES].as_chunks().0[0])
    }

    /// A turned ring is its own end followed by its own start.
    #[inline(always)]
    pub fn turn(&mut self, kernel: impl Kernel, turn: Turn) {
        let columns = self.columns;
        let places = usize::from(turn.places % columns as u8);
        let first = match turn.clockwise {
            true => columns - places,
            false => places,
        };
        let head = below(kernel, columns - first);
        let tail = below(kernel, columns).minus(head);
        let mut row = turn.multiple() - 1;
        while row < self.rows {
            let end = self.load(kernel, row, first as isize);
            let start = self.load(kernel, row, first as isize - columns as isize);
            let turned = end.and(head).or(start.and(tail));
            turned.store(&mut self.lanes[row + 1]);
            row += turn.multiple();
        }
    }

    /// Erases the numbers that equal their neighbour in another of these rows.
    #[inline(always)]
    pub fn erase_across<K: Kernel>(
        &mut self,
        kernel: K,
        rows: Range<usize>,
        erased: &mut Erased<K::Lanes>,
    ) {
        let (mut ring, mut above) = (self.load(kernel, rows.start, 0), kernel.splat(0));
        for row in rows.start..rows.end - 1 {
            let next = self.load(kernel, row + 1, 0);
            let below = ring.equal(next);
            erased
                .take(kernel, ring, above.or(below))
                .store(&mut self.lanes[row + 1]);
            (ring, above) = (next, below);
        }
        erased
            .take(kernel, ring, above)
            .store(&mut self.lanes[rows.end]);
    }

    /// The rows that hold a number with an equal neighbour, and perhaps the row after each.
    #[inline(always)]
    fn rows_with_pairs(&self, kernel: impl Kernel) -> u64 {
        let last = (self.columns - 1) % LANES;
        let (mut next, mut found) = (kernel.splat(0), 0);
        for row in (0..self.rows.min(MAX_ROWS)).rev() {
            let (ring, right) = (self.load(kernel, row, 0), self.load(kernel, row, 1));
            let paired = ring.equal(next).or(ring.equal(right)).and(ring);
            let lanes = &self.lanes[row + 1];
            let at_seam = (lanes[0] == lanes[last]) & (lanes[0] != 0);
            found = 2 * found + u64::from(paired.any() | at_seam);
            next = ring;
        }
        (found | found << 1) & ((1 << self.rows) - 1)
    }

    /// Erases every number with an equal neighbour. After a mean few rows have one, so it pays to
    /// find those first.
    #[inline(always)]
    pub fn erase_everywhere<K: Kernel>(&mut self, kernel: K, erased: &mut Erased<K::Lanes>) {
        let (zero, last) = (kernel.splat(0), self.columns - 1);
        let ends = below(kernel, 1).or(below(kernel, last + 1).minus(below(kernel, last)));
        // A row is stored only once the next is loaded, which would otherwise wait for it.
        let (mut waiting, mut place) = (zero, 0);
        let (mut rows, mut above) = (self.rows_with_pairs(kernel), zero);
        while rows != 0 {
            let row = rows.trailing_zeros() as usize;
            let (ring, lanes) = (self.load(kernel, row, 0), &self.lanes[row + 1]);
            let seam = ends.and(kernel.splat(-i16::from(lanes[0] == lanes[last])));
            let (left, right) = (self.load(kernel, row, -1), self.load(kernel, row, 1));
            let along = seam.or(ring.equal(left)).or(ring.equal(right));
            // As numbers, not as a mask, so that erased ones carry nothing over a gap in `rows`.
            let below = ring.equal(self.load(kernel, row + 1, 0)).and(ring);
            waiting.store(&mut self.lanes[place]);
            waiting = erased.take(kernel, ring, above.or(below).or(along));
            place = row + 1;
            above = below;
            rows &= rows - 1;
        }
        waiting.store(&mut self.lanes[place]);
    }

    /// Moves every number by 1 towards half of `twice`, and returns the change in the sum.
    #[inline(always)]
    pub fn move_towards(&mut self, kernel: impl Kernel, twice: i16) -> i32 {
        let (twice, down, up) = (kernel.splat(twice), kernel.splat(-1), kernel.splat(1));
        let mut changes = kernel.splat(0);
        for lanes in &mut self.lanes[1..self.rows + 1] {
            let ring = kernel.load(lanes);
            // An erased number rises by at most itself, which is 0.
            let by = twice
                .minus(ring.plus(ring))
                .least(ring.least(up))
                .greatest(down);
            ring.plus(by).store(lanes);
            changes = changes.plus(by);
        }
        changes.total()
    }
}

/// -1 in the lanes below `count`.
#[inline(always)]
fn below<K: Kernel>(kernel: K, count: usize) -> K::Lanes {
    static EDGE: [[i16; LANES]; 2] = [[-1; LANES], [0; LANES]];
    kernel.load(&EDGE.as_flattened()[LANES - count..].as_chunks().0[0])
}
