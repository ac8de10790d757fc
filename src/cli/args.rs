//! The command line. Scripts depend on these names.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::exam::Limits;
use crate::schedule::Shard;

const EXIT_CODES: &str = "Exit codes: 0 nothing found, 1 a finding, 2 a wrong call or input file, \
                          3 the harness could not do its job, 130 interrupted before any finding.";

/// Finds the smallest input on which a solution to a judge problem is wrong.
///
/// The built-in problems are tower, discs (17822) and blocks (21609).
#[derive(Parser)]
#[command(name = "banrye", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare solver, reference and Python on generated inputs
    Diff(Diff),
    /// Run saved counterexamples again
    Replay(Replay),
    /// Print the answer to each file, or to standard input
    Solve(Solve),
    /// Say whether files are legal input
    Validate(Validate),
    /// Print a generated case, or write many with their answers
    Gen(Gen),
    /// Compare solver and reference on every input within a small bound
    Exhaust(Exhaust),
    /// Measure how quickly the generators expose each catalogued fault
    Strength(Strength),
    /// Join the JSON reports of a run's shards
    Merge(Merge),
}

#[derive(Args)]
pub struct Diff {
    /// All of them by default
    #[arg(value_name = "PROBLEM")]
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
}

#[derive(Args)]
pub struct Replay {
    /// Files, folders or libFuzzer artifacts
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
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
}

#[derive(Args)]
pub struct Gen {
    pub problem: String,
    #[command(flatten)]
    pub seed: Seed,
    /// The case to print, or the first to write
    #[arg(long, value_name = "I", default_value_t = 0, value_parser = value_parser!(u64).range(..1 << 62))]
    pub index: u64,
    /// Write N cases under --out, as NAME.in and NAME.out
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 62))]
    pub cases: Option<u64>,
    #[command(flatten)]
    pub out: Out,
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
    /// What `diff --json` or `exhaust --json` printed, a file for each shard
    #[arg(value_name = "REPORT", required = true)]
    pub reports: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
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
            let seed = crate::draw::random_seed();
            crate::terminal::tell(&format!("seed {seed}"));
            seed
        })
    }
}

#[derive(Args)]
pub struct Budget {
    /// Stop after N cases of each problem
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..1 << 62))]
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
        let cores = || std::thread::available_parallelism().map_or(1, Into::into);
        self.jobs.map_or_else(cores, Into::into)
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
    no_python: bool,
}

impl Python {
    pub fn takes_part(&self) -> bool {
        cfg!(feature = "python") && !self.no_python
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

impl RunLimits {
    pub fn limits(&self) -> Limits {
        Limits {
            time: self.tle,
            memory_mb: self.mle.unwrap_or(Limits::DEFAULT.memory_mb),
        }
    }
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
