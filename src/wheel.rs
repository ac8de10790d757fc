//! The command as a Python extension module, which is what the wheel holds.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `banrye` command with `sys.argv`, and ends the process.
#[pyfunction]
fn main(py: Python) -> PyResult<()> {
    let (sys, signal) = (py.import("sys")?, py.import("signal")?);
    let arguments: Vec<OsString> = sys.getattr("argv")?.extract()?;
    let package: PathBuf = py
        .import("banrye")?
        .getattr("__path__")?
        .get_item(0)?
        .extract()?;
    banrye_oracle::runs_inside_python(sys.getattr("executable")?.extract()?, package.join(".."));
    banrye_engine::exec::serve_if_worker(&arguments[1..]);
    // Python only notes the one for later, and ignores the other, as its children then would.
    for name in ["SIGINT", "SIGXFSZ"] {
        signal.call_method1(
            "signal",
            (signal.getattr(name)?, signal.getattr("SIG_DFL")?),
        )?;
    }
    std::process::exit(banrye_cli::run(banrye_problems::all(), &arguments).into())
}

/// Differential fuzzing for judge problems. Use the `banrye` command.
#[pymodule(name = "banrye")]
fn extension(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(main, module)?)
}
