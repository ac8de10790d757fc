//! The suspect lines and the repair, for the terminal.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::check::Outcome;
use banrye_engine::host::terminal::{BAD, GOOD, LABEL, counted, inert};
use banrye_engine::report::{row, wrapped};
use banrye_explain::hints::{Hints, Repair};

impl Outcome {
    /// What follows [`Outcome::text`]. Empty if there are no hints.
    pub fn hints_text(&self) -> String {
        let Hints {
            suspects,
            repair,
            note,
            ..
        } = &self.hints;
        let mut text = row("sanitizer", &self.sanitizer_lines);
        if let Some(first) = suspects.first() {
            text += &format!(
                "{LABEL}suspects{LABEL:#}\n{}\n",
                snippet(&self.hints, &inert(&first.file))
            );
        }
        if let Some(Repair {
            line,
            old,
            new,
            cases,
            ..
        }) = repair
        {
            text += &row(
                "repair",
                &[format!(
                    "with this edit the program passes {}; your file is unchanged",
                    counted(*cases, "case")
                )],
            );
            text += &format!(
                "@@ -{line} +{line} @@\n{BAD}-{}{BAD:#}\n{GOOD}+{}{GOOD:#}\n",
                inert(old),
                inert(new)
            );
        }
        text + &row(
            "note",
            &wrapped(&inert(note.as_deref().unwrap_or_default())),
        )
    }
}

fn snippet(hints: &Hints, file: &str) -> String {
    let lines: Vec<String> = hints.text.lines().map(|line| inert(line) + "\n").collect();
    let marks = (1..).zip(&hints.suspects).filter_map(|(rank, suspect)| {
        let (line, before) = lines.get(..suspect.line as usize)?.split_last()?;
        let start: usize = before.iter().map(String::len).sum();
        let span = start + line.len() - line.trim_start().len().max(1)
            ..start
                + line
                    .trim_end()
                    .len()
                    .max(line.len() - line.trim_start().len().max(1));
        Some(
            if rank == 1 {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            }
            .span(span)
            .label(format!("{rank}. {}", suspect.why)),
        )
    });
    let snippet = Snippet::source(lines.concat())
        .path(file)
        .annotations(marks);
    Renderer::plain()
        .render(&[Level::ERROR.no_name().primary_title("").element(snippet)])
        .trim_start_matches('\n')
        .to_owned()
}
