//! Files that are not plain UTF-8 are read as their authors see them, and never by a silent guess.

use crate::support::Scratch;

/// 홀 in CP949, which is also valid UTF-8 for another letter, and 예.
const ODD: &[u8] = b"\xc8\xa6";
const YES: &[u8] = b"\xbf\xb9";

fn with_answer(answer: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("t/1.in", "1\n").write("t/1.out", answer);
    scratch
}

#[test]
fn an_answer_in_cp949_is_matched_by_its_text_or_by_its_bytes() {
    let scratch = with_answer(YES);
    for (program, status) in [
        ("print('예')", 0),
        (r"open(1, 'wb').write(b'\xbf\xb9')", 0),
        ("print('아')", 1),
    ] {
        scratch
            .write("my.py", program)
            .run("check t my.py")
            .exits(status)
            .complains("1.out is not UTF-8, and was read as CP949");
    }
    with_answer(ODD)
        .write("my.py", [b"print('", ODD, b"') # ", YES].concat())
        .run("check t my.py")
        .exits(0)
        .prints("my.py is not UTF-8, and was read as CP949");
}

#[test]
fn limits_and_a_trusted_program_are_read_with_a_note() {
    with_answer(b"1")
        .write("limits.txt", b"1 \xa1\xc2 N \xa1\xc2 77\n")
        .write("ok.py", [b"N = int(input())\nprint(N) # ", YES].concat())
        .run("draft t/1.in --trusted ok.py --limits limits.txt")
        .exits(0)
        .prints("77")
        .complains("limits.txt is not UTF-8");
    with_answer(b"1")
        .write("my.py", "print(1)")
        .write("ok.py", [b"print(input()) # ", YES].concat())
        .run("check t my.py --trusted ok.py --cases 1")
        .complains("ok.py is not UTF-8");
}

#[test]
fn odd_spaces_in_a_sample_are_plain_unless_a_program_means_them() {
    let scratch = Scratch::new();
    let joins = |space| format!("print(*sorted(input().split(' ')), sep='{space}')");
    for (input, answer) in [("2 1 3", "1 2 3"), ("b a c", "a b c")] {
        scratch
            .write("t/1.in", input.replace(' ', "\u{a0}") + "\u{3000}\n")
            .write("t/1.out", answer.replace(' ', "\u{a0}"))
            .write("plain.py", joins(" "))
            .write("odd.py", joins("\u{a0}"));
        for (programs, status) in [
            ("plain.py", 0),
            ("plain.py --trusted plain.py", 0),
            ("odd.py --trusted odd.py", 0),
            ("odd.py --trusted plain.py", 1),
        ] {
            scratch
                .run(&format!(
                    "check t {programs} --cases 30 --seed 1 --out {answer:?}"
                ))
                .exits(status)
                .complains("U+00A0");
        }
    }
}
