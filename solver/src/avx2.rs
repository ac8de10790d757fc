//! The AVX2 kernel, and the only `unsafe` in the crate.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use crate::backend::{Job, Kernel};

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

    #[inline(always)]
    fn equal_sixteen(self, a: &[i16; 16], b: &[i16; 16]) -> __m256i {
        // SAFETY: `self` proves AVX2. Each load reads the 32 bytes of its array, at any alignment.
        unsafe {
            let a = _mm256_loadu_si256(a.as_ptr().cast());
            let b = _mm256_loadu_si256(b.as_ptr().cast());
            let zero = _mm256_cmpeq_epi16(a, _mm256_setzero_si256());
            _mm256_andnot_si256(zero, _mm256_cmpeq_epi16(a, b))
        }
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn equal_lanes(self, a: &[i16; 64], b: &[i16; 64]) -> u64 {
        let (a, b) = (a.as_chunks::<16>().0, b.as_chunks::<16>().0);
        let mut mask = 0;
        for chunk in [0, 2] {
            let low = self.equal_sixteen(&a[chunk], &b[chunk]);
            let high = self.equal_sixteen(&a[chunk + 1], &b[chunk + 1]);
            // SAFETY: `self` proves AVX2, and nothing here touches memory.
            let bits = unsafe {
                // Packing interleaves the halves of its arguments; the permutation undoes that.
                let bytes = _mm256_packs_epi16(low, high);
                _mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0b11_01_10_00))
            };
            mask |= u64::from(bits as u32) << (16 * chunk);
        }
        mask
    }

    #[inline(always)]
    fn nonzero_lanes(self, lanes: &[u32; 24]) -> u32 {
        let mut zero = 0;
        for (chunk, eight) in lanes.as_chunks::<8>().0.iter().enumerate() {
            // SAFETY: `self` proves AVX2. The load reads the 32 bytes of `eight`, at any alignment.
            let bits = unsafe {
                let lanes = _mm256_loadu_si256(eight.as_ptr().cast());
                let equal = _mm256_cmpeq_epi32(lanes, _mm256_setzero_si256());
                _mm256_movemask_ps(_mm256_castsi256_ps(equal))
            };
            zero |= (bits as u32) << (8 * chunk);
        }
        zero ^ 0xff_ffff
    }
}
