//! The values that no rule limits, and what some cases show of them.

use std::collections::BTreeSet;

use crate::data::Data;
use crate::rules::{Expr, Place, State, Test};
use crate::{Signature, Type};

/// A row of at most this many values may have a rule for each.
pub(crate) const WIDEST_ROW: i128 = 6;

pub struct Gap {
    /// As a rule names the value, or the length.
    pub name: String,
    pub shown: Shown,
}

pub enum Shown {
    /// The least and the greatest, where each is wanting.
    Numbers([Option<i128>; 2]),
    Letters(BTreeSet<char>),
    /// No case has such a value.
    Nothing,
}

impl Signature {
    /// Illegal cases are passed over.
    pub fn gaps(&self, cases: &[String]) -> Vec<Gap> {
        let mut seen = vec![Vec::new(); self.sites.all.len()];
        for calls in cases.iter().flat_map(|case| self.calls_of(case)) {
            self.measures(&calls, &mut |site, data| seen[site].push(data.clone()));
        }
        let mut gaps = Vec::new();
        for variable in self
            .sites
            .variables
            .iter()
            .filter(|variable| !variable.is_hidden)
        {
            self.add_gaps(variable.site, &seen, &mut gaps);
        }
        gaps
    }

    fn add_gaps(&self, nth: usize, seen: &[Vec<Data>], gaps: &mut Vec<Gap>) {
        let site = &self.sites[nth];
        let is_listed = |(place, test): &(Place, Test)| {
            matches!(test, Test::Among(..) | Test::Member(..))
                && place
                    .steps
                    .iter()
                    .all(|step| !site.name.ends_with(']') || matches!(step, Expr::Index(_)))
        };
        if site.tests.iter().any(is_listed) || site.name.ends_with(".depth") {
            return;
        }
        gaps.extend(self.gap(nth, &site.name, &site.first, &Vec::from_iter(&seen[nth])));
        for &part in &site.parts {
            let item = &self.sites[part];
            let has_columns =
                site.is_list() && site.range.0 == site.range.1 && site.range.0 <= WIDEST_ROW;
            if !has_columns || !matches!(item.kind, Type::Int(..)) {
                self.add_gaps(part, seen, gaps);
                continue;
            }
            for column in 0..site.range.0 as usize {
                let values =
                    Vec::from_iter(seen[nth].iter().filter_map(|row| row.items().get(column)));
                let position = [&site.first[..], &[column]].concat();
                gaps.extend(self.gap(
                    part,
                    &format!("{}[{column}]", site.name),
                    &position,
                    &values,
                ));
            }
        }
    }

    fn gap(&self, site: usize, name: &str, position: &[usize], seen: &[&Data]) -> Option<Gap> {
        let (site, values) = (&self.sites[site], &self.unset());
        let state = State {
            sites: &self.sites,
            values,
        };
        // A rule for the first element alone does not limit the others.
        let is_column = !name.ends_with("[i]") && !name.ends_with("[j]");
        let bounds = site.bounds.iter().filter(|bound| {
            (is_column || matches!(bound.place.steps.last(), Some(Expr::Index(_))))
                && state.naming(&bound.place, position).is_some()
        });
        let is_open = [0, 1].map(|end| {
            !site.is_limited[end] && !bounds.clone().any(|bound| self.sites.limits(bound, end))
        });
        let is_fixed =
            matches!(site.kind, Type::Bool | Type::Row(..)) || site.range.0 == site.range.1;
        (!is_fixed && is_open != [false; 2]).then_some(())?;
        let measures = seen
            .iter()
            .flat_map(|data| <[i128; 2]>::from(data.measure()));
        let ends = [measures.clone().min(), measures.max()];
        Some(Gap {
            name: if site.is_list() {
                format!("len({name})")
            } else {
                name.into()
            },
            shown: match site.kind {
                _ if seen.is_empty() => Shown::Nothing,
                Type::Char(_) => {
                    Shown::Letters(seen.iter().filter_map(|data| data.letter()).collect())
                }
                _ => Shown::Numbers([0, 1].map(|end| ends[end].filter(|_| is_open[end]))),
            },
        })
    }
}
