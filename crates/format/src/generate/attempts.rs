//! Starts over until a case validates, or it is time to give up.

use banrye_choices::Draw;

use super::{Fill, Generator, Promise, Style};
use crate::error::FormatError;
use crate::limits;
use crate::machine::Machine;
use crate::number::Int;
use crate::plan::Plan;
use crate::syntax::{Program, Spot, each_command};
use crate::validate;

const MOST_ATTEMPTS: usize = 2000;
/// No attempt starts after this many steps in all.
const MOST_STEPS: u64 = 40_000_000;
/// The most that one attempt counts for, so that a costly first one leaves room for small ones.
const MOST_STEPS_EACH: u64 = MOST_STEPS / 5 * 3;
/// How often to try for a smaller case when one passes the budget.
const OVERSIZE_RETRIES: usize = 3;

pub fn generate(
    program: &Program,
    plan: &Plan,
    draw: &mut Draw,
    budget: usize,
    fill: Fill,
) -> Result<String, FormatError> {
    let mut budget = budget.min(limits::OUTPUT_VALUES);
    let mut oversize: Vec<(usize, String)> = Vec::new();
    let mut furthest: Option<FormatError> = None;
    let mut steps = 0;
    for attempt in 0..MOST_ATTEMPTS {
        let (allowed, fill) = match attempt {
            ..4 => (budget, fill),
            _ => (fallback(budget, attempt), Fill::Any),
        };
        let mut generator = Generator::new(program, plan, draw, allowed, fill);
        generator.heeds_rules = attempt < 16 || attempt % 8 != 0;
        generator.is_a_later_attempt = attempt % 4 == 1;
        let outcome = generator.case();
        let (size, used) = (generator.spent as usize, generator.machine.fuel.used);
        steps += used.min(MOST_STEPS_EACH) + 200;
        match outcome {
            Ok(text) if size <= budget => return Ok(text),
            Ok(text) => {
                let is_settled = oversize.len() == OVERSIZE_RETRIES
                    || oversize.iter().any(|&(seen, _)| seen == size);
                oversize.push((size, text));
                if is_settled {
                    break;
                }
            }
            Err(error) => {
                // What blocks the attempts that got furthest is what blocks the format.
                let place = |error: &FormatError| (error.line, error.column);
                if furthest.as_ref().map(place) < Some(place(&error)) {
                    furthest = Some(error);
                }
                if steps > MOST_STEPS / 5 && used > MOST_STEPS / 50 {
                    budget /= 16;
                }
            }
        }
        if steps > MOST_STEPS {
            break;
        }
        draw.shake();
    }
    let smallest = oversize.into_iter().min_by_key(|&(size, _)| size);
    let blocker = || furthest.expect("an attempt that gave no case gave an error");
    smallest.map(|(_, text)| text).ok_or_else(blocker)
}

/// The budget of a later attempt. Small cases are cheap and meet most conditions by chance, but
/// a format may also need more than it was offered.
fn fallback(budget: usize, attempt: usize) -> usize {
    if attempt >= 24 && attempt % 2 == 1 {
        4 << ((attempt - 24) / 6 % 16)
    } else {
        (budget >> ((attempt - 4) / 2 % 20)).max(budget.min(16))
    }
}

impl<'a, 'd> Generator<'a, 'd> {
    fn new(
        program: &'a Program,
        plan: &'a Plan,
        draw: &'a mut Draw<'d>,
        budget: usize,
        fill: Fill,
    ) -> Self {
        let mut machine = Machine::new(program);
        machine.taken = vec![Default::default(); plan.groups.len()];
        let edge = (fill == Fill::Edge && !plan.sizers.is_empty()).then(|| draw.pick(&plan.sizers));
        if fill == Fill::Any && draw.one_in(24) {
            // Now and then the sentinel comes first.
            each_command(&program.commands, &mut |command| {
                if plan.of(command).has_sentinel {
                    machine.stopping.push(command.id);
                }
            });
        }
        Generator {
            plan,
            machine,
            common_style: Style::drawn(draw),
            draw,
            out: Vec::with_capacity((12 * budget).min(1000)),
            promise: Promise::ANYTHING,
            heeds_rules: true,
            fill,
            budget: budget as f64,
            edge,
            earning_bytes: 0,
            spent: 0.0,
            limit: budget as f64,
            rest: Vec::new(),
            scope: 0,
            loops: Vec::new(),
            styles: vec![None; program.command_count],
            marks: Vec::new(),
            is_retrying: false,
            ceiling: None,
            wasted: 0,
            claimed: Vec::new(),
            used_up: Default::default(),
            latest: Default::default(),
            proposals: Default::default(),
            previous: Int::ZERO,
            is_a_later_attempt: false,
        }
    }

    fn case(&mut self) -> Result<String, FormatError> {
        let program = self.machine.program;
        let least_cost = self.plan.least_cost.get_or_init(|| {
            let mut draw = Draw::from_bytes(&[]);
            Generator::new(program, self.plan, &mut draw, 0, Fill::Any)
                .least_cost(&program.commands)
        });
        self.earning_bytes = (10.0 * self.budget.max(*least_cost)) as usize;
        self.block(&program.commands).map_err(|stuck| stuck.error)?;
        // Neighbouring tokens can run together and read back as something else.
        let (verdict, steps) = validate::measure(program, &self.out, &mut ());
        self.machine.fuel.used += steps;
        let unsatisfied =
            |spot, how: &str| FormatError::new(spot, format!("cannot satisfy the format{how}"));
        verdict.map_err(|error| {
            let (line, column) = (error.format_line, error.format_column);
            let how = format!(": generated text does not read back: {}", error.message);
            unsatisfied(Spot { line, column }, &how)
        })?;
        String::from_utf8(std::mem::take(&mut self.out))
            .map_err(|_| unsatisfied(program.commands[0].spot, " with UTF-8 text"))
    }
}
