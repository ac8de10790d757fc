//! A sample as lines of words.

use itertools::Itertools;

pub struct Sample<'a> {
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    /// In the file, from 1.
    pub number: usize,
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    /// The index of the next line that has words.
    pub next_filled: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// If it is a number as checktestdata reads them.
    pub number: Option<f64>,
}

impl<'a> Word<'a> {
    pub fn new(text: &'a str) -> Word<'a> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        let are_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let is_number = are_digits(whole)
            && are_digits(decimals)
            && (whole == "0" || !whole.starts_with('0'))
            && text != "-0";
        let number = is_number.then(|| text.parse().ok()).flatten();
        Word { text, number }
    }

    pub fn is_integer(&self) -> bool {
        self.number.is_some() && !self.text.contains('.')
    }
}

impl<'a> Line<'a> {
    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().map(|word| word.text)
    }
}

impl<'a> Sample<'a> {
    /// Empty lines at either end never count.
    pub fn new(text: &'a str, keeps_empty_lines: bool) -> Sample<'a> {
        let line = |(number, text): (usize, &'a str)| Line {
            number,
            text: text.trim_end(),
            words: text.split_whitespace().map(Word::new).collect(),
            next_filled: None,
        };
        let lines = (1..).zip(text.trim_end().lines()).map(line);
        let mut lines = Vec::from_iter(lines.skip_while(|line| line.words.is_empty()));
        lines.retain(|line| keeps_empty_lines || !line.words.is_empty());
        let mut filled = None;
        for (index, line) in lines.iter_mut().enumerate().rev() {
            line.next_filled = filled;
            filled = (!line.words.is_empty()).then_some(index).or(filled);
        }
        Sample { lines }
    }

    /// As it stands and with single spaces, each also with an empty row at its end.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        let squeezed = |line: &Line| line.texts().join(" ");
        let own = self.lines.iter().map(|line| line.text).join("\n");
        let texts = [own, self.lines.iter().map(squeezed).join("\n")].into_iter();
        texts.flat_map(|text| [format!("{text}\n"), format!("{text}\n\n")])
    }

    /// Whether its empty lines may be part of the layout. Those after every line come from pasting.
    pub fn has_telling_empty_lines(&self) -> bool {
        let is_empty = |line: &Line| line.words.is_empty();
        let is_double_spaced = self.lines.iter().skip(1).step_by(2).all(is_empty);
        !is_double_spaced && self.lines.iter().any(is_empty)
    }
}
