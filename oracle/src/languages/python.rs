//! Python, embedded in a second copy of this binary.

use super::Build;
use crate::{Error, Source};

#[cfg(feature = "python")]
pub(super) fn build(source: &Source, is_traced: bool) -> Result<Build, Error> {
    use crate::cache::{Built, compile};
    use crate::python::{Mode, WORKER_ARGUMENT};
    use crate::session::Launch;

    let files = Built::temporary()?;
    let file = source.write_to(&files.path, "banrye_main.py")?;
    let declares_encoding =
        super::pattern(r"\A(?:.*\n)?[ \t]*#.*?coding[:=]").is_match(&source.text());
    // `python3 FILE` refuses this even in a comment, where `compile` does not.
    if std::str::from_utf8(&source.code).is_err() && !declares_encoding {
        return Err(Error::Compile(format!(
            "{}: SyntaxError: the file is not UTF-8, and declares no encoding",
            source.shown
        )));
    }
    let environment = std::env::var_os("VIRTUAL_ENV")
        .filter(|folder| !folder.is_empty() && source.folder.is_some());
    let environment = environment.map(std::path::absolute).transpose()?;
    let release = pyo3::Python::version_str()
        .split('.')
        .take(2)
        .collect::<Vec<_>>()
        .join(".");
    let packages = environment
        .as_ref()
        .map(|folder| folder.join(format!("lib/python{release}/site-packages")));
    let launch = |mode: Mode| {
        // This name leads to the running binary even after its file has been replaced.
        Launch::new("/proc/self/exe")
            .args([WORKER_ARGUMENT, mode.name()])
            .arg(source.folder.clone().unwrap_or_default())
            .arg(packages.clone().unwrap_or_default())
            .arg(&file)
    };
    // Packages that were built for another release cannot be loaded into this one.
    let other_python = environment
        .map(|folder| folder.join("bin/python"))
        .filter(|python| {
            python.exists() && !packages.as_ref().is_some_and(|packages| packages.is_dir())
        });
    let syntax_check = match &other_python {
        Some(_) if is_traced => {
            return Err(Error::Tool(format!("only Python {release} can be traced")));
        }
        None if is_traced => launch(Mode::Blocks),
        Some(python) => Launch::new(python).args(["-m", "py_compile"]).arg(&file),
        None => launch(Mode::Compile),
    };
    let said = compile(syntax_check).map_err(|error| match error {
        Error::Compile(said) if !said.contains("main.py") && !said.contains("null bytes") => {
            Error::Tool(format!("the embedded Python does not start: {said}"))
        }
        error => super::blame_source(error, &file, source),
    })?;
    let build = Build {
        renamed: vec![(file.display().to_string(), source.shown.clone())],
        ran_out_of_memory: Some(ran_out_of_memory),
        _files: Some(files),
        ..Build::default()
    };
    Ok(match other_python {
        None if is_traced => Build {
            once: launch(Mode::Once),
            shared: Some(Launch {
                is_traced,
                ..launch(Mode::Traced)
            }),
            blocks: crate::feedback::blocks_of_text(&said),
            ..build
        },
        None => Build {
            once: launch(Mode::Once),
            shared: Some(launch(Mode::Shared)),
            forking: Some(launch(Mode::Forking)),
            ..build
        },
        Some(python) => Build {
            notes: vec![format!(
                "the virtual environment is not Python {release}, so each case started its interpreter, which is slower"
            )],
            once: Launch::new(python)
                .arg("-B")
                .arg(&file)
                .env("PYTHONHASHSEED", "0")
                .env("PYTHONPATH", source.folder.clone().unwrap_or_default()),
            ..build
        },
    })
}

/// Whether the exception that ends the last traceback is a `MemoryError`, as NumPy's own is too.
#[cfg(feature = "python")]
fn ran_out_of_memory(run: &crate::Run) -> bool {
    let last_words = r"\n  .*\n(?:[\w.]+\._Array)?MemoryError(?::.*)?\n\z";
    run.ending == crate::Ending::Exited(1) && super::pattern(last_words).is_match(&run.stderr)
}

#[cfg(not(feature = "python"))]
pub(super) fn build(source: &Source, _is_traced: bool) -> Result<Build, Error> {
    Err(Error::Tool(format!(
        "this build has no embedded Python, so it cannot run {}; rebuild with the default \
         features, or name an interpreter with -c",
        source.shown
    )))
}
