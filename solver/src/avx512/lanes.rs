//! The numbers of a ring in AVX-512 vectors.
//!
//! SAFETY: every intrinsic here takes vectors from a value that proves AVX-512, and touches no memory.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use crate::kernel::{Lanes, vector_by_vector};

/// Also proof of AVX-512: only the kernel makes the first one.
#[derive(Clone, Copy)]
pub(crate) struct Ring(pub(super) [__m512i; 2]);

impl Lanes for Ring {
    vector_by_vector! {
        and: |a, b| unsafe { _mm512_and_si512(a, b) },
        or: |a, b| unsafe { _mm512_or_si512(a, b) },
        plus: |a, b| unsafe { _mm512_add_epi16(a, b) },
        minus: |a, b| unsafe { _mm512_sub_epi16(a, b) },
        least: |a, b| unsafe { _mm512_min_epi16(a, b) },
        greatest: |a, b| unsafe { _mm512_max_epi16(a, b) },
        // These three instructions take less time than one comparison into a mask register.
        equal: |a, b| unsafe {
            _mm512_srai_epi16::<15>(_mm512_add_epi16(_mm512_xor_si512(a, b), _mm512_set1_epi16(-1)))
        },
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe {
            let all = _mm512_or_si512(self.0[0], self.0[1]);
            _mm512_test_epi32_mask(all, all) != 0
        }
    }

    #[inline(always)]
    fn total(self) -> i32 {
        let [low, high] = self.0;
        unsafe {
            let ones = _mm512_set1_epi16(1);
            let (low, high) = (_mm512_madd_epi16(low, ones), _mm512_madd_epi16(high, ones));
            _mm512_reduce_add_epi32(_mm512_add_epi32(low, high))
        }
    }

    #[inline(always)]
    fn store(self, numbers: &mut [i16; 64]) {
        // SAFETY: both are 128 bytes of plain integers.
        *numbers = unsafe { std::mem::transmute::<[__m512i; 2], [i16; 64]>(self.0) };
    }
}
