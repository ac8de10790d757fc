//! Rust through Cargo: a binary of the user's project, or one file that uses AtCoder's crates.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::cargo_project::Project;
use super::pattern;
use crate::cache::{Site, shared_folder};
use crate::compiler::{compile, find_tool};
use crate::confinement::{Access, cargo_home};
use crate::launch::{Launch, Limits};
use crate::{Ending, Error, Scratch, Source};

/// AtCoder's crates and their versions, as of its language update of October 2025.
const ATCODER_CRATES: &str = "ac-library-rs 0.2 alga 0.9 amplify 4 amplify_derive 4 amplify_num 0.5 argio 0.2 ascii 1 az 1 \
    bitset-fixed 0.1 bitvec 1 bstr 1 btreemultimap 0.1 counter 0.7 easy-ext 1 either 1 fixedbitset 0.5 \
    getrandom 0.3 glidesort 0.1 hashbag 0.1 im-rc 15 indexing 0.4 indexmap 2 itertools 0.14 \
    itertools-num 0.1 lazy_static 1 libm 0.2 maplit 1 memoise 0.3 multimap 0.10 multiversion 0.8 \
    nalgebra 0.34 ndarray 0.16 num 0.4 num-bigint 0.4 num-complex 0.4 num-derive 0.4 num-integer 0.1 \
    num-iter 0.1 num-rational 0.4 num-traits 0.2 omniswap 0.1 once_cell 1 ordered-float 5 pathfinding 4 \
    permutohedron 0.2 petgraph 0.8 primal 0.3 proconio 0.5 rand 0.9 rand_chacha 0.9 rand_core 0.9 \
    rand_distr 0.5 rand_hc 0.4 rand_pcg 0.9 rand_xorshift 0.4 rand_xoshiro 0.7 recur-fn 2 regex 1 \
    rpds 1 rustc-hash 2 smallvec 1 static_assertions 1 statrs 0.18 superslice 1 tap 1 text_io 0.1 \
    thiserror 2 varisat 0.2";

/// What fetching needs in order to reach a registry. No build gets these.
const NETWORK_SETTINGS: &str = "CARGO_HTTP_ CARGO_NET_ CARGO_REGISTR SSL_CERT_ GIT_SSL_CA \
    CURL_CA_BUNDLE HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY";
/// Of Cargo's home, a build reads all but the credentials.
const FOR_BUILDS: &str =
    "registry git config.toml config .package-cache .package-cache-mutate .global-cache";

const DRIVEN: &str = "banrye-driver";

/// One binary of a package.
pub(super) struct Target {
    /// Where Cargo finds the package.
    folder: PathBuf,
    name: String,
    access: Access,
    /// Where the crates that it uses are compiled, if they can be kept.
    kept: Option<PathBuf>,
    /// `None` unless it is a project of the user's.
    holder: Option<Holder>,
}

/// Holds the likeness of a project, for one build at a time. At a lasting path, Cargo finds its
/// earlier work fresh.
enum Holder {
    Kept { folder: PathBuf, _lock: File },
    Temporary(Scratch),
}

impl Holder {
    fn of(kept: Option<&Path>) -> std::io::Result<Holder> {
        let Some(folder) = kept else {
            return Scratch::new().map(Holder::Temporary);
        };
        let lock = File::open(folder)?;
        let _ = lock.lock();
        Ok(Holder::Kept {
            folder: folder.to_owned(),
            _lock: lock,
        })
    }

    fn mirror(&self) -> PathBuf {
        let folder = match self {
            Holder::Kept { folder, .. } => folder,
            Holder::Temporary(scratch) => scratch.path(),
        };
        // Cargo looks for a workspace no further up than a folder of this name.
        folder.join("mirror/target/package")
    }
}

