//! A Rust function against the Python one that it was ported from.

use std::any::type_name;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use banrye_choices::{Draw, size_of};
use banrye_drivers::values::{Reader, failure};
use banrye_drivers::{Module, python};
use banrye_oracle::panics::catching;
use banrye_oracle::{Ending, Language, Source};
use banrye_signature::{Declaration, Declarations, Dialect, Parameter, Signature, Written};

use super::passing::PortedFunction;
use super::test::{self, Settings};
use super::{fuzz, or_panic};
use crate::error::{Error, Result};
use crate::exec::{Patience, Play};
use crate::host::files;
use crate::host::terminal::inert;
use crate::judge::Results;
use crate::model::InputModel;
use crate::port::{Draft, Pair, Side, Terms};

type Caller = dyn Fn(&mut Reader, &[Option<String>]) -> String + Send + Sync;

/// A fuzzer starts with a few bytes, and without more to draw on they would all make the plainest case.
fn drawn(model: &dyn InputModel, bytes: &[u8]) -> Option<String> {
    let start = bytes
        .iter()
        .take(2)
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte));
    let mut tail = Draw::seeded("tail", start, 0);
    let all = Vec::from_iter(
        bytes
            .iter()
            .copied()
            .chain((0..200).map(|_| tail.up_to(255) as u8)),
    );
    fuzz::new_case(
        model,
        &mut Draw::from_bytes(&all),
        bytes.len().clamp(8, 400),
    )
}

/// A Rust function and the Python one that it must agree with. The inputs come from their types.
///
/// Results, changed arguments and failures are compared. An exception agrees with an `Err` or a panic.
///
/// ```no_run
/// # use banrye_engine::library as banrye;
/// fn floor_div(a: i64, b: i64) -> i64 {
///     a.div_euclid(b)
/// }
///
/// banrye::Port::new("orig.py:floor_div", floor_div).only_where("b > 0").assert_agrees();
/// ```
#[must_use]
pub struct Port {
    original: String,
    rust: Declarations,
    call: Arc<Caller>,
    terms: Terms,
    test: Settings,
    prepared: OnceLock<(Pair, Play)>,
}

impl Port {
    /// `original` is a file and a function in it, as in `orig.py:levenshtein`. A relative path starts
    /// at the working folder, which under `cargo test` is the package's.
    pub fn new<Marker, F: PortedFunction<Marker>>(original: &str, function: F) -> Port {
        let mut structs = Vec::new();
        let mut types = Vec::from_iter(F::types(&mut structs).into_iter().map(Written::of));
        let name = type_name::<F>()
            .rsplit("::")
            .next()
            .filter(|name| !name.contains(['{', '>', ')']));
        let declaration = Declaration {
            name: name
                .or(original.rsplit([':', '.']).next())
                .unwrap_or_default()
                .into(),
            result: types.pop().unwrap_or_default(),
            parameters: types
                .into_iter()
                .map(|written| Parameter {
                    written,
                    ..Parameter::default()
                })
                .collect(),
            ..Declaration::default()
        };
        Port {
            original: original.into(),
            rust: Declarations {
                dialect: Dialect::Rust,
                functions: vec![declaration],
                structs: structs
                    .iter()
                    .filter_map(|line| Declaration::parse(line))
                    .collect(),
                ..Declarations::default()
            },
            call: Arc::new(move |reader, watched| function.call(reader, watched)),
            terms: Terms::default(),
            test: Settings::default(),
            prepared: OnceLock::new(),
        }
    }

    /// A precondition, as a Python expression in the original's parameters. It may be repeated.
    pub fn only_where(mut self, condition: &str) -> Port {
        self.terms.conditions.push(condition.into());
        self
    }

    /// The absolute or relative error that floats may have. It is 1e-9 by default, or 1e-5 for `f32`.
    pub fn tolerance(mut self, error: f64) -> Port {
        self.terms.tolerance = Some(error);
        self
    }

    /// The test stops after so many cases, and not after two seconds.
    pub fn cases(mut self, count: u64) -> Port {
        self.test.cases = Some(count);
        self
    }

    /// The test stops after this long.
    pub fn time(mut self, time: Duration) -> Port {
        self.test.time = Some(time);
        self
    }

    /// The test's seed, which is otherwise random.
    pub fn seed(mut self, seed: u64) -> Port {
        self.test.seed = Some(seed);
        self
    }

    /// Where the test saves its counterexamples, and finds earlier ones. It is `counterexamples` by default.
    pub fn saved_in(mut self, folder: impl Into<PathBuf>) -> Port {
        self.test.out = folder.into();
        self
    }

