//! Tries edits on the examples, likeliest first, until one also survives a fresh search.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use banrye_choices::{Domain, READABLE_SIZE, Tests, size_of};
use banrye_oracle::{Language, Source};

use super::change::{Repair, changes};
use super::edits::{Edit, Kind, edits, pairs_on, recursion_limit};
use super::examples::{Example, Examples, seems_right};
use super::mutants::{Mutants, host_of};
use super::nodes::{ancestors, is_condition};
use super::suspects::{Effect, Ranking};
use super::tables::DECLARATIONS;
use super::trial::{Survival, survives};
use super::{Patient, all_hold};
use banrye_engine::error::{Error, Result};
use banrye_engine::judge::{Symptom, Unaided};
use banrye_engine::model::{InputModel, schedule};

use crate::syntax::Syntax;
use banrye_engine::host::jobs::{self, lock};

/// The most edits, and the most time, between one look for a repair and the next.
const ROUND: (usize, Duration) = (200, Duration::from_millis(400));
/// An edit that fixes none of the first so many failures is dropped, and so is one that breaks more.
const FIRST_FAILING: usize = 2;
const MOST_BROKEN: usize = 3;
/// One that is already known to be imperfect is run on no more than this of each kind.
const SAMPLE: usize = 12;
/// Edits up to this cost come before second edits of a line that one edit has partly mended.
const COMMON_COST: u8 = 5;
const MOST_LINES: usize = 60;
/// Each of these edits takes a build of its own.
const MOST_ALONE: usize = 8;
const MOST_SECOND_TRIES: usize = 3;
/// The lines on which a second edit is looked for.
const MOST_PAIRED_LINES: usize = 5;

pub struct Mechanic<'a> {
    pub patient: &'a Patient<'a>,
    pub unaided: &'a Unaided<'a>,
    pub source: &'a Source,
    pub examples: Examples,
    pub ranking: &'a mut Ranking,
    pub deadline: Instant,
    /// Whether a fresh search had begun and not ended.
    pub is_verifying: &'a mut bool,
    /// Edited texts that fix some failures and break nothing, with their merit and line.
    pub partial: Vec<(f64, u32, String)>,
}

