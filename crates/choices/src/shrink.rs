//! Finds a smallest case that still fails: edits to a fixed point, and new cases to get out of it.

use std::time::{Duration, Instant};

use crate::size::order;
use crate::{Draw, Producer, Shrinker, size_of};

/// The boldest edits of each pass.
const BOLD_DEPTH: usize = 6;
/// Enough for every edit of a small case, and for the bold ones of a large case.
const COARSE_DEPTH: usize = 200;
/// About what a person can work through by hand.
pub const READABLE_SIZE: usize = 60;
const MOST_SAMPLES: usize = 6000;
const LEAST_SAMPLES: usize = 60;
/// After so many samples in a row that are no use, there are few others left.
const MOST_STALE_SAMPLES: usize = 400;
/// What the samples of one round may add up to.
const MOST_SAMPLED_SIZE: usize = 300_000;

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

/// Says whether candidates fail.
pub trait Tester {
    /// The first that does not pass, and its place among them.
    fn first(&mut self, candidates: &[String]) -> Option<(usize, Tried)>;

    /// Whether it would give up on any candidate.
    fn is_spent(&self) -> bool {
        false
    }

    /// How many it can run at once.
    fn width(&self) -> usize {
        1
    }
}

impl<Test: FnMut(&str) -> Tried> Tester for Test {
    fn first(&mut self, candidates: &[String]) -> Option<(usize, Tried)> {
        let mut outcomes = candidates.iter().map(|text| self(text)).enumerate();
        outcomes.find(|&(_, tried)| tried != Tried::Passes)
    }
}

/// Gives a new case, of at most this size if there are any so small. The last number is its shape:
/// cases of one shape are alike.
pub type Sample<'a> = &'a dyn Fn(&mut Draw, usize, u64) -> Option<String>;

/// The smallest failing case that can be found from `text`. `patience` bounds each stretch
/// without progress; unless that or the test cuts it short, the result is always the same.
pub fn shrink(
    producer: &dyn Producer,
    sample: Sample,
    text: &str,
    patience: Duration,
    test: &mut dyn Tester,
) -> String {
    let mut search = Search {
        sample,
        shrinker: Shrinker::new(producer, text.to_owned()),
        patience,
        test,
        sampled: 0,
        lucky_shape: None,
    };
    let mut depth = BOLD_DEPTH;
    loop {
        let before = search.size();
        if search.settle(depth) == Tried::GiveUp {
            break;
        }
        depth = match depth {
            // A slow program's time goes to size first, and to the finer edits only after that.
            BOLD_DEPTH if search.size() <= READABLE_SIZE || search.sampled == 0 => COARSE_DEPTH,
            usize::MAX if search.size() == before => break,
            usize::MAX => BOLD_DEPTH,
            _ => match search.resample() {
                Tried::Fails => BOLD_DEPTH,
                Tried::Passes => usize::MAX,
                Tried::GiveUp => break,
            },
        };
    }
    search.shrinker.best().to_owned()
}

struct Search<'a> {
    sample: Sample<'a>,
    shrinker: Shrinker<'a>,
    patience: Duration,
    test: &'a mut dyn Tester,
    sampled: u64,
    /// The shape of the last sample that failed, which is the likeliest to fail again.
    lucky_shape: Option<u64>,
}

