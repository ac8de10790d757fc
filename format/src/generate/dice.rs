//! Random choices, all derived from the caller's `draw`.

use crate::number::Int;

pub struct Dice<'d> {
    draw: &'d mut dyn FnMut(u64, u64) -> u64,
    /// Zero until something has to be retried. From then on it shifts each draw, so that a source
    /// that always gives its low bound does not fail in the same way for ever.
    salt: u64,
}

/// Spreads neighbouring numbers over all 64 bits, and keeps zero.
pub fn scatter(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 31)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        .rotate_left(29)
}

impl<'d> Dice<'d> {
    pub fn new(draw: &'d mut dyn FnMut(u64, u64) -> u64) -> Self {
        Dice { draw, salt: 0 }
    }

    pub fn shake(&mut self) {
        self.salt += 1;
    }

    /// A number in `0..=most`.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        if most == 0 {
            return 0;
        }
        let drawn = (self.draw)(0, most).min(most);
        if self.salt == 0 {
            return drawn;
        }
        self.salt += 1;
        let shifted = drawn.wrapping_add(scatter(self.salt));
        most.checked_add(1).map_or(shifted, |count| shifted % count)
    }

    /// A number in `lo..=hi`, or `lo` if that range is empty.
    pub fn between(&mut self, lo: usize, hi: usize) -> usize {
        lo + self.up_to(hi.saturating_sub(lo) as u64) as usize
    }

    /// True one time in `odds`, and false for the lowest draw.
    pub fn one_in(&mut self, odds: u64) -> bool {
        self.up_to(odds - 1) == odds - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() - 1)]
    }

    #[inline]
    pub fn uniform(&mut self, lo: &Int, hi: &Int) -> Int {
        let width = hi - lo;
        if let Some(width) = width.to_u64() {
            return lo + &self.up_to(width).into();
        }
        let word = Int::from(1u128 << 64);
        let words = (0..=width.bits() / 64 + 1).map(|_| Int::from(self.up_to(u64::MAX)));
        let wide = words.fold(Int::ZERO, |number, low| &(&number * &word) + &low);
        lo + &(&wide % &(&width + 1))
    }

    /// A number whose distance from `lo` is as likely to have one length as another.
    pub fn logarithmic(&mut self, lo: &Int, hi: &Int) -> Int {
        let width = hi - lo;
        let reach = width.halved(width.bits().saturating_sub(1 + self.up_to(width.bits())));
        self.uniform(lo, &(lo + &reach))
    }
}
