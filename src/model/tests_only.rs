//! A problem of which nothing is known but its tests.

use banrye_choices::{Draw, Producer};

use super::schedule::Request;
use super::{InputError, InputModel};
use crate::error::{Error, Result};

pub struct TestsOnly {
    pub title: String,
}

impl InputModel for TestsOnly {
    fn name(&self) -> &str {
        &self.title
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        Ok(text.to_owned())
    }

    fn generate(&self, _: &mut Draw, _: Request) -> Result<String> {
        Err(Error::Usage(format!(
            "{} has no format, validator or generator to make inputs from",
            self.title
        )))
    }

    fn producer(&self) -> Option<&dyn Producer> {
        None
    }

    fn generates(&self) -> bool {
        false
    }
}
