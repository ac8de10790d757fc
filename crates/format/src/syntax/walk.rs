//! Questions about the syntax tree, and substitution in it.

use super::{Command, Control, Expr, Kind, Place, Read, Shape, Test, Var};
use crate::limits;

/// A set of variables, one bit each.
pub type VarSet = u128;

/// Stands in a [`VarSet`] for the next byte of input, which `MATCH` and `ISEOF` look at.
pub const PEEK: VarSet = 1 << limits::VARIABLES;

pub fn bit(var: Var) -> VarSet {
    1 << var
}

/// Visits every command in source order.
pub fn each_command<'a>(block: &'a [Command], visit: &mut impl FnMut(&'a Command)) {
    for command in block {
        visit(command);
        for inner in command.blocks() {
            each_command(inner, visit);
        }
    }
}

/// The sets of all the commands of a block, at any depth, joined.
pub fn gather(block: &[Command], of: impl Fn(&Command) -> VarSet) -> VarSet {
    let mut vars = 0;
    each_command(block, &mut |command| vars |= of(command));
    vars
}

impl Command {
    pub fn blocks(&self) -> [&[Command]; 2] {
        match &self.kind {
            Kind::Loop(repeat) => [&repeat.separator, &repeat.body],
            Kind::If(_, then, otherwise) => [then, otherwise],
            _ => [&[], &[]],
        }
    }

    pub fn read(&self) -> Option<&Read> {
        match &self.kind {
            Kind::Read(read) => Some(read),
            _ => None,
        }
    }

    /// The variable of its [`target`](Self::target), if any.
    pub fn assigns(&self) -> VarSet {
        self.target().map_or(0, |place| bit(place.var))
    }

    /// The place that this command itself assigns.
    pub fn target(&self) -> Option<&Place> {
        match &self.kind {
            Kind::Read(read) => read.target.as_ref(),
            Kind::Set(place, _) => Some(place),
            Kind::Loop(repeat) => repeat.counter.as_ref(),
            _ => None,
        }
    }

    /// The variables that this command itself uses, apart from the indices of its target.
    pub fn uses(&self) -> VarSet {
        match &self.kind {
            Kind::Literal(expr) | Kind::Set(_, expr) => expr.vars(),
            Kind::Eof | Kind::Unset(_) => 0,
            Kind::Read(read) => read.lower_vars() | read.upper_vars(),
            Kind::Assert(test, _) | Kind::If(test, ..) => test.vars(),
            Kind::Loop(repeat) => match &repeat.control {
                Control::Count(count) => count.vars(),
                Control::While(test) => test.vars(),
            },
        }
    }
}

impl Read {
    pub fn lower_vars(&self) -> VarSet {
        match &self.shape {
            Shape::Int(lo, _) => lo.vars(),
            Shape::Float(float) => float.lo.vars(),
            Shape::Regex(source, _) => source.vars(),
        }
    }

    pub fn upper_vars(&self) -> VarSet {
        match &self.shape {
            Shape::Int(_, hi) => hi.vars(),
            Shape::Float(float) => float.hi.vars(),
            Shape::Regex(..) => 0,
        }
    }
}

impl Expr {
    /// Visits this expression and all inside it, left to right.
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Expr::Constant(_) | Expr::Hole => {}
            Expr::Load(place) => place.index.iter().for_each(|index| index.each(visit)),
            Expr::Negate(inner) | Expr::Length(inner) => inner.each(visit),
            Expr::Binary(_, left, right) => {
                left.each(visit);
                right.each(visit);
            }
        }
    }

    pub fn count(&self, is_wanted: impl Fn(&Expr) -> bool) -> usize {
        let mut count = 0;
        self.each(&mut |expr| count += usize::from(is_wanted(expr)));
        count
    }

    pub fn has_hole(&self) -> bool {
        match self {
            Expr::Hole => true,
            Expr::Constant(_) => false,
            Expr::Load(place) => place.index.iter().any(Expr::has_hole),
            Expr::Negate(inner) | Expr::Length(inner) => inner.has_hole(),
            Expr::Binary(_, left, right) => left.has_hole() || right.has_hole(),
        }
    }

    pub fn loads(&self, place: &Place) -> bool {
        matches!(self, Expr::Load(loaded) if loaded == place)
    }

    pub fn vars(&self) -> VarSet {
        let mut vars = 0;
        self.each(&mut |expr| vars |= expr.own_var());
        vars
    }

    fn own_var(&self) -> VarSet {
        match self {
            Expr::Load(place) => bit(place.var),
            _ => 0,
        }
    }

    fn replace(&mut self, place: &Place, with: &Expr) {
        match self {
            Expr::Load(loaded) if loaded == place => *self = with.clone(),
            Expr::Constant(_) | Expr::Hole => {}
            Expr::Load(other) => (other.index.iter_mut()).for_each(|at| at.replace(place, with)),
            Expr::Negate(inner) | Expr::Length(inner) => inner.replace(place, with),
            Expr::Binary(_, left, right) => {
                left.replace(place, with);
                right.replace(place, with);
            }
        }
    }
}

