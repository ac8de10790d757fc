//! Drafts a problem's input format from what a contestant has: the statement, samples and a program.
//!
//! This crate serves the `banrye` command and is versioned with it.

#![forbid(unsafe_code)]

mod bind;
mod codes;
mod comments;
mod counts;
mod doubts;
mod draft;
mod expr;
mod extents;
mod facts;
mod function;
mod guesses;
mod keep;
mod layout;
mod limits;
mod line_ends;
mod lines;
mod names;
mod outline;
mod page;
mod pattern;
mod ranges;
mod reader;
mod rules;
mod sample;
mod search;
mod stated;
mod summary;
mod words;
mod write;

use itertools::Itertools;

pub use comments::{Comments, Doubt};
pub use draft::Draft;
pub use function::{Calls, Example, FunctionDraft, FunctionStatement};
pub use outline::Program;
pub use page::{Judging, Statement, Subtask};

use self::draft::Drafter;
use self::layout::{Layout, ReadAs};
use self::limits::Limits;
use self::outline::Outline;
use self::sample::Sample;
use self::search::{Fit, Misfit};

/// The most text that the samples may have in all.
pub const MOST_SAMPLE_BYTES: usize = 1 << 20;
/// Only the smallest samples are searched, up to this many words. The others must fit the result.
const SEARCHED_WORDS: usize = 3000;
/// A statement that leaves much open is no help, so its layout gets one part in so many of the work.
const STATED_SHARE: usize = 20;

/// What a draft is made from.
#[derive(Default)]
pub struct Sources<'a> {
    /// Each sample's name and text.
    pub samples: &'a [(String, String)],
    /// Its way of reading is followed.
    pub trusted: Option<Program<'a>>,
    /// It lends its names.
    pub tested: Option<Program<'a>>,
    /// The whole of it, or its limits alone.
    pub statement: Option<&'a Statement>,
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
    let limits = sources.statement.map(Limits::of).unwrap_or_default();
    let within = |statement: &'_ Statement| {
        Vec::from_iter(
            statement
                .subtasks
                .iter()
                .map(|own| limits.within(statement, own)),
        )
    };
    let subtasks = sources.statement.map(within).unwrap_or_default();
    let [spaced, tight] = [true, false]
        .map(|keeps| Vec::from_iter(texts.iter().map(|(_, text)| Sample::new(text, keeps))));
    let is_spaced = spaced.iter().any(Sample::has_telling_empty_lines);
    let readings = Vec::from_iter(is_spaced.then_some(&spaced).into_iter().chain([&tight]));
    let [trusted, tested] = [sources.trusted, sources.tested]
        .map(|program| Outline::of(program?, search::closing_line(&tight)));
    let drafts_by = |outline: &Outline, most_work: usize, failure: &mut Option<String>| {
        readings
            .iter()
            .find_map(|samples| {
                let fit = |outline| search::fits(outline, searched(samples), most_work);
                let mut fits = fit(outline)
                    .map_err(|Misfit { at, why }| {
                        let (name, lines) = (texts[at.sample].0, &samples[at.sample].lines);
                        let line = lines[at.line.min(lines.len() - 1)].number;
                        failure.get_or_insert(format!("{name}: line {line}: {why}"));
                    })
                    .ok()?;
                let is_own = |lender: &&Outline| !std::ptr::eq(*lender, outline);
                for own in [&trusted, &tested]
                    .into_iter()
                    .flatten()
                    .filter(is_own)
                    .flat_map(fit)
                {
                    fits.iter_mut()
                        .for_each(|fit| lend_names(&own[0].layout, &mut fit.layout));
                }
                let drafter = Drafter {
                    samples,
                    limits: &limits,
                    subtasks: &subtasks,
                    several_answers: sources
                        .statement
                        .and_then(|statement| statement.judging.several_answers.as_deref()),
                    compared: trusted.as_ref().map_or(&[], |trusted| &trusted.compared),
                    ends_with_empty_line: texts.iter().all(|(_, text)| text.ends_with("\n\n")),
                };
                Some(distinct_drafts(&drafter, &fits, effort.most_drafts))
                    .filter(|drafts| !drafts.is_empty())
            })
            .unwrap_or_default()
    };
    let as_stated = |is_drawn| match stated::outline(&limits, &tight, is_drawn) {
        Some(outline) => drafts_by(&outline, effort.most_work / STATED_SHARE, &mut None),
        None => Vec::new(),
    };
    // A diagram leaves no room for another reading.
    let drawn = as_stated(true);
    let is_drawn = !drawn.is_empty();
    let mut drafts = if is_drawn { drawn } else { as_stated(false) };
    let (mut failure, mut notes) = (None, Vec::new());
    if let Some(trusted) = trusted.as_ref().filter(|_| !is_drawn) {
        let mut own = drafts_by(trusted, effort.most_work, &mut failure);
        // Of the readings that the statement allows, the program's is the one.
        if drafts
            .iter()
            .any(|stated| own.iter().any(|own| own.shape == stated.shape))
        {
            drafts.retain(|stated| own.iter().any(|own| own.shape == stated.shape));
            own.clear();
        }
        drafts.append(&mut own);
        drafts = drafts
            .into_iter()
            .min_set_by_key(|draft| draft.not_understood.len());
    }
    if drafts.is_empty() {
        notes.extend(failure.iter().map(|failure| format!("the layout rests on the samples alone, since the trusted program's reading could not be followed ({failure})")));
        drafts = drafts_by(&Outline::anything(), effort.most_work, &mut failure);
    }
    if !limits.powers.is_empty() {
        notes.push(format!(
            "exponents were lost in copying, so the limits were read with {}",
            limits.powers.iter().unique().join(", ")
        ));
    }
    if !drafts.is_empty() {
        return Ok(Drafts { drafts, notes });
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
            if to.fields[borrower].read_as == ReadAs::Unknown
                && from.fields[lender].read_as != ReadAs::Text
            {
                to.fields[borrower].read_as = from.fields[lender].read_as;
            }
        }
    }
}

fn distinct_drafts(drafter: &Drafter, fits: &[Fit], most: usize) -> Vec<Draft> {
    let draft = |fit: &Fit| {
        let split = codes::as_commands(&fit.layout, drafter.samples);
        let layouts = [&fit.layout].into_iter().chain(&split);
        let drafts = layouts
            .filter_map(|layout| drafter.draft(layout))
            .map(|draft| Draft {
                shape: fit.layout.shape(),
                ..draft
            });
        drafts.min_by_key(|draft| draft.not_understood.len())
    };
    let distinct = fits
        .iter()
        .unique_by(|fit| fit.layout.shape())
        .take(2 * most);
    let drafts = distinct.filter_map(draft).take(most);
    // Limits that a layout cannot use speak against it.
    let mut drafts = drafts.min_set_by_key(|draft| draft.not_understood.len());
    drafts.sort_by_key(|draft| draft.idle_fields);
    drafts
}
