//! Puts the iterations of a loop in order, so that equivalent failures end up as the same text.

use std::rc::Rc;

use super::Pass;
use super::edit::Edit;
use super::trace::Trace;

/// Exchanges neighbouring iterations of the same shape where the later one sorts first.
pub fn pass<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let items = trace
        .runs
        .iter()
        .map(|run| run.len().saturating_sub(1))
        .enumerate();
    super::pass(trace, items, |trace, &run, at| {
        let [first, second] = [at, at + 1].map(|at| trace.runs[run].tokens(at..at + 1));
        let command = |token: usize| trace.tokens[token].command.id;
        let text = |token| trace.text(token);
        let is_alike = first.clone().map(command).eq(second.clone().map(command));
        if !is_alike || first.clone().map(text).le(second.clone().map(text)) {
            return None;
        }
        let value = |token: usize| trace.tokens[token].value.clone();
        Edit::of(
            trace,
            first
                .zip(second)
                .flat_map(|(a, b)| [(a, value(b)), (b, value(a))]),
        )
    })
}
