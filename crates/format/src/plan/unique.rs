//! Finds where the tuples of each `UNIQUE` are made, so that a repeat is avoided on the spot.

use super::Plan;
use super::rules::loads;
use crate::syntax::{Command, Expr, Kind, Place, Shape, Test, Var, VarSet, gather};

/// More than a real format has; it keeps the analysis of a strange one quick.
const MOST_GROUPS: usize = 16;
const MOST_PARTNERS: usize = 4;

/// The arrays of each `UNIQUE` that a command may assert, with the conditions under which it does.
fn asserted_unique(command: &Command, guards: &[Test], found: &mut Vec<(Vec<Var>, Vec<Test>)>) {
    match &command.kind {
        Kind::Assert(test, _) => required_unique(test, guards, found),
        Kind::If(test, then, otherwise) => {
            for (branch, taken) in [(then, true), (otherwise, false)] {
                let guards = [guards, &[test.being(taken)]].concat();
                for inner in branch {
                    asserted_unique(inner, &guards, found);
                }
            }
        }
        _ => {}
    }
}

fn required_unique(test: &Test, guards: &[Test], found: &mut Vec<(Vec<Var>, Vec<Test>)>) {
    for conjunct in test.conjuncts(true) {
        match conjunct {
            Test::Unique(arrays) => found.push((arrays, guards.to_vec())),
            Test::Or(left, right) => {
                for (side, other) in [(&left, &right), (&right, &left)] {
                    required_unique(side, &[guards, &[other.being(false)]].concat(), found);
                }
            }
            _ => {}
        }
    }
}

/// The counters and the variables that `SET` assigns.
fn computed(block: &[Command]) -> VarSet {
    gather(block, |it| it.read().map_or(it.assigns(), |_| 0))
}

impl Plan {
    /// `inherited` holds the groups that are asserted after `block` has ended.
    pub(super) fn note_claims(&mut self, block: &[Command], inherited: &[usize]) {
        let mut asserted = Vec::new();
        for (at, command) in block.iter().enumerate() {
            let mut found = Vec::new();
            asserted_unique(command, &[], &mut found);
            for (mut arrays, mut guards) in found.into_iter().take(MOST_GROUPS - self.groups.len())
            {
                arrays.sort_unstable();
                arrays.dedup();
                // What is computed on the way has another value while the arrays are being filled.
                guards.retain(|guard| !guard.peeks() && guard.vars() & computed(&block[..at]) == 0);
                asserted.push((at, self.groups.len()));
                self.groups.push(arrays);
                self.guards.push(guards);
            }
        }
        let mut written: Vec<Option<&Place>> = Vec::new();
        let mut claimed_here = Vec::new();
        for (at, command) in block.iter().enumerate() {
            let later = asserted.iter().filter(|&&(assert_at, _)| assert_at > at);
            let later = later.map(|(_, group)| group);
            let groups = Vec::from_iter(later.chain(inherited).copied());
            for inner in command.blocks() {
                self.note_claims(inner, &groups);
            }
            if let Kind::Unset(vars) = &command.kind {
                let is_cleared =
                    |group: &usize| self.groups[*group].iter().any(|var| vars.contains(var));
                self.notes[command.id].releases =
                    (0..self.groups.len()).filter(is_cleared).collect();
            }
            let Some(place) = command.target().filter(|place| !place.index.is_empty()) else {
                continue;
            };
            if matches!(command.kind, Kind::Set(_, Expr::Constant(_))) {
                continue;
            }
            written.resize(written.len().max(place.var + 1), None);
            written[place.var] = Some(place);
            for group in groups {
                let arrays = &self.groups[group];
                let cell = |&var: &Var| {
                    let cell = (*written.get(var)?)?;
                    (cell.index == place.index).then(|| Expr::Load(cell.clone()))
                };
                let tuple: Option<Vec<_>> = arrays.iter().map(cell).collect();
                if let Some(tuple) = tuple.filter(|_| arrays.contains(&place.var)) {
                    self.notes[command.id].claims.push((group, tuple));
                    claimed_here.push(group);
                }
            }
        }
        // An array that an inner loop filled is filled anew in the next round of this block.
        for (at, group) in asserted {
            if !claimed_here.contains(&group) {
                self.notes[block[at].id].releases.push(group);
            }
        }
    }

    /// `earlier` holds the integer reads that came before `block` in the same iteration.
    pub(super) fn note_partners<'a>(
        &mut self,
        block: &'a [Command],
        earlier: &mut Vec<(usize, &'a Place)>,
    ) {
        for command in block {
            match &command.kind {
                Kind::Loop(repeat) => self.note_partners(&repeat.body, &mut Vec::new()),
                Kind::If(_, then, otherwise) => {
                    let before = earlier.len();
                    for branch in [then, otherwise] {
                        self.note_partners(branch, earlier);
                        earlier.truncate(before);
                    }
                }
                Kind::Read(read) if matches!(read.shape, Shape::Int(..)) => {
                    let Some(place) = &read.target else { continue };
                    self.link(command, &earlier[earlier.len().saturating_sub(16)..]);
                    earlier.push((command.id, place));
                }
                _ => {}
            }
        }
    }

    fn link(&mut self, command: &Command, earlier: &[(usize, &Place)]) {
        let rules = self.of(command).rules.iter();
        let scarce = Vec::from_iter(rules.filter(|rule| rule.is_scarce));
        if scarce.is_empty() {
            return;
        }
        let is_used = |place| scarce.iter().any(|rule| loads(&rule.test, place) > 0);
        let used = earlier.iter().filter(|(_, place)| is_used(place));
        let mut tuple =
            Vec::from_iter(used.map(|&(id, place)| (id, place.var)).take(MOST_PARTNERS));
        tuple.push((command.id, 0));
        for (position, &(id, _)) in tuple.iter().enumerate() {
            if !self.notes[id].is_scarce {
                self.notes[id].is_scarce = true;
                self.notes[id].partners = tuple[..position].to_vec();
            }
        }
    }
}
