//! Narrows the range of a value by the rules that it must meet.

use super::{Force, Rule};
use crate::machine::Machine;
use crate::number::{Int, Ratio, Value};
use crate::pattern::Pattern;
use crate::syntax::{Expr, Operator, Relation, Test, Var};

/// The candidates for a value. Some may still break a rule.
#[derive(Clone, Debug)]
pub struct Interval {
    pub lo: Int,
    pub hi: Int,
    /// A modulus, and the remainder that the value must leave.
    step: Option<(Int, Int)>,
    /// An array that must hold the value.
    among: Option<Var>,
}

impl Interval {
    pub fn new(lo: Int, hi: Int) -> Interval {
        Interval {
            lo,
            hi,
            step: None,
            among: None,
        }
    }

    /// The lengths of a pattern's matches, up to `most`.
    pub fn of_lengths(pattern: &Pattern, most: usize) -> Interval {
        let root = &pattern.root;
        let longest = root.longest.min(most).min(isize::MAX as usize);
        Interval::new(root.shortest.into(), longest.into())
    }

    pub fn is_empty(&self) -> bool {
        self.lo > self.hi
    }

    pub fn at_least(&mut self, lo: Int) {
        if lo > self.lo {
            self.lo = lo;
        }
    }

    pub fn at_most(&mut self, hi: Int) {
        if hi < self.hi {
            self.hi = hi;
        }
    }

    /// A candidate near `value`, below it for preference.
    #[inline]
    pub fn snap(&self, value: &Int, machine: &Machine) -> Int {
        let mut value = value.within(&self.lo, &self.hi);
        if let Some((modulus, remainder)) = &self.step {
            value = &(&(&value - remainder).div_floor(modulus) * modulus) + remainder;
            if value < self.lo {
                value = &value + modulus;
            }
        }
        if let Some(members) = self.among.and_then(|array| machine.store.members(array)) {
            let wanted = Value::Int(value.clone());
            let below = members.range(..=&wanted).next_back();
            let nearest = below.into_iter().chain(members.range(&wanted..).next());
            let mut nearest = nearest.filter_map(|(member, _)| member.as_int());
            let inside = nearest.find(|member| (&self.lo..=&self.hi).contains(member));
            value = inside.cloned().unwrap_or(value);
        }
        value.within(&self.lo, &self.hi)
    }
}

impl Rule {
    /// Whether the format itself requires it of a value, or of a length, whatever else is taken.
    pub fn bounds(&self, on_length: bool) -> bool {
        self.force == Force::Required && !self.is_scarce && self.is_on_length == on_length
    }
}

pub struct Solver<'m, 'a> {
    pub machine: &'m mut Machine<'a>,
    /// For a float, the denominator over which the interval counts.
    pub scale: Option<&'m Int>,
    /// Bits that choose the side of each `||`. Zero leaves both open.
    pub choices: u64,
}

impl<'m, 'a> Solver<'m, 'a> {
    pub fn new(machine: &'m mut Machine<'a>) -> Self {
        Solver {
            machine,
            scale: None,
            choices: 0,
        }
    }

    /// Narrows by what the format requires, leaving aside what the generator wishes.
    pub fn required(&mut self, rules: &[Rule], on_length: bool, mut all: Interval) -> Interval {
        for rule in rules.iter().filter(|rule| rule.bounds(on_length)) {
            self.narrow(&rule.test, true, &mut all);
        }
        all
    }

    /// Drops candidates for which `test` cannot come out as `wanted`.
    pub fn narrow(&mut self, test: &Test, wanted: bool, interval: &mut Interval) {
        if interval.is_empty() {
            return;
        }
        match (test, wanted) {
            (Test::Not(inner), _) => self.narrow(inner, !wanted, interval),
            (Test::And(left, right), true) | (Test::Or(left, right), false) => {
                self.narrow(left, wanted, interval);
                self.narrow(right, wanted, interval);
            }
            (Test::And(left, right) | Test::Or(left, right), _) => {
                self.either(left, right, wanted, interval)
            }
            (Test::Compare(relation, left, right), _) => {
                let relation = relation.being(wanted);
                match (left.has_hole(), right.has_hole()) {
                    (false, false) => {}
                    (false, true) => self.compare(relation.mirrored(), right, left, interval),
                    _ => self.compare(relation, left, right, interval),
                }
            }
            (Test::InArray(Expr::Hole, array), true) if self.scale.is_none() => {
                interval.among = Some(*array)
            }
            _ => {}
        }
    }

