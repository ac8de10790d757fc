//! The command line. Scripts depend on these names.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint, value_parser};

use banrye_engine::exec::ToolchainSpec;
use banrye_engine::host::shard::Shard;
use banrye_engine::host::{jobs, terminal};
use banrye_engine::library::Description;

pub const EXIT_CODES: &str = "Exit codes: 0 nothing found, 1 a finding, 2 a wrong call or input file, \
                          3 no verdict, or the harness could not do its job, 130 interrupted before any finding.";

/// Finds the smallest input on which a solution to a judge problem is wrong.

#[derive(Parser)]
#[command(name = "banrye", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub confinement: Confinement,
}

#[derive(Args)]
#[command(next_help_heading = "Confinement")]
pub struct Confinement {
    /// Let programs read and write this file or folder; may be repeated
    #[arg(long, global = true, value_name = "PATH")]
    pub allow: Vec<PathBuf>,
    /// Let programs see this environment variable; may be repeated
    #[arg(long, global = true, value_name = "NAME", value_parser = variable_name)]
    pub env: Vec<String>,
    /// Run programs with all your rights, variables and network
    #[arg(long, global = true)]
    pub no_sandbox: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare a function with its port, or a problem's solver, reference and Python
    Diff(Box<Diff>),
    /// Find a smallest input on which your program is wrong, the faulty line, and a repair
    Check(Box<Check>),
    /// Print a format for a problem's input, drafted from its statement or its samples
    Draft(Draft),
    /// Say whether a problem's tests are legal, and catch its wrong submissions
    Audit(Audit),
    /// Run saved counterexamples again
    Replay(Replay),
    /// Print the answer to each file, or to standard input
    Solve(Solve),
    /// Say whether files are legal input
    Validate(Validate),
    /// Print a generated case, or write many with their answers
    Gen(Gen),
    /// Show the board after every phase
    Trace(Trace),
    /// Compare solver and reference on every input within a small bound
    Exhaust(Exhaust),
    /// Measure how quickly the generators expose each catalogued fault
    Strength(Strength),
    /// Join the JSON reports of a run's shards
    Merge(Merge),
    /// Write a crate that holds a Rust solver to its reference: a test, a fuzz target and a nightly run
    New(New),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Whether Ctrl-C asks it to stop and say what it has done.
    pub fn reports_when_interrupted(&self) -> bool {
        use Command::*;
        match self {
            Gen(args) => args.cases.is_some(),
            other => matches!(
                other,
                Diff(_) | Check(_) | Audit(_) | Replay(_) | Exhaust(_) | Strength(_)
            ),
        }
    }

    /// `None` if it runs no program of the user's.
    pub fn toolchains(&self) -> Option<&Toolchains> {
        match self {
            Command::Check(args) => Some(&args.toolchains),
            Command::Diff(args) if args.is_of_functions() => Some(&args.toolchains),
            Command::Draft(Draft { toolchains, .. })
            | Command::Audit(Audit { toolchains, .. })
            | Command::Replay(Replay { toolchains, .. })
            | Command::Validate(Validate { toolchains, .. })
            | Command::Gen(Gen { toolchains, .. }) => Some(toolchains),
            _ => None,
        }
    }
}

#[derive(Args)]
pub struct Diff {
    /// Two functions, as in orig.py:parse port.rs:parse or ./my-crate:text::parse; or problems, all of them by default
    #[arg(value_name = "FUNCTION|PROBLEM")]
    pub problems: Vec<String>,
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    pub budget: Budget,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Run only part I of N of the cases, I from 1
    #[arg(long, value_name = "I/N", requires = "seed")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub python: Python,
    #[command(flatten)]
    pub out: Out,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub toolchains: Toolchains,
    #[command(flatten)]
    pub functions: Functions,
}

