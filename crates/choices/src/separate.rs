//! A file that may hold several tests, and each of them as a file of its own.

use crate::{Case, Edit, Int, Producer, SpanEnd};

/// The rounds of a loop that is all of a case, but for its count.
pub struct Tests<'a> {
    producer: &'a dyn Producer,
    case: Case,
    pub count: usize,
}

impl<'a> Tests<'a> {
    /// `None` unless there are at least two.
    pub fn of(producer: &'a dyn Producer, text: &str) -> Option<Self> {
        let record = producer.record(text)?;
        let span = record.spans.first()?;
        let start = usize::from(span.end == SpanEnd::Counted);
        let is_all = span.all_choices() == (start..record.choices.len());
        let count = span.iterations();
        let count = count.checked_sub(usize::from(span.end == SpanEnd::Sentinel))?;
        let text = text.to_owned();
        (is_all && count >= 2).then_some(Tests {
            producer,
            case: Case { text, record },
            count,
        })
    }

    /// Whether a test has more to it than one row of a list has.
    pub fn have_loops(&self) -> bool {
        self.case.record.spans.len() > 1
    }

    /// `None` if that is no legal input.
    pub fn alone(&self, nth: usize) -> Option<String> {
        let (span, mut edit) = (&self.case.record.spans[0], Edit::default());
        let dropped = (0..span.iterations()).map(|at| at != nth && at < self.count);
        edit.dropped.insert(0, dropped.collect());
        if span.end == SpanEnd::Counted {
            (*self.case.record.range(0)?.0 <= Int::ONE).then_some(())?;
            edit.set(0, 1);
        }
        self.producer.replay(&self.case, edit)
    }
}
