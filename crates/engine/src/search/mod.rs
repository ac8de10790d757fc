//! The one search. It takes a source of inputs, a list of programs, and who is believed.

mod batch;
mod digest;
mod faults;
mod guide;
mod investigate;
mod premises;
mod problem;
mod queue;
mod reach;
mod seen;
mod shrink;
mod stage;
mod statistics;
mod sweep;
mod trial;
mod vet;
mod vote;

pub use self::digest::Digest;
pub use self::guide::{Guide, Seeds};
pub use self::investigate::{Finding, Investigation, SHRINK_TIME};
pub use self::problem::{KnownAnswers, Problem};
pub use self::queue::Sources;
pub use self::reach::Reach;
pub use self::stage::{COSTLY, Stage};
pub use self::statistics::Statistics;
pub use self::sweep::{Search, SearchOptions, Source, Sweep};
pub use self::trial::{Engine, Trial};
pub use self::vet::{Test, Vetting};
pub use self::vote::{Tally, Vote};
