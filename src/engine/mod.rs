//! Searches, confirms and shrinks. It takes an input model, executors and a judge.

mod investigate;
mod problem;
mod reach;
mod search;
mod stage;
mod statistics;
mod trial;

pub use self::investigate::{Finding, Investigation, SHRINK_TIME};
pub use self::problem::{AnswerSource, KnownAnswers, Problem};
pub use self::search::{Search, SearchOptions, Source, Sweep};
pub use self::stage::Stage;
pub use self::trial::{Engine, Trial};
