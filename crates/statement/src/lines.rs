//! Works out the parts of a line from all its occurrences: fields, a row, or a command.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::counts;
use crate::expr::{Expr, Id};
use crate::layout::{Arm, Count, Item, Layout, ReadAs};
use crate::reader::{Reading, Run};
use crate::sample::{Sample, Word};
use crate::search::{Fit, keep_rivals};

/// What the search has charged for a line before its parts are known.
pub const LEAST_COST: f64 = 1.7;
const MOST_READINGS: usize = 6;
const MOST_COMMANDS: usize = 16;
/// More words of one kind are a row.
const MOST_SINGLE_FIELDS: usize = 4;

/// The layout with each `Rest` replaced, in the likeliest ways.
pub fn resolved(fit: Fit, samples: &[Sample]) -> Vec<Fit> {
    let mut fits = vec![fit];
    while let Some(id) = fits.first().and_then(|fit| fit.layout.rests().next()) {
        for Fit { cost, ref layout } in std::mem::take(&mut fits) {
            let Some(reading) = &Reading::of(layout, samples) else {
                continue;
            };
            let line = Line {
                layout,
                reading,
                id,
            };
            for parts in line.readings() {
                let cost = cost + (parts.cost - LEAST_COST).max(0.0);
                let layout = parts.layout.replaced(id, &parts.items);
                fits.push(Fit { cost, layout });
            }
        }
        keep_rivals(&mut fits);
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
        let (runs, key) = (&self.reading.runs[self.id], self.key());
        // A sentence that only seemed to describe one more line would fit the end of any sample.
        let is_described = self.layout.fields[self.id].stated.line.is_some();
        if is_described && words(runs).next().is_none() {
            return Vec::new();
        }
        let mut found = match key {
            Some(_) => Vec::new(),
            None => self.plain(self.layout, runs),
        };
        let commands = self.commands(key, runs);
        let is_no_text = key.is_some() || commands.is_some() && have_arguments(runs);
        found.extend(commands);
        if !is_no_text || found.is_empty() {
            found.extend(self.open_ended(runs));
        }
        found
    }

    /// The field that the line starts with, if the rest is not the whole line.
    fn key(&self) -> Option<Id> {
        let places = self.layout.places();
        let mut earlier = places.fields_seen_from(self.id);
        earlier.find(|&field| places.are_beside(field, self.id))
    }

    fn part(&self, layout: &mut Layout, is_named: bool) -> Id {
        let (whole, id) = (&self.layout.fields[self.id], layout.new_id());
        layout.fields[id].read_as = whole.read_as;
        layout.fields[id].stated = whole.stated.clone();
        layout.fields[id].stated.name.take_if(|_| !is_named);
        layout.fields[id].names = whole.names.iter().filter(|_| is_named).cloned().collect();
        id
    }

    fn parts(&self, layout: &mut Layout, count: usize, is_named: bool) -> Vec<Item> {
        Vec::from_iter((0..count).map(|_| Item::Field(self.part(layout, is_named))))
    }

    fn row(&self, layout: &mut Layout, count: Count, width: usize) -> Item {
        Item::Loop(layout.new_id(), count, self.parts(layout, width, true))
    }

    fn plain(&self, layout: &Layout, runs: &[Run]) -> Vec<Parts> {
        let rows = |leading| self.counted_rows(layout, runs, leading);
        let mut found = (0..=3).flat_map(rows).collect_vec();
        let length = runs.first().map_or(0, |run| run.words.len());
        if runs.iter().all(|run| run.words.len() == length) {
            let mut layout = layout.clone();
            let are_alike = words(runs).map(|word| word.number.is_some()).all_equal();
            let (cost, items) = if length > MOST_SINGLE_FIELDS && are_alike {
                let count = Count::Of(Expr::of(length as i64));
                (4.5, vec![self.row(&mut layout, count, 1)])
            } else {
                (length as f64 + 0.1, self.parts(&mut layout, length, true))
            };
            found.push(Parts::new(cost, layout, items));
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
        let mut found = Vec::new();
        for (cost, count) in counts::candidates(&layout.places(), self.reading, self.id, &heads) {
            let times = |run: &Run| {
                count.value(&|id| match heads.iter().position(|&head| head == id) {
                    Some(nth) => run.words[nth].number,
                    None => self.reading.latest(id, run.time.start)?.number,
                })
            };
            let fits = |&(width, trailing): &(usize, usize)| {
                let fits = |run: &Run| {
                    let left = run.words.len() as f64 - (leading + trailing) as f64;
                    times(run).is_some_and(|times| times >= 0.0 && times * width as f64 == left)
                };
                runs.iter().all(fits)
            };
            if let Some((width, trailing)) = [(1, 0), (2, 0), (3, 0), (1, 1)].into_iter().find(fits)
            {
                let mut layout = layout.clone();
                let mut items = Vec::from_iter(heads.iter().map(|&head| Item::Field(head)));
                items.push(self.row(&mut layout, Count::Of(count.clone()), width));
                items.extend(self.parts(&mut layout, trailing, false));
                let is_own = count.variables().iter().any(|id| heads.contains(id));
                // Fields before a row are seldom there unless they count it.
                let oddness = if is_own { 0.4 } else { 0.8 * leading as f64 }
                    + 1.5 * trailing as f64
                    + 0.8 * (width - 1) as f64;
                // Some count or other fits a short line that never changes its length.
                let mut lengths = runs.iter().map(|run| run.words.len());
                let is_plain = leading == 0 && matches!(count, Expr::Variable(_));
                let is_chance = !is_plain
                    && lengths
                        .all_equal_value()
                        .is_ok_and(|length| length <= MOST_SINGLE_FIELDS);
                let oddness = oddness + 2.0 * f64::from(is_chance);
                let cost = 0.7 + cost + oddness + (leading + width + trailing) as f64;
                found.push(Parts::new(cost, layout, items));
            }
            if found.len() == 3 {
                break;
            }
        }
        found
    }

    fn commands(&self, key: Option<Id>, runs: &[Run]) -> Option<Parts> {
        let mut by_word = BTreeMap::<&str, Vec<Run>>::new();
        if key.is_some() && words(runs).next().is_none() {
            return Some(Parts::new(0.0, self.layout.clone(), Vec::new()));
        }
        for mut run in runs.iter().cloned() {
            let word = match key {
                Some(key) => self.reading.latest(key, run.time.start)?,
                None => *run.words.split_off_first()?,
            };
            by_word.entry(word.text).or_default().push(run);
        }
        let is_even = runs.iter().map(|run| run.words.len()).all_equal();
        // Any lines would fit commands that are numbers and never come twice.
        let is_no_code =
            |word: &&str| !["0", "1", "2", "3", "4"].contains(word) && word.parse::<f64>().is_ok();
        let is_idle = by_word.len() == runs.len() && by_word.keys().any(is_no_code);
        if by_word.len() > MOST_COMMANDS || key.is_none() && (is_even || is_idle) {
            return None;
        }
        let mut layout = self.layout.clone();
        let on = key.unwrap_or_else(|| layout.add(Some("command"), ReadAs::Unknown));
        // Each word that was seen once is a coincidence that the reading relies on.
        let mut cost = 2.0 + 0.5 * by_word.values().filter(|runs| runs.len() == 1).count() as f64;
        let (mut arms, mut named) = (Vec::new(), self.layout.fields[self.id].arms.clone());
        for (word, runs) in by_word {
            let readings = self.plain(&layout, &runs).into_iter();
            let parts = readings.min_by(|a, b| a.fixed_first().total_cmp(&b.fixed_first()))?;
            (layout, cost) = (parts.layout, cost + 0.3 * parts.cost);
            let ids = Vec::from_iter(parts.items.iter().filter_map(Item::id));
            if let Some(nth) = named.iter().position(|names| names.len() == ids.len()) {
                let names = named.remove(nth);
                ids.iter()
                    .zip(&names)
                    .for_each(|(&id, name)| layout.fields[id].names = vec![name.clone()]);
                named.push(names);
            }
            let (id, word, items) = (layout.new_id(), word.to_owned(), parts.items);
            arms.push(Arm { id, word, items });
        }
        let mut items = Vec::from_iter(key.is_none().then_some(Item::Field(on)));
        items.push(Item::Commands(on, arms));
        Some(Parts::new(cost, layout, items))
    }

    /// A row that runs to a closing number or to the end of the line, or a line of text.
    fn open_ended(&self, runs: &[Run]) -> Option<Parts> {
        let mut layout = self.layout.clone();
        let last = runs.first()?.words.last().map_or("", |word| word.text);
        let is_closed = |run: &Run| {
            let at = run.words.iter().position(|word| word.text == last);
            at.is_some_and(|at| at + 1 == run.words.len())
        };
        if words(runs).any(|word| word.number.is_none()) {
            let text = self.part(&mut layout, true);
            layout.fields[text].read_as = ReadAs::Text;
            return Some(Parts::new(3.0, layout, vec![Item::Field(text)]));
        }
        let places = layout.places();
        let is_to_end = |&outer: &Id| places[outer].count == Some(Count::ToEnd);
        let is_free = places[self.id].within.iter().any(is_to_end)
            && layout.fields[self.id].read_as == ReadAs::Unknown;
        let (cost, count) = match ["0", "-1"].contains(&last) && runs.iter().all(is_closed) {
            true => (4.0, Count::until(&[last])),
            // Any lines of numbers would fit that, so it would say nothing.
            false if is_free => return None,
            false => (if runs.len() > 1 { 7.0 } else { 5.0 }, Count::ToLineEnd),
        };
        let row = self.row(&mut layout, count, 1);
        Some(Parts::new(cost, layout, vec![row]))
    }
}

/// Whether each line is a word and then only numbers.
fn have_arguments(runs: &[Run]) -> bool {
    let mut words = runs.iter().flat_map(|run| run.words.iter().enumerate());
    words.all(|(nth, word)| word.number.is_some() == (nth > 0))
}

fn words<'a>(runs: &[Run<'a>]) -> impl Iterator<Item = &'a Word<'a>> {
    runs.iter().flat_map(|run| run.words)
}

impl Parts {
    fn new(cost: f64, layout: Layout, items: Vec<Item>) -> Parts {
        Parts {
            cost,
            layout,
            items,
        }
    }

    /// A command is seen too seldom for a count that fits it to mean anything.
    fn fixed_first(&self) -> f64 {
        self.cost + 5.0 * f64::from(self.items.iter().any(|item| matches!(item, Item::Loop(..))))
    }
}
