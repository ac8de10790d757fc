//! No command writes over a file that banrye did not write, or changes half of a package.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use crate::support::{SHORT_SUM, SUM, SUM_FORMAT, Scratch, sums};

fn contents(scratch: &Scratch) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(scratch.path(""))
        .into_iter()
        .flatten();
    entries
        .map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).ok()))
        .collect()
}

#[test]
fn a_report_replaces_only_an_earlier_report_of_its_kind() {
    let scratch = sums();
    scratch
        .write("game", "2 2 1\n2 1\n2 1\n2 0 1\n")
        .write("notes", "### diff: my notes (old)\n")
        .write("folder/a", "");
    symlink("notes", scratch.path("link")).unwrap();
    symlink("nowhere", scratch.path("broken")).unwrap();
    let check = "check sum.ctd right.py --trusted ok.py --seed 1 --cases 2";
    let diff = "diff discs --seed 1 --cases 2 --no-python";
    for (nth, command) in [
        format!("{check} --html"),
        format!("{check} --junit"),
        format!("{diff} --markdown"),
        format!("{diff} --junit"),
        "trace discs game --html".into(),
    ]
    .iter()
    .enumerate()
    {
        let before = contents(&scratch);
        for name in [
            "right.py",
            "./sum.ctd",
            "game",
            "notes",
            "link",
            "broken",
            "folder",
        ] {
            assert_eq!(
                scratch
                    .run(&format!("{command} {name}"))
                    .exits(2)
                    .complains(name)
                    .stdout,
                ""
            );
        }
        assert_eq!(contents(&scratch), before);
        scratch.write(&format!("report{nth}"), "");
        for _again in 0..2 {
            scratch.run(&format!("{command} report{nth}")).exits(0);
        }
    }
    scratch.run(&format!("{check} --junit report0")).exits(2);
    scratch
        .run(&format!("{check} --junit same --html ./same"))
        .exits(2)
        .complains("writes it too");
    scratch
        .write("empty.py", "")
        .run("check discs empty.py --html empty.py")
        .exits(2)
        .complains("reads it");
}

#[test]
fn a_report_to_standard_output_keeps_the_file_behind_that() {
    let scratch = Scratch::new();
    let log = std::fs::File::options()
        .append(true)
        .open(scratch.write("log", "earlier\n").path("log"));
    let mut command =
        scratch.command("diff discs --seed 1 --cases 2 --no-python --markdown /dev/stdout");
    assert!(command.stdout(log.unwrap()).status().unwrap().success());
    assert!(
        scratch.read("log").starts_with("earlier\n") && scratch.read("log").contains("### diff")
    );
}

#[test]
fn gen_writes_nothing_if_a_test_has_been_edited() {
    let scratch = sums();
    let generate = |cases: u32| {
        scratch.run(&format!(
            "gen sum.ctd --trusted ok.py --seed 1 --cases {cases} --out t"
        ))
    };
    generate(2).exits(0);
    generate(3).exits(0);
    std::fs::remove_file(scratch.path("t/sum-1-000000.in")).unwrap();
    for name in ["t/sum-1-000002.out", "t/sum-1-000001.in"] {
        let before = contents(scratch.write(name, "1\n99\n"));
        generate(4).exits(2).complains(name);
        assert_eq!(contents(&scratch), before);
    }
}

const XML: &str = "<?xml version='1.0'?>\r\n<problem name='TITLE'><judging><testset name='tests'>\r\n\
    <test-count a='b'> 1 </test-count><tests>\r\n\t<test group='TITLE'/>ADDED<!-- TITLE --></tests></testset></judging>\r\n\
    <validator><source path='v.ctd'/></validator><solution tag='main'><source path='ok.py'/></solution>\r\n\
    <solution tag='wrong-answer'><source path='a.py'/></solution><solution tag='wrong-answer'><source path='b.py'/></solution></problem>";
const AUDIT: &str = "audit p --add --seed 1";

/// Two wrong programs pass its test, and each needs a test of its own.
fn polygon(xml: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.xml", xml)
        .write("p/v.ctd", SUM_FORMAT)
        .write("p/ok.py", SUM)
        .write("p/a.py", SHORT_SUM)
        .write(
            "p/b.py",
            "print(sum(map(int, input() and input().split())) or -1)",
        )
        .write("p/tests/01", "2\n1 2\n")
        .write("p/tests/01.a", "3\n");
    scratch
}

#[test]
fn added_tests_change_only_their_own_bytes_of_problem_xml() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| Vec::from_iter(text.split("TITLE").map(str::as_bytes)).join(&b"\xd1\xf3\xec"[..]),
        |text| format!("\u{feff}{}", text.replace("TITLE", "합")).into(),
        |text| {
            format!("\u{feff}{}", text.replace("TITLE", "합\u{3c3c}"))
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for encoded in encodings {
        let scratch = polygon(&encoded(&XML.replace("ADDED", "")));
        let path = scratch.path("p/problem.xml");
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        scratch.run(AUDIT).exits(1);
        let added = "\r\n\t<test group='TITLE' method=\"manual\"/>".repeat(2);
        assert_eq!(
            std::fs::read(&path).unwrap(),
            encoded(&XML.replace("ADDED", &added).replace(" 1 ", " 3 "))
        );
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        scratch.run("audit p --seed 1 --cases 2").exits(0);
    }
}

#[test]
fn a_package_that_cannot_take_every_test_is_left_as_it_was() {
    let xml = XML.replace("ADDED", "");
    let outside = xml.replace(
        "<tests>",
        "<answer-path-pattern>new/../../%02d.a</answer-path-pattern><tests>",
    );
    for (xml, cause) in [(xml, "tests/03"), (outside, "outside the package")] {
        let scratch = polygon(xml.as_bytes());
        let before = contents(scratch.write("p/tests/03", "1\n5\n"));
        scratch
            .run(AUDIT)
            .exits(1)
            .prints("no test was added")
            .prints(cause);
        assert_eq!(contents(&scratch), before);
    }
}

#[test]
fn an_accepted_program_that_hangs_is_a_finding() {
    let scratch = Scratch::new();
    scratch
        .write("p/input_validators/v.ctd", SUM_FORMAT)
        .write("p/data/secret/1.in", "2\n1 2\n")
        .write("p/data/secret/1.ans", "3\n")
        .write("p/submissions/accepted/a.py", SUM)
        .write(
            "p/submissions/accepted/b.py",
            SUM.replacen("input()", "n = input()\nwhile n == '1': pass", 1),
        );
    scratch
        .run("audit p --seed 1 --tle 1")
        .exits(1)
        .prints("runs into a limit");
}
