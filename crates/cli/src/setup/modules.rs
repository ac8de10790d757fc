//! Finds out what the programs that are there for a function declare.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use banrye_drivers::{Module, python};
use banrye_engine::exec::Functions;
use banrye_engine::host::files;
use banrye_engine::host::jobs::lock;
use banrye_oracle::{Error, Language, Source};
use banrye_signature::Signature;

/// Each is read once, since Python has to be started for it.
#[derive(Default)]
pub struct Modules(Mutex<HashMap<PathBuf, Module>>);

impl Modules {
    pub fn open(&self, name: &Path, is_port: bool) -> Result<Module, Error> {
        if let Some(known) = lock(&self.0).get(name) {
            return Ok(known.clone());
        }
        let module = read_module(name, is_port)?;
        lock(&self.0).insert(name.into(), module.clone());
        Ok(module)
    }

    /// What gives every program of a problem its driver.
    pub fn functions(self, signature: Arc<Signature>) -> Functions {
        let own = signature.clone();
        let driven = move |name: &Path| {
            Ok(self
                .open(name, own.judging.is_port)?
                .bind(&own)
                .map_err(Error::NotAProgram)?
                .source())
        };
        Functions {
            signature,
            driven: Arc::new(driven),
        }
    }
}

/// `name` is a file or a Cargo package, and perhaps a colon and a function.
pub fn read_module(name: &Path, is_port: bool) -> Result<Module, Error> {
    let (path, mut named) = files::split_at_function(name);
    let within = crate_of(path);
    let source = Source::read(within.as_ref().map_or(path, |(root, _)| root))?;
    if let Some(((_, modules), named)) = within.as_ref().zip(named.as_mut()) {
        named.insert_str(0, modules);
    }
    let file_of = |modules: &[String]| {
        let stem = within.as_ref()?.0.with_file_name(modules.join("/"));
        files::text_of(&stem.with_extension("rs")).or_else(|| files::text_of(&stem.join("mod.rs")))
    };
    let declarations = match source.language() {
        Language::Python => python::declarations(&source, is_port)?,
        language => {
            banrye_explain::declarations(language, &source.text(), &file_of).ok_or_else(|| {
                Error::NotAProgram(format!(
                    "{}: a function must be in Python, Rust, C++ or Java",
                    source.name()
                ))
            })?
        }
    };
    Ok(Module {
        source,
        declarations,
        named,
        is_crate: within.is_some(),
    })
}

/// The root of the crate that a package or a file belongs to, and the modules down to that file.
fn crate_of(path: &Path) -> Option<(PathBuf, String)> {
    let root_in = |folder: &Path| {
        let roots = ["lib.rs", "main.rs"].map(|name| folder.join(name));
        roots
            .into_iter()
            .find(|root| root.is_file() && folder.with_file_name("Cargo.toml").is_file())
    };
    if path.is_dir() || path.ends_with("Cargo.toml") {
        return Some((
            root_in(&if path.is_dir() {
                path.join("src")
            } else {
                path.with_file_name("src")
            })?,
            String::new(),
        ));
    }
    let whole = PathBuf::from(files::absolute(path));
    let folder = whole
        .ancestors()
        .find(|above| above.ends_with("src"))
        .filter(|_| files::has_extension(path, "rs"))?;
    let (root, within) = (
        root_in(folder)?,
        whole.strip_prefix(folder).ok()?.with_extension(""),
    );
    let modules = Vec::from_iter(
        within
            .iter()
            .map(|part| part.to_string_lossy())
            .filter(|part| part != "mod"),
    );
    match &**modules.first()? {
        "lib" | "main" => Some((path.into(), String::new())),
        first => files::text_of(&root)?
            .contains(&format!("mod {first};"))
            .then(|| (root, modules.join("::") + "::")),
    }
}
