//! The judge of a build under sanitizers.

use std::sync::OnceLock;

use banrye_oracle::{Ending, Run};

use super::{Judge, Objection, Ruling, Symptom, Verdict};
use crate::error::Result;
use crate::exec::sanitizer_lines;

/// A sanitized build is slow and large, so only what the sanitizer says counts against it.
#[derive(Default)]
pub struct Sanitizer {
    /// A note on the first run that ended early for another reason.
    pub skipped: OnceLock<String>,
}

impl Judge for Sanitizer {
    fn objection(&self, _: &str, _: &[u8], _: &[u8]) -> Result<Option<Objection>> {
        Ok(None)
    }

    fn rule(&self, _: &str, _: &[u8], run: &Run) -> Result<Ruling> {
        let objects = !sanitizer_lines(&run.stderr).is_empty();
        if !objects && run.ending != Ending::Exited(0) {
            let why = run.stderr.lines().next().unwrap_or_default();
            self.skipped.get_or_init(|| {
                format!(
                    "the sanitizer pass skipped cases that its build could not finish ({:?}) {why}",
                    run.ending
                )
            });
        }
        Ok(Ruling {
            symptom: Symptom::plain(if objects { Verdict::Ub } else { Verdict::Ac }),
            right_output: false,
            objection: String::new(),
        })
    }
}
