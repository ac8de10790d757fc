//! What a statement says, as a tree. A value and a claim about values are both terms.

use itertools::Itertools;

use crate::expr::{Expr, Operator, Relation};

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub head: Head,
    pub parts: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Number(Expr),
    Text(String),
    /// Its parts are its indices.
    Name(String),
    /// The fields that a description stands for: those of this line, or else all that have no
    /// limits. It is vague if it may mean only some of them.
    Described {
        line: Option<usize>,
        is_vague: bool,
    },
    /// The first word of a query, which says of what kind it is.
    Kind,
    /// What "at most 5" is said of, until its subject is known.
    It,
    /// From its first part to its second. As an index, it makes `A_1, ..., A_N`.
    Run,
    Arithmetic(Operator),
    /// Between bars: a length or an absolute value.
    Size,
    Length,
    Sum,
    /// How many values a claim holds for.
    Count,
    /// That of any vertex.
    Degree,
    Least,
    Greatest,
    Tuple,

    Compare(Relation),
    All,
    Any,
    /// Its first part is the condition for its second.
    When,
    /// Its parts are the columns of rows that all differ.
    Distinct,
    /// All the values of all its parts differ.
    Different,
    /// Each value stands so to the next, or the next to it.
    Sorted(Relation, bool),
    /// It is a word, with only these letters if there are any.
    Letters(String),
    /// The fewest and the most decimal places.
    Decimals(usize, usize),
    Prime,
    Promise(Promise),
}

/// What the samples can show of the fields that they are about, with no name to go by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Promise {
    Distinct,
    /// Strictly, if the samples are.
    Sorted,
    SortedWithTies,
    Tree,
    Connected,
    NoLoops,
    NoRepeats,
    Balanced,
    Symmetric,
    NoLeadingZero,
}

impl Head {
    pub fn of(self, parts: impl IntoIterator<Item = Term>) -> Term {
        Term {
            head: self,
            parts: parts.into_iter().collect(),
        }
    }

    pub fn alone(self) -> Term {
        self.of([])
    }
}

impl Term {
    pub fn integer(number: i64) -> Term {
        Head::Number(Expr::of(number)).alone()
    }

    pub fn name(name: &str) -> Term {
        Head::Name(name.into()).alone()
    }

    pub fn compared(self, relation: Relation, other: Term) -> Term {
        Head::Compare(relation).of([self, other])
    }

    pub fn at_most(self, other: Term) -> Term {
        self.compared(Relation::AtMost, other)
    }

    pub fn equals(self, other: Term) -> Term {
        self.compared(Relation::Equal, other)
    }

    pub fn join(self, operator: Operator, other: Term) -> Term {
        match (self.head, other.head) {
            (Head::Number(left), Head::Number(right)) => {
                Head::Number(left.join(operator, right)).alone()
            }
            (left, right) => {
                Head::Arithmetic(operator).of([left.of(self.parts), right.of(other.parts)])
            }
        }
    }

    pub fn constant(&self) -> Option<f64> {
        match &self.head {
            Head::Number(number) => number.constant(),
            _ => None,
        }
    }

