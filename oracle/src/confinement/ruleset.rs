//! The Landlock rules of one process. The crate leaves out whatever the kernel is too old for.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::LazyLock;

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope,
};

use super::{Access, system};

/// Linux 6.12. What later ones add, the filter refuses already.
const NEWEST: ABI = ABI::V6;

pub(super) fn is_supported() -> bool {
    static IS_SUPPORTED: LazyLock<bool> =
        LazyLock::new(|| empty().is_ok_and(|rules| Option::<OwnedFd>::from(rules).is_some()));
    *IS_SUPPORTED
}

fn empty() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()
}

pub(super) fn of(access: &Access) -> io::Result<OwnedFd> {
    let rules = with_rules(access).map_err(io::Error::other)?;
    Option::from(rules).ok_or_else(|| io::Error::other("Landlock made no ruleset"))
}

fn with_rules(access: &Access) -> Result<RulesetCreated, RulesetError> {
    let read = AccessFs::from_read(NEWEST);
    let write = AccessFs::from_all(NEWEST) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let mut rules = empty()?;
    for (_, handle) in system::READABLE.iter() {
        rules = rules.add_rule(PathBeneath::new(handle, read))?;
    }
    let own = [
        (&access.read, read),
        (&access.list, AccessFs::ReadDir.into()),
        (&access.write, write),
    ];
    let own = own
        .into_iter()
        .flat_map(|(paths, rights)| paths.iter().map(move |path| (&**path, rights)));
    let devices = system::WRITABLE_DEVICES.map(|path| (Path::new(path), write));
    for (path, rights) in own.chain::<[(&Path, BitFlags<AccessFs>); 3]>(devices) {
        if let Some(handle) = system::open(path) {
            rules = rules.add_rule(PathBeneath::new(handle, rights))?;
        }
    }
    Ok(rules)
}
