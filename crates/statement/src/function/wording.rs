//! Rewrites a sentence about arguments as a signature's rule, or as near to one as its words allow.

use regex_lite::Captures;

use crate::limits::notation::{self, FIRST_QUOTE};
use crate::pattern::{Pattern, Rewriting};
use banrye_signature::Value;

/// Stands for the underscore in a name while the notation is made plain. U+FDD0 guards a length likewise.
const MASK: &str = "\u{fdd1}";

static NAME: Pattern = Pattern::new(r"\w+");
static SHIELDS: Rewriting = Rewriting::new(&[
    (r"`", ""),
    (r"\[(-?\d+),(\d)", "[$1, $2"),
    (r"\.(?:length|size)\b(?:\(\))?", "\u{fdd0}L"),
    (r"\blen\(", "len\u{fdd0}P("),
    (r"'\s+'", "' '"),
    (r"_\{([a-hk-z][a-z]*)\}", "$1"),
]);

/// A name with its indices.
macro_rules! argument {
    () => {
        r"[A-Za-z_]\w*(?:\[(?:[^\[\]]|\[[^\[\]]*\])*\])*"
    };
}
/// Arithmetic with no words in it.
macro_rules! amount {
    () => {
        r"(-? ?\(?[\w.]+(?: ?(?:\*\*|[-+*/]) ?\(?-?[\w.]+\)?|\([\w\[\]]+\)|\))*)"
    };
}
pub(super) use argument;

static RULES: Rewriting = Rewriting::new(&[
    (MASK, "_"),
    (concat!("(", argument!(), ")\u{fdd0}L"), "len($1)"),
    (concat!("(", argument!(), ")\u{fdd0}L"), "len($1)"),
    ("\u{fdd0}P", ""),
    (r"=\^", "="),
    (r"\^", "**"),
    (r"\s+", " "),
    (r"^ |[ .]+$", ""),
    (r"([^<>=!])=([^=])", "$1==$2"),
    (r"< =", "<="),
    (r"(\d)([a-z])\b", "$1 * $2"),
    (r"\|([^|]+)\|", "abs($1)"),
    (
        r"(?i)^(?:note:? )?(?:(?:it(?: is|'s)|you (?:are|may|can)) (?:guaranteed|assume)(?: that)?|(?:the )?(?:inputs?|test ?cases) (?:is|are|will be) generated (?:such|so|in (?:such )?a way)(?: that)?):? ",
        "",
    ),
    (r"(?i)\b(is|are) guaranteed to be\b|\bwill be\b", "is"),
    // Korean, by way of English.
    (r" ?\((?:== ?\w+|[가-힣 ]+)\)", ""),
    (
        r"^[가-힣 ]+\w* ?: (.*<.*?)(?:, \w+[은는] (?:자연수|정수))?$",
        "$1",
    ),
    (r" (입니다|이다)$", "$1"),
    (r"^(.*<.*\d)입니다$", "$1"),
    (r"^[가-힣 ]+ (\w+ ?[은는] \d)", "$1"),
    (
        r"^(\w+)의 (?:각 )?(?:원소|행)[은는] (\[[\w, ]+\]) ?의? ?(?:형태|꼴)[가-힣, \w]*$",
        "${1}[i] == $2",
    ),
    (
        r"(\w+)의 (?:(?:열|각 행|각 원소)의 (?:길이|개수)|가로 길이)",
        "len(${1}[i])",
    ),
    (r"(\w+)의 행의 개수", "len($1)"),
    (r"^(\w+)의 (?:각|모든) [가-힣]+([은는] -?\d)", "${1}[i]$2"),
    (
        concat!(
            "(",
            argument!(),
            r") ?(?:배열)?의 (?:각 |모든 )?(?:원소|요소|값|성분)들?의 (?:길이|크기)"
        ),
        "len(${1}[i])",
    ),
    (
        concat!(
            "(",
            argument!(),
            r") ?(?:배열)?의 (?:각 |모든 )?(?:원소|요소|성분)들?(?:의 값)?(?:의 원소)?"
        ),
        "${1}[i]",
    ),
    (
        concat!(
            r"(?:배열 |문자열 )?(",
            argument!(),
            r") ?(?:배열)?의 (?:행의 |세로 )?(?:길이|크기)"
        ),
        "len($1)",
    ),
    (
        concat!(r"^(?:배열 |문자열 )?(", argument!(), r") ?[은는] 길이가? "),
        "len($1)는 ",
    ),
    (
        concat!(
            r"^(.*?) ?[은는] ",
            amount!(),
            r" ?개? ?이상,? ",
            amount!(),
            r" ?개? ?이하(?:[인의] (?:자연수|정수|문자열|(?:정수 |문자열 )?배열|수))?(?:입니다|이다)$"
        ),
        "$2 <= $1 <= $3",
    ),
    (
        concat!(
            r"^(.*?) ?[은는] ",
            amount!(),
            r" ?이하[인의] (?:자연수|양의 정수)(?:입니다|이다)$"
        ),
        "1 <= $1 <= $2",
    ),
    (
        r"^(.*?) ?[은는] (?:자연수|양의 정수)(?:입니다|이다)$",
        "1 <= $1",
    ),
    (
        r"^(len\(.*?\)) ?[은는] (\d+)(?:인 [가-힣 ]+)?입니다$",
        "$1 == $2",
    ),
    (
        r"^(.*?) ?[은는] (?:모두 )?정수(?:입니다|이다)$",
        "$1 is an integer",
    ),
    (
        r"^(?:문자열 )?(.*?) ?[은는] (?:모두 )?(.*?)(?:으로|로)만? (?:이루어|구성)[가-힣 ]*$",
        "$1 consists of $2",
    ),
    (
        r"^(.*?) ?(?:에는|에|[은는]) (?:중복된|중복되는|중복|서로 중복)[가-힣 ]*(?:없|않)[가-힣]*$",
        "$1 is distinct",
    ),
    (r"^(.*?) ?[은는] (?:모두 )?서로 다릅니다$", "$1 is distinct"),
    (
        r"^(.*?) ?[은는] 오름차순으로 정렬[가-힣 ]*$",
        "$1 is sorted",
    ),
    (
        r"^(.*?) ?[은는] (.*(?: 또는 | 혹은 | ?와 |, ).*?) ?(?:둘 )?(?:중 하나)?입니다$",
        "$1 is either $2",
    ),
    (r"(?:영어|영문|영문자|알파벳) ?(?:알파벳 )?([대소])", "$1"),
    (r"대소문자|알파벳|영문자", " letters "),
    (r"소문자", " lowercase "),
    (r"대문자", " uppercase "),
    (r"숫자", " digits "),
    (r"공백(?: ?문자)?", " spaces "),
    (r" ?(?:와|과|및|또는|혹은|그리고)(?: |$)", ", "),
    // What counts the nodes of a tree or a list.
    (
        r"(?i)^the (?:total )?number of (?:the )?nodes (?:in|of) (?:the |each |both (?:the )?)?(?:given )?(?:binary |linked[ -]|original )?(?:trees?|lists?|BST)\b",
        "len(Node)",
    ),
    (
        r"(?i)^the number of nodes (?:in|of) (?:the )?(\w+)(?: tree)? (is|are)",
        "len($1) $2",
    ),
    (
        r"(?i)\bnode\.(?:val|value)\b|^(?:each node's value|the values? of (?:each|the) nodes?(?: (?:in|of) the tree)?)",
        "Node.val",
    ),
    (
        concat!(
            r"(?i)^the length of (?:the (?:string|array) )?(",
            argument!(),
            ") is"
        ),
        "len($1) is",
    ),
    (
        concat!(
            r"(?i)^the sum of (?:all )?(?:the )?(?:elements of )?(",
            argument!(),
            r"|len\([\w\[\]]+\))(?: over all \w+)? "
        ),
        "sum($1) ",
    ),
    (
        r"^(\S+) (?:is|are) (?:an integer )?(?:in (?:the )?range(?: of)?|between) \[(.*?), ?([^,]*)\](?:,? \(?inclusive\)?)?$",
        "$2 <= $1 <= $3",
    ),
    (
        concat!(
            r"^(\S+) (?:is|are) between ",
            amount!(),
            " and ",
            amount!(),
            r"(?:,? \(?inclusive\)?)?$"
        ),
        "$2 <= $1 <= $3",
    ),
    (
        concat!(
            r"^(\S+) (?:is at most|does not exceed|is less than or equal to) ",
            amount!(),
            "$"
        ),
        "$1 <= $2",
    ),
    (r"^(len\(\S+\)) is (?:equal to )?(\w+)$", "$1 == $2"),
    (
        r"^(\S+) is (?:an )?even(?: integer| number)?$",
        "$1 % 2 == 0",
    ),
    (
        r"^(\S+) is (?:an )?odd(?: integer| number)?$",
        "$1 % 2 == 1",
    ),
    (
        r"^(\S+) is (?:divisible by|a multiple of) (\S+)$",
        "$1 % $2 == 0",
    ),
    (r"^(\S+) is (-?\d+|[\x{f0000}-\x{f00ff}])$", "$1 == $2"),
    (
        r"^(\S+) and (\S+) (?:are not equal|are different)$",
        "$1 != $2",
    ),
    (
        r"^(\S+) and (\S+) (?:have|are of) the same length$",
        "len($1) == len($2)",
    ),
    (
        r",? for (?:all|each|every|any) (?:valid )?(?:[ij]|\w+\[[ij]\]|0 <= [ij] <=? [^,]*)$|,? for 0 <= [ij] <=? [^,]*$",
        "",
    ),
]);

