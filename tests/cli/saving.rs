//! What is saved survives a move, damage and a closed pipe.

use crate::support::{SUM, Scratch, sums};

const CHECK: &str = "check sum.ctd wrong.py --trusted ok.py --seed 1 --json";

#[test]
fn a_counterexample_replays_after_its_project_has_moved() {
    let (old, new) = (sums(), Scratch::new());
    old.run(CHECK).exits(1);
    old.run("check sum.ctd -c 'python3 wrong.py' --trusted ok.py")
        .exits(1);
    std::fs::rename(old.path(""), new.path("moved")).unwrap();
    new.run("replay moved/counterexamples")
        .exits(1)
        .prints("2 findings");
    new.write("moved/wrong.py", SUM)
        .run("replay moved/counterexamples")
        .exits(0);
}

#[test]
fn a_damaged_file_is_written_again_when_the_finding_recurs() {
    let scratch = sums();
    let path = scratch.run(CHECK).exits(1).json()["failure"]["path"]
        .as_str()
        .unwrap()
        .to_owned();
    for extension in [".in", ".out", ".json"] {
        scratch.write(&path.replace(".in", extension), "{ 9");
        scratch.run(CHECK).exits(1);
        scratch
            .run("replay counterexamples --program right.py")
            .exits(0);
        assert_eq!(scratch.files_in("counterexamples/sum"), 3);
    }
}

#[test]
fn the_page_is_written_though_nobody_reads_the_report() {
    let scratch = sums();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = scratch
        .command(&format!("{CHECK} --html page.html"))
        .stdout(writer)
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(141));
    assert!(scratch.read("page.html").contains("0 0 0 1"));
}
