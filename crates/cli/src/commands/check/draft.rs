//! Saves the draft that a check rests on, and an input that it could not judge.

use std::path::Path;

use crate::report::check::Draft;
use crate::setup::Setup;
use banrye_engine::error::Result;
use banrye_engine::host::changes::{Changes, is_free_for};
use banrye_engine::model::InputModel;

/// Under a name that comes from the text. A file that the user has corrected is never written over.
pub fn save(folder: &Path, [stem, extension]: [&str; 2], text: &str) -> Result<String> {
    let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 40;
    let mut names = (0..).map(|nth| folder.join(format!("{stem}-{:06x}.{extension}", hash + nth)));
    let path = names
        .find(|path| is_free_for(path, text.as_bytes()))
        .unwrap_or_default();
    Changes::default()
        .complete(&path, text.as_bytes())?
        .commit()?;
    Ok(path.display().to_string())
}

/// From here on the saved draft is the problem, so that `replay` needs no samples.
pub fn keep(setup: &mut Setup, out: &Path) -> Result<Option<Draft>> {
    let Some(draft) = &setup.draft else {
        return Ok(None);
    };
    let (saved, comparison) = (&mut setup.spec.saved, &setup.package.comparison);
    let mut judging = setup.package.limits.described();
    if !draft.is_saved {
        saved.problem = save(&out.join(setup.model.name()), ["draft", "ctd"], &draft.text)?;
        let own = comparison
            .tolerance
            .map(|own| own.absolute.max(own.relative));
        saved.tolerance = saved.tolerance.or(own);
        saved.ignore_case |= comparison.ignore_case;
    }
    judging.extend(
        saved
            .tolerance
            .map(|tolerance| format!("an error of {tolerance:e}")),
    );
    judging.extend(saved.ignore_case.then(|| "any letter case".into()));
    Ok(draft.comments.as_ref().map(|comments| Draft {
        path: saved.problem.clone(),
        layout: draft.layout.clone(),
        has_limits: comments.has_limits,
        understood: draft.understood.clone(),
        judging,
        guesses: comments.guesses.clone(),
    }))
}
