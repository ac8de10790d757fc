//! Reports for people and for CI servers: text, JSON, JUnit, Markdown and HTML.

mod audit;
mod audit_json;
pub mod check;
mod hints;
pub mod junit;
pub mod markdown;
pub mod page;
pub mod strength;
mod written;

pub use self::audit_json::{Audit, FolderAudit, SubmissionAudit};
pub use self::written::Written;
