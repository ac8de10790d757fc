//! How long reading a statement takes, from the start of `draft` to its exit.

use std::time::Duration;

use crate::commands::project;
use crate::{banrye, best_of, output, row};

const ALLOWED: Duration = Duration::from_millis(50);
const PAGES: [&str; 5] = [
    "markdown.md",
    "table.html",
    "source.tex",
    "korean.txt",
    "japanese.md",
];

pub fn rows() {
    let pages = PAGES.map(|name| format!("crates/statement/tests/pages/{name}"));
    for page in pages
        .into_iter()
        .chain(["examples/rises/statement.md".into()])
    {
        row(&format!("`draft {page}`, against 50 ms"), 1.0, || {
            let draft = || output(banrye().arg("draft").arg(project(&page))).map(drop);
            Ok((best_of(9, draft)?, ALLOWED))
        });
    }
}