impl Diff {
    /// No problem has these marks in its name. A file with no extension may be a problem's compiled solution.
    pub fn is_of_functions(&self) -> bool {
        let is_a_source = |name: &str| name.contains('.') && Path::new(name).is_file();
        self.problems
            .iter()
            .any(|name| name.contains([':', '/']) || is_a_source(name))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Functions")]
pub struct Functions {
    /// Compare only where this Python expression in the parameters is true; may be repeated
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    /// A call such as 'f(5, [1, 2])', for the types that neither function declares; may be repeated
    #[arg(long = "example", value_name = "CALL")]
    pub examples: Vec<String>,
    #[command(flatten)]
    pub statement: Statement,
    /// Accept floats within this absolute or relative error [default: 1e-9, or 1e-5 for f32]
    #[arg(long, value_name = "EPS", value_parser = tolerance)]
    pub tolerance: Option<f64>,
}

impl Functions {
    pub fn are_used(&self) -> bool {
        !self.conditions.is_empty()
            || !self.examples.is_empty()
            || self.statement.limits_file.is_some()
            || self.tolerance.is_some()
    }
}

#[derive(Args)]
#[command(group(clap::ArgGroup::new("tested").required(true).args(["program", "command"])))]
pub struct Check {
    /// The statement, as Markdown, HTML, LaTeX or copied text, or - to read it from standard input;
    /// a sample input or a folder of samples; a problem's folder, or its name under BANRYE_PROBLEMS;
    /// a validator, a .ctd format, or a generator's file or command; or a built-in problem
    #[arg(value_hint = ValueHint::AnyPath)]
    pub problem: String,
    /// Python, C, C++, Java, Kotlin, Rust, Go, C#, Ruby or JavaScript; a Cargo project; or a post or
    /// Markdown file that holds a program; for LeetCode or Programmers, a function in Python, C++, Java or Rust;
    /// or several, or a folder of them, to check a whole class
    pub program: Vec<PathBuf>,
    /// Run this command instead of a file
    #[arg(short, long, value_hint = ValueHint::CommandString)]
    pub command: Option<String>,
    /// Shrink this input instead of searching
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Also write a page that shows the counterexample, the suspects and the repair
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write a table with a row for each program
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Check only part I of N of the programs, I from 1
    #[arg(long, value_name = "I/N", requires = "seed")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub subtask: Subtask,
    /// Generate only the smallest cases, for a program too slow for the rest
    #[arg(long)]
    pub small: bool,
    /// Name no suspect line, and offer no repair
    #[arg(long)]
    pub no_hints: bool,
    /// Look for the faulty line and its repair for this long [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "no_hints")]
    pub hint_time: Option<Duration>,
    /// Take no feedback from the programs
    #[arg(long)]
    pub blind: bool,
    /// Make no build with sanitizers or wider integers
    #[arg(long)]
    pub no_sanitize: bool,
    /// The source of right answers, as a file or a command, for a problem that is not built in
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub trusted: Option<String>,
    #[command(flatten)]
    pub statement: Statement,
    /// First run the .in files here, against their .out or .ans files
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// A file or a command that judges outputs, as testlib's do: PROGRAM INPUT OUTPUT ANSWER, exit 0 to accept
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub checker: Option<String>,
    /// A file or a command that talks with the program, as testlib's do: PROGRAM INPUT OUTPUT [ANSWER], exit 0 to accept
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub interactor: Option<String>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "EPS", value_parser = tolerance, conflicts_with = "checker")]
    pub tolerance: Option<f64>,
    /// Accept an output whose letters differ only in case
    #[arg(long, conflicts_with = "checker")]
    pub ignore_case: bool,
    /// Accept an output that differs only in white space, even where that joins two tokens
    #[arg(long, conflicts_with = "checker")]
    pub ignore_spacing: bool,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    pub budget: Budget,
    /// Stop shrinking after this long [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub shrink_time: Option<Duration>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub limits: RunLimits,
    #[command(flatten)]
    pub out: Out,
    #[command(flatten)]
    pub output: Machine,
    #[command(flatten)]
    pub toolchains: Toolchains,
}

#[derive(Args)]
pub struct Draft {
    /// The statement, a sample input, or what online-judge-tools, cph, Competitive Companion or cargo-compete save
    #[arg(value_hint = ValueHint::AnyPath)]
    pub samples: String,
    /// A right program, whose way of reading is followed
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub trusted: Option<String>,
    #[command(flatten)]
    pub statement: Statement,
    #[command(flatten)]
    pub subtask: Subtask,
    #[command(flatten)]
    pub toolchains: Toolchains,
}

