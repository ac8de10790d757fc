//! CPython, embedded with pyo3.
//!
//! Programs run in a worker: this binary, started again. In the harness itself `os._exit` would
//! end the whole run with success, and some loops stop only for SIGKILL.

#[cfg(not(feature = "wheel"))]
mod cpython;

use std::ffi::{CStr, CString, OsString};
use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::{PyCode, PyCodeMethods, PyDict};

use crate::languages::python::{DIGIT_LIMIT, Mode, REDIRECT, RESIDENT, TRACING, WORKER_ARGUMENT};

const MODES: [Mode; 6] = [
    Mode::Compile,
    Mode::Once,
    Mode::Shared,
    Mode::Forking,
    Mode::Blocks,
    Mode::Traced,
];

/// If this process was started as a worker, serves as one and exits.
pub fn serve_if_worker(arguments: &[OsString]) {
    if arguments
        .first()
        .is_none_or(|first| first != WORKER_ARGUMENT)
    {
        return;
    }
    let status = serve(&arguments[1..]).unwrap_or_else(|message| {
        eprintln!("{message}");
        1
    });
    std::process::exit(status)
}

fn serve(arguments: &[OsString]) -> Result<i32, String> {
    let [mode, folders, argv @ ..] = arguments else {
        return Err("a worker needs a mode and a folder".into());
    };
    let mode = MODES.into_iter().find(|known| mode == known.name());
    let (mode, file) = mode
        .zip(argv.first())
        .ok_or("a worker needs a mode and a file")?;
    #[cfg(not(feature = "wheel"))]
    cpython::initialize(argv, mode != Mode::Compile)?;
    let served = Python::attach(|py| {
        let served = run_mode(py, mode, folders, Path::new(file), argv);
        served.inspect_err(|error| error.display(py)).is_ok()
    });
    Ok(match mode {
        _ if !served => 1,
        #[cfg(not(feature = "wheel"))]
        Mode::Once => cpython::run_main(),
        _ => 0,
    })
}

fn run_mode(
    py: Python,
    mode: Mode,
    folders: &OsString,
    file: &Path,
    argv: &[OsString],
) -> PyResult<()> {
    // This interpreter does not look at the environment itself. An older one has no limit.
    if std::env::var_os(DIGIT_LIMIT).is_some_and(|digits| digits == "0")
        && let Ok(set_limit) = py.import("sys")?.getattr("set_int_max_str_digits")
    {
        set_limit.call1((0,))?;
    }
    let compiled = || {
        let source = std::fs::read(file)?;
        let compile = py.import("builtins")?.getattr("compile")?;
        PyResult::Ok(
            compile
                .call1((&source[..], file.as_os_str(), "exec"))?
                .cast_into::<PyCode>()?,
        )
    };
    if mode == Mode::Compile {
        return compiled().map(drop);
    }
    // Before the program's folder is on the path, where its files could hide what this imports.
    let trace = matches!(mode, Mode::Blocks | Mode::Traced)
        .then(|| module(py, c"banrye_trace", TRACING))
        .transpose()?;
    let instrumented = |trace: &Bound<PyModule>| -> PyResult<(Py<PyCode>, crate::BlockLines)> {
        trace
            .call_method1("instrument", (&std::fs::read(file)?[..], file.as_os_str()))?
            .extract()
    };
    let traced = trace.as_ref().map(instrumented).transpose()?;
    if let (Mode::Blocks, Some((_, blocks))) = (mode, &traced) {
        print!("{}", crate::feedback::blocks_as_text(blocks));
        return Ok(());
    }
    let redirect = module(py, c"banrye_redirect", REDIRECT)?;
    redirect.call_method1("install", (file.parent().map(Path::as_os_str), folders))?;
    if mode == Mode::Once {
        return Ok(());
    }
    let code = traced.map_or_else(compiled, |(code, _)| Ok(code.into_bound(py)))?;
    let hook = |name: &str| trace.as_ref().map(|trace| trace.getattr(name)).transpose();
    let (begin_trace, report) = (hook("begin")?, hook("report")?);
    let resident = module(py, c"banrye_resident", RESIDENT)?;
    let server = resident.call_method1("Server", (argv, mode == Mode::Forking, py.None()))?;
    let (begin, finish) = (server.getattr("begin")?, server.getattr("finish")?);
    let requests = (mode != Mode::Forking)
        .then(crate::process::requests)
        .transpose()?;
    // Called from here, the program has no frame of the server below it, and so overflows the
    // recursion limit at the same depth as on a judge.
    while let Ok(globals) = begin.call0()?.cast_into::<PyDict>() {
        if mode == Mode::Forking {
            let kill = Some(rustix::process::Signal::KILL);
            rustix::process::set_parent_process_death_signal(kill).map_err(std::io::Error::from)?;
        }
        begin_trace.as_ref().map(Bound::call0).transpose()?;
        let error = code.run(Some(&globals), None).err();
        finish.call1((error.map(|error| error.into_value(py)), &report))?;
        if let Some(requests) = &requests {
            crate::eager::wait(requests);
        }
    }
    Ok(())
}

fn module<'py>(py: Python<'py>, name: &CStr, code: &str) -> PyResult<Bound<'py, PyModule>> {
    PyModule::from_code(py, &CString::new(code)?, c"<banrye>", name)
}
