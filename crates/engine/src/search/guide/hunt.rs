//! Climbs towards slow and hungry inputs, on counted work.
//!
//! A full-size run is too dear to climb with. So the climb is over recipes, at a size where a run takes
//! milliseconds, and the recipe that makes a block run most often is then followed at full size.

use std::collections::BTreeMap;

use banrye_choices::{Case, Draw, Edit, Shape};

use super::Guide;
use crate::error::{Error, Result};
use crate::model::schedule::{Request, Scale};

const CLIMBING_SIZE: usize = 1500;
/// Room for 200,000 rows of three values. A record of more would take too much memory.
const FULL_SIZE: usize = 640_000;
const STEPS_A_TURN: u64 = 12;
/// How many turns of climbing come before each full-size case.
const TURNS_A_CASE: u64 = 4;
const MOST_SHAPES: usize = 6;

/// A blind case, and shapes for some of its sites.
#[derive(Clone, Default, PartialEq)]
struct Recipe {
    base: u64,
    shapes: Vec<Shape>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    Block(u32),
    Memory,
}

#[derive(Default)]
struct Champion {
    recipe: Recipe,
    amount: u64,
    /// The amount when a recipe for this cost last ran at full size.
    tried_at: u64,
}

#[derive(Default)]
pub struct Hunt {
    champions: BTreeMap<Cost, Champion>,
    least_kilobytes: Option<u64>,
    turns: u64,
}

impl Recipe {
    /// With `change`, one more site gets a shape first.
    fn follow(
        &mut self,
        guide: &Guide,
        size: usize,
        change: Option<&mut Draw>,
    ) -> Result<Option<String>> {
        let model = guide.problem.model;
        let request = Request {
            scale: Scale::Within(size),
            nth: self.base,
        };
        let mut text =
            match model.generate(&mut Draw::seeded("hunt", guide.seed, self.base), request) {
                Err(Error::NoCase(_)) => return Ok(None),
                text => text?,
            };
        let is_shaped = change.is_some() || !self.shapes.is_empty();
        if let Some((producer, record)) = model
            .producer()
            .filter(|_| is_shaped)
            .and_then(|producer| Some((producer, producer.record(&text)?)))
        {
            if let Some(draw) = change {
                let sites = Vec::from_iter(std::collections::BTreeSet::from_iter(
                    record.choices.iter().map(|choice| choice.site),
                ));
                let site = sites
                    .get(draw.int(0, sites.len().saturating_sub(1)))
                    .copied()
                    .unwrap_or(0);
                self.shapes.retain(|shape| shape.site != site);
                self.shapes.truncate(MOST_SHAPES - 1);
                self.shapes.push(Shape {
                    site,
                    seed: draw.up_to(u64::MAX),
                });
            }
            let mut edit = Edit::default();
            self.shapes
                .iter()
                .for_each(|shape| shape.impose(&record, &guide.dictionary, &mut edit));
            match producer.replay(&Case { text, record }, edit) {
                Some(shaped) => text = shaped,
                None => return Ok(None),
            }
        }
        Ok(model.objection(&text)?.is_none().then_some(text))
    }
}

impl Hunt {
    /// Climbs a little. Now and then it gives a case of up to `most_size` for the plain program.
    pub fn turn(
        &mut self,
        guide: &Guide,
        draw: &mut Draw,
        most_size: usize,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<String>> {
        let Some(tracer) = &guide.tracers[0] else {
            return Ok(None);
        };
        self.turns += 1;
        let mut spent = 0;
        while spent < STEPS_A_TURN && !must_stop() {
            spent += 1;
            let mut recipe = self.parent(draw);
            let is_rebased = self.turns == 1 || draw.chance(30);
            if is_rebased {
                recipe.base = draw.up_to(1 << 32);
                recipe.shapes.truncate(draw.pick(&[0, MOST_SHAPES]));
            }
            let Some(text) = recipe.follow(
                guide,
                CLIMBING_SIZE.min(most_size),
                (!is_rebased).then_some(&mut *draw),
            )?
            else {
                continue;
            };
            let Some(feedback) = tracer.run(&text)?.feedback else {
                return Ok(Some(text));
            };
            spent += feedback.work() / (300 * tracer.work_of_a_tiny_case());
            let least = *self.least_kilobytes.insert(
                self.least_kilobytes
                    .unwrap_or(u64::MAX)
                    .min(feedback.peak_kilobytes),
            );
            // Less than this is the allocator's noise.
            let memory = Some(feedback.peak_kilobytes - least)
                .filter(|&more| more > 2000)
                .map(|more| (Cost::Memory, 1000 * more));
            for (cost, amount) in feedback
                .counts
                .iter()
                .map(|&(block, count)| (Cost::Block(block), count))
                .chain(memory)
            {
                let champion = self.champions.entry(cost).or_default();
                if amount > champion.amount {
                    (champion.recipe, champion.amount) = (recipe.clone(), amount);
                }
            }
            if feedback.is_cut_off {
                self.turns = self.turns.next_multiple_of(TURNS_A_CASE);
                break;
            }
        }
        match self.next_to_try(draw).filter(|_| !must_stop()) {
            Some(mut recipe) => recipe.follow(guide, FULL_SIZE.min(most_size), None),
            None => Ok(None),
        }
    }

    /// The busiest of a few champions.
    fn parent(&self, draw: &mut Draw) -> Recipe {
        let some = (0..4).filter_map(|_| {
            self.champions
                .values()
                .nth(draw.int(0, self.champions.len().saturating_sub(1)))
        });
        some.max_by_key(|champion| champion.amount)
            .map(|champion| champion.recipe.clone())
            .unwrap_or_default()
    }

    /// The busiest champion that has gained a third since its last try. Failing that, the shapes of a
    /// busy one on another case, since what a small case saturates may still differ at full size.
    fn next_to_try(&mut self, draw: &mut Draw) -> Option<Recipe> {
        self.turns.is_multiple_of(TURNS_A_CASE).then_some(())?;
        let has_gained = |champion: &&Champion| {
            champion.amount > champion.tried_at + champion.tried_at / 3 + CLIMBING_SIZE as u64 / 8
        };
        let Some(champion) = self
            .champions
            .values()
            .filter(has_gained)
            .max_by_key(|champion| champion.amount)
        else {
            return Some(Recipe {
                base: draw.up_to(1 << 32),
                ..self.parent(draw)
            });
        };
        let recipe = champion.recipe.clone();
        for champion in self
            .champions
            .values_mut()
            .filter(|champion| champion.recipe == recipe)
        {
            champion.tried_at = champion.amount;
        }
        Some(recipe)
    }
}
