//! One self-contained page that steps through a trace.

use serde::Serialize;

use crate::builtin::trace::Trace;

/// The page's script puts all of this in as text, never as markup.
#[derive(Serialize)]
pub struct Page {
    pub title: String,
    /// Labelled blocks of text: the input, the outputs, the diagnosis.
    pub facts: Vec<(&'static str, String)>,
    pub right: Option<Trace>,
    /// The same case with the diagnosed fault.
    pub mistaken: Option<Trace>,
}

impl Page {
    pub fn html(&self) -> String {
        let parts_at = self
            .right
            .as_ref()
            .zip(self.mistaken.as_ref())
            .map(|(right, mistaken)| right.parts_from(mistaken));
        let data = serde_json::to_string(&(self, parts_at)).unwrap_or_default();
        // With no `<`, nothing in the data can end its script element or open a comment.
        include_str!("page.html")
            .replace("/*STYLE*/", include_str!("page.css"))
            .replace("/*SCRIPT*/", include_str!("page.js"))
            .replace("/*DATA*/", &data.replace('<', "\\u003c"))
    }
}
