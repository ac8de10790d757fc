//! A problem under a coverage-guided fuzzer.
//!
//! The fuzzer's bytes are the text of an input, so a corpus is a folder of tests, samples are seeds,
//! and an artifact keeps its meaning when a generator changes.

use std::sync::OnceLock;

use banrye_choices::schedule::{Request, Scale};
use banrye_choices::{Case, Dictionary, Draw, Mutator, passes};
use banrye_oracle::panics::catching;
use banrye_oracle::{Ending, Run};

use super::{Description, Problem, or_panic};
use crate::error::Result;
use crate::exec::{Limits, Patience, Solution, error_lines};
use crate::host::terminal::{clipped, inert};
use crate::judge::same_tokens;
use crate::model::{InputModel, producer_of};
use crate::report::first_difference;

/// libFuzzer's own mutator: it changes so many bytes in place, within a greatest length, and gives the new one.
type ByteMutator = fn(&mut [u8], usize, usize) -> usize;

/// How many edits may come to nothing before a new case is drawn.
const ATTEMPTS: usize = 8;

/// What a fuzz target does. The `fuzz_target!` macro wraps it for cargo-fuzz.
///
/// Bytes that are a legal input are taken as they are, and any others are choices that make one.
/// The functions run in the fuzzer's own process, where it sees their coverage.
///
/// ```
/// # use banrye_engine::library as banrye;
/// # let sum = |input: &str| input.split_whitespace().skip(1).flat_map(str::parse::<u64>).sum::<u64>();
/// # let problem = banrye::Problem::new("sum", "INT(1,9,n) NEWLINE REP(n,SPACE) INT(0,99) END NEWLINE").solver(sum).reference(sum);
/// let target = banrye::FuzzTarget::new([problem]);
/// let mut bytes = [0; 100];
/// let length = target.mutate(&mut bytes, 0, 100, 7, |_, length, _| length);
/// assert!(bytes[..length].ends_with(b"\n"));
/// target.run(&bytes[..length]);
/// ```
pub struct FuzzTarget {
    problems: Vec<Description>,
    pythons: Vec<OnceLock<Option<Solution>>>,
}

/// A legal input of at most about as many values as there are bytes.
pub(super) fn drawn(model: &dyn InputModel, bytes: &[u8]) -> Option<String> {
    new_case(model, &mut Draw::from_bytes(bytes), bytes.len().min(4000))
}

pub(super) fn new_case(model: &dyn InputModel, draw: &mut Draw, size: usize) -> Option<String> {
    let request = Request {
        scale: Scale::Within(size),
        nth: draw.up_to(255),
    };
    model.generate(draw, request).ok()
}

/// The input that a fuzzer's bytes stand for, and the place of its problem.
pub fn case_of(problems: &[Description], bytes: &[u8]) -> Result<Option<(usize, String)>> {
    let text = String::from_utf8_lossy(bytes);
    for (nth, problem) in problems.iter().enumerate() {
        if let Ok(case) = problem.model()?.read(&text) {
            return Ok(Some((nth, case)));
        }
    }
    let nth = usize::from(bytes.last().copied().unwrap_or(0)) % problems.len();
    Ok(drawn(&*problems[nth].model()?, bytes).map(|case| (nth, case)))
}

impl FuzzTarget {
    /// With several problems, an input goes to the first that takes it.
    ///
    /// # Panics
    ///
    /// If there is no problem, or one is incomplete or has no legal input.
    #[track_caller]
    pub fn new(problems: impl IntoIterator<Item = Problem>) -> FuzzTarget {
        let problems = Vec::from_iter(problems.into_iter().map(Description::from));
        assert!(!problems.is_empty(), "a fuzz target needs a problem");
        for problem in &problems {
            or_panic(problem.solvers().and(problem.reference()));
            or_panic(crate::model::schedule::case(
                &*or_panic(problem.model()),
                0,
                0,
            ));
        }
        FuzzTarget {
            pythons: problems.iter().map(|_| OnceLock::new()).collect(),
            problems,
        }
    }

    /// Compares the solvers and Python with the reference.
    ///
    /// # Panics
    ///
    /// If they differ, with the input.
    pub fn run(&self, bytes: &[u8]) {
        let Some((nth, input)) = or_panic(case_of(&self.problems, bytes)) else {
            return;
        };
        let complaint = catching(|| self.difference(nth, &input)).map_or_else(Some, or_panic);
        if let Some(complaint) = complaint {
            let (name, input) = (&self.problems[nth].name, clipped(&input, 100).join("\n"));
            panic!(
                "{}\n{name} input:\n{input}\nThe `replay` command shrinks and saves the artifact.",
                inert(&complaint)
            );
        }
    }