impl Search<'_> {
    fn size(&self) -> usize {
        size_of(self.shrinker.best())
    }

    /// How many candidates to make ahead. The longer none has failed, the less is likely to be wasted.
    fn batch(&self, passed: usize) -> usize {
        match self.test.width() {
            1 => 1,
            width if self.shrinker.best().len() > 20_000 => width,
            width => (passed / 2).clamp(width, 16 * width),
        }
    }

    /// Runs the first `depth` edits of each pass to a fixed point.
    fn settle(&mut self, depth: usize) -> Tried {
        self.shrinker.restart(depth);
        let (mut size, mut since, mut tries, mut passed) = (self.size(), Instant::now(), 0, 0);
        loop {
            let wanted = self.batch(passed);
            let goes_on = || {
                !self.test.is_spent()
                    && (size <= READABLE_SIZE || since.elapsed() < self.patience.saturating_mul(20))
            };
            let next = || {
                let candidate = self.shrinker.next_candidate_while(&goes_on)?;
                Some((candidate, self.shrinker.position()))
            };
            let (mut candidates, positions): (Vec<_>, Vec<_>) =
                std::iter::from_fn(next).take(wanted).unzip();
            if self.test.is_spent() {
                return Tried::GiveUp;
            }
            // Lowering each value of a case too large to read is not worth a long wait.
            let waited = since.elapsed().div_duration_f64(self.patience);
            let stalled = tries > 2500 || tries > 500 && waited > 1.0 || tries > 30 && waited > 4.0;
            if candidates.is_empty() || size > READABLE_SIZE && stalled {
                self.shrinker.rewind(self.shrinker.position(), &candidates);
                return Tried::Passes;
            }
            match self.test.first(&candidates) {
                None => (tries, passed) = (tries + candidates.len(), passed + candidates.len()),
                Some((at, Tried::Fails)) => {
                    self.shrinker.rewind(positions[at], &candidates[at + 1..]);
                    self.shrinker.accept(candidates.swap_remove(at));
                    (tries, passed) = (tries + at + 1, 0);
                }
                Some(_) => return Tried::GiveUp,
            }
            if self.size() < size {
                (size, since, tries) = (self.size(), Instant::now(), 0);
            }
        }
    }

    /// Looks for the same failure among new, smaller cases: no edit leads from a local minimum
    /// to those.
    fn resample(&mut self) -> Tried {
        let (started, best_size) = (Instant::now(), self.size());
        let (mut size_left, mut stale) = (MOST_SAMPLED_SIZE, 0);
        let (mut samples, mut origins) = (Vec::new(), Vec::new());
        for tried in 0.. {
            let sample = self.sample(best_size);
            // A large case has more to gain. On a busy machine a small one waits longer rather
            // than stay larger.
            let allowed = self.patience.saturating_mul(match best_size {
                ..=READABLE_SIZE if tried < MOST_SAMPLES / 4 => 4,
                ..=READABLE_SIZE => 1,
                _ => 3,
            });
            let is_last = sample.is_none()
                || tried + 1 == MOST_SAMPLES
                || size_left == 0
                || stale >= MOST_STALE_SAMPLES
                || tried >= LEAST_SAMPLES && started.elapsed() > allowed;
            if let Some((text, shape)) = sample {
                let size = size_of(&text);
                // Where there are no edits, nothing else would lower the values.
                let is_plainer = || order(&text, 0) < order(self.shrinker.best(), 0);
                (size_left, stale) = (size_left.saturating_sub(size), stale + 1);
                if (size < best_size || !self.shrinker.has_edits() && is_plainer())
                    && self.shrinker.offer(&text)
                {
                    samples.push(text);
                    origins.push((self.sampled, shape));
                    stale = 0;
                }
            }
            // Where new samples are rare, one must not wait for a whole batch.
            if is_last || samples.len() >= self.batch(tried) || stale == 4 {
                match self.test.first(&samples) {
                    None if is_last => break,
                    None => (samples, origins) = Default::default(),
                    Some((at, Tried::Fails)) => {
                        (self.sampled, self.lucky_shape) = (origins[at].0, Some(origins[at].1));
                        self.shrinker
                            .rewind(self.shrinker.position(), &samples[at + 1..]);
                        self.shrinker.accept(samples.swap_remove(at));
                        return Tried::Fails;
                    }
                    Some(_) => return Tried::GiveUp,
                }
            }
        }
        Tried::Passes
    }

    /// A new case that is meant to be smaller than this, and its shape.
    fn sample(&mut self, best_size: usize) -> Option<(String, u64)> {
        self.sampled += 1;
        let mut draw = Draw::seeded("afresh", 0, self.sampled);
        let lucky = self.lucky_shape.filter(|_| draw.chance(70));
        let (shape, mut most) = (lucky.unwrap_or(self.sampled), best_size.saturating_sub(1));
        if !draw.chance(60) {
            most = draw.int(most * 2 / 5, most);
        }
        Some(((self.sample)(&mut draw, most, shape)?, shape))
    }
}
