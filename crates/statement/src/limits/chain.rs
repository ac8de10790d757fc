//! What a chain of comparisons claims, such as `1 <= A_1 < ... < A_N <= min(M, 100)`.

use itertools::{Itertools, iproduct};

use super::term::{Head, Promise, Term};
use crate::expr::{Operator, Relation};

/// A relation, and whether its sides are changed over.
pub type Sign = (Relation, bool);

const MOST_TERMS: usize = 24;

/// `None` among the terms stands for dots.
pub fn claim(terms: Vec<Option<Vec<Term>>>, signs: &[Sign]) -> Option<Term> {
    let count = terms.iter().flatten().map(Vec::len).sum::<usize>();
    (!signs.is_empty() && count <= MOST_TERMS).then_some(())?;
    match terms.iter().position(Option::is_none) {
        Some(dots) => sequence(&terms, signs, dots),
        None => Some(Head::All.of(comparisons(
            &terms.into_iter().flatten().collect_vec(),
            signs,
        ))),
    }
}

/// Of each term with each later one, as far as the signs go one way.
fn comparisons(terms: &[Vec<Term>], signs: &[Sign]) -> Vec<Term> {
    let mut claims = Vec::new();
    for [from, to] in (0..terms.len()).array_combinations() {
        let steps = signs[from..to]
            .iter()
            .filter(|step| step.0 != Relation::Equal)
            .collect_vec();
        let (first, is_reversed) = *steps.first().copied().unwrap_or(&signs[from]);
        let is_order = steps
            .iter()
            .all(|step| step.0 != Relation::Unequal && step.1 == is_reversed);
        let is_strict = steps.iter().any(|step| step.0 == Relation::Below);
        let relation = if is_strict { Relation::Below } else { first };
        for (left, right) in
            iproduct!(&terms[from], &terms[to]).filter(|_| is_order || to == from + 1)
        {
            let [left, right] = if is_reversed {
                [right, left]
            } else {
                [left, right]
            };
            claims.push(comparison(left, relation, right));
        }
    }
    claims
}

pub fn comparison(left: &Term, relation: Relation, right: &Term) -> Term {
    if let Some(next) = neighbour(left, right) {
        return comparison(left, relation, &next);
    } else if let Some(next) = neighbour(right, left) {
        return comparison(&next, relation, right);
    }
    let is_order = relation.is_order();
    let with_left = || {
        left.parts
            .iter()
            .map(|part| comparison(part, relation, right))
    };
    let with_right = || {
        right
            .parts
            .iter()
            .map(|part| comparison(left, relation, part))
    };
    let pairs = || left.parts.iter().zip(&right.parts);
    match (&left.head, &right.head) {
        (_, Head::Least) if is_order => Head::All.of(with_right()),
        (Head::Greatest, _) if is_order && left.parts.len() > 1 => Head::All.of(with_left()),
        // Of a single value, these are the ends of its column.
        (Head::Greatest, _) if is_order => comparison(&left.parts[0], relation, right),
        (_, Head::Greatest) if is_order && right.parts.len() > 1 => Head::Any.of(with_right()),
        (Head::Least, _) if is_order && left.parts.len() > 1 => Head::Any.of(with_left()),
        (Head::Tuple, Head::Tuple) if !is_order && left.parts.len() == right.parts.len() => {
            let parts = pairs().map(|(left, right)| comparison(left, relation, right));
            if relation == Relation::Equal {
                Head::All.of(parts)
            } else {
                either(parts.collect())
            }
        }
        (Head::Name(_), _) if relation == Relation::Equal && is_mirrored(left, right) => {
            Head::Promise(Promise::Symmetric).alone()
        }
        _ => match rows_apart(left, right).filter(|_| relation == Relation::Unequal) {
            Some(column) => Head::Distinct.of([column]),
            None => left.clone().compared(relation, right.clone()),
        },
    }
}

/// One of these claims. Rows that differ in one column or another are distinct.
pub fn either(claims: Vec<Term>) -> Term {
    let flat = |claim: Term| match &claim.clone().conjuncts()[..] {
        [only] if only.head == Head::Any => only.parts.clone(),
        [only] => vec![only.clone()],
        _ => vec![claim],
    };
    let claims = claims.into_iter().flat_map(flat).collect_vec();
    match claims.iter().all(|claim| claim.head == Head::Distinct) {
        true => Head::Distinct.of(claims.into_iter().flat_map(|claim| claim.parts)),
        false => Head::Any.of(claims),
    }
}

pub fn one_of(subject: &Term, values: &[Term]) -> Term {
    let is = |value: &Term| match (&value.head, &value.parts[..]) {
        (Head::Run, [first, last]) => between(subject, first, last),
        _ => subject.clone().equals(value.clone()),
    };
    match values {
        [only] => is(only),
        _ => Head::Any.of(values.iter().map(is)),
    }
}

pub fn between(subject: &Term, least: &Term, most: &Term) -> Term {
    Head::All.of([
        comparison(least, Relation::AtMost, subject),
        comparison(subject, Relation::AtMost, most),
    ])
}

