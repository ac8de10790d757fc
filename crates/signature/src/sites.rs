//! Each part of each argument's type, with what the rules say of it.

use crate::data::Data;
use crate::rules::{Bound, Claim, Expr, Operator, Place, Range, Relation, State, Test, isolate};
use crate::{Collection, Type};

/// A number above this limits values, and is no count of things.
const LARGEST_COUNT: i128 = 2_000_000;

pub struct Variable {
    pub name: String,
    pub site: usize,
    /// A size that rules name, though it is no argument.
    pub is_hidden: bool,
    /// When it gets its value, or its length. Sizes come first, so that they keep to the budget.
    pub turn: u8,
}

pub struct Site {
    pub kind: Type,
    /// As a rule names it.
    pub name: String,
    pub parts: Vec<usize>,
    /// Its first position.
    pub first: Vec<usize>,
    /// That of its values, or of its length, at any position.
    pub range: Range,
    /// Whether rules give each end of that.
    pub is_limited: [bool; 2],
    pub bounds: Vec<Bound>,
    /// What a range cannot express, with the place by which each names this site.
    pub tests: Vec<(Place, Test)>,
    /// An integer that says how many of something there are.
    pub is_size: bool,
}

impl Site {
    pub fn is_float(&self) -> bool {
        matches!(self.kind, Type::Float { .. })
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, Type::Many(..))
    }

    pub fn is_top(&self) -> bool {
        self.first.len() == 1
    }

    fn turn(&self) -> u8 {
        let mut limits = self.bounds.iter().flat_map(|bound| bound.limit.all());
        let is_member = self
            .tests
            .iter()
            .any(|(_, test)| matches!(test, Test::Member(..)));
        match self.kind {
            _ if self.is_size => 0,
            _ if is_member => 3,
            Type::Many(..) => 1,
            _ if limits.any(|limit| matches!(limit, Expr::Sum(_) | Expr::Count(..))) => 3,
            _ => 2,
        }
    }

    /// The sites of the top-level values that its length or value equals some function of.
    pub fn ties(&self) -> impl Iterator<Item = usize> {
        let equal = self
            .bounds
            .iter()
            .filter(|bound| bound.relation == Relation::Equal);
        let places = equal.flat_map(|bound| bound.limit.places());
        places
            .filter(|place| place.steps.is_empty())
            .map(|place| place.site)
    }
}

#[derive(Default)]
pub struct Sites {
    pub all: Vec<Site>,
    pub variables: Vec<Variable>,
}

impl std::ops::Index<usize> for Sites {
    type Output = Site;

    fn index(&self, site: usize) -> &Site {
        &self.all[site]
    }
}

impl Sites {
    /// Gives the new variable.
    pub fn declare(&mut self, name: &str, kind: &Type, is_hidden: bool) -> usize {
        let variable = self.variables.len();
        let site = self.add(name.into(), kind, vec![variable]);
        self.all[site].is_size = is_hidden;
        self.variables.push(Variable {
            name: name.into(),
            site,
            is_hidden,
            turn: 0,
        });
        variable
    }

    fn add(&mut self, name: String, kind: &Type, first: Vec<usize>) -> usize {
        let range = match *kind {
            Type::Int(lo, hi) => (lo, hi),
            Type::Bool => (0, 1),
            Type::Char(highest) => (0, highest as i128),
            Type::Many(Collection::Option, _) => (0, 1),
            Type::Many(Collection::Array(length), _) => (length as i128, length as i128),
            Type::Many(..) => (0, i128::MAX),
            Type::Row(_, ref fields) => (fields.len() as i128, fields.len() as i128),
            _ => (i128::MIN, i128::MAX),
        };
        let step = |nth: usize| match kind {
            Type::Row(_, fields) if !fields[nth].0.is_empty() => format!(".{}", fields[nth].0),
            Type::Row(..) => format!("[{nth}]"),
            _ => format!(
                "[{}]",
                ["i", "j", "p", "q"][name.matches('[').count().min(3)]
            ),
        };
        let parts = kind.parts().into_iter().enumerate();
        let parts = parts
            .map(|(nth, part)| {
                self.add(
                    name.clone() + &step(nth),
                    part,
                    [&first[..], &[nth]].concat(),
                )
            })
            .collect();
        self.all.push(Site {
            kind: kind.clone(),
            name,
            parts,
            first,
            range,
            is_limited: [false; 2],
            bounds: Vec::new(),
            tests: Vec::new(),
            is_size: false,
        });
        self.all.len() - 1
    }

