//! Drafts a problem's input format from what a contestant has: samples, a program, and the limits.
//!
//! This crate serves the `banrye` command and is versioned with it.

#![forbid(unsafe_code)]

mod bind;
mod codes;
mod counts;
mod draft;
mod expr;
mod facts;
mod guesses;
mod layout;
mod limits;
mod line_ends;
mod lines;
mod names;
mod outline;
mod pattern;
mod ranges;
mod reader;
mod sample;
mod search;
mod words;
mod write;

use itertools::{Itertools, iproduct};

pub use draft::{Draft, guesses_in};
pub use outline::Program;

use self::draft::Drafter;
use self::layout::Layout;
use self::limits::Limits;
use self::outline::Outline;
use self::sample::Sample;
use self::search::{Fit, Misfit};

/// The most text that the samples may have in all.
pub const MOST_SAMPLE_BYTES: usize = 1 << 20;
/// The same for the limits.
pub const MOST_LIMIT_BYTES: usize = 16 << 10;
/// Only the smallest samples are searched, up to this many words. The others must fit the result.
const SEARCHED_WORDS: usize = 3000;

/// What a draft is made from.
#[derive(Default)]
pub struct Sources<'a> {
    /// Each sample's name and text.
    pub samples: &'a [(String, String)],
    /// Its way of reading is followed.
    pub trusted: Option<Program<'a>>,
    /// It lends its names.
    pub tested: Option<Program<'a>>,
    /// As pasted from the statement.
    pub limits: &'a str,
}

/// How hard to try. It is not counted in time, so that the result does not depend on the clock.
#[derive(Clone, Copy)]
pub struct Effort {
    /// For each search for a layout, in words read.
    pub most_work: usize,
    /// How many layouts are made into drafts.
    pub most_drafts: usize,
}

const FULL_EFFORT: Effort = Effort {
    most_work: 4_000_000,
    most_drafts: 4,
};

/// The formats that fit about equally well.
pub struct Drafts {
    /// The likeliest first. There is at least one.
    pub drafts: Vec<Draft>,
    /// What the user should hear, whichever is taken.
    pub notes: Vec<String>,
}

/// # Errors
/// If no layout fits the samples. The message says where the reading failed.
pub fn drafts(sources: &Sources) -> Result<Drafts, String> {
    drafts_within(sources, FULL_EFFORT)
}

/// # Errors
/// As [`drafts`], or if the effort runs out before a layout is found.
pub fn drafts_within(sources: &Sources, effort: Effort) -> Result<Drafts, String> {
    let texts = texts_of(sources)?;
    let limits = Limits::parse(sources.limits);
    let [spaced, tight] = [true, false]
        .map(|keeps| Vec::from_iter(texts.iter().map(|(_, text)| Sample::new(text, keeps))));
    let is_spaced = spaced.iter().any(Sample::has_telling_empty_lines);
    let readings = is_spaced.then_some(&spaced).into_iter().chain([&tight]);
    let [trusted, tested] = [sources.trusted, sources.tested]
        .map(|program| Outline::of(program?, search::closing_line(&tight)));
    let (anything, mut failure) = (Outline::anything(), None);
    let outlines = trusted.iter().chain([&anything]).enumerate();
    for ((nth, outline), samples) in iproduct!(outlines, readings) {
        let fit = |outline| search::fits(outline, searched(samples), effort.most_work);
        let mut fits = match fit(outline) {
            Ok(fits) => fits,
            Err(Misfit { at, why }) => {
                let (name, lines) = (texts[at.sample].0, &samples[at.sample].lines);
                let line = lines[at.line.min(lines.len() - 1)].number;
                failure.get_or_insert(format!("{name}: line {line}: {why}"));
                continue;
            }
        };
        if let Some(Ok(own)) = tested.as_ref().map(fit) {
            for fit in &mut fits {
                lend_names(&own[0].layout, &mut fit.layout);
            }
        }
        let drafter = Drafter {
            samples,
            limits: &limits,
            compared: &trusted.as_ref().unwrap_or(&anything).compared,
            ends_with_empty_line: texts.iter().all(|(_, text)| text.ends_with("\n\n")),
        };
        let drafts = distinct_drafts(&drafter, &fits, effort.most_drafts);
        if !drafts.is_empty() {
            let mut notes = limits.notes;
            if let Some(failure) = failure.filter(|_| nth > 0) {
                notes.push(format!("the layout rests on the samples alone, since the trusted program's reading could not be followed ({failure})"));
            }
            return Ok(Drafts { drafts, notes });
        }
    }
    let last = texts[texts.len() - 1].0;
    Err(match failure {
        Some(failure) => format!("no layout fits the samples; the reading failed at {failure}"),
        None => {
            format!("no format has inputs within the limits and accepts every sample up to {last}")
        }
    })
}

/// The name and text of each sample that has any input, the shortest first.
fn texts_of<'a>(sources: &Sources<'a>) -> Result<Vec<(&'a str, String)>, String> {
    let (samples, length) = (sources.samples, |(_, text): &(_, String)| text.len());
    if samples.iter().map(length).sum::<usize>() > MOST_SAMPLE_BYTES
        && let Some((name, _)) = samples.iter().max_by_key(|sample| length(sample))
    {
        return Err(format!(
            "the samples pass the limit of 1 MiB in all; the longest is {name}"
        ));
    } else if sources.limits.len() > MOST_LIMIT_BYTES {
        return Err("the limits pass the limit of 16 KiB".into());
    }
    let tidy = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
    let mut texts = Vec::from_iter(samples.iter().map(|(name, text)| (&**name, tidy(text))));
    texts.retain(|(_, text)| !text.trim().is_empty());
    texts.sort_by_key(|(_, text)| text.len());
    texts.first().ok_or("no sample has any input")?;
    Ok(texts)
}

fn searched<'a>(samples: &'a [Sample<'a>]) -> &'a [Sample<'a>] {
    let mut words = 0;
    let has_room = |sample: &&Sample| {
        words += sample.lines.iter().flat_map(|line| &line.words).count();
        words <= SEARCHED_WORDS
    };
    &samples[..samples.iter().take_while(has_room).count().max(1)]
}

fn lend_names(from: &Layout, to: &mut Layout) {
    let [lenders, borrowers] = [from, to].map(|layout| layout.places().fields().collect_vec());
    if lenders.len() == borrowers.len() {
        for (lender, borrower) in lenders.into_iter().zip(borrowers) {
            let names = from.fields[lender].names.clone();
            to.fields[borrower].names.splice(0..0, names);
        }
    }
}

fn distinct_drafts(drafter: &Drafter, fits: &[Fit], most: usize) -> Vec<Draft> {
    let shape = |fit: &&Fit| {
        let places = fit.layout.places();
        fit.layout.summary(&|id| places[id].order.to_string())
    };
    let draft = |fit: &Fit| {
        let split = codes::as_commands(&fit.layout, drafter.samples);
        let layouts = [&fit.layout].into_iter().chain(&split);
        let drafts = layouts.filter_map(|layout| drafter.draft(layout));
        drafts.min_by_key(|draft| draft.not_understood.len())
    };
    let distinct = fits.iter().unique_by(shape).take(2 * most);
    let drafts = distinct.filter_map(draft).take(most);
    // Limits that a layout cannot use speak against it.
    let mut drafts = drafts.min_set_by_key(|draft| draft.not_understood.len());
    drafts.sort_by_key(|draft| draft.idle_fields);
    drafts
}
