//! Panics as values, so that a solver's is a finding.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub struct Panic {
    pub place: String,
    pub message: String,
}

/// Runs `work` and turns its panic into a value, without printing it. Other panics go on to the
/// hook that was there before, which under libFuzzer aborts.
pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    thread_local! {
        /// `Some` while catching.
        static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| match PLACE.take() {
            Some(_) => PLACE.set(Some(
                info.location().map(ToString::to_string).unwrap_or_default(),
            )),
            None => previous(info),
        }));
    });
    let outer = PLACE.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let place = PLACE.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<&str>().map(|&text| text.to_owned());
        let message = text.or_else(|| payload.downcast_ref::<String>().cloned());
        Panic {
            place,
            message: message.unwrap_or_default(),
        }
    })
}
