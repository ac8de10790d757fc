//! `draft`: a format from samples, to be read and corrected.

use crate::error::{Error, Result};
use crate::host::terminal;
use crate::setup::{Inputs, ProblemSpec};

pub fn print(spec: &ProblemSpec) -> Result<()> {
    let Inputs { draft, notes, .. } = Inputs::load(spec)?;
    let draft = draft.filter(|draft| !draft.is_saved).ok_or_else(|| {
        Error::Usage(format!(
            "{} is not a sample or a folder of samples",
            spec.problem
        ))
    })?;
    terminal::print_raw(&draft.text)?;
    notes
        .iter()
        .for_each(|note| terminal::tell(&terminal::inert(note)));
    Ok(())
}
