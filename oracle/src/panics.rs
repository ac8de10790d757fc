//! Panics as values, so that a solver's is a finding.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// What starts the account of a panic. Its place follows, and then `:` and a new line.
pub const PANICKED_AT: &str = "panicked at ";

thread_local! {
    /// `Some` while catching.
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Before a fork, since another thread may hold the lock on the hook.
pub(crate) fn prepare() {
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
}

/// Runs `work` and gives an account of its panic, without printing it. Other panics go on to the
/// hook that was there before, which under libFuzzer aborts.
pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    prepare();
    let outer = PLACE.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let place = PLACE.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied());
        format!("{PANICKED_AT}{place}:\n{}", message.unwrap_or_default())
    })
}