    fn difference(&self, nth: usize, input: &str) -> Result<Option<String>> {
        let (problem, shown) = (&self.problems[nth], |output: &str| {
            clipped(output, 3).join(" / ")
        });
        let reference = problem.reference()?;
        let (answer, states) = reference.run(input);
        let wrong = |who: &str, output: &str| {
            Some(format!(
                "{who} answers `{}`, the reference `{}`",
                shown(output),
                shown(&answer)
            ))
        };
        for solver in problem.solvers()? {
            let (output, own_states) = solver.play.run(input);
            if own_states
                .zip(states)
                .is_some_and(|(own, right)| own != right)
            {
                let [own, right] = [&solver.play, reference].map(|play| {
                    Vec::from_iter(play.states(input).split_terminator('\0').map(String::from))
                });
                return Ok(Some(first_difference(&own, &right)));
            } else if !same_tokens(&answer, &output) {
                return Ok(wrong("the solver", &output));
            }
        }
        let load = || {
            problem
                .python()?
                .map(|python| python.compile(Limits::new(problem.time_limit, None)))
                .transpose()
        };
        let Some(python) = self.pythons[nth].get_or_init(|| or_panic(load())) else {
            return Ok(None);
        };
        let is_right =
            |run: &Run| run.ending == Ending::Exited(0) && same_tokens(&answer, run.output());
        if is_right(&python.quick(input, python.patience(Patience::Searching, input.len()))?) {
            return Ok(None);
        }
        let run = python.fresh(input)?;
        Ok(match run.ending {
            _ if is_right(&run) => None,
            Ending::Exited(0) => wrong("Python", &run.text()),
            ending => Some(format!(
                "Python fails ({ending:?})\n{}",
                error_lines(&run.stderr).join("\n")
            )),
        })
    }

    /// Changes the input in `data[..size]` into another legal one of at most `max_size` bytes, and
    /// gives its length. The arguments are those of libFuzzer's custom mutator, and its own mutator.
    pub fn mutate(
        &self,
        data: &mut [u8],
        size: usize,
        max_size: usize,
        seed: u32,
        mutate_bytes: ByteMutator,
    ) -> usize {
        let draw = &mut Draw::seeded("mutate", seed.into(), 0);
        let max_size = max_size.min(data.len());
        // First, since libFuzzer remembers only the latest comparisons, and reading the input makes many.
        let hinted = draw
            .chance(30)
            .then(|| with_a_word_mutated(&data[..size], draw, mutate_bytes))
            .flatten();
        let fits = |text: &String| text.len() <= max_size;
        let mutant = or_panic(self.mutant(&data[..size], hinted.filter(fits), draw)).filter(fits);
        mutant.map_or(size.min(max_size), |text| {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        })
    }

    fn mutant(
        &self,
        bytes: &[u8],
        hinted: Option<String>,
        draw: &mut Draw,
    ) -> Result<Option<String>> {
        if let Some((nth, text)) = case_of(&self.problems, bytes)?.filter(|_| draw.chance(85)) {
            let model = self.problems[nth].model()?;
            let producer = producer_of(&*model);
            if let Some(hinted) = hinted.filter(|hinted| producer.record(hinted).is_some()) {
                return Ok(Some(hinted));
            } else if draw.chance(15) {
                let cuts = passes(producer, &text).swap_remove(0);
                return Ok((cuts.make)(draw.int(0, cuts.count.saturating_sub(1))));
            }
            let case = Case {
                record: producer.record(&text).unwrap_or_default(),
                text,
            };
            let mut mutator = Mutator {
                record: &case.record,
                dictionary: &Dictionary::default(),
                draw,
            };
            if let Some(edited) =
                (0..ATTEMPTS).find_map(|_| producer.replay(&case, mutator.edit()?))
            {
                return Ok(Some(edited));
            }
        }
        let model = self.problems[draw.int(0, self.problems.len() - 1)].model()?;
        let size = draw.pick(&[8, 16, 16, 30, 30, 60, 200, 800]);
        Ok(new_case(&*model, draw, size))
    }
}

/// Lets libFuzzer change one word, as an integer if it is one, so that the operands which it has
/// seen compared can take its place.
fn with_a_word_mutated(bytes: &[u8], draw: &mut Draw, mutate: ByteMutator) -> Option<String> {
    let (before, after) = bytes.split_at(draw.int(0, bytes.len()));
    let start = before
        .iter()
        .rposition(u8::is_ascii_whitespace)
        .map_or(0, |at| at + 1);
    let end = before.len() + after.iter().position(u8::is_ascii_whitespace)?;
    let number = str::from_utf8(&bytes[start..end]).ok()?.parse::<i64>().ok();
    let mut word = number.map_or(bytes[start..end].to_vec(), |number| {
        number.to_le_bytes().into()
    });
    let length = word.len();
    word.resize(length + 8, 0);
    let new_length = mutate(
        &mut word,
        length,
        length + if number.is_some() { 0 } else { 8 },
    );
    let word = match number {
        Some(_) => i64::from_le_bytes(*word.first_chunk()?)
            .to_string()
            .into_bytes(),
        None => word[..new_length].to_vec(),
    };
    String::from_utf8([&bytes[..start], &word, &bytes[end..]].concat()).ok()
}
