//! The quickest way to read many lines of equally many numbers, 64 bytes at a time. It gives up on
//! anything but digits, `-1`, spaces and line ends.
//!
//! Finding every separator first frees each number from waiting for the one before it.

use crate::kernel::{Block, Job, Kernel, WORD};

/// From this many numbers on, a table repays the cost of looking at it as a whole.
pub(super) const LARGE: usize = 48;

pub(super) struct Table<'a, const SIGNED: bool> {
    pub bytes: &'a [u8],
    /// The start of a line, or the end of the one before.
    pub at: usize,
    pub columns: usize,
    pub cells: &'a mut [i16],
}

pub(super) struct Read {
    /// The offset after the end of the last line.
    pub end: usize,
    pub least: i16,
    pub greatest: i16,
}

impl<const SIGNED: bool> Job for Table<'_, SIGNED> {
    type Output = Option<Read>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<Read> {
        let mut words = vec![0; self.cells.len() + 64];
        let (last_break, mut minus_signs) = self.split(kernel, &mut words)?;
        let (mut least, mut greatest) = (i16::MAX, i16::MIN);
        for (cell, &word) in self.cells.iter_mut().zip(&words) {
            let minus_one = SIGNED && word >> 16 == u32::from(u16::from_le_bytes(*b"-1"));
            minus_signs = minus_signs.wrapping_sub(u32::from(minus_one));
            *cell = if minus_one { -1 } else { last_number(word) };
            (least, greatest) = (least.min(*cell), greatest.max(*cell));
        }
        let end = last_break + 1 + usize::from(self.bytes[last_break..].starts_with(b"\r\n"));
        (minus_signs == 0).then_some(Read {
            end,
            least,
            greatest,
        })
    }
}

impl<const SIGNED: bool> Table<'_, SIGNED> {
    /// Copies the word that ends each number. Returns the offset of the last line's break, and the
    /// number of minus signs.
    #[inline(always)]
    fn split(&self, kernel: impl Kernel, words: &mut [u32]) -> Option<(usize, u32)> {
        let (mut count, mut row_end, mut minus_signs) = (0, self.columns, 0);
        let [mut digits_before, mut pairs_before, mut fours_before] = [0; 3];
        let mut breaks_before = u64::MAX;
        let mut start = self.at.checked_sub(WORD)?;
        loop {
            let tail;
            let block = match self.bytes.get(start..)?.first_chunk() {
                Some(block) => block,
                None => {
                    tail = padded(&self.bytes[start..]);
                    &tail
                }
            };
            let classes = kernel.classes(block.last_chunk()?);
            let (digits, breaks) = (classes.digits, classes.breaks);
            let minus = if SIGNED { classes.minus_signs } else { 0 };

            let after_digit = digits << 1 | digits_before >> 63;
            let mut ends = !digits & after_digit;
            let is_last = count + ends.count_ones() as usize >= self.cells.len();
            let pairs = digits & after_digit;
            let fours = pairs & (pairs << 2 | pairs_before >> 62);
            let fifth_digits = digits & (fours << 1 | fours_before >> 63);
            let stray_breaks = breaks & !(ends | breaks << 1 | breaks_before >> 63);
            let strangers = !(digits | classes.blanks | minus) | minus & ends;
            let flaws = fifth_digits | stray_breaks | strangers;
            let inside = match is_last {
                true => through_set_bit(ends, self.cells.len() - count),
                false => u64::MAX,
            };
            ends &= inside;
            let mut wrong = flaws & inside != 0;

            // The first round has no branch, because few blocks end two lines.
            let mut line_ends = ends & breaks;
            loop {
                let so_far = (ends & (line_ends ^ line_ends.wrapping_sub(1))).count_ones() as usize;
                wrong |= (line_ends != 0) & (count + so_far != row_end);
                row_end += self.columns * usize::from(line_ends != 0);
                line_ends &= line_ends.wrapping_sub(1);
                if line_ends == 0 {
                    break;
                }
            }
            if wrong {
                return None;
            }
            kernel.words_before(block, ends, words[count..].first_chunk_mut()?);
            count += ends.count_ones() as usize;
            minus_signs += (minus & inside).count_ones();
            if is_last {
                let last_break = start + WORD + ends.ilog2() as usize;
                return (row_end > count).then_some((last_break, minus_signs));
            }
            start += 64;
            [digits_before, pairs_before, fours_before, breaks_before] =
                [digits, pairs, fours, breaks];
        }
    }
}

