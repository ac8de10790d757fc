//! Compiled programs, kept between runs until anything that went into them changes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::compiler::compile_noting;
use crate::confinement::{self, Permissions, Reads};
use crate::launch::Launch;
use crate::{Error, Scratch, Source, manifest};

/// A folder of built files, which lasts as long as this value if it could not be cached.
pub(crate) struct Built {
    pub path: PathBuf,
    _temporary: Option<Scratch>,
}

impl Built {
    pub fn temporary() -> Result<Built, Error> {
        Ok(Scratch::new()?.into())
    }
}

impl From<Scratch> for Built {
    fn from(folder: Scratch) -> Built {
        Built {
            path: folder.path().to_owned(),
            _temporary: Some(folder),
        }
    }
}

/// Where one program is being built.
pub(crate) struct Site<'a> {
    pub folder: &'a Path,
    /// `None` if they are not all known.
    reads: RefCell<Option<Reads>>,
}

impl<'a> Site<'a> {
    fn at(folder: &'a Path) -> Site<'a> {
        Site {
            folder,
            reads: RefCell::new(Some(Reads::new())),
        }
    }

    /// Runs a compiler that may write here, and notes what it reads elsewhere.
    pub fn compile(&self, mut launch: Launch) -> Result<(), Error> {
        launch.folder.get_or_insert(self.folder.to_owned());
        compile_noting(launch.lending(self.folder), |reads| self.note(reads)).map(drop)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> std::io::Result<()> {
        std::fs::write(self.folder.join(name), contents)
    }

    /// This build goes stale when that one does.
    pub fn rests_on(&self, other: &Built) {
        self.note(Some(manifest::reads(&other.path)));
    }

    fn note(&self, more: Option<Reads>) {
        let both = self.reads.take().zip(more);
        // The earlier stamp stays, so that a change in mid-build shows.
        self.reads.replace(both.map(|(earlier, mut all)| {
            all.extend(earlier);
            all
        }));
    }
}

/// The folder that `fill` makes with `tool` from a source and other `ingredients`, built now only
/// if it is new, stale or damaged.
pub(crate) fn cached(
    tool: &Path,
    source: &Source,
    ingredients: &[&str],
    fill: impl FnOnce(&Site) -> Result<(), Error>,
) -> Result<Built, Error> {
    let Some(root) = root() else {
        return uncached(fill);
    };
    let (version, stamp) = (env!("CARGO_PKG_VERSION"), manifest::stamp(tool));
    let (code, companions) = (&source.code, &source.companions);
    let path = root.join(name_for(&format!(
        "{version} {tool:?} {stamp} {code:?} {companions:?} {ingredients:?} {:?} {:?}",
        source.flags(),
        confinement::variables_that_steer_builds()
    )));
    // A thread that wants what another is building waits for that, or for the compiler's complaint.
    type Turn = Arc<Mutex<Option<String>>>;
    static TURNS: Mutex<BTreeMap<PathBuf, Turn>> = Mutex::new(BTreeMap::new());
    let turns = || TURNS.lock().unwrap_or_else(PoisonError::into_inner);
    let turn = turns().entry(path.clone()).or_default().clone();
    let mut complaint = turn.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(said) = &*complaint {
        return Err(Error::Compile(said.clone()));
    }
    if !manifest::holds(&path) {
        let Ok(scratch) = Scratch::under(&root) else {
            return uncached(fill);
        };
        let site = Site::at(scratch.path());
        fill(&site).map_err(|error| {
            error.map_complaint(|said| Error::Compile(complaint.insert(said).clone()))
        })?;
        let Some(reads) = site.reads.take() else {
            return Ok(scratch.into());
        };
        manifest::write(scratch.path(), &reads)?;
        // Losing a race to an identical build is as good as winning it.
        if !manifest::holds(&path) {
            let _ = std::fs::remove_dir_all(&path).or_else(|_| std::fs::remove_file(&path));
            if std::fs::rename(scratch.path(), &path).is_err() {
                return Ok(scratch.into());
            }
        }
    }
    Ok(Built {
        path,
        _temporary: None,
    })
}

pub(crate) fn uncached(fill: impl FnOnce(&Site) -> Result<(), Error>) -> Result<Built, Error> {
    let built = Built::temporary()?;
    fill(&Site::at(&built.path))?;
    Ok(built)
}

/// A lasting folder for a tool that keeps a cache of its own. Builds share one only if they have
/// the same `owner`, which must stand for all code that can run in them.
pub(crate) fn shared_folder(tool: &str, owner: &str) -> Option<PathBuf> {
    let folder = root()?.join(format!("{tool}-{}", name_for(owner)));
    std::fs::create_dir_all(&folder).is_ok().then_some(folder)
}

/// Whether a build will outlast this run.
pub(crate) fn is_kept() -> bool {
    root().is_some_and(|root| tempfile::tempfile_in(root).is_ok())
}

pub(crate) fn sha256(text: &str) -> String {
    manifest::hex(&Sha256::digest(text))
}

/// What was built with wider permissions may hold what a confined build could not have read.
fn name_for(recipe: &str) -> String {
    let permissions = Permissions::current();
    let (paths, is_lifted) = (&permissions.paths, permissions.is_lifted);
    sha256(&format!("{recipe} {paths:?} {is_lifted}"))[..32].to_owned()
}

/// `None` also where it cannot be seen what a build reads, and so when it goes stale.
fn root() -> Option<PathBuf> {
    let chosen = std::env::var_os("BANRYE_CACHE").filter(|folder| !folder.is_empty());
    let base = || etcetera::choose_base_strategy().ok();
    let usual = || Some(base()?.cache_dir().join("banrye"));
    let root = chosen.map(PathBuf::from).or_else(usual);
    let root = root.filter(|_| confinement::can_watch())?;
    std::fs::create_dir_all(&root).ok()?;
    root.canonicalize().ok()
}
