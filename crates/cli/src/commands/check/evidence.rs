//! Whether a search that found nothing has earned an AC, and what that AC covers.

use std::time::Duration;

use super::builds::Builds;
use super::conclusion::Conclusion;
use banrye_engine::error::{Error, Result};
use banrye_engine::host::terminal::{counted, listed, sized};
use banrye_engine::model::schedule;
use banrye_engine::search::Statistics;

/// With fewer answers than this from a trusted program that also ran out of time, nothing is shown.
const FEWEST_ANSWERS: u64 = 10;
/// With more illegal cases than this for each that is compared, a draft shows too little.
const MOST_ILLEGAL_EACH: u64 = 20;
/// For tracing the compared inputs that the guide has not got to.
const TRACING_TIME: Duration = Duration::from_secs(1);

impl Conclusion<'_> {
    pub(super) fn require_evidence(&self, statistics: &Statistics) -> Result<()> {
        let (model, generated) = (self.problem.model, statistics.cases - statistics.given);
        if self.problem.trusted.is_none() && statistics.cases == 0 {
            return self.require_a_checker();
        }
        if let Some(why) = statistics
            .no_case
            .as_ref()
            .filter(|_| generated + statistics.unanswered == 0)
        {
            return Err(Error::NoCase(why.clone()));
        }
        if self.options.cases == Some(0) && self.given.all().next().is_none() {
            return Err(Error::Usage(
                "--cases 0 runs only the given tests, and there are none".into(),
            ));
        }
        let is_mostly_skipped = statistics.illegal > MOST_ILLEGAL_EACH * generated;
        // In several passes, it may rightly fail on an input that is meant for a later one.
        let is_excused =
            self.setup.interactor().is_some_and(|it| it.is_multi_pass()) && !is_mostly_skipped;
        if let Some(why) = statistics
            .interactor_failure
            .clone()
            .filter(|_| !is_excused)
        {
            return Err(Error::Harness(why));
        }
        if is_mostly_skipped && self.problem.trusted.is_some_and(|it| it.may_abstain) {
            let (who, skipped) = (
                self.setup.name_of_the_trusted(),
                counted(statistics.illegal, "case"),
            );
            return Err(Error::Harness(format!(
                "{who} failed on {skipped} and got through {generated}, which leaves too little to compare"
            )));
        } else if is_mostly_skipped {
            return Err(Error::Harness(format!(
                "the trusted program crashed or hung on {} of the draft, and answered {generated}, so the draft misses a promise of the statement; `banrye draft` prints it, to be corrected",
                counted(statistics.illegal, "case")
            )));
        }
        if statistics.cases == 0 {
            return Err(Error::Harness(
                "nothing was compared: the trusted program answered no case in time".into(),
            ));
        }
        if let Some(interactor) = self.setup.interactor() {
            let made = self.outcome.history.iter().rev().map(|case| &*case.0);
            super::interactors::vet_its_strictness(
                interactor,
                self.problem,
                self.solution,
                made.chain(self.given.all()),
            )?;
        }
        let largest = statistics.largest.total();
        let has_only_the_least =
            statistics.smallest == largest && statistics.largest_unanswered > largest;
        if statistics.unanswered > 0
            && (has_only_the_least || statistics.cases < FEWEST_ANSWERS && statistics.given == 0)
        {
            return Err(Error::Harness(format!(
                "nothing beyond {} could be judged, in {}: the trusted program runs out of time or memory on more",
                sized(statistics.largest),
                counted(statistics.cases, "case")
            )));
        }
        if !statistics.has_answer
            && !self.problem.judge.is_checker()
            && self.options.input.is_none()
        {
            return Err(self.problem.silence());
        }
        if statistics.is_used_up
            && !model.basis().knows_structure()
            && self.setup.model.seeds.is_empty()
            && !self.setup.model.generators.is_empty()
        {
            let first = || schedule::case(model, self.options.seed, 0);
            if generated <= 1 || generated < FEWEST_ANSWERS && first()? != first()? {
                return Err(Error::Usage("the generator ignores its seed: it prints the same input again and again; seed it from its first argument".into()));
            }
        }
        Ok(())
    }

    /// With no answer at all, only a checker that needs none can accept a program.
    fn require_a_checker(&self) -> Result<()> {
        let (model, judge) = (self.problem.model, self.problem.judge);
        let runs = self.outcome.unanswered.as_ref().map_or(0, |it| it.cases);
        if self.premises.has_usable_checker && runs > 0 {
            let input = schedule::case(model, self.options.seed, 1)?;
            let run = self.solution.fresh(&input)?;
            let accepts = |output: &[u8]| matches!(judge.objection(&input, b"", output), Ok(None));
            if accepts(run.output()) && !accepts(b"") {
                return Ok(());
            }
        }
        Err(Error::Usage(format!(
            "the program got through {}, but no answer was compared: check needs a source of right answers, such as --trusted PROGRAM or --tests FOLDER",
            counted(runs, "input")
        )))
    }

    /// Lists the lines that were not reached, or says that the program could not be followed.
    pub(super) fn describe_feedback(&mut self, builds: &Builds) -> Result<()> {
        let guide = if self.options.time.is_some() || !self.generates() {
            builds.guide_if_ready()
        } else {
            builds.guide()
        };
        let time = if self.options.time.is_some() {
            Duration::ZERO
        } else {
            TRACING_TIME
        };
        self.outcome.unreached_lines =
            match guide.map(|guide| guide.unreached_lines(time)).transpose() {
                Err(Error::Interrupted) => None,
                lines => lines?.flatten(),
            };
        if let Some(why) = builds.why_untraced() {
            self.note(format!("the search was blind to this program: {why}"));
        }
        Ok(())
    }

    pub(super) fn describe_coverage(&mut self, statistics: &Statistics) {
        let generated = statistics.cases - statistics.given;
        let kinds = [
            (statistics.given, "given input"),
            (generated, "distinct generated input"),
        ];
        let kinds: Vec<String> = kinds
            .iter()
            .filter(|kind| kind.0 > 0)
            .map(|&(count, kind)| counted(count, kind))
            .collect();
        let mut covered = format!(
            "{} of up to {}",
            kinds.join(" and "),
            sized(statistics.largest)
        );
        if statistics.cases == 0 {
            covered = "no input with an answer".into();
        } else if statistics.is_used_up {
            covered += ", after which only repeats came";
        }
        let mut gaps = std::mem::take(&mut self.outcome.not_covered);
        let skipped = self
            .given
            .all()
            .count()
            .saturating_sub(statistics.given as usize);
        gaps.extend((skipped > 0).then(|| counted(skipped, "given input")));
        if self.generates() && self.problem.trusted.is_none() {
            gaps.push("the answer to any other input".into());
            self.outcome.has_only_given_answers = true;
        } else if self.generates() {
            gaps.extend(statistics.gaps());
            match (statistics.limits, statistics.unmet_limits()) {
                (0, _) if !self.problem.model.basis().knows_structure() => {
                    gaps.push("any input unlike the tests and the generators' output".into())
                }
                (0, _) => {}
                (all, 0) => covered += &format!(", reaching all {}", counted(all, "limit")),
                (all, unmet) => {
                    covered += &format!(", reaching {} of {}", all - unmet, counted(all, "limit"))
                }
            }
        } else {
            gaps.push("any other input".into());
        }
        if !gaps.is_empty() {
            covered += &format!("; not covered: {}", listed(&gaps));
        }
        (self.outcome.covered, self.outcome.not_covered) = (Some(covered), gaps);
    }
}