/// A sentence whose quotes are each one private character.
pub struct Wording {
    pub text: String,
    pub quotes: Vec<String>,
}

impl Wording {
    /// `powers` hears of each number that is read as one, if the page has lost its superscripts.
    pub fn of(sentence: &str, names: &[&str], powers: Option<&mut Vec<String>>) -> Wording {
        let masked = |word: &Captures| {
            if names.contains(&&word[0])
                || word[0]
                    .rsplit('_')
                    .next()
                    .is_some_and(|last| last.len() > 2)
            {
                word[0].replace('_', MASK)
            } else {
                word[0].to_owned()
            }
        };
        let mut plain = notation::plain(&SHIELDS.apply(&NAME.replace_all(sentence, masked)));
        if let Some(powers) = powers {
            plain.text = notation::with_powers(
                &plain.text,
                &|number| number.starts_with("10") || number == "231",
                powers,
            );
        }
        let unescaped = |quote: String| {
            Value::parse(&format!("\"{quote}\""))
                .and_then(|own| Some(own.text()?.to_owned()))
                .unwrap_or(quote)
        };
        Wording {
            text: RULES.apply(&plain.text),
            quotes: plain.quotes.into_iter().map(unescaped).collect(),
        }
    }

    pub fn quote(&self, letter: char) -> Option<&str> {
        Some(
            self.quotes
                .get((letter as usize).checked_sub(FIRST_QUOTE as usize)?)?,
        )
    }

    /// A part of it, with its quotes written out.
    pub fn spelt(&self, text: &str) -> String {
        let letter = |letter: char| {
            self.quote(letter)
                .map_or(letter.into(), |quote| Value::Text(quote.into()).to_string())
        };
        text.chars().map(letter).collect()
    }
}
