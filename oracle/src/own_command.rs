//! Starts banrye itself again, as a worker.

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::confinement::{Access, installation};
use crate::launch::Launch;

/// The interpreter, and the folder that holds the `banrye` package.
static INSTALLED: OnceLock<[PathBuf; 2]> = OnceLock::new();

/// Takes the place of the working folder on the path, so that nothing there can hide a module.
const IMPORT: &str =
    "import sys; sys.path[0] = sys.argv.pop(1); from banrye import main; del sys.path[0]; main()";

/// Says that this process is a Python which has imported banrye, and not banrye's own binary.
pub fn runs_inside_python(interpreter: PathBuf, packages: PathBuf) {
    INSTALLED.get_or_init(|| [interpreter, packages]);
}

/// The Python that banrye was installed with, if it came as a wheel.
pub(crate) fn installing_python() -> Option<&'static PathBuf> {
    INSTALLED.get().map(|[interpreter, _]| interpreter)
}

/// The binary is linked with its library.
fn embedded_python() -> Vec<PathBuf> {
    option_env!("BANRYE_PYTHON_EXECUTABLE")
        .map_or(Vec::new(), |python| installation(python.as_ref()))
}

pub(crate) fn worker(argument: &str) -> Launch {
    match INSTALLED.get() {
        Some([interpreter, packages]) => crate::languages::python::interpreter(interpreter)
            .args(["-c", IMPORT])
            .arg(packages)
            .allowing(&Access {
                read: vec![packages.join("banrye")],
                list: vec![packages.clone()],
                ..Access::default()
            }),
        // This name leads to the running binary even after its file has been replaced.
        None => Launch::new("/proc/self/exe").reading(embedded_python()),
    }
    .arg(argument)
}
