//! Finds a smallest case that still fails.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use crate::draw::Seeded;
use crate::error::Result;
use crate::problem::Problem;
use crate::schedule::{Request, Scale};

/// A family of edits to one case. `make(i)` is built only when it is tried.
pub struct Pass<'a> {
    pub count: usize,
    pub make: Box<dyn Fn(usize) -> Option<String> + 'a>,
}

impl<'a> Pass<'a> {
    pub fn over<T: 'a>(
        edits: impl IntoIterator<Item = T>,
        make: impl Fn(&T) -> Option<String> + 'a,
    ) -> Self {
        let edits: Vec<T> = edits.into_iter().collect();
        Pass {
            count: edits.len(),
            make: Box::new(move |index| make(&edits[index])),
        }
    }
}

/// The whole of `0..length`, then its halves, its quarters, and so on down to single places.
pub fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let sizes = std::iter::successors(Some(length.max(1)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        (0..length)
            .step_by(size)
            .map(move |start| start..length.min(start + size))
    })
}

/// Values from `low` up to just below `value`, as a bisection would try them.
pub fn lower_values(value: usize, low: usize) -> impl Iterator<Item = usize> {
    let gaps = std::iter::successors(Some(value - low), |gap| Some(gap / 2));
    gaps.take_while(|&gap| gap > 0).map(move |gap| value - gap)
}

/// How many numbers or words a case has. This is what "smallest" means.
pub fn count_values(case: &str) -> usize {
    case.split_ascii_whitespace().count()
}

/// The total order on cases: fewer values, then lower ones, then the text.
fn order<'a>(problem: &dyn Problem, case: &'a str) -> (usize, u128, &'a str) {
    let simplest = problem.simplest_number();
    let (count, weight) = case
        .split_ascii_whitespace()
        .fold((0, 0u128), |(count, sum), word| {
            let weight = word
                .parse::<i128>()
                .map_or(word.len() as u128, |number| number.abs_diff(simplest));
            (count + 1, sum.saturating_add(weight))
        });
    (count, weight, case)
}

