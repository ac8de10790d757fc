//! Carries each condition backwards, through `SET` and `IF`, to the last read that it depends on.

use super::roles::assigned;
use super::{Force, Plan, Rule};
use crate::syntax::{
    Command, Control, Expr, Kind, Loop, Operator, PEEK, Place, Test, VarSet, bit, each_command,
};

/// Conditions beyond these bounds are left to retries, which keeps the analysis quick.
const MOST_PENDING: usize = 48;
const MOST_NODES: usize = 120;
/// How many commands may lie between a read and a condition that it should heed.
const REACH: usize = 200;

/// A rule on its way back, with the id of the command that it came from.
type Pending = (usize, Rule);

fn pending(command: &Command, test: Test, force: Force) -> Pending {
    let mut is_scarce = false;
    test.each_leaf(true, &mut |leaf, positive| {
        is_scarce |= matches!(
            (leaf, positive),
            (Test::Fresh(..), true) | (Test::InArray(..), false)
        );
    });
    let rule = Rule {
        test,
        spot: command.spot,
        force,
        accumulates: false,
        is_scarce,
        is_on_length: false,
    };
    (command.id, rule)
}

pub fn loads(test: &Test, place: &Place) -> usize {
    test.count(|expr| expr.loads(place))
}

fn nodes(test: &Test) -> usize {
    let mut leaves = 0;
    test.each_leaf(true, &mut |_, _| leaves += 1);
    leaves + test.count(|_| true)
}

impl Plan {
    /// Given the conditions that follow `block`, returns those that are open at its start.
    pub(super) fn note_rules(&mut self, block: &[Command], mut open: Vec<Pending>) -> Vec<Pending> {
        for command in block.iter().rev() {
            for (group, tuple) in &self.of(command).claims {
                let test = Test::Fresh(*group, tuple.clone());
                open.push(pending(command, test, Force::Required));
            }
            match &command.kind {
                Kind::Assert(test, _) => {
                    let tests = test.conjuncts(true).into_iter().filter(is_local);
                    open.extend(tests.map(|test| pending(command, test, Force::Required)));
                }
                Kind::Set(place, expr) => {
                    open.retain_mut(|(_, rule)| substitute(rule, place, expr))
                }
                Kind::Unset(vars) => {
                    let unset = vars.iter().fold(0, |all, &var| all | bit(var));
                    open.retain(|(_, rule)| rule.test.vars() & unset == 0);
                }
                Kind::Read(_) => self.attach(command, &mut open),
                Kind::If(test, then, otherwise) => {
                    open = self.through_if(test, [then, otherwise], open)
                }
                Kind::Loop(repeat) => open = self.through_loop(command, repeat, open),
                Kind::Literal(_) | Kind::Eof => {}
            }
            open.retain(|(origin, rule)| {
                *origin <= command.id + REACH && nodes(&rule.test) <= MOST_NODES
            });
            open.drain(..open.len().saturating_sub(MOST_PENDING));
        }
        open
    }

    fn attach(&mut self, command: &Command, open: &mut Vec<Pending>) {
        let Some(place) = command.target() else {
            return;
        };
        open.retain(|(_, rule)| rule.test.whole_vars() & bit(place.var) == 0);
        for (_, mut rule) in open.extract_if(.., |(_, rule)| loads(&rule.test, place) > 0) {
            let is_length = |expr: &Expr| matches!(expr, Expr::Length(of) if of.loads(place));
            rule.is_on_length = rule.test.count(is_length) == loads(&rule.test, place);
            rule.test.replace(place, &Expr::Hole);
            if rule.accumulates || !matches!(rule.force, Force::After(_)) {
                self.notes[command.id].rules.push(rule);
            }
        }
    }

