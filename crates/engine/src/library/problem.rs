//! A problem as its user describes it.

use std::any::TypeId;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arbitrary::Unstructured;
use proptest::strategy::Strategy;

use super::description::{Description, Function, Inputs, Original};
use super::strategy::Cases;
use super::test::{self, Settings};
use crate::exec::Play;

/// A problem: which inputs are legal, a solver, and a reference that is plain enough to be believed.
///
/// Each function gets a legal input as text. Their answers are compared token by token.
///
/// ```
/// # use banrye_engine::library as banrye;
/// fn numbers(input: &str) -> Vec<u32> {
///     input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
/// }
///
/// banrye::Problem::new("largest", "INT(1,100,n) NEWLINE REP(n,SPACE) INT(0,10^9) END NEWLINE")
///     .solver(|input| numbers(input).into_iter().fold(0, u32::max))
///     .reference(|input| {
///         let mut sorted = numbers(input);
///         sorted.sort();
///         sorted[sorted.len() - 1]
///     })
///     .cases(1000)
///     .assert_agrees();
/// ```
#[derive(Clone)]
#[must_use]
pub struct Problem {
    description: Description,
    test: Settings,
}

impl From<Problem> for Description {
    fn from(problem: Problem) -> Description {
        problem.description
    }
}

fn plain<A: Display>(answer: impl Fn(&str) -> A + Send + Sync + 'static) -> Function {
    Function {
        play: Play::of(move |input| answer(input).to_string()),
        label: None,
        state: None,
    }
}

fn in_steps<S: Debug + Hash + ?Sized + 'static, A: Display>(
    play: impl Fn(&str, &mut dyn FnMut(&S)) -> A + Send + Sync + 'static,
) -> Function {
    let play = Play {
        call: Arc::new(move |input, show| play(input, &mut |state| show(&state)).to_string()),
        offers_states: true,
    };
    Function {
        play,
        label: None,
        state: Some(TypeId::of::<S>()),
    }
}

impl Problem {
    /// `inputs` is a format in the checktestdata language, or [`Inputs::validator`]. The name is that
    /// of the folder for its counterexamples. Nothing is read or checked until the problem is used.
    pub fn new(name: &str, inputs: impl Into<Inputs>) -> Problem {
        Problem {
            description: Description::new(name, inputs.into()),
            test: Settings::default(),
        }
    }

    /// Adds a function under test. There may be several.
    ///
    /// It is called in a forked process, so a panic, a hang, an overflow of its stack and a runaway
    /// allocation are all findings. Files that it uses it must open itself.
    pub fn solver<A: Display>(
        mut self,
        solve: impl Fn(&str) -> A + Send + Sync + 'static,
    ) -> Problem {
        self.description.solvers.push(plain(solve));
        self
    }

    /// Sets the function that is believed. If it is slow, it gets fewer and smaller cases, and the
    /// report says so.
    pub fn reference<A: Display>(
        mut self,
        solve: impl Fn(&str) -> A + Send + Sync + 'static,
    ) -> Problem {
        self.description.reference = Some(plain(solve));
        self
    }