impl Test {
    /// Visits the tests that `!`, `&&` and `||` join, each with whether it counts unnegated.
    pub fn each_leaf<'a>(&'a self, positive: bool, visit: &mut impl FnMut(&'a Test, bool)) {
        match self {
            Test::Not(inner) => inner.each_leaf(!positive, visit),
            Test::And(left, right) | Test::Or(left, right) => {
                left.each_leaf(positive, visit);
                right.each_leaf(positive, visit);
            }
            leaf => visit(leaf, positive),
        }
    }

    pub fn each_expr<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.each_leaf(true, &mut |leaf, _| match leaf {
            Test::Compare(_, left, right) => {
                left.each(visit);
                right.each(visit);
            }
            Test::Match(expr) | Test::InArray(expr, _) => expr.each(visit),
            Test::Fresh(_, tuple) => tuple.iter().for_each(|expr| expr.each(visit)),
            _ => {}
        });
    }

    pub fn count(&self, is_wanted: impl Fn(&Expr) -> bool) -> usize {
        let mut count = 0;
        self.each_expr(&mut |expr| count += usize::from(is_wanted(expr)));
        count
    }

    pub fn has_hole(&self) -> bool {
        self.count(|expr| matches!(expr, Expr::Hole)) > 0
    }

    /// The arrays that are used as a whole, and [`PEEK`] if the test looks at the input.
    pub fn whole_vars(&self) -> VarSet {
        let mut vars = 0;
        self.each_leaf(true, &mut |leaf, _| match leaf {
            Test::Match(_) | Test::IsEof => vars |= PEEK,
            Test::Unique(arrays) => arrays.iter().for_each(|&array| vars |= bit(array)),
            Test::InArray(_, array) => vars |= bit(*array),
            _ => {}
        });
        vars
    }

    pub fn vars(&self) -> VarSet {
        let mut vars = self.whole_vars();
        self.each_expr(&mut |expr| vars |= expr.own_var());
        vars
    }

    pub fn peeks(&self) -> bool {
        self.whole_vars() & PEEK != 0
    }

    /// Puts `with` wherever `place` is loaded.
    pub fn replace(&mut self, place: &Place, with: &Expr) {
        match self {
            Test::Not(inner) => inner.replace(place, with),
            Test::And(left, right) | Test::Or(left, right) => {
                left.replace(place, with);
                right.replace(place, with);
            }
            Test::Compare(_, left, right) => {
                left.replace(place, with);
                right.replace(place, with);
            }
            Test::Match(expr) | Test::InArray(expr, _) => expr.replace(place, with),
            Test::Fresh(_, tuple) => tuple.iter_mut().for_each(|expr| expr.replace(place, with)),
            Test::IsEof | Test::Unique(_) | Test::Stopping(_) => {}
        }
    }

    /// This test if `wanted`, and otherwise its negation.
    pub fn being(&self, wanted: bool) -> Test {
        match wanted {
            true => self.clone(),
            false => Test::Not(Box::new(self.clone())),
        }
    }

    pub fn or(self, other: Test) -> Test {
        Test::Or(Box::new(self), Box::new(other))
    }

    /// The tests that must all hold for this one to come out as `wanted`.
    pub fn conjuncts(&self, wanted: bool) -> Vec<Test> {
        match (self, wanted) {
            (Test::Not(inner), _) => inner.conjuncts(!wanted),
            (Test::And(left, right), true) | (Test::Or(left, right), false) => {
                [left.conjuncts(wanted), right.conjuncts(wanted)].concat()
            }
            _ => vec![self.being(wanted)],
        }
    }
}
