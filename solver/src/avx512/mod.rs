//! The AVX-512 kernel. It asks for VBMI2, which leaves out the early processors that these
//! instructions slow down.
#![allow(unsafe_code)]

mod lanes;
mod words;

use std::arch::x86_64::*;

use self::lanes::Ring;
use self::words::Eight;
use crate::avx2::Avx2;
use crate::kernel::{Bits, Block, Classes, Job, Kernel};

/// Proof that the processor has the features below, and those of AVX2: only `detect` makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let features = [
            is_x86_feature_detected!("avx512f"),
            is_x86_feature_detected!("avx512bw"),
            is_x86_feature_detected!("avx512dq"),
            is_x86_feature_detected!("avx512vl"),
            is_x86_feature_detected!("avx512vbmi"),
            is_x86_feature_detected!("avx512vbmi2"),
        ];
        Avx2::detect()
            .filter(|_| !features.contains(&false))
            .map(Avx512)
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2")]
        fn with_features<J: Job>(job: J, kernel: Avx512) -> J::Output {
            job.run(kernel)
        }
        // SAFETY: `self` exists, so `detect` found every feature enabled above.
        unsafe { with_features(job, self) }
    }
}

/// Byte `i` holds `i / divisor + add`.
const fn ramp(divisor: u8, add: u8) -> [u8; 64] {
    let mut bytes = [0; 64];
    let mut index = 0;
    while index < 64 {
        bytes[index as usize] = index / divisor + add;
        index += 1;
    }
    bytes
}

impl Kernel for Avx512 {
    type Lanes = Ring;
    type Words = Eight;

    #[inline(always)]
    fn load(self, numbers: &[i16; 64]) -> Ring {
        // SAFETY: `self` proves AVX-512. Each load reads one half of `numbers`, at any alignment.
        unsafe {
            let (low, high) = (numbers.as_ptr(), numbers[32..].as_ptr());
            Ring([_mm512_loadu_epi16(low), _mm512_loadu_epi16(high)])
        }
    }

    #[inline(always)]
    fn splat(self, number: i16) -> Ring {
        // SAFETY: `self` proves AVX-512, and nothing here touches memory.
        Ring([unsafe { _mm512_set1_epi16(number) }; _])
    }

    #[inline(always)]
    fn words(self, words: &[u64; 8]) -> Eight {
        // SAFETY: `self` proves AVX-512. The load reads the 64 bytes of `words`, at any alignment.
        Eight([unsafe { _mm512_loadu_si512(words.as_ptr().cast()) }])
    }

    #[inline(always)]
    fn quarter_turn(self, planes: &mut [Bits; 3]) {
        self.0.quarter_turn(planes);
    }

    #[inline(always)]
    fn classes(self, bytes: &[u8; 64]) -> Classes {
        // SAFETY: `self` proves AVX-512. The load reads the 64 `bytes`, at any alignment.
        unsafe {
            let bytes = _mm512_loadu_si512(bytes.as_ptr().cast());
            let values = _mm512_sub_epi8(bytes, _mm512_set1_epi8(b'0' as i8));
            let breaks = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(b'\n' as i8))
                | _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(b'\r' as i8));
            Classes {
                digits: _mm512_cmplt_epu8_mask(values, _mm512_set1_epi8(10)),
                minus_signs: _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(b'-' as i8)),
                breaks,
                blanks: breaks | _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(b' ' as i8)),
            }
        }
    }

    #[inline(always)]
    fn words_before(self, block: &Block, ends: u64, words: &mut [u32; 64]) {
        // SAFETY: `self` proves AVX-512. Each load reads 64 bytes of an array that has as many, and
        // each store writes a chunk of 16 words, at any alignment.
        unsafe {
            let text = _mm512_loadu_si512(block.as_ptr().cast());
            let in_order = _mm512_loadu_si512(const { &ramp(1, 0) }.as_ptr().cast());
            let rest = _mm512_set1_epi32(i32::from_le_bytes(block.as_chunks().0[16]));
            let places = _mm512_maskz_compress_epi8(ends, in_order);
            let fourfold = const { &[ramp(4, 0), ramp(4, 16)] };
            for (sixteen, fourfold) in words.as_chunks_mut::<16>().0.iter_mut().zip(fourfold) {
                let starts =
                    _mm512_permutexvar_epi8(_mm512_loadu_si512(fourfold.as_ptr().cast()), places);
                let picks = _mm512_add_epi8(starts, _mm512_set1_epi32(0x0302_0100));
                _mm512_storeu_si512(
                    sixteen.as_mut_ptr().cast(),
                    _mm512_permutex2var_epi8(text, picks, rest),
                );
            }
        }
    }
}
