//! A Rust function against a Python one, with no format.

use std::collections::BTreeMap;

use banrye::Port;

use crate::panic_of;

const ORIGINAL: &str = "from typing import NamedTuple
class Span(NamedTuple):
    end: int
    start: int
def middle(span: Span, log, names):
    log.append(len(names))
    return {'middle': (span.start + span.end) // 2}
def parse(text): return int(text)
def length(text): return len(text)
";

struct Span {
    start: i16,
    end: i16,
}
banrye::plain_struct!(Span { start, end });

fn middle(span: &Span, log: &mut Vec<u8>, names: &[String]) -> BTreeMap<String, i32> {
    log.push(names.len() as u8);
    [(
        "middle".into(),
        (i32::from(span.start) + i32::from(span.end)) / 2,
    )]
    .into()
}

#[test]
fn a_port_is_held_to_its_original_in_a_test_and_in_a_fuzz_target() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("orig.py"), ORIGINAL).unwrap();
    let named = |function: &str| format!("{}/orig.py:{function}", folder.path().display());
    let port = || {
        Port::new(&named("middle"), middle)
            .seed(1)
            .cases(2000)
            .saved_in(folder.path())
    };
    port()
        .only_where("span.start + span.end >= 0 and len(names) < 99")
        .assert_agrees();
    let complaint = panic_of(|| port().only_where("len(names) < 99").assert_agrees());
    assert!(
        complaint.contains("given a negative number")
            && complaint.contains("middle(&Span { start: "),
        "{complaint}"
    );
    assert!(complaint.contains("1 finding"), "{complaint}");

    let parse = Port::new(&named("parse"), |text: &str| text.parse::<i64>());
    [&b"\"12\""[..], b"\"x\""]
        .into_iter()
        .for_each(|bytes| parse.fuzz(bytes));
    let length = Port::new(&named("length"), str::len);
    assert!(
        panic_of(|| (0..=255).for_each(|byte| length.fuzz(&[byte]))).contains("assert_eq!(len(")
    );
    assert!(panic_of(|| parse.fuzz(b"\" 1\"")).contains("assert_eq!(parse(\" 1\").unwrap(), 1);"));
}
