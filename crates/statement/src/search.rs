//! Finds the layouts that fit the samples, the most usual first.
//!
//! A layout with open items is read until the first of them, which is then settled in each way that
//! the samples allow there. A program's outline has few such items. With no outline, all is open.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use crate::expr::{Expr, Id};
use crate::layout::{Count, Item, Layout, Places, ReadAs};
use crate::outline::Outline;
use crate::reader::{Position, Reader, Reading, Stop};
use crate::sample::Sample;
use crate::{counts, line_ends, lines};

/// A layout that costs this much more than the best is no rival to it.
const MARGIN: f64 = 1.2;
const USUAL_SENTINELS: &str = "0 -1 0.0 # * . end eoi stop quit endofinput ***";
const DEEPEST_LOOP: usize = 3;
const MOST_FIELDS_IN_A_LINE: usize = 8;

pub struct Fit {
    pub cost: f64,
    pub layout: Layout,
}

/// The furthest that any layout got.
pub struct Misfit {
    pub at: Position,
    pub why: &'static str,
}

pub fn fits(start: &Outline, samples: &[Sample], most_work: usize) -> Result<Vec<Fit>, Misfit> {
    // Most settlements are never tried, so each waits beside the layout that it would change.
    let mut open = BTreeMap::new();
    let (mut cost, mut layout) = (0.0, Rc::new(start.layout.clone()));
    let (mut found, mut work, mut made) = (Vec::<Fit>::new(), 0, 0);
    let mut misfit = Misfit {
        at: Position::default(),
        why: "no count, sentinel or end of file accounts for the lines",
    };
    while work <= most_work && found.iter().all(|fit| cost <= fit.cost + MARGIN) {
        let mut reader = Reader::new(&layout, samples, start.knows_lines);
        let stop = reader.read();
        work += reader.time + 60;
        match stop {
            Err(Stop::Open(id)) => {
                for (more, items) in settlements(&layout, id, &reader) {
                    // The copies of the layout are what a long search spends its time on.
                    work += 4 * layout.fields.len();
                    made += 1;
                    let rank = (((cost + more) * 1000.0) as u64, made);
                    open.insert(rank, (cost + more, Rc::clone(&layout), id, items));
                }
            }
            Err(Stop::Misfit(why)) if reader.at > misfit.at => {
                (misfit.at, misfit.why) = (reader.at, why)
            }
            Err(Stop::Misfit(_)) => {}
            Ok(()) => {
                work += (20 * reader.time + 500) * (1 + layout.rests().count().pow(2));
                let mut layout = Layout::clone(&layout);
                if !start.knows_lines {
                    layout.items = line_ends::lined(&layout.items, &reader.reading);
                }
                let fits = lines::resolved(Fit { cost, layout }, samples);
                found.extend(fits.into_iter().filter_map(|fit| priced(fit, samples)));
            }
        }
        let Some((_, (total, unsettled, id, items))) = open.pop_first() else {
            break;
        };
        cost = total;
        layout = Rc::new(Rc::unwrap_or_clone(unsettled).replaced(id, &items));
    }
    keep_rivals(&mut found);
    found.first().ok_or(misfit)?;
    Ok(found)
}

/// Leaves the best and its rivals, the cheapest first.
pub fn keep_rivals(fits: &mut Vec<Fit>) {
    fits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    fits.truncate(fits.partition_point(|fit| fit.cost <= fits[0].cost + MARGIN));
}

/// With the price of what is odd about it.
fn priced(mut fit: Fit, samples: &[Sample]) -> Option<Fit> {
    let reading = Reading::of(&fit.layout, samples)?;
    let is_mixed = |id: Id| {
        fit.layout.fields[id].read_as == ReadAs::Unknown
            && reading.read(id).any(|word| word.number.is_some())
            && !reading.is_numeric(id)
            && !reading.has_only(id, |byte| byte.is_ascii_digit())
    };
    let oddness = |item: &Item| match item {
        Item::Field(id) if reading.values[*id].is_empty() => None,
        Item::Hole(_) | Item::Either(..) | Item::Loop(_, Count::Unknown, _) => None,
        Item::Field(id) if is_mixed(*id) => Some(3.0),
        Item::Loop(id, ..) if reading.iterations(*id).any(|count| count > 1) => Some(0.0),
        Item::Loop(_, Count::Of(_) | Count::Until(_), _) => Some(1.0),
        Item::Loop(..) => Some(2.0),
        _ => Some(0.0),
    };
    fit.cost += fit.layout.all().map(oddness).sum::<Option<f64>>()?;
    Some(fit)
}

