//! A trace as a record of choices, and an edit of that record as reads to play back.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use banrye_choices::{Choice, Domain, Edit, Event, Int, Record, SpanEnd};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::laws::{Formula, Laws};
use crate::outline::Outline;
use crate::pattern::Pattern;
use crate::trace::{Read, Site, Trace, Value};

/// A record on its way from the worker.
#[derive(Default, Serialize, Deserialize)]
pub struct Script {
    patterns: Vec<Pattern>,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Number {
        site: Site,
        value: i64,
        lo: i64,
        hi: i64,
        governor: Option<usize>,
    },
    Text {
        site: Site,
        text: Rc<[u8]>,
        pattern: usize,
        governor: Option<usize>,
        has_set_length: bool,
    },
    Open {
        site: Site,
        origins: Option<Vec<usize>>,
    },
    Iteration,
    Close,
}

impl Script {
    pub(crate) fn of(trace: &Trace, laws: &Laws) -> Script {
        let (outline, mut script) = (Outline::of(&trace.reads), Script::default());
        let (mut latest, mut patterns) =
            (FxHashMap::<Site, usize>::default(), FxHashMap::default());
        let (mut loops, mut open) = (outline.loops.iter().peekable(), Vec::<&[usize]>::new());
        for at in 0..=trace.reads.len() {
            while let Some(bounds) = open.last_mut().filter(|bounds| bounds[0] == at) {
                *bounds = &bounds[1..];
                script.steps.push(if bounds.is_empty() {
                    Step::Close
                } else {
                    Step::Iteration
                });
                open.pop_if(|bounds| bounds.is_empty());
            }
            let Some(read) = trace.reads.get(at) else {
                break;
            };
            // The choices that a formula draws on, if it gives this number.
            let origins = |formula: Option<Formula>, number: i64| {
                let holds = formula?
                    .value(|site| Some(trace.reads[*latest.get(&site)?].value.measure()))
                    == Some(number);
                formula?
                    .sites()
                    .iter()
                    .map(|site| latest.get(site).copied())
                    .collect::<Option<Vec<_>>>()
                    .filter(|_| holds)
            };
            let (site, own) = (read.site, laws.of(read.site));
            if let Some(new) = loops.next_if(|new| new.bounds[0] == at) {
                script.steps.extend([
                    Step::Open {
                        site,
                        origins: origins(own.count, new.count() as i64),
                    },
                    Step::Iteration,
                ]);
                open.push(&new.bounds[1..]);
            }
            let governor = |formula, number| origins(formula, number)?.pop();
            script.steps.push(match (&read.value, &read.pattern) {
                (Value::Text(text), Some(pattern)) => {
                    let governor = governor(own.length, text.len() as i64);
                    let pattern = *patterns.entry(Rc::as_ptr(pattern)).or_insert_with(|| {
                        let mut pattern = Pattern::clone(pattern);
                        pattern.alphabet.retain(|byte| {
                            own.alphabet
                                .as_ref()
                                .is_none_or(|allowed| allowed.contains(byte))
                        });
                        script.patterns.push(pattern);
                        script.patterns.len() - 1
                    });
                    Step::Text {
                        site,
                        text: text.clone(),
                        pattern,
                        governor,
                        has_set_length: governor.is_some() || read.lo == read.hi,
                    }
                }
                (value, _) if read.is_question() => Step::Number {
                    site,
                    value: value.measure(),
                    lo: value.measure(),
                    hi: value.measure(),
                    governor: None,
                },
                (value, _) => {
                    let governor = governor(own.limit, read.hi).filter(|_| {
                        outline.homes[at].is_some() || own.role != crate::laws::Role::Size
                    });
                    Step::Number {
                        site,
                        value: value.measure(),
                        lo: read.lo,
                        hi: read.hi.max(read.lo),
                        governor,
                    }
                }
            });
            latest.insert(site, at);
        }
        script
    }

    pub fn record(self) -> Record {
        let patterns: Vec<Arc<Pattern>> = self.patterns.into_iter().map(Arc::new).collect();
        let mut record = Record::default();
        for step in self.steps {
            let (site, value, domain, governor) = match step {
                Step::Number {
                    site,
                    value,
                    lo,
                    hi,
                    governor,
                } => (
                    site,
                    Int::Small(value).into(),
                    Domain::Int(Int::Small(lo), Int::Small(hi)),
                    governor,
                ),
                Step::Text {
                    site,
                    text,
                    pattern,
                    governor,
                    has_set_length,
                } => (
                    site,
                    text[..].into(),
                    Domain::Text {
                        strings: patterns[pattern].clone(),
                        has_set_length,
                    },
                    governor,
                ),
                Step::Open { site, origins } => {
                    record.open_span(
                        site,
                        if origins.is_some() {
                            SpanEnd::Counted
                        } else {
                            SpanEnd::Open
                        },
                        origins.unwrap_or_default(),
                    );
                    continue;
                }
                Step::Iteration => {
                    record.start_iteration();
                    continue;
                }
                Step::Close => {
                    record.close_span();
                    continue;
                }
            };
            let choice = record.push(Choice {
                site,
                value,
                domain,
                bytes: 0..0,
                variable: None,
            });
            governor
                .into_iter()
                .for_each(|governor| record.govern(governor, choice));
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
        latest: BTreeMap::new(),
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
    latest: BTreeMap<Site, i64>,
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
                    let count = self
                        .evaluate(self.laws.of(span.site).count)
                        .filter(|_| span.end == SpanEnd::Counted);
                    for kept in self
                        .edit
                        .kept_iterations(self.record, index, count)
                        .into_iter()
                        .take(count.unwrap_or(usize::MAX))
                    {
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
        read.value = match self.edit.value(self.record, choice) {
            banrye_choices::Value::Text(text) => {
                let shortened = self
                    .evaluate(self.laws.of(read.site).length)
                    .and_then(|length| self.edit.shortened(self.record, choice, length));
                shortened.unwrap_or_else(|| text.to_vec()).into()
            }
            banrye_choices::Value::Int(Int::Small(value)) => Value::Int(*value),
            _ => read.value,
        };
        self.latest.insert(read.site, read.value.measure());
        self.reads.push(read);
    }
}
