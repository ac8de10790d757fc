//! Bounds, alphabets and promises that a statement puts in words, in English or Korean.

use std::sync::LazyLock;

use itertools::iproduct;
use regex::Regex;

use super::{Alphabet, Limits, Promise, formula};
use crate::expr::{Comparison, Relation};
use crate::pattern::{Pattern, compiled};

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

static BOUND_PHRASES: LazyLock<[Regex; BOUNDS.len()]> =
    LazyLock::new(|| BOUNDS.map(|(phrase, _)| compiled(&phrase.replace('@', VALUE))));
static PROMISE_PHRASES: LazyLock<[Regex; PROMISES.len()]> =
    LazyLock::new(|| PROMISES.map(|(words, _)| compiled(words)));
static NAMES: LazyLock<Regex> =
    LazyLock::new(|| compiled(&format!(r"{NAME}(?:\s*(?:,|and |과|와)\s*{NAME})*")));
static SENTENCE_END: Pattern = Pattern::new(r"\.(?:\s|$)|;");
static SIZE: Pattern = Pattern::new("길이|글자|절댓값|절대값|length|characters|letters|absolute");
static QUOTED: Pattern = Pattern::new(r#"['"‘“]([!-~])['"’”]"#);
static DENIAL: Pattern = Pattern::new(
    r"not necessar|not guaranteed|\b(may|can|might) (not|be|contain|have)|(일|될|을|질)\s*수도?\s*있|보장되지",
);
static IDLE: Pattern = Pattern::new(concat!(
    r"(?i)^\D*(\blines?\b\D*(contains?|follows?)|줄\D*주어진다)\D*$|",
    r"^\W*(constraints?|limits?|input|제한|제약)( ?(사항|조건))?\W*$|^\W*(입력|all\D* (values|numbers)\D* are integers|\D*모든\D* 정수이?다)\W*$",
));
/// What no draft can keep.
static BEYOND: Pattern = Pattern::new(
    r"(?i)gcd|lcm|prime|multiple of|divis|divide|power of|square|palindrom|소수(이|다|인|여|만)|서로소|배수|약수|나누어\s*떨|제곱|팰린드롬",
);

pub fn read(text: &str, line: usize, limits: &mut Limits) {
    for sentence in SENTENCE_END.split(text) {
        read_bounds(sentence, line, limits);
        let lower = sentence.to_lowercase();
        for (words, (_, promise)) in PROMISE_PHRASES.iter().zip(PROMISES) {
            let said = || (line, promise, !DENIAL.is_match(&lower));
            limits.promises.extend(words.is_match(&lower).then(said));
        }
    }
    limits.idle.extend(IDLE.is_match(text).then_some(line));
    limits.garbled.extend(BEYOND.is_match(text).then_some(line));
    let letters = alphabet(text);
    if !letters.is_empty() {
        limits.alphabets.push(Alphabet { line, letters });
    }
}

fn read_bounds(sentence: &str, line: usize, limits: &mut Limits) {
    let (mut rest, mut phrases) = (sentence.to_owned(), Vec::new());
    for (phrase, (_, signs)) in BOUND_PHRASES.iter().zip(BOUNDS) {
        for found in phrase.captures_iter(&rest.clone()) {
            let whole = found.get_match().range();
            let mut values = found.iter().skip(1).flatten().map(|value| value.as_str());
            for &sign in signs {
                let (sign, value) = match sign.strip_suffix('0') {
                    Some(sign) => (sign, "0"),
                    None => (sign, values.next().unwrap_or_default()),
                };
                phrases.push((whole.start, sign, value.to_owned()));
            }
            rest.replace_range(whole.clone(), &"#".repeat(whole.len()));
        }
    }
    let names = Vec::from_iter(NAMES.find_iter(&rest));
    let has_magnitude = phrases.iter().any(|(.., value)| value != "0");
    let (is_size, mut described) = (SIZE.is_match(sentence), None);
    for (at, sign, value) in phrases {
        let name = names.iter().rfind(|name| name.start() < at);
        let subjects = match name.or(names.first()).map(|name| name.as_str()) {
            Some(name) if is_size && !rest.contains('|') && name.len() == 1 => {
                formula::operand(&format!("|{name}|"), limits)
            }
            Some(name) => formula::operand(name, limits),
            None if has_magnitude => {
                described = described.or_else(|| limits.described(is_size));
                Vec::from_iter(described.clone())
            }
            None => Vec::new(),
        };
        let relation = match sign.ends_with('=') {
            true => Relation::AtMost,
            false => Relation::Below,
        };
        for (subject, value) in iproduct!(subjects, formula::operand(&value, limits).pop()) {
            let bound = Comparison::new(subject, relation, value).turned_if(sign.starts_with('>'));
            limits.comparisons.push((line, bound));
        }
    }
}

fn alphabet(text: &str) -> String {
    let lower = text.to_lowercase().replace(['-', ' '], "");
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let small = has(&["lowercase", "소문자", "smallletters"]);
    let capital = has(&["uppercase", "대문자", "대소문자", "capitalletters"]);
    let both = !small && !capital && has(&["englishletters", "latinletters", "알파벳"]);
    let quoted = QUOTED.captures_iter(text);
    let mut letters = String::from_iter(quoted.map(|found| found[1].to_owned()));
    letters.extend(('a'..='z').filter(|_| small || both));
    letters.extend(('A'..='Z').filter(|_| capital || both));
    if has(&["digits", "숫자"]) && (!letters.is_empty() || has(&["consist", "이루어"])) {
        letters.extend('0'..='9');
    }
    let only_part = || has(&["separat", "구분", "사이", "without", "nospaces", "없"]);
    if (small || capital || both) && has(&["spaces", "공백"]) && !only_part() {
        letters.push(' ');
    }
    letters
}
