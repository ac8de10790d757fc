//! Finds the longest match by following every possible position at once, without backtracking.

use crate::error::EvalError;
use crate::machine::Fuel;
use banrye_choices::pattern::{Class, Node, Part};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The length of the longest match at the start of `text`.
pub fn longest_match(
    root: &Node,
    text: &[u8],
    fuel: &mut Fuel,
) -> Result<Option<usize>, EvalError> {
    let class_run = match &root.part {
        Part::Repeat(inner, ..) => &inner.part,
        part => part,
    };
    if let Part::Class(class) = class_run {
        let length = class.run(text, root.longest);
        return Ok((length >= root.shortest).then_some(length));
    }
    // A choice among words needs no lists of positions.
    if let Part::Choice(words) = &root.part
        && words
            .iter()
            .all(|word| matches!(word.part, Part::Literal(_)))
    {
        fuel.burn(8 * words.len() as u64)?;
        let is_found =
            |word: &&Node| matches!(&word.part, Part::Literal(it) if text.starts_with(it));
        return Ok(words.iter().filter(is_found).map(|word| word.longest).max());
    }
    Ok(Matcher { text, fuel }.ends(root, &[0])?.pop())
}

/// Positions in the text, ascending.
type Ends = Result<Vec<usize>, EvalError>;

struct Matcher<'a> {
    text: &'a [u8],
    fuel: &'a mut Fuel,
}

impl Matcher<'_> {
    /// Every position where `node` can end, given where it can start. Both lists ascend.
    fn ends(&mut self, node: &Node, starts: &[usize]) -> Ends {
        self.fuel.burn(8 + starts.len() as u64)?;
        let text = self.text;
        let advance = |length: usize, fits: &dyn Fn(usize) -> bool| {
            let fitting = starts.iter().filter(|&&at| fits(at));
            fitting.map(|at| at + length).collect()
        };
        Ok(match &node.part {
            Part::Literal(literal) => {
                self.fuel.burn((starts.len() * literal.len() / 64) as u64)?;
                advance(literal.len(), &|at| text[at..].starts_with(literal))
            }
            Part::Class(class) => advance(1, &|at| class.run(&text[at..], 1) == 1),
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
            Part::Repeat(inner, min, max) => match &inner.part {
                Part::Class(class) => self.class_repeat(class, *min, *max, starts)?,
                _ => self.repeat(inner, *min, *max, starts)?,
            },
        })
    }

    fn class_repeat(&mut self, class: &Class, min: usize, max: usize, starts: &[usize]) -> Ends {
        let mut reached: Vec<usize> = Vec::new();
        let mut end = 0;
        for &start in starts {
            let from = end.max(start);
            end = from + class.run(&self.text[from..], max.saturating_sub(from - start));
            self.fuel.burn((end - from) as u64 / 2)?;
            let unseen = reached.last().map_or(0, |last| last + 1);
            reached.extend(unseen.max(start.saturating_add(min))..=end);
        }
        Ok(reached)
    }

    fn repeat(&mut self, inner: &Node, min: usize, max: usize, starts: &[usize]) -> Ends {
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
        Ok(reached.into_iter().sorted_unstable().collect())
    }
}
