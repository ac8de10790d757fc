//! Starts CPython so that nothing in the environment decides which one it is.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsString};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;

use pyo3::ffi;

use crate::languages::python::HASH_SEED;

/// Starts the interpreter for a script and its arguments, and lets go of its lock.
/// Call it once in a process. `site` makes installed packages importable.
pub(super) fn initialize(argv: &[OsString], site: bool) -> Result<(), String> {
    let c_string = |bytes: &[u8]| CString::new(bytes).map_err(|error| error.to_string());
    // Python finds its standard library from this name, or else from PATH.
    let program_name = c_string(env!("BANRYE_PYTHON_EXECUTABLE").as_bytes())?;
    let argv: Vec<CString> = argv
        .iter()
        .map(|word| c_string(word.as_bytes()))
        .collect::<Result<_, _>>()?;
    let mut pointers: Vec<_> = argv.iter().map(|word| word.as_ptr()).collect();

    let is_rehashed = std::env::var_os(HASH_SEED).is_some_and(|seed| seed == "1");

    // SAFETY: each `Init` function fills its structure completely before it is read. Every
    // string is NUL-terminated and outlives the call, which copies it. No other thread uses
    // Python before this returns.
    unsafe {
        let mut before = MaybeUninit::uninit();
        ffi::PyPreConfig_InitPythonConfig(before.as_mut_ptr());
        let mut before = before.assume_init();
        (before.utf8_mode, before.use_environment, before.parse_argv) = (1, 0, 0);
        checked(ffi::Py_PreInitialize(&before))?;

        let mut config = MaybeUninit::uninit();
        ffi::PyConfig_InitPythonConfig(config.as_mut_ptr());
        let config = config.as_mut_ptr();
        (*config).use_environment = 0;
        (*config).parse_argv = 0;
        (*config).write_bytecode = 0;
        (*config).site_import = site.into();
        // Pinned, so that the order of a set of strings is the same in every run.
        ((*config).use_hash_seed, (*config).hash_seed) = (1, is_rehashed.into());
        let name = &raw mut (*config).program_name;
        checked(ffi::PyConfig_SetBytesString(
            config,
            name,
            program_name.as_ptr(),
        ))?;

        let file = &raw mut (*config).run_filename;
        checked(ffi::PyConfig_SetBytesString(config, file, argv[0].as_ptr()))?;
        let count = pointers.len() as ffi::Py_ssize_t;
        checked(ffi::PyConfig_SetBytesArgv(
            config,
            count,
            pointers.as_mut_ptr(),
        ))?;

        let started = checked(ffi::Py_InitializeFromConfig(config));
        ffi::PyConfig_Clear(config);
        started?;
        ffi::PyEval_SaveThread();
    }
    Ok(())
}

/// Runs the script, shuts Python down, and returns the exit status. Python is gone afterwards.
pub(super) fn run_main() -> i32 {
    // SAFETY: the worker calls this last, on the thread that initialised Python, holding no
    // Python object. `Py_RunMain` needs the lock and destroys it.
    unsafe {
        ffi::PyGILState_Ensure();
        ffi::Py_RunMain()
    }
}

fn checked(status: ffi::PyStatus) -> Result<(), String> {
    // SAFETY: this only inspects the value it is given.
    if unsafe { ffi::PyStatus_Exception(status) } == 0 {
        return Ok(());
    }
    if status.err_msg.is_null() {
        return Err("Python did not start".into());
    }
    // SAFETY: a status's message is a static C string, and this one is not null.
    let message = unsafe { CStr::from_ptr(status.err_msg) };
    Err(format!(
        "Python did not start: {}",
        message.to_string_lossy()
    ))
}
