//! Without an rpath the binary loads some other libpython, or none.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(all(feature = "python", not(feature = "wheel")))]
    pyo3_build_config::add_libpython_rpath_link_args();
}
