//! Calls a function on each case of standard input.

use std::io::{Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Argument, Reader, failure};

const ROW_TIME: Duration = Duration::from_millis(20);

// These may leak, since a driver's process serves only one row.
impl Argument for &str {
    fn read(reader: &mut Reader) -> Self {
        String::read(reader).leak()
    }
}

impl<T: Argument> Argument for &[T] {
    fn read(reader: &mut Reader) -> Self {
        Vec::read(reader).leak()
    }
}

/// A case has so many lines. Where it `catches`, a panic is a result like another.
pub fn serve(lines: usize, catches: bool, call: fn(&mut Reader, &mut String)) {
    static PLACE: Mutex<String> = Mutex::new(String::new());
    if catches {
        panic::set_hook(Box::new(|info| {
            *PLACE.lock().unwrap() = info.location().map(ToString::to_string).unwrap_or_default();
        }));
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let started = Instant::now();
    for case in input
        .split_inclusive('\n')
        .collect::<Vec<_>>()
        .chunks(lines)
    {
        let (case, mut out) = (case.concat(), String::new());
        match panic::catch_unwind(AssertUnwindSafe(|| call(&mut Reader(&case), &mut out))) {
            Err(payload) if !catches => panic::resume_unwind(payload),
            Err(payload) => {
                let text = payload.downcast_ref::<String>().map(String::as_str);
                let why = text.or(payload.downcast_ref::<&str>().copied());
                out = failure(
                    &format!("panic at {}", PLACE.lock().unwrap()),
                    why.unwrap_or_default(),
                );
            }
            Ok(()) => {}
        }
        std::io::stdout()
            .write_all(format!("\x1e\x01{}\n", out).as_bytes())
            .unwrap();
        if started.elapsed() > ROW_TIME {
            break;
        }
    }
}
