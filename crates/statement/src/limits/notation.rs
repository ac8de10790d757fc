//! Rewrites LaTeX, Unicode and the ways of writing numbers as plain ASCII arithmetic.

use regex_lite::Captures;

use crate::pattern::{Pattern, Rewriting};

/// Stands before a word that was set as mathematics, and so is a name.
pub const NAME_MARK: char = '$';
/// Stands for a quoted text. The next characters of this private block stand for the next texts.
pub const FIRST_QUOTE: char = '\u{f0000}';

const SIGNS: [(&str, &str); 12] = [
    ("≤≦⩽", "<="),
    ("≥≧⩾", ">="),
    ("≠", "!="),
    ("×·⋅∗✕", "*"),
    ("−", "-"),
    ("Σ∑", r"\sum "),
    ("⋯⋮", "..."),
    ("、", ","),
    ("。", "."),
    ("∼〜", "~"),
    ("–―", "—"),
    ("⇒⟹", " implies "),
];

static QUOTED: Pattern = Pattern::new(concat!(
    r#"['"‘“「]?(?:`([^`]+)`|\$?\\(?:texttt|mathtt|t)\s*\{((?:[ -\[\]-z|~]|\\.)*)\}\$?|\\verb\|([^|]*)\|)['"’”」]?"#,
    r#"|\B['‘]([^\s']{1,12}| )['’]\B|["“「]([^"“”「」]{1,24})["”」]"#,
));
static MATH: Pattern = Pattern::new(r"\$+([^$]*)\$+|\\\((.*?)\\\)");
static IN_MATH: Pattern = Pattern::new(
    r"\\(?:text|textrm|mbox)\s*\{[^{}]*\s[^{}]*\}|\\(?:text)?color\{\w+\}|\\[A-Za-z]+|[A-Za-z]+",
);

static LATEX: Rewriting = Rewriting::new(&[
    (r"^\s*(?:(?:[-*•·・◦]|\d{1,2}[.)])\s+)+|- +- +", ""),
    (
        r"\\(?:left|right|displaystyle|limits|[bB]igg?[lr]?|rm|it|bf)\b|\\(?:hspace|color|textcolor)\{[^{}]*\}|\{\}",
        "",
    ),
    (r"\{,\}", ","),
    (r"(\d), (000)\b(?:, (000)\b)?(?:, (000)\b)?", "$1$2$3$4"),
    (r" ?(?:\\[,;:! ]|\{\\,\}|\\q?quad) ?", " "),
    (r"\\le(?:q+|qslant)?([^a-z]|$)|&le;|=<", "<=$1"),
    (r"\\ge(?:q+|qslant)?([^a-z]|$)|&ge;", ">=$1"),
    (r"\\(?:neq?|not ?=)([^a-z]|$)|≠", "!=$1"),
    (r"\\lt|&lt;", "<"),
    (r"\\gt|&gt;", ">"),
    (
        r"\\[lcv]?dots[bc]?|\.{4,}|\. \. \.| \.\.(?: |$)|\*\*\*|・・・",
        "...",
    ),
    (r"\\times|\\cdot", "*"),
    (r"\\[lr]?vert|\\mid", "|"),
    (r"\\in\b", "∈"),
    (r"\\equiv", "≡"),
    (r"\\sim\b", "~"),
    (r"\\(?:Rightarrow|implies|Longrightarrow)", " implies "),
    (
        r"\\(?:text\w*|math\w+|operatorname|mbox)\s*\{([^{}]*)\}",
        "$1",
    ),
    (r"\\(?:lbrace|\{)", "⟨"),
    (r"\\(?:rbrace|\})", "⟩"),
    (r"\s*\^\s*\{([^{}]*)\}", "^($1)"),
    (r"\s*_\s*\{((?:[^{}]|\{[^{}]*\})*)\}", "[$1]"),
    (r"_\{([^{}]*)\}", "[$1]"),
    (r"\s*_\s*\$?([A-Za-z]|\d+)", "[$1]"),
    (
        r"\\sum\s*(?:\[[^\]]*\])?(?:\s*\^\s*(?:\([^()]*\)|\$?\w))?",
        "∑",
    ),
    (
        r"\\[dt]?frac\s*\{([^{}]*)\}\s*(?:\{([^{}]*)\}|(\d))",
        "(($1)/($2$3))",
    ),
    (r"\\[bp]?mod\b|\bmod\b", "%"),
    (r"\\(min|max|gcd)", "$1"),
    (
        r"(?:\\lceil|⌈)[( ]*(\$?\w+)[) ]*/[( ]*(\d+)[) ]*(?:\\rceil|⌉)",
        "(($1+$2-1)/$2)",
    ),
    (r"\\[lr]floor|[⌊⌋]", ""),
    (r"(∈\s*|m(?:in|ax)\s*)\{([^{}]*)\}", "$1⟨$2⟩"),
    (r"[{}]", ""),
    (r"(\d)\s*[xX]\s*(10)", "$1*$2"),
    (r"(\d)\*\*(\d)", "$1^$2"),
    (r"\b(\d+(?:\.\d+)?)[eE]\+?(-?\d{1,3})\b", "$1*10^($2)"),
    (r"\b1\*10\^", "10^"),
    (
        r"\blen\((\$?\w+)\)|(\$?\b\w+)\.(?:length|size)(?:\(\))?",
        "|$1$2|",
    ),
]);

