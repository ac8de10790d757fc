//! A class's results for a spreadsheet.

use itertools::Itertools;

use super::ClassReport;
use crate::report::table::verdict_cell;
use banrye_engine::host::terminal::{clipped, inert};

const COLUMNS: [&str; 12] = [
    "program", "verdict", "result", "group", "subtasks", "line", "repair", "input", "expected",
    "got", "vote", "saved as",
];
/// A spreadsheet reads the file as UTF-8 only with this in front.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// With lines of 160 characters, that stays within a cell.
const MOST_LINES: usize = 100;

pub fn csv_heading() -> String {
    BYTE_ORDER_MARK.to_owned() + &COLUMNS.join(",")
}

/// A spreadsheet takes a cell for a formula, a number, a date or a truth value by its looks, quoted
/// or not. An apostrophe in front keeps it text.
fn as_text(cell: &str) -> String {
    let cell = clipped(cell, MOST_LINES).join("\n");
    let is_a_date = cell.len() < 20
        && cell.contains(|it: char| it.is_ascii_digit())
        && !cell.contains(['/', '.']);
    let is_plain = cell.starts_with(|it: char| it.is_alphabetic() || it == '/')
        || cell.starts_with("./")
        || cell.starts_with("../");
    let is_a_truth = ["true", "false"]
        .iter()
        .any(|word| cell.trim().eq_ignore_ascii_case(word));
    if cell.is_empty() || is_plain && !is_a_date && !is_a_truth {
        cell
    } else {
        format!("'{cell}")
    }
}

impl ClassReport {
    pub fn csv(&self) -> String {
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::Always)
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        for own in &self.programs {
            let failure = own.failure.as_ref();
            let of_failure = |part: fn(&super::Failure) -> &str| as_text(failure.map_or("", part));
            let compared = |part| {
                if failure.is_some_and(|it| it.compares_outputs()) {
                    of_failure(part)
                } else {
                    String::new()
                }
            };
            let subtasks = own
                .subtasks
                .iter()
                .map(|it| format!("{}: {}", it.label(), verdict_cell(it.verdict)))
                .join(", ");
            let changes = std::iter::once(&own.repair)
                .chain(own.repair["more"].as_array().into_iter().flatten());
            let repair = changes
                .filter_map(|it| {
                    Some(format!(
                        "line {}: {}",
                        it["line"],
                        it["new"].as_str()?.trim()
                    ))
                })
                .join("\n");
            // Writing to memory does not fail.
            let _ = writer.write_record([
                as_text(&own.program),
                own.verdict
                    .map(|verdict| verdict.to_string())
                    .unwrap_or_default(),
                as_text(&own.result),
                self.group_of(own),
                as_text(&subtasks),
                own.line(),
                as_text(&inert(&repair)),
                of_failure(|it| &it.input),
                compared(|it| &it.expected),
                compared(|it| &it.actual),
                own.vote
                    .map(|it| format!("outvoted by {} of {}", it.majority, it.voters))
                    .unwrap_or_default(),
                of_failure(|it| it.path.as_deref().unwrap_or_default()),
            ]);
        }
        format!(
            "{}\r\n{}",
            csv_heading(),
            String::from_utf8_lossy(&writer.into_inner().unwrap_or_default())
        )
    }
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn a_cell_is_marked_unless_it_can_only_be_text() {
        for cell in [
            "=1+1", "+1", "-1", "@A1", " =1", "\t=1", "007", "1e5", "1-2", "MAR1", "true", "'a",
        ] {
            assert_eq!(as_text(cell), format!("'{cell}"));
        }
        for cell in ["", "class/kim2.py", "./a.py", "김.py", "YES"] {
            assert_eq!(as_text(cell), cell);
        }
    }
}
