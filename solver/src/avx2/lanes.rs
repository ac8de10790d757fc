//! The numbers of a ring in AVX2 vectors.
//!
//! SAFETY: every intrinsic here takes vectors from a value that proves AVX2, and touches no memory.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use wide::bytemuck::cast;

use crate::kernel::{Lanes, vector_by_vector};

/// Also proof of AVX2: only the kernel makes the first one.
#[derive(Clone, Copy)]
pub(crate) struct Ring(pub(super) [__m256i; 4]);

impl Lanes for Ring {
    vector_by_vector! {
        and: |a, b| unsafe { _mm256_and_si256(a, b) },
        or: |a, b| unsafe { _mm256_or_si256(a, b) },
        plus: |a, b| unsafe { _mm256_add_epi16(a, b) },
        minus: |a, b| unsafe { _mm256_sub_epi16(a, b) },
        equal: |a, b| unsafe { _mm256_cmpeq_epi16(a, b) },
        least: |a, b| unsafe { _mm256_min_epi16(a, b) },
        greatest: |a, b| unsafe { _mm256_max_epi16(a, b) },
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [a, b, c, d] = self.0;
        unsafe {
            let all = _mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d));
            _mm256_testz_si256(all, all) == 0
        }
    }

    #[inline(always)]
    fn total(self) -> i32 {
        let pairs: [i32; 8] = unsafe {
            let mut pairs = _mm256_setzero_si256();
            for vector in self.0 {
                pairs = _mm256_add_epi32(pairs, _mm256_madd_epi16(vector, _mm256_set1_epi16(1)));
            }
            cast(pairs)
        };
        pairs.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn store(self, numbers: &mut [i16; 64]) {
        *numbers = cast(self.0);
    }
}
