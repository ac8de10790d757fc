//! The compiled validator, loaded into this process. `support/banrye_call.h` declares the same.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;

use crate::real::{Spelling, Wanted};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[allow(dead_code, reason = "the headers construct them")]
pub enum Kind {
    Integer,
    Real,
    Token,
    Line,
    Character,
    Unread,
    Literal,
    AtEnd,
    At,
    Blanks,
    End,
    Failure,
    Match,
    /// Any blanks before a token.
    Gap,
}

#[repr(C)]
pub struct Call {
    pub kind: Kind,
    pub line: c_int,
    pub lo: i64,
    pub hi: i64,
    real_lo: f64,
    real_hi: f64,
    text: *const u8,
    length: usize,
    name: *const c_char,
    pub place: u64,
    pub operands: [[i64; 2]; 4],
    pub number: i64,
    pub real: f64,
    spelling: Spelling,
}

impl Call {
    /// The pattern or the message.
    pub fn text(&self) -> &[u8] {
        match self.length {
            0 => &[],
            // SAFETY: the header passes a string that it holds for the whole call.
            length => unsafe { std::slice::from_raw_parts(self.text, length) },
        }
    }

    pub fn wanted_real(&self) -> Wanted {
        Wanted {
            lo: self.real_lo,
            hi: self.real_hi,
            spelling: self.spelling,
            // A negative count leaves nothing legal.
            least_decimals: usize::try_from(self.lo).unwrap_or(usize::MAX),
            most_decimals: usize::try_from(self.hi).ok(),
        }
    }

    pub fn name(&self) -> String {
        // SAFETY: the header passes null or a C string that it holds for the whole call.
        let name = (!self.name.is_null()).then(|| unsafe { CStr::from_ptr(self.name) });
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The header copies the text before its next call, and the trace holds it until then.
    pub fn give(&mut self, text: &[u8]) {
        (self.text, self.length) = (text.as_ptr(), text.len());
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Ending {
    #[default]
    Accepted,
    Refused,
    /// By the one who answers.
    Stopped,
    Crashed,
    Hung,
    OutOfMemory,
}

/// Answers a call, and says whether the run goes on.
type Answer<'a> = &'a mut dyn FnMut(&mut Call) -> bool;

#[repr(C)]
pub struct Run {
    answer: extern "C" fn(*mut c_void, *mut Call) -> c_int,
    host: *mut c_void,
    /// The comparisons that are left.
    pub fuel: i64,
    pub heap: usize,
    /// That of the latest call.
    pub line: c_int,
}

pub struct Library {
    entry: unsafe extern "C" fn(*mut Run, c_int, *const *const c_char) -> c_int,
    arguments: Vec<CString>,
}

impl Library {
    pub fn load(path: &Path, arguments: &[String]) -> Result<Library, libloading::Error> {
        // SAFETY: this process is a worker that exists to run this library's code. The library is
        // never unloaded, and `runtime.cpp` defines the symbol with this type.
        let entry =
            unsafe { *Box::leak(Box::new(libloading::Library::new(path)?)).get(b"banrye_run")? };
        let arguments = std::iter::once("validator").chain(arguments.iter().map(String::as_str));
        let arguments = arguments.flat_map(CString::new).collect();
        Ok(Library { entry, arguments })
    }

    pub fn run(&self, fuel: i64, mut answer: Answer) -> (Ending, Run) {
        extern "C" fn relay(host: *mut c_void, call: *mut Call) -> c_int {
            // SAFETY: `host` is the closure below, and `call` is a local of the caller. Nothing
            // else touches either during the call.
            c_int::from(!unsafe { (*host.cast::<Answer>())(&mut *call) })
        }
        let mut run = Run {
            answer: relay,
            host: (&raw mut answer).cast(),
            fuel,
            heap: 0,
            line: 0,
        };
        let words = self.arguments.iter().map(|word| word.as_ptr());
        let arguments = Vec::from_iter(words.chain([std::ptr::null()]));
        // SAFETY: all pointers outlive the call. The runtime jumps only while `relay` is not running.
        let ending =
            unsafe { (self.entry)(&mut run, self.arguments.len() as c_int, arguments.as_ptr()) };
        let ending = match ending {
            0 => Ending::Accepted,
            1 => Ending::Refused,
            2 => Ending::Stopped,
            4 => Ending::Hung,
            5 => Ending::OutOfMemory,
            _ => Ending::Crashed,
        };
        (ending, run)
    }
}
