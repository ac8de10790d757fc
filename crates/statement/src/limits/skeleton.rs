//! A sentence as its words, with a capital letter for each formula and each phrase that was read.
//!
//! | | stands for | | stands for |
//! |---|---|---|---|
//! | `N` | names, as one list | `F` | a claim |
//! | `V` | another value | `P` | a claim that lacks its subject |
//! | `Q` | a quoted text | `G` | a condition, such as the kind of a query |
//! | `E` | an alphabet | `Z` | a measure that lacks its subject, such as a length |
//! | `L` | a line, or a number of lines | `C` | a number of values |
//! | `R` | each of the lines just named | `T` | each test of the file |

use std::sync::LazyLock;

use regex_lite::Regex;

use super::formula::{DESCRIBED, Parser};
use super::notation::Plain;
use super::phrases::{PHRASES, Phrase};
use super::term::{Head, Term};
use crate::pattern::{Listed, Pattern, Rewriting};

/// A longer sentence is none that a person wrote.
const MOST_TOKENS: usize = 400;

static BETWEEN_SIGNS: Pattern = Pattern::new(
    r"([\w^*.-]+) ?(<=?) ?((?:[a-z ]+ [a-z]{2,}|[^\x00-\x7f∑⟨\x{f0000}-\x{fffff}])[^<>=()0-9]*?) ?(<=?)",
);
static SPELLING: Rewriting = Rewriting::new(&[
    (r"(\b[01]|[\x{f0000}-\x{fffff}])'?s\b", "$1"),
    (r"n't\b", " not"),
    (r"\bi\. ?e\.,?", ""),
    (r"['’]s\b", ""),
]);
static INDEX_WORD: Pattern = Pattern::new(r"\b([i-k]) ?(?:-? ?th\b|번|番)");

/// A phrase begins and ends with a word, and any of its spaces may be missing.
static PATTERNS: LazyLock<Vec<Listed>> = LazyLock::new(|| {
    let pattern = |phrase: &Phrase| {
        let source = phrase
            .0
            .replace(' ', r"\x20?")
            .replace('X', "[NV]")
            .replace('(', "(?:");
        let source = source.replace('«', "(").replace(['»', '›'], ")");
        let named = |(nth, part)| {
            if nth == 0 {
                String::from(part)
            } else {
                format!("(?<after{nth}>{part}")
            }
        };
        let source = String::from_iter(source.split('‹').enumerate().map(named));
        Listed::new(&format!(r"(?:{source})\b{{end-half}}"))
    };
    PHRASES.iter().map(pattern).collect()
});

pub struct Skeleton {
    /// With single spaces between its tokens.
    pub text: String,
    /// One for each capital letter.
    terms: Vec<Term>,
}

pub enum Token<'a> {
    Word(&'a str),
    Item(char, &'a Term),
}

fn capitals(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_uppercase).count()
}

impl Skeleton {
    /// `fields` are names that stand for values even where they also index another.
    pub fn of(plain: &Plain, fields: &[&str]) -> Option<Skeleton> {
        let text = BETWEEN_SIGNS.replace_all(&plain.text, format!("$3 is $1 $2 {DESCRIBED} $4"));
        let mut skeleton = Skeleton::lexed(&SPELLING.apply(&text), &plain.quotes, fields)?;
        for (pattern, phrase) in PATTERNS.iter().zip(PHRASES) {
            if let Some(pattern) = pattern.for_text(&skeleton.text) {
                skeleton.reduce(pattern, phrase);
            }
        }
        Some(skeleton)
    }

