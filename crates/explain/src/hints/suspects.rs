//! Ranks lines by which inputs run them, where the program crashes, and what changing them does.

use std::collections::BTreeMap;

use serde::Serialize;

use super::examples::Examples;
use banrye_engine::host::terminal::counted;

const SHOWN: usize = 3;

#[derive(Clone, Serialize)]
pub struct Suspect {
    pub file: String,
    pub line: u32,
    pub why: String,
}

/// What one edit did to the examples that it was run on.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub fixed: usize,
    pub failing: usize,
    pub broken: usize,
    pub passing: usize,
    pub cost: u8,
}

impl Effect {
    pub fn is_perfect(self) -> bool {
        self.fixed > 0 && self.fixed == self.failing && self.broken == 0
    }

    pub fn merit(self) -> f64 {
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        // Any change fixes some failures by luck, and that breaks passes about as often.
        let harm = if self.broken == 0 {
            1.0
        } else {
            0.6 * (1.0 - share(self.broken, self.passing)).powi(3)
        };
        share(self.fixed, self.failing).sqrt() * harm * (1.0 - 0.05 * f64::from(self.cost))
    }
}

#[derive(Default)]
struct Evidence {
    failing: usize,
    passing: usize,
    spectrum: f64,
    effect: Effect,
    /// What the traceback, the sanitizer or the count of work says of it.
    place: Option<&'static str>,
    is_repaired: bool,
}

#[derive(Default)]
pub struct Ranking {
    lines: BTreeMap<u32, Evidence>,
    failing: usize,
    passing: usize,
}

impl Ranking {
    /// Ochiai's measure. `text` is the program's.
    pub fn add_spectra(&mut self, examples: &Examples, text: &str) {
        (self.failing, self.passing) = (examples.failing.len(), examples.passing.len());
        for line in examples.failing.iter().flat_map(|example| &example.lines) {
            self.lines.entry(*line).or_default().failing += 1;
        }
        let rows: Vec<&str> = text.lines().map(str::trim).collect();
        let mut next = 0.0;
        for (line, own) in self.lines.iter_mut().rev() {
            own.passing = examples
                .passing
                .iter()
                .filter(|example| example.lines.contains(line))
                .count();
            // Passing and failing inputs count alike, however many there are of each.
            let (failing, passing) = (
                own.failing as f64 / self.failing.max(1) as f64,
                own.passing as f64 / self.passing.max(1) as f64,
            );
            let (row, ochiai) = (
                rows.get(*line as usize - 1).copied().unwrap_or_default(),
                failing / (failing + passing).sqrt().max(1e-9),
            );
            let starts = |words: &[&str]| words.iter().any(|word| row.starts_with(word));
            // A wrong condition shows in the branch that it leads to.
            own.spectrum = if starts(&["if", "elif", "else if", "} else if", "while"]) {
                ochiai.max(next) + 0.05
            } else {
                ochiai
            };
            let is_routine = starts(&[
                "import ", "from ", "def ", "class ", "int main", "return 0", "exit(", "break",
                "continue",
            ]) || !starts(&["for", "if", "while", "print"])
                && ["input", "scanf", "cin", "setrecursionlimit"]
                    .iter()
                    .any(|word| row.contains(word));
            own.spectrum *= if is_routine { 0.5 } else { 1.0 };
            next = ochiai;
        }
    }

    pub fn spectrum(&self, line: u32) -> Option<f64> {
        self.lines
            .get(&line)
            .map(|own| own.spectrum + if own.place.is_some() { 0.3 } else { 0.0 })
    }

    /// The lines that failing inputs run, the most suspect first.
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        self.scores().into_iter().map(|(line, _)| line)
    }

    pub fn add_place(&mut self, line: u32, what: &'static str) {
        self.lines.entry(line).or_default().place = Some(what);
    }

    pub fn add_effect(&mut self, line: u32, statement_line: u32, effect: Effect) {
        if effect.merit() > self.lines.get(&line).map_or(0.0, |own| own.effect.merit()) {
            let spectrum = self.spectrum(statement_line).unwrap_or(0.7);
            self.lines
                .entry(line)
                .or_insert_with(|| Evidence {
                    spectrum,
                    ..Evidence::default()
                })
                .effect = effect;
        }
    }

    pub fn add_repair(&mut self, line: u32) {
        self.lines.entry(line).or_default().is_repaired = true;
    }

    /// Each line's score, with the best at 1.
    pub fn scores(&self) -> Vec<(u32, f64)> {
        let score = |own: &Evidence| {
            own.spectrum
                + 1.2 * own.effect.merit()
                + 0.4 * f64::from(own.place.is_some())
                + 2.0 * f64::from(own.is_repaired)
        };
        let mut scores: Vec<(u32, f64)> = self
            .lines
            .iter()
            .map(|(&line, own)| (line, score(own)))
            .collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = scores.first().map_or(1.0, |best| best.1.max(1e-9));
        scores
            .into_iter()
            .map(|(line, score)| (line, score / best))
            .collect()
    }

    pub fn suspects(&self, file: &str) -> Vec<Suspect> {
        self.scores()
            .into_iter()
            .take(SHOWN)
            .map(|(line, _)| Suspect {
                file: file.into(),
                line,
                why: self.why(&self.lines[&line]),
            })
            .collect()
    }

    fn why(&self, own: &Evidence) -> String {
        let Effect {
            fixed,
            failing,
            broken,
            passing,
            ..
        } = own.effect;
        let change = match () {
            () if own.is_repaired => {
                Some("one small change here makes every input that was tried pass".into())
            }
            () if own.effect.merit() > 0.2 => Some(format!(
                "a small change here fixes {fixed} of {}, and breaks {broken} of {passing} passing ones",
                counted(failing, "failing input")
            )),
            () => None,
        };
        let spectrum = || {
            format!(
                "{} of {} run it, and {} of {} passing ones",
                own.failing,
                counted(self.failing, "failing input"),
                own.passing,
                self.passing
            )
        };
        match (own.place, change) {
            (Some(place), Some(change)) => format!("{place}; {change}"),
            (Some(place), None) => place.into(),
            (None, Some(change)) => change,
            (None, None) if own.failing == 0 => format!(
                "a small change here fixes {fixed} of {}, but breaks others",
                counted(failing, "failing input")
            ),
            (None, None) => spectrum(),
        }
    }
}

/// The line of the program's file that a traceback, a panic or a sanitizer names.
pub fn crash_line(detail: &str, file: &str) -> Option<u32> {
    let name = file.rsplit('/').next()?;
    let numbers = |mark: &str| {
        let digits = |(at, _): (usize, &str)| {
            detail[at + mark.len()..]
                .split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse()
                .ok()
        };
        Vec::from_iter(
            detail
                .match_indices(mark)
                .filter(|&(at, _)| {
                    mark.starts_with('.')
                        || !detail[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                })
                .filter_map(digits)
                .filter(|&line: &u32| line > 0),
        )
    };
    // Python lists the innermost frame last. Java names a file after its class.
    numbers(&format!("{name}\", line ")).pop().or_else(|| {
        [numbers(&format!("{name}:")), numbers(".java:")]
            .concat()
            .first()
            .copied()
    })
}
