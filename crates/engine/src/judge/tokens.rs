//! Compares outputs token by token, as bytes.

use banrye_oracle::invisible;
use bstr::ByteSlice;

use super::tolerance::number;
use super::{Judge, Objection, Tolerance, layout};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Tokens {
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    pub spacing: Spacing,
}

/// What white space means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Spacing {
    /// It must be the same, byte for byte.
    Exact,
    /// It must be the same, but that a line may end in spaces or be broken at a space.
    AsOnTestcaseAc,
    #[default]
    Separates,
    Nothing,
}

/// The six characters of C's `isspace`.
pub(super) fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

pub fn is_blank(text: &[u8]) -> bool {
    text.iter().all(is_space)
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|word| !word.is_empty())
}

pub fn same_tokens(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> bool {
    let (expected, actual) = (expected.as_ref(), actual.as_ref());
    expected == actual || words(expected).eq(words(actual))
}

pub fn starts_with_tokens(text: &[u8], start: &[u8]) -> bool {
    let mut rest = words(text);
    words(start).all(|word| rest.next() == Some(word))
}

impl Tokens {
    pub const EXACT: Tokens = Tokens {
        tolerance: None,
        ignore_case: false,
        spacing: Spacing::Separates,
    };

    /// Each token with its offset. Where spacing is exact, runs of white space are tokens too.
    fn split(self, text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = text
            .chunk_by(move |a, b| self.spacing != Spacing::Nothing && is_space(a) == is_space(b));
        let placed = runs.scan(0, |offset, run| {
            Some((std::mem::replace(offset, *offset + run.len()), run))
        });
        placed.filter(move |(_, run)| self.spacing == Spacing::Exact || !is_space(&run[0]))
    }

    /// Where the output first departs from the answer.
    fn departure(self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let mut given = self.split(actual);
        for (_, wanted) in self.split(expected) {
            let Some((offset, token)) = given.next() else {
                return Some(actual.len());
            };
            let alike = wanted == token
                || self.ignore_case && wanted.eq_ignore_ascii_case(token)
                || self
                    .tolerance
                    .is_some_and(|tolerance| tolerance.accepts(wanted, token));
            if !alike {
                return Some(offset);
            }
        }
        let misplaced = || {
            (self.spacing == Spacing::AsOnTestcaseAc)
                .then(|| layout::refused_on_testcase_ac(expected, actual))?
        };
        given.next().map(|(offset, _)| offset).or_else(misplaced)
    }

    /// The one respect in which a refused output is wrong, and the flag that allows it.
    fn near_miss(self, expected: &[u8], actual: &[u8]) -> Option<(&'static str, String)> {
        let accepts = |lenient: Tokens| lenient.departure(expected, actual).is_none();
        if accepts(Tokens {
            ignore_case: true,
            ..self
        }) {
            return Some(("letter case", "--ignore-case".into()));
        }
        if accepts(Tokens {
            spacing: Spacing::Nothing,
            ..self
        }) {
            return Some(("spacing", "--ignore-spacing".into()));
        }
        let within = |places: &i32| {
            accepts(Tokens {
                tolerance: Some(Tolerance::of(10f64.powi(-places))),
                ..self
            })
        };
        let all_rounded = words(expected)
            .zip(words(actual))
            .all(|(a, b)| a == b || is_rounded(a, b));
        let places = [9, 6, 4, 2]
            .into_iter()
            .filter(|_| all_rounded)
            .find(within)?;
        Some(("rounding", format!("--tolerance 1e-{places}")))
    }
}

/// Whether two numbers, not both integers, agree as far as the shorter goes or to six digits.
fn is_rounded(a: &[u8], b: &[u8]) -> bool {
    let Some(((a, first), (b, second))) = number(a).zip(number(b)) else {
        return false;
    };
    let decimals = |text: &str| {
        text.split_once('.')
            .map_or(0, |(_, rest)| rest.len().min(300) as i32)
    };
    let last_place = match decimals(a).min(decimals(b)) {
        0 => 0.0,
        fewest => 10f64.powi(-fewest),
    };
    [a, b].iter().any(|text| text.contains(['.', 'e', 'E']))
        && (first - second).abs() <= last_place.max(1e-5 * first.abs()).max(1e-6)
}

impl Judge for Tokens {
    fn objection(&self, _: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        let Some(offset) = (expected != actual)
            .then(|| self.departure(expected, actual))
            .flatten()
        else {
            return Ok(None);
        };
        let line = actual[..offset].find_iter("\n").count() + 1;
        let mut lines = Vec::new();
        if expected.lines().count().max(actual.lines().count()) > 1 && !is_blank(actual) {
            lines.push(match offset == actual.len() {
                true => format!("the output ends too soon, at line {line}"),
                false => format!("output line {line} differs"),
            });
        }
        let [answer, output] = [expected, actual].map(invisible::without);
        if self.departure(&answer, &output).is_none() {
            lines.push("only invisible characters differ".into());
        }
        if banrye_oracle::text::differ_as_cp949(expected, actual) {
            lines.push("only the encoding differs, since one is CP949; save the program and the answers as UTF-8".into());
        }
        let near_miss = self.near_miss(expected, actual);
        lines.extend(
            near_miss
                .iter()
                .map(|(respect, flag)| format!("only {respect} differs; {flag} allows that")),
        );
        Ok(Some(Objection {
            reason: lines.join("\n"),
            only: near_miss.map(|(respect, _)| respect),
        }))
    }

    fn remark(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        (self.spacing != Spacing::Nothing && expected != actual)
            .then(|| layout::remark(expected, actual))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_compared_and_a_near_miss_is_named() {
        for (expected, actual, said) in [
            (&b"1 2\n"[..], &b"\t1\x0b\x0c2\r\n\n"[..], None),
            (b"1 2", "1\u{a0}2".as_bytes(), Some("")),
            (b"\xbf\xb9", b"\xbe\xc6", Some("")),
            (
                "홀".as_bytes(),
                b"\xc8\xa6\n",
                Some(
                    "only the encoding differs, since one is CP949; save the program and the answers as UTF-8",
                ),
            ),
            (b"1\n2\n3\n", b"1\n\n2\n4\n", Some("output line 4 differs")),
            (
                b"1\n2\n",
                b"1\n",
                Some("the output ends too soon, at line 2"),
            ),
            (
                b"YES",
                b"Yes",
                Some("only letter case differs; --ignore-case allows that"),
            ),
            (
                b"1 2",
                b"12",
                Some("only spacing differs; --ignore-spacing allows that"),
            ),
            (
                b"0.333333",
                b"0.33333333333",
                Some("only rounding differs; --tolerance 1e-6 allows that"),
            ),
            (
                b"YES",
                "YES\u{200b}".as_bytes(),
                Some("only invisible characters differ"),
            ),
            (b"1000000000000", b"1000000000001", Some("")),
            (b"0.500", b"0.505", Some("")),
        ] {
            let objection = Tokens::EXACT.objection("", expected, actual).unwrap();
            assert_eq!(objection.map(|objection| objection.reason).as_deref(), said);
        }
    }
}
