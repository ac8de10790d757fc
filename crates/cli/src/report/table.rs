//! A table, for the terminal and for a page.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::page::Page;
use banrye_engine::host::terminal::{BAD, QUIET, inert};
use banrye_engine::judge::Verdict;

const WIDEST_SUMMARY: usize = 48;

#[derive(Serialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub cells: Vec<String>,
    pub is_bad: bool,
    /// What its first cell leads to.
    pub page: Option<Page>,
}

/// The start of a text, for a cell.
pub fn summary(text: &str) -> String {
    let lines = Vec::from_iter(
        text.lines()
            .take(WIDEST_SUMMARY)
            .map(|line| format!("{line:.WIDEST_SUMMARY$}")),
    )
    .join(" / ");
    match lines.char_indices().nth(WIDEST_SUMMARY - 1) {
        Some((end, _)) => format!("{} ...", &lines[..end]),
        None => lines,
    }
}

pub fn verdict_cell(verdict: Option<Verdict>) -> String {
    verdict.map_or("-".into(), |verdict| verdict.to_string())
}

impl Table {
    /// Without the columns that are empty throughout.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>, mut rows: Vec<Row>) -> Table {
        let mut columns = Vec::from_iter(columns.into_iter().map(|name| inert(&name.into())));
        for nth in (0..columns.len()).rev() {
            if rows.iter().all(|row| row.cells[nth].is_empty()) {
                columns.remove(nth);
                rows.iter_mut().for_each(|row| drop(row.cells.remove(nth)));
            }
        }
        for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
            *cell = inert(cell).replace('\n', "\\n").replace('\t', " ");
        }
        Table { columns, rows }
    }

    pub fn text(&self) -> String {
        let all = || {
            self.rows
                .iter()
                .map(|row| &row.cells)
                .chain([&self.columns])
        };
        let widths = Vec::from_iter(
            (0..self.columns.len())
                .map(|nth| all().map(|cells| cells[nth].width()).max().unwrap_or(0)),
        );
        let line = |cells: &[String], style: anstyle::Style| {
            let padded = cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width() + 2));
            format!("{style}{}{style:#}\n", String::from_iter(padded).trim_end())
        };
        let rows = self.rows.iter().map(|row| {
            line(
                &row.cells,
                if row.is_bad {
                    BAD
                } else {
                    anstyle::Style::new()
                },
            )
        });
        line(&self.columns, QUIET) + &String::from_iter(rows)
    }
}
