//! The choice of instruction set, made at run time.

use crate::kernel::Job;
use crate::portable::Portable;
#[cfg(target_arch = "x86_64")]
use crate::{avx2::Avx2, avx512::Avx512};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Backend {
    /// Runs anywhere, on the 128-bit vectors that the target always has.
    pub const PORTABLE: Backend = Backend(Kind::Portable);

    /// Every back end that runs here, slowest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        #[cfg(target_arch = "x86_64")]
        let wider = [
            Avx2::detect().map(Kind::Avx2),
            Avx512::detect().map(Kind::Avx512),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [None];
        std::iter::once(Self::PORTABLE).chain(wider.into_iter().flatten().map(Backend))
    }

    /// The fastest back end that runs here.
    pub fn fastest() -> Backend {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    /// `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(_) => "avx512",
        }
    }

    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            Kind::Portable => job.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(avx2) => avx2.run(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(avx512) => avx512.run(job),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_back_end_is_used_exactly_where_it_exists() {
        #[cfg(target_arch = "x86_64")]
        let wider = [
            is_x86_feature_detected!("avx2"),
            is_x86_feature_detected!("avx512vbmi2"),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [false];
        let names: Vec<_> = Backend::available().map(Backend::name).collect();
        let count = wider.into_iter().filter(|&exists| exists).count();
        assert_eq!(names, ["portable", "avx2", "avx512"][..=count]);
        assert_eq!(Some(&Backend::fastest().name()), names.last());
    }
}
