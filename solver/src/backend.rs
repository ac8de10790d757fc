//! The choice of instruction set, made at run time.

use wide::{i16x8, u32x4};

#[cfg(target_arch = "x86_64")]
use crate::avx2::Avx2;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    /// Runs anywhere, on the 128-bit vectors that the target always has.
    pub const PORTABLE: Backend = Backend(Kind::Portable);

    /// Every back end that runs here, slowest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        #[cfg(target_arch = "x86_64")]
        let wider = Avx2::detect().map(|avx2| Backend(Kind::Avx2(avx2)));
        #[cfg(not(target_arch = "x86_64"))]
        let wider = None;
        std::iter::once(Self::PORTABLE).chain(wider)
    }

    /// The fastest back end that runs here.
    pub fn fastest() -> Backend {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// `portable` or `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => "avx2",
        }
    }

    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            Kind::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(avx2) => avx2.run(job),
        }
    }
}

/// Work that is compiled once for each back end. All that `run` calls must be
/// `#[inline(always)]`, or it is compiled without the back end's instructions.
pub(crate) trait Job {
    type Output;
    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// The operations that the compiler does not vectorise by itself.
pub(crate) trait Kernel: Copy {
    /// Bit `i` is set if `a[i] == b[i]` and is not 0. Lanes from 56 up must be 0 in `a`.
    fn equal_lanes(self, a: &[i16; 64], b: &[i16; 64]) -> u64;

    /// Bit `i` is set if `lanes[i]` is not 0.
    fn nonzero_lanes(self, lanes: &[u32; 24]) -> u32;
}

#[derive(Clone, Copy)]
struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn equal_lanes(self, a: &[i16; 64], b: &[i16; 64]) -> u64 {
        let (a, b) = (a.as_chunks::<8>().0, b.as_chunks::<8>().0);
        let mut mask = 0;
        for chunk in 0..7 {
            let (a, b) = (i16x8::from(a[chunk]), i16x8::from(b[chunk]));
            let equal = a.simd_eq(b) & a.simd_gt(i16x8::ZERO);
            mask |= u64::from(equal.to_bitmask()) << (8 * chunk);
        }
        mask
    }

    #[inline(always)]
    fn nonzero_lanes(self, lanes: &[u32; 24]) -> u32 {
        let mut zero = 0;
        for (chunk, &four) in lanes.as_chunks::<4>().0.iter().enumerate() {
            zero |= u32x4::from(four).simd_eq(u32x4::ZERO).to_bitmask() << (4 * chunk);
        }
        zero ^ 0xff_ffff
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Puts each kernel through every lane, with a bystander that must not show.
    struct EveryLane;

    impl Job for EveryLane {
        type Output = ();

        fn run(self, kernel: impl Kernel) {
            for lane in 0..56 {
                let (mut a, mut b) = ([0; 64], [0; 64]);
                (a[lane], b[lane]) = (1000, 1000);
                (a[(lane + 9) % 56], b[(lane + 9) % 56]) = (257, 1);
                assert_eq!(kernel.equal_lanes(&a, &b), 1 << lane);
            }
            for lane in 0..24 {
                let mut lanes = [0; 24];
                lanes[lane] = 1 << lane;
                assert_eq!(kernel.nonzero_lanes(&lanes), 1 << lane);
            }
        }
    }

    #[test]
    fn kernels_report_the_right_lane() {
        Backend::available().for_each(|backend| backend.run(EveryLane));
    }

    #[test]
    fn avx2_is_used_exactly_where_it_exists() {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx2 = false;
        let names: Vec<_> = Backend::available().map(Backend::name).collect();
        assert_eq!(names, ["portable", "avx2"][..1 + usize::from(has_avx2)]);
        assert_eq!(Some(&Backend::fastest().name()), names.last());
    }
}