impl Target {
    /// The binary of a project whose main file this is, if it is one.
    pub fn of(source: &Source) -> Result<Option<Target>, Error> {
        let name = Path::new(&source.shown).file_name().unwrap_or_default();
        let real = source.folder.as_deref().map(Path::canonicalize);
        let Some(file) = real.and_then(Result::ok).map(|folder| folder.join(name)) else {
            return Ok(None);
        };
        let mut above = file.ancestors().skip(1).take(4);
        let package = above.find(|folder| folder.join("Cargo.toml").is_file());
        let Some((package, Ok(cargo))) = package.map(|package| (package, cargo())) else {
            return Ok(None);
        };
        let target = Target::in_mirror(package, package, source)?;
        let launch = target.offline(cargo);
        let launch = launch.words("metadata --no-deps --format-version 1");
        let run = launch.run(b"", Limits::TOOL)?;
        if run.ending != Ending::Exited(0) {
            // The build will say what is wrong with the manifest.
            return Ok(file.starts_with(package.join("src")).then_some(target));
        }
        Ok(binary_of(&file, &run.text()).map(|name| Target { name, ..target }))
    }

    /// A further binary of the source's package, whose main file is the source under this name. It has the
    /// crate's modules as its own, so the crate may be of any type.
    pub fn beside_its_root(source: &Source, name: &str) -> Result<Target, Error> {
        let folder = source
            .folder
            .as_deref()
            .unwrap_or(Path::new("."))
            .canonicalize()?;
        let package = folder
            .ancestors()
            .find(|above| above.join("Cargo.toml").is_file());
        let package = package.ok_or_else(|| {
            Error::NotAProgram(format!("{} is in no Cargo package", source.shown))
        })?;
        let target = Target::in_mirror(package, &folder, source)?;
        let within = folder.strip_prefix(package).unwrap_or(&folder);
        let binary = format!(
            "\n[[bin]]\nname = \"{DRIVEN}\"\npath = {:?}\n",
            within.join(name)
        );
        let manifest = [std::fs::read(package.join("Cargo.toml"))?, binary.into()].concat();
        let own = source
            .companions
            .iter()
            .map(|(path, code)| (within.join(path), code));
        for (path, code) in own.chain([
            (within.join(name), &source.code),
            ("Cargo.toml".into(), &manifest),
        ]) {
            // What is there is a link to the user's own file.
            let _ = std::fs::remove_file(target.folder.join(&path));
            File::create_new(target.folder.join(path))?.write_all(code)?;
        }
        Ok(Target {
            name: DRIVEN.into(),
            ..target
        })
    }

    /// A project's build scripts are its own, so it shares no compiled crate with another. The folders down
    /// to `deepest` are real ones.
    fn in_mirror(package: &Path, deepest: &Path, source: &Source) -> Result<Target, Error> {
        let project = Project::of(package);
        let own = shared_folder("cargo", &format!("{:?} {:?}", project.root, source.flags()));
        let holder = Holder::of(own.as_deref())?;
        let top = holder.mirror();
        if top.exists() {
            std::fs::remove_dir_all(&top)?;
        }
        project.mirror(deepest, &top)?;
        let mut access = project.access;
        access.write.push(Project::likeness(&project.root, &top));
        Ok(Target {
            folder: Project::likeness(package, &top),
            name: "main".into(),
            access,
            kept: own.map(|own| own.join("target")),
            holder: Some(holder),
        })
    }

    fn offline(&self, cargo: Launch) -> Launch {
        let home = cargo_home().unwrap_or_default();
        let launch = cargo.reading(FOR_BUILDS.split_whitespace().map(|name| home.join(name)));
        let launch = launch.allowing(&self.access).within(&self.folder);
        launch.arg("--offline")
    }

