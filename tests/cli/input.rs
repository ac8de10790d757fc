//! `solve`, `validate` and `gen`.

use crate::support::Scratch;

const DISCS: &str = "2 3 1\n10 1 2\n4 1000 6\n2 0 1\n";

fn untidy_forms(clean: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    vec![
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.replace(' ', "\t").into(),
        clean.replace(' ', "\u{a0}").into(),
        clean.replace(' ', "  ").replace('\n', " \n\n ").into(),
        clean.trim_end().into(),
        format!("{clean}\u{1a}").into(),
    ]
}

#[test]
fn untidy_files_get_the_clean_answer_but_fail_strict_validation() {
    let scratch = Scratch::new();
    let engines = &["solver", "reference", "python"][..2 + usize::from(cfg!(feature = "python"))];
    for (problem, clean, answer) in [
        ("discs", DISCS, "1027\n"),
        (
            "tower",
            "1\n3 3 1\n1 1 2\n3 4 5\n6 7 20\n3 0 1\n",
            "#1 47\n",
        ),
        ("blocks", "2 3\n-1 0\n3 3\n", "9\n"),
    ] {
        scratch
            .run_with(&format!("validate {problem} --strict"), clean)
            .exits(0);
        for form in untidy_forms(clean) {
            for with in engines {
                let ran = scratch.run_with(&format!("solve {problem} --with {with}"), form.clone());
                assert_eq!(ran.exits(0).stdout, answer, "{form:?}");
            }
            scratch
                .run_with(&format!("validate {problem}"), form.clone())
                .exits(0);
            scratch
                .run_with(&format!("validate {problem} --strict"), form)
                .exits(2)
                .complains("column");
        }
    }
}

#[test]
fn an_error_points_at_its_place_and_spares_the_other_files() {
    let scratch = Scratch::new();
    scratch
        .write("good", DISCS)
        .write("bad", DISCS.replace("1000", "1001\x1b[2J"));
    let ran = scratch.run("solve discs good bad missing good").exits(2);
    assert_eq!(ran.stdout, "1027\n1027\n");
    assert!(!ran.stderr.contains('\x1b'));
    ran.complains("bad: line 3, column 3")
        .complains("from 1 to 1000")
        .complains("cannot read missing");
}

#[test]
fn input_for_another_problem_is_recognised() {
    Scratch::new()
        .run_with("solve blocks", DISCS)
        .exits(2)
        .complains("looks like input for discs");
}

#[test]
fn an_unknown_problem_lists_the_known_ones() {
    Scratch::new()
        .run("solve disks")
        .exits(2)
        .complains("tower, discs, blocks");
}

#[test]
fn huge_input_is_refused() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge"))
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    scratch.run("solve tower huge").exits(2).complains("64 MiB");
    scratch
        .run("validate tower /dev/zero")
        .exits(2)
        .complains("64 MiB");
}

#[test]
fn a_tower_file_may_have_a_hundred_thousand_tests() {
    let input = format!(
        "100000\n{}",
        "3 3 1\n1 1 2\n3 4 5\n6 7 20\n3 0 1\n".repeat(100_000)
    );
    let ran = Scratch::new().run_with("solve tower", input).exits(0);
    assert!(ran.stdout.ends_with("#99999 47\n#100000 47\n"));
}

#[test]
fn gen_writes_the_cases_that_it_prints() {
    let scratch = Scratch::new();
    scratch
        .run("gen blocks --seed 5 --cases 20 --out made")
        .exits(0);
    assert_eq!(scratch.files_in("made"), 40);
    let case = scratch
        .run("gen blocks --seed 5 --index 11")
        .exits(0)
        .stdout;
    assert_eq!(scratch.read("made/blocks-5-000011.in"), case);
    assert_eq!(
        scratch.read("made/blocks-5-000011.out"),
        scratch.run_with("solve blocks", case).stdout
    );
    scratch.run("gen blocks").exits(0).complains("seed ");
}
