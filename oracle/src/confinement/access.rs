//! What one process may reach besides the system.

use std::path::{Path, PathBuf};

/// A folder stands for all that is under it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    /// To read and to run.
    pub read: Vec<PathBuf>,
    /// To see the names in.
    pub list: Vec<PathBuf>,
    /// To do anything in.
    pub write: Vec<PathBuf>,
    /// Only for Cargo, to fetch crates while none of their code runs.
    pub network: bool,
    /// Whether it is an edit of ours, which may write to nothing of the user's.
    pub is_edited: bool,
}

impl Access {
    pub fn extend(&mut self, more: &Access) {
        self.read.extend_from_slice(&more.read);
        self.list.extend_from_slice(&more.list);
        self.write.extend_from_slice(&more.write);
    }

    /// The same with real paths, as the questions below need.
    pub(super) fn resolved(&self) -> Access {
        let real = |paths: &[PathBuf]| {
            paths
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect()
        };
        Access {
            read: real(&self.read),
            list: real(&self.list),
            write: real(&self.write),
            ..*self
        }
    }

    pub(super) fn may_write(&self, real: &Path) -> bool {
        is_under(real, &self.write)
    }

    pub(super) fn may_read(&self, real: &Path) -> bool {
        is_under(real, &self.read)
            || self.may_write(real)
            || super::system::holds(real)
            || real.is_dir() && is_under(real, &self.list)
    }
}

fn is_under(real: &Path, roots: &[PathBuf]) -> bool {
    roots.iter().any(|root| real.starts_with(root))
}
