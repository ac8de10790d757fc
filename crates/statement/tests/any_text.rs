//! Whatever the samples and the limits are, a draft accepts the samples or there is a message.

use banrye_choices::{Draw, Fill};
use banrye_statement::{Sources, Statement, drafts};

const WORDS: [&str; 14] = [
    "0",
    "1",
    "2",
    "2",
    "3",
    "-1",
    "10",
    "007",
    "2.5",
    "99999999999999999999999",
    "ab",
    "#.",
    "(\\\"",
    "가",
];
const PIECES: [&str; 26] = [
    "1",
    "0",
    "10^9",
    "2^99999",
    "N",
    "M",
    "A_i",
    "|S|",
    " <= ",
    " ≤ ",
    " < ",
    " = ",
    " != ",
    ", ",
    "\n",
    "(",
    ")",
    "-",
    "/",
    "%",
    "...",
    " sum of ",
    " 이하 ",
    "\\le ",
    "min(",
    " distinct. ",
];

fn text(draw: &mut Draw, pieces: &[&str], most: usize, between: &str) -> String {
    let count = draw.int(1, most);
    Vec::from_iter((0..count).map(|_| pieces[draw.int(0, pieces.len() - 1)])).join(between)
}

#[test]
fn a_draft_accepts_its_samples() {
    let mut drafted = 0;
    for index in 0..100 {
        let draw = &mut Draw::seeded("any text", 0, index);
        let words = &WORDS[..draw.int(3, WORDS.len())];
        let sample =
            String::from_iter((0..draw.int(1, 4)).map(|_| text(draw, words, 3, " ") + "\n"));
        let limits = &text(draw, &PIECES, 14, "");
        let samples = &[("sample".to_owned(), sample.clone())];
        match drafts(&Sources {
            samples,
            statement: Some(&Statement::read(limits).unwrap()),
            ..Sources::default()
        }) {
            Ok(found) => {
                drafted += 1;
                for draft in found.drafts {
                    assert!(
                        draft.format.validate(sample.as_bytes()).is_ok(),
                        "{sample:?} {limits:?}\n{}",
                        draft.text
                    );
                }
            }
            Err(why) => assert!(why.contains("sample"), "{why}"),
        }
    }
    assert!(drafted > 80, "{drafted}");
}

#[test]
fn a_word_that_must_have_certain_letters_is_generated_from_every_seed() {
    let samples = &[("sample".to_owned(), "2\nG#\n.#GA_{i,j}\n".to_owned())];
    let sources = Sources {
        samples,
        ..Sources::default()
    };
    let draft = drafts(&sources).unwrap().drafts.remove(0);
    assert!(draft.text.contains("exactly one G"), "{}", draft.text);
    for index in 0..20 {
        let draw = &mut Draw::seeded("letters", 0, index);
        draft.format.generate(draw, 30, Fill::Any).unwrap();
    }
}