    /// Tells the sites of some variables what a claim means for them.
    pub fn learn(&mut self, claim: &Claim, own: &[usize]) {
        let Claim::Holds(test) = claim else { return };
        let mut bounds = Vec::new();
        let mut is_exact = false;
        match test {
            Test::Compare(left, relation, right) if *relation != Relation::Unequal => {
                isolate(left, *relation, right.clone(), &mut bounds);
                isolate(right, relation.turned(), left.clone(), &mut bounds);
                let is_plain = |expr: &Expr| match expr {
                    Expr::Binary(operator, _) => {
                        matches!(operator, Operator::Add | Operator::Subtract)
                    }
                    Expr::Constant(value) => value.int().is_some(),
                    Expr::Place(place) => !self[place.site].is_float(),
                    _ => true,
                };
                let all = [left.all(), right.all()].concat();
                // Adding up a list again for each of its values would take too long.
                let is_of_all = all
                    .iter()
                    .any(|expr| matches!(expr, Expr::Sum(_) | Expr::Count(..)));
                is_exact = is_of_all || all.into_iter().all(is_plain);
            }
            Test::Among(place, options) if !self[place.site].is_float() => {
                let measures = options.iter().map(|option| option.measure().0);
                let ends = [
                    (Relation::AtLeast, measures.clone().min()),
                    (Relation::AtMost, measures.max()),
                ];
                let place = Place {
                    is_length: options[0].int().is_none(),
                    ..place.clone()
                };
                bounds.extend(ends.map(|(relation, end)| Bound {
                    place: place.clone(),
                    relation,
                    limit: Expr::Constant(Data::Int(end.unwrap_or(0))),
                }));
            }
            _ => {}
        }
        let mut places = test.places();
        places.truncate(if matches!(test, Test::Member(..)) {
            1
        } else {
            usize::MAX
        });
        for place in places
            .into_iter()
            .filter(|place| !is_exact && own.contains(&place.variable))
        {
            self.all[place.site]
                .tests
                .push((place.clone(), test.clone()));
        }
        for bound in bounds
            .into_iter()
            .filter(|bound| own.contains(&bound.place.variable))
        {
            if bound.place.is_length || self[bound.place.site].parts.is_empty() {
                self.all[bound.place.site].bounds.push(bound);
            }
        }
    }

    /// Whether a bound gives the lower or the upper end of a range, by way of others if need be.
    pub fn limits(&self, bound: &Bound, end: usize) -> bool {
        let is_given = |place: &&Place| self[place.site].is_limited[end];
        [bound.relation.is_lower(), bound.relation.is_upper()][end]
            && bound.limit.places().iter().all(is_given)
    }

    /// Works out what holds whatever is chosen, once all the claims are known.
    pub fn settle(&mut self) {
        let values = &vec![Data::Unset; self.variables.len()];
        let holds_anywhere = |bound: &Bound, sites: &Sites| {
            let mut site = sites.variables[bound.place.variable].site;
            let steps = &bound.place.steps;
            let is_general = steps.iter().enumerate().all(|(nth, step)| {
                let (parts, is_list) = (&sites[site].parts, sites[site].is_list());
                site = parts[sites[bound.place.site].first[nth + 1]];
                !is_list || matches!(step, Expr::Index(_)) && !steps[..nth].contains(step)
            });
            // A neighbour or a partner may not be there.
            is_general
                && bound
                    .limit
                    .places()
                    .iter()
                    .all(|place| place.steps.is_empty())
        };
        for _ in 0..3 {
            for site in 0..self.all.len() {
                let all = std::mem::take(&mut self.all[site].bounds);
                let (general, others): (Vec<_>, Vec<_>) = all
                    .into_iter()
                    .partition(|bound| holds_anywhere(bound, self));
                self.all[site].bounds = general;
                let range = State {
                    sites: self,
                    values,
                }
                .range(site, &self[site].first);
                let is_limited = [0, 1].map(|end| {
                    self[site].is_limited[end]
                        || self[site]
                            .bounds
                            .iter()
                            .any(|bound| self.limits(bound, end))
                });
                let own = &mut self.all[site];
                own.is_limited = is_limited;

                own.range = range;
                own.bounds
                    .retain(|bound| !matches!(bound.limit, Expr::Constant(_)));
                own.bounds.extend(others);
            }
        }
        let limiting = self
            .all
            .iter()
            .filter(|site| site.is_list() || !site.is_top())
            .flat_map(|site| &site.bounds);
        let limiting = limiting
            .filter(|bound| bound.relation.is_upper())
            .flat_map(|bound| bound.limit.places());
        for site in Vec::from_iter(limiting.map(|place| place.site)) {
            let site = &mut self.all[site];
            site.is_size |= site.is_top()
                && matches!(site.kind, Type::Int(..))
                && site.range.0 >= 0
                && site.range.1 <= LARGEST_COUNT;
        }
        for variable in &mut self.variables {
            variable.turn = self.all[variable.site].turn();
        }
    }
}
