//! Rewrites LaTeX, Unicode and the ways of writing numbers as plain ASCII arithmetic.

use regex_lite::{Captures, Regex};

use crate::pattern;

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

pub struct Notation {
    rules: Vec<(Regex, &'static str)>,
    grouped: Regex,
    korean: Regex,
    flattened: Regex,
}

impl Notation {
    pub fn new() -> Notation {
        Notation {
            rules: RULES
                .iter()
                .map(|&(old, new)| (pattern(old), new))
                .collect(),
            grouped: pattern(r"\b[1-9]\d{0,2}(?:,\d{3})+\b|\b[1-9]\d{0,2}(?:[ ']\d{3})+\b"),
            korean: pattern(r"(\d{1,9})\s?(천만|백만|십만|천|만|억|조)|(?:^| )(천만|백만|십만)"),
            flattened: pattern(
                r"(\*\s*)?\b(?:(10)([3-9]|1[2-8])|(2)(3[0-2]|6[0-4]))\b(\s*[\^.]\S)?",
            ),
        }
    }

    pub fn plain(&self, line: &str, notes: &mut Vec<String>) -> String {
        let mut text = String::new();
        let mut script = None;
        for letter in line.chars() {
            let place = |set: &str| set.chars().position(|known| known == letter);
            let raised = place("⁰¹²³⁴⁵⁶⁷⁸⁹⁻").map(|nth| ('^', b"0123456789-"[nth]));
            let lowered = place("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙ").map(|nth| ('_', b"0123456789ijn"[nth]));
            match (
                raised.or(lowered),
                SIGNS.iter().find(|(signs, _)| signs.contains(letter)),
            ) {
                (Some((mark, plain)), _) => text.extend(
                    (script != Some(mark))
                        .then_some(mark)
                        .into_iter()
                        .chain([char::from(plain)]),
                ),
                (_, Some((_, plain))) => text += plain,
                _ => text.push(if letter.is_whitespace() { ' ' } else { letter }),
            }
            script = raised.or(lowered).map(|(mark, _)| mark);
        }
        for (old, new) in &self.rules {
            text = old.replace_all(&text, *new).into_owned();
        }
        let text = self.grouped.replace_all(&text, |found: &Captures| {
            found[0].replace([',', ' ', '\''], "")
        });
        let text = self.korean.replace_all(&text, |found: &Captures| {
            let unit = found
                .get(2)
                .or(found.get(3))
                .map_or("", |unit| unit.as_str());
            let zeros = |letter| {
                [
                    ('십', 1),
                    ('백', 2),
                    ('천', 3),
                    ('만', 4),
                    ('억', 8),
                    ('조', 12),
                ]
                .iter()
                .find(|unit| unit.0 == letter)
                .map_or(0, |unit| unit.1)
            };
            found
                .get(1)
                .map_or(" 1", |digits| digits.as_str())
                .to_owned()
                + &"0".repeat(unit.chars().map(zeros).sum())
        });
        // Copying from a page flattens 10^5 to 105.
        let restored = |found: &Captures| {
            let power = Vec::from_iter((2..6).filter_map(|group| Some(found.get(group)?.as_str())))
                .join("^");
            match (found.get(1), found.get(6)) {
                (Some(_), None) if found.get(2).is_some() => return format!("*{power}"),
                (None, None) => {
                    let note = format!(
                        "{} in the limits was taken as it stands; if it lost its exponent in pasting, write {power}",
                        &found[0]
                    );
                    notes.extend((!notes.contains(&note)).then_some(note));
                }
                _ => {}
            }
            found[0].to_owned()
        };
        self.flattened.replace_all(&text, restored).into_owned()
    }
}
