//! A bitboard in AVX-512 vectors.
//!
//! SAFETY: every intrinsic here takes vectors from a value that proves AVX-512, and touches no memory.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use crate::kernel::{Words, vector_by_vector, word_operators};

/// Also proof of AVX-512: only the kernel makes the first one.
#[derive(Clone, Copy)]
pub(crate) struct Eight(pub(super) [__m512i; 1]);

word_operators!(Eight, |a, b| {
    BitAnd bitand: unsafe { _mm512_and_si512(a, b) },
    BitOr bitor: unsafe { _mm512_or_si512(a, b) },
    BitXor bitxor: unsafe { _mm512_xor_si512(a, b) },
    Add add: unsafe { _mm512_add_epi64(a, b) },
    Sub sub: unsafe { _mm512_sub_epi64(a, b) },
} {
    Shl shl: unsafe { _mm512_sllv_epi64(a, _mm512_set1_epi64(b.into())) },
    Shr shr: unsafe { _mm512_srlv_epi64(a, _mm512_set1_epi64(b.into())) },
});

impl From<Eight> for [u64; 8] {
    #[inline(always)]
    fn from(words: Eight) -> Self {
        // SAFETY: both are 64 bytes of plain integers.
        unsafe { std::mem::transmute::<__m512i, [u64; 8]>(words.0[0]) }
    }
}

impl Words for Eight {
    #[inline(always)]
    fn next(self, after: Self) -> Self {
        Eight([unsafe { _mm512_alignr_epi64(after.0[0], self.0[0], 1) }])
    }

    #[inline(always)]
    fn previous(self, before: Self) -> Self {
        Eight([unsafe { _mm512_alignr_epi64(self.0[0], before.0[0], 7) }])
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        unsafe { _mm512_test_epi64_mask(self.0[0], self.0[0]) }
    }
}