/// Every bit up to and including the `nth` set one, counted from 1.
#[inline(always)]
fn through_set_bit(bits: u64, nth: usize) -> u64 {
    let rest = (1..nth).fold(bits, |rest, _| rest & (rest - 1));
    rest ^ (rest - 1)
}

#[cold]
fn padded(tail: &[u8]) -> Block {
    let mut block = [0; _];
    block[..tail.len()].copy_from_slice(tail);
    block
}

/// The value of the digits that end a word of digits and separators.
#[inline(always)]
fn last_number(word: u32) -> i16 {
    // Digits have bit 4 set and the separators do not.
    let mut dropped = !word & 0x1010_1010;
    dropped |= dropped >> 8;
    dropped |= dropped >> 16;
    let digits = word & (0x0f0f_0f0f ^ dropped.wrapping_sub(dropped >> 4));
    let (early, late) = (digits as u16, (digits >> 16) as u16);
    let pair = |digits: u16| digits.wrapping_mul(10 << 8 | 1) >> 8;
    pair(early).wrapping_mul(100).wrapping_add(pair(late)) as i16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    /// The numbers of a table and its length, the same on every back end and whatever follows.
    fn read(table: &str, rows: usize, columns: usize) -> Option<(Vec<i16>, usize)> {
        let texts = ["", &"?".repeat(99)].map(|more| format!("5 9\n{table}{more}"));
        let mut results = Vec::new();
        for (backend, text) in
            Backend::available().flat_map(|backend| texts.iter().map(move |text| (backend, text)))
        {
            let mut cells = vec![0; rows * columns];
            let read = backend.run(Table::<true> {
                bytes: text.as_bytes(),
                at: 4,
                columns,
                cells: &mut cells,
            });
            results.push(read.map(|read| {
                assert_eq!(Some(&read.least), cells.iter().min());
                assert_eq!(Some(&read.greatest), cells.iter().max());
                (cells, read.end - 4)
            }));
        }
        results.dedup();
        assert_eq!(results.len(), 1, "{table:?}");
        results.remove(0)
    }

    /// Each table at every place in a block and across the seam between two.
    fn shifted(table: &str) -> impl Iterator<Item = String> {
        (0..140).map(move |spaces| " ".repeat(spaces) + table)
    }

    /// The slow path would hide a fast path that gives up on everything.
    #[test]
    fn the_judges_layout_stays_on_the_fast_path() {
        for ending in ["\n", "\r\n", "\r"] {
            for table in shifted(&"9876 -1 0\n1  23 456\n0008 1 1\n".replace('\n', ending)) {
                let numbers = vec![9876, -1, 0, 1, 23, 456, 8, 1, 1];
                assert_eq!(read(&table, 3, 3), Some((numbers, table.len())));
            }
        }
        let widest = format!("{}1000\r\n", "1000 ".repeat(49)).repeat(50);
        assert_eq!(read(&widest, 50, 50), Some((vec![1000; 2500], 251 * 50)));
    }

    #[test]
    fn the_table_ends_with_its_last_row() {
        for table in shifted("1 2\n3 4\n") {
            let more = format!("{table}-5 66666 7\n");
            assert_eq!(read(&more, 2, 2), Some((vec![1, 2, 3, 4], table.len())));
        }
    }

    #[test]
    fn anything_else_leaves_the_fast_path() {
        for table in [
            "1 2\n3 4",
            "1 2\n3 4 ",
            "1 2\n3\n",
            "1 2 3 4\n",
            "1\n2 3 4\n",
            "1 2 3\n4\n",
            "1 2\n3\n4\n",
            "1 \n2\n3 4\n",
            "1 2\n3 4 5\n",
            "1 2\n3 01111\n",
            "11111 2\n3 4\n",
            "1 9:9\n3 4\n",
            "1 0/\n3 4\n",
            "1 ±\n3 4\n",
            "1\t2\n3 4\n",
            "1-1\n3 4\n",
            "1 --1\n3 4\n",
            "1 -01\n3 4\n",
            "1 -11\n3 4\n",
            "1 - 1\n3 4\n",
            "1 -2\n3 4\n",
            "",
        ] {
            for table in shifted(table) {
                assert_eq!(read(&table, 2, 2), None, "{table:?}");
            }
        }
    }
}
