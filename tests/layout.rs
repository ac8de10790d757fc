//! The layout that docs/architecture.md describes.

use std::path::{Path, PathBuf};

/// A module may import only those before it.
const LAYERS: [&str; 14] = [
    "error", "host", "exec", "model", "judge", "builtin", "engine", "explain", "store", "setup",
    "report", "fuzzing", "commands", "cli",
];

/// Each Rust file's path inside `src`, and its code without comments.
fn sources() -> Vec<(PathBuf, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&src)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let code: Vec<_> = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        (path.strip_prefix(&src).unwrap().to_owned(), code.join("\n"))
    };
    paths
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .map(read)
        .filter(|(path, _)| !["lib", "main"].contains(&module_of(path)))
        .collect()
}

fn module_of(path: &Path) -> &str {
    path.iter()
        .next()
        .unwrap()
        .to_str()
        .unwrap()
        .trim_end_matches(".rs")
}

/// What follows each path to the crate's root. A group such as `crate::{a, b}` gives no name.
fn imports<'a>(path: &Path, code: &'a str) -> Vec<&'a str> {
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let outside_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let after_crate = code.split("crate::").skip(1);
    let upwards = "super::".repeat(depth);
    let names = after_crate.chain(outside_tests.split(&upwards).skip(1));
    names
        .map(|rest| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap()
        })
        .collect()
}

#[test]
fn imports_run_one_way_between_at_most_fourteen_modules() {
    let mut seen = 0;
    for (path, code) in sources() {
        let layer = LAYERS.iter().position(|&layer| layer == module_of(&path));
        let layer = layer.unwrap_or_else(|| panic!("{} is in no layer", path.display()));
        for import in imports(&path, &code) {
            assert!(
                LAYERS[..=layer].contains(&import),
                "{} imports `{import}`",
                path.display()
            );
            seen += 1;
        }
    }
    assert!(seen > 200, "only {seen} imports were seen");
}

#[test]
fn the_engine_knows_no_built_in_problem_and_only_the_store_reads_saved_types() {
    for (path, code) in sources() {
        let module = module_of(&path);
        assert!(
            module != "engine" || !imports(&path, &code).contains(&"builtin"),
            "{}",
            path.display()
        );
        // `banrye.toml` and YAML are written by the user, never saved from a live type.
        let reads_a_file_format =
            module == "store" || path.ends_with("exec/config.rs") || path.ends_with("yaml.rs");
        assert!(
            reads_a_file_format || !code.contains("Deserialize"),
            "{}",
            path.display()
        );
    }
}
