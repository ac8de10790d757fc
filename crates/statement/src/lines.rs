//! Works out the parts of a line from all its occurrences: fields, a row, or a command.

use std::collections::BTreeMap;

use crate::counts;
use crate::expr::{Expr, Id};
use crate::layout::{Arm, Count, Item, Layout, ReadAs};
use crate::reader::{Reading, Run};
use crate::sample::Sample;
use crate::search::{Fit, MARGIN};

/// What the search has charged for a line before its parts are known.
pub const LEAST_COST: f64 = 1.7;
const MOST_READINGS: usize = 6;
const MOST_COMMANDS: usize = 16;

/// The layout with each `Rest` replaced, in the likeliest ways.
pub fn resolved(fit: Fit, samples: &[Sample]) -> Vec<Fit> {
    let mut fits = vec![fit];
    while let Some(id) = fits
        .first()
        .and_then(|fit| fit.layout.find(|item| matches!(item, Item::Rest(_)))?.id())
    {
        let readings = |fit: &Fit| {
            let Some(reading) = Reading::of(&fit.layout, samples) else {
                return Vec::new();
            };
            let line = Line {
                layout: &fit.layout,
                reading: &reading,
                id,
            };
            let placed = |Parts {
                              cost,
                              mut layout,
                              items,
                          }| {
                layout.replace(id, &items);
                Fit {
                    cost: fit.cost + (cost - LEAST_COST).max(0.0),
                    layout,
                }
            };
            line.readings().into_iter().map(placed).collect()
        };
        fits = fits.iter().flat_map(readings).collect();
        fits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let best = fits.first().map_or(0.0, |fit| fit.cost);
        fits.retain(|fit| fit.cost <= best + MARGIN);
        fits.truncate(MOST_READINGS);
    }
    fits
}

/// One reading of a line, with the layout that has its new fields.
struct Parts {
    cost: f64,
    layout: Layout,
    items: Vec<Item>,
}

struct Line<'a> {
    layout: &'a Layout,
    reading: &'a Reading<'a>,
    id: Id,
}

