//! Lets the programs steer. Traced builds choose inputs, and the plain programs are then run on them
//! as on any other case.

mod corpus;
mod explore;
mod seeds;

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use banrye_choices::{Dictionary, Draw};
use banrye_oracle::Feedback;

use self::corpus::Corpus;
use self::explore::Burst;
pub use self::seeds::Seeds;
use super::Problem;
use super::reach::Reach;
use crate::error::Result;
use crate::exec::Tracer;

/// So many bursts fill the corpus before any mutates it. Then one in [`SEEDING_STRIDE`] does.
const FIRST_SEEDINGS: u64 = 8;
const SEEDING_STRIDE: u64 = 4;
const MOST_SAMPLE_WORDS: usize = 100;

pub struct Guide<'a> {
    problem: Problem<'a>,
    seed: u64,
    /// Those of the tested and the trusted program.
    tracers: [Option<Tracer>; 2],
    seeds: &'a Seeds,
    dictionary: Dictionary,
    corpus: Mutex<Corpus>,
    /// How much the trusted program's traced build can take, and how often it has been slow.
    reach: Mutex<(Reach, u64)>,
    /// For each block of the tested program.
    reached: Vec<AtomicBool>,
    /// The turns that it has had, and the microseconds that they took.
    turns: AtomicU64,
    busy: AtomicU64,
}

impl<'a> Guide<'a> {
    pub fn new<'s>(
        problem: Problem<'a>,
        seed: u64,
        tracers: [Option<Tracer>; 2],
        seeds: &'a Seeds,
        samples: impl Iterator<Item = &'s str>,
    ) -> Self {
        let mut dictionary = Dictionary::default();
        for tracer in tracers.iter().flatten() {
            dictionary
                .numbers
                .extend_from_slice(&tracer.literals.numbers);
            dictionary.words.extend_from_slice(&tracer.literals.words);
        }
        let words = samples
            .flat_map(|sample| sample.split_ascii_whitespace().take(500))
            .filter(|word| word.len() < 100 && word.parse::<f64>().is_err());
        dictionary.words.extend(
            words
                .take(MOST_SAMPLE_WORDS)
                .map(|word| word.as_bytes().into()),
        );
        dictionary.words = Vec::from_iter(BTreeSet::from_iter(dictionary.words));
        dictionary.numbers = Vec::from_iter(BTreeSet::from_iter(dictionary.numbers));
        let blocks = tracers[0]
            .as_ref()
            .map_or(0, |tracer| tracer.blocks().len());
        Guide {
            problem,
            seed,
            tracers,
            seeds,
            dictionary,
            corpus: Mutex::default(),
            reach: Mutex::default(),
            reached: (0..blocks).map(|_| AtomicBool::new(false)).collect(),
            turns: Default::default(),
            busy: Default::default(),
        }
    }

    pub fn tested(&self) -> Option<&Tracer> {
        self.tracers[0].as_ref()
    }

    pub fn can_steer(&self) -> bool {
        self.problem.model.producer().is_some() && self.tracers.iter().any(Option::is_some)
    }

    pub fn time_spent(&self) -> Duration {
        Duration::from_micros(self.busy.load(Relaxed))
    }

    /// Does some traced runs, and gives a legal input if they lead to one.
    pub fn propose(&self, must_stop: &dyn Fn() -> bool) -> Result<Option<String>> {
        let Some(producer) = self.problem.model.producer() else {
            return Ok(None);
        };
        let (started, turn) = (Instant::now(), self.turns.fetch_add(1, Relaxed));
        let mut burst = Burst {
            guide: self,
            draw: Draw::seeded("explore", self.seed, turn),
            must_stop,
            spent: 0,
            latest: None,
        };
        if turn < FIRST_SEEDINGS || turn.is_multiple_of(SEEDING_STRIDE) {
            burst.take_seeds()?;
        }
        let proposal = burst.mutate(producer);
        self.busy
            .fetch_add(started.elapsed().as_micros() as u64, Relaxed);
        proposal
    }

    fn mark_reached(&self, feedback: &Feedback) {
        let blocks = feedback
            .counts
            .iter()
            .filter_map(|&(block, _)| self.reached.get(block as usize));
        blocks.for_each(|reached| reached.store(true, Relaxed));
    }

    /// The blocks of the tested program that no traced input has reached, once the waiting seeds have
    /// had this much time. `None` if nothing could be traced.
    pub fn unreached_blocks(&self, time: Duration) -> Result<Option<Vec<u32>>> {
        let (Some(tracer), started) = (self.tested(), Instant::now()) else {
            return Ok(None);
        };
        let unreached = || {
            (0..)
                .zip(&self.reached)
                .filter(|(block, reached)| {
                    !reached.load(Relaxed) && tracer.lines_of(*block).next().is_some()
                })
                .map(|(block, _)| block)
        };
        for nth in 1.. {
            let large = || self.seeds.take_large();
            let seed = if nth % 150 == 0 { large() } else { None }
                .or_else(|| self.seeds.take_small())
                .or_else(large);
            match seed
                .filter(|_| unreached().next().is_some() && (nth == 1 || started.elapsed() < time))
            {
                Some(seed) => self.mark_reached(&tracer.run(&seed)?.feedback.unwrap_or_default()),
                None => break,
            }
        }
        Ok(self
            .reached
            .iter()
            .any(|reached| reached.load(Relaxed))
            .then(|| unreached().collect()))
    }

    /// The lines that only such blocks stand on.
    pub fn unreached_lines(&self, time: Duration) -> Result<Option<Vec<u32>>> {
        let (Some(tracer), Some(unreached)) = (self.tested(), self.unreached_blocks(time)?) else {
            return Ok(None);
        };
        let mut lines: BTreeSet<u32> = unreached
            .iter()
            .flat_map(|&block| tracer.lines_of(block))
            .collect();
        for block in
            (0..self.reached.len() as u32).filter(|block| unreached.binary_search(block).is_err())
        {
            tracer
                .lines_of(block)
                .for_each(|line| _ = lines.remove(&line));
        }
        Ok(Some(Vec::from_iter(lines)))
    }
}
