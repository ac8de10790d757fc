//! The grammar of formulas.
//!
//! ```text
//! chain   = list (sign list)+ | list "∈" set | sum "≡" sum "%" sum
//! list    = sum ("," (sum | "..."))*
//! sum     = ["-"] product (("+" | "-") (product | "..."))*
//! product = power (["*" | "/" | "%"] power)*
//! power   = atom ["^" ["-"] atom]
//! atom    = number | quote | name ("[" list "]")* | "|" sum "|" | "(" list ")"
//!         | "∑" product | ("min" | "max") "(" list ")"
//! ```

use super::chain::{self, Sign};
use super::notation::{FIRST_QUOTE, NAME_MARK};
use super::term::{Head, Term};
use crate::expr::{Expr, Operator, Relation};

/// Stands in a chain for words, as in `1 <= number of rooms <= 100`.
pub const DESCRIBED: &str = "¤";

const DEEPEST_BRACKET: usize = 8;
/// For one formula, with those that are read again after a false start.
const MOST_ATOMS: usize = 400;
const SIGNS: [(&str, Sign); 7] = [
    ("<=", (Relation::AtMost, false)),
    (">=", (Relation::AtMost, true)),
    ("!=", (Relation::Unequal, false)),
    ("==", (Relation::Equal, false)),
    ("<", (Relation::Below, false)),
    (">", (Relation::Below, true)),
    ("=", (Relation::Equal, false)),
];
/// Words that look like a letter with an index.
const SHORT_WORDS: [&str; 14] = [
    "an", "An", "in", "In", "on", "On", "am", "hi", "Hi", "ok", "OK", "km", "cm", "mm",
];
const PROSE: [&str; 12] = [
    "and", "or", "if", "If", "then", "is", "are", "that", "for", "where", "with", "to",
];

pub struct Parser<'a> {
    pub rest: &'a str,
    quotes: &'a [String],
    depth: usize,
    atoms: usize,
    /// Beside a sign any word is a name. In prose only a short or a marked one is.
    takes_any_word: bool,
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

impl<'a> Parser<'a> {
    pub fn new(rest: &'a str, quotes: &'a [String]) -> Self {
        Parser {
            rest,
            quotes,
            depth: 0,
            atoms: 0,
            takes_any_word: false,
        }
    }

    /// The claim of a chain that starts here.
    pub fn claim(&mut self) -> Option<Term> {
        self.rest
            .contains(['<', '>', '=', '∈', '≡'])
            .then_some(())?;
        (self.atoms, self.takes_any_word) = (0, true);
        self.attempt(Self::chain)
    }

    /// The value that starts here. `A_1, ..., A_N` is one.
    pub fn value(&mut self) -> Option<Term> {
        (self.atoms, self.takes_any_word) = (0, false);
        self.attempt(|parser| parser.run(&[",", "~", ""]))
            .or_else(|| self.attempt(Self::sum))
    }

