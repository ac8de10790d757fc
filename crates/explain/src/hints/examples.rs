//! Many small inputs that fail, and others close to them that pass, each with the lines that it runs.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use banrye_choices::{Case, Draw, Mutator, Shrinker, size_of};
use banrye_oracle::{Ending, Run};

use super::Patient;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Tracer;
use banrye_engine::judge::{Judge, Unaided, Verdict, same_tokens};
use banrye_engine::model::schedule;
use banrye_engine::search::{Problem, Reach, Stage};

const LEAST_ROUNDS: usize = 6;
const MOST_ROUNDS: usize = 120;
const MOST_FAILING: usize = 40;
const MOST_HANGS: usize = 1;
/// However small the counterexample, examples may have this size.
const LEAST_SIZE: usize = 120;

pub struct Example {
    pub input: String,
    /// Where nobody can answer, a passing input has the program's own output, and a failing one none.
    pub expected: Option<Vec<u8>>,
    pub lines: BTreeSet<u32>,
    /// Whether the output has more lines than the answer.
    pub has_more_lines: bool,
    /// How long an edit may take on it.
    pub time: Duration,
}

#[derive(Default)]
pub struct Examples {
    /// The quickest come first, since most edits are refuted by any.
    pub failing: Vec<Example>,
    pub passing: Vec<Example>,
}

/// A quicker and laxer test than the judge's, which a repair still has to face.
pub fn seems_right(
    problem: Problem,
    unaided: &Unaided,
    example: &Example,
    run: &Run,
) -> Result<bool> {
    let ruling = match &example.expected {
        _ if run.ending != Ending::Exited(0) => return Ok(false),
        Some(expected) if same_tokens(expected, run.output()) => return Ok(true),
        Some(expected) => problem.judge.rule(&example.input, expected, run)?,
        None => unaided.rule(&example.input, b"", run)?,
    };
    Ok(ruling.symptom.verdict == Verdict::Ac)
}

struct Collector<'a> {
    patient: &'a Patient<'a>,
    unaided: &'a Unaided<'a>,
    reach: Reach,
    tracer: &'a Tracer,
    file: &'a str,
    most_size: usize,
    seen: HashSet<String>,
    hangs: usize,
    seeks_a_hang: bool,
    /// From then on, even the least rounds add nothing.
    latest: Instant,
    examples: Examples,
}

impl Examples {
    /// `time` is that of all the hints.
    pub fn gather(
        patient: &Patient,
        unaided: &Unaided,
        file: &str,
        tracer: &Tracer,
        time: Duration,
    ) -> Result<Examples> {
        let (until, latest) = (Instant::now() + time / 8, Instant::now() + time / 2);
        let (problem, input) = (patient.problem, patient.input);
        let mut collector = Collector {
            patient,
            unaided,
            reach: patient.reach.clone(),
            tracer,
            file,
            most_size: (2 * size_of(input)).max(LEAST_SIZE),
            seen: HashSet::new(),
            hangs: 0,
            latest,
            seeks_a_hang: patient.symptom.verdict == Verdict::Tle,
            examples: Examples::default(),
        };
        collector.add(Some(input.to_owned()))?;
        if collector.hangs > 0 && !collector.seeks_a_hang {
            let why = "the program takes over a second on the counterexample when it is traced";
            return Err(Error::Usage(why.into()));
        }
        let (model, has_a_judge) = (problem.model, patient.has_a_judge());
        let producer = model.producer().filter(|_| has_a_judge);
        let mut smaller = producer.map(|producer| Shrinker::new(producer, input.to_owned()));
        let mut earlier = patient.history.iter();
        let mut draw = Draw::seeded("examples", patient.seed, 0);
        let generates = has_a_judge && model.basis().generates();
        let mut blind = Stage::Small.indices(model).filter(|_| generates);
        let generated = |index| schedule::case(model, patient.seed, index).ok();

        for round in 0..MOST_ROUNDS {
            if round >= LEAST_ROUNDS && Instant::now() > until || collector.hangs > MOST_HANGS {
                break;
            }
            collector.add(earlier.next().cloned())?;
            collector.add(blind.nth(2).and_then(generated))?;
            if round < 30
                && let Some(smaller) = &mut smaller
            {
                collector.add(smaller.next_candidate_while(&|| Instant::now() < until))?;
            }
            let failing = &collector.examples.failing;
            let text = failing
                .get(draw.int(0, failing.len().saturating_sub(1)))
                .map_or(input, |example| &example.input)
                .to_owned();
            if let Some((producer, record)) =
                producer.and_then(|producer| Some((producer, producer.record(&text)?)))
            {
                let case = Case { text, record };
                for _ in 0..3 {
                    let edit = Mutator {
                        record: &case.record,
                        dictionary: &tracer.literals,
                        draw: &mut draw,
                    }
                    .edit();
                    collector.add(edit.and_then(|edit| producer.replay(&case, edit)))?;
                }
            }
        }
        let mut examples = collector.examples;
        for own in [&mut examples.failing, &mut examples.passing] {
            own.sort_by_key(|example| example.time.as_millis() / 4);
        }
        Ok(examples)
    }