impl Mechanic<'_> {
    pub fn repair(&mut self, syntax: &Syntax) -> Result<Option<Repair>> {
        let is_python = syntax.language == Language::Python;
        let limits = upper_limits(self.patient.problem.model).unwrap_or_default();
        let words = (&self.examples.words()[..], &limits[..]);
        let is_overflow = self.patient.symptom.cause == Symptom::OVERFLOW;
        // Then none of the program's own outputs can be relied on, and only more room is safe to offer.
        let is_unjudged =
            (self.patient.is_undefined || is_overflow) && self.patient.problem.trusted.is_none();
        let is_leaky = self.patient.symptom.cause == Symptom::LEFTOVER_STATE
            && self.patient.problem.trusted.is_none();
        let producer = self.patient.problem.model.producer().filter(|_| is_leaky);
        // Of a file of several tests, only the last one was seen to be right.
        let has_several = |input: &str| producer.is_some_and(|it| Tests::of(it, input).is_some());
        self.examples
            .passing
            .retain(|it| !is_unjudged && !has_several(&it.input));
        let says = |words| self.patient.detail.contains(words);
        let ranking = &*self.ranking;
        let suspects = BTreeSet::from_iter(ranking.lines().take(MOST_LINES));
        let rows = Vec::from_iter(syntax.text.lines());
        let row = |line: u32| rows.get(line as usize - 1).copied().unwrap_or_default();
        // Globals, types and macros have no code of their own, and may be wrong all the same.
        let declares = |line| {
            let row = row(line).trim_start();
            !is_python && DECLARATIONS.iter().any(|word| row.starts_with(word))
        };
        let is_wanted = |line, statement| {
            suspects.contains(&line) || suspects.contains(&statement) || declares(line)
        };
        let mut all = edits(syntax, words, &is_wanted, &|| self.check_time().is_ok());
        self.check_time()?;
        let spectrum = |line| ranking.spectrum(line);
        let suspicion = |edit: &Edit| spectrum(edit.line).or(spectrum(edit.statement_line));
        let has_host = |edit: &Edit| self.check_time().is_ok() && host_of(syntax, edit).is_some();
        all.retain(|edit| is_python || suspicion(edit).is_some() || !has_host(edit));
        if says("RecursionError") {
            all.extend(recursion_limit(syntax));
        }

        let likely = if is_overflow || says("integer overflow") || says("shift exponent") {
            Some(Kind::Width)
        } else if self.patient.symptom.cause == Symptom::LEFTOVER_STATE {
            Some(Kind::Reset)
        } else if self.examples.all_print_too_much() {
            Some(Kind::Silence)
        } else {
            let lacks_room =
                says("RecursionError") || says("out of bounds") || says("buffer-overflow");
            lacks_room.then_some(Kind::Room)
        };
        all.retain(|edit| !is_unjudged || matches!(edit.kind, Kind::Width | Kind::Room));
        // Any new value would do where no answer is known, so an edit may only change what runs.
        let invents_nothing = |edit: &Edit| {
            let is_in_a_condition = syntax
                .node_at(edit.bytes.clone())
                .is_some_and(|it| ancestors(it).any(is_condition));
            !matches!(edit.kind, Kind::Logic | Kind::Silence) || edit.cost <= 2 || is_in_a_condition
        };
        if self.examples.failing.iter().all(|it| it.expected.is_none()) {
            all.retain(invents_nothing);
        }
        all.sort_by_cached_key(|edit| {
            let bonus = if Some(edit.kind) == likely { 6.0 } else { 0.0 };
            // A mistake can often be made up for earlier, even where the input is read, but that is no cure.
            let lateness = f64::from(edit.line) / rows.len() as f64;
            let is_reading =
                f64::from(row(edit.line).contains("input(") && edit.kind == Kind::Logic);
            let promise =
                3.0 * suspicion(edit).unwrap_or(0.7) + bonus + 2.0 * lateness - 3.0 * is_reading;
            (100.0 * (f64::from(edit.cost) - promise)) as i64
        });

        // With no failing example, only the sanitizer or the optimiser shows the fault.
        let is_visible = !self.examples.failing.is_empty();
        let (batched, mut alone): (Vec<Edit>, Vec<Edit>) = all
            .into_iter()
            .partition(|edit| is_visible && (is_python || has_host(edit)));
        self.check_time()?;
        let crash = self.patient.crash_line.map_or("", row);
        // An array's size is often a constant that only its declaration names.
        let arrays = rows
            .iter()
            .filter(|it| it.contains('[') && shares_a_name(crash, it));
        let near = Vec::from_iter(arrays.chain([&crash]));
        let is_near_crash = |edit: &Edit| near.iter().any(|it| shares_a_name(it, row(edit.line)));
        let is_no_size = |edit: &Edit| edit.kind == Kind::Room && !declares(edit.line);
        alone.sort_by_cached_key(|edit| {
            (
                Some(edit.kind) != likely,
                !is_near_crash(edit),
                is_no_size(edit),
            )
        });
        let mut alone = alone.iter();
        let is_common = |edit: &Edit| edit.cost <= COMMON_COST || Some(edit.kind) == likely;
        let (common, rare): (Vec<Edit>, Vec<Edit>) = batched.into_iter().partition(is_common);

        let first_alone = alone.by_ref().take(match likely {
            // On a small input, a bad index is likelier than a short array.
            Some(Kind::Room) if size_of(self.patient.input) <= 30 => 0,
            Some(Kind::Silence) | None => 0,
            Some(_) => 2,
        });
        let mut found = self.one_by_one(syntax, first_alone)?;
        if found.is_none() {
            found = self.in_rounds(syntax, &common)?;
        }
        let likeliest = Vec::from_iter(self.ranking.lines().take(MOST_PAIRED_LINES));
        self.partial.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.partial
            .truncate(if is_python { MOST_SECOND_TRIES } else { 0 });
        for (_, line, text) in std::mem::take(&mut self.partial) {
            if found.is_none()
                && let Some(edited) = Syntax::parse(syntax.language, &text)
            {
                let has_time = || self.check_time().is_ok();
                let mut second = edits(
                    &edited,
                    words,
                    &|own, _| own == line || likeliest.contains(&own),
                    &has_time,
                );
                let most = |edit: &Edit| if edit.line == line { COMMON_COST } else { 3 };
                second.retain(|edit| edit.cost < most(edit) && !edit.new.contains('\n'));
                second.iter_mut().for_each(|edit| edit.cost += 3);
                found = self.in_rounds(&edited, &second)?;
            }
        }
        if found.is_none() {
            found = self.one_by_one(syntax, alone.by_ref().take(MOST_ALONE))?;
        }
        if found.is_none() {
            found = self.in_rounds(syntax, &rare)?;
        }
        for line in Vec::from_iter(self.ranking.lines().take(MOST_PAIRED_LINES)) {
            if found.is_none() && is_python {
                found = self.in_rounds(syntax, &pairs_on(line, &common, &syntax.text))?;
            }
        }
        Ok(found)
    }

    fn one_by_one<'e>(
        &mut self,
        syntax: &Syntax,
        mut edits: impl Iterator<Item = &'e Edit>,
    ) -> Result<Option<Repair>> {
        let found = edits.find_map(|edit| self.verify(syntax, edit).transpose());
        found.transpose()
    }

    fn in_rounds(&mut self, syntax: &Syntax, edits: &[Edit]) -> Result<Option<Repair>> {
        let mutants = Mutants::build(self.source, syntax, edits)?;
        let mut untried = mutants.runnable.iter();
        while untried.len() > 0 {
            let round = jobs::within(ROUND.1, untried.by_ref().take(ROUND.0));
            let (left, effects) = (Mutex::new(round), Mutex::new(Vec::new()));
            let job = |_: &jobs::Stop| {
                while let Some(&nth) = { lock(&left).next() } {
                    let mut effect = self.effect(&mutants, nth)?;
                    effect.cost = edits[nth].cost;
                    lock(&effects).push((nth, effect));
                }
                Ok(())
            };
            jobs::run(self.patient.jobs, job, || (0.0, "trying edits".into()))?;
            let mut effects = std::mem::take(&mut *lock(&effects));
            effects.sort_by_key(|&(nth, _)| nth);
            for &(nth, effect) in &effects {
                let edit = &edits[nth];
                self.ranking
                    .add_effect(edit.line, edit.statement_line, effect);
                if effect.fixed > 0 && effect.broken == 0 && !edit.new.contains('\n') {
                    self.partial
                        .push((effect.merit(), edit.line, edit.applied_to(&syntax.text)));
                }
            }
            let known = self.examples.failing.len();
            effects.retain(|(_, effect)| effect.is_perfect());
            for (nth, _) in effects {
                // What refuted one candidate is likely to refute the next.
                let refuters = &self.examples.failing[known..];
                if all_hold(refuters, |example| self.passes(&mutants, nth, example))?
                    && let Some(repair) = self.verify(syntax, &edits[nth])?
                {
                    return Ok(Some(repair));
                }
            }
            self.check_time()?;
        }
        Ok(None)
    }

    fn check_time(&self) -> Result<()> {
        if Instant::now() > self.deadline || jobs::interrupted() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }

    fn passes(&self, mutants: &Mutants, nth: usize, example: &Example) -> Result<bool> {
        match mutants.run(nth, &example.input, example.time)? {
            Some(run) => seems_right(self.patient.problem, self.unaided, example, &run),
            None => Ok(false),
        }
    }

    fn effect(&self, mutants: &Mutants, nth: usize) -> Result<Effect> {
        let mut effect = Effect::default();
        let mut failing = self.examples.failing.iter();
        for example in failing.by_ref().take(FIRST_FAILING) {
            effect.fixed += usize::from(self.passes(mutants, nth, example)?);
            effect.failing += 1;
        }
        let mut passing = self.examples.passing.iter();
        while effect.fixed > 0
            && effect.broken < MOST_BROKEN
            && (effect.is_perfect() || effect.passing < 2 * SAMPLE)
        {
            let is_wanted = effect.is_perfect() || effect.failing < SAMPLE;
            let next_failing = failing.next().filter(|_| is_wanted);
            if let Some(example) = next_failing {
                effect.fixed += usize::from(self.passes(mutants, nth, example)?);
                effect.failing += 1;
            }
            if let Some(example) = passing.next() {
                effect.broken += usize::from(!self.passes(mutants, nth, example)?);
                effect.passing += 1;
            } else if next_failing.is_none() {
                break;
            }
        }
        Ok(effect)
    }

    fn verify(&mut self, syntax: &Syntax, edit: &Edit) -> Result<Option<Repair>> {
        let text = edit.applied_to(&syntax.text);
        *self.is_verifying = true;
        let is_about_size = matches!(edit.kind, Kind::Width | Kind::Room)
            && size_of(self.patient.input) > READABLE_SIZE
            || self.patient.is_undefined;
        let survival = survives(
            self.patient,
            &self.source.with_text(&text),
            &self.examples,
            is_about_size,
            self.deadline,
        )?;
        if !matches!(survival, Survival::Passes { .. }) {
            self.check_time()?;
        }
        *self.is_verifying = false;
        Ok(match survival {
            Survival::Passes { cases, caveats } => {
                let mut changes = changes(&self.source.text(), &text).into_iter();
                changes.next().map(|first| Repair {
                    first,
                    more: changes.collect(),
                    cases,
                    caveats,
                })
            }
            Survival::FailsOn(input, expected) => {
                let time = Duration::from_micros(50_000 + 20 * size_of(&input) as u64);
                self.examples.failing.push(Example {
                    input,
                    expected,
                    lines: Default::default(),
                    has_more_lines: false,
                    time,
                });
                None
            }
            Survival::Unfit => None,
        })
    }
}

/// Those of the integers in the plainest case.
fn upper_limits(model: &dyn InputModel) -> Option<Vec<i128>> {
    let record = model
        .producer()?
        .record(&schedule::case(model, 0, 0).ok()?)?;
    let limits = record
        .choices
        .iter()
        .filter_map(|choice| match &choice.domain {
            Domain::Int(_, most) => Some(most.to_i64().into()),
            _ => None,
        });
    Some(Vec::from_iter(BTreeSet::from_iter(limits)))
}

fn shares_a_name(first: &str, second: &str) -> bool {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let is_name = |word: &&str| word.starts_with(char::is_alphabetic) && *word != "int";
    let mut names = first.split(is_gap).filter(is_name);
    names.any(|name| second.split(is_gap).any(|other| other == name))
}
