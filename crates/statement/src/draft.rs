//! From one layout that fits to a finished format.

use std::collections::{BTreeMap, BTreeSet};

use banrye_choices::Draw;
use banrye_choices::Fill;
use banrye_format::Format;

use crate::bind::{Bound, bind};
use crate::expr::Id;
use crate::guesses::{Evidence, Guess};
use crate::layout::{Item, Layout, each};
use crate::limits::{Limits, Promise};
use crate::names::Names;
use crate::ranges::ranges;
use crate::reader::Reading;
use crate::sample::Sample;
use crate::words::{self, Spelling};
use crate::write::{self, Facts};

/// How a draft begins. A format that still begins so is not taken at its word.
const HEADING: &str = "# A draft of the layout";

/// The guesses that are left in a format, if it is a draft.
pub fn guesses_in(format: &str) -> Option<Vec<String>> {
    let lines = format
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let guesses = lines.filter_map(|line| Some(line.split_once(write::GUESS)?.1.trim().to_owned()));
    format.starts_with(HEADING).then(|| guesses.collect())
}

/// A format that accepts every sample.
pub struct Draft {
    /// Its source, in checktestdata.
    pub text: String,
    /// The same, parsed.
    pub format: Format,
    /// Its layout, in one line.
    pub layout: String,
    /// The fields that no limit bounds.
    pub near_samples: Vec<String>,
    /// The lines of the limits that were not understood, or not in full.
    pub not_understood: Vec<String>,
    /// What else the user should hear of this draft.
    pub notes: Vec<String>,
    /// How many single fields neither count nor bound anything.
    pub(crate) idle_fields: usize,
}

pub struct Drafter<'a> {
    pub samples: &'a [Sample<'a>],
    pub limits: &'a Limits,
    pub compared: &'a [String],
    pub ends_with_empty_line: bool,
}

