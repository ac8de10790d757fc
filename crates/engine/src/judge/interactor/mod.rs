//! Takes a solution through the passes of one hidden input, by its judge's protocol.

mod round;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use banrye_oracle::{Dialogue, Ending, Interaction, Partner, Player, Run, Speaker};
use xxhash_rust::xxh3::xxh3_128;

use self::round::Round;
use super::convention::{feedback, write};
use super::dialogues::output_of;
use super::{Convention, Score, Scoring};
use crate::error::{Error, Result};
use crate::exec::Tool;
use crate::host::jobs::lock;
use crate::host::terminal::clipped;

const NEXT_PASS: &str = "nextpass.in";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// `interactor INPUT OUTPUT [ANSWER]`, and then the checker on `OUTPUT`.
    Testlib,
    /// Polygon's two runs, of which so many are dialogues. What the interactor writes in the first,
    /// or else what the checker prints, is the input of the second.
    RunTwice { dialogues: usize },
    /// The output validator judges each pass, and may write the next one's input.
    Kattis {
        is_interactive: bool,
        most_passes: usize,
    },
}

/// What goes with one hidden input.
struct Terms {
    answer: Option<Vec<u8>>,
    convention: Convention,
}

pub struct Interactor {
    protocol: Protocol,
    /// Polygon's run-twice may have only a checker.
    tool: Arc<Tool>,
    checker: Option<Arc<Tool>>,
    scoring: Scoring,
    usual: Arc<Terms>,
    /// By the hash of a test's input.
    of_tests: Mutex<HashMap<u128, Arc<Terms>>>,
    partners: Mutex<Vec<Partner>>,
    /// Whether the interactor has failed or waited only as a resident, or as a new process too.
    must_be_new: AtomicBool,
    fails_when_new: AtomicBool,
    /// Whether it has got through a dialogue, and so flushes what it prints.
    has_accepted: AtomicBool,
    /// The fewest that the trusted program has taken on a test.
    fewest_passes: Mutex<Option<usize>>,
}

impl std::fmt::Debug for Interactor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Interactor")
    }
}

impl Interaction for Interactor {
    fn hold(&self, input: &str, player: Player) -> Result<Run, banrye_oracle::Error> {
        let may_stay = player.is_quick() && !self.must_be_new.load(Relaxed);
        let is_amiss = |run: &Result<Run>| match run {
            Ok(run) => run.ending == Ending::Deadlocked,
            Err(error) => matches!(error, Error::Harness(_)),
        };
        let mut run =
            self.with_a_partner(|partner| self.passes(input, player, (partner, may_stay)));
        // A resident cannot close its output, and may keep some state.
        if may_stay && is_amiss(&run) && !self.fails_when_new.load(Relaxed) {
            run = self.with_a_partner(|partner| self.passes(input, player, (partner, false)));
            let learnt = if is_amiss(&run) {
                &self.fails_when_new
            } else {
                &self.must_be_new
            };
            learnt.store(true, Relaxed);
        }
        run.map_err(|error| match error {
            Error::Interrupted => banrye_oracle::Error::Interrupted,
            Error::Confined(why) => banrye_oracle::Error::Confined(why),
            other => banrye_oracle::Error::Tool(format!(
                "{other}\non this hidden input:\n{}",
                clipped(input, 20).join("\n")
            )),
        })
    }
}

impl Interactor {
    pub fn new(
        protocol: Protocol,
        tool: Arc<Tool>,
        checker: Option<Arc<Tool>>,
        convention: Convention,
        scoring: Scoring,
    ) -> Interactor {
        Interactor {
            protocol,
            tool,
            checker,
            scoring,
            usual: Terms {
                answer: None,
                convention,
            }
            .into(),
            of_tests: Mutex::default(),
            partners: Mutex::default(),
            must_be_new: false.into(),
            fails_when_new: false.into(),
            has_accepted: false.into(),
            fewest_passes: Mutex::default(),
        }
    }

    /// `arguments` are a Kattis validator's, if they are not the usual ones.
    pub fn add_test(&self, input: &str, answer: Option<Vec<u8>>, arguments: Option<&Vec<String>>) {
        let convention = match (&self.usual.convention, arguments) {
            (Convention::Kattis(_), Some(own)) => Convention::Kattis(own.clone()),
            (usual, _) => usual.clone(),
        };
        lock(&self.of_tests).insert(
            xxh3_128(input.as_bytes()),
            Terms { answer, convention }.into(),
        );
    }

    /// The same, as it is for an input that comes with no answer.
    pub fn without_answers(&self) -> Interactor {
        let Interactor {
            protocol,
            tool,
            checker,
            usual,
            scoring,
            ..
        } = self;
        let bare = Interactor::new(
            *protocol,
            tool.clone(),
            checker.clone(),
            usual.convention.clone(),
            scoring.clone(),
        );
        let unanswered = |(&key, terms): (&u128, &Arc<Terms>)| {
            (
                key,
                Terms {
                    answer: None,
                    convention: terms.convention.clone(),
                }
                .into(),
            )
        };
        *lock(&bare.of_tests) = lock(&self.of_tests).iter().map(unanswered).collect();
        bare
    }

    /// Whether the output of a dialogue is for a checker, and so is what an answer file holds.
    pub fn writes_answers(&self) -> bool {
        self.protocol == Protocol::Testlib && self.checker.is_some()
    }

    pub fn is_multi_pass(&self) -> bool {
        !matches!(
            self.protocol,
            Protocol::Testlib | Protocol::Kattis { most_passes: 1, .. }
        )
    }

