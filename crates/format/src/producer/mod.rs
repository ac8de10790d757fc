//! A format as a producer: reading an input recovers its record, and an edited record is played
//! back through the format, so that all that depends on the edit is mended.

mod floats;
mod record;
mod replay;

use banrye_choices::{Case, Edit, Producer, Record};

use crate::Format;

impl Producer for Format {
    fn record(&self, text: &str) -> Option<Record> {
        record::record(self, text)
    }

    fn replay(&self, case: &Case, edit: Edit) -> Option<String> {
        replay::replay(self, case, edit)
    }
}

impl Format {
    /// Writes a case's record out again, unedited.
    pub fn play_back(&self, case: &Case) -> Option<Vec<u8>> {
        replay::unedited(self, case)
    }
}
