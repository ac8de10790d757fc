//! Compiled programs, kept between runs under the hash of all that went into them.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::Error;
use crate::session::{Launch, Limits};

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

/// Runs a compiler. What it says of a failure becomes [`Error::Compile`].
pub(crate) fn compile(mut launch: Launch) -> Result<(), Error> {
    // A compiler finds its assembler and linker through PATH.
    if std::env::var_os("PATH").is_none() {
        launch = launch.env("PATH", "/usr/local/bin:/usr/bin:/bin");
    }
    let run = launch.run(b"", Limits::TOOL, &mut || false)?;
    let said = run.stderr + &run.stdout;
    match run.ending {
        crate::Ending::Exited(0) => Ok(()),
        crate::Ending::Exited(_) if !said.contains("No space left on device") => {
            Err(Error::Compile(said))
        }
        ending => Err(Error::Tool(format!(
            "{} could not finish ({ending:?}): {said}",
            launch.program.display()
        ))),
    }
}

/// The folder that `fill` makes with `tool` from `ingredients`, built now only if it is new.
pub(crate) fn cached(
    tool: &Path,
    ingredients: &[&str],
    fill: impl FnOnce(&Path) -> Result<(), Error>,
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
    let changed = tool.metadata()?.modified()?;
    let version = env!("CARGO_PKG_VERSION");
    let path = root.join(&sha256(&format!("{version} {tool:?} {changed:?} {ingredients:?}"))[..32]);
    if !path.is_dir() {
        fill(scratch.path())?;
        // Losing a race to an identical build is as good as winning it.
        if let Err(error) = std::fs::rename(scratch.path(), &path)
            && !path.is_dir()
        {
            return Err(error.into());
        }
    }
    Ok(Built {
        path,
        _temporary: None,
    })
}

pub(crate) fn sha256(text: &str) -> String {
    let hash = Sha256::digest(text);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn root() -> Option<PathBuf> {
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let root = variable("BANRYE_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("banrye")))
        .or_else(|| Some(variable("HOME")?.join(".cache/banrye")))?;
    std::path::absolute(root).ok()
}
