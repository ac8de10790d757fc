//! Finds the chains of comparisons in a line, such as `1 <= u, v <= N`.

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
    let (mut words, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let subjects = limits.subjects.len();
        let mut parser = Parser {
            rest,
            limits,
            depth: 0,
            operands: 0,
            has_dots: false,
        };
        if parser.chain(line).is_some() {
            rest = parser.rest;
            continue;
        }
        limits.subjects.truncate(subjects);
        let word = rest
            .find(|letter: char| !is_in_name(letter))
            .unwrap_or(rest.len())
            .max(first.len_utf8());
        words += &rest[..word];
        rest = &rest[word..];
    }
    limits.garbled.extend(
        words
            .replace("->", "")
            .contains(['<', '>', '='])
            .then_some(line),
    );
    words
}

/// The whole text as the values of one operand.
pub fn operand(text: &str, limits: &mut Limits) -> Option<Vec<Expr>> {
    let mut parser = Parser {
        rest: text,
        limits,
        depth: 0,
        operands: 0,
        has_dots: false,
    };
    parser.list(true).filter(|_| parser.rest.trim().is_empty())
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

impl<'a> Parser<'a, '_> {
    fn take(&mut self, wanted: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(wanted)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(
            self.rest
                .find(|letter| !wanted(letter))
                .unwrap_or(self.rest.len()),
        );
        self.rest = rest;
        taken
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
        SIGNS
            .iter()
            .find(|(sign, ..)| self.take(sign))
            .map(|&(_, relation, is_reversed)| (relation, is_reversed))
    }

    fn chain(&mut self, line: usize) -> Option<()> {
        let ahead = self.rest.split(['<', '>', '=']).take(3).collect::<String>();
        self.has_dots = ahead.contains("...");
        let (known, mut terms, mut signs) = (
            self.limits.subjects.len(),
            vec![self.list(false)?],
            Vec::new(),
        );
        while let Some((sign, term)) = self.attempt(|parser| {
            let sign = parser.sign()?;
            if parser.take("...") {
                parser.sign()?;
            }
            // In `1 <= u, v <= N` the comma joins names, and in `K <= N, M <= 5` it joins chains.
            let is_middle = terms.len() == 1
                && terms[0]
                    .iter()
                    .all(|first| first.constant().is_some() || !matches!(first, Expr::Variable(_)));
            let listed = parser.attempt(|parser| {
                parser
                    .list(true)
                    .filter(|_| is_middle && parser.rest.trim_start().starts_with(['<', '>']))
            });
            Some((
                sign,
                listed
                    .or_else(|| parser.attempt(Parser::described))
                    .or_else(|| parser.choice())?,
            ))
        }) {
            signs.push(sign);
            terms.push(term);
        }
        (!signs.is_empty()).then(|| self.record(terms, &signs, line, known))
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
                && limits.sides(id) == [true; 2]
            {
                *term = Expr::Variable(
                    limits
                        .new_subject(limits.subjects[id].clone())
                        .unwrap_or(id),
                );
            }
        }
        for (from, to) in
            (0..terms.len()).flat_map(|from| (from + 1..terms.len()).map(move |to| (from, to)))
        {
            let (steps, (first, is_reversed)) = (&signs[from..to], signs[from]);
            let is_order = steps.iter().all(|&(relation, reversed)| {
                matches!(relation, Relation::Below | Relation::AtMost) && reversed == is_reversed
            });
            let relation = if is_order && steps.iter().any(|step| step.0 == Relation::Below) {
                Relation::Below
            } else {
                first
            };
            for (left, right) in terms[from]
                .iter()
                .flat_map(|left| terms[to].iter().map(move |right| (left, right)))
                .filter(|_| is_order || steps.len() == 1)
            {
                let (left, right) = if is_reversed {
                    (right, left)
                } else {
                    (left, right)
                };
                let comparison = Comparison::new(left.clone(), relation, right.clone());
                let is_undefined = |side: &Expr| {
                    side.variables().is_empty()
                        && side.constant().is_none_or(|value| {
                            !value.is_finite() && side.text(&|_| String::new()).contains(['/', '%'])
                        })
                };
                match comparison.variables()[..] {
                    _ if is_undefined(left) || is_undefined(right) => limits.garbled.push(line),
                    [] => {}
                    _ if limits.comparisons.len() >= MOST_COMPARISONS => limits.garbled.push(line),
                    // As in `A_i < A_{i+1}`.
                    [a, b] if a == b && left == right => limits.promises.push((
                        line,
                        if is_order {
                            Promise::Sorted
                        } else {
                            Promise::Distinct
                        },
                        true,
                    )),
                    _ => limits.comparisons.push((line, comparison)),
                }
            }
        }
    }

    /// Words between two signs, as in `1 <= number of rooms <= 100`.
    fn described(&mut self) -> Option<Vec<Expr>> {
        let words = self
            .take_while(|letter| letter.is_alphabetic() || letter == ' ')
            .trim();
        let is_size = words.contains("길이") || words.contains("length");
        let is_between =
            self.rest.starts_with(['<', '>']) && (words.contains(' ') || !words.is_ascii());
        let is_plural = words.split(' ').all(|word| word != "and" && word.len() > 1);
        (is_between && is_plural).then_some(())?;
        Some(vec![Expr::Variable(self.limits.subject(Subject {
            is_size,
            ..Subject::default()
        })?)])
    }

    /// Names with commas between them, or one expression.
    fn list(&mut self, allows_long_names: bool) -> Option<Vec<Expr>> {
        let mut terms = self.choice()?;
        let is_name = |parser: &Self, term: &Expr| matches!(term, Expr::Variable(id) if allows_long_names || parser.limits.subjects[*id].name.len() <= 2);
        while terms.iter().all(|term| is_name(self, term)) {
            let next = self.attempt(|parser| {
                (parser.take(",") || parser.take("and ") || parser.take("과") || parser.take("와"))
                    .then_some(())?;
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
            (parser.take("min(")
                || parser.take("max(")
                || parser.take("min (")
                || parser.take("max ("))
            .then_some(())?;
            let mut terms = vec![parser.sum()?];
            while parser.take(",") {
                terms.push(parser.sum()?);
            }
            parser.take(")").then_some(terms)
        });
        both.or_else(|| Some(vec![self.sum()?]))
    }

    fn sum(&mut self) -> Option<Expr> {
        let mut sum = if self.take("-") {
            self.product()?.negated()
        } else {
            self.product()?
        };
        while let Some((operator, term)) =
            self.attempt(|parser| Some((parser.operator(&["+", "-"])?, parser.product()?)))
        {
            sum = sum.join(operator, term);
        }
        Some(sum)
    }

    fn operator(&mut self, signs: &[&str]) -> Option<Operator> {
        Operator::named(signs.iter().find(|sign| self.take(sign))?)
    }

    fn product(&mut self) -> Option<Expr> {
        let mut product = self.power()?;
        while let Some((operator, factor)) = self.attempt(|parser| {
            let is_adjacent = parser
                .rest
                .starts_with(|letter: char| letter == '(' || letter.is_ascii_alphabetic());
            Some((
                if is_adjacent {
                    Operator::Multiply
                } else {
                    parser.operator(&["*", "/", "%"])?
                },
                parser.power()?,
            ))
        }) {
            // A number like 2.5*10^5 is whole, and must stay so.
            let fraction = matches!(&product, Expr::Number(text) if text.contains('.'));
            product = product.join(operator, factor);
            if let Some(value) = product
                .constant()
                .filter(|value| fraction && value.is_finite())
            {
                product = Expr::Number(
                    if value.abs() >= 1000.0 {
                        value.round()
                    } else {
                        value
                    }
                    .to_string(),
                );
            }
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Expr> {
        let base = self.atom()?;
        if !self.take("^") {
            return Some(base);
        }
        let exponent = if self.take("-") {
            self.atom()?.negated()
        } else {
            self.atom()?
        };
        match exponent.constant() {
            Some(..0.0) => Some(Expr::Number(
                base.join(Operator::Power, exponent)
                    .constant()
                    .filter(|value| value.is_finite())?
                    .to_string(),
            )),
            Some(100_001.0..) => None,
            _ => Some(base.join(Operator::Power, exponent)),
        }
    }

    fn inside(&mut self, closing: &str) -> Option<Expr> {
        self.depth += 1;
        let inner = (self.depth < DEEPEST_BRACKET).then(|| self.sum()).flatten();
        self.depth -= 1;
        inner.filter(|_| self.take(closing))
    }

    fn atom(&mut self) -> Option<Expr> {
        self.operands += 1;
        self.rest = self.rest.trim_start();
        let subject = match () {
            () if self.operands > 4 * MOST_OPERANDS => return None,
            () if self.take("(") => return self.inside(")"),
            () if self.take("sum(") => match self.inside(")")? {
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
            () if self
                .rest
                .starts_with(|letter: char| letter.is_ascii_digit()) =>
            {
                return Some(self.number());
            }
            () => self.name()?,
        };
        self.limits.subject(subject).map(Expr::Variable)
    }

    fn number(&mut self) -> Expr {
        let whole = self
            .take_while(|letter| letter.is_ascii_digit())
            .trim_start_matches('0');
        let has_decimals = self
            .rest
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()));
        let decimals = if has_decimals && self.take(".") {
            format!(".{}", self.take_while(|letter| letter.is_ascii_digit()))
        } else {
            String::new()
        };
        Expr::Number(format!(
            "{}{decimals}",
            if whole.is_empty() { "0" } else { whole }
        ))
    }

    fn name(&mut self) -> Option<Subject> {
        self.rest = self.rest.trim_start();
        let word = self.take_while(is_in_name);
        word.starts_with(|letter: char| letter.is_ascii_alphabetic())
            .then_some(())?;
        let is_index = |index: &str| {
            index.len() <= 3
                && index
                    .chars()
                    .all(|letter| "ijknmNMQ_".contains(letter) || letter.is_ascii_digit())
        };
        let split = word
            .match_indices('_')
            .map(|(at, _)| (&word[..at], &word[at + 1..]))
            .find(|(_, index)| is_index(index));
        let (name, mut index) = split.unwrap_or((word, ""));
        while let Some((inner, rest)) = self
            .rest
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
        {
            (index, self.rest) = (inner, rest);
        }
        // `x_1` and `x_2` are two fields, but `a_1, ..., a_n` is one.
        Some(
            match index.bytes().all(|byte| byte.is_ascii_digit()) && !self.has_dots {
                true => Subject {
                    name: format!("{name}{index}"),
                    ..Subject::default()
                },
                false if self.has_dots && index.is_empty() && name.len() == 2 => Subject {
                    name: name[..1].into(),
                    is_indexed: true,
                    ..Subject::default()
                },
                false => Subject {
                    name: name.into(),
                    is_indexed: !index.is_empty(),
                    ..Subject::default()
                },
            },
        )
    }
}
