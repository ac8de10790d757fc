//! Finds the chains of comparisons in a line, such as `1 <= u, v <= N`.

use itertools::{Itertools, iproduct};

use super::{Limits, Promise, Subject};
use crate::expr::{Comparison, Expr, Operator, Relation};

const DEEPEST_BRACKET: usize = 12;
const MOST_OPERANDS: usize = 24;
const MOST_COMPARISONS: usize = 500;
const SIGNS: [(&str, Relation, bool); 7] = [
    ("<=", Relation::AtMost, false),
    (">=", Relation::AtMost, true),
    ("!=", Relation::Unequal, false),
    ("==", Relation::Equal, false),
    ("<", Relation::Below, false),
    (">", Relation::Below, true),
    ("=", Relation::Equal, false),
];

/// Takes the line's chains into the limits, and returns the words around them.
pub fn read(text: &str, line: usize, limits: &mut Limits) -> String {
    let (mut words, mut parser) = (String::new(), Parser::new(text, limits));
    while let Some(first) = parser.rest.chars().next() {
        if parser.attempt(|parser| parser.chain(line)).is_none() {
            let word = parser.take_while(is_in_name);
            words += word;
            if word.is_empty() {
                words.push(first);
                parser.rest = &parser.rest[first.len_utf8()..];
            }
        }
    }
    if words.replace("->", "").contains(['<', '>', '=']) {
        limits.garbled.push(line);
    }
    words
}

/// The whole text as the values of one operand. There are none if it is no operand.
pub fn operand(text: &str, limits: &mut Limits) -> Vec<Expr> {
    let mut parser = Parser::new(text, limits);
    let values = parser.list(true).filter(|_| parser.rest.trim().is_empty());
    values.unwrap_or_default()
}

fn is_undefined(side: &Expr) -> bool {
    let divides = || side.text_without_names().contains(['/', '%']);
    let is_infinite = |value: f64| !value.is_finite() && divides();
    side.variables().is_empty() && side.constant().is_none_or(is_infinite)
}

