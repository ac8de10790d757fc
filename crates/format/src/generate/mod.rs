//! Writes an input by running the format and choosing each value that it would read.

mod attempts;
mod blocks;
mod edges;
mod estimate;
mod integers;
mod loops;
mod narrow;
mod promise;
mod reads;
mod sizes;

use banrye_choices::style::{Habit, Progress, Style};
use banrye_choices::{Draw, Fill};
use rustc_hash::FxHashMap;

use crate::error::{EvalError, FormatError};
use crate::machine::Machine;
use crate::number::Int;
use crate::plan::{Plan, Rule};
use crate::syntax::{Command, PEEK, Spot, VarSet};
pub use attempts::generate;
use blocks::Mark;

use promise::Promise;

/// A dead end.
struct Stuck {
    error: FormatError,
    /// The variables whose values might be the cause.
    blame: VarSet,
    /// Whether the cause is now ruled out, so that a retry is sure to be progress.
    is_learnt: bool,
}

type Outcome<T = ()> = Result<T, Box<Stuck>>;

/// One attempt at a case.
struct Generator<'a, 'd> {
    plan: &'a Plan,
    machine: Machine<'a>,
    draw: &'a mut Draw<'d>,
    out: Vec<u8>,
    promise: Promise,
    /// Whether to follow the plan's rules. Some attempts do not, in case the plan misjudged.
    heeds_rules: bool,

    fill: Fill,
    budget: f64,
    /// Under `Fill::Edge`, the command that goes to its limit and the variables that limit it.
    edge: Option<(usize, VarSet)>,
    /// Output earns further steps only up to this length, which the budget sets.
    earning_bytes: usize,
    /// Values written so far.
    spent: f64,
    /// What `spent` may reach by the end of the current scope: an iteration, or the whole case.
    limit: f64,
    /// The commands still to run in each open block, outermost first.
    rest: Vec<&'a [Command]>,
    /// The first entry of `rest` that belongs to the current scope.
    scope: usize,
    loops: Vec<Progress>,

    common_style: Style,
    styles: Vec<Option<Style>>,

    /// The points to retry from in each open block, with the position of their command.
    marks: Vec<(usize, Mark)>,
    /// Whether the next read is a retry, and should not repeat its style's mistake.
    is_retrying: bool,
    /// A loop that got stuck, and the iterations that it had managed.
    ceiling: Option<(usize, usize)>,
    /// Steps that were taken back.
    wasted: u64,
    /// The tuples entered in `machine.taken`, in order.
    claimed: Vec<(usize, u64)>,
    /// For a scarce value that is used up, a higher one to try instead.
    used_up: FxHashMap<u64, Int>,
    /// The last value of each scarce read.
    latest: FxHashMap<usize, Int>,
    /// For some reads, by id, a value for each iteration of their loop.
    proposals: Vec<Vec<Int>>,
    /// The last integer that was written.
    previous: Int,
    is_a_later_attempt: bool,
}

impl<'a> Generator<'a, '_> {
    fn rules(&self, command: &Command) -> &'a [Rule] {
        let rules = &self.plan.of(command).rules;
        if self.heeds_rules { rules } else { &[] }
    }

    #[inline]
    fn style(&mut self, command: &Command) -> Style {
        *self.styles[command.id].get_or_insert_with(|| self.common_style.for_site(self.draw))
    }

    /// The progress of the innermost loop.
    fn progress(&self) -> Option<Progress> {
        self.loops.last().copied()
    }

    #[cold]
    fn stuck(&mut self, spot: Spot, reason: &str, vars: VarSet) -> Box<Stuck> {
        self.machine.fuel.used += 80;
        let error = FormatError::new(spot, format!("cannot satisfy the format: {reason}"));
        Box::new(Stuck {
            error,
            blame: self.plan.behind(vars),
            is_learnt: false,
        })
    }

    #[cold]
    fn failed(&mut self, command: &Command, error: &EvalError) -> Box<Stuck> {
        self.stuck(command.spot, &error.to_string(), command.uses())
    }

    #[cold]
    fn broken_promise(&mut self, command: &Command) -> Box<Stuck> {
        let reason = "an earlier MATCH or ISEOF rules this out";
        self.stuck(command.spot, reason, PEEK)
    }
}

/// Why a command could not be generated, before an error is tied to its place.
enum Setback {
    Error(EvalError),
    Stuck(Box<Stuck>),
}

impl From<EvalError> for Setback {
    fn from(error: EvalError) -> Self {
        Setback::Error(error)
    }
}

impl From<Box<Stuck>> for Setback {
    fn from(stuck: Box<Stuck>) -> Self {
        Setback::Stuck(stuck)
    }
}
