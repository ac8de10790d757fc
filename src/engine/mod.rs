//! Searches, confirms and shrinks. It takes an input model, executors and a judge.

mod guide;
mod investigate;
mod problem;
mod queue;
mod reach;
mod search;
mod seen;
mod shrink;
mod stage;
mod statistics;
mod trial;
mod vet;

pub use self::guide::{Goal, Guide, Seeds};
pub use self::investigate::{Finding, Investigation, SHRINK_TIME};
pub use self::problem::{AnswerSource, KnownAnswers, Problem};
pub use self::search::{Search, SearchOptions, Source, Sweep};
pub use self::stage::Stage;
pub use self::statistics::Statistics;
pub use self::trial::{Engine, Trial};
pub use self::vet::{Test, Vetting};
