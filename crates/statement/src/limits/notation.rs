//! Rewrites LaTeX, Unicode and the ways of writing numbers as plain ASCII arithmetic.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::pattern::{Pattern, compiled};

const SIGNS: [(&str, &str); 9] = [
    ("≤≦⩽", "<="),
    ("≥≧⩾", ">="),
    ("≠", "!="),
    ("＜", "<"),
    ("＞", ">"),
    ("×·⋅∗✕", "*"),
    ("−–", "-"),
    ("Σ∑", " sum of "),
    ("…⋯", "..."),
];

/// In order: a later rule may rely on an earlier one.
const RULES: [(&str, &str); 32] = [
    (
        r"\$|\\[()\[\]]|\\(?:left|right|displaystyle|limits)\b|`|\*\*(\D|$)",
        "$1",
    ),
    (r"\{,\}", ","),
    (r"\\[,;:! ]|\\q?quad", " "),
    (r"\\le(?:q+|qslant)?([^a-z]|$)|&le;|=<", "<=$1"),
    (r"\\ge(?:q+|qslant)?([^a-z]|$)|&ge;", ">=$1"),
    (r"\\neq?([^a-z]|$)", "!=$1"),
    (r"\\lt|&lt;", "<"),
    (r"\\gt|&gt;", ">"),
    (r"\\[lc]?dots", "..."),
    (r"\\times|\\cdot", "*"),
    (r"\\[lr]?vert|\\mid", "|"),
    (
        r"\\(?:text\w*|math\w+|operatorname|rm)\s*\{([^{}]*)\}",
        "$1",
    ),
    (r"\^\s*\{([^{}]*)\}", "^($1)"),
    (
        r"\\sum(?:_\{[^{}]*\}|_\w)?(?:\^\([^()]*\)|\^\w)?",
        " sum of ",
    ),
    (r"_\s*\{([^{}]*)\}", "[$1]"),
    (r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", "(($1)/($2))"),
    (r"\\(min|max|_|%)", "$1"),
    (r"\\?[{}]|\\[lr]floor", ""),
    (r"(\d)\s*[xX]\s*(10)", "$1*$2"),
    (r"(\d)\*\*(\d)", "$1^$2"),
    (r"\b(\d+(?:\.\d+)?)[eE]\+?(-?\d{1,3})\b", "$1*10^($2)"),
    (r"\b1\*10\^", "10^"),
    (r"\\[bp]?mod\b| mod ", "%"),
    (
        r"\b([A-Za-z]\w*) is (?:a multiple of|divisible by) (\d+|[A-Z])\b",
        "($1 % $2 = 0) $1 is",
    ),
    (
        r"\b([A-Za-z]\w*)\s*[은는이가]\s*(\d+|[A-Z])\s*의\s*배수",
        "($1 % $2 = 0) $1 ",
    ),
    (
        r"\b([A-Za-z])_?\[?[01]\]?\s*\+[^<>=]*\.\.\.\s*\+\s*\w+(?:\[\w+\])?",
        "sum(${1}_i)",
    ),
    (
        r"\b([A-Za-z]\w*) is a string of length (\d+|[A-Z])\b( cons| made|[.,]|$)",
        "(|$1| = $2) $1$3",
    ),
    (
        r"(?i)\b(?:the )?(?:total length|sum of (?:the )?lengths) of (?:all )?(?:the )?(?:strings? )?([A-Za-z](?:_\w)?)\b",
        "sum(|$1|)",
    ),
    (
        r"(?i)\b(?:the )?(?:length|absolute value) of (?:the |each )?(?:strings? )?([A-Za-z](?:_?[ij1-9])?)\b|\blen\((\w+)\)|\b(\w+)\.length(?:\(\))?",
        "|$1$2$3|",
    ),
    (r"\b([A-Za-z]\w*)\s*의\s*(?:길이|절댓값|절대값)", "|$1|"),
    (
        r"(?i)(?:\bthe )?\b(?:sum|total) of\s+(?:all |the |values of )*(\|\w+\||[A-Za-z](?:_\w|\[\w\])?)(\W|$)(?:\s*(?:over|across|in|for|among) all (?:the )?test ?(?:case)?s)?",
        "sum($1)$2",
    ),
    (
        r"(\|\w+\||\b[A-Za-z]\w*)\s*(?:값|들)?\s*의?\s*총?\s*합",
        "sum($1)",
    ),
];

static COMPILED_RULES: LazyLock<[(Regex, &str); RULES.len()]> =
    LazyLock::new(|| RULES.map(|(old, new)| (compiled(old), new)));
static GROUPED: Pattern =
    Pattern::new(r"\b[1-9]\d{0,2}(?:,\d{3})+\b|\b[1-9]\d{0,2}(?:[ ']\d{3})+\b");
static KOREAN: Pattern =
    Pattern::new(r"(\d{1,9})\s?(천만|백만|십만|천|만|억|조)|(?:^| )(천만|백만|십만)");
static FLATTENED: Pattern =
    Pattern::new(r"(\*\s*)?\b(?:(10)([3-9]|1[2-8])|(2)(3[0-2]|6[0-4]))\b(\s*[\^.]\S)?");

pub fn plain(line: &str, notes: &mut Vec<String>) -> String {
    let mut text = with_plain_signs(line);
    for (old, new) in &*COMPILED_RULES {
        if let Cow::Owned(changed) = old.replace_all(&text, *new) {
            text = changed;
        }
    }
    let ungrouped = |found: &Captures| found[0].replace([',', ' ', '\''], "");
    let text = GROUPED.replace_all(&text, ungrouped);
    let text = KOREAN.replace_all(&text, in_digits);
    let text = FLATTENED.replace_all(&text, |found: &Captures| restored(found, notes));
    text.into_owned()
}

fn with_plain_signs(line: &str) -> String {
    let (mut text, mut script) = (String::new(), None);
    for letter in line.chars() {
        let place = |set: &str| set.chars().position(|known| known == letter);
        let raised = place("⁰¹²³⁴⁵⁶⁷⁸⁹⁻").map(|nth| ('^', b"0123456789-"[nth]));
        let lowered = place("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙ").map(|nth| ('_', b"0123456789ijn"[nth]));
        if let Some((mark, plain)) = raised.or(lowered) {
            text.extend((script != Some(mark)).then_some(mark));
            text.push(plain.into());
        } else if let Some((_, plain)) = SIGNS.iter().find(|(signs, _)| signs.contains(letter)) {
            text += plain;
        } else {
            text.push(if letter.is_whitespace() { ' ' } else { letter });
        }
        script = raised.or(lowered).map(|(mark, _)| mark);
    }
    text
}

/// A number with a Korean unit.
fn in_digits(found: &Captures) -> String {
    let zeros = |unit| match unit {
        '십' => 1,
        '백' => 2,
        '천' => 3,
        '만' => 4,
        '억' => 8,
        '조' => 12,
        _ => 0,
    };
    let digits = found.get(1).map_or(" 1", |digits| digits.as_str());
    digits.to_owned() + &"0".repeat(found[0].chars().map(zeros).sum())
}

/// Copying from a page flattens 10^5 to 105.
fn restored(found: &Captures, notes: &mut Vec<String>) -> String {
    let parts = (2..6).filter_map(|group| found.get(group));
    let (number, power) = (&found[0], parts.map(|part| part.as_str()).join("^"));
    match (found.get(1), found.get(6)) {
        (Some(_), None) if found.get(2).is_some() => return format!("*{power}"),
        (None, None) => {
            let note = format!(
                "{number} in the limits was taken as it stands; if it lost its exponent in pasting, write {power}"
            );
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        _ => {}
    }
    number.to_owned()
}
