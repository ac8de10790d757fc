//! Holds a tuned Rust solver to a naive reference, and finds the smallest input on which they differ.
//!
//! Describe a [`Problem`] once. It then gives a [test](Problem::assert_agrees), a
//! [proptest strategy](Problem::strategy), an [`arbitrary` input](Problem::arbitrary), a
//! [fuzz target](fuzz_target) and, with the `command` feature, a command line.
//!
//! ```
//! fn fast(input: &str) -> u64 {
//!     let n: u64 = input.trim().parse().unwrap();
//!     n * (n + 1) / 2
//! }
//!
//! fn naive(input: &str) -> u64 {
//!     (1..=input.trim().parse().unwrap()).sum()
//! }
//!
//! let problem = banrye::Problem::new("triangle", "INT(1,1000) NEWLINE").solver(fast).reference(naive);
//! problem.cases(500).assert_agrees();
//! ```
//!
//! A [`Port`] needs no description: it holds a Rust function to a Python one, by their types.
//!
//! `banrye new NAME` writes a crate with all of these. To use the library alone, turn the default
//! features off:
//!
//! | feature | what it adds |
//! |---|---|
//! | `command` | `main`, with clap and tree-sitter |
//! | `python` | CPython through pyo3; without it, a Python program runs in `python3` |

#![warn(missing_docs)]

#[cfg(feature = "wheel")]
mod wheel;

pub use banrye_engine::library::values::{Argument, Show};
pub use banrye_engine::library::{FuzzTarget, Inputs, Port, PortedFunction, Problem};
#[doc(hidden)]
pub use banrye_engine::library::{banrye_struct_in, values};

/// Lets a struct be an argument or a result of a [`Port`]. List all its fields.
///
/// ```
/// struct Point {
///     x: i64,
///     y: i64,
/// }
/// banrye::plain_struct!(Point { x, y });
/// ```
#[macro_export]
macro_rules! plain_struct {
    ($kind:path { $($field:ident),* $(,)? }) => {
        const _: () = {
            use $crate::values as banrye_values;
            $crate::banrye_struct_in!(banrye_values; $kind { $($field),* });
        };
    };
}

/// The whole command line over these problems: `diff` with `--shard` and `--junit`, `merge`,
/// `replay`, `gen`, `check` and the rest.
///
/// ```
/// # fn problem() -> banrye::Problem { banrye::Problem::new("one", "INT(1,9) NEWLINE") }
/// fn main() -> std::process::ExitCode {
/// #   let usage = banrye::main([problem()]);
/// #   assert_eq!(usage, 2.into());
/// #   return 0.into();
///     banrye::main([problem()])
/// }
/// ```
#[cfg(feature = "command")]
#[allow(clippy::needless_doctest_main, reason = "it is what the example shows")]
pub fn main(problems: impl IntoIterator<Item = Problem>) -> std::process::ExitCode {
    banrye_cli::run(problems, &Vec::from_iter(std::env::args_os())).into()
}

/// A cargo-fuzz target over some problems, with the mutator of [`FuzzTarget`]. The crate that uses
/// it must depend on `libfuzzer-sys`.
///
/// ```
/// # mod libfuzzer_sys {
/// #     #[macro_export] macro_rules! stand_in { ($body:expr) => { let _ = $body; } }
/// #     pub use {stand_in as fuzz_target, stand_in as fuzz_mutator};
/// #     pub fn fuzzer_mutate(_: &mut [u8], size: usize, _: usize) -> usize { size }
/// # }
/// # fn problem() -> banrye::Problem { banrye::Problem::new("one", "INT(1,9) NEWLINE") }
/// # fn main() {
/// banrye::fuzz_target!([problem()]);
/// # }
/// ```
#[macro_export]
macro_rules! fuzz_target {
    ($problems:expr) => {
        static BANRYE_TARGET: ::std::sync::LazyLock<$crate::FuzzTarget> =
            ::std::sync::LazyLock::new(|| $crate::FuzzTarget::new($problems));

        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| BANRYE_TARGET.run(bytes));

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            BANRYE_TARGET.mutate(data, size, most, seed, libfuzzer_sys::fuzzer_mutate)
        });
    };
}