    fn lexed(text: &str, quotes: &[String], fields: &[&str]) -> Option<Skeleton> {
        let (mut parser, mut tokens, mut terms) =
            (Parser::new(text, quotes), Vec::new(), Vec::new());
        while let Some(first) = parser.rest.trim_start().chars().next() {
            parser.rest = parser.rest.trim_start();
            let before = text[..text.len() - parser.rest.len()].chars().next_back();
            let is_hyphen =
                first == '-' && before.is_some_and(|letter| letter.is_ascii_alphanumeric());
            let claim = (!is_hyphen).then(|| parser.claim()).flatten();
            let found = match claim {
                Some(claim) => Some((if claim.has(&Head::It) { "P" } else { "F" }, claim)),
                None if is_hyphen => None,
                None => parser.value().map(classified),
            };
            tokens.push(match found {
                Some((kind, term)) => {
                    terms.push(term);
                    kind.to_owned()
                }
                None if parser.take("...") => "...".into(),
                None => word(&mut parser, first),
            });
            (tokens.len() <= MOST_TOKENS).then_some(())?;
        }
        let indices = terms
            .iter()
            .flat_map(Term::subjects)
            .flat_map(|name| &name.parts)
            .filter(|index| index.head != Head::Run || index.parts[0].letter().is_some());
        let mut indices = Vec::from_iter(
            indices
                .flat_map(Term::subjects)
                .filter_map(Term::letter)
                .map(String::from),
        );
        indices.retain(|letter| {
            letter.trim_end_matches('\'').len() == 1
                && !letter.contains(|own: char| own.is_uppercase() || "nm".contains(own))
        });
        indices.extend(
            INDEX_WORD
                .captures_iter(text)
                .map(|found| found[1].to_owned()),
        );
        indices.retain(|letter| !fields.contains(&&**letter));
        for term in terms
            .iter_mut()
            .filter(|term| matches!(term.head, Head::All | Head::Any))
        {
            let claims = term.clone().conjuncts();
            let uses = Vec::from_iter(claims.iter().map(|claim| uses_its_index(claim, &indices)));
            // All of `1 <= i <= N` is the range of an index, but only a part of `0 <= P_i < i`.
            let is_a_range = uses.contains(&Some(false)) && !uses.contains(&Some(true));
            let kept = claims
                .into_iter()
                .zip(uses)
                .filter(|(_, uses)| !is_a_range && *uses != Some(false));
            *term = Head::All.of(kept.map(|(claim, _)| claim));
        }
        Some(Skeleton {
            text: tokens.join(" "),
            terms,
        })
    }

    fn reduce(&mut self, pattern: &Regex, &(_, kind, meaning): &Phrase) {
        let mut from = 0;
        while let Some(found) = pattern.captures_at(&self.text, from) {
            let whole = found.get(0).expect("a match has its group 0");
            let (mut own, mut kept) = (whole.range(), "");
            let groups = found.iter().zip(pattern.capture_names()).skip(1);
            for (group, is_after) in
                groups.filter_map(|(group, name)| Some((group?, name.is_some())))
            {
                match is_after {
                    true => own.end = group.start(),
                    false if group.start() == whole.start() => own.start = group.end(),
                    false => kept = group.as_str(),
                }
            }
            let start = capitals(&self.text[..own.start]);
            let items = start..start + capitals(&self.text[own.clone()]);
            let is_a_phrase = !own.is_empty()
                && capitals(kept) == 0
                && !is_within_a_word(&self.text, whole.start());
            let Some(term) = is_a_phrase
                .then(|| meaning(&self.terms[items.clone()]))
                .flatten()
            else {
                match self.text[whole.start()..].char_indices().nth(1) {
                    Some((next, _)) => from = whole.start() + next,
                    None => return,
                }
                continue;
            };
            self.terms.splice(items, (kind != ' ').then_some(term));
            let tidy = |text: String| Vec::from_iter(text.split_whitespace()).join(" ");
            let before = tidy(format!("{} {kept} {kind}", &self.text[..own.start]));
            from = before.len();
            self.text = tidy(format!("{before} {}", &self.text[own.end..]));
        }
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        let mut terms = self.terms.iter();
        let token = |word| match capitals(word) {
            0 => Some(Token::Word(word)),
            _ => Some(Token::Item(word.chars().next()?, terms.next()?)),
        };
        self.text.split_whitespace().filter_map(token).collect()
    }
}

fn classified(value: Term) -> (&'static str, Term) {
    let is_name = |term: &Term| term.is_subject() || matches!(term.head, Head::Size | Head::Sum);
    match &value.head {
        Head::Text(_) => ("Q", value),
        _ if is_name(&value) || value.head == Head::Tuple && value.parts.iter().all(is_name) => {
            ("N", value)
        }
        _ => ("V", value),
    }
}

/// A run of letters of one script, or else one mark.
fn word(parser: &mut Parser, first: char) -> String {
    let is_alike = |letter: char| letter.is_alphabetic() && letter.is_ascii() == first.is_ascii();
    let mut word = parser.take_while(is_alike).to_lowercase();
    if word.is_empty() {
        parser.rest = &parser.rest[first.len_utf8()..];
        word.push(first);
    }
    word.retain(|letter| !letter.is_ascii_uppercase());
    word
}

/// `None` if no index stands by itself in it. Otherwise, whether a name in it has that index.
fn uses_its_index(claim: &Term, indices: &[String]) -> Option<bool> {
    let subjects = claim.subjects();
    let is_index = |name: &&&Term| indices.iter().any(|index| name.letter() == Some(index));
    let index = subjects.iter().find(is_index)?;
    Some(
        subjects
            .iter()
            .flat_map(|name| &name.parts)
            .any(|part| part.has(&index.head)),
    )
}

/// Whether a phrase that starts here would start within a word. Japanese has no spaces to tell by.
fn is_within_a_word(text: &str, at: usize) -> bool {
    let is_in_word = |letter: char| letter.is_ascii_alphabetic() || ('가'..='힣').contains(&letter);
    text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word)
}