    /// The same for a cell of a diagram, where no arithmetic stands outside an index.
    pub fn cell(&mut self) -> Option<Term> {
        (self.atoms, self.takes_any_word) = (0, true);
        self.attempt(Self::atom)
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(wanted);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn take_any(&mut self, wanted: &[&'static str]) -> Option<&'static str> {
        wanted.iter().copied().find(|text| self.take(text))
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let before = self.rest;
        self.rest = before.trim_start_matches(wanted);
        &before[..before.len() - self.rest.len()]
    }

    /// Undoes the step if it fails.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let rest = self.rest;
        step(self).or_else(|| {
            self.rest = rest;
            None
        })
    }

    fn sign(&mut self) -> Option<Sign> {
        Some(SIGNS.iter().find(|(sign, _)| self.take(sign))?.1)
    }

    fn chain(&mut self) -> Option<Term> {
        let first = self
            .attempt(|parser| parser.names(true))
            .or_else(|| Some(vec![self.sum()?]))?;
        if self.take("∈") {
            return self.membership(first);
        } else if self.take("≡") {
            let remainder = self.atom()?;
            let modulus = self
                .take_any(&["%", "(%", "( %"])
                .and_then(|_| self.power())?;
            self.take(")");
            return Some(
                first[0]
                    .clone()
                    .join(Operator::Remainder, modulus)
                    .equals(remainder),
            );
        }
        // In `1 <= u, v <= N` the comma joins names, and in `K <= N, M <= 5` it joins chains.
        let may_list = !first[0].is_subject();
        let (mut terms, mut signs) = (vec![Some(first)], Vec::new());
        while let Some((sign, term)) =
            self.attempt(|parser| parser.link(may_list && signs.is_empty()))
        {
            signs.push(sign);
            terms.push(term);
        }
        if let ([(Relation::Equal, _)], [Some(names), Some(first)]) = (&signs[..], &terms[..])
            && let Some(values) = self.attempt(|parser| parser.alternatives(&first[0]))
        {
            return Some(Head::All.of(names.iter().map(|name| chain::one_of(name, &values))));
        }
        chain::claim(terms, &signs)
    }

    /// A sign and the terms after it, or none for dots.
    fn link(&mut self, may_list: bool) -> Option<(Sign, Option<Vec<Term>>)> {
        let sign = self.sign()?;
        if self.take("...") {
            return Some((sign, None));
        }
        let listed = self.attempt(|parser| {
            let names = parser.names(false).filter(|_| may_list)?;
            let rest = parser.rest.trim_start();
            (rest.is_empty() || rest.starts_with(['<', '>', ')'])).then_some(names)
        });
        Some((sign, Some(listed.or_else(|| Some(vec![self.sum()?]))?)))
    }

    /// The rest of `T = 1, 2, 3`.
    fn alternatives(&mut self, first: &Term) -> Option<Vec<Term>> {
        let mut values = vec![first.clone()];
        while let Some(next) = self.attempt(|parser| {
            parser.take(",").then_some(())?;
            let is_run = parser.take("...") && parser.take(",");
            let value = parser
                .sum()
                .filter(|value| is_run || value.constant().is_some())?;
            parser
                .attempt(Self::sign)
                .is_none()
                .then_some((is_run, value))
        }) {
            match next {
                (true, last) => values = vec![Head::Run.of([first.clone(), last])],
                (false, value) => values.push(value),
            }
        }
        (first.constant().is_some() && values != [first.clone()]).then_some(values)
    }

    fn membership(&mut self, names: Vec<Term>) -> Option<Term> {
        let is_interval = self.take_any(&["[", "⟨"])? == "[";
        let mut values = self.list()?;
        self.take_any(&["]", "⟩"])?;
        if is_interval {
            values = vec![Head::Run.of(<[Term; 2]>::try_from(values).ok()?)];
        }
        Some(Head::All.of(names.iter().map(|name| chain::one_of(name, &values))))
    }

    /// Subjects with commas between them. A list that opens a chain may follow any word.
    fn names(&mut self, must_be_short: bool) -> Option<Vec<Term>> {
        let name = |parser: &mut Self| {
            let any = std::mem::replace(&mut parser.takes_any_word, !must_be_short);
            let name = parser
                .attempt(|parser| parser.run(&[","]))
                .or_else(|| parser.sum());
            parser.takes_any_word = any;
            name.filter(|name| name.is_subject() || name.head == Head::Size)
        };
        let mut names = vec![name(self)?];
        while let Some(next) = self.attempt(|parser| parser.take(",").then(|| name(parser))?) {
            names.push(next);
        }
        Some(names)
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let item = |parser: &mut Self| {
            parser
                .attempt(|parser| parser.run(&[","]))
                .or_else(|| parser.sum())
        };
        let mut terms = vec![item(self)?];
        while self.take(",") {
            terms.push(item(self)?);
        }
        Some(terms)
    }

    /// `1, 2, ..., N` or `A_1, ..., A_N`, with one of these between the items.
    fn run(&mut self, between: &[&'static str]) -> Option<Term> {
        self.rest.contains(['.', '~']).then_some(())?;
        let first = self
            .atom()
            .filter(|first| first.constant().is_some() || !first.parts.is_empty())?;
        let mark = self.take_any(between)?;
        while mark != "~" && !self.take("...") {
            let is_alike =
                |next: &Term| next.base() == first.base() && next.parts.len() == first.parts.len();
            self.atom().filter(is_alike)?;
            self.take(mark);
        }
        self.take(mark);
        self.take("and ");
        match first.base() {
            Some(base) => chain::spanning(&first, &self.last_of(base)?),
            None if first.constant().is_some() && mark != "~" => {
                Some(Head::Run.of([first, self.sum()?]))
            }
            None => None,
        }
    }

    /// Where the indices were lost in copying, the last of a run reads `an` or `an-1`.
    fn last_of(&mut self, base: &str) -> Option<Term> {
        let flattened = self.attempt(|parser| {
            (parser.take(base) && parser.rest.starts_with(char::is_alphanumeric))
                .then(|| parser.sum())?
        });
        flattened
            .map(|index| Head::Name(base.into()).of([index]))
            .or_else(|| self.atom())
    }

    fn signed(&mut self, operand: fn(&mut Self) -> Option<Term>) -> Option<Term> {
        if !self.take("-") {
            return operand(self);
        }
        let operand = operand(self)?;
        Some(match operand.head {
            Head::Number(number) => Head::Number(number.negated()).alone(),
            _ => Term::integer(0).join(Operator::Subtract, operand),
        })
    }

    fn sum(&mut self) -> Option<Term> {
        let first = self.signed(Self::product)?;
        let mut sum = first.clone();
        loop {
            let whole = self.attempt(|parser| {
                (parser.take("+") && parser.take("...") && parser.take("+")).then_some(())?;
                let last = first
                    .base()
                    .map_or_else(|| None, |base| parser.last_of(base));
                chain::spanning(&first, &last.or_else(|| parser.atom())?)
            });
            if let Some(column) = whole {
                sum = Head::Sum.of([column]);
                continue;
            }
            match self.attempt(|parser| Some((parser.take_any(&["+", "-"])?, parser.product()?))) {
                Some((sign, term)) => sum = sum.join(Operator::named(sign)?, term),
                None => return Some(sum),
            }
        }
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        while let Some((sign, factor)) = self.attempt(|parser| {
            let is_operand = |letter: char| "($".contains(letter) || letter.is_ascii_alphabetic();
            let is_spaced = parser.takes_any_word && parser.rest.starts_with(" (");
            let implied = (parser.rest.starts_with(is_operand) || is_spaced).then_some("*");
            let sign = implied.or_else(|| parser.take_any(&["*", "/", "%"]))?;
            // In `N(1 <= N)` and `N(N+1)` only what follows tells a remark from a factor.
            Some((
                sign,
                parser.power().filter(|factor| {
                    factor.head != Head::Tuple
                        && (!is_spaced || matches!(factor.head, Head::Arithmetic(_)))
                })?,
            ))
        }) {
            // A number like 2.5*10^5 is whole, and must stay so.
            let is_fraction =
                matches!(&product.head, Head::Number(Expr::Number(text)) if text.contains('.'));
            product = product.join(Operator::named(sign)?, factor);
            if let Some(value) = product
                .constant()
                .filter(|value| is_fraction && value.is_finite())
            {
                let value = if value.abs() >= 1000.0 {
                    value.round()
                } else {
                    value
                };
                product = Head::Number(Expr::number(value)).alone();
            }
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.atom()?;
        if !self.take("^") {
            return Some(base);
        }
        let exponent = self.signed(Self::atom)?;
        let (size, power) = (exponent.constant(), base.join(Operator::Power, exponent));
        match size {
            Some(..0.0) => Some(
                Head::Number(Expr::number(
                    power.constant().filter(|value| value.is_finite())?,
                ))
                .alone(),
            ),
            Some(100_001.0..) => None,
            _ => Some(power),
        }
    }

    fn within<T>(
        &mut self,
        inner: fn(&mut Self) -> Option<T>,
        closing: &[&'static str],
    ) -> Option<T> {
        self.depth += 1;
        let inner = (self.depth < DEEPEST_BRACKET).then(|| inner(self));
        self.depth -= 1;
        inner?.filter(|_| self.take_any(closing).is_some())
    }

    fn atom(&mut self) -> Option<Term> {
        self.atoms += 1;
        self.rest = self.rest.trim_start();
        let first = self
            .rest
            .chars()
            .next()
            .filter(|_| self.atoms <= MOST_ATOMS)?;
        let quote = (first as usize).checked_sub(FIRST_QUOTE as usize);
        if let Some(quote) = quote.and_then(|nth| self.quotes.get(nth)) {
            self.rest = &self.rest[first.len_utf8()..];
            return Some(Head::Text(quote.clone()).alone());
        }
        if let Some(function) = self.attempt(|parser| {
            parser
                .take_any(&["min", "max"])
                .filter(|_| parser.take_any(&["(", "⟨"]).is_some())
        }) {
            let head = if function == "min" {
                Head::Least
            } else {
                Head::Greatest
            };
            return Some(head.of(self.within(Self::list, &[")", "⟩"])?));
        }
        match self.take_any(&["(", "|", "∑", DESCRIBED]) {
            Some(DESCRIBED) => Some(Head::It.alone()),
            Some("(") => match self.within(Self::list, &[")"])? {
                mut inner if inner.len() == 1 => inner.pop(),
                inner => Some(Head::Tuple.of(inner)),
            },
            Some("|") => Some(Head::Size.of([self.within(Self::sum, &["|"])?])),
            Some(_) => match self.within(Self::product, &[""])? {
                inner if inner.head == Head::Sum => Some(inner),
                inner => Some(Head::Sum.of([inner])),
            },
            None if is_digit(first) => Some(self.number()),
            None => self.name(),
        }
    }

    fn number(&mut self) -> Term {
        let whole = self.take_while(is_digit).trim_start_matches('0');
        let mut text = String::from(if whole.is_empty() { "0" } else { whole });
        let after_point = self.rest.strip_prefix('.');
        if let Some(decimals) = after_point.filter(|rest| rest.starts_with(is_digit)) {
            self.rest = decimals;
            text.extend([".", self.take_while(is_digit)]);
        }
        Head::Number(Expr::number(text)).alone()
    }

    fn name(&mut self) -> Option<Term> {
        let is_marked = self.take(&NAME_MARK.to_string());
        let word = self.take_while(|letter| letter.is_ascii_alphabetic());
        let digits = self.take_while(is_digit);
        let (letter, tail) = word.split_at_checked(1)?;
        let has_index = self.rest.starts_with('[') || !digits.is_empty();
        let is_flattened = !is_marked
            && !has_index
            && ["i", "j", "k", "ij", "n"].contains(&tail)
            && !SHORT_WORDS.contains(&word);
        let next_word = self
            .rest
            .strip_prefix(' ')
            .unwrap_or_default()
            .split([' ', ','])
            .next()?;
        let is_article = ["a", "A", "I"].contains(&word)
            && next_word.len() > 1
            && next_word.starts_with(char::is_alphabetic)
            && next_word.is_ascii()
            && !PROSE.contains(&next_word)
            && (word == "a" || !next_word.ends_with('s'));
        let is_short = tail.is_empty() && !is_article
            || word.len() <= 3 && !word.contains(char::is_lowercase) && !is_article;
        let is_in_prose = PROSE.contains(&word)
            || next_word.starts_with(|letter: char| {
                letter.is_ascii_alphanumeric() || "-($".contains(letter)
            });
        (is_marked || has_index || is_flattened || is_short || self.takes_any_word && !is_in_prose)
            .then_some(())?;
        let (mut base, mut indices) = (word.to_owned(), Vec::new());
        if is_flattened {
            base = letter.into();
            indices.extend(tail.matches(char::is_alphabetic).map(Term::name));
            if let Some(rest) = self.rest.strip_prefix(",j").filter(|_| tail == "i") {
                self.rest = rest;
                indices.push(Term::name("j"));
            }
        }
        indices.extend((!digits.is_empty()).then(|| Head::Number(Expr::number(digits)).alone()));
        if let Some(rest) = self
            .rest
            .strip_prefix('\'')
            .filter(|rest| !rest.starts_with(char::is_alphabetic) || !rest.is_ascii())
        {
            (self.rest, base) = (rest, base + "'");
        }
        while self.rest.starts_with('[') {
            self.take("[");
            indices.extend(
                self.within(Self::list, &["]"])?
                    .into_iter()
                    .flat_map(letter_by_letter),
            );
        }
        Some(Head::Name(base).of(indices))
    }
}

/// The index of `a_{ij}` is two.
fn letter_by_letter(index: Term) -> Vec<Term> {
    match (index.base(), &index.parts[..]) {
        (Some(letters @ ("ij" | "ji" | "ii")), []) => {
            vec![Term::name(&letters[..1]), Term::name(&letters[1..])]
        }
        (Some("i"), [second]) => vec![Term::name("i"), second.clone()],
        _ => vec![index],
    }
}
