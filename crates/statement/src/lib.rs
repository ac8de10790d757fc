//! Drafts a problem's input format from what a contestant has: samples, a program, and the limits.
//!
//! This crate serves the `banrye` command and is versioned with it.

#![forbid(unsafe_code)]

mod bind;
mod codes;
mod counts;
mod draft;
mod expr;
mod guesses;
mod layout;
mod limits;
mod line_ends;
mod lines;
mod names;
mod outline;
mod ranges;
mod reader;
mod sample;
mod search;
mod words;
mod write;

use std::cell::RefCell;
use std::collections::HashMap;

use regex_lite::Regex;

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
const MOST_DRAFTS: usize = 4;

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
    if sources
        .samples
        .iter()
        .map(|(_, text)| text.len())
        .sum::<usize>()
        > MOST_SAMPLE_BYTES
    {
        let longest = sources.samples.iter().max_by_key(|(_, text)| text.len());
        let name = longest.map_or("", |(name, _)| name);
        return Err(format!(
            "the samples pass the limit of 1 MiB in all; the longest is {name}"
        ));
    } else if sources.limits.len() > MOST_LIMIT_BYTES {
        return Err("the limits pass the limit of 16 KiB".into());
    }
    let mut texts = Vec::from_iter(
        sources
            .samples
            .iter()
            .map(|(name, text)| (name, text.replace("\r\n", "\n").replace('\r', "\n"))),
    );
    texts.retain(|(_, text)| !text.trim().is_empty());
    texts.sort_by_key(|(_, text)| text.len());
    let limits = Limits::parse(sources.limits);
    let [spaced, tight] = [true, false]
        .map(|keeps| Vec::from_iter(texts.iter().map(|(_, text)| Sample::new(text, keeps))));
    let readings = if spaced.iter().any(Sample::has_telling_empty_lines) {
        vec![&spaced, &tight]
    } else {
        vec![&tight]
    };
    let closing_line = search::closing_line(&tight);
    let [trusted, tested] = [sources.trusted, sources.tested]
        .map(|program| Outline::of(program?, closing_line.clone()));
    let compared = trusted
        .as_ref()
        .map_or(&[][..], |outline| &outline.compared);
    let mut notes = limits.notes.clone();
    let mut failure = None;
    for outline in trusted
        .iter()
        .map(Some)
        .chain([None])
        .filter(|_| !texts.is_empty())
    {
        for &samples in &readings {
            let fit = |outline: Option<&Outline>| match outline {
                Some(outline) => search::fits(
                    outline.layout.clone(),
                    outline.knows_lines,
                    searched(samples),
                ),
                None => search::fits(search::anything(), true, searched(samples)),
            };
            let mut fits = match fit(outline) {
                Ok(fits) => fits,
                Err(Misfit { at, why }) => {
                    let lines = &samples[at.sample].lines;
                    let line = lines
                        .get(at.line)
                        .or(lines.last())
                        .map_or(1, |line| line.number);
                    failure =
                        failure.or(Some(format!("{}: line {line}: {why}", texts[at.sample].0)));
                    continue;
                }
            };
            let own = tested
                .as_ref()
                .and_then(|tested| fit(Some(tested)).ok())
                .and_then(|fits| fits.into_iter().next());
            fits.iter_mut()
                .zip(own.iter().cycle())
                .for_each(|(fit, own)| lend_names(&own.layout, &mut fit.layout));
            let drafter = Drafter {
                samples,
                limits: &limits,
                compared,
                ends_with_empty_line: texts.iter().all(|(_, text)| text.ends_with("\n\n")),
            };
            let drafts = distinct_drafts(&drafter, &fits);
            if !drafts.is_empty() {
                notes.extend(failure.filter(|_| outline.is_none() && trusted.is_some()).map(|failure| format!("the layout rests on the samples alone, since the trusted program's reading could not be followed ({failure})")));
                return Ok(Drafts { drafts, notes });
            }
        }
    }
    Err(match (texts.last(), failure) {
        (None, _) => "no sample has any input".into(),
        (_, Some(failure)) => {
            format!("no layout fits the samples; the reading failed at {failure}")
        }
        (Some((name, _)), None) => {
            format!("no format has inputs within the limits and accepts every sample up to {name}")
        }
    })
}

fn searched<'a>(samples: &'a [Sample<'a>]) -> &'a [Sample<'a>] {
    let mut words = 0;
    let has_room = |sample: &&Sample| {
        words += sample
            .lines
            .iter()
            .map(|line| line.words.len())
            .sum::<usize>();
        words <= SEARCHED_WORDS
    };
    &samples[..samples.iter().take_while(has_room).count().max(1)]
}

fn lend_names(from: &Layout, to: &mut Layout) {
    let (lenders, borrowers) = (from.places().fields(), to.places().fields());
    for (&lender, &borrower) in lenders
        .iter()
        .zip(&borrowers)
        .filter(|_| lenders.len() == borrowers.len())
    {
        to.fields[borrower]
            .names
            .splice(0..0, from.fields[lender].names.iter().cloned());
    }
}

fn distinct_drafts(drafter: &Drafter, fits: &[Fit]) -> Vec<Draft> {
    let mut seen = Vec::new();
    let is_new = |fit: &&Fit| {
        let places = fit.layout.places();
        let shape = fit.layout.summary(&|id| places[id].order.to_string());
        !seen.contains(&shape) && {
            seen.push(shape);
            true
        }
    };
    let mut drafts = Vec::from_iter(
        fits.iter()
            .filter(is_new)
            .take(2 * MOST_DRAFTS)
            .filter_map(|fit| {
                let split = codes::as_commands(&fit.layout, drafter.samples);
                let drafts = [Some(&fit.layout), split.as_ref()]
                    .into_iter()
                    .flatten()
                    .filter_map(|layout| drafter.draft(layout));
                drafts.min_by_key(|draft| draft.not_understood.len())
            })
            .take(MOST_DRAFTS),
    );
    // Limits that a layout cannot use speak against it.
    let fewest = drafts.iter().map(|draft| draft.not_understood.len()).min();
    drafts.retain(|draft| Some(draft.not_understood.len()) == fewest);
    drafts.sort_by_key(|draft| draft.idle_fields);
    drafts
}

/// Compiles one of this crate's own patterns, once for each thread.
fn pattern(pattern: &str) -> Regex {
    thread_local!(static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default());
    let compile = || Regex::new(pattern).expect("the patterns are literals, and tests use each");
    COMPILED.with_borrow_mut(|compiled| {
        compiled
            .entry(pattern.into())
            .or_insert_with(compile)
            .clone()
    })
}
