//! `new`. The client's tests build the Rust files that it writes, and `.ci/check-new` the whole crate.

use crate::support::Scratch;

#[test]
fn a_new_crate_depends_on_the_checkout_or_on_what_is_named() {
    let scratch = Scratch::new();
    scratch
        .run("new deep/my-sums")
        .exits(0)
        .complains("cd deep/my-sums && cargo test");
    let checkout = std::fs::canonicalize(env!("CARGO_MANIFEST_DIR")).unwrap();
    assert!(
        scratch
            .read("deep/my-sums/Cargo.toml")
            .contains(&format!("path = {checkout:?}, default-features = false"))
    );
    assert!(
        scratch
            .read("deep/my-sums/tests/agree.rs")
            .contains("new(\"my-sums\"")
    );
    assert_eq!(
        scratch
            .read("deep/my-sums/fuzz/fuzz_targets/my-sums.rs")
            .lines()
            .count(),
        3
    );
    assert!(
        scratch
            .read("deep/my-sums/.github/workflows/nightly.yml")
            .contains("none my-sums --")
    );
    scratch
        .run("new other --from 'https://example.org/PROBLEM#abc'")
        .exits(0);
    assert!(
        scratch
            .read("other/Cargo.toml")
            .contains(r#"git = "https://example.org/PROBLEM", rev = "abc""#)
    );
}

#[test]
fn an_installed_binary_names_the_commit_that_it_came_from() {
    let scratch = Scratch::new();
    scratch.write("root/bin/.keep", "").write(
        "root/.crates.toml",
        "[v1]\n\"banrye 0.1.0 (git+https://example.org/b?branch=x#123)\" = [\"banrye\"]\n",
    );
    let binary = scratch.path("root/bin/banrye");
    // Another process makes the copy, so that no thread of this one holds it open for writing.
    assert!(
        std::process::Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_banrye"))
            .arg(&binary)
            .status()
            .unwrap()
            .success()
    );
    assert!(
        std::process::Command::new(binary)
            .arg("new")
            .arg(scratch.path("sums"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(
        scratch
            .read("sums/Cargo.toml")
            .contains(r#"git = "https://example.org/b", rev = "123""#)
    );
}

#[test]
fn nothing_is_written_over_and_a_bad_name_or_source_is_refused() {
    let scratch = Scratch::new();
    scratch.write("mine/notes", "kept");
    for (call, words) in [
        ("mine", "is kept"),
        ("mine/notes", "is kept"),
        ("1753", "cannot name a crate"),
        ("'a b'", "cannot name a crate"),
        ("banrye", "is taken"),
        ("fresh --from mine", "neither a checkout"),
    ] {
        scratch
            .run(&format!("new {call}"))
            .exits(2)
            .complains(words);
    }
    assert_eq!((scratch.files_in("."), scratch.files_in("mine")), (1, 1));
}
