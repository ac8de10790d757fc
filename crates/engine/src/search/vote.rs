//! A class that stands in for a trusted program: its answer is that of more than half of it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Error, Run};

use crate::exec::{Limits, Patience, Program, Solution, TOOL_TIME};
use crate::host::jobs::{self, lock};
use crate::judge::{Judge, same_tokens};

/// After so many, a voter is no longer waited for on inputs of such a size.
const MOST_TIMEOUTS: usize = 2;

#[derive(Clone)]
pub struct Vote {
    voters: Vec<Arc<Voter>>,
    judge: Arc<dyn Judge>,
}

struct Voter {
    solution: Arc<Solution>,
    /// How often it was in the minority, and the sizes on which it ran out of time.
    record: Mutex<(usize, Vec<usize>)>,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub majority: usize,
    pub voters: usize,
}

/// Those that agree, with the run of the first.
type Camp<'a> = (Run, Vec<&'a Voter>);

impl Vote {
    /// With fewer, no majority could outvote anyone.
    pub const FEWEST_VOTERS: usize = 3;

    pub fn new(voters: impl IntoIterator<Item = Arc<Solution>>, judge: Arc<dyn Judge>) -> Vote {
        let voter = |solution| {
            Arc::new(Voter {
                solution,
                record: Mutex::default(),
            })
        };
        Vote {
            voters: voters.into_iter().map(voter).collect(),
            judge,
        }
    }

    pub fn as_trusted(&self) -> Solution {
        let mut solution = Solution::new(self.clone(), Limits::new(Some(TOOL_TIME), None));
        solution.may_abstain = true;
        solution
    }

    /// With every vote counted.
    pub fn tally(&self, input: &str) -> Tally {
        let (camps, _) = self.count(input, TOOL_TIME, usize::MAX);
        Tally {
            majority: camps.first().map_or(0, |camp| camp.1.len()),
            voters: self.voters.len(),
        }
    }

    fn agree(&self, input: &str, one: &Run, other: &Run) -> bool {
        let accepts = |answer: &Run, run: &Run| {
            matches!(
                self.judge.objection(input, answer.output(), run.output()),
                Ok(None)
            )
        };
        other.ending == Ending::Exited(0)
            && (same_tokens(one.output(), other.output())
                || accepts(one, other) && accepts(other, one))
    }

    /// The camps, largest first, and how many were too slow. It stops once one has `enough`, or none can.
    fn count(&self, input: &str, time: Duration, enough: usize) -> (Vec<Camp<'_>>, usize) {
        let (size, mut waiting) = (
            size_of(input),
            Vec::from_iter(self.voters.iter().map(|it| &**it)),
        );
        waiting.retain(|voter| {
            lock(&voter.record)
                .1
                .iter()
                .filter(|&&slow| slow <= size)
                .count()
                < MOST_TIMEOUTS
        });
        // The sound and the quick come first, and mostly settle it.
        waiting.sort_by_cached_key(|voter| {
            (lock(&voter.record).0, voter.solution.slowest_up_to(size))
        });
        let (mut camps, mut slow) = (Vec::<Camp>::new(), self.voters.len() - waiting.len());
        while let Some(voter) = Solution::take_free(&mut waiting, |voter| &voter.solution) {
            match voter.solution.quick(
                input,
                time.min(voter.solution.patience(Patience::Searching, size)),
            ) {
                Ok(run) if run.ending == Ending::Exited(0) => match camps
                    .iter_mut()
                    .find(|camp| self.agree(input, &camp.0, &run))
                {
                    Some(camp) => camp.1.push(voter),
                    None => camps.push((run, vec![voter])),
                },
                run => {
                    let mut record = lock(&voter.record);
                    let is_slow = run.is_ok_and(|run| {
                        matches!(run.ending, Ending::TimedOut | Ending::OutOfMemory)
                    });
                    record.0 += 1;
                    record.1.extend(is_slow.then_some(size));
                    slow += usize::from(is_slow);
                }
            }
            camps.sort_by_key(|camp| std::cmp::Reverse(camp.1.len()));
            let most = camps.first().map_or(0, |camp| camp.1.len());
            if most >= enough
                || enough < usize::MAX && most + waiting.len() < enough
                || jobs::interrupted()
            {
                break;
            }
        }
        camps
            .iter()
            .skip(1)
            .flat_map(|camp| &camp.1)
            .for_each(|voter| lock(&voter.record).0 += 1);
        (camps, slow)
    }

    /// One of the majority, with its run. Otherwise a run that says why there is none.
    fn decide(&self, input: &str, time: Duration) -> Result<(Run, Option<&Voter>), Error> {
        let enough = self.voters.len() / 2 + 1;
        let (camps, slow) = self.count(input, time, enough);
        match camps.into_iter().next() {
            _ if banrye_oracle::must_stop() => Err(Error::Interrupted),
            Some((run, voters)) if voters.len() >= enough => Ok((run, Some(voters[0]))),
            _ => Ok((no_majority(2 * slow >= enough), None)),
        }
    }
}

fn no_majority(is_for_want_of_time: bool) -> Run {
    let ending = if is_for_want_of_time {
        Ending::TimedOut
    } else {
        Ending::Exited(1)
    };
    Run::new(
        ending,
        Vec::new(),
        "no answer has a majority".into(),
        Duration::ZERO,
    )
}

impl Program for Vote {
    fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error> {
        Ok(vec![self.decide(inputs[0], time)?.0])
    }

    fn run_fresh(&self, input: &str, time: Duration) -> Result<Run, Error> {
        let (run, Some(voter)) = self.decide(input, time)? else {
            return Ok(no_majority(false));
        };
        let fresh = voter.solution.program.run_fresh(input, time)?;
        Ok(if self.agree(input, &run, &fresh) {
            run
        } else {
            no_majority(false)
        })
    }
}
