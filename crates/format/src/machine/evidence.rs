//! Names the values behind a failed test.

use itertools::Itertools;

use super::store::Clash;
use super::{Key, Machine};
use crate::syntax::{Expr, Test, Var};

const MOST_CELLS: usize = 6;

impl Machine<'_> {
    pub(super) fn name(&self, var: Var, key: Key) -> String {
        let name = &self.program.names[var];
        match key {
            Key::Scalar => name.clone(),
            _ => format!("{name}[{}]", key.into_indices().iter().join(",")),
        }
    }

    /// The first few values that a failed test looked at, for its message.
    pub fn evidence(&mut self, test: &Test) -> Vec<String> {
        let (mut cells, mut facts) = (Vec::new(), Vec::new());
        test.each_leaf(true, &mut |leaf, _| {
            let Test::Unique(arrays) = leaf else { return };
            match self.store.clash(arrays) {
                Some(Clash::DifferentIndices) => {
                    facts.push("the arrays have different indices".into())
                }
                Some(Clash::Repeated(first, second)) => {
                    for key in [first, second] {
                        cells.extend(arrays.iter().map(|&var| (var, key.clone())));
                    }
                }
                None => {}
            }
        });
        test.each_expr(&mut |expr| {
            if let Expr::Load(place) = expr {
                cells.extend(self.key(place).map(|key| (place.var, key)));
            }
        });
        for (var, key) in cells.into_iter().unique().take(MOST_CELLS) {
            if let Some(value) = self.store.get(var, &key) {
                facts.push(format!("{} = {value}", self.name(var, key)));
            }
        }
        facts
    }
}