    /// Its name without the indices.
    pub fn base(&self) -> Option<&str> {
        match &self.head {
            Head::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Its name, if it has no index.
    pub fn letter(&self) -> Option<&str> {
        self.base().filter(|_| self.parts.is_empty())
    }

    /// Whether it stands for fields of the input.
    pub fn is_subject(&self) -> bool {
        matches!(
            self.head,
            Head::Name(_) | Head::Described { .. } | Head::Kind
        )
    }

    /// Whether, as an index, it stands for any row and not for one.
    pub fn is_open_index(&self) -> bool {
        let is_usual = |name: &&Term| matches!(name.letter(), Some("i" | "j" | "k" | "l" | "q"));
        self.has(&Head::Run) || self.subjects().iter().any(is_usual)
    }

    /// Itself and all within it.
    pub fn all(&self) -> Vec<&Term> {
        let within = self.parts.iter().flat_map(Term::all);
        std::iter::once(self).chain(within).collect()
    }

    pub fn has(&self, head: &Head) -> bool {
        self.head == *head || self.parts.iter().any(|part| part.has(head))
    }

    /// Without those in their indices.
    pub fn subjects(&self) -> Vec<&Term> {
        match self.is_subject() {
            true => vec![self],
            false => self.parts.iter().flat_map(Term::subjects).collect(),
        }
    }

    pub fn replaced(&self, new: &dyn Fn(&Term) -> Option<Term>) -> Term {
        let parts = || self.parts.iter().map(|part| part.replaced(new));
        new(self).unwrap_or_else(|| self.head.clone().of(parts()))
    }

    pub fn said_of(&self, subject: &Term) -> Term {
        self.replaced(&|term| (term.head == Head::It).then(|| subject.clone()))
    }

    /// The claims that must all hold for this one to.
    pub fn conjuncts(self) -> Vec<Term> {
        match (&self.head, &self.parts[..]) {
            (Head::All, _) => self.parts.into_iter().flat_map(Term::conjuncts).collect(),
            (Head::When, [guard, claim]) => {
                let guarded = |claim| Head::When.of([guard.clone(), claim]);
                let is_trivial = guard.clone().conjuncts().is_empty();
                let claims = claim.clone().conjuncts().into_iter();
                claims
                    .map(|claim| if is_trivial { claim } else { guarded(claim) })
                    .collect()
            }
            _ => vec![self],
        }
    }

    /// The bounds that a choice of values and ranges puts on its subject, such as "-1, or from 1 to N".
    pub fn hull(&self) -> Vec<Term> {
        if let (Head::When, [guard, claim]) = (&self.head, &self.parts[..]) {
            return Vec::from_iter(
                claim
                    .hull()
                    .into_iter()
                    .map(|end| Head::When.of([guard.clone(), end])),
            );
        }
        let Some(subject) = self.subjects().into_iter().find(|subject| {
            self.head == Head::Any && self.parts.iter().all(|part| part.has(&subject.head))
        }) else {
            return Vec::new();
        };
        let end = |side: usize| {
            let of_choice = |choice: &Term| {
                choice.clone().conjuncts().into_iter().find_map(|claim| {
                    match (claim.head, &claim.parts[..]) {
                        (Head::Compare(Relation::Equal), [own, value] | [value, own])
                            if own == subject =>
                        {
                            Some(value.clone())
                        }
                        (Head::Compare(relation), sides)
                            if relation.is_order() && sides[1 - side] == *subject =>
                        {
                            Some(sides[side].clone())
                        }
                        _ => None,
                    }
                })
            };
            let ends: Vec<_> = self.parts.iter().map(of_choice).collect::<Option<_>>()?;
            // A name is taken to lie beyond the constants beside it. The samples must bear that out.
            let outwards = |end: &Term| {
                end.constant()
                    .map_or(f64::INFINITY, |value| value * [-1.0, 1.0][side])
            };
            let mut sides = [
                subject.clone(),
                ends.iter()
                    .max_by(|a, b| outwards(a).total_cmp(&outwards(b)))?
                    .clone(),
            ];
            sides.rotate_left(1 - side);
            (ends.iter().filter(|end| end.constant().is_none()).count() <= 1)
                .then(|| Head::Compare(Relation::AtMost).of(sides))
        };
        [0, 1].into_iter().filter_map(end).collect()
    }

    /// As an index or a name is written, such as `N-1` or `x1`.
    pub fn text(&self) -> String {
        let mut parts = self.parts.iter().map(Term::text);
        match &self.head {
            Head::Number(number) => number.text_without_names(),
            Head::Text(text) => text.clone(),
            Head::Name(name) => name.clone() + &parts.join(""),
            head => format!("{head:?}({})", parts.join(",")),
        }
    }
}