/// What may stand in place of an open item, each at its cost.
fn settlements(layout: &Layout, id: Id, reader: &Reader) -> Vec<(f64, Vec<Item>)> {
    match layout.item(id) {
        Some(Item::Either(_, options)) => options.to_vec(),
        Some(Item::Loop(_, _, body)) => {
            let counts = counts_here(&layout.places(), id, reader, usize::MAX);
            let counted = |(cost, count)| (cost, vec![Item::Loop(id, count, body.clone())]);
            counts.into_iter().map(counted).collect()
        }
        _ => fillings(layout, id, reader),
    }
}

/// A hole may close, or have a line or a loop put before it.
fn fillings(layout: &Layout, hole: Id, reader: &Reader) -> Vec<(f64, Vec<Item>)> {
    let is_empty_loop = |item: &Item| match item {
        Item::Loop(_, _, body) => body.len() == 1 && body[0].id() == Some(hole),
        _ => false,
    };
    let may_close = !layout.all().any(is_empty_loop);
    let mut found = Vec::from_iter(may_close.then(|| (0.0, Vec::new())));
    if reader.lines_left() == 0 {
        return found;
    }
    let (words, new) = (reader.rest_of_line().len(), layout.fields.len());
    let line = |items| itertools::concat([items, vec![Item::LineEnd, Item::Hole(hole)]]);
    if words <= MOST_FIELDS_IN_A_LINE {
        let fields = (new..new + words).map(Item::Field).collect();
        found.push((0.5 + words as f64, line(fields)));
    }
    found.push((0.5 + lines::LEAST_COST, line(vec![Item::Rest(new)])));
    let places = layout.places();
    if places.depth(hole) < DEEPEST_LOOP {
        for (cost, count) in counts_here(&places, hole, reader, reader.lines_left()) {
            let repeated = Item::Loop(new, count, vec![Item::Hole(new + 1)]);
            found.push((0.9 + cost, vec![repeated, Item::Hole(hole)]));
        }
    }
    found
}

/// The ways in which a loop that starts here may end.
fn counts_here(places: &Places, id: Id, reader: &Reader, most: usize) -> Vec<(f64, Count)> {
    let mut found = Vec::new();
    for (cost, count) in counts::candidates(places, &reader.reading, id, &[]) {
        let times = reader.reading.value(&count, reader.time);
        if times.is_some_and(|times| (0.0..=most as f64).contains(&times)) {
            found.push((cost, Count::Of(count)));
        }
    }
    if places.depth(id) == 0 {
        found.push((3.6, Count::ToEnd));
        let is_usual = |word: &String| USUAL_SENTINELS.split(' ').contains(&*word.to_lowercase());
        let sentinel = closing_line(reader.samples).filter(|words| words.iter().all(is_usual));
        found.extend(sentinel.map(|words| (1.6, Count::Until(words))));
        // As a board of fixed size has. That every sample agrees is what speaks for it.
        let cost = if reader.samples.len() > 1 { 3.4 } else { 4.0 };
        let lines = reader.lines_left();
        found.extend((lines >= 3).then(|| (cost, Count::Of(Expr::of(lines as i64)))));
    } else {
        found.extend([&["0"][..], &["-1"], &["0", "0"]].map(|words| (3.5, Count::until(words))));
    }
    found
}

/// The last line, if every sample has the same one.
pub fn closing_line(samples: &[Sample]) -> Option<Vec<String>> {
    let last = |sample: &Sample| Some(sample.lines.last()?.texts().map_into().collect());
    samples.iter().map(last).all_equal_value().ok()?
}
