//! What is special about an input. Two differences that need other traits are other faults.

use std::collections::BTreeSet;

use crate::case::Call;
use crate::data::Data;
use crate::{Signature, Type};

/// No 32-bit arithmetic on two numbers below this overflows.
const LARGE: i128 = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trait {
    Empty,
    Zero,
    Negative,
    Large,
    Fraction,
    NotFinite,
    Control,
    BeyondAscii,
}

pub type Traits = BTreeSet<Trait>;

impl Trait {
    pub fn name(self) -> &'static str {
        match self {
            Trait::Empty => "something empty",
            Trait::Zero => "a zero",
            Trait::Negative => "a negative number",
            Trait::Large => "a large number",
            Trait::Fraction => "a fraction",
            Trait::NotFinite => "an infinity or NaN",
            Trait::Control => "a control character",
            Trait::BeyondAscii => "a character beyond ASCII",
        }
    }

    fn all_of(kind: &Type, data: &Data) -> impl Iterator<Item = Trait> {
        let number = data
            .float()
            .filter(|_| matches!(kind, Type::Int(..) | Type::Float { .. }));
        let letter = data.letter().filter(|_| matches!(kind, Type::Char(_)));
        let has =
            |test: fn(f64) -> bool| number.is_some_and(|number| number.is_finite() && test(number));
        let all = [
            (
                Trait::Empty,
                matches!(kind, Type::Many(..)) && data.items().is_empty(),
            ),
            (Trait::Zero, has(|number| number == 0.0)),
            (Trait::Negative, has(|number| number < 0.0)),
            (
                Trait::Large,
                has(|number| number.abs() >= LARGE as f64)
                    || matches!(*kind, Type::Int(_, hi) if hi < 2 * LARGE && number.is_some_and(|own| own * own > hi as f64)),
            ),
            (Trait::Fraction, has(|number| number.fract() != 0.0)),
            (
                Trait::NotFinite,
                number.is_some_and(|number| !number.is_finite()),
            ),
            (
                Trait::Control,
                letter.is_some_and(|letter| letter.is_ascii_control()),
            ),
            (
                Trait::BeyondAscii,
                letter.is_some_and(|letter| !letter.is_ascii()),
            ),
        ];
        all.into_iter()
            .filter_map(|(own, is_had)| is_had.then_some(own))
    }
}

impl Signature {
    pub fn traits(&self, case: &str) -> Traits {
        let mut traits = Traits::new();
        self.measures(
            &self.calls_of(case).unwrap_or_default(),
            &mut |site, data| {
                traits.extend(Trait::all_of(&self.sites[site].kind, data));
            },
        );
        traits
    }

    /// Cases like this one that lack a trait. Shrinking brings in zeros and empty lists, needed or not.
    pub fn without(&self, case: &str, unwanted: Trait) -> Vec<String> {
        let variant = |number: i128| {
            let has_it = |site: usize, data: &Data| {
                Trait::all_of(&self.sites[site].kind, data).any(|own| own == unwanted)
            };
            let text = self.refilled(self.calls_of(case).ok()?, &|site, data| {
                (matches!(data, Data::Unset) || has_it(site, data)).then_some(number)
            })?;
            (!self.traits(&text).contains(&unwanted)).then_some(text)
        };
        [1, 2, 3].into_iter().filter_map(variant).collect()
    }

    /// The name of each integer in the arguments, and a small case in which it has a given value, if that is legal.
    pub fn integers(&self) -> impl Iterator<Item = (&str, impl Fn(i128) -> Option<String>)> {
        let sites = self.sites.all.iter().enumerate().filter(|(_, site)| {
            matches!(site.kind, Type::Int(..)) && !site.name.ends_with(".depth")
        });
        sites.map(move |(own, site)| {
            let case_with = move |value: i128| {
                let unset = Call {
                    function: 0,
                    values: vec![Data::Unset; self.functions[0].variables.len()],
                };
                let text = self.refilled(vec![unset], &|site, _| {
                    Some(if site == own { value } else { 3 })
                })?;
                let mut is_there = false;
                self.measures(&self.calls_of(&text).ok()?, &mut |site, data| {
                    is_there |= site == own && data.int() == Some(value)
                });
                is_there.then_some(text)
            };
            (&*site.name, case_with)
        })
    }

    /// With a plain value, made of this number, wherever `number` gives one.
    fn refilled(
        &self,
        mut calls: Vec<Call>,
        number: &dyn Fn(usize, &Data) -> Option<i128>,
    ) -> Option<String> {
        for call in &mut calls {
            for (&variable, data) in self.functions[call.function]
                .variables
                .iter()
                .zip(&mut call.values)
            {
                self.refill(self.sites.variables[variable].site, data, number);
            }
        }
        self.nearest(&calls, 0)
    }

    fn refill(&self, nth: usize, data: &mut Data, number: &dyn Fn(usize, &Data) -> Option<i128>) {
        let site = &self.sites[nth];
        if let Some(number) = number(nth, data) {
            *data = match site.kind {
                Type::Many(..) | Type::Row(..) => Data::List(vec![Data::Unset; site.parts.len()]),
                Type::Char(_) => Data::Int('a' as i128 + number - 1),
                _ => Data::Int(number),
            };
        }
        for (item, &part) in data.items_mut().iter_mut().zip(site.parts.iter().cycle()) {
            self.refill(part, item, number);
        }
    }
}
