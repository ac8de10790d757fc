//! The kernel that runs anywhere, on 128-bit vectors.

use wide::{i16x8, i32x4, u8x16, u32x4, u64x2};

use crate::kernel::{Bits, Block, Classes, Kernel, Lanes, Words, vector_by_vector, word_operators};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernel for Portable {
    type Lanes = Ring;
    type Words = Eight;

    #[inline(always)]
    fn load(self, numbers: &[i16; 64]) -> Ring {
        Ring(
            wide::bytemuck::cast::<_, [i16x8; 8]>(*numbers)
                .as_chunks()
                .0[0],
        )
    }

    #[inline(always)]
    fn splat(self, number: i16) -> Ring {
        Ring([i16x8::splat(number); _])
    }

    #[inline(always)]
    fn words(self, words: &[u64; 8]) -> Eight {
        Eight(wide::bytemuck::cast(*words))
    }

    /// A transposition that reverses the words. The planes go through it together, a lane each.
    #[inline(always)]
    fn quarter_turn(self, [a, b, c]: &mut [Bits; 3]) {
        let mut lines = [u32x4::ZERO; 32];
        for word in 0..20 {
            lines[word] = u32x4::from([a[word], b[word], c[word], 0]);
        }
        swap_quadrants::<16>(&mut lines, 0x0000_ffff);
        swap_quadrants::<8>(&mut lines, 0x00ff_00ff);
        swap_quadrants::<4>(&mut lines, 0x0f0f_0f0f);
        swap_quadrants::<2>(&mut lines, 0x3333_3333);
        swap_quadrants::<1>(&mut lines, 0x5555_5555);
        for (word, line) in lines[..20].iter().rev().enumerate() {
            [a[word], b[word], c[word], _] = line.to_array();
        }
    }

    #[inline(always)]
    fn classes(self, bytes: &[u8; 64]) -> Classes {
        let mut classes = Classes::default();
        for (chunk, &sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
            let sixteen = u8x16::from(sixteen);
            let are = |byte| sixteen.simd_eq(u8x16::splat(byte));
            let bits = |lanes: u8x16| u64::from(lanes.to_bitmask()) << (16 * chunk);
            let clamped = sixteen.max(u8x16::splat(b'0')).min(u8x16::splat(b'9'));
            classes.digits |= bits(sixteen.simd_eq(clamped));
            classes.minus_signs |= bits(are(b'-'));
            classes.breaks |= bits(are(b'\n') | are(b'\r'));
            classes.blanks |= bits(are(b'\n') | are(b'\r') | are(b' '));
        }
        classes
    }

    /// In batches, so that blocks of like numbers take the same number of rounds.
    #[inline(always)]
    fn words_before(self, block: &Block, mut ends: u64, words: &mut [u32; 64]) {
        for batch in words.as_chunks_mut::<6>().0 {
            for word in batch {
                *word =
                    u32::from_le_bytes(block[ends.trailing_zeros() as usize..].as_chunks().0[0]);
                ends &= ends.wrapping_sub(1);
            }
            if ends == 0 {
                break;
            }
        }
    }
}

/// In each square of side `2 * HALF`, swaps the two quadrants off the diagonal.
#[inline(always)]
fn swap_quadrants<const HALF: usize>(lines: &mut [u32x4; 32], low_bits: u32) {
    for pair in 0..16 {
        let first = pair + pair / HALF * HALF;
        let second = first + HALF;
        let differ = ((lines[first] >> HALF as u32) ^ lines[second]) & u32x4::splat(low_bits);
        lines[first] ^= differ << HALF as u32;
        lines[second] ^= differ;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ring([i16x8; 7]);

impl Lanes for Ring {
    vector_by_vector! {
        and: |a, b| a & b,
        or: |a, b| a | b,
        plus: |a, b| a + b,
        minus: |a, b| a - b,
        equal: |a, b| a.simd_eq(b),
        least: |a, b| a.min(b),
        greatest: |a, b| a.max(b),
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.into_iter().fold(i16x8::ZERO, |a, b| a | b) != i16x8::ZERO
    }

    #[inline(always)]
    fn total(self) -> i32 {
        let pairs = self.0.into_iter().map(|vector| vector.dot(i16x8::splat(1)));
        pairs.fold(i32x4::ZERO, |a, b| a + b).reduce_add()
    }

    #[inline(always)]
    fn store(self, numbers: &mut [i16; 64]) {
        numbers[..56].copy_from_slice(wide::bytemuck::cast_slice(&self.0));
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Eight([u64x2; 4]);

word_operators!(Eight, |a, b| {
    BitAnd bitand: a & b,
    BitOr bitor: a | b,
    BitXor bitxor: a ^ b,
    Add add: a + b,
    Sub sub: a - b,
} {
    Shl shl: a << b,
    Shr shr: a >> b,
});

impl From<Eight> for [u64; 8] {
    #[inline(always)]
    fn from(words: Eight) -> Self {
        wide::bytemuck::cast(words.0)
    }
}

impl Words for Eight {
    #[inline(always)]
    fn next(self, after: Self) -> Self {
        let ([_, b, c, d, e, f, g, h], [i, ..]): ([u64; 8], [u64; 8]) = (self.into(), after.into());
        Portable.words(&[b, c, d, e, f, g, h, i])
    }

    #[inline(always)]
    fn previous(self, before: Self) -> Self {
        let ([.., a], [b, c, d, e, f, g, h, _]): ([u64; 8], [u64; 8]) =
            (before.into(), self.into());
        Portable.words(&[a, b, c, d, e, f, g, h])
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        let mut zero = 0;
        for (index, two) in self.0.into_iter().enumerate() {
            zero |= two.simd_eq(u64x2::ZERO).to_bitmask() << (2 * index);
        }
        !(zero as u8)
    }
}
