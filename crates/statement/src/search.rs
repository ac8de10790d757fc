//! Finds the layouts that fit the samples, the most usual first.
//!
//! A layout with open items is read until the first of them, which is then settled in each way that
//! the samples allow there. A program's outline has few such items. With no outline, all is open.

use std::collections::BTreeMap;

use crate::expr::{Expr, Id};
use crate::layout::{Count, Item, Layout, ReadAs, each};
use crate::reader::{Position, Reader, Reading, Stop};
use crate::sample::Sample;
use crate::{counts, line_ends, lines};

/// A layout that costs this much more than the best is no rival to it.
pub const MARGIN: f64 = 1.2;
/// In words read, so that the result does not depend on the clock.
const MOST_WORK: usize = 4_000_000;
const DEEPEST_LOOP: usize = 3;
const MOST_FIELDS_IN_A_LINE: usize = 8;

#[derive(Clone)]
pub struct Fit {
    pub cost: f64,
    pub layout: Layout,
}

/// The furthest that any layout got.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    pub at: Position,
    pub why: &'static str,
}

pub fn anything() -> Layout {
    let mut layout = Layout::default();
    layout.items = vec![Item::Hole(layout.new_id())];
    layout
}

pub fn fits(start: Layout, knows_lines: bool, samples: &[Sample]) -> Result<Vec<Fit>, Misfit> {
    let key = |cost: f64, nth: usize| ((cost * 1000.0) as u64, nth);
    let mut open = BTreeMap::from([(
        key(0.0, 0),
        Fit {
            cost: 0.0,
            layout: start,
        },
    )]);
    let (mut found, mut work, mut made) = (Vec::<Fit>::new(), 0, 0);
    let mut misfit = Misfit {
        at: Position::default(),
        why: "no count, sentinel or end of file accounts for the lines",
    };
    while let Some((_, Fit { cost, layout })) = open.pop_first() {
        if work > MOST_WORK || found.iter().any(|fit| cost > fit.cost + MARGIN) {
            break;
        }
        let mut reader = Reader::new(&layout, samples, knows_lines);
        let stop = reader.read();
        work += reader.time + 60;
        let settled = match stop {
            Err(Stop::Open(id)) => settlements(&layout, id, &reader, samples),
            Err(Stop::Misfit(why)) => {
                if reader.at > misfit.at {
                    misfit = Misfit { at: reader.at, why };
                }
                continue;
            }
            Ok(()) => {
                let mut rests = 0;
                each(&layout.items, &mut |item| {
                    rests += usize::from(matches!(item, Item::Rest(_)))
                });
                work += (20 * reader.time + 500) * (1 + rests * rests);
                let lined = if knows_lines {
                    layout.clone()
                } else {
                    line_ends::added(&layout, &reader.reading)
                };
                found.extend(finished(
                    Fit {
                        cost,
                        layout: lined,
                    },
                    samples,
                ));
                continue;
            }
        };
        // Each of them is a copy of the layout, which is what a long search spends its time and memory on.
        work += 4 * settled.len() * layout.fields.len();
        for fit in settled {
            made += 1;
            open.insert(
                key(cost + fit.cost, made),
                Fit {
                    cost: cost + fit.cost,
                    ..fit
                },
            );
        }
    }
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let best = found.first().ok_or(misfit)?.cost;
    found.retain(|fit| fit.cost <= best + MARGIN);
    Ok(found)
}

