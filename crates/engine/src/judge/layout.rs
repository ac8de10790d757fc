//! How two outputs with the same tokens are laid out in lines.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::tokens::{is_blank, is_space, words};
use crate::host::terminal::{clipped, escaped};

/// The text with no white space at the end of a line, and no last newline.
pub fn trimmed(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split_str("\n");
    Vec::from_iter(lines.map(<[u8]>::trim_ascii_end)).join(&b'\n')
}

/// The white space of a text, with an `x` for each token.
fn outline(text: &[u8]) -> Vec<u8> {
    let masked = |byte: &u8| if is_space(byte) { *byte } else { b'x' };
    let mut outline = Vec::from_iter(text.trim_ascii_end().iter().map(masked));
    outline.dedup_by(|next, last| *next == b'x' && *last == b'x');
    outline
}

/// The index of the first line that is laid out differently, the ends of lines aside.
fn differing_line(expected: &[u8], actual: &[u8]) -> Option<usize> {
    let [expected, actual] = [expected, actual].map(|text| trimmed(&outline(text)));
    let mut pairs = expected.split_str("\n").zip(actual.split_str("\n"));
    pairs.position(|(wanted, given)| wanted != given)
}

/// The offset of the line that testcase.ac refuses. It takes a newline for a space, or else drops
/// the spaces that end a line, but not both at once.
pub fn refused_on_testcase_ac(expected: &[u8], actual: &[u8]) -> Option<usize> {
    let line = differing_line(expected, actual)?;
    let [wanted, given] = [expected, actual].map(|text| outline(text).replace("\n", " "));
    let before = actual.lines_with_terminator().take(line);
    (wanted != given).then(|| before.map(<[u8]>::len).sum())
}

/// Whether the place of a token says something: it is a picture or a table, and no list.
fn has_a_shape(answer: &[u8]) -> bool {
    let lines = || answer.lines().filter(|line| !is_blank(line));
    let is_aligned = |line: &[u8]| line.starts_with(b" ") || line.trim_ascii().contains_str("  ");
    let is_row = |line: &[u8]| {
        let is_drawn = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte);
        let is_numeric = line.iter().any(u8::is_ascii_digit);
        words(line).nth(1).is_some()
            || line.trim_ascii().iter().any(is_drawn)
            || !is_numeric && line.contains(&b'.')
    };
    // A grid repeats a few letters, which a list of words such as YES does not.
    let is_grid = || {
        let width = lines().next().map_or(0, |line| line.trim_ascii().len());
        lines().all(|line| line.trim_ascii().len() == width)
            && BTreeSet::from_iter(lines().flat_map(<[u8]>::trim_ascii)).len() < width.min(5)
    };
    lines().any(is_aligned) || lines().nth(1).is_some() && (lines().any(is_row) || is_grid())
}

pub fn remark(expected: &[u8], actual: &[u8]) -> Option<String> {
    let line = has_a_shape(expected).then(|| differing_line(expected, actual))??;
    let [wanted, given] = [expected, actual].map(|text| {
        let line = text.lines().nth(line).unwrap_or_default();
        // A note is wrapped at its spaces, which would hide how many there are.
        clipped(&escaped(line.trim_ascii_end()), 1)
            .concat()
            .replace(' ', "·")
    });
    Some(format!(
        "the outputs agree token by token, but not in their layout, which some judges compare: in one case, line {} is `{given}` where the answer has `{wanted}`",
        line + 1
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn testcase_ac_takes_a_newline_for_a_space_or_spaces_at_an_end() {
        for (actual, refused_at) in [
            ("1 2\n3 4", None),
            ("1 2 \n3 4 \n\n", None),
            ("1\n2\n3\n4\n", None),
            ("1 2 3 4", None),
            ("1 \n2 \n3 \n4", Some(0)),
            ("1 2\n3  4", Some(4)),
            ("1 2\n 3 4", Some(4)),
            ("1 2\n\n3 4", Some(4)),
            ("\n1 2\n3 4", Some(0)),
            ("1\t2\n3 4", Some(0)),
        ] {
            let found = refused_on_testcase_ac(b"1 2\n3 4\n", actual.as_bytes());
            assert_eq!(found, refused_at, "{actual:?}");
        }
    }

    #[test]
    fn only_a_picture_or_a_table_earns_a_remark() {
        for (expected, actual, said) in [
            (
                " *\n**\n",
                "*\n**\n",
                Some("line 1 is `*` where the answer has `·*`"),
            ),
            ("1 2\n3 4\n", "1 2\n3\n4\n", Some("line 2 is `3` where")),
            ("..\n..\n", ".. ..\n", Some("line 1 is `..·..` where")),
            ("BWB\nWBW\n", "BWB WBW\n", Some("line 1 is `BWB·WBW` where")),
            ("YES\nYES\n", "YES YES\n", None),
            ("1 2\n3 4\n", "1 2 \r\n3 4\n\n", None),
            ("0.5 1\n2 3\n", "0.50 1\n2 3", None),
            ("1.5\n-2\nNO\n", "1.5 -2 NO", None),
            ("1 2 3\n", "1\n2\n3\n", None),
        ] {
            match (remark(expected.as_bytes(), actual.as_bytes()), said) {
                (Some(remark), Some(said)) => assert!(remark.contains(said), "{remark}"),
                (remark, said) => assert_eq!(remark.as_deref(), said, "{actual:?}"),
            }
        }
    }
}
