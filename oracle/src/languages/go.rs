//! Go. Its runtime cannot fork, but starts in about a millisecond.

use std::path::Path;

use super::{Build, blame_source};
use crate::cache::{cached, shared_folder};
use crate::compiler::said_by;
use crate::launch::Launch;
use crate::{Ending, Error, Source};

const NAME: &str = "banrye_source.go";

/// Go would write its counters under the user's settings.
fn without_settings(go: &Path) -> Launch {
    Launch::new(go).env("XDG_CONFIG_HOME", "/dev/null")
}

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let go = source.compiler(&["go"], "Go (`apt install golang-go`)")?;
    let version = said_by(without_settings(&go).arg("version"))?;
    let files = cached(&go, source, &[&version], |site| {
        source.write_to(site.folder, NAME)?;
        // No code of a source runs while it is built, but a flag can name some.
        let cache = shared_folder("go", &format!("{go:?} {:?}", source.flags()));
        let cache = cache.unwrap_or(site.folder.join("cache"));
        let launch = without_settings(&go).words("build -trimpath -o program");
        let launch = launch.env("GOCACHE", &cache).writing(cache);
        let launch = launch.args(source.flags()).arg(NAME);
        site.compile(launch.args(source.other_units()))
    });
    let private = format!("./{NAME}");
    let files = files.map_err(|error| blame_source(error, &private, source))?;
    Ok(Build {
        ran_out_of_memory: Some(|run| {
            run.ending == Ending::Exited(2)
                && run.stderr.contains("fatal error: runtime: out of memory")
        }),
        ..Build::new(Launch::new(files.path.join("program")), files).renaming(private, source)
    })
}
