//! A trace as a record of choices, and an edit of that record as reads to play back.

use std::rc::Rc;
use std::sync::Arc;

use banrye_choices::pattern::Pattern;
use banrye_choices::{Choice, Domain, Edit, Event, Int, Record, SpanEnd, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::laws::{Formula, Laws, Role};
use crate::outline::Outline;
use crate::trace::{Read, Site, Trace};

/// A record on its way from the worker.
#[derive(Default, Serialize, Deserialize)]
pub struct Script {
    patterns: Vec<Pattern>,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
enum Step {
    /// With the choice that governs it.
    Choose(Site, Value, Among, Option<usize>),
    /// With the choices that count it, if any do.
    Open(Site, Option<Vec<usize>>),
    Iteration,
    Close,
}

/// A [`Domain`] that names its pattern by its place, so that each is sent only once.
#[derive(Serialize, Deserialize)]
enum Among {
    Numbers(i64, i64),
    /// With whether the length is set.
    Texts(usize, bool),
}

impl Script {
    pub(crate) fn of(trace: &Trace, laws: &Laws) -> Script {
        let (outline, mut script) = (Outline::of(&trace.reads), Script::default());
        let mut latest = FxHashMap::<Site, usize>::default();
        let mut patterns = FxHashMap::default();
        let (mut loops, mut open) = (outline.loops.iter().peekable(), Vec::<&[usize]>::new());
        for (at, read) in trace.reads.iter().enumerate() {
            // The choices that a formula draws on, if it gives this number.
            let origins = |formula: Option<Formula>, number: i64| -> Option<Vec<usize>> {
                let value = |site| Some(trace.reads[*latest.get(&site)?].value.measure());
                let formula = formula.filter(|formula| formula.value(value) == Some(number))?;
                Some(formula.sites().iter().map(|site| latest[site]).collect())
            };
            let (site, own, measure) = (read.site, laws.of(read.site), read.value.measure());
            if let Some(new) = loops.next_if(|new| new.bounds[0] == at) {
                let opening = Step::Open(site, origins(own.count, new.count() as i64));
                script.steps.extend([opening, Step::Iteration]);
                open.push(&new.bounds[1..]);
            }
            let governor = |formula, number| origins(formula, number)?.pop();
            let (among, governor) = match &read.pattern {
                Some(pattern) => {
                    let nth = *patterns.entry(Rc::as_ptr(pattern)).or_insert_with(|| {
                        let mut pattern = Pattern::clone(pattern);
                        pattern.alphabet.retain(|byte| own.allows(byte));
                        script.patterns.push(pattern);
                        script.patterns.len() - 1
                    });
                    let governor = governor(own.length, measure);
                    let has_set_length = governor.is_some() || read.lo == read.hi;
                    (Among::Texts(nth, has_set_length), governor)
                }
                None if read.is_question() => (Among::Numbers(measure, measure), None),
                None => {
                    let is_label = outline.homes[at].is_some() || own.role != Role::Size;
                    let governor = governor(own.limit, read.hi).filter(|_| is_label);
                    (Among::Numbers(read.lo, read.hi.max(read.lo)), governor)
                }
            };
            let choice = Step::Choose(site, read.value.clone(), among, governor);
            script.steps.push(choice);
            latest.insert(site, at);
            while let Some(bounds) = open.last_mut().filter(|bounds| bounds[0] == at + 1) {
                *bounds = &bounds[1..];
                let closed = open.pop_if(|bounds| bounds.is_empty());
                script
                    .steps
                    .push(closed.map_or(Step::Iteration, |_| Step::Close));
            }
        }
        script
    }

    pub fn record(self) -> Record {
        let patterns: Vec<Arc<Pattern>> = self.patterns.into_iter().map(Arc::new).collect();
        let domain = |among| match among {
            Among::Numbers(lo, hi) => Domain::Int(Int::Small(lo), Int::Small(hi)),
            Among::Texts(nth, has_set_length) => Domain::Text {
                strings: patterns[nth].clone(),
                has_set_length,
            },
        };
        let mut record = Record::default();
        for step in self.steps {
            match step {
                Step::Choose(site, value, among, governor) => {
                    let choice = record.push(Choice {
                        site,
                        value,
                        domain: domain(among),
                        bytes: 0..0,
                        variable: None,
                    });
                    governor.inspect(|&governor| record.govern(governor, choice));
                }
                Step::Open(site, Some(counts)) => record.open_span(site, SpanEnd::Counted, counts),
                Step::Open(site, None) => record.open_span(site, SpanEnd::Open, Vec::new()),
                Step::Iteration => record.start_iteration(),
                Step::Close => record.close_span(),
            }
        }
        record
    }
}

/// The reads that are left after an edit, with their new values.
pub fn edited(trace: &Trace, record: &Record, edit: &Edit, laws: &Laws) -> Vec<Read> {
    let mut player = Player {
        trace,
        record,
        edit,
        laws,
        latest: FxHashMap::default(),
        reads: Vec::new(),
    };
    player.play(0..record.events.len());
    player.reads
}

struct Player<'a> {
    trace: &'a Trace,
    record: &'a Record,
    edit: &'a Edit,
    laws: &'a Laws,
    latest: FxHashMap<Site, i64>,
    reads: Vec<Read>,
}

impl Player<'_> {
    fn evaluate(&self, formula: Option<Formula>) -> Option<usize> {
        usize::try_from(formula?.value(|site| self.latest.get(&site).copied())?).ok()
    }

    fn play(&mut self, mut events: std::ops::Range<usize>) {
        while let Some(event) = events.next() {
            match self.record.events[event] {
                Event::Choice(choice) => self.choose(choice),
                Event::Span(index) => {
                    let span = &self.record.spans[index];
                    let count = self.evaluate(self.laws.of(span.site).count);
                    let count = count.filter(|_| span.end == SpanEnd::Counted);
                    let kept = self.edit.kept_iterations(self.record, index, count);
                    for kept in kept.into_iter().take(count.unwrap_or(usize::MAX)) {
                        self.play(span.events(kept..kept + 1));
                    }
                    events.start = span.events(0..span.iterations()).end;
                }
                Event::Branch(..) => {}
            }
        }
    }

    fn choose(&mut self, choice: usize) {
        let mut read = self.trace.reads[choice].clone();
        let length = self.evaluate(self.laws.of(read.site).length);
        let shortened = length.and_then(|length| self.edit.shortened(self.record, choice, length));
        read.value = shortened.map_or(self.edit.value(self.record, choice).clone(), Value::from);
        self.latest.insert(read.site, read.value.measure());
        self.reads.push(read);
    }
}
