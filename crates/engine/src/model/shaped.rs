//! Makes a case in which every site has a hard shape, as far as the problem allows that.

use std::collections::BTreeSet;
use std::sync::Mutex;

use banrye_choices::{Case, Dictionary, Draw, Edit, Shape};

use super::schedule::{Request, Scale};
use super::{InputModel, producer_of};
use crate::error::{Error, Result};
use crate::host::jobs::lock;

/// Which shapes are legal together is found out on a case of this size.
const TRIAL_SIZE: usize = 300;
const BASES: usize = 12;
const MOST_SITES: usize = 24;

/// A problem with a generator of its own has its own shapes too.
pub fn can_be_shaped(model: &dyn InputModel) -> bool {
    model.producer().is_some() && model.planned_size(Request::for_index(0)).is_some()
}

pub(super) fn shaped(
    model: &dyn InputModel,
    draw: &mut Draw,
    request: Request,
    size: usize,
) -> Result<String> {
    /// The record of a large case takes a hundred megabytes, so there is one at a time.
    static LARGE: Mutex<()> = Mutex::new(());
    let _turn = (size > 100 * TRIAL_SIZE).then(|| lock(&LARGE));
    let (seed, trial) = fullest(model, draw, request, size.min(TRIAL_SIZE))?;
    let mut known = BTreeSet::new();
    let sites = trial
        .record
        .choices
        .iter()
        .map(|choice| choice.site)
        .filter(|&site| known.insert(site));
    let (mut shapes, mut best) = (Vec::new(), None);
    for site in sites.take(MOST_SITES) {
        let wanted = request.shape_of_a_site(draw);
        for shape in [wanted, wanted.milder()] {
            shapes.push((site, shape));
            // A value that decides what follows it, such as a query's kind, stays as it was drawn.
            let keeps_its_sites = |text: &String| {
                let record = producer_of(model).record(text).unwrap_or_default();
                record.choices.iter().map(|it| it.site).eq(trial
                    .record
                    .choices
                    .iter()
                    .map(|it| it.site))
            };
            if let Some(text) = with_shapes(model, &trial, &shapes, draw)?.filter(keeps_its_sites) {
                best = Some(text);
                break;
            }
            shapes.pop();
        }
    }
    let mut case = trial;
    if size > TRIAL_SIZE {
        case = plain(model, seed, request, size)?;
        best = with_shapes(model, &case, &shapes, draw)?;
    }
    if let Some(text) = best {
        return Ok(text);
    }
    match model.objection(&case.text)? {
        Some(why) => Err(Error::NoCase(format!("no legal case was found: {why}"))),
        None => Ok(case.text),
    }
}

/// The fullest of a few small cases, with its seed. A seed sizes a case in the same way at any size.
fn fullest(
    model: &dyn InputModel,
    draw: &mut Draw,
    request: Request,
    size: usize,
) -> Result<(u64, Case)> {
    let mut trial = || {
        let seed = draw.up_to(u64::MAX);
        let case = plain(model, seed, request, size);
        (
            case.as_ref().map_or(0.0, |case| case.record.fullness()),
            case.map(|case| (seed, case)),
        )
    };
    let (first, others) = (
        trial(),
        if request.is_in_opening() {
            BASES - 1
        } else {
            0
        },
    );
    let fuller = |best: (f64, _), other: (f64, _)| if other.0 > best.0 { other } else { best };
    std::iter::repeat_with(trial)
        .take(others)
        .fold(first, fuller)
        .1
}

fn plain(model: &dyn InputModel, seed: u64, request: Request, size: usize) -> Result<Case> {
    let (scale, draw) = (Scale::Shaped(size), &mut Draw::seeded("base", seed, 0));
    let text = model.generate(draw, Request { scale, ..request })?;
    let record = producer_of(model).record(&text).unwrap_or_default();
    Ok(Case { text, record })
}

/// `None` if that is illegal.
fn with_shapes(
    model: &dyn InputModel,
    case: &Case,
    shapes: &[(usize, Shape)],
    draw: &mut Draw,
) -> Result<Option<String>> {
    let (mut edit, no_words) = (Edit::default(), Dictionary::default());
    for &(site, shape) in shapes {
        shape.impose(site, (&case.record, &no_words), draw, &mut edit);
    }
    let is_as_it_was = (edit.values.iter()).all(|(&at, value)| case.record.value(at) == value);
    let text = match is_as_it_was {
        true => Some(case.text.clone()),
        false => producer_of(model).replay(case, edit),
    };
    match text {
        Some(text) if model.objection(&text)?.is_none() => Ok(Some(text)),
        _ => Ok(None),
    }
}
