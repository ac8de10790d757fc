//! Chooses an integer that meets its rules: by drawing, and failing that by search.

use super::narrow::STEERED_ROUNDS;
use super::reads::effort_to_make;
use super::{Generator, Outcome, Promise};
use crate::machine::fingerprint;
use crate::number::{Int, Value};
use crate::plan::{Force, Interval, Role, Rule};
use crate::syntax::{Command, bit};

/// How many values are drawn before the search starts.
const DRAWS: usize = 4;
/// How many values the search rejects, not counting those that are used up for good.
const SEARCH_LENGTH: usize = 1000;

/// One search for a value.
struct Search<'a> {
    command: &'a Command,
    /// For a scarce read, identifies it together with the values of its partners.
    context: Option<u64>,
    round: usize,
    /// The last rule that a candidate broke.
    blocker: Option<&'a Rule>,
    rejected: usize,
}

impl<'a> Generator<'a, '_> {
    #[inline(always)]
    pub(super) fn integer(&mut self, command: &'a Command, range: Interval) -> Outcome<Int> {
        let notes = self.plan.of(command);
        let is_free = notes.rules.is_empty() && !notes.is_scarce && notes.trend.is_none();
        if is_free && self.promise == Promise::ANYTHING && !range.is_empty() {
            return Ok(self.propose(command, &range, 0));
        }
        self.search(command, range)
    }

    fn search(&mut self, command: &'a Command, range: Interval) -> Outcome<Int> {
        let notes = self.plan.of(command);
        let context = (notes.is_scarce && self.heeds_rules)
            .then(|| self.context(command.id, &notes.partners));
        let mut search = Search {
            command,
            context,
            round: 0,
            blocker: None,
            rejected: 0,
        };
        let is_steered = notes.rules.iter().any(|rule| rule.force == Force::Steering);
        for &first_round in &[0, STEERED_ROUNDS][..=usize::from(is_steered)] {
            if let Some(value) = self.find(&mut search, &range, first_round) {
                if context.is_some() {
                    self.latest.insert(command.id, value.clone());
                }
                return Ok(value);
            }
        }
        let (lo, hi) = (Value::Int(range.lo.clone()), Value::Int(range.hi.clone()));
        let blocker = search.blocker.or(self.rules(command).first());
        let reason = format!("found no integer from {lo} to {hi} that may stand here");
        let mut stuck = self.no_value(command, blocker.filter(|_| !range.is_empty()), &reason);
        // No value completes this tuple, so the previous part of it is used up.
        if let Some((&(partner, var), earlier)) = notes.partners.split_last()
            && let Some(value) = self.latest.get(&partner)
            && search.rejected < SEARCH_LENGTH
        {
            let key = fingerprint((self.context(partner, earlier), value));
            if self.used_up.insert(key, value + 1).is_none() {
                (stuck.is_learnt, stuck.blame) = (true, bit(var));
            }
        } else if context.is_some() {
            self.used_up = Default::default();
        }
        Err(stuck)
    }

    fn context(&self, id: usize, partners: &[(usize, usize)]) -> u64 {
        partners.iter().fold(id as u64, |print, (partner, _)| {
            fingerprint((print, self.latest.get(partner)))
        })
    }

    #[inline]
    fn propose(&mut self, command: &'a Command, interval: &Interval, round: usize) -> Int {
        let notes = self.plan.of(command);
        let special = match notes.role {
            Role::Value if round == 0 => self
                .proposed(command)
                .or_else(|| self.style_for(command, 0).echo(self.draw, &self.previous))
                .filter(|value| (&interval.lo..=&interval.hi).contains(&value)),
            Role::Value => None,
            Role::Scale => self.scale(command, interval),
            Role::Size | Role::StoredSize => self.count(command, interval).or_else(|| {
                self.scale(command, interval)
                    .filter(|_| self.loops.is_empty())
            }),
        };
        special.unwrap_or_else(|| {
            // A scarce read keeps its style: the search then takes the nearest free value.
            let style = self.style_for(command, if notes.is_scarce { 0 } else { round });
            let progress = self.progress();
            style.value(self.draw, &interval.lo, &interval.hi, progress)
        })
    }

    fn find(&mut self, search: &mut Search<'a>, range: &Interval, first: usize) -> Option<Int> {
        let command = search.command;
        let mut start = None;
        for round in first..first + DRAWS {
            search.round = round;
            let interval = self.narrowed(command, range.clone(), false, None, round);
            if !interval.is_empty() {
                let value = self.propose(command, &interval, round);
                let value = interval.snap(&value, &self.machine);
                if self.accepts(search, &value) {
                    return Some(value);
                }
                start = Some(value);
            }
        }
        // An even round past the second narrows by nothing but the rules themselves.
        let interval = self.narrowed(command, range.clone(), false, None, first + DRAWS);
        if interval.is_empty() {
            return None;
        }
        let start = (start.as_ref().unwrap_or(&interval.lo)).within(&interval.lo, &interval.hi);
        let is_size = matches!(self.plan.of(command).role, Role::Size | Role::StoredSize);
        if is_size && search.context.is_none() {
            let below = (0..SEARCH_LENGTH as i64).map(|step| &start - step);
            let mut below = below.take_while(|value| *value >= interval.lo);
            let found = below.find(|value| self.accepts(search, value));
            return found.or_else(|| self.ascend(search, start.clone(), &interval.hi));
        }
        self.ascend(search, start.clone(), &interval.hi)
            .or_else(|| self.ascend(search, interval.lo, &start))
    }

    fn ascend(&mut self, search: &mut Search<'a>, mut value: Int, hi: &Int) -> Option<Int> {
        let give_up = search.rejected + SEARCH_LENGTH;
        while search.rejected < give_up && self.machine.fuel.burn(4).is_ok() {
            if let Some(context) = search.context {
                value = self.skip_used(context, value);
            }
            if value > *hi {
                break;
            }
            if self.accepts(search, &value) {
                return Some(value);
            }
            value = &value + 1;
        }
        None
    }

    /// The first value from `value` up that is not known to be used up.
    fn skip_used(&mut self, context: u64, mut value: Int) -> Int {
        let mut passed = Vec::new();
        loop {
            let key = fingerprint((context, &value));
            let Some(next) = self.used_up.get(&key).filter(|&next| *next > value) else {
                break;
            };
            passed.push(key);
            value = next.clone();
        }
        self.machine.fuel.used += 4 * passed.len() as u64;
        for key in passed {
            self.used_up.insert(key, value.clone());
        }
        value
    }

    fn accepts(&mut self, search: &mut Search<'a>, value: &Int) -> bool {
        let candidate = Value::Int(value.clone());
        if self.machine.fuel.burn(effort_to_make(&candidate)).is_err() {
            return false;
        }
        let key = search.context.map(|context| fingerprint((context, value)));
        if key.is_some_and(|key| self.used_up.contains_key(&key)) {
            return false;
        }
        let broken = self.broken_rule(search.command, &candidate, search.round);
        search.blocker = broken.or(search.blocker);
        let is_free = self.promise == Promise::ANYTHING;
        match (broken, key) {
            (None, _) if is_free || self.promise.allows(value.to_string().bytes().next()) => {
                return true;
            }
            (Some(rule), Some(key)) if rule.is_scarce => drop(self.used_up.insert(key, value + 1)),
            _ => search.rejected += 1,
        }
        false
    }
}
