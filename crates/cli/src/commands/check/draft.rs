//! Saves the draft that a check rests on.

use std::path::Path;

use crate::report::check::Draft;
use crate::setup::Setup;
use banrye_engine::error::Result;
use banrye_engine::host::changes::keep_by_its_text;
use banrye_engine::model::InputModel;

/// From here on the saved draft is the problem, so that `replay` needs no samples.
pub fn keep(setup: &mut Setup, out: &Path) -> Result<Option<Draft>> {
    let Some(draft) = &setup.draft else {
        return Ok(None);
    };
    let (saved, comparison) = (&mut setup.spec.saved, &setup.package.comparison);
    let mut judging = setup.package.limits.described();
    if !draft.is_saved {
        let extension = setup.model.signature().map_or("ctd", |_| "sig");
        saved.problem = keep_by_its_text(
            &out.join(setup.model.name()),
            ["draft", extension],
            &draft.text,
        )?;
        saved.subtask = None;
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
