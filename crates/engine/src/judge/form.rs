//! What all the answers seen have in common, and an output that breaks with it.
//!
//! A few samples say little, so they rule out only what no author means to print.

use serde::{Deserialize, Serialize};

use super::tokens::words;
use crate::host::terminal::{counted, escaped};

/// So many answers, each unlike the one before, show how a problem's answers vary.
const MANY: u64 = 30;
/// What runtimes print for a value that is not there.
const ARTEFACTS: [&str; 6] = ["nan", "inf", "infinity", "none", "null", "undefined"];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    answers: u64,
    changes: u64,
    #[serde(skip)]
    last: u64,
    least_tokens: usize,
    most_tokens: usize,
    has_fractions: bool,
    has_words: bool,
    has_odd_bytes: bool,
    /// The artefacts that the program cannot mean, since its source does not spell them.
    unmeant: Vec<String>,
}

fn is_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

fn is_fraction(token: &[u8]) -> bool {
    !is_integer(token) && super::tolerance::number(token).is_some()
}

fn has_odd_bytes(text: &[u8]) -> bool {
    text.contains(&0) || str::from_utf8(text).is_err()
}

impl Form {
    pub fn learn(&mut self, answer: &[u8]) {
        let (mut tokens, hash) = (0, xxhash_rust::xxh3::xxh3_64(answer));
        for token in words(answer) {
            tokens += 1;
            if is_fraction(token) {
                self.has_fractions = true;
            } else if !is_integer(token) {
                self.has_words = true;
            }
        }
        self.least_tokens = match self.answers {
            0 => tokens,
            _ => self.least_tokens.min(tokens),
        };
        self.most_tokens = self.most_tokens.max(tokens);
        self.has_odd_bytes |= has_odd_bytes(answer);
        self.changes += u64::from(std::mem::replace(&mut self.last, hash) != hash);
        self.answers += 1;
    }

    pub fn heed_source(&mut self, source: &str) {
        let source = source
            .to_lowercase()
            .replace('\'', "\"")
            .replace("\"-", "\"");
        let source = source.replace("float(\"", "").replace("decimal(\"", "");
        let is_unmeant = |word: &&str| !source.contains(&format!("\"{word}"));
        self.unmeant = Vec::from_iter(ARTEFACTS.into_iter().filter(is_unmeant).map(String::from));
    }

    pub fn is_known(&self) -> bool {
        self.most_tokens > 0
    }

    /// `is_exact` says whether an output must have the answer's very tokens.
    pub(super) fn objection(&self, output: &[u8], is_exact: bool) -> Option<String> {
        self.is_known().then_some(())?;
        let (seen, tokens) = (counted(self.answers, "answer"), words(output).count());
        let is_well_known = self.changes >= MANY;
        let is_one_token = self.answers >= 2 && self.most_tokens == 1;
        if tokens == 0 && self.least_tokens > 0 && (self.answers >= MANY || is_one_token) {
            return Some(format!("none of the {seen} seen is empty"));
        }
        if is_exact
            && is_well_known
            && self.least_tokens == self.most_tokens
            && tokens != self.most_tokens
        {
            let usual = counted(self.most_tokens, "token");
            return Some(format!(
                "each of the {seen} seen has {usual}, and this output has {tokens}"
            ));
        }
        if is_exact && !self.has_odd_bytes && has_odd_bytes(output) {
            return Some("the output has bytes that are not text, and no answer seen has".into());
        }
        let has_only_integers = is_exact && !self.has_fractions;
        let is_odd = |token: &&[u8]| {
            let bare = token.strip_prefix(b"-").unwrap_or(token);
            let is_rounded = is_well_known || token.iter().any(|byte| b"eE".contains(byte));
            self.unmeant
                .iter()
                .any(|word| bare.eq_ignore_ascii_case(word.as_bytes()))
                || has_only_integers && is_fraction(token) && is_rounded
        };
        let odd = escaped(words(output).find(is_odd).filter(|_| !self.has_words)?);
        let kind = if self.has_fractions {
            "numbers"
        } else {
            "integers"
        };
        Some(format!(
            "the output has `{odd}`, where the {seen} seen had only {kind}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(answers: impl IntoIterator<Item = impl ToString>, source: &str) -> Form {
        let mut form = Form::default();
        for answer in answers {
            form.learn(answer.to_string().as_bytes());
        }
        form.heed_source(source);
        form
    }

    #[test]
    fn samples_rule_out_only_what_nobody_means() {
        let samples = form([3, 14], "best = float('inf')");
        for output in ["", "inf", "-nan", "None", "1e+06", "7\0"] {
            assert!(
                samples.objection(output.as_bytes(), true).is_some(),
                "{output}"
            );
        }
        for output in ["-1", "IMPOSSIBLE", "2.5", "1 2 3"] {
            assert_eq!(samples.objection(output.as_bytes(), true), None, "{output}");
        }
        assert_eq!(form([3], "").objection(b"", true), None);
        assert_eq!(form(["3 4", "5"], "").objection(b"", true), None);
        assert_eq!(form([3, 14], "puts(\"INF\")").objection(b"INF", true), None);
        assert_eq!(samples.objection(b"1e+06", false), None);
    }

    #[test]
    fn many_answers_fix_the_number_and_the_kind_of_tokens() {
        for output in ["1 2", "2.5"] {
            assert!(form(0..40, "").objection(output.as_bytes(), true).is_some());
            assert_eq!(form([-1; 40], "").objection(output.as_bytes(), true), None);
        }
    }
}
