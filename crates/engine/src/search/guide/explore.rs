//! Mutates the corpus towards new blocks, new counts and comparisons that have never come out equal.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use banrye_choices::{Case, Dictionary, Draw, Edit, Int, Mutator, Producer, size_of};
use banrye_oracle::{Comparison, Ending, Feedback};

use super::Guide;
use super::corpus::{Entry, Feature, Side};
use crate::error::Result;
use crate::host::jobs::lock;
use crate::judge::same_tokens;

/// How many tiny cases a burst is worth.
const BURST: u64 = 24;
const SLOW: Duration = Duration::from_millis(400);
const LONGEST_MUTANT: usize = 200_000;

/// Breaks with an input that the plain program should get.
type Step<T = ()> = Result<ControlFlow<String, T>>;

/// A few traced runs.
pub struct Burst<'a, 'g> {
    pub guide: &'a Guide<'g>,
    pub draw: Draw<'static>,
    pub must_stop: &'a dyn Fn() -> bool,
    pub spent: u64,
    pub latest: Option<String>,
}

impl Burst<'_, '_> {
    fn goes_on(&self) -> bool {
        self.spent < BURST && !(self.must_stop)()
    }

    /// Traces inputs that have been compared already, to fill the corpus.
    pub fn take_seeds(&mut self) -> Result<()> {
        while self.goes_on()
            && let Some(seed) = self.guide.seeds.take_small()
        {
            let _ = self.trace(seed)?;
        }
        self.latest = None;
        Ok(())
    }

    /// The first mutant that is new or looks wrong, or else the last.
    pub fn mutate(mut self, producer: &dyn Producer) -> Result<Option<String>> {
        let Some((entry, side, feature)) = lock(&self.guide.corpus).pick(&mut self.draw) else {
            return Ok(None);
        };
        // The corpus favours tiny inputs, and a fault need not show in any feature.
        let blind = self
            .draw
            .chance(20)
            .then(|| self.guide.seeds.take_small())
            .flatten();
        let text = blind.clone().unwrap_or_else(|| entry.text.clone());
        let case = Case {
            record: producer.record(&text).unwrap_or_default(),
            text,
        };
        let words = entry.feedback.iter().flat_map(|feedback| &feedback.words);
        let compared = Dictionary {
            words: words.map(|word| word[..].into()).collect(),
            numbers: Vec::new(),
        };
        for _ in 0..2 * BURST {
            if !self.goes_on() {
                break;
            }
            let step = match self
                .target(&entry, side, feature)
                .filter(|_| blind.is_none())
            {
                Some(target) => self.close_gap(producer, &case, target)?,
                None => {
                    let dictionary = if !compared.words.is_empty() && self.draw.chance(25) {
                        &compared
                    } else {
                        &self.guide.dictionary
                    };
                    let edit = Mutator {
                        record: &case.record,
                        dictionary,
                        draw: &mut self.draw,
                    }
                    .edit();
                    self.try_edit(producer, &case, edit)?.map_continue(drop)
                }
            };
            if let Break(input) = step {
                return Ok(Some(input));
            }
        }
        Ok(self.latest)
    }

    /// Mostly the comparison that the entry is kept for, and sometimes any that is still open.
    fn target(&mut self, entry: &Entry, side: Side, feature: Feature) -> Option<Target> {
        let (comparison, is_highest) = match feature {
            Feature::Nearest(site) if self.draw.chance(50) => {
                (entry.comparison(side, site)?, false)
            }
            Feature::Highest(site) if self.draw.chance(30) => (entry.comparison(side, site)?, true),
            _ if self.draw.chance(20) => {
                let (all, corpus) = (&entry.feedback[side].comparisons, lock(&self.guide.corpus));
                let mut some = (0..4).filter_map(|_| all.get(self.draw.int(0, all.len())));
                (
                    some.find(|comparison| corpus.is_open(side, comparison.site))?,
                    self.draw.chance(25),
                )
            }
            _ => return None,
        };
        Some(Target {
            side,
            comparison: *comparison,
            is_highest,
        })
    }

