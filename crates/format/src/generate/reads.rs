//! Generates the value of one `INT`, `FLOAT` or `REGEX`.

use banrye_choices::pattern::Sampler;

use super::blocks::too_large;
use super::{Generator, Habit, Setback, Style};
use crate::error::EvalError;
use crate::limits::{DIGITS, OUTPUT_BYTES};
use crate::machine::Key;
use crate::number::decimal::{FloatRange, Notation};
use crate::number::{Int, Ratio, Value};
use crate::pattern::Pattern;
use crate::plan::{Force, Interval};
use crate::syntax::{Command, Expr, Read, Relation, Shape, Test};

/// How many floats or strings are drawn before a read gives up.
const ROUNDS: usize = 24;
/// The most decimals that are tried to find a float in a narrow range.
const FINEST: usize = 2000;

/// The steps to draw and print a value. Allocation dominates until numbers are very long.
#[inline]
pub fn effort_to_make(value: &Value) -> u64 {
    4 * value.effort() + 20 * value.effort().min(16)
}

const NO_WHOLE_CHARACTERS: &str = "found no match of whole characters: a class and its count are of bytes, so one Korean syllable is [가-힣]{3}";

impl<'a> Generator<'a, '_> {
    #[inline]
    pub(super) fn read(&mut self, command: &'a Command, read: &'a Read) -> Result<(), Setback> {
        let value = match &read.shape {
            Shape::Int(lo, hi) => {
                let interval = self.machine.interval(lo, hi)?;
                let value = self.integer(command, interval)?;
                value.write_to(&mut self.out);
                self.wrote();
                self.has_room()?;
                self.previous = value.clone();
                Value::Int(value)
            }
            Shape::Float(shape) => {
                let range = self.machine.float_range(shape)?;
                self.float(command, &range)?
            }
            Shape::Regex(source, compiled) => {
                let pattern = self.machine.pattern(source, compiled)?;
                self.string(command, &pattern)?
            }
        };
        self.is_retrying = false;
        self.machine.fuel.burn(10 + effort_to_make(&value))?;
        self.spent += value.as_text().map_or(1, |text| text.len().max(1)) as f64;
        if let Some(target) = &read.target {
            self.machine.assign(target, value)?;
        }
        Ok(())
    }

    /// The style for one round of drawing. Later rounds drop the habits that have failed.
    #[inline]
    pub(super) fn style_for(&mut self, command: &Command, round: usize) -> Style {
        match self.is_retrying || round >= 2 {
            true => Style::UNIFORM,
            false => self.style(command),
        }
    }

    #[inline(never)]
    fn float(&mut self, command: &Command, range: &FloatRange) -> Result<Value, Setback> {
        let (least, most) = range.decimals.unwrap_or((0, FINEST));
        if least > DIGITS / 2 {
            let message = format!("so many decimals pass the limit of {DIGITS} digits");
            return Err(EvalError::new(message).into());
        }
        let usual = range.decimals.map_or(9, |_| most.min(least + 18));
        let mut decimals = match self.style(command).habit(Habit::Decimals, 8) {
            0 | 1 => least,
            2 | 3 => usual,
            4 => usual.min(least + 1),
            5 => usual.min(least + 2),
            _ => self.draw.int(least, usual),
        };
        let scientific = range.notation == Notation::Scientific;
        let mut grid = decimals;
        let mut blocker = None;
        for round in (0..ROUNDS).take_while(|_| least <= most) {
            let steps = effort_to_make(&range.hi.clone().into()) + (grid as u64).pow(2) / 1000;
            self.machine.fuel.burn(200 + steps)?;
            let scale = Int::power_of_ten(grid);
            let interval = Interval::new(range.lo.ceil_times(&scale), range.hi.floor_times(&scale));
            let interval = self.narrowed(command, interval, false, Some(&scale), round);
            if !interval.is_empty() {
                let (style, progress) = (self.style_for(command, round), self.progress());
                let drawn = style.value(self.draw, &interval.lo, &interval.hi, progress);
                let drawn = Ratio::new(drawn, scale);
                if let Some((text, value)) = range.spell(&drawn, decimals, scientific) {
                    let value = Value::from(value);
                    blocker = self.broken_rule(command, &value, round);
                    if blocker.is_none() && self.promise.allows(text.bytes().next()) {
                        self.write(command, text.as_bytes())?;
                        return Ok(value);
                    }
                }
            }
            // A finer grid has more values to offer.
            let finer = (grid + 1 + grid / 2).min(FINEST.max(least));
            decimals = finer.min(most);
            grid = if scientific { finer } else { decimals };
        }
        let first_rule = self.rules(command).first();
        let blocker = blocker.or(first_rule.filter(|_| range.contains(&range.lo)));
        let reason = "no number in this range can be written with these decimals";
        Err(self.no_value(command, blocker, reason).into())
    }

    #[inline(never)]
    fn string(&mut self, command: &'a Command, pattern: &Pattern) -> Result<Value, Setback> {
        let whole = Interval::of_lengths(pattern, OUTPUT_BYTES);
        let length_rule = self.rules(command).iter().find(|rule| rule.is_on_length);
        let (mut blocker, mut why) = (None, "found no string that matches and may stand here");
        for round in 0..ROUNDS {
            let interval = self.narrowed(command, whole.clone(), true, None, round);
            if interval.is_empty() {
                blocker = length_rule;
                continue;
            }
            let length = (!pattern.is_word || length_rule.is_some()).then(|| {
                // Longer strings are the way out when the short ones are taken.
                let length = &self.size(command, &interval) + (round / 3) as i64;
                interval.snap(&length, &self.machine).to_length()
            });
            if length.is_some_and(|length| self.out.len() + length > OUTPUT_BYTES) {
                return Err(too_large().into());
            }
            let (style, progress) = (self.style_for(command, round), self.progress());
            let mut text = self.known_string(command).unwrap_or_default();
            if text.is_empty() {
                text = Sampler::new(self.draw, style, progress).sample(pattern, length);
            }
            self.machine.fuel.burn(40 + 2 * text.len() as u64)?;
            let is_cut_short = !pattern.wide.is_empty() && text.len() < pattern.root.shortest;
            if is_cut_short || !pattern.can_mean(&text, &[]) {
                why = NO_WHOLE_CHARACTERS;
                continue;
            }
            let value = Value::from(&text[..]);
            blocker = self.broken_rule(command, &value, round);
            if blocker.is_none() && (text.is_empty() || self.promise.allows(text.first().copied()))
            {
                self.write(command, &text)?;
                return Ok(value);
            }
        }
        Err(self.no_value(command, blocker, why).into())
    }

    /// A string that a rule names outright, through `INARRAY` or `==`.
    fn known_string(&mut self, command: &Command) -> Option<Vec<u8>> {
        let rules = self.rules(command).iter();
        let mut required = rules.filter(|rule| rule.force == Force::Required);
        let value = required.find_map(|rule| match &rule.test {
            Test::InArray(Expr::Hole, array) => {
                let store = &self.machine.store;
                let index = self.draw.int(0, store.len(*array).saturating_sub(1));
                let element = store.get(*array, &Key::One(index as i64));
                let members = store.members(*array)?;
                let member = || members.keys().nth(index % members.len().clamp(1, 64));
                element.or_else(member).cloned()
            }
            Test::Compare(Relation::Equal, Expr::Hole, other)
            | Test::Compare(Relation::Equal, other, Expr::Hole)
                if !other.has_hole() =>
            {
                self.machine.value(other).ok()
            }
            _ => None,
        });
        value?.as_text().map(<[u8]>::to_vec)
    }
}
