//! The suspect lines and the repair, for the terminal.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::check::Outcome;
use banrye_engine::host::terminal::{BAD, GOOD, LABEL, counted, inert};
use banrye_engine::report::{row, wrapped};
use banrye_explain::hints::{Change, Hints};

impl Outcome {
    /// The input, with a star for each value that can be anything.
    pub fn values_that_matter(&self) -> Vec<String> {
        let Some((failure, free)) = self.failure.as_ref().zip(self.hints.free_values.as_ref())
        else {
            return Vec::new();
        };
        if free.is_empty() {
            return vec!["every value of the input".into()];
        }
        let mut places = 0..;
        let starred = |line: &str| {
            let tokens = line.split_whitespace().zip(&mut places);
            let tokens = tokens.map(|(token, at)| if free.contains(&at) { "*" } else { token });
            inert(&Vec::from_iter(tokens).join(" "))
        };
        let heading = "only these values; it failed with all that were tried for a *".into();
        std::iter::once(heading)
            .chain(failure.input.lines().map(starred))
            .collect()
    }

    /// What follows [`Outcome::text`]. Empty if there are no hints.
    pub fn hints_text(&self) -> String {
        let Hints {
            suspects,
            repair,
            note,
            ..
        } = &self.hints;
        let explained = |(label, text): (&str, String)| row(label, &wrapped(&inert(&text)));
        let mut text = String::from_iter(self.explanations().map(explained));
        text += &row("matters", &self.values_that_matter());
        text += &row("sanitizer", &self.sanitizer_lines);
        if let Some(first) = suspects.first() {
            text += &format!(
                "{LABEL}suspects{LABEL:#}\n{}\n",
                snippet(&self.hints, &inert(&first.file))
            );
        }
        if let Some(repair) = repair {
            let cases = counted(repair.cases, "case");
            let claim =
                format!("with this edit the program passes {cases}; your file is unchanged");
            text += &row("repair", &[claim]);
            text.extend(repair.changes().map(hunk));
        }
        text + &row(
            "note",
            &wrapped(&inert(note.as_deref().unwrap_or_default())),
        )
    }
}

fn hunk(Change { line, old, new }: &Change) -> String {
    let is_kept = new.contains('\n') && new.lines().any(|own| own == old);
    let added = new.lines().map(|own| match is_kept && own == old {
        true => format!(" {}\n", inert(own)),
        false => format!("{GOOD}+{}{GOOD:#}\n", inert(own)),
    });
    let removed = (!is_kept).then(|| format!("{BAD}-{}{BAD:#}\n", inert(old)));
    let count = Some(new.lines().count())
        .filter(|&count| count > 1)
        .map(|count| format!(",{count}"));
    format!("@@ -{line} +{line}{} @@\n", count.unwrap_or_default())
        + &String::from_iter(removed.into_iter().chain(added))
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
