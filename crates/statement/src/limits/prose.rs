//! Bounds, alphabets and promises that a statement puts in words, in English or Korean.

use regex_lite::Regex;

use super::{Alphabet, Limits, Promise, Subject, formula};
use crate::expr::{Comparison, Expr, Relation};
use crate::pattern;

const VALUE: &str = r"(-?\b(?:\d+(?:\.\d+)?|[A-Zb-z])(?:\s*[-+*^/]\s*(?:\(-?\w+\)|\w+))*)";
const NAME: &str =
    r"(?:sum\([^()]*\)|\|[\w\[\]]+\||\b(?:[A-Za-z](?:_\w{1,2}|\[[\w,]+\]|[i1-9])|[A-Zb-z]\b))";

/// Each `@` is a value, and each sign says how it bounds the subject. Longer phrases come first.
const BOUNDS: [(&str, &[&str]); 11] = [
    (
        r"(?:between|from) @ (?:and|to|through) @|range (?:of )?\[@, ?@\]|@\s*(?:~|부터|에서|과|와)\s*@\s*(?:까지|사이)|@\s*~\s*@",
        &[">=", "<="],
    ),
    (
        r"(?:not|never|n't) (?:be )?(?:exceed(?:s|ing)?|(?:more|greater|larger|longer) than) @|no (?:more|greater|larger|longer) than @|(?:at most|up to|(?:less|smaller) than or equal to) @",
        &["<="],
    ),
    (
        r"(?:not|no) (?:be )?(?:less|smaller|fewer|shorter) than @|(?:at least|(?:greater|larger) than or equal to) @",
        &[">="],
    ),
    (r"(?:less|smaller|fewer) than @", &["<"]),
    (r"(?:greater|larger|more) than @", &[">"]),
    (
        r"@\s*(?:자|글자|개)?\s*(?:이하|이내|보다\s*작거나\s*같|보다\s*같거나\s*작|보다\s*크지\s*않|[을를]?\s*(?:넘지|초과하지)\s*않)|최대\s*@",
        &["<="],
    ),
    (
        r"@\s*(?:자|글자|개)?\s*(?:이상|보다\s*크거나\s*같|보다\s*같거나\s*크|보다\s*작지\s*않)|(?:최소|적어도)\s*@",
        &[">="],
    ),
    (r"@\s*(?:미만|보다\s*작)", &["<"]),
    (r"@\s*(?:초과|보다\s*[크큰])", &[">"]),
    (r"(?i:non-?negative)|음이\s*아닌", &[">=0"]),
    (r"(?i:positive|natural number)|자연수|양의\s*정수", &[">0"]),
];

const PROMISES: [(&str, Promise); 10] = [
    (
        r"distinct|different|unique|permutation|서로\s*다|모두\s*다르|중복|순열",
        Promise::Distinct,
    ),
    (
        r"sorted|increasing|decreasing|[ae]scending|오름차순|내림차순|정렬",
        Promise::Sorted,
    ),
    (r"\btree\b|트리", Promise::Tree),
    (r"connected|연결", Promise::Connected),
    (
        r"simple|self.?loops?|multi(ple)?.?edges|단순|중복\s*간선",
        Promise::Simple,
    ),
    (r"\bis even\b|\beven (integer|number)|짝수", Promise::Even),
    (r"\bodd\b|홀수", Promise::Odd),
    (
        r"exactly (one|once)|only one|정확히\s*(하나|한|1)|하나만|한\s*개만|유일",
        Promise::ExactlyOne,
    ),
    (
        r"balanced|(regular|correct|valid) (bracket|parenthes)|올바른\s*괄호",
        Promise::Balanced,
    ),
    (r"symmetric|대칭", Promise::Symmetric),
];

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";

pub struct Prose {
    bounds: Vec<(Regex, &'static [&'static str])>,
    promises: Vec<(Regex, Promise)>,
    names: Regex,
    sentence: Regex,
    denial: Regex,
    quoted: Regex,
    idle: Regex,
    beyond: Regex,
}