#[derive(Args)]
pub struct Statement {
    /// The statement's limits as pasted, or further promises in plain words; English, Korean or Japanese
    #[arg(long = "limits", value_name = "FILE")]
    pub limits_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Subtask {
    /// Keep to this subtask, by its name or its number
    #[arg(long, value_name = "NAME")]
    pub subtask: Option<String>,
}

#[derive(Args)]
pub struct Audit {
    /// In the layout of Kattis, Polygon, Library Checker or testcase.ac
    #[arg(value_name = "FOLDER", required = true, value_hint = ValueHint::DirPath)]
    pub folders: Vec<PathBuf>,
    /// Add tests that catch what the tests let through
    #[arg(long)]
    pub add: bool,
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    pub budget: Budget,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub limits: RunLimits,
    /// Audit only part I of N of the folders, I from 1
    #[arg(long, value_name = "I/N", requires = "seed")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub output: Machine,
    #[command(flatten)]
    pub toolchains: Toolchains,
}

#[derive(Args)]
pub struct Trace {
    pub problem: String,
    #[arg(default_value = "-", hide_default_value = true)]
    pub file: PathBuf,
    /// Write a page instead
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Play it with this catalogued fault
    #[arg(long, value_name = "ID")]
    pub fault: Vec<String>,
}

#[derive(Args)]
pub struct Replay {
    /// Files, folders or libFuzzer artifacts
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Try this program instead
    #[arg(long)]
    pub program: Option<PathBuf>,
    /// Try this command instead
    #[arg(short, long, conflicts_with = "program", value_hint = ValueHint::CommandString)]
    pub command: Option<String>,
    /// The problem, where a file does not tell
    #[arg(long)]
    pub problem: Option<String>,
    /// The fuzz target that wrote an artifact, where its folder does not tell
    #[arg(long)]
    pub target: Option<String>,
    #[command(flatten)]
    pub out: Out,
    #[command(flatten)]
    pub python: Python,
    #[command(flatten)]
    pub limits: RunLimits,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub toolchains: Toolchains,
}

#[derive(Args)]
pub struct Solve {
    pub problem: String,
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub files: Vec<PathBuf>,
    /// Who answers
    #[arg(long, value_enum, default_value_t = With::Solver)]
    pub with: With,
    #[command(flatten)]
    pub posts: Posts,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum With {
    Solver,
    Reference,
    Python,
}

#[derive(Args)]
pub struct Validate {
    pub problem: String,
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub files: Vec<PathBuf>,
    /// Require the judge's exact layout too
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub subtask: Subtask,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub toolchains: Toolchains,
}

#[derive(Args)]
pub struct Gen {
    pub problem: String,
    #[command(flatten)]
    pub seed: Seed,
    /// The case to print, or the first to write
    #[arg(long, value_name = "I", default_value_t = 0, value_parser = value_parser!(u64).range(..1 << 62))]
    pub index: u64,
    #[command(flatten)]
    pub statement: Statement,
    #[command(flatten)]
    pub subtask: Subtask,
    /// The tests that check was given, which a validator is studied from
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    #[command(flatten)]
    pub filters: Filters,
    /// The source of answers, for a problem that is not built in
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub trusted: Option<String>,
    /// Write N cases under --out, as NAME.in and NAME.out
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 62))]
    pub cases: Option<u64>,
    #[command(flatten)]
    pub out: Out,
    #[command(flatten)]
    pub toolchains: Toolchains,
}

