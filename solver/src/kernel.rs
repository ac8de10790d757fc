//! What a back end provides: the operations that the compiler does not vectorise by itself.

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

/// Work that is compiled once for each back end. All that `run` calls must be
/// `#[inline(always)]`, or it is compiled without the back end's instructions.
pub(crate) trait Job {
    type Output;
    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// A matrix of up to 20 by 20 bits, padded with zeros to whole vectors.
pub(crate) type Bits = [u32; 24];

/// A number is read as the four bytes before its separator.
pub(crate) const WORD: usize = 4;

/// 64 bytes of text, after the word before them.
pub(crate) type Block = [u8; WORD + 64];

/// Bit `i` of each stands for byte `i`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Classes {
    pub digits: u64,
    pub minus_signs: u64,
    /// LF and CR.
    pub breaks: u64,
    /// Those and spaces.
    pub blanks: u64,
}

pub(crate) trait Kernel: Copy {
    type Lanes: Lanes;
    type Words: Words;

    fn load(self, numbers: &[i16; 64]) -> Self::Lanes;
    fn splat(self, number: i16) -> Self::Lanes;
    fn words(self, words: &[u64; 8]) -> Self::Words;

    /// In each plane, bit `j` of word `i` becomes bit `i` of word `19 - j`.
    fn quarter_turn(self, planes: &mut [Bits; 3]);

    fn classes(self, bytes: &[u8; 64]) -> Classes;

    /// For each bit of `ends` in order, the word before that byte. No two of the bits are
    /// neighbours. The rest of `words` may be overwritten.
    fn words_before(self, block: &Block, ends: u64, words: &mut [u32; 64]);
}

/// The numbers of a ring. A back end may leave out the lanes from 56 up. Arithmetic wraps.
pub(crate) trait Lanes: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;

    /// -1 where two lanes are equal, and 0 elsewhere. No lane may be negative.
    fn equal(self, other: Self) -> Self;

    /// Whether any lane is not 0.
    fn any(self) -> bool;

    /// The sum of the lanes, which does not wrap.
    fn total(self) -> i32;

    fn store(self, numbers: &mut [i16; 64]);
}

/// Eight words, with their operators word by word. Arithmetic wraps.
pub(crate) trait Words:
    Copy
    + Into<[u64; 8]>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Each word is replaced by the one after it, and the last by the first of `after`.
    fn next(self, after: Self) -> Self;

    /// Each word is replaced by the one before it, and the first by the last of `before`.
    fn previous(self, before: Self) -> Self;

    /// Bit `i` is set if word `i` is not 0.
    fn nonzero(self) -> u8;
}

/// Writes methods for a struct of one array of vectors. An array's `map` is not always inlined.
macro_rules! vector_by_vector {
    ($($name:ident: |$a:ident, $b:ident| $result:expr,)*) => {$(
        #[inline(always)]
        fn $name(mut self, other: Self) -> Self {
            for index in 0..self.0.len() {
                let ($a, $b) = (self.0[index], other.0[index]);
                self.0[index] = $result;
            }
            self
        }
    )*};
}

/// The same for the operators of [`Words`].
macro_rules! word_operators {
    ($type:ty, |$a:ident, $b:ident| { $($trait:ident $name:ident: $result:expr,)* } { $($shift:ident $shift_name:ident: $shifted:expr,)* }) => {
        $(impl std::ops::$trait for $type {
            type Output = Self;
            vector_by_vector! { $name: |$a, $b| $result, }
        })*
        $(impl std::ops::$shift<u32> for $type {
            type Output = Self;

            #[inline(always)]
            fn $shift_name(mut self, $b: u32) -> Self {
                for vector in &mut self.0 {
                    let $a = *vector;
                    *vector = $shifted;
                }
                self
            }
        })*
    };
}

pub(crate) use {vector_by_vector, word_operators};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    /// Puts each operation through every lane.
    struct EveryLane;

    impl Job for EveryLane {
        type Output = ();

        fn run(self, kernel: impl Kernel) {
            assert!(!kernel.splat(0).any());
            for (lane, bit) in (0..56).flat_map(|lane| (0..16).map(move |bit| (lane, bit))) {
                let (mut numbers, mut stored) = ([0; 64], [0; 64]);
                numbers[lane] = 1 << bit;
                let lanes = kernel.load(&numbers);
                lanes.store(&mut stored);
                assert!(lanes.any());
                assert_eq!((stored, lanes.total()), (numbers, numbers[lane].into()));
            }
            let large = kernel.load(&std::array::from_fn(|lane| i16::MAX * i16::from(lane < 50)));
            assert_eq!(large.total(), 50 * i32::from(i16::MAX));
            for (lane, bit) in (0..8).flat_map(|lane| (0..64).map(move |bit| (lane, bit))) {
                let mut words = [0; 8];
                words[lane] = 1 << bit;
                assert_eq!(kernel.words(&words).nonzero(), 1 << lane);
            }
            let words = kernel.words(&[1, 2, 3, 4, 5, 6, 7, 8]);
            let others = kernel.words(&[9, 0, 0, 0, 0, 0, 0, 10]);
            assert_eq!(words.next(others).into(), [2, 3, 4, 5, 6, 7, 8, 9]);
            assert_eq!(words.previous(others).into(), [10, 1, 2, 3, 4, 5, 6, 7]);
            for (lane, byte) in (0..64).flat_map(|lane| (0..=255).map(move |byte| (lane, byte))) {
                let mut bytes = [0; 64];
                bytes[lane] = byte;
                let bit = |class: &[u8]| u64::from(class.contains(&byte)) << lane;
                let wanted = Classes {
                    digits: bit(b"0123456789"),
                    minus_signs: bit(b"-"),
                    breaks: bit(b"\n\r"),
                    blanks: bit(b"\n\r "),
                };
                assert_eq!(kernel.classes(&bytes), wanted);
            }
            for index in 0..3 * 20 * 20 {
                let (plane, word, bit) = (index % 3, index / 3 % 20, index / 3 / 20);
                let (mut planes, mut wanted) = ([[0; 24]; 3], [[0; 24]; 3]);
                planes[plane][word] = 1 << bit;
                wanted[plane][19 - bit] = 1 << word;
                kernel.quarter_turn(&mut planes);
                assert_eq!(planes, wanted);
            }
        }
    }

    #[test]
    fn kernels_report_the_right_lane() {
        Backend::available().for_each(|backend| backend.run(EveryLane));
    }
}