/// Files a comparison by what it says.
fn add(limits: &mut Limits, line: usize, comparison: Comparison) {
    let Comparison { left, right, .. } = &comparison;
    match comparison.variables()[..] {
        _ if is_undefined(left) || is_undefined(right) => limits.garbled.push(line),
        [] => {}
        _ if limits.comparisons.len() >= MOST_COMPARISONS => limits.garbled.push(line),
        // As in `A_i < A_{i+1}`.
        [_, _] if left == right => limits.promises.push(match comparison.is_order() {
            true => (line, Promise::Sorted, true),
            false => (line, Promise::Distinct, true),
        }),
        _ => limits.comparisons.push((line, comparison)),
    }
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

struct Parser<'a, 'l> {
    rest: &'a str,
    limits: &'l mut Limits,
    depth: usize,
    operands: usize,
    has_dots: bool,
}

impl<'a, 'l> Parser<'a, 'l> {
    fn new(rest: &'a str, limits: &'l mut Limits) -> Self {
        Parser {
            rest,
            limits,
            depth: 0,
            operands: 0,
            has_dots: false,
        }
    }

    fn take(&mut self, wanted: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(wanted);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn take_any(&mut self, wanted: &[&'static str]) -> Option<&'static str> {
        wanted.iter().copied().find(|text| self.take(text))
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let before = self.rest;
        self.rest = before.trim_start_matches(wanted);
        &before[..before.len() - self.rest.len()]
    }

    /// Undoes the step if it fails.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (rest, subjects) = (self.rest, self.limits.subjects.len());
        step(self).or_else(|| {
            self.rest = rest;
            self.limits.subjects.truncate(subjects);
            None
        })
    }

    fn sign(&mut self) -> Option<(Relation, bool)> {
        let &(_, relation, is_reversed) = SIGNS.iter().find(|(sign, ..)| self.take(sign))?;
        Some((relation, is_reversed))
    }

    fn chain(&mut self, line: usize) -> Option<()> {
        // Without a sign there is no chain, and most prose has none.
        self.rest.contains(['<', '>', '=']).then_some(())?;
        let ahead = self.rest.split(['<', '>', '=']).take(3).collect::<String>();
        (self.has_dots, self.operands) = (ahead.contains("..."), 0);
        let known = self.limits.subjects.len();
        let (mut terms, mut signs) = (vec![self.list(false)?], Vec::new());
        // In `1 <= u, v <= N` the comma joins names, and in `K <= N, M <= 5` it joins chains.
        let mut is_middle = !terms[0]
            .iter()
            .any(|first| matches!(first, Expr::Variable(_)));
        while let Some((sign, term)) = self.attempt(|parser| parser.link(is_middle)) {
            signs.push(sign);
            terms.push(term);
            is_middle = false;
        }
        (!signs.is_empty()).then(|| self.record(terms, &signs, line, known))
    }

    /// A sign and the term after it.
    fn link(&mut self, is_middle: bool) -> Option<((Relation, bool), Vec<Expr>)> {
        let sign = self.sign()?;
        if self.take("...") {
            self.sign()?;
        }
        let listed = self.attempt(|parser| {
            let names = parser.list(true)?;
            (is_middle && parser.rest.trim_start().starts_with(['<', '>'])).then_some(names)
        });
        let term = listed.or_else(|| self.attempt(Parser::described));
        Some((sign, term.or_else(|| self.choice())?))
    }

    /// `known` subjects were there before this chain.
    fn record(
        &mut self,
        mut terms: Vec<Vec<Expr>>,
        signs: &[(Relation, bool)],
        line: usize,
        known: usize,
    ) {
        let limits = &mut *self.limits;
        let is_index = |term: &Expr| matches!(term, Expr::Variable(id) if limits.indices.contains(&*limits.subjects[*id].name));
        if terms.iter().flatten().any(is_index) {
            limits.idle.push(line);
            return limits.subjects.truncate(known);
        }
        // A name that gets a whole range for the second time may stand for another field.
        for term in terms.iter_mut().skip(1).take(signs.len() - 1).flatten() {
            if let Expr::Variable(id) = *term
                && id < known
                && signs.len() == 2
                && limits.is_two_sided(id)
            {
                let again = limits.new_subject(limits.subjects[id].clone());
                *term = Expr::Variable(again.unwrap_or(id));
            }
        }
        for [from, to] in (0..terms.len()).array_combinations() {
            let (steps, (first, is_reversed)) = (&signs[from..to], signs[from]);
            let is_order = steps.iter().all(|&(relation, reversed)| {
                matches!(relation, Relation::Below | Relation::AtMost) && reversed == is_reversed
            });
            let is_strict = steps.iter().any(|step| step.0 == Relation::Below);
            let relation = if is_strict { Relation::Below } else { first };
            if is_order || steps.len() == 1 {
                for (left, right) in iproduct!(&terms[from], &terms[to]) {
                    let comparison = Comparison::new(left.clone(), relation, right.clone());
                    add(limits, line, comparison.turned_if(is_reversed));
                }
            }
        }
    }

    /// Words between two signs, as in `1 <= number of rooms <= 100`.
    fn described(&mut self) -> Option<Vec<Expr>> {
        let is_in_words = |letter: char| letter.is_alphabetic() || letter == ' ';
        let words = self.take_while(is_in_words).trim();
        let is_size = words.contains("길이") || words.contains("length");
        let is_between =
            self.rest.starts_with(['<', '>']) && (words.contains(' ') || !words.is_ascii());
        let is_plural = words.split(' ').all(|word| word != "and" && word.len() > 1);
        (is_between && is_plural).then_some(())?;
        Some(vec![self.limits.described(is_size)?])
    }

    /// Names with commas between them, or one expression.
    fn list(&mut self, allows_long_names: bool) -> Option<Vec<Expr>> {
        let mut terms = self.choice()?;
        let is_name = |parser: &Self, term: &Expr| matches!(term, Expr::Variable(id) if allows_long_names || parser.limits.subjects[*id].name.len() <= 2);
        while terms.iter().all(|term| is_name(self, term)) {
            let next = self.attempt(|parser| {
                parser.take_any(&[",", "and ", "과", "와"])?;
                if parser.take("...") {
                    parser.take(",");
                }
                parser.sum().filter(|term| is_name(parser, term))
            });
            let Some(next) = next else { break };
            terms.extend((!terms.contains(&next)).then_some(next));
        }
        Some(terms)
    }

    /// A bound of `min(a, b)` or `max(a, b)` is two bounds.
    fn choice(&mut self) -> Option<Vec<Expr>> {
        let both = self.attempt(|parser| {
            parser.take_any(&["min(", "max(", "min (", "max ("])?;
            let mut terms = vec![parser.sum()?];
            while parser.take(",") {
                terms.push(parser.sum()?);
            }
            parser.take(")").then_some(terms)
        });
        both.or_else(|| Some(vec![self.sum()?]))
    }

    fn signed(&mut self, operand: fn(&mut Self) -> Option<Expr>) -> Option<Expr> {
        match self.take("-") {
            true => operand(self).map(Expr::negated),
            false => operand(self),
        }
    }

    fn sum(&mut self) -> Option<Expr> {
        let mut sum = self.signed(Self::product)?;
        while let Some((sign, term)) =
            self.attempt(|parser| Some((parser.take_any(&["+", "-"])?, parser.product()?)))
        {
            sum = sum.join(Operator::named(sign)?, term);
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Expr> {
        let mut product = self.power()?;
        while let Some((sign, factor)) = self.attempt(|parser| {
            let is_operand = |letter: char| letter == '(' || letter.is_ascii_alphabetic();
            let implied = parser.rest.starts_with(is_operand).then_some("*");
            let sign = implied.or_else(|| parser.take_any(&["*", "/", "%"]))?;
            Some((sign, parser.power()?))
        }) {
            // A number like 2.5*10^5 is whole, and must stay so.
            let is_fraction = matches!(&product, Expr::Number(text) if text.contains('.'));
            product = product.join(Operator::named(sign)?, factor);
            match product
                .constant()
                .filter(|value| is_fraction && value.is_finite())
            {
                Some(value) if value.abs() >= 1000.0 => product = Expr::number(value.round()),
                Some(value) => product = Expr::number(value),
                None => {}
            }
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Expr> {
        let base = self.atom()?;
        if !self.take("^") {
            return Some(base);
        }
        let exponent = self.signed(Self::atom)?;
        let (size, power) = (exponent.constant(), base.join(Operator::Power, exponent));
        match (size, power.constant()) {
            (Some(..0.0), value) => value.filter(|value| value.is_finite()).map(Expr::number),
            (Some(100_001.0..), _) => None,
            _ => Some(power),
        }
    }

    fn inside_brackets(&mut self) -> Option<Expr> {
        self.depth += 1;
        let inner = (self.depth < DEEPEST_BRACKET).then(|| self.sum()).flatten();
        self.depth -= 1;
        inner.filter(|_| self.take(")"))
    }

    fn atom(&mut self) -> Option<Expr> {
        self.operands += 1;
        self.rest = self.rest.trim_start();
        let subject = match () {
            () if self.operands > 4 * MOST_OPERANDS => return None,
            () if self.take("(") => return self.inside_brackets(),
            () if self.take("sum(") => match self.inside_brackets()? {
                Expr::Variable(id) => Subject {
                    sum_of: Some(id),
                    ..Subject::default()
                },
                _ => return None,
            },
            () if self.take("|") => Subject {
                is_size: true,
                ..self.name().filter(|_| self.take("|"))?
            },
            () if self.rest.starts_with(is_digit) => return Some(self.number()),
            () => self.name()?,
        };
        self.limits.subject(subject).map(Expr::Variable)
    }

    fn number(&mut self) -> Expr {
        let whole = self.take_while(is_digit).trim_start_matches('0');
        let mut text = String::from(if whole.is_empty() { "0" } else { whole });
        let after_point = self.rest.strip_prefix('.');
        if let Some(decimals) = after_point.filter(|rest| rest.starts_with(is_digit)) {
            self.rest = decimals;
            text.extend([".", self.take_while(is_digit)]);
        }
        Expr::number(text)
    }

    fn name(&mut self) -> Option<Subject> {
        self.rest = self.rest.trim_start();
        let word = self.take_while(is_in_name);
        word.starts_with(char::is_alphabetic).then_some(())?;
        let is_in_index = |letter| "ijknmNMQ_".contains(letter) || is_digit(letter);
        let is_index = |index: &str| index.len() <= 3 && index.chars().all(is_in_index);
        let mut splits = word
            .match_indices('_')
            .map(|(at, _)| (&word[..at], &word[at + 1..]));
        let (name, mut index) = splits.find(|split| is_index(split.1)).unwrap_or((word, ""));
        while let Some(rest) = self.rest.strip_prefix('[')
            && let Some(parts) = rest.split_once(']')
        {
            (index, self.rest) = parts;
        }
        // `x_1` and `x_2` are two fields, but `a_1, ..., a_n` is one.
        let (name, is_indexed) = match self.has_dots {
            false if index.chars().all(is_digit) => (format!("{name}{index}"), false),
            true if index.is_empty() && name.len() == 2 => (name[..1].into(), true),
            _ => (name.into(), !index.is_empty()),
        };
        Some(Subject {
            name,
            is_indexed,
            ..Subject::default()
        })
    }
}
