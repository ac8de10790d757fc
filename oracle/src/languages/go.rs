//! Go. Its runtime cannot fork, but starts in about a millisecond.

use std::path::Path;

use super::{Build, blame_source};
use crate::cache::{cached, compile, said_by};
use crate::session::Launch;
use crate::{Ending, Error, Source};

const NAME: &str = "banrye_source.go";

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let go = source.compiler(&["go"], "Go (`apt install golang-go`)")?;
    let files = cached(
        &go,
        source,
        &[&said_by(Launch::new(&go).arg("version"))?],
        |folder| {
            source.write_to(folder, NAME)?;
            let mut launch =
                Launch::new(&go)
                    .within(folder)
                    .args(["build", "-trimpath", "-o", "program"]);
            // Go refuses to build when it has nowhere to keep its own cache.
            if ["GOCACHE", "XDG_CACHE_HOME", "HOME"]
                .iter()
                .all(|name| std::env::var_os(name).is_none())
            {
                launch = launch.env(
                    "GOCACHE",
                    crate::cache::shared_folder("go").unwrap_or(folder.join("cache")),
                );
            }
            compile(
                launch
                    .args(source.flags())
                    .arg(NAME)
                    .args(source.other_units()),
            )?;
            Ok(Vec::new())
        },
    )
    .map_err(|error| blame_source(error, &Path::new(".").join(NAME), source))?;
    Ok(Build {
        once: Launch::new(files.path.join("program")),
        renamed: vec![(format!("./{NAME}"), source.shown.clone())],
        ran_out_of_memory: Some(|run| {
            run.ending == Ending::Exited(2)
                && run.stderr.contains("fatal error: runtime: out of memory")
        }),
        _files: Some(files),
        ..Build::default()
    })
}