    fn either(&mut self, left: &Test, right: &Test, wanted: bool, interval: &mut Interval) {
        for (known, other) in [(left, right), (right, left)] {
            if !known.has_hole() {
                if self.machine.holds(known).is_ok_and(|holds| holds != wanted) {
                    self.narrow(other, wanted, interval);
                }
                return;
            }
        }
        // A side that the hole cannot affect may hide one level down, and settle the matter.
        for (side, other) in [(left, right), (right, left)] {
            match self.settled(side) {
                Some(outcome) if outcome == wanted => return,
                Some(_) => return self.narrow(other, wanted, interval),
                None => {}
            }
        }
        if self.choices != 0 {
            let side = if self.choices & 1 == 1 { left } else { right };
            self.choices >>= 1;
            self.narrow(side, wanted, interval);
        }
    }

    /// The outcome of a test, if it is the same for every value of the hole.
    fn settled(&mut self, test: &Test) -> Option<bool> {
        match test {
            Test::Not(inner) => self.settled(inner).map(|outcome| !outcome),
            Test::And(left, right) | Test::Or(left, right) => {
                let decisive = matches!(test, Test::Or(..));
                let outcomes = [self.settled(left), self.settled(right)];
                if outcomes.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    outcomes[0].and(outcomes[1])
                }
            }
            leaf if leaf.has_hole() => None,
            leaf => self.machine.holds(leaf).ok(),
        }
    }

    /// `left` holds the hole.
    fn compare(&mut self, relation: Relation, left: &Expr, right: &Expr, interval: &mut Interval) {
        let is_direct = match left {
            Expr::Length(inner) => matches!(**inner, Expr::Hole),
            _ => matches!(left, Expr::Hole),
        };
        let is_known = self.scale.is_none() && !right.has_hole();
        match (
            left,
            is_known.then(|| self.machine.int(right).ok()).flatten(),
        ) {
            (_, Some(bound)) if is_direct => restrict(interval, relation, bound),
            (Expr::Binary(Operator::Remainder, inner, modulus), Some(remainder))
                if relation == Relation::Equal
                    && matches!(**inner, Expr::Hole)
                    && !modulus.has_hole() =>
            {
                let modulus = self.machine.int(modulus).ok().filter(|m| !m.is_zero());
                interval.step = modulus.map(|modulus| (modulus.abs(), remainder));
            }
            _ if relation == Relation::Unequal || is_erratic(left) || is_erratic(right) => {}
            _ if relation == Relation::Equal => {
                self.bisect(Relation::AtMost, left, right, interval);
                self.bisect(Relation::AtLeast, left, right, interval);
            }
            _ => self.bisect(relation, left, right, interval),
        }
    }

    /// Finds where a comparison turns, taking it to turn at most once.
    fn bisect(&mut self, relation: Relation, left: &Expr, right: &Expr, interval: &mut Interval) {
        let mut holds = |candidate: &Int| {
            self.machine.hole = match self.scale {
                Some(scale) => Ratio::new(candidate.clone(), scale.clone()).into(),
                None => candidate.clone().into(),
            };
            Some(relation.holds(self.machine.compare(left, right).ok()?))
        };
        let (Some(at_lo), Some(at_hi)) = (holds(&interval.lo), holds(&interval.hi)) else {
            return;
        };
        if at_lo == at_hi {
            if !at_lo && is_monotone(left) && !right.has_hole() {
                interval.hi = &interval.lo - 1;
            }
            return;
        }
        let (mut lo, mut hi) = (interval.lo.clone(), interval.hi.clone());
        while &hi - &lo > Int::ONE {
            let middle = &lo + &(&hi - &lo).halved(1);
            match holds(&middle) {
                Some(outcome) if outcome == at_lo => lo = middle,
                Some(_) => hi = middle,
                None => return,
            }
        }
        match at_lo {
            true => interval.at_most(lo),
            false => interval.at_least(hi),
        }
    }
}

fn restrict(interval: &mut Interval, relation: Relation, bound: Int) {
    match relation {
        Relation::Less => interval.at_most(&bound - 1),
        Relation::AtMost => interval.at_most(bound),
        Relation::AtLeast => interval.at_least(bound),
        Relation::Greater => interval.at_least(&bound + 1),
        Relation::Equal => {
            interval.at_least(bound.clone());
            interval.at_most(bound);
        }
        Relation::Unequal if bound == interval.lo => interval.at_least(&bound + 1),
        Relation::Unequal if bound == interval.hi => interval.at_most(&bound - 1),
        Relation::Unequal => {}
    }
}

/// Whether the hole is used in a way that has no trend: in a remainder, a divisor or an index.
fn is_erratic(expr: &Expr) -> bool {
    let erratic = |part: &Expr| match part {
        Expr::Binary(Operator::Remainder, ..) | Expr::Load(_) => part.has_hole(),
        Expr::Binary(Operator::Divide, _, divisor) => divisor.has_hole(),
        _ => false,
    };
    expr.count(erratic) > 0
}

fn is_monotone(expr: &Expr) -> bool {
    expr.count(|part| matches!(part, Expr::Hole)) == 1
        && expr.count(|part| matches!(part, Expr::Binary(Operator::Power, ..)) && part.has_hole())
            == 0
}
