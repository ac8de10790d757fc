//! Judges that hold a program to another run or another build of itself.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use banrye_choices::size_of;
use banrye_oracle::Ending;

use super::tokens::words;
use super::{Judge, Objection, Symptom, same_tokens};
use crate::error::{Error, Result};
use crate::exec::Solution;
use crate::host::terminal::shown;

/// Whether two outputs cannot both be right.
pub(super) fn differs(usual: &dyn Judge, input: &str, one: &[u8], other: &[u8]) -> Result<bool> {
    if same_tokens(one, other) || !usual.answers_are_outputs() {
        return Ok(false);
    }
    match usual.objection(input, one, other) {
        Err(Error::Harness(_)) => Ok(false),
        objection => Ok(objection?.is_some_and(|it| !it.is_to_the_score())),
    }
}

/// What a twin prints, if that `is_other` in a fresh process too. One that fails shows nothing.
pub(super) fn other_output(
    twin: &Solution,
    input: &str,
    is_other: impl Fn(&[u8]) -> Result<bool>,
) -> Result<Option<Vec<u8>>> {
    match twin.quick_output(input)? {
        Some(output) if is_other(&output)? => {}
        _ => return Ok(None),
    }
    let run = twin.fresh(input)?;
    let counts = run.ending == Ending::Exited(0) && is_other(run.output())?;
    Ok(counts.then(|| run.into_output()))
}

/// An answer must be the same in every run.
pub struct Rerun<'a> {
    pub usual: &'a dyn Judge,
    pub solution: &'a Solution,
}

impl Judge for Rerun<'_> {
    fn objection(&self, input: &str, _: &[u8], output: &[u8]) -> Result<Option<Objection>> {
        let time = self.solution.limits.time_for(size_of(input));
        let run = self.solution.program.run_again(input, time)?;
        let is_other =
            run.ending == Ending::Exited(0) && differs(self.usual, input, run.output(), output)?;
        let reason = || {
            format!(
                "in another run, the program prints `{}`",
                shown(run.output())
            )
        };
        Ok(is_other.then(|| Objection::only(Symptom::UNSTEADY, reason())))
    }

    fn needs_answers(&self) -> bool {
        false
    }
}

/// An answer must not change when integers get more bits. Widening a source can change its meaning
/// in other ways, so a change counts only with a sign of overflow.
pub struct Wider<'a> {
    pub usual: &'a dyn Judge,
    pub wide: &'a Solution,
    /// Whether a build with overflow checks stops on an input.
    pub overflows: &'a (dyn Fn(&str) -> Result<bool> + Sync),
    /// Set once the two differ where all numbers are small. Nothing that it has said counts then.
    pub is_discredited: AtomicBool,
}

fn integers(text: &[u8]) -> impl Iterator<Item = Option<i128>> {
    words(text).map(|word| str::from_utf8(word).ok()?.parse().ok())
}

fn is_within(text: &[u8], most: u128) -> bool {
    integers(text)
        .flatten()
        .all(|number| number.unsigned_abs() <= most)
}

/// Whether the first number that differs is the wide one with its upper bits cut off.
fn is_cut_off(narrow: &[u8], wide: &[u8]) -> bool {
    let first = integers(narrow).zip(integers(wide)).find(|(a, b)| a != b);
    matches!(first, Some((Some(a), Some(b))) if a as i32 == b as i32 && a.unsigned_abs() < b.unsigned_abs())
}

impl Judge for Wider<'_> {
    fn objection(&self, input: &str, _: &[u8], output: &[u8]) -> Result<Option<Objection>> {
        let is_other = |wide: &[u8]| {
            if self.is_discredited.load(Relaxed) || !differs(self.usual, input, wide, output)? {
                return Ok(false);
            }
            if is_cut_off(output, wide) || (self.overflows)(input)? {
                return Ok(true);
            }
            let is_small = size_of(input) <= 100 && is_within(input.as_bytes(), 1000);
            self.is_discredited.fetch_or(is_small, Relaxed);
            Ok(!is_within(input.as_bytes(), i32::MAX as u128))
        };
        let objection = |wide: Vec<u8>| {
            let reason = format!(
                "with wider integers, the same program prints `{}`",
                shown(&wide)
            );
            Objection::only(Symptom::OVERFLOW, reason)
        };
        Ok(other_output(self.wide, input, is_other)?.map(objection))
    }

    fn needs_answers(&self) -> bool {
        false
    }
}
