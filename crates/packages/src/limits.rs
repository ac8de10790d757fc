//! The limits that a problem's judge sets, and what they come to for one program.

use std::path::Path;
use std::time::Duration;

use banrye_oracle::Language;
use serde_json::Value;

use banrye_engine::exec::{Limits, ProgramSpec, kattis_code};
use banrye_engine::host::files;

#[derive(Clone, Default)]
pub struct JudgeLimits {
    pub time: Option<Duration>,
    /// How the judge sets a time limit that is left out.
    pub timing: Option<Timing>,
    pub memory_mb: Option<u64>,
    pub least_native_memory_mb: u64,
    pub has_baekjoons_allowances: bool,
    pub output_mb: Option<u64>,
    pub code_kb: Option<f64>,
    /// By Kattis' codes, if not all are allowed.
    pub languages: Option<Vec<String>>,
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub multiplier: f64,
    /// In seconds.
    pub resolution: f64,
}

impl Timing {
    pub fn limit(self, slowest_accepted: Duration) -> Duration {
        let steps = slowest_accepted.as_secs_f64() * self.multiplier / self.resolution;
        Duration::from_secs_f64((steps.ceil().max(1.0) * self.resolution).min(1e9))
    }
}

pub fn is_on_baekjoon(link: &Value) -> bool {
    link.as_str()
        .is_some_and(|link| link.contains("acmicpc.net/"))
}

/// A multiple of the limit and some more, in seconds and then in megabytes.
fn baekjoons_allowance(language: Option<Language>) -> [(u32, u64); 2] {
    match language {
        Some(Language::C | Language::Cpp) => [(1, 0), (1, 0)],
        Some(Language::Rust) => [(1, 0), (1, 16)],
        Some(Language::Go) => [(1, 2), (1, 512)],
        Some(Language::Java | Language::Kotlin | Language::CSharp) => [(2, 1), (2, 16)],
        Some(Language::JavaScript) => [(3, 2), (2, 0)],
        Some(Language::Python) if banrye_oracle::Toolchains::runs_pypy() => [(3, 2), (2, 128)],
        _ => [(3, 2), (2, 32)],
    }
}

fn size_of_program(path: &Path) -> Option<u64> {
    let parts = match path.is_dir() {
        true => files::files_under(path).ok()?,
        false => vec![path.to_owned()],
    };
    let files = parts.iter().flat_map(|part| part.metadata());
    Some(files.map(|file| file.len()).sum())
}

impl JudgeLimits {
    /// Those that the user states, and else these.
    pub fn of(
        &self,
        program: &ProgramSpec,
        time: Option<Duration>,
        memory_mb: Option<u64>,
    ) -> Limits {
        let language = program.language();
        let [(time_factor, more_seconds), (memory_factor, more_mb)] =
            match self.has_baekjoons_allowances {
                true => baekjoons_allowance(language),
                false => [(1, 0); 2],
            };
        let least_memory = match language {
            Some(Language::C | Language::Cpp | Language::Rust) => self.least_native_memory_mb,
            _ => 0,
        };
        let scaled_time = |time| time * time_factor + Duration::from_secs(more_seconds);
        let scaled_memory =
            |most: u64| (most * u64::from(memory_factor) + more_mb).max(least_memory);
        let own_time = self.time.map(scaled_time);
        let own_memory = self.memory_mb.map(scaled_memory);
        Limits {
            is_judges_time: time.is_none() && self.time.is_some(),
            output_mb: self.output_mb,
            ..Limits::new(time.or(own_time), memory_mb.or(own_memory))
        }
    }

    /// Why the judge would not take a program at all.
    pub fn refusal(&self, program: &ProgramSpec) -> Option<String> {
        let ProgramSpec::File(name) = program else {
            return None;
        };
        if let Some(most) = self.code_kb
            && let Some(bytes) = size_of_program(name.as_ref())
            && bytes as f64 > most * 1024.0
        {
            return Some(format!(
                "{name} has {bytes} bytes, and the package allows {most} KiB of code"
            ));
        }
        let (allowed, own) = (self.languages.as_ref()?, kattis_code(program.language()?)?);
        let mut libraries = allowed.iter().filter_map(|code| code.strip_prefix(own));
        let is_allowed = libraries.any(|library| ["", "gmp", "algs4", "numpy"].contains(&library));
        let allowed = allowed.join(", ");
        (!is_allowed).then(|| format!("{name} is {own}, and the package allows only {allowed}"))
    }

    /// Time and memory, as far as they are set.
    pub fn described(&self) -> Vec<String> {
        let time = self.time.map(|time| format!("{} s", time.as_secs_f64()));
        time.into_iter()
            .chain(self.memory_mb.map(|most| format!("{most} MB")))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_a_whole_number_of_steps() {
        for (multiplier, resolution, slowest, limit) in [
            (5.0, 1.0, 0, 1000),
            (5.0, 1.0, 250, 2000),
            (2.0, 0.5, 600, 1500),
        ] {
            let timing = Timing {
                multiplier,
                resolution,
            };
            assert_eq!(
                timing.limit(Duration::from_millis(slowest)).as_millis(),
                limit
            );
        }
    }
}