    fn through_if(
        &mut self,
        test: &Test,
        branches: [&[Command]; 2],
        mut open: Vec<Pending>,
    ) -> Vec<Pending> {
        let changed = assigned(branches[0]) | assigned(branches[1]);
        let is_affected = |(_, rule): &mut Pending| rule.test.vars() & changed != 0;
        let affected = Vec::from_iter(open.extract_if(.., is_affected));
        for (branch, taken) in branches.into_iter().zip([true, false]) {
            let inner = self.note_rules(branch, affected.clone());
            if !test.peeks() && nodes(test) <= MOST_NODES {
                for (origin, rule) in inner {
                    let test = test.being(!taken).or(rule.test);
                    open.push((origin, Rule { test, ..rule }));
                }
            }
        }
        open
    }

    fn through_loop(
        &mut self,
        command: &Command,
        repeat: &Loop,
        mut open: Vec<Pending>,
    ) -> Vec<Pending> {
        let changed = assigned(std::slice::from_ref(command));
        let mut at_end_of_body = Vec::new();
        for (origin, mut rule) in open.extract_if(.., |(_, rule)| rule.test.vars() & changed != 0) {
            if command.uses() & PEEK != 0
                && let Some(test) = in_terms_of_count(&rule.test, repeat, changed)
            {
                self.notes[command.id].rules.push(Rule { test, ..rule });
                continue;
            }
            rule.force = match rule.force {
                Force::Required => Force::After(1),
                Force::After(loops) => Force::After(loops + 1),
                Force::Steering => continue,
            };
            at_end_of_body.push((origin, rule));
        }
        if let Control::While(test) = &repeat.control
            && self.of(command).has_sentinel
        {
            for goes_on in [true, false] {
                for wanted in test.conjuncts(goes_on) {
                    let test = Test::Stopping(command.id).being(goes_on).or(wanted);
                    let steering = pending(command, test, Force::Steering);
                    open.push(steering.clone());
                    at_end_of_body.push(steering);
                }
            }
        }
        self.note_rules(&repeat.body, at_end_of_body);
        open
    }
}

/// Whether a test can be judged as soon as its variables are known.
fn is_local(test: &Test) -> bool {
    let mut is_local = true;
    test.each_leaf(true, &mut |leaf, _| {
        is_local &= !matches!(leaf, Test::Unique(_) | Test::Match(_) | Test::IsEof)
    });
    is_local
}

/// Moves a rule to before `SET(place = expr)`, or returns false if that cannot be done.
fn substitute(rule: &mut Rule, place: &Place, expr: &Expr) -> bool {
    if rule.test.vars() & bit(place.var) == 0 {
        return true;
    }
    let is_alias =
        |other: &Expr| matches!(other, Expr::Load(at) if at.var == place.var && at != place);
    let is_opaque = rule.test.count(is_alias) > 0 || rule.test.whole_vars() & bit(place.var) != 0;
    if is_opaque || expr.count(|_| true) > MOST_NODES {
        return false;
    }
    rule.accumulates |= place.index.is_empty() && expr.vars() & bit(place.var) != 0;
    rule.test.replace(place, expr);
    true
}

/// Restates a test that follows a loop with the number of iterations as the hole.
fn in_terms_of_count(test: &Test, repeat: &Loop, mut changed: VarSet) -> Option<Test> {
    let mut test = test.clone();
    if let Some(counter) = &repeat.counter {
        test.replace(counter, &Expr::Hole);
    }
    for command in &repeat.body {
        // A tally such as SET(lines = lines + 1) counts too.
        if let Kind::Set(place, Expr::Binary(Operator::Add, old, step)) = &command.kind
            && old.loads(place)
            && matches!(**step, Expr::Constant(_))
            && loads(&test, place) > 0
        {
            let mut writes = 0;
            each_command(&repeat.body, &mut |other| {
                writes += usize::from(other.target() == Some(place))
            });
            let gain = Expr::Binary(Operator::Multiply, step.clone(), Box::new(Expr::Hole));
            if writes > 1 {
                return None;
            }
            let total = Expr::Binary(Operator::Add, old.clone(), Box::new(gain));
            test.replace(place, &total);
            changed &= !bit(place.var);
        }
    }
    (test.has_hole() && test.vars() & changed == 0).then_some(test)
}
