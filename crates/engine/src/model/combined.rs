//! All that is known of a problem's inputs, used together.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use banrye_choices::{Case, Dictionary, Draw, Mutator, Producer, passes};
use banrye_signature::Signature;

use super::lines::Lines;
use super::schedule::{Request, Scale};
use super::{Basis, Filter, Generator, InputError, InputModel};
use crate::error::{Error, Result};
use crate::host::jobs::lock;

/// A test that is longer than this is not mutated.
const LONGEST_SEED: usize = 100_000;
const LONGEST_REMEMBERED: usize = 100;
const MOST_REMEMBERED: usize = 50_000;

#[derive(Default)]
pub struct Combined {
    pub title: String,
    /// What knows the structure of an input: a built-in problem, a format or a validator.
    pub main: Option<Arc<dyn InputModel>>,
    pub generators: Vec<Generator>,
    pub filters: Vec<Filter>,
    /// Tests to mutate, where a filter is all that says what is legal.
    pub seeds: Vec<String>,
    /// What the filters have said of short inputs. Those come again and again, and each costs a process.
    pub objections: Mutex<HashMap<String, Option<String>>>,
}

impl Combined {
    fn main(&self) -> Option<&dyn InputModel> {
        self.main.as_deref()
    }

    fn mutable_seeds(&self) -> Vec<&String> {
        self.seeds
            .iter()
            .filter(|seed| !self.filters.is_empty() && seed.len() <= LONGEST_SEED)
            .collect()
    }

    /// A test after a few edits, each of which the filters accept.
    fn mutant(&self, draw: &mut Draw) -> Result<String> {
        let seeds = self.mutable_seeds();
        let none = || {
            Error::Usage(format!(
                "{} has no format, validator or generator to make inputs from",
                self.title
            ))
        };
        let mut text = seeds[draw.int(0, seeds.len().checked_sub(1).ok_or_else(none)?)].clone();
        for _ in 0..draw.int(1, 6) {
            let mutant = if draw.chance(25) {
                let cuts = passes(&Lines, &text).swap_remove(0);
                (cuts.make)(draw.int(0, cuts.count.saturating_sub(1)))
            } else {
                let case = Case {
                    record: Lines.record(&text).unwrap_or_default(),
                    text: text.clone(),
                };
                let edit = Mutator {
                    record: &case.record,
                    dictionary: &Dictionary::default(),
                    draw,
                }
                .edit();
                edit.and_then(|edit| Lines.replay(&case, edit))
            };
            if let Some(mutant) = mutant
                && self.objection(&mutant)?.is_none()
            {
                text = mutant;
            }
        }
        Ok(text)
    }
}

impl InputModel for Combined {
    fn name(&self) -> &str {
        self.main().map_or(&self.title, InputModel::name)
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        self.main()
            .map_or_else(|| Ok(text.replace("\r\n", "\n")), |main| main.read(text))
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        let generator = self
            .generators
            .get(request.nth as usize % self.generators.len().max(1));
        match (self.main(), generator) {
            (Some(main), Some(generator)) if request.scale == Scale::Program => {
                let illegal = |why: String| {
                    Error::NoCase(format!(
                        "{} prints an illegal input: {why}",
                        generator.path.display()
                    ))
                };
                match generator.draw(draw) {
                    Ok(text) => main.read(&text).map_err(|error| illegal(error.message)),
                    // The main model can do without it.
                    Err(error @ (Error::Harness(_) | Error::Usage(_))) => {
                        Err(Error::NoCase(error.to_string()))
                    }
                    Err(error) => Err(error),
                }
            }
            (Some(main), _) => main.generate(draw, request),
            (None, Some(generator)) if self.mutable_seeds().is_empty() || draw.chance(60) => {
                generator.draw(draw)
            }
            (None, _) => self.mutant(draw),
        }
    }

    fn producer(&self) -> Option<&dyn Producer> {
        self.main().map_or(
            (!self.filters.is_empty()).then_some(&Lines),
            InputModel::producer,
        )
    }

    fn planned_size(&self, request: Request) -> Option<usize> {
        self.main()?
            .planned_size(request)
            .filter(|_| request.scale != Scale::Program)
    }

    fn limits(&self, case: &str) -> Vec<(&str, bool)> {
        self.main()
            .map(|main| main.limits(case))
            .unwrap_or_default()
    }

    fn limit_names(&self) -> Vec<&str> {
        self.main().map(InputModel::limit_names).unwrap_or_default()
    }

    fn objection(&self, case: &str) -> Result<Option<String>> {
        let is_short = !self.filters.is_empty() && case.len() <= LONGEST_REMEMBERED;
        if is_short && let Some(objection) = lock(&self.objections).get(case) {
            return Ok(objection.clone());
        }
        let own = self.main().map(|main| main.objection(case));
        let mut objections = own
            .into_iter()
            .chain(self.filters.iter().map(|filter| filter.objection(case)));
        let objection = objections.find_map(Result::transpose).transpose()?;
        if is_short
            && let mut known = lock(&self.objections)
            && known.len() < MOST_REMEMBERED
        {
            known.insert(case.to_owned(), objection.clone());
        }
        Ok(objection)
    }

    fn confirm(&self, case: &str) -> Result<Option<String>> {
        self.main().map_or(Ok(None), |main| main.confirm(case))
    }

    fn prepare_to_confirm(&self) {
        self.main().inspect(|main| main.prepare_to_confirm());
    }

    fn basis(&self) -> Basis {
        match self.main() {
            Some(main) => main.basis(),
            None if self.generators.is_empty() && self.mutable_seeds().is_empty() => Basis::Tests,
            None => Basis::Examples,
        }
    }

    fn generators(&self) -> usize {
        self.main.as_ref().map_or(0, |_| self.generators.len())
    }

    fn check_exactly(&self, bytes: &[u8]) -> Option<Result<(), InputError>> {
        self.main()?.check_exactly(bytes)
    }

    fn signature(&self) -> Option<&Arc<Signature>> {
        self.main()?.signature()
    }

    fn hint(&self, text: &str) -> Option<String> {
        self.main()?.hint(text)
    }
}
