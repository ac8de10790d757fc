//! Input models: what the legal inputs of a problem are, and how to make them.

mod filter;
mod format;
mod generator;
mod reading;
pub mod schedule;
mod tests_only;

use std::time::Duration;

use banrye_choices::{Case, Draw, Edit, Producer, Record, Tried};

pub use self::filter::{Filter, Filtered};
pub use self::format::FormatModel;
pub use self::generator::GeneratorModel;
pub use self::reading::{InputError, point_at};
use self::schedule::{Request, Scale};
pub use self::tests_only::TestsOnly;
use crate::error::Result;

/// A model never changes, so a case depends only on the draws and the request.
pub trait InputModel: Sync {
    fn name(&self) -> &str;

    /// Checks an input and returns it in the judge's exact layout.
    fn read(&self, text: &str) -> Result<String, InputError>;

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String>;

    /// `None` if nothing is known of the input's structure.
    fn producer(&self) -> Option<&dyn Producer>;

    /// About the largest that the case for a request can be, if no case is small for certain.
    fn planned_size(&self, _request: Request) -> Option<usize> {
        None
    }

    /// Each limit of the statement, and whether a legal case is at it.
    fn limits(&self, _case: &str) -> Vec<(&str, bool)> {
        Vec::new()
    }

    fn limit_names(&self) -> Vec<&str> {
        let request = Request::for_index(0);
        let simplest = self
            .producer()
            .and_then(|_| self.generate(&mut Draw::from_bytes(&[]), request).ok());
        let limits = simplest.map(|case| self.limits(&case)).unwrap_or_default();
        limits.into_iter().map(|(name, _)| name).collect()
    }

    /// Why a case that the model made or read is illegal after all. It costs a run of each filter.
    fn objection(&self, _case: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// False if only given inputs can be run.
    fn generates(&self) -> bool {
        true
    }

    /// The verdict on a file byte for byte, if the model has no notion of an untidy one.
    fn check_exactly(&self, _bytes: &[u8]) -> Option<Result<(), InputError>> {
        None
    }

    /// What a text that the model refuses may be instead.
    fn hint(&self, _text: &str) -> Option<String> {
        None
    }
}

/// The smallest case on which `test` fails, starting from one on which it does.
pub fn shrink(
    model: &dyn InputModel,
    case: &str,
    patience: Duration,
    test: &mut dyn FnMut(&str) -> Tried,
) -> String {
    let sample = |draw: &mut Draw, size, nth| {
        let scale = Scale::Within(size);
        model.generate(draw, Request { scale, nth }).ok()
    };
    banrye_choices::shrink(
        model.producer().unwrap_or(&Opaque),
        &sample,
        case,
        patience,
        &mut |case| match model.objection(case) {
            Ok(None) => test(case),
            Ok(Some(_)) => Tried::Passes,
            Err(_) => Tried::GiveUp,
        },
    )
}

/// Stands in for the producer of a model that has none.
struct Opaque;

impl Producer for Opaque {
    fn record(&self, _: &str) -> Option<Record> {
        None
    }

    fn replay(&self, _: &Case, _: Edit) -> Option<String> {
        None
    }
}
