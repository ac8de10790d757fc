//! Where a slow program spends its work, and how that grows with the input.

use std::time::{Duration, Instant};

use banrye_choices::{Producer, passes, size_of};
use itertools::{Itertools, chain};
use serde::Serialize;

use banrye_engine::error::Result;
use banrye_engine::exec::Tracer;
use banrye_engine::host::terminal::counted;

const TIME: Duration = Duration::from_secs(4);
const POINTS: usize = 3;
/// Above this size, a run of a slow program is not worth waiting for.
const MOST_TRACED_SIZE: usize = 20_000;

#[derive(Serialize)]
pub struct Growth {
    /// The line that ran most often.
    pub hot_line: u32,
    /// Sizes of cuts of the failing input, ascending, each with the blocks that ran on it.
    pub work: Vec<(usize, u64)>,
    /// The power of the size that fits the first and the last of them.
    pub exponent: Option<f64>,
}

impl Growth {
    pub fn of(
        tracer: &Tracer,
        producer: Option<&dyn Producer>,
        input: &str,
    ) -> Result<Option<Growth>> {
        let hottest = |feedback: &banrye_oracle::Feedback| {
            let counts = tracer.line_counts(feedback).into_iter();
            counts.max_by_key(|&(_, count)| count)
        };
        let mut hot = tracer.run(input)?.feedback.as_ref().and_then(hottest);
        let (started, mut text, mut work) = (Instant::now(), input.to_owned(), Vec::new());
        while work.len() < POINTS
            && started.elapsed() < TIME
            && let Some(half) = producer.and_then(|producer| halved(producer, &text, started))
        {
            text = half;
            if size_of(&text) <= MOST_TRACED_SIZE
                && let Some(feedback) = tracer.run(&text)?.feedback
            {
                // The whole input may have been cut off while it was still being read.
                hot = chain(hottest(&feedback), hot).max_by_key(|&(_, count)| count);
                work.extend((!feedback.is_cut_off).then(|| (size_of(&text), feedback.work())));
            }
        }
        work.reverse();
        let exponent = match work[..] {
            [(small, less), .., (large, more)] => {
                Some((more as f64 / less as f64).ln() / (large as f64 / small as f64).ln())
            }
            _ => None,
        };
        Ok(hot.map(|(hot_line, _)| Growth {
            hot_line,
            work,
            exponent: exponent
                .filter(|power| power.is_finite())
                .map(|power| (10.0 * power).round() / 10.0),
        }))
    }

    pub fn sentence(&self) -> String {
        let mut points = self.work.iter().map(|&(size, work)| {
            format!("{} on {}", counted(work, "step"), counted(size, "value"))
        });
        let points = points.join(", ");
        let growth = |power| format!("; the work grows like size^{power:.1}: {points}");
        let growth = self.exponent.map(growth).unwrap_or_default();
        format!("line {} runs most often{growth}", self.hot_line)
    }
}

/// One of the shrinker's cuts, which leaves about half of the input.
fn halved(producer: &dyn Producer, text: &str, started: Instant) -> Option<String> {
    let (cuts, size) = (passes(producer, text).swap_remove(0), size_of(text));
    let least = if size > 2 * MOST_TRACED_SIZE {
        MOST_TRACED_SIZE / 8
    } else {
        size / 5
    };
    let mut candidates = (0..cuts.count.min(200))
        .take_while(|_| started.elapsed() < TIME)
        .filter_map(&cuts.make);
    candidates.find(|cut| (least.max(4)..=size * 3 / 4).contains(&size_of(cut)))
}
