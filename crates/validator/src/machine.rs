//! Runs the validator forwards over a text, or backwards from a source of values.

use std::rc::Rc;

use banrye_choices::pattern::Pattern;
use rustc_hash::FxHashMap;

use crate::library::{Call, Ending, Kind, Library, Run};
use crate::reader::Reader;
use crate::real::{Grid, Wanted};
use crate::testlib::{self, MALFORMED};
use crate::trace::{Read, Site, Trace};
use crate::writer::{Source, Writer};

/// Work is counted in comparisons of the validator, each a few nanoseconds.
pub const WORK_PER_VALUE: u64 = 25;
const WORK_PER_RUN: u64 = 600;
/// What the runtime's clock takes to notice a loop that compares nothing.
const WORK_PER_STALL: u64 = 60_000_000;

const MOST_MATCHERS: usize = 100;

#[derive(Default)]
pub struct SiteInfo {
    pub place: u64,
    pub line: usize,
    pub name: String,
    /// The latest real that was asked for here.
    pub real: Option<(Wanted, Grid)>,
    pattern: Option<Rc<Pattern>>,
    /// Whether no empty text is to be written here, though the validator may take one.
    pub is_filled: bool,
}

/// The places where the validator reads, in the order in which they were first met.
#[derive(Default)]
pub struct Sites {
    by_place: FxHashMap<u64, Site>,
    pub all: Vec<SiteInfo>,
    /// Those that texts are matched with, by their source.
    matchers: FxHashMap<Vec<u8>, Option<Rc<Pattern>>>,
}

impl Sites {
    /// Answers `pattern::matches`, which reads nothing. False if the pattern is malformed.
    pub fn answer_match(&mut self, call: &mut Call, trace: &mut Trace) -> bool {
        let split = call.text().split_at_checked(call.lo as usize);
        let (source, text) = split.unwrap_or_default();
        let known = self.matchers.get(source).cloned();
        let Some(pattern) = known.unwrap_or_else(|| {
            let pattern = testlib::parse(source, b"\r\n").map(Rc::new);
            if self.matchers.len() < MOST_MATCHERS {
                self.matchers.insert(source.to_vec(), pattern.clone());
            }
            pattern
        }) else {
            trace.fail_call(call, || MALFORMED.into());
            return false;
        };
        let is_match = testlib::matches(&pattern, text);
        if !is_match {
            trace.note_miss(text, pattern);
        }
        call.number = is_match.into();
        true
    }

    /// What a call asks for, with no value yet. `None` if its pattern is malformed.
    pub fn describe(&mut self, call: &Call, row: u32) -> Option<Read> {
        let site = *self.by_place.entry(call.place).or_insert_with(|| {
            self.all.push(SiteInfo {
                place: call.place,
                line: call.line as usize,
                name: call.name(),
                ..SiteInfo::default()
            });
            self.all.len() - 1
        });
        let mut read = Read {
            site,
            row,
            kind: call.kind,
            value: 0.into(),
            lo: call.lo,
            hi: call.hi,
            decimals: 0,
            pattern: None,
        };
        let (source, blanks): (&[u8], &[u8]) = match call.kind {
            Kind::Token => (call.text(), b" \t\r\n"),
            Kind::Line => (call.text(), b"\r\n"),
            Kind::Character => (b"[^]?", b"\r"),
            Kind::Real => {
                let (wanted, known) = (call.wanted_real(), &mut self.all[site].real);
                known.take_if(|(known, _)| *known != wanted);
                let (_, grid) = known.get_or_insert_with(|| (wanted, wanted.grid()));
                (read.decimals, read.lo, read.hi) = (grid.decimals as u8, grid.lo, grid.hi);
                return Some(read);
            }
            Kind::AtEnd | Kind::At => {
                (read.lo, read.hi) = (0, 1);
                return Some(read);
            }
            _ => return Some(read),
        };
        let info = &mut self.all[site];
        if (info.pattern.as_ref()).is_none_or(|known| *known.source != *source) {
            info.pattern = testlib::parse(source, blanks).map(Rc::new);
        }
        let root = &info.pattern.as_ref()?.root;
        read.lo = root.shortest.max(info.is_filled.into()).min(root.longest) as i64;
        read.hi = root.longest as i64;
        (read.value, read.pattern) = (Vec::new().into(), info.pattern.clone());
        Some(read)
    }
}

pub struct Machine {
    library: Library,
    pub sites: Sites,
    /// Spent so far. Unlike time, it is the same on every machine.
    pub work: u64,
    /// The checks that the validator cannot be run past, because it has stalled after them.
    pub fatal_checks: Vec<u64>,
    /// Whether a stall adds to them.
    pub is_being_studied: bool,
}

impl Machine {
    pub fn new(library: Library) -> Machine {
        Machine {
            library,
            sites: Sites::default(),
            work: 0,
            fatal_checks: Vec::new(),
            is_being_studied: false,
        }
    }

    /// Stops at the first failure. Also gives the offset in the text that it stopped at.
    pub fn read(&mut self, text: &[u8]) -> (Trace, usize) {
        let mut reader = Reader::new(text, &mut self.sites);
        let fuel = 1_000_000_000 + 1000 * text.len() as i64;
        let ended = self.library.run(fuel, &mut |call| reader.answer(call));
        let (trace, offset) = reader.finish(ended.0, ended.1.line);
        (self.account(trace, fuel, ended), offset)
    }

    /// Goes on past failures, until the text is larger than `most`.
    pub fn write(&mut self, source: &mut dyn Source, most: usize) -> Trace {
        let mut writer = Writer::new(source, &mut self.sites, most);
        let fuel = 12_000_000 + 400 * most as i64;
        let is_fatal =
            |call: &Call| call.kind == Kind::Failure && self.fatal_checks.contains(&call.place);
        let mut answer = |call: &mut Call| writer.answer(call) && !is_fatal(call);
        let ended = self.library.run(fuel, &mut answer);
        let trace = writer.trace;
        if self.is_being_studied && ended.0 == Ending::Hung && ended.1.fuel > 0 {
            self.fatal_checks
                .extend(trace.counts.iter().map(|&(check, _)| check));
        }
        self.account(trace, fuel, ended)
    }

    fn account(&mut self, mut trace: Trace, fuel: i64, (ending, run): (Ending, Run)) -> Trace {
        self.work += (fuel - run.fuel.max(0)) as u64
            + WORK_PER_RUN
            + WORK_PER_VALUE * trace.reads.len() as u64
            + trace.text.len() as u64;
        if ending == Ending::Hung && run.fuel > 0 {
            self.work += WORK_PER_STALL;
        }
        (trace.ending, trace.heap) = (ending, run.heap);
        let fate = match ending {
            Ending::Accepted => return trace,
            Ending::Stopped if !trace.is_oversize => return trace,
            Ending::Stopped => "reads without end",
            Ending::Refused => "refuses the input",
            Ending::Crashed => "crashes",
            Ending::Hung => "hangs",
            Ending::OutOfMemory => "runs out of memory",
        };
        trace.fail(ending as u64, run.line, Default::default(), || {
            format!("the validator {fate} after this line")
        });
        trace
    }
}