static GROUPED: Pattern =
    Pattern::new(r"\b[1-9]\d{0,2}(?:,\d{3})+\b|\b[1-9]\d{0,2}(?:[ ']\d{3})+\b");
static UNITS: Pattern = Pattern::new(
    r"(\d{1,9})\s?(?:천만|백만|십만|천|억|조|万|億|million|billion)|(\d{1,9})만(?: ?이[하상내]|보다|[을개자]|$)|(?:^| )(?:천만|백만|십만)",
);
static FLATTENED: Pattern = Pattern::new(
    r"(\*\s*)?\b(?:(10)([2-9]|1[0-8])|(2)(3[0-2]|6[0-4]))\b(\s*-\s*1\b)?(\s*\^|\.\d)?",
);

/// A sentence with its formulas in one notation.
pub struct Plain {
    pub text: String,
    pub quotes: Vec<String>,
}

pub fn plain(sentence: &str) -> Plain {
    let mut quotes = Vec::new();
    let text = QUOTED.replace_all(sentence, |found: &Captures| {
        let quote = found
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map_or("", |quote| quote.as_str());
        let mark = char::from_u32(FIRST_QUOTE as u32 + quotes.len() as u32);
        quotes.push(unescaped(quote));
        // Its dollars may have been one end of a formula.
        let dollar = if found[0].matches('$').count() % 2 == 1 && !quote.contains('$') {
            "$"
        } else {
            ""
        };
        let (before, after) = if found[0].starts_with('$') {
            (dollar, "")
        } else {
            ("", dollar)
        };
        format!("{before}{}{after}", mark.unwrap_or(FIRST_QUOTE))
    });
    let text = MATH.replace_all(&text, |found: &Captures| {
        let formula = found
            .get(1)
            .or(found.get(2))
            .map_or("", |formula| formula.as_str());
        let marked = |word: &Captures| match word[0].starts_with('\\')
            || ["min", "max", "mod", "gcd"].contains(&&word[0])
        {
            true => word[0].to_owned(),
            false => format!("{NAME_MARK}{}", &word[0]),
        };
        IN_MATH.replace_all(formula, marked).into_owned()
    });
    let mut signs = String::new();
    for letter in text.chars() {
        match SIGNS.iter().find(|(signs, _)| signs.contains(letter)) {
            Some((_, plain)) => signs += plain,
            None => signs.push(if letter.is_whitespace() { ' ' } else { letter }),
        }
    }
    let text = LATEX.apply(&signs);
    let ungrouped = |found: &Captures| found[0].replace([',', ' ', '\''], "");
    let text = GROUPED.replace_all(&text, ungrouped);
    let text = UNITS.replace_all(&text, in_digits).into_owned();
    Plain { text, quotes }
}

fn unescaped(quote: &str) -> String {
    let quote = quote
        .replace("&amp;", "&")
        .replace("&lt;", "<")
        .replace("&gt;", ">");
    match quote.strip_prefix('\\') {
        Some(mark) if mark.len() == 1 => mark.into(),
        _ => quote,
    }
}

/// A number with a word for its zeros.
fn in_digits(found: &Captures) -> String {
    const ZEROS: [(&str, usize); 10] = [
        ("십", 1),
        ("백", 2),
        ("천", 3),
        ("만", 4),
        ("万", 4),
        ("million", 6),
        ("억", 8),
        ("億", 8),
        ("billion", 9),
        ("조", 12),
    ];
    let units = ZEROS.iter().filter(|(unit, _)| found[0].contains(unit));
    let digits = found
        .get(1)
        .or(found.get(2))
        .map_or(" 1", |digits| digits.as_str());
    let after = found
        .get(2)
        .and(found[0].split_once('만'))
        .map_or("", |parts| parts.1);
    format!(
        "{digits}{}{after}",
        "0".repeat(units.map(|unit| unit.1).sum())
    )
}

/// Copying from a page flattens 10^5 to 105. `is_a_power` is asked of each number that may be one,
/// unless arithmetic beside it settles that.
pub fn with_powers(
    text: &str,
    is_a_power: &dyn Fn(&str) -> bool,
    notes: &mut Vec<String>,
) -> String {
    let restored = |found: &Captures| {
        let part = |group| found.get(group).map_or("", |part| part.as_str());
        let (base, exponent) = (part(2).to_owned() + part(4), part(3).to_owned() + part(5));
        let number = format!("{base}{exponent}");
        if found.get(7).is_some() || found.get(1).or(found.get(6)).is_none() && !is_a_power(&number)
        {
            return found[0].to_owned();
        }
        notes.push(format!("{number} as {base}^{exponent}"));
        format!("{}{base}^{exponent}{}", part(1), part(6))
    };
    FLATTENED.replace_all(text, restored).into_owned()
}
