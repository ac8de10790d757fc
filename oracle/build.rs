//! Checks that Python can be embedded, and records which one it is.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(all(feature = "python", not(feature = "wheel")))]
    find_python();
}

#[cfg(all(feature = "python", not(feature = "wheel")))]
fn find_python() {
    let config = pyo3_build_config::get();
    let executable = config.executable().unwrap_or("python3");
    let library = format!("lib{}.so", config.lib_name().unwrap_or("python3"));
    let folder = std::path::Path::new(config.lib_dir().unwrap_or("/usr/lib"));
    if !config.shared() || !folder.join(&library).exists() {
        println!(
            "cargo::error={executable} has no {library} in {}. Install it: \
             `apt install python3-dev` (Debian, Ubuntu), `dnf install python3-devel` (Fedora), \
             or rebuild Python with --enable-shared. Or name another Python in PYO3_PYTHON, \
             or build without Python: --no-default-features.",
            folder.display()
        );
    }
    println!("cargo::rustc-env=BANRYE_PYTHON_EXECUTABLE={executable}");
    pyo3_build_config::add_libpython_rpath_link_args();
}
