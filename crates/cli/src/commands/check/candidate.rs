//! A program while it is searched, and what has come of it.

use std::sync::Mutex;

use super::builds::Builds;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Solution;
use banrye_engine::host::jobs::lock;
use banrye_engine::judge::Premises;
use banrye_engine::search::Finding;

pub struct Candidate<'a> {
    pub solution: &'a Solution,
    pub builds: Builds<'a>,
    pub record: Mutex<Record>,
}

#[derive(Default)]
pub struct Record {
    /// Its failure, or why it cannot be judged. Either ends its part in the search.
    pub fate: Option<Result<Finding>>,
    /// How many cases had been compared by then.
    pub cases: Option<u64>,
    /// What had been learnt of the answers, if it got through the small cases.
    pub premises: Option<Premises>,
    /// The inspections that ran to their end, and those that time cut off.
    pub done: Vec<&'static str>,
    pub cut_off: Vec<String>,
}

impl Candidate<'_> {
    pub fn stands(&self) -> bool {
        lock(&self.record).fate.is_none()
    }

    pub fn meet(&self, fate: Result<Finding>, cases: u64) {
        let mut record = lock(&self.record);
        (record.fate, record.cases) = (Some(fate), Some(cases));
    }

    /// Takes the result of work on it alone. An error that bears on all programs is passed on.
    pub fn take(&self, result: Result<Option<Finding>>, cases: u64) -> Result<()> {
        match result.transpose() {
            Some(fate @ (Ok(_) | Err(Error::Harness(_) | Error::Confined(_)))) => {
                self.meet(fate, cases)
            }
            Some(Err(error)) => return Err(error),
            None => {}
        }
        Ok(())
    }
}