    /// Like [`solver`](Problem::solver), for a function that also shows its state after each step.
    ///
    /// If the reference shows its own, they must be the same in number and in their [`Hash`], and
    /// the report names the first step whose [`Debug`] text differs.
    ///
    /// ```
    /// # use banrye_engine::library as banrye;
    /// fn total(input: &str, show: &mut dyn FnMut(&u32)) -> u32 {
    ///     let numbers = input.split_whitespace().map(|word| word.parse::<u32>().unwrap());
    ///     numbers.fold(0, |so_far, number| {
    ///         show(&(so_far + number));
    ///         so_far + number
    ///     })
    /// }
    ///
    /// banrye::Problem::new("total", "REP(3,SPACE) INT(0,99) END NEWLINE")
    ///     .solver_in_steps(total)
    ///     .reference_in_steps(total)
    ///     .cases(100)
    ///     .assert_agrees();
    /// ```
    pub fn solver_in_steps<S: Debug + Hash + ?Sized + 'static, A: Display>(
        mut self,
        play: impl Fn(&str, &mut dyn FnMut(&S)) -> A + Send + Sync + 'static,
    ) -> Problem {
        self.description.solvers.push(in_steps(play));
        self
    }

    /// Like [`reference`](Problem::reference), with states of the same type as those of
    /// [`solver_in_steps`](Problem::solver_in_steps).
    pub fn reference_in_steps<S: Debug + Hash + ?Sized + 'static, A: Display>(
        mut self,
        play: impl Fn(&str, &mut dyn FnMut(&S)) -> A + Send + Sync + 'static,
    ) -> Problem {
        self.description.reference = Some(in_steps(play));
        self
    }

    /// Names the solver that was added last, so that a report can tell it from the others.
    pub fn called(mut self, label: &str) -> Problem {
        if let Some(solver) = self.description.solvers.last_mut() {
            solver.label = Some(label.into());
        }
        self
    }

    /// Adds a Python program that reads standard input. It gets a share of the cases, and its answer
    /// decides who is blamed when solver and reference differ.
    ///
    /// It runs confined: through pyo3 with the `python` feature, and else in `python3`. A relative
    /// path starts at the working folder, which under `cargo test` is the package's.
    pub fn python(mut self, path: impl Into<PathBuf>) -> Problem {
        self.description.python = Some(Original::File(path.into()));
        self
    }

    /// Like [`python`](Problem::python), for the program's text.
    ///
    /// ```
    /// # use banrye_engine::library as banrye;
    /// # let sum = |input: &str| input.split_whitespace().skip(1).flat_map(str::parse::<u64>).sum::<u64>();
    /// # let problem = banrye::Problem::new("sum", "INT(1,9,n) NEWLINE REP(n,SPACE) INT(0,99) END NEWLINE").solver(sum).reference(sum);
    /// problem.python_code("input(); print(sum(map(int, input().split())))").cases(20).assert_agrees();
    /// ```
    pub fn python_code(mut self, code: &str) -> Problem {
        self.description.python = Some(Original::Text(code.into()));
        self
    }

    /// Keeps the test, the strategy and `diff` to cases of about 60 values or fewer.
    pub fn small(mut self) -> Problem {
        self.description.is_small = true;
        self
    }

    /// Sets the time after which a run is a hang. It is 5 s, or 20 s for 100 values or more.
    pub fn time_limit(mut self, limit: Duration) -> Problem {
        self.description.time_limit = Some(limit);
        self
    }

    /// Ends the test after this many generated cases, and not after 2 s.
    pub fn cases(mut self, count: u64) -> Problem {
        self.test.cases = Some(count);
        self
    }

    /// Ends the test after this long, or after its [`cases`](Problem::cases) if those end first.
    pub fn time(mut self, time: Duration) -> Problem {
        self.test.time = Some(time);
        self
    }

    /// Fixes the test's seed. Without one it is random, and a failure prints it.
    pub fn seed(mut self, seed: u64) -> Problem {
        self.test.seed = Some(seed);
        self
    }

    /// Sets where the test keeps its failing inputs, in place of `counterexamples`.
    pub fn saved_in(mut self, folder: impl Into<PathBuf>) -> Problem {
        self.test.out = folder.into();
        self
    }

    /// The body of a test. It runs the inputs that were saved before, and then searches. The first
    /// failure is shrunk, and saved under `counterexamples/NAME`.
    ///
    /// Cases that were left out are told on standard error, even if the test passes.
    ///
    /// # Panics
    ///
    /// With the smallest failing input and both answers. Also if the problem is incomplete, if its
    /// format is wrong, or if nothing could be compared.
    ///
    /// ```should_panic
    /// # use banrye_engine::library as banrye;
    /// # let folder = tempfile::tempdir().unwrap();
    /// banrye::Problem::new("half", "INT(-100,100) NEWLINE")
    ///     .solver(|input| input.trim().parse::<i32>().unwrap() >> 1)
    ///     .reference(|input| input.trim().parse::<i32>().unwrap() / 2)
    /// #   .saved_in(folder.path())
    ///     .assert_agrees(); // on -1
    /// ```
    #[track_caller]
    pub fn assert_agrees(&self) {
        if let Err(complaint) = test::run(&self.description, &self.test) {
            panic!("{complaint}");
        }
    }

    /// Legal inputs for proptest, which stay legal as they shrink. It needs no solver or reference.
    ///
    /// # Panics
    ///
    /// If the format is wrong.
    ///
    /// ```
    /// # use banrye_engine::library as banrye;
    /// use proptest::test_runner::{TestError, TestRunner};
    ///
    /// let problem = banrye::Problem::new("list", "INT(1,50,n) NEWLINE REP(n,SPACE) INT(0,99) END NEWLINE");
    /// let result = TestRunner::deterministic().run(&problem.strategy(), |input| {
    ///     proptest::prop_assert!(!input.contains("99"));
    ///     Ok(())
    /// });
    /// assert!(matches!(result, Err(TestError::Fail(_, input)) if input == "1\n99\n"));
    /// ```
    #[track_caller]
    pub fn strategy(&self) -> impl Strategy<Value = String> + use<> {
        Cases {
            model: super::or_panic(self.description.model()),
            is_small: self.description.is_small,
        }
    }

    /// A legal input from a fuzzer's bytes, for a target that needs other values too. More bytes
    /// allow a larger one. [`FuzzTarget`](super::FuzzTarget) explores better where an input is all.
    ///
    /// # Errors
    ///
    /// If these bytes lead to no legal input.
    ///
    /// # Panics
    ///
    /// If the format is wrong.
    ///
    /// ```
    /// # use banrye_engine::library as banrye;
    /// let problem = banrye::Problem::new("pair", "INT(1,9,a) SPACE INT(a,9) NEWLINE");
    /// let input = problem.arbitrary(&mut arbitrary::Unstructured::new(b"any bytes at all"))?;
    /// assert!(input[..1] <= input[2..3]);
    /// # Ok::<(), arbitrary::Error>(())
    /// ```
    #[track_caller]
    pub fn arbitrary(&self, bytes: &mut Unstructured) -> arbitrary::Result<String> {
        let model = super::or_panic(self.description.model());
        super::fuzz::drawn(&*model, bytes.arbitrary()?).ok_or(arbitrary::Error::IncorrectFormat)
    }
}
