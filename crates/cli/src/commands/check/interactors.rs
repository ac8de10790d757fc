//! Suspicion of an interactor, before anyone is blamed or accepted by it.

use std::sync::Arc;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{BuildRules, Limits, ProgramSpec, Solution, TOOL_TIME};
use banrye_engine::judge::{Interactor, is_blank};
use banrye_engine::search::{Problem, Test};
use banrye_oracle::Run;
use bstr::ByteSlice;

use super::Given;
use crate::setup::Setup;

const PROBED_INPUTS: usize = 8;
const PROBED_TESTS: usize = 3;
const LONGEST_PROBED: usize = 2000;

/// Refuses one that accepts silence, or that passes wrong answers on to a checker which is not there.
pub fn vet_its_strictness<'a>(
    interactor: &Interactor,
    problem: Problem,
    solution: &Solution,
    inputs: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let inputs = Vec::from_iter(
        inputs
            .filter(|input| input.len() <= LONGEST_PROBED)
            .take(PROBED_INPUTS),
    );
    // What the interactor has written, if the words are accepted.
    let accepted = |input: &str, said: &[u8]| -> Result<Option<Vec<u8>>> {
        let Some([output, written]) = interactor.replay(input, said)? else {
            return Ok(None);
        };
        let objection = problem
            .quick_answer(input)
            .and_then(|answer| problem.judge.objection(input, &answer, &output));
        Ok(matches!(objection, Ok(None)).then_some(written))
    };
    let takes_silence = |input: &str| Ok(accepted(input, b"")?.is_some());
    let passes_it_on = |input: &str| {
        let run = solution.quick(input, TOOL_TIME)?;
        let said = run.dialogue.and_then(|dialogue| dialogue.programs_part());
        let written = said
            .iter()
            .flat_map(|said| with_another_ending(said))
            .map(|said| accepted(input, &said));
        Ok(written
            .collect::<Result<Vec<_>>>()?
            .iter()
            .flatten()
            .any(|written| !is_blank(written)))
    };
    let always = |holds: &dyn Fn(&str) -> Result<bool>| {
        inputs.iter().try_fold(!inputs.is_empty(), |all, input| {
            Ok::<_, Error>(all && holds(input)?)
        })
    };
    let why = match () {
        () if always(&takes_silence)? => {
            "the interactor accepts a program that says nothing, so its verdicts mean nothing"
        }
        () if always(&passes_it_on)? => {
            "the interactor accepts a changed answer and only writes it down, so it needs a --checker, and a --trusted program for that to compare with"
        }
        () => return Ok(()),
    };
    Err(Error::Harness(why.into()))
}

/// With its last word one more and one less, or else with other letters.
fn with_another_ending(said: &[u8]) -> Vec<Vec<u8>> {
    let said = said.trim_ascii_end();
    let (start, last) = said.split_at(said.rfind_byteset(" \n\t").map_or(0, |gap| gap + 1));
    let others = match last.to_str().ok().and_then(|word| word.parse::<i64>().ok()) {
        Some(number) => Vec::from([1, -1].map(|step| number.wrapping_add(step).to_string().into())),
        None => vec![Vec::from_iter(last.iter().map(|letter| letter ^ 1))],
    };
    others
        .iter()
        .map(|other| [start, other, b"\n"].concat())
        .collect()
}

/// A test on which a dialogue goes otherwise without its answer. No new input can be judged then.
pub fn test_that_needs_its_answer<'a>(
    setup: &Setup,
    given: &'a Given,
    tested: Option<&ProgramSpec>,
) -> Result<Option<&'a Test>> {
    let is_answered = |test: &&Test| {
        given
            .known
            .get(&test.input)
            .is_some_and(|answer| !is_blank(answer))
    };
    let mut tests = given
        .tests
        .iter()
        .filter(is_answered)
        .take(PROBED_TESTS)
        .peekable();
    let Some(interactor) = setup.interactor().filter(|_| tests.peek().is_some()) else {
        return Ok(None);
    };
    let Some(witness) = setup
        .trusted
        .as_ref()
        .map(|(program, _)| program)
        .or(tested)
    else {
        return Ok(tests.next());
    };
    let bare = BuildRules {
        interaction: Some(Arc::new(interactor.without_answers())),
        ..setup.package.rules.clone()
    };
    let [with, without] =
        [&setup.package.rules, &bare].map(|rules| witness.prepare(Limits::DEFAULT, rules));
    let (with, without) = (with?, without?);
    let verdict = |run: &Run| {
        (
            run.ending,
            run.dialogue.as_ref().map(|it| it.reason.clone()),
        )
    };
    for test in tests {
        let usual = with.fresh(&test.input)?;
        let is_alike = match without.fresh(&test.input) {
            Err(Error::Harness(_)) => false,
            // A program that draws lots may earn another score in each run.
            Ok(run) => {
                verdict(&run) == verdict(&usual)
                    && (run.output() == usual.output()
                        || with.fresh(&test.input)?.output() != usual.output())
            }
            Err(error) => return Err(error),
        };
        if !is_alike {
            return Ok(Some(test));
        }
    }
    Ok(None)
}
