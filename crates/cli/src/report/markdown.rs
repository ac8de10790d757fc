//! Reports as Markdown, for a CI job's summary.

use banrye_engine::host::terminal::clipped;
use banrye_engine::store::Report;

/// A code block that nothing inside it can close.
fn fenced(text: &str) -> String {
    let text = clipped(text, 150).join("\n");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n\n")
}

/// Whatever came from a program or a report file stands in a code block.
pub fn of(report: &Report) -> String {
    let command: String = report
        .command
        .chars()
        .filter(char::is_ascii_alphabetic)
        .collect();
    let mut text = format!(
        "### {command}: {} ({})\n\n",
        report.conclusion(),
        report.circumstances()
    );
    let counts = report.problems.iter().map(|problem| {
        let notes: String = problem
            .notes
            .iter()
            .map(|note| format!("  note: {note}\n"))
            .collect();
        format!("{}: {}\n{notes}", problem.problem, problem.counts())
    });
    text += &fenced(&counts.collect::<String>());
    for problem in &report.problems {
        for failure in &problem.failures {
            text += &fenced(&format!(
                "{}: {}\n{}",
                problem.problem,
                failure.headline(),
                failure.in_full()
            ));
        }
    }
    text
}
