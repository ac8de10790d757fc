//! Input models: what the legal inputs of a problem are, and how to make them.

mod combined;
mod filter;
mod format;
mod generator;
mod lines;
mod reading;
pub mod schedule;
mod shaped;
mod signature;

mod validator;

use std::sync::Arc;
use std::time::Duration;

use banrye_choices::{Case, Draw, Edit, Producer, Record, Tester, Tried};
use banrye_signature::Signature;

pub use self::combined::Combined;
pub use self::filter::Filter;
pub use self::format::FormatModel;
pub use self::generator::Generator;
pub use self::reading::{InputError, point_at};
use self::schedule::{Request, Scale};
pub use self::shaped::can_be_shaped;
pub use self::signature::SignatureModel;
pub use self::validator::ValidatorModel;
use crate::error::Result;

/// What a model knows of the legal inputs, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// Only given inputs can be run.
    Tests,
    /// What a generator prints, or what tests can be changed into.
    Examples,
    /// A guess at the rules. An input that the trusted program fails on is taken as illegal.
    Draft,
    Rules,
}

impl Basis {
    pub fn generates(self) -> bool {
        self > Basis::Tests
    }

    pub fn knows_structure(self) -> bool {
        self >= Basis::Draft
    }
}

/// A model never changes, so a case depends only on the draws and the request.
pub trait InputModel: Send + Sync {
    fn name(&self) -> &str;

    fn basis(&self) -> Basis {
        Basis::Rules
    }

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

    /// Asks a second opinion on an input that is about to be reported. Gives a note if there is none
    /// to be had, and an error if it differs.
    fn confirm(&self, _case: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// Builds ahead what [`InputModel::confirm`] needs.
    fn prepare_to_confirm(&self) {}

    /// How many generator programs it has beside its own way of making cases.
    fn generators(&self) -> usize {
        0
    }

    /// The verdict on a file byte for byte, if the model has no notion of an untidy one.
    fn check_exactly(&self, _bytes: &[u8]) -> Option<Result<(), InputError>> {
        None
    }

    /// If an input is the arguments of a call.
    fn signature(&self) -> Option<&Arc<Signature>> {
        None
    }

    /// What a text that the model refuses may be instead.
    fn hint(&self, _text: &str) -> Option<String> {
        None
    }
}

/// The smallest case on which `test` fails, starting from one on which it does. It heeds no filter.
pub fn shrink(
    model: &dyn InputModel,
    case: &str,
    patience: Duration,
    mut test: &mut dyn FnMut(&str) -> Tried,
) -> String {
    shrink_with(model, case, patience, &mut test)
}

/// The tester must hold each candidate to the model's filters.
pub fn shrink_with(
    model: &dyn InputModel,
    case: &str,
    patience: Duration,
    test: &mut dyn Tester,
) -> String {
    let sample = |draw: &mut Draw, size, nth| {
        let scale = Scale::Within(size);
        model.generate(draw, Request { scale, nth }).ok()
    };
    banrye_choices::shrink(producer_of(model), &sample, case, patience, test)
}

pub fn producer_of(model: &dyn InputModel) -> &dyn Producer {
    model.producer().unwrap_or(&Opaque)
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
