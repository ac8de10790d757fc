//! Rust through Cargo: a binary of the user's project, or one file that uses AtCoder's crates.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::pattern;
use crate::cache::{compile, find_tool, shared_folder};
use crate::session::{Launch, Limits};
use crate::{Ending, Error, Source};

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

/// One binary of a package.
pub(super) struct Target {
    pub manifest: PathBuf,
    name: String,
}

fn cargo() -> Result<Launch, Error> {
    Ok(Launch::new(find_tool(
        &["cargo"],
        "Rust with Cargo (https://rustup.rs)",
    )?))
}

impl Target {
    /// The binary of a project whose main file this is, if it is one.
    pub fn of(source: &Source) -> Option<Target> {
        let file = source
            .folder
            .as_ref()?
            .join(Path::new(&source.shown).file_name()?);
        let folder = file
            .ancestors()
            .skip(1)
            .take(4)
            .find(|folder| folder.join("Cargo.toml").is_file())?;
        let launch = cargo().ok()?.within(folder).args([
            "metadata",
            "--no-deps",
            "--offline",
            "--format-version",
            "1",
        ]);
        let run = launch.run(b"", Limits::TOOL, &mut || false).ok()?;
        let manifest = folder.join("Cargo.toml");
        if run.ending != Ending::Exited(0) {
            // The build will say what is wrong with the manifest.
            return file.starts_with(folder.join("src")).then(|| Target {
                manifest,
                name: "main".into(),
            });
        }
        let (metadata, file): (Value, _) = (
            serde_json::from_str(&run.stdout).ok()?,
            file.canonicalize().ok()?,
        );
        let is_own = |target: &&Value| {
            target["kind"][0] == "bin"
                && target["src_path"]
                    .as_str()
                    .and_then(|path| Path::new(path).canonicalize().ok())
                    .as_ref()
                    == Some(&file)
        };
        let packages = metadata["packages"].as_array()?.iter();
        let name = packages
            .filter_map(|package| package["targets"].as_array())
            .flatten()
            .find(is_own)?["name"]
            .as_str()?
            .to_owned();
        Some(Target { manifest, name })
    }

    /// Makes `folder` a package around `file`, if that names any of AtCoder's crates.
    pub fn around(
        source: &Source,
        folder: &Path,
        file: &str,
        edition: &str,
    ) -> Result<Option<Target>, Error> {
        let (text, words) = (
            source.text(),
            Vec::from_iter(ATCODER_CRATES.split_whitespace()),
        );
        let dependency = |pair: &[&str]| {
            let path = pair[0].trim_end_matches("-rs").replace('-', "_");
            let features = if path == "proconio" { "\"derive\"" } else { "" };
            let used = pattern(&format!(
                r"(?:use|extern\s+crate)\s+{path}\b|(?:\A|[^:\w]|\W::){path}\s*::"
            ));
            used.is_match(&text).then(|| {
                format!(
                    "{} = {{ version = \"{}\", features = [{features}] }}\n",
                    pair[0], pair[1]
                )
            })
        };
        let (dependencies, manifest) = (
            String::from_iter(words.chunks(2).filter_map(dependency)),
            folder.join("Cargo.toml"),
        );
        let package = format!(
            "[package]\nname = \"main\"\nedition = \"{edition}\"\n[[bin]]\nname = \"main\"\npath = \"{file}\"\n"
        );
        std::fs::write(
            &manifest,
            format!("{package}[workspace]\nresolver = \"3\"\n[dependencies]\n{dependencies}"),
        )?;
        Ok((!dependencies.is_empty()).then(|| Target {
            manifest,
            name: "main".into(),
        }))
    }

    /// Links it as `program` in `folder`. All programs share one folder for the crates that they use.
    pub fn build(&self, folder: &Path, rustc_arguments: &[String]) -> Result<(), Error> {
        let launch = cargo()?
            .within(self.manifest.parent().unwrap_or(folder))
            .args([
                "rustc",
                "--quiet",
                "--release",
                "--color=never",
                "--bin",
                &self.name,
                "--target-dir",
            ])
            .arg(shared_folder("cargo").unwrap_or(folder.join("target")))
            .arg("--")
            .args(rustc_arguments)
            .arg(format!("--emit=link={}", folder.join("program").display()));
        compile(launch).map(drop).map_err(|error| match error {
            // Anything else is about the manifest, the registry or someone else's crate.
            Error::Compile(said)
                if !said.contains(&format!("(bin \"{}\")", self.name))
                    && !pattern(r"--> [^/]").is_match(&said) =>
            {
                Error::Tool(format!(
                    "Cargo could not build what the program depends on:\n{said}"
                ))
            }
            error => error,
        })
    }
}
