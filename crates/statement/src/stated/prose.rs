//! A format in words: "the second line contains N integers". Each line may be taken in several ways.

use super::{Builder, DOUBT};
use crate::expr::Expr;
use crate::layout::{Count, Item};
use crate::limits::description::{Line, Repeat, Thing};
use crate::limits::term::Head;

/// What it costs to leave aside what a sentence seemed to say of a line's values,
const MISREAD: f64 = 1.5;
/// and to leave aside the whole line.
const NO_LINE: f64 = 2.0;
const MOST_UNNAMED: usize = 3;

impl Builder<'_> {
    pub(super) fn prose(&mut self) -> Option<Vec<Item>> {
        let lines = &self.limits.description.lines;
        let first = lines.first()?;
        let described = Vec::from_iter(
            lines
                .iter()
                .enumerate()
                .map(|(nth, line)| self.described(nth, line)),
        );
        self.line = None;
        let opening = lines.iter().position(|line| line.opens_tests);
        let is_counted = first.counts_tests && first.things.len() <= 1;
        let start = if is_counted { 1 } else { opening.unwrap_or(0) };
        let whole = [&described[..], &[Item::Hole(self.layout.new_id())]].concat();
        let mut tests_from = |start: usize| {
            let body = [&described[start..], &[Item::Hole(self.layout.new_id())]].concat();
            [&described[..start], &[self.repeated(None, None, body)]].concat()
        };
        let tests = tests_from(start);
        // A story may have its own word for the tests.
        let may_be_counted = start == 0 && first.things.len() == 1 && lines.len() > 2;
        let unnamed = may_be_counted.then(|| (DOUBT, tests_from(1)));
        // "The next T lines" needs no loop around it.
        let are_lines = lines
            .get(start)
            .is_some_and(|line| line.repeat != Repeat::Once)
            && lines.len() == start + 1;
        let are_tests = (opening.is_some() || is_counted) && !are_lines;
        let [once, repeatedly] = if are_tests {
            [DOUBT, 0.0]
        } else {
            [0.0, DOUBT]
        };
        let options = [(once, whole), (repeatedly, tests)]
            .into_iter()
            .chain(unnamed);
        Some(vec![self.either(options.collect())])
    }

    fn described(&mut self, nth: usize, line: &Line) -> Item {
        self.line = Some(nth);
        let count = match &line.repeat {
            Repeat::Times(count) => self.value(count),
            _ => None,
        };
        let end = |items: Vec<Item>| [items, vec![Item::LineEnd]].concat();
        let only = Some(&line.things[..])
            .filter(|things| things.len() == 1)
            .map(|things| &things[0]);
        let rest = end(vec![Item::Rest(
            self.field(only.and_then(|thing| thing.name.as_ref())),
        )]);
        let mut options = vec![(
            if line.things.is_empty() { 0.0 } else { MISREAD },
            rest.clone(),
        )];
        let forms = &self.limits.forms;
        let commands = (line.repeat != Repeat::Once)
            .then(|| self.commands(forms))
            .flatten();
        options.extend(commands.map(|items| (0.0, items)));
        // Unlike the parts of a rest, these can be the counts of later lines.
        for width in
            (1..=MOST_UNNAMED).filter(|_| line.things.is_empty() && line.repeat == Repeat::Once)
        {
            options.push((
                0.3 * width as f64,
                end((0..width).map(|_| Item::Field(self.field(None))).collect()),
            ));
        }
        if !line.things.is_empty() {
            let things = line
                .things
                .iter()
                .flat_map(|thing| self.thing(thing))
                .collect();
            options.push((0.0, end(things)));
        }
        let body = self.either(options);
        let mut options = vec![(NO_LINE, Vec::new())];
        if line.repeat == Repeat::Once {
            options.push((0.0, vec![body.clone()]));
            options.push((MISREAD, vec![self.repeated(None, None, vec![body])]));
        } else {
            options.push((
                0.0,
                vec![self.repeated(count.clone(), None, vec![body.clone()])],
            ));
            // Lines that nothing counts or ends are always as many as in the samples.
            let all = self.samples[0]
                .lines
                .len()
                .saturating_sub(self.limits.description.lines.len() - 1);
            if count.is_none() && !self.limits.description.has_open_end {
                options.push((
                    2.5,
                    vec![Item::Loop(
                        self.layout.new_id(),
                        Count::Of(Expr::of(all as i64)),
                        vec![body.clone()],
                    )],
                ));
            }
            options.push((MISREAD, vec![body]));
        }
        // "N integers follow" may be one to a line.
        if let Some(thing) = only.filter(|thing| self.length(thing).is_some()) {
            let (length, value) = (self.length(thing), self.field(thing.name.as_ref()));
            options.push((
                0.5,
                vec![self.repeated(length, None, end(vec![Item::Field(value)]))],
            ));
        }
        self.either(options)
    }

    fn length(&self, thing: &Thing) -> Option<Expr> {
        let mut indices = thing.name.iter().flat_map(|name| &name.parts);
        let run = indices.rfind(|index| index.head == Head::Run);
        run.and_then(|run| self.count_of(run))
            .or_else(|| self.value(thing.count.as_ref()?))
    }

    fn thing(&mut self, thing: &Thing) -> Vec<Item> {
        let (name, length) = (thing.name.as_ref(), self.length(thing));
        let run = name.and_then(|name| name.parts.iter().rfind(|index| index.head == Head::Run));
        match length.as_ref().and_then(|length| length.integer()) {
            _ if run.is_none() && thing.count.is_none() => vec![Item::Field(self.field(name))],
            Some(count @ 0..=4) if name.is_none() => {
                (0..count).map(|_| Item::Field(self.field(None))).collect()
            }
            _ => {
                let options = self.row(name, length, run.and_then(|run| run.parts.first()), 0.5);
                vec![self.either(options)]
            }
        }
    }
}
