//! Undoes what a browser does to the formulas of a text that is copied from it.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::pattern::Rewriting;

/// How deeply indices are nested, at most.
const ROUNDS: usize = 3;

/// KaTeX puts each script on a line of its own, with an empty line after a lower one. A fraction
/// comes with its denominator first.
static SCRIPTS: Rewriting = Rewriting::new(&[
    ("\n?[\u{e020}\u{338}]\n?=", "≠"),
    (
        r"∑ \n([^\n]*[^\s])\n(?:([^\n]*[^\s])\n)?\n ",
        "∑_{$1}^{$2} ",
    ),
    (
        r"([[:alpha:]]) \n([^\s][^\n]{0,24}[^\s]|[^\s])\n\n ",
        "${1}_{$2}",
    ),
    (r"([[:alnum:]]) \n([^\s]{1,12})\n ", "$1^{$2}"),
    (
        r"([≤<=,(]) ?\n([^\s]{1,24})\n([^\s]{1,24})\n\n ",
        r"$1\frac{$3}{$2}",
    ),
]);

/// MathJax ends the line after each formula, and authors break lines within a sentence.
static BROKEN: Rewriting = Rewriting::new(&[
    (r"\n(\)|,|\.[^.\d\n]| \(| ?[—≤]| [a-z]+\b|-th\b)", "$1"),
    (r"(?m)([[:alnum:]],?)\n\.$", "$1."),
    (r"(?m)(\b[a-z]{2,} ?|,)\n([a-z]{2,} [a-z$])", "$1 $2"),
    (
        r"(\b(?:the|of|and|is|to|than|most|least|that|in|between)) ?\n",
        "$1 ",
    ),
    (r"([가-힣(]) ?\n ?\$", "$1 $$"),
    (
        r"\n ?((?:[은는이가을를의와과로]|개의?|번째?)[ ,]|[はがをのと])",
        "$1",
    ),
]);

/// The lines that have any text, in Unicode's compatibility form.
pub fn mended(lines: &[String]) -> Vec<String> {
    let mut text = lines.join("\n") + "\n";
    for _ in 0..ROUNDS {
        text = SCRIPTS.apply(&text);
    }
    let text = BROKEN.apply(&normalised(&text));
    let lines = text.lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).map_into().collect()
}

/// The compatibility form alone would make 105 of 10⁵.
pub fn normalised(text: &str) -> String {
    let script = |letter: &char| match letter {
        '⁰' | '¹' | '²' | '³' | '⁴'..='⁻' | 'ⁿ' => Some('^'),
        '₀'..='₋' | 'ᵢ' | 'ⱼ' | 'ₖ'..='ₙ' => Some('_'),
        _ => None,
    };
    let mut marked = String::new();
    for (mark, letters) in &text.chars().chunk_by(script) {
        match mark {
            Some(mark) => marked.extend([mark, '{'].into_iter().chain(letters).chain(['}'])),
            None => marked.extend(letters),
        }
    }
    marked.nfkc().collect()
}
