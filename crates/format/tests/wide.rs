//! Text outside ASCII: patterns match bytes, and are written in whole characters.

mod common;

use std::collections::BTreeSet;

use banrye_choices::Fill;
use banrye_format::Format;
use common::{FILLS, case, draws, parse, shrink};

fn characters(source: &str) -> String {
    let format = parse(source);
    let cases = (0..150).map(|seed| case(&format, seed, 60, FILLS[seed as usize % 3]));
    let all = String::from_iter(cases);
    String::from_iter(BTreeSet::from_iter(all.chars()))
}

#[test]
fn just_the_named_characters_are_generated() {
    for (source, named) in [
        (r#"STRING("답") REGEX("(가|나|다){1,5}")"#, "가나다답"),
        (r#"REGEX("(a|é|😀)+")"#, "aé😀"),
        (r#"REGEX("가위|바위|보")"#, "가바보위"),
        (r#"REGEX("[가나다]{1,30}")"#, "가나다"),
        (r#"REGEX("[가나]{3}")"#, "가나"),
        (r#"REGEX("[xα-γ]+")"#, "xαβγ"),
        // As bytes this class lacks р and с, and checktestdata would refuse them.
        (r#"REGEX("[п-т]*")"#, "пт"),
        (
            r#"INT(1,9,n) SPACE REGEX("[가나]+",s) ASSERT(STRLEN(s) == n)"#,
            " 369가나",
        ),
    ] {
        assert_eq!(characters(source), named, "{source}");
    }
}

#[test]
fn classes_and_counts_are_of_bytes() {
    let format = parse(r#"REGEX("[가-힣]{1,6}") NEWLINE"#);
    assert!(format.validate("반례\n".as_bytes()).is_ok());
    let error = format.validate("반례다\n".as_bytes()).unwrap_err();
    assert_eq!(error.column, 3);
    assert!(error.message.contains("\"다\""), "{error}");
}

#[test]
fn a_pattern_that_splits_a_character_says_so() {
    let error = Format::parse(r#"REGEX("가+")"#).err().unwrap();
    assert!(error.message.contains("write (가)"), "{error}");
    for source in [r#"REGEX("[가나]")"#, r#"REGEX("[가나]{1,2}")"#] {
        let generated = parse(source).generate(&mut draws(1), 10, Fill::Any);
        let error = generated.unwrap_err();
        assert!(error.message.contains("whole characters"), "{error}");
    }
}

#[test]
fn long_strings_shrink_by_whole_characters() {
    let long = "가나".repeat(300) + "다" + &"나가".repeat(200) + "다나";
    let fails = |text: &str| {
        assert!(text.chars().all(|c| c.is_ascii() || "가나다".contains(c)));
        text.matches('다').count() == 2
    };
    for source in [r#"REGEX("[가나다]+")"#, r#"REGEX("(가|나|다)+")"#] {
        assert_eq!(shrink(&parse(source), long.clone(), fails).0, "다다");
    }
    let sized = parse(r#"INT(1,9999,n) SPACE REGEX("[가나다]+",s) ASSERT(STRLEN(s) == n)"#);
    let text = format!("{} {long}", long.len());
    assert_eq!(shrink(&sized, text, fails).0, "6 다다");
}
