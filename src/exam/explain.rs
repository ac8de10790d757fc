//! What a failure looked like, in a few lines.

use super::{Finding, Symptom, Verdict};
use crate::terminal::clipped;

impl Finding {
    /// What there is to say beyond the input and the two outputs.
    pub fn detail(&self) -> String {
        let trial = &self.trial;
        let Symptom { verdict, cause } = &trial.symptom;
        let mut lines = Vec::new();
        if self.flaky {
            lines.push(
                "flaky: run again on the same input, the program does something else".to_owned(),
            );
        }
        let seconds = trial.run.elapsed.as_secs_f64();
        lines.extend(match verdict {
            Verdict::Wa if cause == Symptom::EXTRA_LINES => {
                Some("the answer is right, but debug lines come before it".to_owned())
            }
            Verdict::Wa if trial.run.stdout.trim().is_empty() => {
                Some("the program printed nothing".to_owned())
            }
            Verdict::Wa if trial.run.stdout.starts_with(&trial.expected) => {
                Some("the answer is right, but more output follows it".to_owned())
            }
            Verdict::Re if trial.right_output => Some(format!(
                "the answer is right, but a crash follows it: {cause}"
            )),
            Verdict::Re if !trial.run.stderr.contains(cause) => {
                Some(format!("the program ended with {cause}"))
            }
            Verdict::Tle => Some(format!("the program had not finished after {seconds:.1} s")),
            Verdict::Ole => Some("the program printed more than 32 MiB".to_owned()),
            _ => None,
        });
        match verdict {
            Verdict::Ub => lines.extend(sanitizer_lines(&trial.run.stderr)),
            Verdict::Re | Verdict::Mle => lines.extend(error_lines(&trial.run.stderr)),
            _ if !trial.objection.is_empty() => {
                lines.push(format!("the checker says: {}", trial.objection))
            }
            _ => {}
        }
        lines.join("\n")
    }
}

/// The lines of a traceback that matter: what went wrong, and where in the user's own file.
pub fn error_lines(stderr: &str) -> Vec<String> {
    let lines: Vec<&str> = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let is_frame = |line: &str| line.trim_start().starts_with("at ");
    let kept: Vec<&str> = if let Some(start) = lines
        .iter()
        .rposition(|line| line.starts_with("Traceback "))
    {
        let is_mark = |line: &str| line.trim().bytes().all(|byte| b"^~".contains(&byte));
        let frames: Vec<&str> = lines[start + 1..]
            .iter()
            .copied()
            .filter(|line| !is_mark(line))
            .collect();
        let last = frames[frames.len().saturating_sub(5)..].iter();
        last.map(|line| line.strip_prefix("  ").unwrap_or(line))
            .collect()
    } else if let Some(first) = lines.iter().position(|line| is_frame(line)) {
        let runtime = [
            "java.base/",
            "BanryeResident",
            "(node:",
            "at node:",
            "resident.cjs",
        ];
        let own = lines[first..]
            .iter()
            .filter(|line| is_frame(line) && !runtime.iter().any(|name| line.contains(name)));
        lines[first.saturating_sub(1)..first]
            .iter()
            .chain(own.take(3))
            .copied()
            .collect()
    } else {
        lines[lines.len().saturating_sub(4)..].to_vec()
    };
    clipped(&kept.join("\n"), 6)
}

/// What a sanitizer found and the line of the user's file, or nothing if it found nothing.
pub fn sanitizer_lines(stderr: &str) -> Vec<String> {
    // The program's own use of memory, and the harness's limits, are not undefined behaviour.
    let harmless = [
        "allocation-size-too-big",
        "out-of-memory",
        "out of memory",
        "failed to allocate",
        "stack-overflow",
    ];
    let finding = stderr.lines().find_map(|line| {
        let undefined = line.contains(": runtime error: ").then_some(line);
        let library = line.split_once("Assertion '").map(|(_, rest)| rest);
        let address = line
            .split_once("ERROR: ")
            .map(|(_, rest)| rest)
            .filter(|rest| rest.starts_with("AddressSanitizer: "));
        let address = address.filter(|rest| !harmless.iter().any(|words| rest.contains(words)));
        let address = address.map(|rest| rest.split(" on ").next().unwrap_or(rest));
        undefined
            .or(address)
            .map(str::to_owned)
            .or(library.map(|rest| format!("a check in the C++ library: '{rest}")))
    });
    let Some(finding) = finding else {
        return Vec::new();
    };
    let frames = stderr
        .lines()
        .filter(|line| line.trim_start().starts_with('#'));
    let foreign = [
        " /usr/",
        " ../",
        " (/",
        "sanitizer",
        "support.c",
        " csu/",
        " nptl/",
        " stdlib/",
    ];
    let mut own = frames.filter(|line| !foreign.iter().any(|words| line.contains(words)));
    let place = own
        .find_map(|line| line.split_once(" in "))
        .map(|(_, place)| format!("  in {place}"));
    clipped(
        &[Some(finding), place]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n"),
        2,
    )
}