    /// Searches for differences, starting with the saved ones.
    ///
    /// # Panics
    ///
    /// With each distinct difference, shrunk and written as a test, or if nothing could be compared.
    #[track_caller]
    pub fn assert_agrees(&self) {
        let (pair, _) = self.prepared();
        if let Err(complaint) = test::conclude(pair.run(&self.test.options(), &|_| {})) {
            panic!("{complaint}");
        }
    }

    /// The body of a fuzz target. The Rust function runs in the fuzzer's own process, where that sees its coverage.
    ///
    /// Arguments on which Python runs out of time or memory are passed over.
    ///
    /// # Panics
    ///
    /// If the two differ on the arguments that the bytes stand for, with those written as a test.
    #[track_caller]
    pub fn fuzz(&self, bytes: &[u8]) {
        if let Some(complaint) = or_panic(self.difference(bytes)) {
            panic!("{}", inert(&complaint));
        }
    }

    fn difference(&self, bytes: &[u8]) -> Result<Option<String>> {
        let (pair, play) = self.prepared();
        let (model, python) = (&pair.model, &pair.solutions()[0]);
        let input = model
            .read(&String::from_utf8_lossy(bytes))
            .ok()
            .or_else(|| drawn(model, bytes));
        let Some(input) = &model.if_legal(input)? else {
            return Ok(None);
        };
        let quick = python.quick(input, python.patience(Patience::Searching, size_of(input)))?;
        match quick.ending {
            Ending::Exited(0) => {}
            Ending::TimedOut | Ending::OutOfMemory => return Ok(None),
            _ => {
                return Ok(Some(format!(
                    "Python gives no result for\n{input}{}",
                    quick.stderr
                )));
            }
        }
        let (actual, results) = (
            play.run(input).0,
            Results::new(model.signature.clone(), None),
        );
        let differs = |expected: &[u8]| results.difference(input, expected, actual.as_bytes());
        if differs(quick.output())?.is_none() {
            return Ok(None);
        }
        let fresh = python.fresh(input)?;
        let tests = String::from_iter(
            pair.tests(input, &fresh.text(), &actual)
                .into_iter()
                .map(|test| test.code + "\n"),
        );
        Ok(differs(fresh.output())?
            .map(|_| format!("Python: {}Rust: {actual}{tests}", fresh.text())))
    }

    #[track_caller]
    fn prepared(&self) -> &(Pair, Play) {
        match self.prepared.get() {
            Some(prepared) => prepared,
            None => {
                let prepared = or_panic(self.prepare());
                self.prepared.get_or_init(|| prepared)
            }
        }
    }

    fn prepare(&self) -> Result<(Pair, Play)> {
        let (path, named) = files::split_at_function(Path::new(&self.original));
        let source = Source::read(path)?;
        if source.language() != Language::Python {
            return Err(Error::Usage(format!("{} is not Python", source.name())));
        }
        let original = Module {
            declarations: python::declarations(&source, true)?,
            source,
            named,
            is_crate: false,
        };
        let (mut declarations, name) = (self.rust.clone(), self.rust.functions[0].name.clone());
        let theirs = original
            .named_function()
            .map_err(Error::Usage)?
            .into_iter()
            .flat_map(|own| &own.parameters);
        declarations.functions[0]
            .parameters
            .iter_mut()
            .zip(theirs)
            .for_each(|(own, theirs)| own.name.clone_from(&theirs.name));
        let port = Module {
            source: Source::new(Language::Rust, "", "the Rust code"),
            declarations,
            named: Some(name.clone()),
            is_crate: false,
        };
        // A struct is read in the order of Rust's fields.
        let draft = Draft::of([&port, &original], &self.terms)?;
        let (call, judging) = (
            self.call.clone(),
            Signature::parse(&draft.text)
                .map_err(|fault| Error::Usage(fault.message))?
                .judging,
        );
        let watched = Vec::from_iter(
            draft
                .parameters
                .iter()
                .enumerate()
                .map(|(nth, (name, _))| judging.watched.contains(&nth).then(|| name.clone())),
        );
        let play = Play::of(move |input| {
            let said = |account: String| {
                let (place, why) = account.split_once(":\n").unwrap_or_default();
                failure(&place.replace("panicked", "panic"), why)
            };
            catching(|| call(&mut Reader(input), &watched)).unwrap_or_else(said) + "\n"
        });
        let sides = [
            Side {
                name: self.original.clone(),
                module: original,
                play: None,
            },
            Side {
                name,
                module: port,
                play: Some(play.clone()),
            },
        ];
        Ok((Pair::prepare(sides, draft)?, play))
    }
}