impl Drafter<'_> {
    pub fn draft(&self, layout: &Layout) -> Option<Draft> {
        let (places, mut reading) = (&layout.places(), Reading::of(layout, self.samples)?);
        let (mut spellings, mut commands) = (BTreeMap::new(), Vec::new());
        each(&layout.items, &mut |item| {
            if let Item::Commands(on, arms) = item {
                commands.extend(arms.iter().flat_map(|arm| &arm.words));
                spellings.insert(
                    *on,
                    Spelling::Pattern(words::alternatives(
                        arms.iter().flat_map(|arm| &arm.words).map(String::as_str),
                    )),
                );
            }
        });
        reading.words = Vec::from_iter(
            places
                .fields()
                .into_iter()
                .filter(|&field| words::is_word(layout, places, &reading, field)),
        );
        let mut bound = bind(self.limits, layout, places, &mut reading);
        // A command is read as a word, even if it is a number.
        spellings
            .keys()
            .for_each(|command| drop(bound.comparisons.remove(command)));
        reading.words.extend(spellings.keys());
        let (reading, mut ranges) = (&reading, ranges(layout, places, &reading, &bound));
        let free_words = BTreeSet::<Id>::from_iter(
            reading
                .words
                .iter()
                .copied()
                .filter(|word| !spellings.contains_key(word)),
        );
        for &field in &free_words {
            let compared = if free_words.len() == 1 && spellings.is_empty() {
                self.compared
            } else {
                &[]
            };
            let (texts, name) = (
                Vec::from_iter(reading.texts(field)),
                bound.names.get(&field).map_or("?", String::as_str),
            );
            let stated =
                words::stated_alphabet(&texts, (free_words.len() > 1).then_some(name), self.limits);
            let lines = self
                .limits
                .alphabets
                .iter()
                .filter(|alphabet| Some(&*alphabet.letters) == stated);
            bound.used_lines.extend(lines.map(|alphabet| alphabet.line));
            spellings.insert(
                field,
                words::spelling(
                    &texts,
                    ranges[&field].most.constant().is_none(),
                    places
                        .fields()
                        .iter()
                        .all(|&other| other == field || places[other].line != places[field].line)
                        && places.loop_of(field).is_none_or(|outer| {
                            layout
                                .find(|item| item.id() == Some(outer))
                                .is_some_and(Item::ends_line)
                        }),
                    stated,
                    compared,
                ),
            );
        }
        for (field, range) in &mut ranges {
            range.is_near_samples &= !matches!(spellings.get(field), Some(Spelling::Pattern(_)));
        }
        let (ranges, spellings, names) = (
            &ranges,
            &spellings,
            &Names::new(layout, places, &bound.names, &reading.words),
        );
        let guesses = Evidence {
            places,
            reading,
            ranges,
            spellings,
            limits: self.limits,
            names,
        }
        .guesses();
        let facts = Facts {
            layout,
            places,
            reading,
            ranges,
            spellings,
            totals: &bound.totals,
            names,
            ends_with_empty_line: self.ends_with_empty_line,
        };
        let kept = self.workable(&facts, &guesses)?;
        let near_samples = Vec::from_iter(
            places
                .fields()
                .into_iter()
                .filter(|field| ranges[field].is_near_samples)
                .map(|field| names.bare(field)),
        );
        let summary = layout.summary(&|id| names.bare(id));
        let mut text = format!("{HEADING} {summary}\n");
        text.extend((!near_samples.is_empty()).then(|| {
            format!(
                "# No limit is known for {}, so the range is taken from the samples.\n",
                near_samples.join(", ")
            )
        }));
        text.extend(
            (!kept.is_empty())
                .then_some("# Delete the line of any guess that the statement does not promise.\n"),
        );
        text += &write::format(&facts, &kept);
        let is_used = |field: &Id| {
            layout.counts().contains(field)
                || ranges
                    .values()
                    .any(|range| range.most.variables().contains(field))
        };
        let idle_fields = places
            .fields()
            .into_iter()
            .filter(|field| places[*field].within.is_empty() && !is_used(field))
            .count();
        let is_wide = |field: &&Id| reading.texts(**field).any(|text| !text.is_ascii());
        let wide_words = spellings.keys().filter(is_wide).map(|&field| {
            format!(
                "{} has letters outside ASCII, so it is only ever one of the samples' words; edit the draft to allow more",
                names.bare(field)
            )
        });
        Some(Draft {
            idle_fields,
            notes: bound
                .breaches
                .iter()
                .cloned()
                .chain(self.unseen_commands(&commands))
                .chain(wide_words)
                .collect(),
            format: Format::parse(&text).ok()?,
            text,
            layout: summary,

            near_samples,
            not_understood: self.not_understood(&bound, &kept),
        })
    }

    /// What follows such a command is unknown, so the draft cannot have it.
    fn unseen_commands(&self, commands: &[&String]) -> Option<String> {
        let (seen, unseen): (BTreeSet<_>, BTreeSet<_>) = self
            .compared
            .iter()
            .partition(|word| commands.contains(word));
        let listed = Vec::from_iter(unseen.iter().map(|word| format!("`{word}`"))).join(", ");
        (!seen.is_empty() && !unseen.is_empty()).then(|| format!("the trusted program also knows {listed}, which no sample has as a command; to test one, add it to a sample"))
    }

    /// The guesses with which the format still accepts the samples and has inputs.
    fn workable<'g>(&self, facts: &Facts, guesses: &'g [Guess]) -> Option<Vec<&'g Guess>> {
        let works = |guesses: &[&Guess]| {
            let Ok(format) = Format::parse(&write::format(facts, guesses)) else {
                return false;
            };
            self.samples.iter().all(|sample| {
                sample
                    .spellings()
                    .any(|text| format.validate(text.as_bytes()).is_ok())
            }) && format
                .generate(&mut Draw::seeded("draft", 0, 0), 30, Fill::Any)
                .is_ok()
        };
        let mut kept = Vec::from_iter(guesses);
        if !works(&kept) {
            kept.clear();
            works(&kept).then_some(())?;
            for guess in guesses {
                kept.push(guess);
                kept.truncate(kept.len() - usize::from(!works(&kept)));
            }
        }
        Some(kept)
    }

    fn not_understood(&self, bound: &Bound, kept: &[&Guess]) -> Vec<String> {
        let limits = self.limits;
        let is_understood = |line: &usize| {
            let is_kept = |wanted: Promise| {
                let mut promises = kept.iter().filter_map(|guess| guess.promise);
                promises.any(|promise| {
                    promise == wanted
                        || promise == Promise::Tree
                            && matches!(wanted, Promise::Connected | Promise::Simple)
                })
            };
            let mut promises = limits
                .promises
                .iter()
                .filter(|(at, ..)| at == line)
                .peekable();
            let has_effect = bound.used_lines.contains(line)
                || limits.idle.contains(line)
                || promises.peek().is_some();
            has_effect
                && promises.all(|&(_, promise, is_made)| !is_made || is_kept(promise))
                && !bound.dropped_lines.contains(line)
                && !limits.garbled.contains(line)
        };
        (0..limits.lines.len())
            .filter(|line| !is_understood(line))
            .map(|line| limits.lines[line].clone())
            .collect()
    }
}
