//! Python, embedded in a second copy of this binary.

use super::Build;
use crate::{Error, Source};

#[cfg(feature = "python")]
pub(super) fn build(source: &Source) -> Result<Build, Error> {
    use crate::cache::{Built, compile};
    use crate::python::{Mode, WORKER_ARGUMENT};
    use crate::session::Launch;

    let files = Built::temporary()?;
    let file = files.path.join("main.py");
    // The copy is UTF-8 whatever the original declared.
    let declaration = super::pattern(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+");
    std::fs::write(&file, &*declaration.replace(&source.code, "${1}utf-8"))?;
    let launch = |mode: Mode| {
        // This name leads to the running binary even after its file has been replaced.
        Launch::new("/proc/self/exe")
            .args([WORKER_ARGUMENT, mode.name()])
            .arg(source.folder.clone().unwrap_or_default())
            .arg(&file)
    };
    compile(launch(Mode::Compile)).map_err(|error| match error {
        Error::Compile(said) if !said.contains("main.py") && !said.contains("null bytes") => {
            Error::Tool(format!("the embedded Python does not start: {said}"))
        }
        error => super::blame_source(error, &file, source),
    })?;
    Ok(Build {
        once: launch(Mode::Once),
        shared: Some(launch(Mode::Shared)),
        forking: Some(launch(Mode::Forking)),
        renamed: Some((file.display().to_string(), source.shown.clone())),
        _files: Some(files),
        ..Build::default()
    })
}

#[cfg(not(feature = "python"))]
pub(super) fn build(source: &Source) -> Result<Build, Error> {
    Err(Error::Tool(format!(
        "this build has no embedded Python, so it cannot run {}; rebuild with the default \
         features, or name an interpreter with -c",
        source.shown
    )))
}
