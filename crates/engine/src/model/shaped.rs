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
    let trial = plain(model, draw, request, size.min(TRIAL_SIZE))?;
    let sites = BTreeSet::from_iter(trial.record.choices.iter().map(|choice| choice.site));
    let (mut shapes, mut best) = (Vec::new(), None);
    for site in sites.into_iter().take(MOST_SITES) {
        let wanted = request.shape_of_a_site(draw);
        for shape in [wanted, wanted.milder()] {
            shapes.push((site, shape));
            if let Some(text) = with_shapes(model, &trial, &shapes, draw)? {
                best = Some(text);
                break;
            }
            shapes.pop();
        }
    }
    let mut case = trial;
    if size > TRIAL_SIZE {
        case = plain(model, draw, request, size)?;
        best = with_shapes(model, &case, &shapes, draw)?;
    }
    let text = best.unwrap_or(case.text);
    match model.objection(&text)? {
        Some(why) => Err(Error::NoCase(format!("no legal case was found: {why}"))),
        None => Ok(text),
    }
}

fn plain(model: &dyn InputModel, draw: &mut Draw, request: Request, size: usize) -> Result<Case> {
    let scale = Scale::Shaped(size);
    let text = model.generate(draw, Request { scale, ..request })?;
    let record = producer_of(model).record(&text).unwrap_or_default();
    Ok(Case { text, record })
}

/// `None` if that is illegal, or so mended that little is left of it.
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
    let words = |text: &str| text.split_ascii_whitespace().count();
    match text.filter(|text| 2 * words(text) >= words(&case.text)) {
        Some(text) if model.objection(&text)?.is_none() => Ok(Some(text)),
        _ => Ok(None),
    }
}
