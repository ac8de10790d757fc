//! What a failure looked like, in a few lines.

use banrye_oracle::OutputFile;

use crate::exec::{error_lines, sanitizer_lines};
use crate::judge::{Symptom, Verdict, is_blank};
use crate::search::Finding;

/// What there is to say beyond the input and the two outputs.
pub fn detail(finding: &Finding) -> String {
    let trial = &finding.trial;
    let Symptom { verdict, cause } = trial.symptom();
    let mut lines = Vec::new();
    if finding.flaky {
        lines
            .push("flaky: run again on the same input, the program does something else".to_owned());
    }
    let seconds = trial.run.elapsed.as_secs_f64();
    lines.extend(match verdict {
        Verdict::Tle if cause == Symptom::BOTH_WAIT => Some("both sides wait for input, so a flush is probably missing after the program's last line;\nor it reads more than it is sent, as scanf(\"%d\\n\") does".to_owned()),
Verdict::Tle if trial.ruling.right_output && trial.run.dialogue.is_some() => Some(format!("the interactor accepts the dialogue, but the program had not ended after {seconds:.1} s")),
Verdict::Wa if trial.run.dialogue.is_some() => None,
Verdict::Wa if trial.ruling.right_output => {
            Some("the answer is right, but a state on the way to it is not".to_owned())
        }
        Verdict::Wa if cause == Symptom::EXTRA_LINES => {
            Some("the answer is right, but debug lines come before it".to_owned())
        }
        Verdict::Wa if is_blank(trial.run.output()) => Some(match &trial.run.output_file {
            Some(OutputFile::Missing(file)) => format!("the program did not write {file}"),
            Some(OutputFile::Taken(file)) => format!("the program left {file} empty"),
            _ => "the program printed nothing".to_owned(),
        }),
        Verdict::Wa
            if !trial.is_self_evident
                && !is_blank(&trial.expected)
                && trial
                    .run
                    .output()
                    .strip_prefix(&trial.expected[..])
                    .is_some_and(|more| {
                        !is_blank(more)
                            && [trial.expected.last(), more.first()]
                                .into_iter()
                                .flatten()
                                .any(u8::is_ascii_whitespace)
                    }) =>
        {
            Some("the answer is right, but more output follows it".to_owned())
        }
        Verdict::Re if trial.ruling.right_output => Some(format!(
            "the answer is right, but a crash follows it: {cause}"
        )),
        Verdict::Re if !trial.run.stderr.contains(cause) => {
            Some(format!("the program ended with {cause}"))
        }
        Verdict::Tle => Some(format!("the program had not finished after {seconds:.1} s")),
        Verdict::Ole => Some("the program printed more than the limit allows".to_owned()),
        _ => None,
    });
    match verdict {
        Verdict::Ub if cause.is_empty() => lines.extend(sanitizer_lines(&trial.run.stderr)),
        Verdict::Re | Verdict::Mle => lines.extend(error_lines(&trial.run.stderr)),
        _ if !trial.ruling.objection.is_empty()
            && (lines.is_empty() || !trial.ruling.objection.starts_with("output line")) =>
        {
            lines.push(trial.ruling.objection.clone())
        }
        _ => {}
    }
    lines.join("\n")
}
