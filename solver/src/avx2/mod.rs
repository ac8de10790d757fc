//! The AVX2 kernel.
#![allow(unsafe_code)]

mod lanes;
mod words;

use std::arch::x86_64::*;

use wide::bytemuck::cast;

use self::lanes::Ring;
use self::words::Eight;
use crate::kernel::{Bits, Block, Classes, Job, Kernel, WORD};

/// Proof that the processor has the features below: only `detect` makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let features = [
            is_x86_feature_detected!("avx2"),
            is_x86_feature_detected!("bmi1"),
            is_x86_feature_detected!("bmi2"),
            is_x86_feature_detected!("lzcnt"),
            is_x86_feature_detected!("popcnt"),
        ];
        (!features.contains(&false)).then_some(Avx2(()))
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<J: Job>(job: J, kernel: Avx2) -> J::Output {
            job.run(kernel)
        }
        // SAFETY: `self` exists, so `detect` found every feature enabled above.
        unsafe { with_features(job, self) }
    }

    /// Vector `i` has byte `i` of each word, in order, and then zeros.
    #[inline(always)]
    fn bytes_by_place(self, words: &Bits) -> [__m256i; 3] {
        let [a, b, c]: [__m256i; 3] = cast(*words);
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        unsafe {
            let by_place = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
            let by_place = _mm256_broadcastsi128_si256(by_place);
            let a = _mm256_shuffle_epi8(a, by_place);
            let b = _mm256_shuffle_epi8(b, by_place);
            let c = _mm256_shuffle_epi8(c, by_place);
            let d = _mm256_setzero_si256();
            let (low_ab, low_cd) = (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
            let (high_ab, high_cd) = (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
            // Unpacking works on each half by itself; the permutation interleaves the halves.
            let in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            [
                _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi64(low_ab, low_cd), in_order),
                _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi64(low_ab, low_cd), in_order),
                _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi64(high_ab, high_cd), in_order),
            ]
        }
    }
}

impl Kernel for Avx2 {
    type Lanes = Ring;
    type Words = Eight;

    #[inline(always)]
    fn load(self, numbers: &[i16; 64]) -> Ring {
        Ring(cast(*numbers))
    }

    #[inline(always)]
    fn splat(self, number: i16) -> Ring {
        // SAFETY: `self` proves AVX2, and nothing here touches memory.
        Ring([unsafe { _mm256_set1_epi16(number) }; _])
    }

    #[inline(always)]
    fn words(self, words: &[u64; 8]) -> Eight {
        Eight(cast(*words))
    }

    #[inline(always)]
    fn quarter_turn(self, planes: &mut [Bits; 3]) {
        for plane in planes {
            let by_place = self.bytes_by_place(plane);
            for bit in 0..20 {
                // SAFETY: `self` proves AVX2, and nothing here touches memory.
                plane[19 - bit] = unsafe {
                    let to_top = _mm_cvtsi32_si128(7 - bit as i32 % 8);
                    _mm256_movemask_epi8(_mm256_sll_epi16(by_place[bit / 8], to_top)) as u32
                };
            }
        }
    }

    #[inline(always)]
    fn classes(self, bytes: &[u8; 64]) -> Classes {
        let mut classes = Classes::default();
        for (chunk, half) in cast::<_, [__m256i; 2]>(*bytes).into_iter().enumerate() {
            // SAFETY: `self` proves AVX2, and nothing here touches memory.
            let [digits, minus_signs, breaks, blanks] = unsafe {
                let raised = _mm256_max_epu8(half, _mm256_set1_epi8(b'0' as i8));
                let clamped = _mm256_min_epu8(raised, _mm256_set1_epi8(b'9' as i8));
                let line_feeds = _mm256_cmpeq_epi8(half, _mm256_set1_epi8(b'\n' as i8));
                let returns = _mm256_cmpeq_epi8(half, _mm256_set1_epi8(b'\r' as i8));
                let spaces = _mm256_cmpeq_epi8(half, _mm256_set1_epi8(b' ' as i8));
                let breaks = _mm256_or_si256(line_feeds, returns);
                [
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(half, clamped)),
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(b'-' as i8))),
                    _mm256_movemask_epi8(breaks),
                    _mm256_movemask_epi8(_mm256_or_si256(breaks, spaces)),
                ]
            };
            let placed = |bits: i32| u64::from(bits as u32) << (32 * chunk);
            classes.digits |= placed(digits);
            classes.minus_signs |= placed(minus_signs);
            classes.breaks |= placed(breaks);
            classes.blanks |= placed(blanks);
        }
        classes
    }

    #[inline(always)]
    fn words_before(self, block: &Block, ends: u64, words: &mut [u32; 64]) {
        let mut count = 0;
        for (eighth, ends) in ends.to_le_bytes().into_iter().enumerate() {
            // The last eighth has too few bytes after it, so it is loaded early and moved down.
            let text = &block[(8 * eighth).min(block.len() - 16)..][..16];
            let picks = &PICKS[usize::from(ends)];
            let four = &mut words[count % 32..][..4];
            // SAFETY: `self` proves AVX2. `text`, `picks` and `four` are 16 bytes each, and are
            // accessed at any alignment.
            unsafe {
                let mut text = _mm_loadu_si128(text.as_ptr().cast());
                if eighth == 7 {
                    text = _mm_srli_si128::<4>(text);
                }
                let picked = _mm_shuffle_epi8(text, _mm_loadu_si128(picks.as_ptr().cast()));
                _mm_storeu_si128(four.as_mut_ptr().cast(), picked);
            }
            count += ends.count_ones() as usize;
        }
    }
}

/// For the ends among eight bytes, where the words before the first four lie.
static PICKS: [[u8; 16]; 256] = {
    let mut picks = [[0; 16]; 256];
    let mut index = 0usize;
    while index < 256 * 16 {
        let (mut ends, byte) = (index / 16, index % 16);
        let mut passed = 0;
        while passed < byte / WORD {
            ends &= ends.wrapping_sub(1);
            passed += 1;
        }
        picks[index / 16][byte] = ends.trailing_zeros() as u8 + (byte % WORD) as u8;
        index += 1;
    }
    picks
};
