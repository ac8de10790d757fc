//! One pass of a hidden input: a dialogue, or a plain run that a checker then reads.

use std::sync::atomic::Ordering::Relaxed;

use banrye_oracle::{Dialogue, Ending, Exchange, Partner, Player, Run, Speaker};

use super::{Interactor, Protocol, Terms};
use crate::error::{Error, Result};
use crate::host::terminal::shown;
use crate::judge::convention::{feedback, words_of, write};
use crate::judge::{Score, Scoring, is_blank, same_tokens};

/// One run of the solution, with its score if the judge has accepted it.
type Pass = (Run, Option<Score>);

pub(super) struct Round<'a> {
    pub interactor: &'a Interactor,
    pub terms: &'a Terms,
    pub player: Player<'a>,
    pub partner: &'a mut Partner,
    pub dialogue: &'a mut Dialogue,
    pub is_last: bool,
    /// What the checker has printed.
    pub printed: Vec<u8>,
}

impl Round<'_> {
    pub fn converse(&mut self, may_stay: bool) -> Result<Pass> {
        let (
            Interactor {
                tool,
                has_accepted,
                protocol,
                ..
            },
            folder,
        ) = (self.interactor, self.partner.folder().to_owned());
        let accepts = |run: &Run| {
            matches!(
                self.terms
                    .convention
                    .verdict(run, &folder, &Scoring::default()),
                Ok(Some(_))
            )
        };
        let Exchange {
            mut program,
            interactor,
            held_back,
        } = self.player.converse(
            (&tool.program, tool.time),
            (self.partner, may_stay),
            &accepts,
            self.dialogue,
        )?;
        // Many interactors print -1 as they refuse.
        if !is_blank(&held_back) && !same_tokens(&held_back, b"-1") && !has_accepted.load(Relaxed) {
            return Err(Error::Harness(format!(
                "both sides wait, and the interactor printed `{}` only once its input had ended, so it may be the one that does not flush",
                shown(&held_back)
            )));
        }
        let Some(interactor) = interactor else {
            return Ok((program, None));
        };
        let mut score = self.verdict("interactor", &interactor)?;
        has_accepted.fetch_or(score.is_some(), Relaxed);
        if matches!(protocol, Protocol::RunTwice { .. })
            && self.is_last
            && score.is_some()
            && program.ending == Ending::Exited(0)
        {
            score = self.check(&feedback(&folder, "output"), &mut program)?;
        }
        Ok((program, score))
    }

    pub fn answer(&mut self, input: &[u8]) -> Result<Pass> {
        let mut run = self.player.answer(input)?;
        self.dialogue.add(Speaker::Interactor, input);
        self.dialogue.add(Speaker::Program, run.output());
        let score = match run.ending {
            Ending::Exited(0) => self.check(&Vec::from(run.output()), &mut run)?,
            _ => None,
        };
        Ok((run, score))
    }

    fn check(&mut self, output: &[u8], run: &mut Run) -> Result<Option<Score>> {
        let (
            Interactor {
                tool,
                checker,
                protocol,
                ..
            },
            folder,
        ) = (self.interactor, self.partner.folder());
        if let Protocol::RunTwice { .. } = protocol {
            write(folder, "output", output)?;
            if self.is_last && self.terms.answer.is_none() {
                write(folder, "answer", output)?;
            }
        }
        let checker = checker.as_ref().unwrap_or(tool);
        let check = self.partner.hear(&checker.program, output, checker.time)?;
        let score = self.verdict("checker", &check)?;
        run.ending = score.map_or(Ending::Refused, |_| run.ending);
        self.printed = check.into_output();
        Ok(score)
    }

    /// `None` for a refusal, whose reason then goes to the dialogue.
    fn verdict(&mut self, role: &str, run: &Run) -> Result<Option<Score>> {
        let folder = self.partner.folder();
        run.unless_denied(&format!("the {role}"))?;
        match self
            .terms
            .convention
            .verdict(run, folder, &self.interactor.scoring)
        {
            Ok(None) => {
                self.dialogue.reason = match &*words_of(run, folder) {
                    "" => format!("the {role} refuses it"),
                    said => format!("the {role} says: {said}"),
                };
                Ok(None)
            }
            Ok(score) => Ok(score),
            Err(why) => {
                let turns = self.dialogue.turns();
                let last = turns.iter().rfind(|turn| turn.by == Speaker::Program);
                let heard =
                    last.map_or("nothing".into(), |turn| format!("`{}`", shown(&turn.bytes)));
                Err(Error::Harness(format!(
                    "the {role} failed ({why}), when the program had last said {heard}:\n{}",
                    words_of(run, folder)
                )))
            }
        }
    }
}
