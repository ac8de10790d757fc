//! Ranks lines by which inputs run them, where the program crashes, and what changing them does.

use std::collections::BTreeMap;

use itertools::Itertools;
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
        // Any change fixes some failures by luck, and that breaks passes about as often.
        let harm = if self.broken == 0 {
            1.0
        } else {
            0.6 * (1.0 - share(self.broken, self.passing)).powi(3)
        };
        share(self.fixed, self.failing).sqrt() * harm * (1.0 - 0.05 * f64::from(self.cost))
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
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
            let passed = examples.passing.iter();
            own.passing = passed.filter(|run| run.lines.contains(line)).count();
            // Passing and failing inputs count alike, however many there are of each.
            let failing = share(own.failing, self.failing);
            let passing = share(own.passing, self.passing);
            let ochiai = failing / (failing + passing).sqrt().max(1e-9);
            let row = rows.get(*line as usize - 1).copied().unwrap_or_default();
            let starts = |words: &[&str]| words.iter().any(|word| row.starts_with(word));
            // A wrong condition shows in the branch that it leads to.
            own.spectrum = if starts(&["if", "elif", "else if", "} else if", "while"]) {
                ochiai.max(next) + 0.05
            } else {
                ochiai
            };
            let sets_up = [
                "input",
                "scanf",
                "cin",
                "stdin",
                "parse",
                "setrecursionlimit",
            ];
            let is_routine = starts(&["import ", "from ", "def ", "class ", "int main", "fn "])
                || starts(&["return 0", "exit(", "break", "continue"])
                || !starts(&["for", "if", "while", "print"])
                    && sets_up.iter().any(|word| row.contains(word));
            own.spectrum *= if is_routine { 0.5 } else { 1.0 };
            // What is wrong on nearly every input is most often printed wrongly.
            let is_always_wrong = 10 * self.passing < self.failing;
            own.spectrum +=
                if is_always_wrong && ["print", "cout"].iter().any(|word| row.contains(word)) {
                    0.3
                } else {
                    0.0
                };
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
            let new = Evidence {
                spectrum,
                ..Evidence::default()
            };
            self.lines.entry(line).or_insert(new).effect = effect;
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
        let scores = self.lines.iter().map(|(&line, own)| (line, score(own)));
        let scores = scores.sorted_by(|a, b| b.1.total_cmp(&a.1));
        let best = scores.as_slice().first().map_or(1.0, |it| it.1.max(1e-9));
        scores.map(|(line, score)| (line, score / best)).collect()
    }

    pub fn suspects(&self, file: &str) -> Vec<Suspect> {
        let suspect = |line| Suspect {
            file: file.into(),
            line,
            why: self.why(&self.lines[&line]),
        };
        self.lines().take(SHOWN).map(suspect).collect()
    }

    fn why(&self, own: &Evidence) -> String {
        let Effect { fixed, broken, .. } = own.effect;
        let failing = counted(own.effect.failing, "failing input");
        let fixes = format!("a small change here fixes {fixed} of {failing}");
        let change = if own.is_repaired {
            Some("one small change here makes every input that was tried pass".into())
        } else {
            (own.effect.merit() > 0.2).then(|| match (broken, own.effect.passing) {
                (_, 0) => fixes.clone(),
                (0, passing) => format!("{fixes}, and breaks none of {passing} passing ones"),
                (_, passing) => format!("{fixes}, and breaks {broken} of {passing} passing ones"),
            })
        };
        match (own.place, change) {
            (Some(place), Some(change)) => format!("{place}; {change}"),
            (Some(place), None) => place.into(),
            (None, Some(change)) => change,
            (None, None) if own.failing == 0 => format!("{fixes}, but breaks others"),
            (None, None) if self.passing == 0 => {
                format!(
                    "{} of {} run it, and no input passes",
                    own.failing,
                    counted(self.failing, "failing input")
                )
            }
            (None, None) => format!(
                "{} of {} run it, and {} of {} passing ones",
                own.failing,
                counted(self.failing, "failing input"),
                own.passing,
                self.passing
            ),
        }
    }
}

/// The line of the program's file that a traceback, a panic or a sanitizer names.
pub fn crash_line(detail: &str, file: &str) -> Option<u32> {
    let name = file.rsplit('/').next()?;
    let numbers = |mark: &str| {
        let line = |(at, _): (usize, &str)| {
            let is_in_a_name = detail[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let mut digits = detail[at + mark.len()..].split(|c: char| !c.is_ascii_digit());
            let line: u32 = digits.next()?.parse().ok()?;
            (line > 0 && (mark.starts_with('.') || !is_in_a_name)).then_some(line)
        };
        detail.match_indices(mark).filter_map(line).collect_vec()
    };
    let first = |mark: &str| numbers(mark).first().copied();
    // Python lists the innermost frame last. Java names a file after its class.
    let in_python = numbers(&format!("{name}\", line ")).pop();
    in_python.or(first(&format!("{name}:"))).or(first(".java:"))
}
