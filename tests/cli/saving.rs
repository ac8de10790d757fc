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
fn a_finding_that_recurs_mends_an_empty_file_and_keeps_an_edited_one() {
    let scratch = sums();
    let find = || {
        let report = scratch.run(CHECK).exits(1).json();
        report["failure"]["path"].as_str().unwrap().to_owned()
    };
    let mut path = find();
    for extension in [".in", ".out", ".json"] {
        scratch.write(&path.replace(".in", extension), "");
        assert_eq!(find(), path);
        scratch
            .run("replay counterexamples --program right.py")
            .exits(0);
        assert_eq!(scratch.files_in("counterexamples/sum"), 3);
    }
    for extension in [".in", ".out", ".json"] {
        let edited = path.replace(".in", extension);
        scratch.write(&edited, "1\n7\n");
        path = find();
        assert_eq!(scratch.read(&edited), "1\n7\n");
        scratch.run(&format!("replay {path}")).exits(1);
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