/// With the parts of each line worked out, and the price of what is odd about it.
fn finished(fit: Fit, samples: &[Sample]) -> Vec<Fit> {
    let priced = |Fit { cost, layout }: Fit| {
        let (reading, mut oddness) = (Reading::of(&layout, samples)?, 0.0);
        each(&layout.items, &mut |item| {
            oddness += match item {
                Item::Field(id) if reading.values[*id].is_empty() => f64::INFINITY,
                Item::Hole(_) | Item::Either(..) | Item::Loop(_, Count::Unknown, _) => {
                    f64::INFINITY
                }
                Item::Field(id) if layout.fields[*id].read_as == ReadAs::Unknown => {
                    let has_number = reading.values[*id]
                        .iter()
                        .any(|value| value.word.number.is_some());
                    let is_digits = reading
                        .texts(*id)
                        .all(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
                    if has_number && !reading.is_numeric(*id) && !is_digits {
                        3.0
                    } else {
                        0.0
                    }
                }
                Item::Loop(id, count, _) if reading.iterations(*id).all(|count| count < 2) => {
                    if matches!(count, Count::Of(_) | Count::Until(_)) {
                        1.0
                    } else {
                        2.0
                    }
                }
                _ => 0.0,
            }
        });
        oddness.is_finite().then_some(Fit {
            cost: cost + oddness,
            layout,
        })
    };
    lines::resolved(fit, samples)
        .into_iter()
        .filter_map(priced)
        .collect()
}

fn settlements(layout: &Layout, id: Id, reader: &Reader, samples: &[Sample]) -> Vec<Fit> {
    let mut fits = Vec::new();
    let mut offer = |cost: f64, make: &dyn Fn(&mut Layout) -> Vec<Item>| {
        let mut layout = layout.clone();
        let items = make(&mut layout);
        layout.replace(id, &items);
        fits.push(Fit { cost, layout });
    };
    match layout.find(|item| item.id() == Some(id)) {
        Some(Item::Either(_, options)) => options
            .iter()
            .for_each(|(cost, items)| offer(*cost, &|_| items.clone())),
        Some(Item::Loop(_, _, body)) => {
            for (cost, count) in counts_here(layout, id, reader, samples, usize::MAX) {
                offer(cost, &|_| vec![Item::Loop(id, count.clone(), body.clone())]);
            }
        }
        _ => {
            let is_empty_body = layout.find(|item| matches!(item, Item::Loop(_, _, body) if body.len() == 1 && body[0].id() == Some(id)));
            if is_empty_body.is_none() {
                offer(0.0, &|_| Vec::new());
            }
            let (words, hole) = (reader.rest_of_line().len(), Item::Hole(id));
            let line = |items: Vec<Item>| [items, vec![Item::LineEnd, hole.clone()]].concat();
            if reader.lines_left() == 0 {
                return fits;
            }
            if words <= MOST_FIELDS_IN_A_LINE {
                offer(0.5 + words as f64, &|layout| {
                    line((0..words).map(|_| Item::Field(layout.new_id())).collect())
                });
            }
            offer(0.5 + lines::LEAST_COST, &|layout| {
                line(vec![Item::Rest(layout.new_id())])
            });
            if layout.places()[id].within.len() < DEEPEST_LOOP {
                for (cost, count) in counts_here(layout, id, reader, samples, reader.lines_left()) {
                    offer(0.9 + cost, &|layout| {
                        vec![
                            Item::Loop(
                                layout.new_id(),
                                count.clone(),
                                vec![Item::Hole(layout.new_id())],
                            ),
                            hole.clone(),
                        ]
                    });
                }
            }
        }
    }
    fits
}

/// The ways in which a loop that starts here may end.
fn counts_here(
    layout: &Layout,
    id: Id,
    reader: &Reader,
    samples: &[Sample],
    most: usize,
) -> Vec<(f64, Count)> {
    let places = layout.places();
    let is_possible = |(_, count): &(f64, Expr)| {
        reader
            .reading
            .value(count, reader.time)
            .is_some_and(|times| (0.0..=most as f64).contains(&times))
    };
    let counted = counts::candidates(layout, &places, &reader.reading, id, &[])
        .into_iter()
        .filter(is_possible);
    let mut found = Vec::from_iter(counted.map(|(cost, count)| (cost, Count::Of(count))));
    if places[id].within.is_empty() {
        found.push((3.6, Count::ToEnd));
        found.extend(
            closing_line(samples)
                .filter(|words| is_usual_sentinel(words))
                .map(|words| (1.6, Count::Until(words))),
        );
        // As a board of fixed size has. That every sample agrees is what speaks for it.
        let lines = reader.lines_left();
        found.extend((lines >= 3).then(|| {
            (
                if samples.len() > 1 { 3.4 } else { 4.0 },
                Count::Of(Expr::of(lines as i64)),
            )
        }));
    } else {
        found.extend([&["0"][..], &["-1"], &["0", "0"]].map(|words| {
            (
                3.5,
                Count::Until(words.iter().map(|&word| word.into()).collect()),
            )
        }));
    }
    found
}

/// The last line, if every sample has the same one.
pub fn closing_line(samples: &[Sample]) -> Option<Vec<String>> {
    let last = |sample: &Sample| {
        Some(Vec::from_iter(
            sample
                .lines
                .last()?
                .words
                .iter()
                .map(|word| word.text.to_owned()),
        ))
    };
    last(samples.first()?).filter(|words| {
        samples
            .iter()
            .all(|sample| last(sample).as_ref() == Some(words))
    })
}

fn is_usual_sentinel(words: &[String]) -> bool {
    let usual = [
        "0",
        "-1",
        "0.0",
        "#",
        "*",
        ".",
        "end",
        "eoi",
        "stop",
        "quit",
        "endofinput",
        "***",
    ];
    words
        .iter()
        .all(|word| usual.contains(&&*word.to_lowercase()))
}
