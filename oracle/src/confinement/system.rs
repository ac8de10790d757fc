//! What every process may read: the system, and the toolchains that the environment names.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};

use super::{environment, installations};

/// Not all of `/usr` and `/opt`, since people keep their projects in `/usr/src` and `/opt`.
pub(super) const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const FOLDERS: [&str; 8] = [
    "/proc",
    "/sys",
    "/dev/random",
    "/dev/urandom",
    "/nix/store",
    "/gnu/store",
    "/snap",
    "/var/lib/gems",
];
pub(super) const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// The starts of the names in `/etc` that runtimes read. The rest may hold keys and tokens.
const SETTINGS: &str = "ld.so. ld-musl localtime timezone passwd group nsswitch host resolv.conf gai.conf \
    os-release lsb-release debian_version locale mime.types terminfo inputrc fonts ca-certificates \
    crypto-policies gnutls gcrypt java mono dotnet kotlin python pypy ruby perl php lua clang fpc R";
const CERTIFICATES: [&str; 5] = [
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/pki/tls/openssl.cnf",
];

/// Each is opened once, for the rules of all processes.
pub(super) static READABLE: LazyLock<Vec<(PathBuf, OwnedFd)>> = LazyLock::new(|| {
    let prefixes = PREFIXES.iter().map(Path::new);
    let paths = prefixes
        .flat_map(installations::usual_parts)
        .chain(FOLDERS.iter().chain(&CERTIFICATES).map(PathBuf::from))
        .chain(WRITABLE_DEVICES.map(PathBuf::from))
        .chain(settings())
        .chain(installations::of_environment())
        .chain(environment::named_folders());
    let mut real = Vec::from_iter(paths.filter_map(|path| path.canonicalize().ok()));
    real.retain(|path| !installations::holds_users_files(path));
    real.sort();
    real.dedup_by(|inner, outer| inner.starts_with(outer));
    let opened = |path: PathBuf| open(&path).map(|handle| (path, handle));
    real.into_iter().filter_map(opened).collect()
});

pub(super) fn holds(real: &Path) -> bool {
    READABLE.iter().any(|(root, _)| real.starts_with(root))
}

/// A handle that only names the file.
pub(super) fn open(path: &Path) -> Option<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}

fn settings() -> Vec<PathBuf> {
    installations::entries(Path::new("/etc"), |name| {
        let mut starts = SETTINGS.split_whitespace();
        starts.any(|start| name.starts_with(start))
    })
}