impl Prose {
    pub fn new() -> Prose {
        Prose {
            bounds: BOUNDS
                .iter()
                .map(|&(phrase, signs)| (pattern(&phrase.replace('@', VALUE)), signs))
                .collect(),
            promises: PROMISES
                .iter()
                .map(|&(words, promise)| (pattern(words), promise))
                .collect(),
            names: pattern(&format!(r"{NAME}(?:\s*(?:,|and |과|와)\s*{NAME})*")),
            sentence: pattern(r"\.(?:\s|$)|;"),
            denial: pattern(
                r"not necessar|not guaranteed|\b(may|can|might) (not|be|contain|have)|(일|될|을|질)\s*수도?\s*있|보장되지",
            ),
            idle: pattern(concat!(
                r"(?i)^\D*(\blines?\b\D*(contains?|follows?)|줄\D*주어진다)\D*$|",
                r"^\W*(constraints?|limits?|input|제한|제약)( ?(사항|조건))?\W*$|^\W*(입력|all\D* (values|numbers)\D* are integers|\D*모든\D* 정수이?다)\W*$",
            )),
            beyond: pattern(
                r"(?i)gcd|lcm|prime|multiple of|divis|divide|power of|square|palindrom|소수(이|다|인|여|만)|서로소|배수|약수|나누어\s*떨|제곱|팰린드롬",
            ),
            quoted: pattern(r#"['"‘“]([!-~])['"’”]"#),
        }
    }

    pub fn read(&self, text: &str, line: usize, limits: &mut Limits) {
        for sentence in self.sentence.split(text) {
            self.read_bounds(sentence, line, limits);
            let lower = sentence.to_lowercase();
            let made = self
                .promises
                .iter()
                .filter(|(words, _)| words.is_match(&lower));
            limits
                .promises
                .extend(made.map(|&(_, promise)| (line, promise, !self.denial.is_match(&lower))));
        }
        limits.idle.extend(self.idle.is_match(text).then_some(line));
        limits
            .garbled
            .extend(self.beyond.is_match(text).then_some(line));
        let letters = self.alphabet(text);
        limits
            .alphabets
            .extend((!letters.is_empty()).then_some(Alphabet { line, letters }));
    }

    fn read_bounds(&self, sentence: &str, line: usize, limits: &mut Limits) {
        let (mut rest, mut phrases) = (sentence.to_owned(), Vec::new());
        for (phrase, signs) in &self.bounds {
            for found in phrase.captures_iter(&rest.clone()) {
                let (whole, mut values) = (
                    found.get(0).map_or(0..0, |whole| whole.range()),
                    found.iter().skip(1).flatten(),
                );
                for sign in signs.iter() {
                    let (sign, value) = sign.strip_suffix('0').map_or_else(
                        || (*sign, values.next().map_or("", |value| value.as_str())),
                        |sign| (sign, "0"),
                    );
                    phrases.push((whole.start, sign, value.to_owned()));
                }
                rest.replace_range(whole.clone(), &"#".repeat(whole.len()));
            }
        }
        let names = Vec::from_iter(self.names.find_iter(&rest));
        let has_magnitude = phrases.iter().any(|(.., value)| value != "0");
        let is_size = [
            "길이",
            "글자",
            "절댓값",
            "절대값",
            "length",
            "characters",
            "letters",
            "absolute",
        ]
        .iter()
        .any(|word| sentence.contains(word));
        let mut described = None;
        for (at, sign, value) in phrases {
            let subjects = match names
                .iter()
                .rfind(|name| name.start() < at)
                .or(names.first())
            {
                Some(name) if is_size && !rest.contains('|') && name.len() == 1 => {
                    formula::operand(&format!("|{}|", name.as_str()), limits)
                }
                Some(name) => formula::operand(name.as_str(), limits),
                None if has_magnitude => {
                    described = described.or_else(|| {
                        limits.subject(Subject {
                            is_size,
                            ..Subject::default()
                        })
                    });
                    described.map(|id| vec![Expr::Variable(id)])
                }
                None => None,
            };
            let value = formula::operand(&value, limits).and_then(|mut values| values.pop());
            let relation = if sign.ends_with('=') {
                Relation::AtMost
            } else {
                Relation::Below
            };
            for (subject, value) in subjects
                .into_iter()
                .flatten()
                .zip(value.iter().cycle().cloned())
            {
                let (left, right) = if sign.starts_with('<') {
                    (subject, value)
                } else {
                    (value, subject)
                };
                limits
                    .comparisons
                    .push((line, Comparison::new(left, relation, right)));
            }
        }
    }

    fn alphabet(&self, text: &str) -> String {
        let lower = text.to_lowercase().replace(['-', ' '], "");
        let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let (small, capital) = (
            has(&["lowercase", "소문자", "smallletters"]),
            has(&["uppercase", "대문자", "대소문자", "capitalletters"]),
        );
        let both = !small && !capital && has(&["englishletters", "latinletters", "알파벳"]);
        let mut letters = String::from_iter(
            self.quoted
                .captures_iter(text)
                .map(|found| found[1].to_owned()),
        );
        letters.extend((small || both).then_some(LOWER));
        letters.extend((capital || both).then(|| LOWER.to_uppercase()));
        letters.extend(
            (has(&["digits", "숫자"]) && (!letters.is_empty() || has(&["consist", "이루어"])))
                .then_some("0123456789"),
        );
        letters.extend(
            (has(&["spaces", "공백"])
                && !has(&["separat", "구분", "사이", "without", "nospaces", "없"])
                && (small || capital || both))
                .then_some(" "),
        );
        letters
    }
}
