//! The two kinds of pattern for strings: testlib's, and checktestdata's regular expressions.

use banrye_choices::pattern::{Pattern, Sampler};
use banrye_choices::style::Style;
use banrye_choices::{Domain, Draw, Fill, Strings};
use banrye_format::Format;
use banrye_validator::testlib::{matches, parse};
use bstr::ByteSlice;

use super::{recovered, require, without_panic};

/// The first line is the pattern, and the rest a text to match.
pub fn both_kinds(bytes: &[u8]) -> Result<(), String> {
    let mut lines = bytes.splitn(2, |&byte| byte == b'\n');
    let source = lines.next().unwrap_or_default();
    let text = lines.next().unwrap_or_default();
    // A count of four digits or more would spend the time on writing characters.
    let mut digits = source.split(|byte| !byte.is_ascii_digit() && !b" \\".contains(byte));
    if digits.any(|run| run.iter().filter(|byte| byte.is_ascii_digit()).count() > 3) {
        return without_panic(|| {
            drop((parse(source, b""), as_format(source)));
            Ok(())
        });
    }
    without_panic(|| {
        parse(source, b"").map_or(Ok(()), |pattern| testlib(&pattern, text))?;
        as_format(source).map_or(Ok(()), |format| {
            regular_expression(&format, is_plain(source), text)
        })
    })
}

/// Its matching never goes back, so a sample need not match: `a*a` matches nothing.
fn testlib(pattern: &Pattern, text: &[u8]) -> Result<(), String> {
    let lengths = pattern.root.shortest..=pattern.root.longest;
    let fits = !matches(pattern, text) || lengths.contains(&text.len());
    require(
        fits,
        "a match has a length that the pattern is said not to have",
    )?;
    let mut draw = Draw::from_bytes(text);
    let style = Style::drawn(&mut draw);
    let drawn = Sampler::new(&mut draw, style, None).sample(pattern, Some(text.len()));
    for sample in [drawn, pattern.plainest(text.len())] {
        let is_spelt = sample.iter().all(|byte| pattern.alphabet.contains(byte));
        require(
            is_spelt && sample.len() <= pattern.root.longest,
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

/// Whether all that is sampled from it must be a match, and text. An anchor can rule a sample out,
/// a class that is empty or outside ASCII can leave no text, and an escape can be or hide either.
fn is_plain(source: &[u8]) -> bool {
    let has_anchor = source.contains(&b'$') || source.replace("[^", "").contains(&b'^');
    let is_odd = |pair: &[u8]| matches!(pair, b"[:" | [b'\\', b'A'..=b'[' | b'x' | b'u' | b'z']);
    let is_printable = source.iter().all(|byte| (b' '..b'~').contains(byte));
    is_printable && !has_anchor && !source.windows(2).any(is_odd)
}

/// A text that matches shows that there is something to generate. The generator validates its own
/// cases, so the sampler is also held to the matcher directly.
fn regular_expression(format: &Format, is_plain: bool, text: &[u8]) -> Result<(), String> {
    let given = str::from_utf8(text)
        .ok()
        .filter(|_| format.validate(text).is_ok());
    let given = given
        .map(|text| recovered(format, text.to_owned()))
        .transpose()?;
    if !is_plain {
        return Ok(());
    }
    let drawn = match format.generate(&mut Draw::from_bytes(text), 20, Fill::Any) {
        Ok(drawn) => recovered(format, drawn)?,
        Err(error) => {
            return require(
                given.is_none(),
                &format!("a text matches, but none is generated: {error}"),
            );
        }
    };
    for choice in &drawn.record.choices {
        if let Domain::Text { strings, .. } = &choice.domain {
            let sample = strings.plainest(text.len());
            let complaint = format!("{:?} is sampled but does not match", sample.as_bstr());
            require(format.validate(&sample).is_ok(), &complaint)?;
        }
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
    fn a_match_that_cannot_be_generated_or_a_sample_that_does_not_match_is_noticed() {
        let checked = |condition: &str, text: &str| {
            let source = format!("REGEX(\"[a-z]{{12}}\", s) ASSERT({condition})");
            regular_expression(&Format::parse(&source).unwrap(), true, text.as_bytes())
        };
        assert_eq!(checked("1 == 1", "unguessablex"), Ok(()));
        let narrow = checked(
            r#"s > "unguessablew" && s < "unguessabley""#,
            "unguessablex",
        );
        assert!(narrow.unwrap_err().contains("none is generated"));
        let not_plainest = checked(r#"s > "b""#, "unguessablex");
        assert!(not_plainest.unwrap_err().contains("does not match"));
    }

    #[test]
    fn wrong_facts_about_a_pattern_are_noticed() {
        let right = parse(b"[ab]{2,3}", b"").unwrap();
        assert_eq!(testlib(&right, b"aba"), Ok(()));
        let (mut too_short, mut misspelt) = (right.clone(), right);
        (too_short.root.longest, misspelt.alphabet) = (2, vec![b'b']);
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