impl Line<'_> {
    fn readings(&self) -> Vec<Parts> {
        let runs = &self.reading.runs[self.id];
        let mut found = match self.key() {
            Some(_) => Vec::new(),
            None => self.plain(self.layout, runs),
        };
        let commands = self.commands(runs);
        let is_no_text = self.key().is_some() || commands.is_some() && have_arguments(runs);
        found.extend(commands);
        if !is_no_text || found.is_empty() {
            found.extend(self.open_ended(runs));
        }
        found
    }

    /// The field that the line starts with, if the rest is not the whole line.
    fn key(&self) -> Option<Id> {
        let places = self.layout.places();
        places.fields_seen_from(self.id).into_iter().find(|&field| {
            places[field].line == places[self.id].line
                && places[field].within == places[self.id].within
        })
    }

    fn part(&self, layout: &mut Layout, is_named: bool) -> Id {
        let (whole, id) = (&self.layout.fields[self.id], layout.new_id());
        layout.fields[id].read_as = whole.read_as;
        layout.fields[id].names = whole.names.iter().filter(|_| is_named).cloned().collect();
        id
    }

    fn parts(&self, layout: &mut Layout, count: usize, is_named: bool) -> Vec<Item> {
        (0..count)
            .map(|_| Item::Field(self.part(layout, is_named)))
            .collect()
    }

    fn plain(&self, layout: &Layout, runs: &[Run]) -> Vec<Parts> {
        let mut found: Vec<Parts> = (0..=3)
            .flat_map(|leading| self.counted_rows(layout, runs, leading))
            .collect();
        let length = runs.first().map_or(0, |run| run.words.len());
        if runs.iter().all(|run| run.words.len() == length) {
            let mut layout = layout.clone();
            let mut are_numbers = runs
                .iter()
                .flat_map(|run| run.words)
                .map(|word| word.number.is_some());
            let first = are_numbers.next();
            let (cost, items) =
                match length > 4 && are_numbers.all(|is_number| Some(is_number) == first) {
                    true => (
                        4.5,
                        vec![Item::Loop(
                            layout.new_id(),
                            Count::Of(Expr::of(length as i64)),
                            self.parts(&mut layout, 1, true),
                        )],
                    ),
                    false => (length as f64 + 0.1, self.parts(&mut layout, length, true)),
                };
            found.push(Parts {
                cost,
                layout,
                items,
            });
        }
        found
    }

    /// Some fields, and then a row whose count is one of them or an earlier field.
    fn counted_rows(&self, layout: &Layout, runs: &[Run], leading: usize) -> Vec<Parts> {
        if runs.iter().any(|run| run.words.len() < leading)
            || runs.iter().all(|run| run.words.len() == leading)
        {
            return Vec::new();
        }
        let mut layout = layout.clone();
        let heads = Vec::from_iter((0..leading).map(|_| self.part(&mut layout, false)));
        let candidates =
            counts::candidates(&layout, &layout.places(), self.reading, self.id, &heads);
        let mut found = Vec::new();
        for (cost, count) in candidates {
            let times = |run: &Run| {
                count.value(&|id| match heads.iter().position(|&head| head == id) {
                    Some(nth) => run.words[nth].number,
                    None => self.reading.latest(id, run.time.start)?.number,
                })
            };
            let fits = |&(width, trailing): &(usize, usize)| {
                runs.iter().all(|run| {
                    times(run).is_some_and(|times| {
                        times >= 0.0
                            && times * width as f64 + (leading + trailing) as f64
                                == run.words.len() as f64
                    })
                })
            };
            if let Some((width, trailing)) = [(1, 0), (2, 0), (3, 0), (1, 1)].into_iter().find(fits)
            {
                let mut layout = layout.clone();
                let mut items = Vec::from_iter(heads.iter().map(|&head| Item::Field(head)));
                items.push(Item::Loop(
                    layout.new_id(),
                    Count::Of(count.clone()),
                    self.parts(&mut layout, width, true),
                ));
                items.extend(self.parts(&mut layout, trailing, false));
                let is_own = count.variables().iter().any(|id| heads.contains(id));
                // Fields before a row are seldom there unless they count it.
                let oddness = if is_own { 0.4 } else { 0.8 * leading as f64 }
                    + 1.5 * trailing as f64
                    + 0.8 * (width - 1) as f64;
                found.push(Parts {
                    cost: 0.7 + cost + oddness + (leading + width + trailing) as f64,
                    layout,
                    items,
                });
            }
            if found.len() == 3 {
                break;
            }
        }
        found
    }

    fn commands(&self, runs: &[Run]) -> Option<Parts> {
        let mut by_word = BTreeMap::<&str, Vec<Run>>::new();
        let key = self.key();
        if key.is_some() && runs.iter().all(|run| run.words.is_empty()) {
            return Some(Parts {
                cost: 0.0,
                layout: self.layout.clone(),
                items: Vec::new(),
            });
        }
        for run in runs {
            let (word, words) = match key {
                Some(key) => (self.reading.latest(key, run.time.start)?, run.words),
                None => (*run.words.first()?, &run.words[1..]),
            };
            by_word.entry(word.text).or_default().push(Run {
                words,
                ..run.clone()
            });
        }
        let is_uneven = runs
            .iter()
            .any(|run| run.words.len() != runs[0].words.len());
        // Any lines would fit commands that are numbers and never come twice.
        let is_idle = by_word.len() == runs.len()
            && by_word.keys().any(|word| {
                !["0", "1", "2", "3", "4"].contains(word) && word.parse::<f64>().is_ok()
            });
        if by_word.len() > MOST_COMMANDS || key.is_none() && (!is_uneven || is_idle) {
            return None;
        }
        let mut layout = self.layout.clone();
        let on = key.unwrap_or_else(|| layout.add(Some("command"), ReadAs::Unknown));
        // Each word that was seen once is a coincidence that the reading relies on.
        let mut cost = 2.0 + 0.5 * by_word.values().filter(|runs| runs.len() == 1).count() as f64;
        let (mut arms, mut named) = (Vec::new(), self.layout.fields[self.id].arms.clone());
        for (word, runs) in by_word {
            let parts = self
                .plain(&layout, &runs)
                .into_iter()
                .min_by(|a, b| a.fixed_first().total_cmp(&b.fixed_first()))?;
            (layout, cost) = (parts.layout, cost + 0.3 * parts.cost);
            let ids = Vec::from_iter(parts.items.iter().filter_map(Item::id));
            if let Some(nth) = named.iter().position(|names| names.len() == ids.len()) {
                let names = named.remove(nth);
                ids.iter()
                    .zip(&names)
                    .for_each(|(&id, name)| layout.fields[id].names = vec![name.clone()]);
                named.push(names);
            }
            arms.push(Arm {
                id: layout.new_id(),
                words: vec![word.to_owned()],
                items: parts.items,
            });
        }
        let items = key
            .is_none()
            .then_some(Item::Field(on))
            .into_iter()
            .chain([Item::Commands(on, arms)])
            .collect();
        Some(Parts {
            cost,
            layout,
            items,
        })
    }

    /// A row that runs to a closing number or to the end of the line, or a line of text.
    fn open_ended(&self, runs: &[Run]) -> Option<Parts> {
        let mut layout = self.layout.clone();
        let last = runs.first()?.words.last().map_or("", |word| word.text);
        let is_closed = |run: &Run| {
            run.words
                .iter()
                .position(|word| word.text == last)
                .is_some_and(|at| at + 1 == run.words.len())
        };
        if runs
            .iter()
            .flat_map(|run| run.words)
            .any(|word| word.number.is_none())
        {
            let text = self.part(&mut layout, true);
            layout.fields[text].read_as = ReadAs::Text;
            return Some(Parts {
                cost: 3.0,
                layout,
                items: vec![Item::Field(text)],
            });
        }
        let places = layout.places();
        let (cost, count) = match ["0", "-1"].contains(&last) && runs.iter().all(is_closed) {
            true => (4.0, Count::Until(vec![last.to_owned()])),
            // Any lines of numbers would fit that, so it would say nothing.
            false
                if places[self.id]
                    .within
                    .iter()
                    .any(|&outer| places[outer].count == Some(Count::ToEnd))
                    && layout.fields[self.id].read_as == ReadAs::Unknown =>
            {
                return None;
            }
            false => (if runs.len() > 1 { 7.0 } else { 5.0 }, Count::ToLineEnd),
        };
        let items = vec![Item::Loop(
            layout.new_id(),
            count,
            self.parts(&mut layout, 1, true),
        )];
        Some(Parts {
            cost,
            layout,
            items,
        })
    }
}

/// Whether each line is a word and then only numbers.
fn have_arguments(runs: &[Run]) -> bool {
    runs.iter().all(|run| {
        run.words
            .iter()
            .enumerate()
            .all(|(nth, word)| word.number.is_some() == (nth > 0))
    })
}

impl Parts {
    /// A command is seen too seldom for a count that fits it to mean anything.
    fn fixed_first(&self) -> f64 {
        self.cost + 5.0 * f64::from(self.items.iter().any(|item| matches!(item, Item::Loop(..))))
    }
}
