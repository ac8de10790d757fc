//! Works out which values are sizes, which are scales, and which form a sorted chain.

use super::{Force, Plan, Role, Rule, Trend, expand, vars_of};
use crate::syntax::{
    Command, Control, Kind, PEEK, Program, Read, Relation, Shape, Test, VarSet, bit, each_command,
    gather,
};

/// All that `vars` lead to through `table`.
fn closure(mut vars: VarSet, table: &[VarSet]) -> VarSet {
    loop {
        let wider = expand(vars, table);
        if wider == vars {
            return vars;
        }
        vars = wider;
    }
}

/// For each variable, those that its value depends on through bounds, `SET` and conditions.
pub fn influences(program: &Program) -> Vec<VarSet> {
    fn visit(block: &[Command], conditions: VarSet, direct: &mut [VarSet]) {
        for command in block {
            if let Some(target) = command.target() {
                direct[target.var] |= conditions | command.uses();
            }
            for inner in command.blocks() {
                visit(inner, conditions | command.uses(), direct);
            }
        }
    }
    let mut direct = vec![0; program.names.len()];
    visit(&program.commands, 0, &mut direct);
    Vec::from_iter((0..direct.len()).map(|var| closure(bit(var), &direct)))
}

/// The variables that the commands of `block` assign, at any depth.
pub fn assigned(block: &[Command]) -> VarSet {
    gather(block, Command::assigns)
}

fn reads_input(block: &[Command]) -> bool {
    gather(block, |command| command.read().is_some().into()) != 0
}

impl Plan {
    pub(super) fn note_draws(&mut self, block: &[Command]) {
        for command in block {
            let (mut draws, mut end) = (0, command.id + 1);
            for inner in command.blocks() {
                self.note_draws(inner);
                for child in inner {
                    draws |= self.of(child).draws;
                    end = end.max(self.of(child).end);
                }
            }
            let mut has_sentinel = false;
            match &command.kind {
                Kind::Read(_) => draws |= command.assigns(),
                Kind::Loop(repeat) if matches!(repeat.control, Control::While(_)) => {
                    let tested = command.uses();
                    has_sentinel = tested & PEEK == 0 && self.behind(tested) & draws != 0;
                }
                _ => {}
            }
            draws |= command.uses() & PEEK;
            let notes = &mut self.notes[command.id];
            (notes.draws, notes.end, notes.has_sentinel) = (draws, end, has_sentinel);
        }
    }

    pub(super) fn note_roles(&mut self, program: &Program) {
        let mut commands = Vec::new();
        each_command(&program.commands, &mut |command| commands.push(command));

        // `computed` leads from a variable to its operands; `forced` also to its lower limits.
        let mut computed = vec![0; program.names.len()];
        let mut forced = computed.clone();
        let mut limited = computed.clone();
        let (mut counts, mut scales) = (0, 0);
        for command in &commands {
            let rules = self.of(command).rules.iter();
            let ruled =
                vars_of(rules.filter(|rule| !rule.is_scarce && rule.force != Force::Steering));
            match (&command.kind, command.target()) {
                (Kind::Read(read), Some(place)) => {
                    forced[place.var] |= read.lower_vars() | ruled;
                    limited[place.var] |= command.uses() | ruled;
                }
                (_, Some(place)) => {
                    for table in [&mut computed, &mut forced, &mut limited] {
                        table[place.var] |= command.uses() & !PEEK;
                    }
                }
                _ => {}
            }
            counts |= self.counted_by(command);
            if let Kind::Loop(repeat) = &command.kind {
                let upper_limits = |inner: &Command| inner.read().map_or(0, Read::upper_vars);
                scales |= gather(&repeat.body, upper_limits) & !assigned(&repeat.body);
            }
        }
        let sizes = closure(counts, &forced);
        let scales = closure(scales, &computed) | closure(sizes, &limited);
        let summed = (0..computed.len()).filter(|&var| sizes & bit(var) != 0);
        let summed = summed.fold(0, |vars, var| vars | computed[var]);
        self.shaping = sizes | scales;

        for command in &commands {
            let (own, notes) = (command.assigns(), &mut self.notes[command.id]);
            let is_element = command.target().is_some_and(|to| !to.index.is_empty());
            let is_stored = own & summed != 0 || is_element;
            let is_open = matches!(command.kind, Kind::Loop(_)) && command.uses() & PEEK != 0;
            notes.role = match command.read().map(|read| &read.shape) {
                Some(Shape::Int(..)) if own & sizes != 0 && is_stored => Role::StoredSize,
                Some(Shape::Int(..)) if own & sizes != 0 => Role::Size,
                Some(Shape::Int(..)) if own & scales != 0 => Role::Scale,
                Some(Shape::Regex(_, Some(known)))
                    if known.is_word || known.root.shortest == known.root.longest =>
                {
                    Role::Value
                }
                Some(Shape::Regex(..)) => Role::Size,
                _ if is_open || notes.has_sentinel => Role::Size,
                _ => Role::Value,
            };
            if matches!(notes.role, Role::Size | Role::StoredSize) {
                let limits = command.uses() | vars_of(&notes.rules);
                self.sizers.push((command.id, closure(limits, &computed)));
            }
            let is_own = |vars| closure(vars, &computed) & own != 0;
            notes.trend = (command.read()).and_then(|read| trend(read, &notes.rules, is_own));
        }
        for command in &commands {
            let next = self.sizers.partition_point(|&(id, _)| id <= command.id);
            let notes = &mut self.notes[command.id];
            notes.is_elastic = self.sizers.get(next).is_some_and(|&(id, _)| id < notes.end);
        }
    }

    /// The variables that directly decide how much this command reads.
    fn counted_by(&self, command: &Command) -> VarSet {
        let notes = self.of(command);
        match &command.kind {
            Kind::Loop(repeat) => match &repeat.control {
                Control::Count(count) => count.vars(),
                Control::While(test) if test.peeks() => vars_of(&notes.rules),
                Control::While(test) if reads_input(&repeat.body) => test.vars() & !notes.draws,
                Control::While(_) => 0,
            },
            _ => vars_of(notes.rules.iter().filter(|rule| rule.is_on_length)),
        }
    }
}

/// `is_own` tells whether variables derive from earlier values of the same read.
fn trend(read: &Read, rules: &[Rule], is_own: impl Fn(VarSet) -> bool) -> Option<Trend> {
    let (mut rises, mut falls) = (is_own(read.lower_vars()), is_own(read.upper_vars()));
    let is_plain = |rule: &&Rule| !rule.accumulates && !rule.is_scarce;
    for rule in rules.iter().filter(is_plain) {
        rule.test.each_leaf(true, &mut |leaf, positive| {
            let Test::Compare(relation, left, right) = leaf else {
                return;
            };
            let relation = relation.being(positive);
            let (relation, other) = match (left.has_hole(), right.has_hole()) {
                (true, false) => (relation, right),
                (false, true) => (relation.mirrored(), left),
                _ => return,
            };
            if is_own(other.vars()) {
                rises |= matches!(relation, Relation::Greater | Relation::AtLeast);
                falls |= matches!(relation, Relation::Less | Relation::AtMost);
            }
        });
    }
    (rises != falls).then_some(if rises { Trend::Rising } else { Trend::Falling })
}
