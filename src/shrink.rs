//! Finds a smallest case that still fails.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use crate::draw::{Draw, Seeded};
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
            let waited = since.elapsed().div_duration_f64(patience);
            let stalled = tries > 2500 || tries > 500 && waited > 1.0 || tries > 30 && waited > 4.0;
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
}

/// Looks for the same failure among new cases with fewer values: no edit leads from a local
/// minimum to those.
#[derive(Default)]
struct Afresh {
    drawn: u64,
    /// The shape that last failed, which is the likeliest to fail again.
    lucky_shape: Option<u64>,
}

impl Afresh {
    fn search(&mut self, shrinker: &mut Shrinker, patience: Duration, test: Test) -> Result<Tried> {
        let (started, problem) = (Instant::now(), shrinker.problem);
        let values = count_values(&shrinker.best);
        // A large case has more to gain, and each try costs more.
        let time = patience.saturating_mul(if values > READABLE_VALUES { 3 } else { 1 });
        let mut values_left = AFRESH_VALUES;
        for tried in 0..AFRESH_TRIES {
            self.drawn += 1;
            let draw: &mut dyn Draw = &mut Seeded::new("afresh", 0, self.drawn);
            let nth = self
                .lucky_shape
                .filter(|_| draw.chance(70))
                .unwrap_or(self.drawn);
            let most = values.saturating_sub(1);
            let most = if draw.chance(60) {
                most
            } else {
                draw.int(most * 2 / 5, most)
            };
            let Ok(case) = problem.generate(
                draw,
                Request {
                    scale: Scale::Within(most),
                    nth,
                },
            ) else {
                break;
            };
            let size = count_values(&case);
            // Where values are words, a case can be shorter without having fewer.
            let shorter = size < values
                || size == values
                    && case.len() < shrinker.best.len()
                    && problem.builtin().is_none();
            if shorter && shrinker.offered.insert(xxh3_64(case.as_bytes())) {
                match test(&case)? {
                    Tried::Passes => {}
                    Tried::GiveUp => return Ok(Tried::GiveUp),
                    Tried::Fails => {
                        self.lucky_shape = Some(nth);
                        shrinker.accept(case);
                        return Ok(Tried::Fails);
                    }
                }
            }
            values_left = values_left.saturating_sub(size);
            // On a busy machine a small case waits longer rather than stay larger.
            let hurried = values <= READABLE_VALUES && tried < AFRESH_TRIES / 4;
            let time = time.saturating_mul(if hurried { 4 } else { 1 });
            if values_left == 0 || tried >= LEAST_AFRESH_TRIES && started.elapsed() > time {
                break;
            }
        }
        Ok(Tried::Passes)
    }
}

/// The boldest edits of each pass.
const BOLD_DEPTH: usize = 6;
/// Enough for every edit of a small case, and for the bold ones of a large case.
const COARSE_DEPTH: usize = 200;
const READABLE_VALUES: usize = 60;
const AFRESH_TRIES: usize = 6000;
const LEAST_AFRESH_TRIES: usize = 60;
const AFRESH_VALUES: usize = 300_000;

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
    let mut afresh = Afresh::default();
    let mut depth = BOLD_DEPTH;
    loop {
        let values = count_values(shrinker.best());
        if !shrinker.settle(depth, patience, test)? {
            break;
        }
        let smaller = count_values(shrinker.best()) < values;
        depth = match depth {
            // A slow program's time goes to size first, and to the finer edits only after that.
            BOLD_DEPTH if count_values(shrinker.best()) <= READABLE_VALUES || afresh.drawn == 0 => {
                COARSE_DEPTH
            }
            usize::MAX if !smaller => break,
            usize::MAX => BOLD_DEPTH,
            _ => match afresh.search(&mut shrinker, patience, test)? {
                Tried::Fails => BOLD_DEPTH,
                Tried::Passes => usize::MAX,
                Tried::GiveUp => break,
            },
        };
    }
    Ok(shrinker.best)
}
