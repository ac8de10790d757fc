//! The two kinds of pattern for strings: testlib's, and checktestdata's regular expressions.

use banrye_choices::Fill;
use banrye_choices::{Draw, Strings};
use banrye_format::Format;
use banrye_validator::Pattern;
use bstr::ByteSlice;

use super::{recovered, require, without_panic};

/// The first line is the pattern, and the rest a text to match.
pub fn both_kinds(bytes: &[u8]) -> Result<(), String> {
    let mut lines = bytes.splitn(2, |&byte| byte == b'\n');
    let (source, text) = (
        lines.next().unwrap_or_default(),
        lines.next().unwrap_or_default(),
    );
    // A count of four digits or more would spend the time on writing characters.
    let mut digits = source.split(|byte| !byte.is_ascii_digit() && !b" \\".contains(byte));
    if digits.any(|run| run.iter().filter(|byte| byte.is_ascii_digit()).count() > 3) {
        return without_panic(|| {
            drop((Pattern::parse(source, b""), as_format(source)));
            Ok(())
        });
    }
    without_panic(|| {
        Pattern::parse(source, b"").map_or(Ok(()), |pattern| testlib(&pattern, text))?;
        as_format(source).map_or(Ok(()), |format| {
            regular_expression(&format, !has_anchor(source), text)
        })
    })
}

/// Its matching never goes back, so a sample need not match: `a*a` matches nothing.
fn testlib(pattern: &Pattern, text: &[u8]) -> Result<(), String> {
    let lengths = pattern.shortest..=pattern.longest;
    let fits = !pattern.matches(text) || lengths.contains(&text.len());
    require(
        fits,
        "a match has a length that the pattern is said not to have",
    )?;
    let length = text.len().clamp(pattern.shortest, pattern.longest);
    let drawn = pattern.sample(
        &mut Draw::from_bytes(text),
        length,
        &mut |draw, alphabet, _| draw.pick(alphabet),
    );
    for sample in [drawn, pattern.plainest(length)] {
        let is_spelt = sample.iter().all(|byte| pattern.alphabet.contains(byte));
        require(
            is_spelt && sample.len() <= pattern.longest,
            &format!("the sample {sample:?} does not fit"),
        )?;
    }
    Ok(())
}

fn as_format(source: &[u8]) -> Option<Format> {
    let quoted = String::from_utf8_lossy(source)
        .replace('\\', "\\\\")
        .replace('"', "\\\"");
    Format::parse(&format!("REGEX(\"{quoted}\")")).ok()
}

/// With one, nothing may match, and the generator takes long to give up.
fn has_anchor(source: &[u8]) -> bool {
    source.contains(&b'$') || source.replace("[^", "").contains(&b'^')
}

fn regular_expression(format: &Format, is_sampled: bool, text: &[u8]) -> Result<(), String> {
    let sample = || {
        format
            .generate(&mut Draw::from_bytes(text), 20, Fill::Any)
            .ok()
    };
    let drawn = is_sampled.then(sample).flatten();
    if let Some(drawn) = &drawn {
        require(
            format.validate(drawn.as_bytes()).is_ok(),
            &format!("{drawn:?} is sampled but does not match"),
        )?;
    }
    let given = str::from_utf8(text)
        .ok()
        .filter(|_| format.validate(text).is_ok());
    for text in drawn.into_iter().chain(given.map(String::from)) {
        recovered(format, text)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::strategy::Strategy;

    use super::super::tests::{holds_for, made_of};
    use super::*;

    #[test]
    fn any_pattern_is_refused_or_fits_its_samples() {
        let pieces = &[
            "a",
            "b",
            "[a-c]",
            "[^a]",
            "[",
            "]",
            "-",
            "(",
            ")",
            "|",
            "{2}",
            "{0,3}",
            "{",
            "?",
            "*",
            "+",
            "\\",
            ".",
            "^",
            "$",
            " ",
            "é",
            "[가-힣]",
            "[aé]",
        ];
        let inputs = (made_of(pieces, 7), made_of(&["a", "b", "c"], 5));
        holds_for(
            3000,
            inputs.prop_map(|(pattern, text)| format!("{pattern}\n{text}")),
            both_kinds,
        );
    }

    #[test]
    fn wrong_facts_about_a_pattern_are_noticed() {
        let right = Pattern::parse(b"[ab]{2,3}", b"").unwrap();
        assert_eq!(testlib(&right, b"aba"), Ok(()));
        let (mut too_short, mut misspelt) = (right.clone(), right);
        (too_short.longest, misspelt.alphabet) = (2, vec![b'b']);
        assert!(
            testlib(&too_short, b"aba")
                .unwrap_err()
                .contains("a length")
        );
        assert!(
            testlib(&misspelt, b"aba")
                .unwrap_err()
                .contains("does not fit")
        );
    }
}
