//! Reports for people and for CI servers: text, JSON, JUnit, Markdown, CSV and HTML.

mod audit;
mod audit_json;
pub mod check;
pub mod class;
pub mod groups;
mod hints;
pub mod junit;
pub mod markdown;
pub mod page;
pub mod strength;
mod subtasks;
mod table;
mod written;

pub use self::audit_json::{Audit, FolderAudit, SubmissionAudit, SubtaskAudit};
pub use self::subtasks::titled;
pub use self::written::Written;