/// The column that `A_i` and `A_j` are two rows of.
fn rows_apart(left: &Term, right: &Term) -> Option<Term> {
    let are_letters = |(a, b): (&Term, &Term)| {
        a == b
            || [a, b]
                .iter()
                .all(|index| index.letter().is_some_and(is_an_index))
    };
    (left != right && left.parts.iter().zip(&right.parts).all(are_letters))
        .then(|| spanning(left, right))?
}

/// Beside `a_i`, a flattened `ai+1` can only be the next of its kind.
fn neighbour(own: &Term, other: &Term) -> Option<Term> {
    let (&Head::Arithmetic(operator @ (Operator::Add | Operator::Subtract)), [name, step], [index]) =
        (&other.head, &other.parts[..], &own.parts[..])
    else {
        return None;
    };
    let is_flattened = name == own
        && own.base().is_some()
        && index.letter().is_some()
        && step.constant() == Some(1.0);
    is_flattened.then(|| {
        own.head
            .clone()
            .of([index.clone().join(operator, step.clone())])
    })
}

/// As `A_{i,j}` and `A_{j,i}` are.
fn is_mirrored(left: &Term, right: &Term) -> bool {
    left != right
        && left.head == right.head
        && left.parts.iter().all(Term::is_open_index)
        && left.parts.iter().eq(right.parts.iter().rev())
}

fn is_an_index(letter: &str) -> bool {
    ["i", "j", "k", "l", "i'", "j'", "I", "J"].contains(&letter)
}

/// The name with a run in place of each index in which the two differ.
pub fn spanning(first: &Term, last: &Term) -> Option<Term> {
    (first.head == last.head && first.parts.len() == last.parts.len()).then_some(())?;
    let pairs = first.parts.iter().zip(&last.parts);
    match first.head {
        Head::Size => Some(Head::Size.of([spanning(&first.parts[0], &last.parts[0])?])),
        Head::Name(_) if first != last => {
            let index = |(a, b): (&Term, &Term)| {
                if a == b {
                    a.clone()
                } else {
                    Head::Run.of([a.clone(), b.clone()])
                }
            };
            Some(first.head.clone().of(pairs.map(index)))
        }
        _ => None,
    }
}

/// A chain with dots. Its members may be of several columns, as in `L_1 < R_1 < L_2 < ... < R_N`.
fn sequence(terms: &[Option<Vec<Term>>], signs: &[Sign], dots: usize) -> Option<Term> {
    let single = |nth: usize| terms.get(nth)?.as_ref()?.iter().exactly_one().ok();
    // `an` has lost its index in copying.
    let is_member = |nth: &usize| {
        single(*nth).is_some_and(|term| term.base().is_some() && !term.parts.is_empty())
    };
    let start = (0..dots).rev().take_while(is_member).last()?;
    let columns = (start..dots)
        .filter_map(single)
        .unique_by(|term| term.base())
        .collect_vec();
    let is_of_a_column = |nth: &usize| {
        single(*nth).and_then(Term::base).is_some_and(|name| {
            columns
                .iter()
                .filter_map(|own| own.base())
                .any(|base| name.starts_with(base))
        })
    };
    let end = (dots + 1..terms.len()).take_while(is_of_a_column).last()?;
    let at = |column: &Term, offset: i64| {
        let mut column = column.clone();
        let i = Term::name(if column.parts.len() > 1 { "j" } else { "i" });
        let index = column.parts.last_mut()?;
        *index = if offset == 0 {
            i
        } else {
            i.join(Operator::Add, Term::integer(offset))
        };
        Some(column)
    };
    let row: Vec<_> = columns
        .iter()
        .map(|column| Some(vec![at(column, 0)?]))
        .collect::<Option<_>>()?;
    let last = start + columns.len() - 1;
    let mut claims = comparisons(
        &[row[row.len() - 1].clone(), vec![at(columns[0], 1)?]],
        &signs[last..=last],
    );
    // The ends bound every member, but are equal to only the first and the last.
    let loosened = |&(relation, is_reversed): &Sign| match relation {
        Relation::Equal => (Relation::AtMost, signs[last].1),
        _ => (relation, is_reversed),
    };
    let outer =
        |range: std::ops::Range<usize>| terms[range].iter().cloned().collect::<Option<Vec<_>>>();
    let whole = [outer(0..start)?, row, outer(end + 1..terms.len())?].concat();
    let steps = signs[..last]
        .iter()
        .chain(&signs[end..])
        .map(loosened)
        .collect_vec();
    claims.extend(comparisons(&whole, &steps));
    for nth in [start.checked_sub(1), Some(end)].into_iter().flatten() {
        if signs.get(nth).is_some_and(|sign| sign.0 == Relation::Equal) {
            claims.push(single(nth)?.clone().equals(single(nth + 1)?.clone()));
        }
    }
    Some(Head::All.of(claims))
}
