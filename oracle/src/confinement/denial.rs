//! Whether the confinement stood in a program's way, and which flag would let it through.

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};

use super::supervisor::Attempts;
use super::{Access, Observer, Permissions, environment, ruleset, system};
use crate::languages::pattern;
use crate::{Ending, Run};

/// How runtimes word a refusal.
const WORDS: [&str; 10] = [
    "ermission denied",
    "PermissionDenied",
    "not permitted",
    "EACCES",
    "EPERM",
    "AccessDenied",
    "UnauthorizedAccess",
    "' is denied",
    "name resolution",
    "UnknownHost",
];

/// Runtimes try these of their own accord, and do without.
const PROBED: [&str; 7] = [
    "/etc/",
    "/usr/",
    "/var/lib/",
    "/run/",
    "/dev/shm/",
    "/tmp/hsperfdata_",
    "/tmp/.dotnet",
];

/// Something that a program tried, and was refused.
#[derive(Clone, Debug)]
pub struct Denial {
    attempt: Attempt,
    /// Whether the program complained or ended badly. If not, it may have done well without.
    pub has_shown: bool,
}

#[derive(Clone, Debug)]
enum Attempt {
    Read(PathBuf),
    Write(PathBuf),
    Variable(String),
    Network,
    OtherProcess,
    /// Before Linux 5.19, Landlock lets no file move from one folder to another.
    Move,
}

impl Denial {
    /// Why the program of this name gets no verdict.
    pub fn as_cause_of(&self, name: &str) -> String {
        format!("the confinement may be why {name} failed: {self}")
    }

    pub(crate) fn is_of_code(&self) -> bool {
        matches!(&self.attempt, Attempt::Read(path) if crate::is_program_file(path))
    }

    /// Whether it was refused something that its output may depend on.
    pub fn is_of_input(&self) -> bool {
        matches!(self.attempt, Attempt::Read(_))
    }
}

impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let allow = |path: &Path| {
            let there = path.ancestors().find(|path| path.exists()).unwrap_or(path);
            let there = there.to_string_lossy();
            format!("--allow {}", shlex::try_quote(&there).unwrap_or_default())
        };
        let (what, flag) = match &self.attempt {
            Attempt::Write(path) if crate::scratch::holds(path) => {
                let name = Path::new(path.file_name().unwrap_or_default()).display();
                return write!(
                    f,
                    "it may write {name} in its working folder, but not beside its source"
                );
            }
            Attempt::Read(path) => (format!("read {}", path.display()), allow(path)),
            Attempt::Write(path) => (format!("write {}", path.display()), allow(path)),
            Attempt::Variable(name) => {
                (format!("see the variable {name}"), format!("--env {name}"))
            }
            Attempt::Network => ("use the network".into(), "--no-sandbox".into()),
            Attempt::Move => (
                "move a file to another folder".into(),
                "--no-sandbox".into(),
            ),
            Attempt::OtherProcess => ("reach another process".into(), "--no-sandbox".into()),
        };
        write!(f, "it was not allowed to {what}; `{flag}` allows that")
    }
}

pub(crate) fn speaks_of_denial(run: &Run) -> bool {
    WORDS
        .iter()
        .any(|words| run.stderr.contains(words) || run.text().contains(words))
}

/// The refusal that is most likely to have mattered to a watched run.
pub(super) fn explain(run: &Run, observer: &Observer) -> Option<Denial> {
    if Permissions::current().is_lifted {
        return None;
    }
    let (access, attempts) = (&observer.0.access, observer.0.attempts());
    // A Kattis validator accepts by 42.
    let has_failed = !matches!(run.ending, Ending::Exited(0 | 42));
    let has_complained = speaks_of_denial(run);
    let mentions = |text: &OsStr| {
        let text = text.to_string_lossy();
        has_complained && (run.stderr.contains(&*text) || run.text().contains(&*text))
    };
    let rank = |attempt: &Attempt| match attempt {
        Attempt::Read(path) if path.is_dir() => {
            let quoted = ["'", "\"", ":"].map(|end| format!("{}{end}", path.display()));
            (hides_module(path, &run.stderr) || quoted.iter().any(|text| mentions(text.as_ref())))
                .then_some(1)
        }
        Attempt::Read(path) | Attempt::Write(path) if path.file_name().is_some_and(mentions) => {
            Some(0)
        }
        Attempt::Read(path) | Attempt::Write(path) if !is_probed(path) => Some(2),
        Attempt::Read(_) | Attempt::Write(_) => has_complained.then_some(4),
        _ => (has_complained || has_failed && run.stderr.is_empty()).then_some(3),
    };
    let ranked = refused(&attempts, access)
        .into_iter()
        .filter_map(|attempt| Some((rank(&attempt)?, attempt)));
    let attempt = ranked
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, attempt)| attempt);
    let by_its_words = || {
        let moved = run
            .stderr
            .contains("cross-device link")
            .then_some(Attempt::Move);
        missed_variable(&run.stderr)
            .map(Attempt::Variable)
            .or(moved)
    };
    Some(Denial {
        attempt: has_failed.then(by_its_words).flatten().or(attempt)?,
        has_shown: has_failed || has_complained,
    })
}

fn refused(attempts: &Attempts, given: &Access) -> Vec<Attempt> {
    // Most are the system's by their very names, which spares resolving them.
    let is_plain = |path: &PathBuf| path.iter().all(|part| part != "..") && system::holds(path);
    // Python compiles a module anew if it may not read the compiled one.
    let is_spare = |path: &PathBuf| {
        path.parent()
            .is_some_and(|folder| folder.ends_with("__pycache__"))
    };
    let reads = attempts
        .reads
        .keys()
        .filter(|path| !is_plain(path) && !is_spare(path));
    let reads = reads.filter_map(|path| path.canonicalize().ok());
    let writes = attempts.writes.iter().filter_map(|path| {
        let new = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(new)
    });
    let access = LazyCell::new(|| given.resolved());
    let reads = reads
        .filter(|real| !access.may_read(real))
        .map(Attempt::Read);
    let writes = writes
        .filter(|real| !access.may_write(real))
        .map(Attempt::Write);
    (reads.chain(writes).filter(|_| ruleset::is_supported()))
        .chain(attempts.network.then_some(Attempt::Network))
        .chain(attempts.other_process.then_some(Attempt::OtherProcess))
        .collect()
}

fn is_probed(path: &Path) -> bool {
    let path = path.to_string_lossy();
    PROBED.iter().any(|start| path.starts_with(start))
}

/// Python takes a folder that it may not list for an empty one.
fn hides_module(folder: &Path, stderr: &str) -> bool {
    let missing = pattern(r"No module named '?(?:\w+\.)*(\w+)").captures(stderr);
    missing.is_some_and(|found| {
        let module = folder.join(&found[1]);
        module.exists() || module.with_extension("py").exists()
    })
}

/// One that the program's last words name, as in `KeyError: 'NAME'` or `sh: 1: NAME: parameter not set`.
fn missed_variable(stderr: &str) -> Option<String> {
    let signs = [
        "environ",
        "<frozen os>",
        "getenv",
        "ENV",
        "not set",
        "unbound variable",
    ];
    signs.iter().find(|sign| stderr.contains(**sign))?;
    let last_words = stderr.trim_end().lines().last()?;
    let mut names = environment::withheld_names().filter_map(|name| name.into_string().ok());
    names.find(|name| {
        let forms = [
            format!("'{name}'"),
            format!("\"{name}\""),
            format!(" {name}: "),
        ];
        name.len() > 2 && forms.iter().any(|form| last_words.contains(form))
    })
}
