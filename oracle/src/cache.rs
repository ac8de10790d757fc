//! Compiled programs, kept between runs under the hash of all that went into them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::session::{Launch, Limits};
use crate::{Error, Source, manifest};

/// A folder of built files, which lasts as long as this value if it could not be cached.
pub(crate) struct Built {
    pub path: PathBuf,
    _temporary: Option<TempDir>,
}

impl Built {
    pub fn temporary() -> Result<Built, Error> {
        let folder = tempfile::Builder::new().prefix("banrye-build-").tempdir()?;
        Ok(Built {
            path: folder.path().to_owned(),
            _temporary: Some(folder),
        })
    }
}

/// Finds a compiler or interpreter, or says what to install.
pub(crate) fn find_tool(names: &[&str], install: &str) -> Result<PathBuf, Error> {
    let search = std::env::var_os("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin".into());
    let found = names
        .iter()
        .find_map(|name| which::which_in(name, Some(&search), "/").ok());
    found.ok_or_else(|| Error::Tool(format!("`{}` is not on PATH; install {install}", names[0])))
}

/// Runs a compiler, and gives what it said. After a failure that becomes [`Error::Compile`].
pub(crate) fn compile(mut launch: Launch) -> Result<String, Error> {
    // A compiler finds its assembler and linker through PATH.
    if std::env::var_os("PATH").is_none() {
        launch = launch.env("PATH", "/usr/local/bin:/usr/bin:/bin");
    }
    let run = launch.run(b"", Limits::TOOL, &mut || false)?;
    let ran_out = ["out of memory", "memory exhausted", "Cannot allocate"]
        .iter()
        .any(|words| run.stderr.contains(words));
    if let Some(limit) = crate::host_limits::to_blame(&run, ran_out) {
        return Err(Error::Tool(format!(
            "{} could not finish: {limit}",
            launch.program.display()
        )));
    }
    let said = run.stderr + &run.stdout;
    match run.ending {
        crate::Ending::Exited(0) => Ok(said),
        // A shell's own statuses mean that a wrapper could not start the real compiler.
        crate::Ending::Exited(status)
            if !matches!(status, 126 | 127) && !said.contains("No space left on device") =>
        {
            Err(Error::Compile(said))
        }
        ending => Err(Error::Tool(format!(
            "{} could not finish ({ending:?}): {said}",
            launch.program.display()
        ))),
    }
}

/// A compiler may be a wrapper, whose own file stays the same when the real one changes.
pub(crate) fn version_of(compiler: &Path) -> Result<String, Error> {
    said_by(Launch::new(compiler).arg("--version"))
}

/// Runs a compiler on none of the user's text, so that a failure is the compiler's own.
pub(crate) fn said_by(launch: Launch) -> Result<String, Error> {
    let compiler = launch.program.clone();
    compile(launch).map_err(|error| match error {
        Error::Compile(said) => {
            Error::Tool(format!("{} does not start: {said}", compiler.display()))
        }
        other => other,
    })
}

/// The folder that `fill` makes with `tool` from a source and other `ingredients`, built now only
/// if it is new, stale or damaged. `fill` returns the other files that it read.
pub(crate) fn cached(
    tool: &Path,
    source: &Source,
    ingredients: &[&str],
    fill: impl FnOnce(&Path) -> Result<Vec<PathBuf>, Error>,
) -> Result<Built, Error> {
    let scratch = root().and_then(|root| {
        std::fs::create_dir_all(&root).ok()?;
        let scratch = tempfile::Builder::new()
            .prefix(".new-")
            .tempdir_in(&root)
            .ok()?;
        Some((root, scratch))
    });
    let Some((root, scratch)) = scratch else {
        let built = Built::temporary()?;
        fill(&built.path)?;
        return Ok(built);
    };
    let (version, tool) = (env!("CARGO_PKG_VERSION"), manifest::stamp(tool));
    let Source {
        code, companions, ..
    } = source;
    let path = root.join(
        &sha256(&format!(
            "{version} {tool} {code:?} {companions:?} {ingredients:?} {:?}",
            source.flags()
        ))[..32],
    );
    // A thread that wants what another is building waits for that.
    static TURNS: Mutex<BTreeMap<PathBuf, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
    let turn = TURNS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(path.clone())
        .or_default()
        .clone();
    let _turn = turn.lock();
    if !manifest::holds(&path) {
        manifest::write(scratch.path(), &fill(scratch.path())?)?;
        // Losing a race to an identical build is as good as winning it.
        if !manifest::holds(&path) {
            let _ = std::fs::remove_dir_all(&path).or_else(|_| std::fs::remove_file(&path));
            if let Err(error) = std::fs::rename(scratch.path(), &path)
                && !manifest::holds(&path)
            {
                return Err(error.into());
            }
        }
    }
    Ok(Built {
        path,
        _temporary: None,
    })
}

/// A lasting folder for a tool that keeps a cache of its own.
pub(crate) fn shared_folder(name: &str) -> Option<PathBuf> {
    root()
        .map(|root| root.join(name))
        .filter(|folder| std::fs::create_dir_all(folder).is_ok())
}

/// Whether a build will outlast this run.
pub(crate) fn is_kept() -> bool {
    root().is_some_and(|root| tempfile::tempfile_in(root).is_ok())
}

pub(crate) fn sha256(text: &str) -> String {
    manifest::hex(&Sha256::digest(text))
}

fn root() -> Option<PathBuf> {
    let chosen = std::env::var_os("BANRYE_CACHE").filter(|folder| !folder.is_empty());
    let usual = || {
        Some(
            etcetera::choose_base_strategy()
                .ok()?
                .cache_dir()
                .join("banrye"),
        )
    };
    std::path::absolute(chosen.map(PathBuf::from).or_else(usual)?).ok()
}
