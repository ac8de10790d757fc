//! The grammar of rules.
//!
//! ```text
//! rule    = promise "(" place ("," place)* ")" | any
//! any     = all ("or" all)*
//! all     = test (("and" | ",") test)*
//! test    = place "in" (value | place) | sides (sign sides)+ | "(" any ")"
//! sides   = sum ("," sum)*
//! sum     = product (("+" | "-") product)*
//! product = power (("*" | "/" | "//" | "%") power)*
//! power   = "-" power | atom ["**" power]
//! atom    = value | place | index | function "(" ... ")" | "(" sum ")"
//! place   = name ("[" sum "]" | "." field)*
//! ```

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use itertools::Itertools;

use super::{Claim, Expr, Operator, Place, Relation, Rule, Shape, Test};
use crate::data::Data;
use crate::sites::Sites;
use crate::{Collection, Scanner, Type, Value};

pub const MOST_INDICES: usize = 4;
/// For one rule, with those that are read again after a false start.
const MOST_ATOMS: usize = 300;

const SIGNS: [(&str, Relation); 6] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("<", Relation::Below),
    (">", Relation::Above),
];
const SHAPES: [(&str, Shape); 8] = [
    ("tree", Shape::Tree),
    ("connected", Shape::Connected),
    ("simple", Shape::Simple),
    ("acyclic", Shape::Acyclic),
    ("parents", Shape::Parents),
    ("spaced", Shape::Spaced),
    ("numeral", Shape::Numeral),
    ("balanced", Shape::Balanced),
];

struct Parser<'a> {
    sites: &'a Sites,
    /// The variables that may be named. The first of a name counts.
    scope: &'a [usize],
    indices: RefCell<Vec<String>>,
    atoms: Cell<usize>,
}

/// The rules of one line. `None` if it is no rule, or does not fit the variables.
pub fn parse(text: &str, sites: &Sites, scope: &[usize]) -> Option<Vec<Rule>> {
    let parser = Parser {
        sites,
        scope,
        indices: RefCell::default(),
        atoms: Cell::new(0),
    };
    let claims = match Scanner::whole(text, |scanner| parser.promise(scanner)) {
        Some(promise) => vec![promise],
        None => conjuncts(Scanner::whole(text, |scanner| parser.any(scanner))?)
            .map(Claim::Holds)
            .collect(),
    };
    let rule = |claim: Claim| {
        let indices = match &claim {
            Claim::Holds(test) => lists_run_over(test)?,
            _ => Vec::new(),
        };
        Some(Rule {
            claim,
            indices,
            text: text.into(),
        })
    };
    claims.into_iter().map(rule).collect()
}

fn conjuncts(test: Test) -> Box<dyn Iterator<Item = Test>> {
    match test {
        Test::All(tests) => Box::new(tests.into_iter().flat_map(conjuncts)),
        test => Box::new(std::iter::once(test)),
    }
}

/// The places that a test is about for one value of each index.
fn indexed_places(test: &Test) -> Vec<&Place> {
    match test {
        Test::Compare(left, _, right) => {
            let all = [left.all(), right.all()].concat().into_iter();
            Vec::from_iter(all.filter_map(|expr| {
                if let Expr::Place(place) = expr {
                    Some(place)
                } else {
                    None
                }
            }))
        }
        Test::Among(place, _) | Test::Member(place, _) => vec![place],
        Test::All(tests) | Test::Any(tests) => tests.iter().flat_map(indexed_places).collect(),
    }
}

/// One place must have every index, so that checking a rule costs no more than reading the input.
fn lists_run_over(test: &Test) -> Option<Vec<Place>> {
    let places = indexed_places(test);
    let indices_of = |place: &Place| {
        let all = place.steps.iter().flat_map(Expr::all);
        all.filter(|expr| matches!(expr, Expr::Index(_)))
            .cloned()
            .collect_vec()
    };
    let all = places
        .iter()
        .flat_map(|place| indices_of(place))
        .collect_vec();
    let Some(widest) = places
        .iter()
        .find(|place| all.iter().all(|index| place.steps.contains(index)))
    else {
        return all.is_empty().then(Vec::new);
    };
    let firsts = widest.steps.iter().enumerate().filter(|&(nth, step)| {
        matches!(step, Expr::Index(_)) && !widest.steps[..nth].contains(step)
    });
    // The last step of each is the index itself.
    let list = |(nth, _)| Place {
        steps: widest.steps[..=nth].into(),
        ..(*widest).clone()
    };
    Some(firsts.map(list).collect())
}