    /// Puts one operand where the other came from. If neither is in the input, moves a choice, and
    /// extrapolates from how far that moved them.
    fn close_gap(&mut self, producer: &dyn Producer, case: &Case, target: Target) -> Step {
        let [a, b] = target.operands(&target.comparison);
        let gap = i128::from(a) - i128::from(b);
        let beyond = self.draw.pick(&[0, 0, 0, 1, -1]);
        let dictionary = &self.guide.dictionary;
        // A remainder also comes to zero by growing to its modulus, which the program likely names.
        let above = dictionary
            .numbers
            .iter()
            .filter_map(Int::to_u64)
            .map(i128::from)
            .filter(|&named| b == 0 && named > gap)
            .collect::<Vec<_>>();
        let wanted = if !above.is_empty() && self.draw.chance(50) {
            self.draw.pick(&above)
        } else {
            beyond.into()
        };
        let mut mutator = Mutator {
            record: &case.record,
            dictionary,
            draw: &mut self.draw,
        };
        let [old, new] = mutator.draw.pick(&[[a, b], [b, a]]);
        let substituted = mutator.substitute(
            &Int::Small(old).into(),
            &Int::Small(new.saturating_add(beyond)).into(),
        );
        if substituted.is_some() && mutator.draw.chance(70) {
            return Ok(self
                .try_edit(producer, case, substituted)?
                .map_continue(drop));
        }
        let Some(choice) = mutator.any_choice() else {
            return Ok(Continue(()));
        };
        let amount =
            |amount: i128| Int::Small(amount.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let first = mutator
            .draw
            .pick(&[gap - wanted, wanted - gap, wanted - gap, 1, 1, -1]);
        let edit = mutator.shift(choice, &amount(first));
        let feedback = match self.try_edit(producer, case, edit)? {
            Break(input) => return Ok(Break(input)),
            Continue(feedback) => feedback,
        };
        let moved = feedback[target.side]
            .comparisons
            .iter()
            .find(|other| other.site == target.comparison.site);
        let slope = moved
            .map(|moved| target.operands(moved))
            .map(|[a, b]| i128::from(a) - i128::from(b) - gap);
        let second = slope.and_then(|slope| (wanted - gap).checked_mul(first)?.checked_div(slope));
        let edit = second.filter(|&second| second != first).and_then(|second| {
            Mutator {
                record: &case.record,
                dictionary,
                draw: &mut self.draw,
            }
            .shift(choice, &amount(second))
        });
        Ok(self.try_edit(producer, case, edit)?.map_continue(drop))
    }

    fn try_edit(
        &mut self,
        producer: &dyn Producer,
        case: &Case,
        edit: Option<Edit>,
    ) -> Step<[Feedback; 2]> {
        match edit.and_then(|edit| producer.replay(case, edit)) {
            Some(mutant)
                if mutant.len() <= LONGEST_MUTANT
                    && self.guide.problem.model.objection(&mutant)?.is_none() =>
            {
                self.trace(mutant)
            }
            _ => Ok(Continue(Default::default())),
        }
    }

    fn trace(&mut self, text: String) -> Step<[Feedback; 2]> {
        let (guide, size) = (self.guide, size_of(&text));
        let mut feedback = <[Feedback; 2]>::default();
        let mut outputs = [None, None];
        let mut cost = 1 + size as u64 / 100;
        if !lock(&guide.reach)
            .0
            .admits((&text, size), Duration::ZERO, true)
        {
            return Ok(Continue(feedback));
        }
        for side in [1, 0] {
            let Some(tracer) = &guide.tracers[side] else {
                continue;
            };
            let mut run = tracer.run(&text)?;
            if side == 1 && run.elapsed > SLOW {
                let (reach, times) = &mut *lock(&guide.reach);
                // Once may be the machine's doing.
                *times += 1;
                if *times > 1 {
                    reach.unanswered(&text);
                }
                self.spent += BURST;
            }
            let Some(own) = run.feedback.take().filter(|own| !own.is_cut_off) else {
                self.spent += BURST;
                // An input that the trusted program is slow on would only be waited for again.
                return Ok(if side == 0 {
                    Break(text)
                } else {
                    Continue(Default::default())
                });
            };
            cost += own.work() / tracer.work_of_a_tiny_case();
            (feedback[side], outputs[side]) = (own, Some(run));
        }
        self.spent += cost;
        guide.mark_reached(&feedback[0]);
        let is_new = lock(&guide.corpus).offer(Entry {
            text: text.clone(),
            size,
            cost,
            feedback: feedback.clone(),
        });
        let agrees = match &outputs {
            [Some(tested), _] if tested.ending != Ending::Exited(0) => false,
            [Some(tested), Some(trusted)] => same_tokens(trusted.output(), tested.output()),
            [Some(tested), None] if guide.problem.is_answered_by_a_call() => {
                let answer = guide.problem.quick_answer(&text);
                answer.is_ok_and(|answer| same_tokens(answer, tested.output()))
            }
            _ => false,
        };
        if is_new || !agrees {
            return Ok(Break(text));
        }
        self.latest = Some(text);
        Ok(Continue(feedback))
    }
}

#[derive(Clone, Copy)]
struct Target {
    side: Side,
    comparison: Comparison,
    is_highest: bool,
}

impl Target {
    fn operands(self, comparison: &Comparison) -> [i64; 2] {
        if self.is_highest {
            comparison.highest
        } else {
            comparison.nearest
        }
    }
}
