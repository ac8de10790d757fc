//! The judge of a build under sanitizers, which is also unoptimised and starts with rubbish in memory.

use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Run};

use super::twins::{differs, other_output};
use super::{Judge, Objection, Ruling, Symptom, Verdict};
use crate::error::Result;
use crate::exec::{Solution, sanitizer_lines};
use crate::host::terminal::shown;

/// A slower program may be watching the clock, and then does less in a slower build.
const LONGEST_COMPARED: Duration = Duration::from_millis(300);

/// A sanitized build is slow and large, so how its run ends does not count against it.
pub struct Sanitizer<'a> {
    pub usual: &'a dyn Judge,
    pub plain: &'a Solution,
}

impl Judge for Sanitizer<'_> {
    fn objection(&self, input: &str, _: &[u8], output: &[u8]) -> Result<Option<Objection>> {
        if self.plain.slowest_up_to(size_of(input)) > LONGEST_COMPARED {
            return Ok(None);
        }
        let is_other = |plain: &[u8]| differs(self.usual, input, plain, output);
        let objection = |plain: Vec<u8>| {
            let reason = format!(
                "that is its output unoptimised and with rubbish in fresh memory;\nbuilt as a judge builds it, it prints `{}`",
                shown(&plain)
            );
            Objection::only(Symptom::UNSTEADY, reason)
        };
        Ok(other_output(self.plain, input, is_other)?.map(objection))
    }

    fn needs_answers(&self) -> bool {
        false
    }

    fn rule(&self, input: &str, _: &[u8], run: &Run) -> Result<Ruling> {
        let mut ruling = Ruling::against(Symptom::plain(Verdict::Ub));
        if !sanitizer_lines(&run.stderr).is_empty() {
            return Ok(ruling);
        }
        if !matches!(run.ending, Ending::Exited(0) | Ending::Refused) {
            let (ending, why) = (run.ending, run.stderr.lines().next().unwrap_or_default());
            let note = format!(
                "the sanitizer pass skipped cases that its build could not finish ({ending:?}) {why}"
            );
            self.plain.note("unsanitized", note);
        } else if run.dialogue.is_none()
            && let Some(objection) = self.objection(input, b"", run.output())?
        {
            (ruling.symptom.cause, ruling.objection) = (Symptom::UNSTEADY.into(), objection.reason);
            return Ok(ruling);
        }
        ruling.symptom.verdict = Verdict::Ac;
        Ok(ruling)
    }
}
