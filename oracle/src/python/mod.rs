//! CPython, embedded with pyo3.
//!
//! Programs run in a worker: this binary, started again. In the harness itself `os._exit` would
//! end the whole run with success, and some loops stop only for SIGKILL.

mod cpython;

use std::ffi::{CStr, CString, OsString};
use std::path::Path;
use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::{PyCode, PyCodeMethods, PyDict};

pub(crate) const WORKER_ARGUMENT: &str = "__python-worker";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Check the syntax and stop.
    Compile,
    /// Exactly what `python3 FILE` does.
    Once,
    /// Resident, with every case in the one interpreter.
    Shared,
    /// Resident, with a fork for each case.
    Forking,
    /// Print the lines of each traced block, and stop.
    Blocks,
    /// `Shared`, with feedback.
    Traced,
}

impl Mode {
    const ALL: [Mode; 6] = [
        Mode::Compile,
        Mode::Once,
        Mode::Shared,
        Mode::Forking,
        Mode::Blocks,
        Mode::Traced,
    ];

    pub fn name(self) -> &'static str {
        ["compile", "once", "shared", "forking", "blocks", "traced"][self as usize]
    }
}

/// If this process was started as a worker, serves as one and exits. A binary that compiles a
/// Python [`crate::Program`] must call this first thing in `main`.
pub fn serve_if_worker() {
    if std::env::args_os()
        .nth(1)
        .is_none_or(|first| first != WORKER_ARGUMENT)
    {
        return;
    }
    let arguments: Vec<OsString> = std::env::args_os().skip(2).collect();
    let status = serve(&arguments).unwrap_or_else(|message| {
        eprintln!("{message}");
        1
    });
    std::process::exit(status)
}

fn serve(arguments: &[OsString]) -> Result<i32, String> {
    let [mode, folder, packages, argv @ ..] = arguments else {
        return Err("a worker needs a mode and a folder".into());
    };
    let mode = Mode::ALL.into_iter().find(|known| mode == known.name());
    let (mode, file) = mode
        .zip(argv.first())
        .ok_or("a worker needs a mode and a file")?;
    cpython::initialize(argv, mode != Mode::Compile)?;
    let served = Python::attach(|py| {
        let served = run_mode(py, mode, [folder, packages], Path::new(file));
        served.inspect_err(|error| error.display(py)).is_ok()
    });
    Ok(match mode {
        _ if !served => 1,
        Mode::Once => cpython::run_main(),
        _ => 0,
    })
}

fn run_mode(
    py: Python,
    mode: Mode,
    [folder, packages]: [&OsString; 2],
    file: &Path,
) -> PyResult<()> {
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
        .then(|| module(py, c"banrye_trace", include_str!("../../support/trace.py")))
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
    let redirect = module(
        py,
        c"banrye_redirect",
        include_str!("../../support/redirect.py"),
    )?;
    redirect.call_method1(
        "install",
        (file.parent().map(Path::as_os_str), folder, packages),
    )?;
    if mode == Mode::Once {
        return Ok(());
    }
    let code = traced.map_or_else(compiled, |(code, _)| Ok(code.into_bound(py)))?;
    let hook = |name: &str| trace.as_ref().map(|trace| trace.getattr(name)).transpose();
    let (begin_trace, report) = (hook("begin")?, hook("report")?);
    let resident = module(
        py,
        c"banrye_resident",
        include_str!("../../support/resident.py"),
    )?;
    let server = resident.call_method1("Server", (file.as_os_str(), mode == Mode::Forking))?;
    let (begin, finish) = (server.getattr("begin")?, server.getattr("finish")?);
    // Called from here, the program has no Python frame below it, and so overflows the recursion
    // limit at the same depth as on a judge.
    while let Ok(globals) = begin.call0()?.cast_into::<PyDict>() {
        if mode == Mode::Forking {
            let kill = Some(rustix::process::Signal::KILL);
            rustix::process::set_parent_process_death_signal(kill).map_err(std::io::Error::from)?;
        }
        begin_trace.as_ref().map(Bound::call0).transpose()?;
        let error = code.run(Some(&globals), None).err();
        finish.call1((error.map(|error| error.into_value(py)), &report))?;
    }
    Ok(())
}

fn module<'py>(py: Python<'py>, name: &CStr, code: &str) -> PyResult<Bound<'py, PyModule>> {
    PyModule::from_code(py, &CString::new(code)?, c"<banrye>", name)
}

/// Runs a well-behaved program in this process, where a fuzzer can call it thousands of times a
/// second. Returns its output, or its exception as text. Nothing limits it.
pub fn run_in_process(code: &str, input: &str) -> Result<String, String> {
    static RUN: OnceLock<Result<Py<PyAny>, String>> = OnceLock::new();
    let run = RUN.get_or_init(|| {
        cpython::initialize(&[], true)?;
        Python::attach(|py| {
            let support = include_str!("../../support/in_process.py");
            Ok(module(py, c"banrye_in_process", support)?
                .getattr("run")?
                .unbind())
        })
        .map_err(|error: PyErr| error.to_string())
    });
    let run = run.as_ref().map_err(String::clone)?;
    Python::attach(|py| run.call1(py, (code, input))?.extract(py))
        .map_err(|error: PyErr| error.to_string())
}
