//! What was said in a dialogue, as far as a person would read it.

use serde::{Deserialize, Serialize};

/// So many turns are kept from each end of a dialogue, and so many bytes from each end of a turn.
const KEPT_TURNS: usize = 200;
const KEPT_BYTES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Interactor,
    Program,
    /// It marks a new pass, or what was left out.
    Banrye,
}

/// All that one side said before the other spoke.
#[derive(Clone, Debug)]
pub struct Turn {
    pub by: Speaker,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    turns: Vec<Turn>,
    turns_left_out: usize,
    is_abridged: bool,
    /// Whether the interactor accepted all that it heard, however the program then ended.
    pub is_accepted: bool,
    /// The interactor's reason for its verdict.
    pub reason: String,
    /// All of a Kattis validator's `judgemessage.txt`.
    pub judge_message: Vec<u8>,
}

impl Dialogue {
    pub fn add(&mut self, by: Speaker, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        } else if self.turns.last().is_none_or(|last| last.by != by) {
            if self.turns.len() == 3 * KEPT_TURNS {
                self.turns.drain(KEPT_TURNS..2 * KEPT_TURNS);
                self.turns_left_out += KEPT_TURNS;
                self.is_abridged = true;
            }
            self.turns.push(Turn {
                by,
                bytes: Vec::new(),
            });
        }
        if let Some(Turn { bytes: all, .. }) = self.turns.last_mut() {
            all.extend_from_slice(bytes);
            if all.len() > 4 * KEPT_BYTES {
                all.splice(KEPT_BYTES..all.len() - KEPT_BYTES, *b"\n...\n");
                self.is_abridged = true;
            }
        }
    }

    pub fn turns(&self) -> Vec<Turn> {
        let mut turns = self.turns.clone();
        if self.turns_left_out > 0 {
            let bytes = format!("{} turns are left out\n", self.turns_left_out).into();
            turns.insert(
                KEPT_TURNS,
                Turn {
                    by: Speaker::Banrye,
                    bytes,
                },
            );
        }
        turns
    }

    /// All that the program said, if it had one pass and none of it was left out.
    pub fn programs_part(&self) -> Option<Vec<u8>> {
        let is_whole =
            !self.is_abridged && self.turns.iter().all(|turn| turn.by != Speaker::Banrye);
        let own = self.turns.iter().filter(|turn| turn.by == Speaker::Program);
        is_whole.then(|| own.flat_map(|turn| &turn.bytes).copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_dialogue_keeps_both_of_its_ends_and_counts_the_rest() {
        let mut dialogue = Dialogue::default();
        for number in 0..1000 {
            dialogue.add(Speaker::Program, format!("? {number}").as_bytes());
            dialogue.add(Speaker::Program, b"\n");
            dialogue.add(Speaker::Interactor, b"no\n");
        }
        let turns = dialogue.turns();
        assert_eq!(turns[0].bytes, b"? 0\n");
        assert_eq!(turns[turns.len() - 2].bytes, b"? 999\n");
        let left_out = 2000 - (turns.len() - 1);
        assert_eq!(
            turns[KEPT_TURNS].bytes,
            format!("{left_out} turns are left out\n").as_bytes()
        );
        assert_eq!(dialogue.programs_part(), None);
    }
}
