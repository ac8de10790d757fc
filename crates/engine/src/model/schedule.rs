//! Which case a seed and an index stand for.

use Scale::*;
use banrye_choices::Draw;
pub use banrye_choices::schedule::*;

use super::InputModel;
use super::shaped::{can_be_shaped, shaped};
use crate::error::{Error, Result};

/// Case `index` of a seed. It depends on nothing else.
pub fn case(model: &dyn InputModel, seed: u64, index: u64) -> Result<String> {
    /// Under a filter, draws go on until their cases come to this size in all.
    const EFFORT: usize = 4000;
    let mut draw = Draw::seeded(model.name(), seed, index);
    let (mut request, mut effort) = (Request::for_index(index), 0);
    match request.scale {
        Program if model.generators() == 0 => request.scale = Uniform,
        Shaped(_) if !can_be_shaped(model) => request.scale = Largest,
        Shaped(size) => return shaped(model, &mut draw, request, size),
        _ => {}
    }
    loop {
        let case = model.generate(&mut draw, request)?;
        request.nth += u64::from(request.scale == Tiny);
        let Some(objection) = model.objection(&case)? else {
            return Ok(case);
        };
        effort += 200 + case.len() / 10;
        if effort >= EFFORT {
            return Err(Error::NoCase(format!(
                "no legal case was found: {objection}"
            )));
        }
    }
}