#[derive(Args)]
pub struct Exhaust {
    /// All of them by default
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// The most rows and columns [default: 3]
    #[arg(long, value_name = "N")]
    pub side: Option<NonZeroUsize>,
    /// The highest number, or the most colours [default: 3]
    #[arg(long, value_name = "N", visible_alias = "colours", alias = "colors")]
    pub values: Option<NonZeroUsize>,
    /// The most turns [default: 2]
    #[arg(long, value_name = "N")]
    pub turns: Option<NonZeroUsize>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Run only part I of N of the inputs, I from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub out: Out,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Strength {
    /// All of them by default
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    #[command(flatten)]
    pub seed: Seed,
    /// How many seeds to try, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u64).range(1..=10_000))]
    pub seeds: u64,
    /// How many cases each seed has to expose a fault
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    pub cases: u64,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub output: Machine,
}

#[derive(Args)]
pub struct Merge {
    /// What diff, exhaust, audit or check printed with --json, a file for each shard
    #[arg(value_name = "REPORT", required = true)]
    pub reports: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct New {
    /// The folder to make. Its last part names the crate and the problem
    #[arg(value_name = "NAME")]
    pub folder: PathBuf,
    /// The checkout or git URL of banrye to depend on [default: where this binary came from]
    #[arg(long, value_name = "PATH|URL")]
    pub from: Option<String>,
}

#[derive(Args)]
pub struct Toolchains {
    /// The Python or PyPy for your programs [default: the active virtual environment's, or banrye's own]
    #[arg(long = "python", value_name = "PATH", value_hint = ValueHint::CommandName)]
    interpreter: Option<String>,
    /// A folder of C or C++ headers, or of Python or Ruby modules; may be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub include: Vec<PathBuf>,
    /// Flags and further languages [default: the nearest banrye.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl Toolchains {
    pub fn spec(&self) -> ToolchainSpec {
        ToolchainSpec::new(self.interpreter.clone(), &self.include, self.config.clone())
    }
}

#[derive(Args)]
pub struct Filters {
    /// Keep to the inputs that this file or command accepts, by exit status 0 or 42; may be repeated
    #[arg(long = "validator", value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub validators: Vec<String>,
}

#[derive(Args)]
pub struct Seed {
    /// Random, and printed, when absent
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

impl Seed {
    pub fn or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = jobs::random_seed();
            terminal::tell(&format!("seed {seed}"));
            seed
        })
    }
}

#[derive(Args)]
pub struct Budget {
    /// Stop after N generated cases of each problem; with 0, check runs only the given tests
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..1 << 62))]
    pub cases: Option<u64>,
    /// Stop after this long in all [default: 10, without --cases]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
}

#[derive(Args)]
pub struct Jobs {
    /// Cases to run at once [default: all cores]
    #[arg(short, long, value_name = "J", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(jobs::cores, Into::into)
    }
}

#[derive(Args)]
pub struct Posts {
    /// The folder of saved blog posts, whose programs then replace the bundled Python
    #[arg(long, value_name = "DIR", env = "BANRYE_POSTS", hide_env_values = true)]
    posts: Option<std::ffi::OsString>,
}

impl Posts {
    /// An empty value is none, as an unset variable in a CI job gives.
    pub fn folder(&self) -> Option<PathBuf> {
        self.posts
            .as_ref()
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
    }
}

#[derive(Args)]
pub struct Python {
    #[command(flatten)]
    pub posts: Posts,
    /// Compare only solver and reference
    #[arg(long)]
    pub no_python: bool,
}

impl Python {
    /// A build without Python may be for a machine that has none, so only a user's own program is run there.
    pub fn takes_part_in(&self, problem: &Description) -> bool {
        !self.no_python && (banrye_oracle::EMBEDS_PYTHON || !problem.is_built_in())
    }
}

#[derive(Args)]
pub struct Out {
    /// Where files are saved
    #[arg(long, value_name = "DIR", default_value = "counterexamples")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct RunLimits {
    /// The time limit for one run [default: 5, or 20 for a case of 100 values or more]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub tle: Option<Duration>,
    /// The memory limit for one run [default: 1024]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u64).range(1..))]
    pub mle: Option<u64>,
}

#[derive(Args)]
pub struct Machine {
    /// Print the report as one JSON document
    #[arg(long)]
    pub json: bool,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

#[derive(Args)]
pub struct Output {
    #[command(flatten)]
    pub machine: Machine,
    /// Also write the report as Markdown
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse::<f64>()
        .ok()
        .filter(|seconds| (1e-6..=1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a positive number of seconds, such as 2 or 0.5")
}

fn variable_name(text: &str) -> Result<String, &'static str> {
    match text.is_empty() || text.contains('=') {
        true => Err("expected only a name; set its value before the command, as in NAME=1 banrye"),
        false => Ok(text.to_owned()),
    }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite() && *number >= 0.0);
    tolerance.ok_or("expected a number that is not negative, such as 1e-6")
}