    /// From a folder of its own, where no setting of the project's can name a program to run.
    fn fetch(&self, site: &Site) -> Result<String, Error> {
        let home = cargo_home().unwrap_or_default();
        std::fs::create_dir_all(&home)?;
        let mut launch = cargo()?.allowing(&self.access);
        launch = launch.writing(home).writing(site.folder);
        for (name, value) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            let mut starts = NETWORK_SETTINGS.split_whitespace();
            if starts.any(|start| upper.starts_with(start)) {
                let certificates = Some(PathBuf::from(&value)).filter(|path| path.is_absolute());
                launch = launch.env(name, value).reading(certificates);
            }
        }
        launch = launch.reading(std::env::home_dir().map(|home| home.join(".gitconfig")));
        launch.access.network = true;
        let launch = launch.words("fetch --quiet --color=never --manifest-path");
        compile(launch.arg(self.folder.join("Cargo.toml")))
    }

    /// Makes `folder` a package around `file`, if that names any of AtCoder's crates.
    pub fn around(
        source: &Source,
        folder: &Path,
        file: &str,
        edition: &str,
    ) -> Result<Option<Target>, Error> {
        let text = source.text();
        let mut dependencies = String::new();
        for (name, version) in ATCODER_CRATES.split_whitespace().tuples() {
            let path = name.trim_end_matches("-rs").replace('-', "_");
            let features = if path == "proconio" { "\"derive\"" } else { "" };
            let used = format!(r"(?:use|extern\s+crate)\s+{path}\b|(?:\A|[^:\w]|\W::){path}\s*::");
            if pattern(&used).is_match(&text) {
                dependencies +=
                    &format!("{name} = {{ version = \"{version}\", features = [{features}] }}\n");
            }
        }
        let package = format!(
            "[package]\nname = \"main\"\nedition = \"{edition}\"\nbuild = false\n[[bin]]\nname = \"main\"\npath = \"{file}\"\n"
        );
        let rest = format!("[workspace]\nresolver = \"3\"\n[dependencies]\n{dependencies}");
        std::fs::write(folder.join("Cargo.toml"), package + &rest)?;
        Ok((!dependencies.is_empty()).then(|| Target {
            folder: folder.to_owned(),
            name: "main".into(),
            access: Access::default(),
            // Only these crates' own code runs in such a build, unless a flag names more.
            kept: shared_folder("cargo", &format!("{:?}", source.flags())),
            holder: None,
        }))
    }

    /// Links it as `program`. Its crates are fetched first, if it cannot be built without that.
    pub fn build(&self, site: &Site, rustc_arguments: &[String]) -> Result<(), Error> {
        let compiled = self.kept.clone().unwrap_or(site.folder.join("target"));
        std::fs::create_dir_all(&compiled)?;
        let program = site.folder.join("program");
        let mut launch = self
            .offline(cargo()?)
            .words("rustc --quiet --release --color=never --bin")
            .args([&self.name, "--target-dir"])
            .arg(&compiled)
            .writing(&compiled)
            .arg("--")
            .args(rustc_arguments)
            .arg(format!("--emit=link={}", program.display()));
        if self.name == DRIVEN {
            launch = launch.env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
        }
        let blame = |error: Error| error.map_complaint(|said| self.blame(said));
        let attempt = || site.compile(launch.clone()).map_err(blame);
        match attempt() {
            Err(Error::Tool(_) | Error::Confined(_)) => {
                self.fetch(site).map_err(blame)?;
                attempt()
            }
            built => built,
        }
    }

    /// A complaint that is not about the binary is about the manifest, the registry or someone else's crate.
    fn blame(&self, mut said: String) -> Error {
        if let Some(holder) = &self.holder {
            said = said.replace(&*holder.mirror().to_string_lossy(), "");
        }
        let names_it = said.contains(&format!("(bin \"{}\")", self.name));
        if names_it || pattern(r"--> [^/]").is_match(&said) {
            return Error::Compile(said);
        }
        let why = "Cargo could not build what the program depends on";
        Error::Tool(format!("{why}:\n{said}"))
    }
}

fn cargo() -> Result<Launch, Error> {
    find_tool(&["cargo"], "Rust with Cargo (https://rustup.rs)").map(Launch::new)
}

/// The name of the binary that has this main file, by `cargo metadata`.
fn binary_of(file: &Path, metadata: &str) -> Option<String> {
    let metadata: Value = serde_json::from_str(metadata).ok()?;
    let file = file.canonicalize().ok()?;
    let is_own = |target: &&Value| {
        let path = target["src_path"].as_str().map(Path::new);
        target["kind"][0] == "bin"
            && path.is_some_and(|path| path.canonicalize().is_ok_and(|real| real == file))
    };
    let packages = metadata["packages"].as_array()?.iter();
    let targets = packages.filter_map(|package| package["targets"].as_array());
    Some(targets.flatten().find(is_own)?["name"].as_str()?.to_owned())
}
