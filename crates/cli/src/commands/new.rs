//! `new`: a crate that uses the library, with a working example.

use std::path::Path;

use banrye_engine::error::{Error, Result};
use banrye_engine::host::changes::Changes;
use banrye_engine::host::{files, terminal};

use crate::args::New;

macro_rules! template {
    ($($file:literal as $name:literal),*) => {
        [$(($name, include_str!(concat!("../../template/", $file)))),*]
    };
}

/// A folder with a `Cargo.toml` would be left out of this crate's package, so some have other names.
const FILES: [(&str, &str); 13] = template![
    "Cargo.toml.in" as "Cargo.toml",
    "README.md" as "README.md",
    "cargo-config.toml" as ".cargo/config.toml",
    "examples/banrye.rs" as "examples/banrye.rs",
    "fuzz/Cargo.toml.in" as "fuzz/Cargo.toml",
    "fuzz/target.rs" as "fuzz/fuzz_targets/PROBLEM.rs",
    "gitignore" as ".gitignore",
    "input.ctd" as "input.ctd",
    "nightly.yml" as ".github/workflows/nightly.yml",
    "src/fast.rs" as "src/fast.rs",
    "src/lib.rs" as "src/lib.rs",
    "src/naive.rs" as "src/naive.rs",
    "tests/agree.rs" as "tests/agree.rs"
];

/// Cargo takes the first four for its own folders, and the others are dependencies.
const TAKEN: [&str; 6] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "banrye",
    "libfuzzer-sys",
];

pub fn run(New { folder, from }: &New) -> Result<()> {
    let name = files::name_of(folder);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_plain) {
        return Err(Error::Usage(format!(
            "`{name}` cannot name a crate, which starts with an ASCII letter and goes on with those, digits, `_` and `-`"
        )));
    } else if TAKEN.contains(&&*name) {
        return Err(Error::Usage(format!(
            "`{name}` is taken by Cargo or by a dependency; choose another name"
        )));
    } else if folder.exists()
        && !folder
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
    {
        return Err(Error::Usage(format!(
            "{} is there already, and is kept",
            folder.display()
        )));
    }
    let origin = match from {
        Some(from) => from.clone(),
        None => {
            installed_from().unwrap_or_else(|| concat!(env!("CARGO_MANIFEST_DIR"), "/../..").into())
        }
    };
    let source = source(&origin).ok_or_else(|| {
        Error::Usage(match from {
            Some(from) => format!("{from} is neither a checkout of banrye nor a git URL such as https://HOST/banrye"),
            None => "the checkout that this binary was built in is gone; name a checkout or a git URL with --from".into(),
        })
    })?;
    let add = |changes: Changes, (path, text): (&str, &str)| {
        let text = Vec::from_iter(
            text.split("SOURCE")
                .map(|part| part.replace("PROBLEM", &name)),
        )
        .join(&source);
        changes.create(
            &folder.join(path.replace("PROBLEM", &name)),
            text.as_bytes(),
        )
    };
    FILES
        .into_iter()
        .try_fold(Changes::default(), add)?
        .commit()?;
    terminal::tell(&format!(
        "wrote {0}, with banrye from {source}\ntry it: cd {0} && cargo test",
        terminal::quoted(&folder.to_string_lossy())
    ));
    if source.starts_with("path") {
        terminal::tell("its nightly workflow needs a git URL in place of that path");
    }
    Ok(())
}

/// The keys of a dependency on a checkout, or on a URL with perhaps a commit after `#`.
fn source(origin: &str) -> Option<String> {
    // JSON's strings are TOML's too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    if origin.contains("://") {
        let (url, commit) = origin.split_once('#').unzip();
        let url = url.unwrap_or(origin).split('?').next()?;
        let commit = commit.map(|commit| format!(", rev = {}", quoted(commit)));
        return Some(format!(
            "git = {}{}",
            quoted(url),
            commit.unwrap_or_default()
        ));
    }
    let checkout = Path::new(origin);
    checkout
        .join("crates/engine/Cargo.toml")
        .is_file()
        .then(|| format!("path = {}", quoted(&files::absolute(checkout))))
}

/// `cargo install` lists what it has installed beside its `bin` folder, as `NAME VERSION (git+URL#COMMIT)`.
fn installed_from() -> Option<String> {
    let list = std::env::current_exe()
        .ok()?
        .parent()?
        .with_file_name(".crates.toml");
    let list: toml::Table = std::fs::read_to_string(list).ok()?.parse().ok()?;
    let mut packages = list.get("v1")?.as_table()?.keys();
    let (_, origin) =
        packages.find_map(|package| package.strip_prefix("banrye ")?.split_once(" (git+"))?;
    Some(origin.trim_end_matches(')').into())
}