    /// As they do where a line for debugging was left in.
    pub fn all_print_too_much(&self) -> bool {
        !self.failing.is_empty() && self.failing.iter().all(|it| it.has_more_lines)
    }

    /// Words of the failing inputs and of their answers, which a misspelt literal may have meant.
    pub fn words(&self) -> Vec<String> {
        let mut words = BTreeSet::new();
        for example in self.failing.iter().take(4) {
            let expected = example.expected.as_deref().unwrap_or_default();
            for text in [&*String::from_utf8_lossy(expected), &example.input] {
                let first = text.split_whitespace().take(3);
                words.extend(first.filter(|word| word.len() < 40).map(String::from));
            }
        }
        Vec::from_iter(words)
    }
}

impl Collector<'_> {
    fn add(&mut self, input: Option<String>) -> Result<()> {
        let is_wanted = |input: &String| {
            self.hangs <= MOST_HANGS
                && (self.seen.is_empty() || Instant::now() < self.latest)
                && size_of(input) <= self.most_size
                && self.seen.insert(input.clone())
        };
        let Some(input) = input.filter(is_wanted) else {
            return Ok(());
        };
        let Patient {
            problem, premises, ..
        } = *self.patient;
        if problem.model.objection(&input)?.is_some() {
            return Ok(());
        }
        let is_in_reach = self
            .reach
            .admits((&input, size_of(&input)), Duration::ZERO, true)
            && problem
                .trusted
                .is_some_and(|it| size_of(&input) <= it.largest().max(LEAST_SIZE));
        let is_first = self.seen.len() == 1 && premises.is_none();
        let expected = match (is_in_reach || is_first || problem.knows(&input))
            .then(|| problem.quick_answer(&input))
        {
            None if premises.is_some() => None,
            None
            | Some(Err(Error::Unanswered | Error::TrustedFails { .. } | Error::Harness(_))) => {
                return Ok(());
            }
            expected => expected.transpose()?,
        };
        let run = self.tracer.run(&input)?;
        let feedback = run.feedback.clone().unwrap_or_default();
        self.hangs += usize::from(feedback.is_cut_off);
        if feedback.is_cut_off && !self.seeks_a_hang {
            return Ok(());
        }
        let usual = if feedback.is_cut_off {
            Duration::ZERO
        } else {
            3 * run.elapsed
        };
        let time = usual + Duration::from_micros(12_000 + 20 * size_of(&input) as u64);
        let mut lines: BTreeSet<u32> = self.tracer.line_counts(&feedback).into_keys().collect();
        // A crash leaves the rest of its block out, if that was entered but once.
        if let Some(crash) = super::crash_line(&run.stderr, self.file) {
            for &(block, count) in &feedback.counts {
                let own = || self.tracer.lines_of(block);
                if count == 1 && own().any(|line| line == crash) {
                    for line in own().filter(|&line| line > crash) {
                        lines.remove(&line);
                    }
                }
            }
        }
        let rows = |text: &[u8]| text.trim_ascii().split(|&byte| byte == b'\n').count();
        let mut example = Example {
            has_more_lines: expected
                .as_ref()
                .is_some_and(|it| rows(run.output()) > rows(it)),
            lines,
            time,
            input,
            expected,
        };
        if seems_right(problem, self.unaided, &example, &run)? {
            example.expected.get_or_insert_with(|| run.into_output());
            self.examples.passing.push(example);
        } else if self.examples.failing.len() < MOST_FAILING {
            self.examples.failing.push(example);
        }
        Ok(())
    }
}