impl Parser<'_> {
    fn kind(&self, place: &Place) -> &Type {
        &self.sites[place.site].kind
    }

    fn promise(&self, scanner: &mut Scanner) -> Option<Claim> {
        let name = scanner.name()?;
        scanner.expect("(")?;
        let places = scanner.list(")", |scanner| self.place(scanner))?;
        let is_column = |place: &Place| {
            place
                .steps
                .iter()
                .any(|step| matches!(step, Expr::Index(_)))
        };
        if name == "distinct" {
            return (!places.is_empty() && places.iter().all(is_column))
                .then_some(Claim::Distinct(places));
        }
        let [place] = <[Place; 1]>::try_from(places).ok()?;
        if name == "unique" {
            return is_column(&place).then_some(Claim::Unique(place));
        }
        let order = [
            ("ascending", Ordering::Greater),
            ("descending", Ordering::Less),
        ];
        if let Some(&(_, barred)) = order.iter().find(|(own, _)| *own == name) {
            return is_column(&place).then_some(Claim::Sorted(place, barred));
        }
        let (shape, kind) = (
            SHAPES.iter().find(|(own, _)| *own == name)?.1,
            self.kind(&place),
        );
        let is_integer = |kind: &&Type| matches!(kind, Type::Int(..));
        let fits = match (shape, kind) {
            (Shape::Spaced | Shape::Numeral | Shape::Balanced, _) => kind.is(Collection::Text),
            (Shape::Parents, Type::Many(_, item)) => is_integer(&&**item),
            (_, Type::Many(_, edge)) => {
                place.steps.is_empty()
                    && !edge.parts().is_empty()
                    && edge.parts().iter().take(2).all(is_integer)
            }
            _ => false,
        };
        fits.then_some(Claim::Shaped(place, shape))
    }

    fn any(&self, scanner: &mut Scanner) -> Option<Test> {
        let all = |scanner: &mut Scanner| {
            let mut tests = vec![self.test(scanner)?];
            while scanner.take(",") | scanner.take_word("and") {
                tests.push(self.test(scanner)?);
            }
            Some(Test::All(tests))
        };
        let mut tests = vec![all(scanner)?];
        while scanner.take_word("or") {
            tests.push(all(scanner)?);
        }
        if tests.len() == 1 {
            tests.pop()
        } else {
            Some(Test::Any(tests))
        }
    }

    fn test(&self, scanner: &mut Scanner) -> Option<Test> {
        let bracketed = |scanner: &mut Scanner| {
            scanner.expect("(")?;
            self.any(scanner).filter(|_| scanner.take(")"))
        };
        (scanner.attempt(|scanner| self.membership(scanner)))
            .or_else(|| scanner.attempt(|scanner| self.chain(scanner)))
            .or_else(|| scanner.attempt(bracketed))
    }

    fn membership(&self, scanner: &mut Scanner) -> Option<Test> {
        let place = self.place(scanner).filter(|_| scanner.take_word("in"))?;
        let kind = self.kind(&place);
        let options = match Value::scan(scanner) {
            Some(Value::Text(letters)) if matches!(kind, Type::Char(_)) => {
                Data::of_text(&letters).items().to_vec()
            }
            Some(options) => options
                .items()?
                .iter()
                .map(|option| Data::of(option, kind).ok())
                .collect::<Option<_>>()?,
            None => {
                let list = self.place(scanner)?;
                let values = if self.kind(&list).meet(kind).is_some() {
                    list
                } else {
                    self.each(list)?
                };
                return self
                    .kind(&values)
                    .meet(kind)
                    .map(|_| Test::Member(place, values));
            }
        };
        (!options.is_empty())
            .then(|| Test::Among(place, options.into_iter().sorted().dedup().collect()))
    }

    fn chain(&self, scanner: &mut Scanner) -> Option<Test> {
        let (mut sides, mut signs) = (vec![self.sides(scanner)?], Vec::new());
        while let Some(&(_, sign)) = SIGNS.iter().find(|(sign, _)| scanner.take(sign)) {
            signs.push(sign);
            sides.push(self.sides(scanner)?);
        }
        let mut tests = Vec::new();
        // What follows from a chain is stated too, so that each value knows its outer limits.
        for [first, last] in (0..sides.len()).array_combinations() {
            let between = &signs[first..last];
            let relation = match between {
                [only] => *only,
                _ if between.iter().all(|&sign| sign == Relation::Equal) => Relation::Equal,
                _ if between.iter().all(|sign| sign.is_upper()) => Relation::AtMost,
                _ if between.iter().all(|sign| sign.is_lower()) => Relation::AtLeast,
                _ => continue,
            };
            for (left, right) in sides[first].iter().cartesian_product(&sides[last]) {
                tests.push(self.comparison(left.clone(), relation, right.clone())?);
            }
        }
        (!tests.is_empty()).then_some(Test::All(tests))
    }

    /// A string is compared with a string, or as a character with a character.
    fn comparison(&self, mut left: Expr, relation: Relation, mut right: Expr) -> Option<Test> {
        let is_list = |expr: &Expr| match expr {
            Expr::Constant(value) => matches!(value, Data::List(_)),
            Expr::Place(place) => !place.is_length && !self.kind(place).parts().is_empty(),
            _ => false,
        };
        if is_list(&left) != is_list(&right) {
            let list = if is_list(&left) {
                &mut left
            } else {
                &mut right
            };
            let Expr::Constant(text) = list else {
                return None;
            };
            *text = text.items().iter().exactly_one().ok()?.clone();
        }
        Some(Test::Compare(left, relation, right))
    }

    /// In `1 <= u, v <= n` the comma joins values, and in `u <= 5, 1 <= v` it joins tests.
    fn sides(&self, scanner: &mut Scanner) -> Option<Vec<Expr>> {
        let mut sides = vec![self.sum(scanner)?];
        let varies = |expr: &Expr| !matches!(expr, Expr::Constant(_));
        let next = |scanner: &mut Scanner| {
            scanner
                .expect(",")
                .and_then(|()| self.sum(scanner))
                .filter(varies)
        };
        while let Some(next) = varies(&sides[0]).then(|| scanner.attempt(next)).flatten() {
            sides.push(next);
        }
        Some(sides)
    }

    fn operations(
        &self,
        scanner: &mut Scanner,
        signs: &[(&str, Operator)],
        operand: fn(&Self, &mut Scanner) -> Option<Expr>,
    ) -> Option<Expr> {
        let mut expr = operand(self, scanner)?;
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| scanner.take(sign)) {
            expr = expr.join(operator, operand(self, scanner)?);
        }
        Some(expr)
    }

    fn sum(&self, scanner: &mut Scanner) -> Option<Expr> {
        let signs = [("+", Operator::Add), ("-", Operator::Subtract)];
        scanner.attempt(|scanner| self.operations(scanner, &signs, Self::product))
    }

    fn product(&self, scanner: &mut Scanner) -> Option<Expr> {
        let signs = [
            ("*", Operator::Multiply),
            ("//", Operator::Floor),
            ("/", Operator::Divide),
            ("%", Operator::Remainder),
        ];
        self.operations(scanner, &signs, Self::power)
    }

    fn power(&self, scanner: &mut Scanner) -> Option<Expr> {
        self.atoms.set(self.atoms.get() + 1);
        (self.atoms.get() <= MOST_ATOMS).then_some(())?;
        if scanner.take("-") {
            return Some(negated(self.power(scanner)?));
        }
        let base = self.atom(scanner)?;
        match scanner.take("**") {
            true => Some(base.join(Operator::Power, self.power(scanner)?)),
            false => Some(base),
        }
    }

    fn atom(&self, scanner: &mut Scanner) -> Option<Expr> {
        if scanner.take("(") {
            return self.sum(scanner).filter(|_| scanner.take(")"));
        }
        let known = (scanner.attempt(|scanner| self.call(scanner))).or_else(|| {
            scanner
                .attempt(|scanner| self.place(scanner))
                .map(Expr::Place)
        });
        known
            .or_else(|| constant(scanner).map(Expr::Constant))
            .or_else(|| {
                let name = scanner.name()?;
                self.indices
                    .borrow()
                    .iter()
                    .position(|index| index == name)
                    .map(Expr::Index)
            })
    }

    fn call(&self, scanner: &mut Scanner) -> Option<Expr> {
        let name = scanner.name().filter(|_| scanner.take("("))?;
        if let Some(operator) = [("min", Operator::Least), ("max", Operator::Greatest)]
            .into_iter()
            .find_map(|(own, it)| (own == name).then_some(it))
        {
            let parts = scanner
                .list(")", |scanner| self.sum(scanner))
                .filter(|parts| parts.len() > 1)?;
            return parts
                .into_iter()
                .reduce(|left, right| left.join(operator, right));
        }
        let expr = match (name, self.sum(scanner)?) {
            ("len", Expr::Place(place))
                if !place.is_length && !self.kind(&place).parts().is_empty() =>
            {
                Expr::Place(Place {
                    is_length: true,
                    ..place
                })
            }
            ("sum", Expr::Place(place)) => Expr::Sum(self.leaves(place)?),
            ("count", Expr::Place(place)) if scanner.take(",") => {
                let counted = Data::of(&Value::scan(scanner)?, self.kind(&place)).ok()?;
                Expr::Count(place, counted)
            }
            ("abs", inner) => inner.clone().join(Operator::Greatest, negated(inner)),
            ("floor", inner) => inner.join(Operator::Floor, Expr::Constant(Data::Int(1))),
            _ => return None,
        };
        scanner.take(")").then_some(expr)
    }

    /// Each item of a list.
    fn each(&self, mut place: Place) -> Option<Place> {
        matches!(self.kind(&place), Type::Many(..)).then_some(())?;
        place.steps.push(Expr::Index(0));
        place.site = self.sites[place.site].parts[0];
        Some(place)
    }

    fn leaves(&self, place: Place) -> Option<Place> {
        match place.is_length || self.kind(&place).parts().is_empty() {
            true => Some(place),
            false => self.leaves(self.each(place)?),
        }
    }

    fn place(&self, scanner: &mut Scanner) -> Option<Place> {
        let variable = self.variable(scanner.name()?)?;
        let mut place = Place {
            variable,
            steps: Vec::new(),
            site: self.sites.variables[variable].site,
            is_length: false,
        };
        loop {
            let (kind, parts) = (self.kind(&place), &self.sites[place.site].parts);
            let step = match (scanner.peek(), kind) {
                (Some('.'), Type::Row(_, fields)) => {
                    let name = scanner.expect(".").and_then(|()| scanner.name())?;
                    Expr::Constant(Data::Int(
                        fields.iter().position(|(own, _)| own == name)? as i128
                    ))
                }
                _ if scanner.take("[") => self.step(scanner).filter(|_| scanner.take("]"))?,
                _ => return Some(place),
            };
            place.site = match (kind, &step) {
                (Type::Many(..), _) => parts[0],
                (_, Expr::Constant(Data::Int(nth))) => *parts.get(usize::try_from(*nth).ok()?)?,
                _ => return None,
            };
            place.steps.push(step);
        }
    }

    fn variable(&self, name: &str) -> Option<usize> {
        self.scope
            .iter()
            .copied()
            .find(|&own| self.sites.variables[own].name == name)
    }

    fn step(&self, scanner: &mut Scanner) -> Option<Expr> {
        let mut ahead = *scanner;
        let is_index = |name: &&str| ["i", "j"].contains(name) || self.variable(name).is_none();
        let Some(name) = ahead
            .name()
            .filter(is_index)
            .filter(|_| ahead.peek() != Some('('))
        else {
            return self.sum(scanner);
        };
        *scanner = ahead;
        let known = self.indices.borrow().iter().position(|index| index == name);
        let nth = known.unwrap_or_else(|| {
            self.indices.borrow_mut().push(name.into());
            self.indices.borrow().len() - 1
        });
        let index = (nth < MOST_INDICES).then_some(Expr::Index(nth))?;
        match scanner.peek() {
            Some('+' | '-') => {
                scanner.take("+");
                Some(index.join(Operator::Add, self.sum(scanner)?))
            }
            _ => Some(index),
        }
    }
}

fn negated(expr: Expr) -> Expr {
    Expr::Constant(Data::Int(0)).join(Operator::Subtract, expr)
}

fn constant(scanner: &mut Scanner) -> Option<Data> {
    scanner.attempt(|scanner| match Value::scan(scanner)? {
        Value::Int(value) => Some(Data::Int(value)),
        Value::Bool(value) => Some(Data::Int(value.into())),
        Value::Float(value) => Some(Data::Float(value)),
        Value::Text(text) => Some(Data::of_text(&text)),
        _ => None,
    })
}