/// Offers ever simpler cases until no pass has one left.
pub struct Shrinker<'a> {
    problem: &'a dyn Problem,
    best: String,
    passes: Vec<Pass<'a>>,
    /// How many edits of each pass to try.
    depth: usize,
    pass: usize,
    edit: usize,
    pass_helped: bool,
    offered: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub fn new(problem: &'a dyn Problem, case: String) -> Self {
        Shrinker {
            problem,
            passes: problem.simpler(&case),
            best: case,
            depth: usize::MAX,
            pass: 0,
            edit: 0,
            pass_helped: false,
            offered: HashSet::new(),
        }
    }

    pub fn best(&self) -> &str {
        &self.best
    }

    /// A legal case that is simpler than the best and has not been offered before.
    pub fn next_candidate(&mut self) -> Option<String> {
        loop {
            let pass = self.passes.get(self.pass);
            match pass.filter(|pass| self.edit < pass.count.min(self.depth)) {
                Some(pass) => {
                    let candidate = (pass.make)(self.edit);
                    self.edit += 1;
                    if let Some(candidate) = candidate.filter(|case| !self.was_offered(case))
                        && order(self.problem, &candidate) < order(self.problem, &self.best)
                    {
                        self.offered.insert(xxh3_64(candidate.as_bytes()));
                        return Some(candidate);
                    }
                }
                // What helped may have opened the way for a bolder edit.
                None if self.pass_helped => self.restart(),
                None if pass.is_none() => return None,
                None => (self.pass, self.edit) = (self.pass + 1, 0),
            }
        }
    }

    /// The last candidate still fails.
    pub fn accept(&mut self, case: String) {
        self.passes = self.problem.simpler(&case);
        self.best = case;
        self.edit = self.edit.saturating_sub(1);
        self.pass_helped = true;
    }

    fn was_offered(&self, case: &str) -> bool {
        self.offered.contains(&xxh3_64(case.as_bytes()))
    }

    fn restart(&mut self) {
        (self.pass, self.edit, self.pass_helped) = (0, 0, false);
    }

    /// Runs the passes to a fixed point. Returns false if the test gave up first.
    fn settle(&mut self, depth: usize, patience: Duration, test: Test) -> Result<bool> {
        self.depth = depth;
        self.restart();
        let (mut values, mut since, mut tries) = (usize::MAX, Instant::now(), 0);
        while let Some(candidate) = self.next_candidate() {
            if count_values(&self.best) < values {
                (values, since, tries) = (count_values(&self.best), Instant::now(), 0);
            }
            // Lowering each value of a case too large to read is not worth a long wait.
            tries += 1;
            let stalled =
                tries > 5 * STALL_TRIES || tries > STALL_TRIES && since.elapsed() > patience;
            if values > READABLE_VALUES && stalled {
                break;
            }
            match test(&candidate)? {
                Tried::Fails => self.accept(candidate),
                Tried::Passes => {}
                Tried::GiveUp => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Looks for the same failure among new cases with fewer values: no edit leads from a local
    /// minimum to those.
    fn search_afresh(
        &mut self,
        tries: &mut Range<u64>,
        time: Duration,
        test: Test,
    ) -> Result<Tried> {
        let started = Instant::now();
        let values = count_values(&self.best);
        let mut values_left = AFRESH_VALUES;
        for (tried, nth) in tries.take(AFRESH_TRIES).enumerate() {
            let scale = Scale::Within(values.saturating_sub(1));
            let mut draw = Seeded::new("afresh", 0, nth);
            let Ok(case) = self.problem.generate(&mut draw, Request { scale, nth }) else {
                break;
            };
            let size = count_values(&case);
            let shorter = (size, case.len()) < (values, self.best.len())
                && (size < values || self.problem.builtin().is_none());
            if shorter && self.offered.insert(xxh3_64(case.as_bytes())) {
                match test(&case)? {
                    Tried::Passes => {}
                    Tried::GiveUp => return Ok(Tried::GiveUp),
                    Tried::Fails => {
                        self.accept(case);
                        return Ok(Tried::Fails);
                    }
                }
            }
            values_left = values_left.saturating_sub(size);
            if values_left == 0 || tried >= LEAST_AFRESH_TRIES && started.elapsed() > time {
                break;
            }
        }
        Ok(Tried::Passes)
    }
}

/// Enough for every edit of a small case, and for the bold ones of a large case.
const COARSE_DEPTH: usize = 200;
const READABLE_VALUES: usize = 60;
const STALL_TRIES: usize = 500;
const AFRESH_TRIES: usize = 6000;
const LEAST_AFRESH_TRIES: usize = 60;
const AFRESH_VALUES: usize = 120_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tried {
    Fails,
    Passes,
    /// The budget is spent.
    GiveUp,
}

impl From<bool> for Tried {
    fn from(fails: bool) -> Self {
        if fails { Tried::Fails } else { Tried::Passes }
    }
}

type Test<'a> = &'a mut dyn FnMut(&str) -> Result<Tried>;

/// The smallest failing case that can be found from `case`. `patience` bounds each stretch
/// without progress; unless that or the test cuts it short, the result is always the same.
pub fn shrink(problem: &dyn Problem, case: &str, patience: Duration, test: Test) -> Result<String> {
    let mut shrinker = Shrinker::new(problem, case.to_owned());
    let mut tries = 0..u64::MAX;
    while shrinker.settle(COARSE_DEPTH, patience, test)? {
        match shrinker.search_afresh(&mut tries, patience, test)? {
            Tried::Fails => continue,
            Tried::GiveUp => break,
            Tried::Passes => {}
        }
        let values = count_values(shrinker.best());
        if !shrinker.settle(usize::MAX, patience, test)? || count_values(shrinker.best()) == values
        {
            break;
        }
    }
    Ok(shrinker.best)
}
