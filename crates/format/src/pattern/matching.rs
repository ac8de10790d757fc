//! Finds the longest match by following every possible position at once, without backtracking.

use rustc_hash::FxHashSet;

use super::{Class, Node, Part, Pattern};
use crate::error::EvalError;
use crate::machine::Fuel;

impl Pattern {
    /// The length of the longest match at the start of `text`.
    pub fn longest_match(&self, text: &[u8], fuel: &mut Fuel) -> Result<Option<usize>, EvalError> {
        let class_run = match &self.root.part {
            Part::Repeat { inner, .. } => &inner.part,
            part => part,
        };
        if let Part::Class(class) = class_run {
            let length = run_end(class, text, 0, self.root.longest);
            return Ok((length >= self.root.shortest).then_some(length));
        }
        Ok(Matcher { text, fuel }
            .ends(&self.root, &[0])?
            .last()
            .copied())
    }
}

/// Where the members of `class` that start at `from` end, looking no further than `limit`.
fn run_end(class: &Class, text: &[u8], from: usize, limit: usize) -> usize {
    let window = &text[from..limit.clamp(from, text.len())];
    from + window
        .iter()
        .take_while(|&&byte| class.contains[usize::from(byte)])
        .count()
}

struct Matcher<'a> {
    text: &'a [u8],
    fuel: &'a mut Fuel,
}

impl Matcher<'_> {
    /// Every position where `node` can end, given where it can start. Both lists ascend.
    fn ends(&mut self, node: &Node, starts: &[usize]) -> Result<Vec<usize>, EvalError> {
        self.fuel.burn(8 + starts.len() as u64)?;
        let text = self.text;
        let advance = |length: usize, fits: &dyn Fn(usize) -> bool| {
            starts
                .iter()
                .filter(|&&at| fits(at))
                .map(|at| at + length)
                .collect()
        };
        Ok(match &node.part {
            Part::Literal(literal) => {
                self.fuel.burn((starts.len() * literal.len() / 64) as u64)?;
                advance(literal.len(), &|at| text[at..].starts_with(literal))
            }
            Part::Class(class) => advance(1, &|at| run_end(class, text, at, at + 1) > at),
            Part::Start => advance(0, &|at| at == 0),
            Part::End => advance(0, &|at| at == text.len()),
            Part::Sequence(parts) => {
                let mut reached = starts.to_vec();
                for part in parts {
                    reached = self.ends(part, &reached)?;
                    if reached.is_empty() {
                        break;
                    }
                }
                reached
            }
            Part::Choice(parts) => {
                let mut reached = Vec::new();
                for part in parts {
                    reached.extend(self.ends(part, starts)?);
                }
                reached.sort();
                reached.dedup();
                reached
            }
            Part::Repeat { inner, min, max } => match &inner.part {
                Part::Class(class) => self.class_repeat(class, *min, *max, starts)?,
                _ => self.repeat(inner, *min, *max, starts)?,
            },
        })
    }

    fn class_repeat(
        &mut self,
        class: &Class,
        min: usize,
        max: usize,
        starts: &[usize],
    ) -> Result<Vec<usize>, EvalError> {
        let mut reached: Vec<usize> = Vec::new();
        let mut end = 0;
        for &start in starts {
            let from = end.max(start);
            end = run_end(class, self.text, from, start.saturating_add(max));
            self.fuel.burn((end - from) as u64 / 2)?;
            let unseen = reached.last().map_or(0, |last| last + 1);
            reached.extend(unseen.max(start.saturating_add(min))..=end);
        }
        Ok(reached)
    }

    fn repeat(
        &mut self,
        inner: &Node,
        min: usize,
        max: usize,
        starts: &[usize],
    ) -> Result<Vec<usize>, EvalError> {
        let mut frontier = starts.to_vec();
        let mut reached = FxHashSet::default();
        for round in 0..=max {
            if round >= min {
                // A position reached in fewer rounds has all the futures of a later visit.
                frontier.retain(|&at| reached.insert(at));
            }
            if frontier.is_empty() || round == max {
                break;
            }
            frontier = self.ends(inner, &frontier)?;
        }
        let mut reached: Vec<usize> = reached.into_iter().collect();
        reached.sort_unstable();
        Ok(reached)
    }
}