    /// What it makes of a solution that says just this, whatever it hears: the dialogue's output,
    /// and the interactor's `OUTPUT`. `None` unless it accepts.
    pub fn replay(&self, input: &str, said: &[u8]) -> Result<Option<[Vec<u8>; 2]>> {
        self.with_a_partner(|partner| {
            let terms = self.prepare(input, partner)?;
            let run = partner.hear(&self.tool.program, said, self.tool.time)?;
            let score = terms
                .convention
                .verdict(&run, partner.folder(), &self.scoring);
            let is_last = !partner.folder().join(NEXT_PASS).exists()
                && !matches!(self.protocol, Protocol::RunTwice { .. });
            let score = score.ok().flatten().filter(|_| is_last);
            Ok(score.map(|score| {
                [
                    self.output(score, partner),
                    feedback(partner.folder(), "output"),
                ]
            }))
        })
    }

    fn with_a_partner<T>(&self, work: impl FnOnce(&mut Partner) -> Result<T>) -> Result<T> {
        let kept = lock(&self.partners).pop();
        let mut partner = kept
            .map_or_else(Partner::new, Ok)
            .map_err(banrye_oracle::Error::from)?;
        let result = work(&mut partner);
        lock(&self.partners).push(partner);
        result
    }

    fn prepare(&self, input: &str, partner: &mut Partner) -> Result<Arc<Terms>> {
        let terms = lock(&self.of_tests)
            .get(&xxh3_128(input.as_bytes()))
            .unwrap_or(&self.usual)
            .clone();
        let mut arguments = terms.convention.arguments(partner.folder());
        let has_answer = terms.answer.is_some() || self.protocol != Protocol::Testlib;
        arguments.truncate(if has_answer { usize::MAX } else { 2 });
        partner
            .reset(arguments)
            .map_err(banrye_oracle::Error::from)?;
        write(partner.folder(), "input", input.as_bytes())?;
        if has_answer {
            write(
                partner.folder(),
                "answer",
                terms.answer.as_deref().unwrap_or_default(),
            )?;
        }
        Ok(terms)
    }

    fn output(&self, score: Score, partner: &Partner) -> Vec<u8> {
        match self.writes_answers() {
            true => feedback(partner.folder(), "output"),
            false => output_of(score),
        }
    }

    /// A validator may accept the inputs of later passes too, and those are no tests.
    fn require_a_first_pass(&self, terms: &Arc<Terms>, passes: usize) -> Result<()> {
        let mut fewest = lock(&self.fewest_passes);
        if !Arc::ptr_eq(terms, &self.usual) {
            *fewest = Some(fewest.map_or(passes, |known| known.min(passes)));
        }
        match passes == 1 && *fewest > Some(1) {
            true => Err(Error::Harness(
                "the input ends after one pass, as no test does".into(),
            )),
            false => Ok(()),
        }
    }

    fn passes(
        &self,
        input: &str,
        player: Player,
        (partner, may_stay): (&mut Partner, bool),
    ) -> Result<Run> {
        let terms = self.prepare(input, partner)?;
        let (mut input, mut dialogue, mut earlier) = (Vec::from(input), Dialogue::default(), None);
        let (dialogues, most_passes) = match self.protocol {
            Protocol::Testlib => (1, 1),
            Protocol::RunTwice { dialogues } => (dialogues, 2),
            Protocol::Kattis {
                is_interactive,
                most_passes,
            } => (most_passes * usize::from(is_interactive), most_passes),
        };
        for pass in 1..=most_passes {
            let mut round = Round {
                interactor: self,
                terms: &terms,
                player,
                partner,
                dialogue: &mut dialogue,
                is_last: pass == most_passes,
                printed: Vec::new(),
            };
            let (run, score) = match pass <= dialogues {
                true => round.converse(may_stay)?,
                false => round.answer(&input)?,
            };
            let (printed, run) = (round.printed, together(earlier, run));
            let folder = partner.folder();
            let next = match self.protocol {
                Protocol::RunTwice { dialogues: 0 } if pass == 1 => Some(printed),
                Protocol::RunTwice { .. } if pass == 1 => Some(feedback(folder, "output")),
                Protocol::Kattis {
                    most_passes: 2.., ..
                } if folder.join(NEXT_PASS).exists() => Some(feedback(folder, NEXT_PASS)),
                _ => None,
            };
            dialogue.is_accepted = score.is_some() && next.is_none();
            let (Ending::Exited(0), Some(_), Some(next)) = (run.ending, score, next) else {
                if matches!(self.protocol, Protocol::Kattis { .. }) {
                    dialogue.judge_message = feedback(folder, "judgemessage.txt");
                }
                if dialogue.is_accepted && player.is_trusted() {
                    self.require_a_first_pass(&terms, pass)?;
                }
                let output = score.map(|score| self.output(score, partner));
                return Ok(run.after(dialogue, output.unwrap_or_default()));
            };
            let _ = std::fs::remove_file(folder.join(NEXT_PASS));
            write(folder, "input", &next)?;
            dialogue.add(Speaker::Banrye, format!("pass {}\n", pass + 1).as_bytes());
            (input, earlier) = (next, Some(run));
        }
        Err(Error::Harness(format!(
            "the output validator asks for more than {most_passes} passes"
        )))
    }
}

/// The limits hold for each pass, so the longest one counts.
fn together(earlier: Option<Run>, mut run: Run) -> Run {
    if let Some(earlier) = earlier {
        run.elapsed = run.elapsed.max(earlier.elapsed);
        run.processor_time = run.processor_time.max(earlier.processor_time);
        if let Some((all, first)) = run.feedback.as_mut().zip(earlier.feedback) {
            all.counts.extend(first.counts);
            all.counts
                .sort_by_key(|&(block, count)| (block, std::cmp::Reverse(count)));
            all.counts.dedup_by_key(|&mut (block, _)| block);
        }
    }
    run
}
