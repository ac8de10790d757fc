//! A bitboard in AVX2 vectors.
//!
//! SAFETY: every intrinsic here takes vectors from a value that proves AVX2, and touches no memory.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use wide::bytemuck::cast;

use crate::kernel::{Words, vector_by_vector, word_operators};

/// Also proof of AVX2: only the kernel makes the first one.
#[derive(Clone, Copy)]
pub(crate) struct Eight(pub(super) [__m256i; 2]);

word_operators!(Eight, |a, b| {
    BitAnd bitand: unsafe { _mm256_and_si256(a, b) },
    BitOr bitor: unsafe { _mm256_or_si256(a, b) },
    BitXor bitxor: unsafe { _mm256_xor_si256(a, b) },
    Add add: unsafe { _mm256_add_epi64(a, b) },
    Sub sub: unsafe { _mm256_sub_epi64(a, b) },
} {
    Shl shl: unsafe { _mm256_sllv_epi64(a, _mm256_set1_epi64x(b.into())) },
    Shr shr: unsafe { _mm256_srlv_epi64(a, _mm256_set1_epi64x(b.into())) },
});

impl From<Eight> for [u64; 8] {
    #[inline(always)]
    fn from(words: Eight) -> Self {
        cast(words.0)
    }
}

impl Words for Eight {
    #[inline(always)]
    fn next(self, after: Self) -> Self {
        let [a, b] = self.0;
        unsafe {
            let middles = [
                _mm256_permute2x128_si256(a, b, 0x21),
                _mm256_permute2x128_si256(b, after.0[0], 0x21),
            ];
            Eight([
                _mm256_alignr_epi8(middles[0], a, 8),
                _mm256_alignr_epi8(middles[1], b, 8),
            ])
        }
    }

    #[inline(always)]
    fn previous(self, before: Self) -> Self {
        let [a, b] = self.0;
        unsafe {
            let middles = [
                _mm256_permute2x128_si256(before.0[1], a, 0x21),
                _mm256_permute2x128_si256(a, b, 0x21),
            ];
            Eight([
                _mm256_alignr_epi8(a, middles[0], 8),
                _mm256_alignr_epi8(b, middles[1], 8),
            ])
        }
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        let mut zero = 0;
        for (index, four) in self.0.into_iter().enumerate() {
            let bits = unsafe {
                _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(
                    four,
                    _mm256_setzero_si256(),
                )))
            };
            zero |= bits << (4 * index);
        }
        !(zero as u8)
    }
}
