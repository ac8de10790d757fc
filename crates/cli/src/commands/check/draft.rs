//! Saves the draft that a check rests on.

use std::path::Path;

use crate::report::check::Draft;
use crate::setup::Setup;
use banrye_engine::error::Result;
use banrye_engine::host::changes::{Changes, is_free_for};
use banrye_engine::model::InputModel;

/// From here on the saved draft is the problem, so that `replay` needs no samples.
pub fn keep(setup: &mut Setup, out: &Path) -> Result<Option<Draft>> {
    let Some(draft) = &setup.draft else {
        return Ok(None);
    };
    if !draft.is_saved {
        let hash = xxhash_rust::xxh3::xxh3_64(draft.text.as_bytes()) >> 40;
        let mut names = (0..).map(|nth| {
            out.join(setup.model.name())
                .join(format!("draft-{:06x}.ctd", hash + nth))
        });
        // One that the user has corrected is never written over.
        let text = draft.text.as_bytes();
        let path = names
            .find(|path| is_free_for(path, text))
            .unwrap_or_default();
        Changes::default().complete(&path, text)?.commit()?;
        setup.spec.saved.problem = path.display().to_string();
        let own = setup.package.comparison.tolerance;
        setup.spec.saved.tolerance =
            (setup.spec.tolerance).or(own.map(|own| own.absolute.max(own.relative)));
    }
    Ok(
        banrye_statement::guesses_in(&draft.text).map(|guesses| Draft {
            path: setup.spec.problem.clone(),
            guesses,
        }),
    )
}
