//! The limits at which a format is refused. `docs/limits.md` lists them for users.

/// Bytes of format source.
pub const SOURCE_BYTES: usize = 1 << 20;
/// Levels of blocks, brackets and prefix operators, and of groups in a regular expression.
pub const NESTING: usize = 64;
/// Operators in one command, which bounds the height of its expression trees.
pub const OPERATORS: usize = 256;
/// Distinct variable names. A set of them fits a `u128` with one bit to spare.
pub const VARIABLES: usize = 127;
/// Decimal digits of a number, and the size of a decimal exponent.
pub const DIGITS: usize = 150_000;
/// Bits of an intermediate result: a little more than [`DIGITS`] digits need.
pub const BITS: u64 = 500_000;
/// Iterations of one `REP`, as the language defines it.
pub const REPEATS: u64 = u32::MAX as u64;
/// Bytes of one regular expression.
pub const REGEX_BYTES: usize = 10_000;
/// Values in a generated case.
pub const OUTPUT_VALUES: usize = 10_000_000;
/// Bytes of a generated case.
pub const OUTPUT_BYTES: usize = 64 << 20;
/// Steps that a run may take whatever its input.
pub const STEPS: u64 = 50_000_000;
/// Further steps that each byte of input earns.
pub const STEPS_PER_BYTE: u64 = 100;
