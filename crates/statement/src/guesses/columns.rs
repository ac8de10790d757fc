//! Promises about one column of a loop: distinct, sorted, a list of parents, or of commands.

use std::collections::HashSet;

use super::{Evidence, Guess, Needs, numbers};
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::limits::Promise;
use crate::names::{Names, quoted};

pub fn guesses(evidence: &Evidence, id: Id) -> Vec<Guess> {
    let columns = evidence.columns(id);
    let mut guesses = Vec::new();
    for &field in columns.iter().filter(|_| !evidence.is_of_tests(id)) {
        if let Some(parents) = parents(evidence, field, id) {
            guesses.push(parents);
            continue;
        }
        let grid = evidence
            .places
            .loop_of(id)
            .filter(|&rows| evidence.columns(rows).is_empty() && !evidence.is_of_tests(rows));
        guesses.extend(
            grid.and_then(|rows| distinct(evidence, &[field], rows))
                .or_else(|| distinct(evidence, &[field], id)),
        );
        guesses.extend(sorted(evidence, field, id));
        guesses.extend(among_earlier(evidence, field));
    }
    if guesses.is_empty() && columns.len() >= 2 && !evidence.is_of_tests(id) {
        guesses.extend(distinct(evidence, &columns[..2], id));
    }
    guesses
}

/// A list of commands has at least one that asks for output, and the samples end with it.
pub fn asks_something(evidence: &Evidence, id: Id) -> Option<Guess> {
    let (field, count) = (*evidence.columns(id).first()?, evidence.count(id)?);
    let (groups, range) = (evidence.groups(field, id), &evidence.ranges[&field]);
    let last = groups.first()?.last()?.word.text;
    let has_arms = evidence.places.fields().iter().any(|&inner| {
        evidence.places[inner].within.len() > evidence.places[field].within.len()
            && evidence.places[inner].line == evidence.places[field].line
            && evidence.places.loop_of(inner).is_none()
    });
    let is_code = !range.is_near_samples
        && range.extent[1] - range.extent[0] <= 4.0
        && !evidence.reading.words.contains(&field)
        && evidence.columns(id).len() > 1;
    let is_kept = groups
        .iter()
        .all(|group| group.last().is_some_and(|value| value.word.text == last))
        && evidence.reading.texts(field).any(|text| text != last);
    ((has_arms || is_code) && is_kept && !evidence.is_of_tests(id)).then_some(())?;
    let (meaning, value) = (
        format!("{} is {last} at least once", evidence.names.bare(field)),
        if evidence.reading.words.contains(&field) {
            quoted(last)
        } else {
            last.to_owned()
        },
    );
    Some(Guess::new(meaning, field, None, move |names| {
        let (asked, index) = (names.unused("asked"), names.index(id));
        format!(
            "IF({index} == 0) SET({asked}=0) END IF({} == {value}) SET({asked}=1) END ASSERT({asked} == 1 || {index} < {})",
            names.variable(field),
            count.clone().plus(-1).text(&|id| names.measure(id))
        )
    }))
}

fn distinct(evidence: &Evidence, fields: &[Id], id: Id) -> Option<Guess> {
    let (mut chance, mut is_permutation) = (1.0, fields.len() == 1);
    for run in &evidence.reading.runs[id] {
        let columns = Vec::from_iter(
            fields
                .iter()
                .map(|&field| evidence.reading.during(field, &run.time)),
        );
        let rows = HashSet::<Vec<&str>>::from_iter(
            (0..columns[0].len())
                .map(|row| columns.iter().map(|column| column[row].word.text).collect()),
        );
        (rows.len() == columns[0].len()).then_some(())?;
        let span = |column: &&[_]| {
            let numbers = numbers(column);
            (!evidence.reading.words.contains(&fields[0])).then_some(())?;
            Some(
                numbers.iter().copied().reduce(f64::max)?
                    - numbers.iter().copied().reduce(f64::min)?
                    + 1.0,
            )
        };
        let choices: f64 = columns
            .iter()
            .map(|column| span(column).unwrap_or(f64::INFINITY))
            .product();
        is_permutation &= rows.is_empty()
            || choices == rows.len() as f64
                && numbers(columns[0])
                    .iter()
                    .any(|&value| value == 0.0 || value == 1.0);
        chance *= (0..rows.len())
            .map(|taken| (1.0 - taken as f64 / choices).max(0.0))
            .product::<f64>();
    }
    let fills_its_range = evidence.count(id).is_some_and(|count| {
        [count.clone(), count.plus(-1)].contains(&evidence.ranges[&fields[0]].most)
    });
    let is_long = evidence.reading.iterations(id).any(|count| count >= 2);
    let allowed = match () {
        () if is_permutation && fills_its_range => 0.6,
        () if is_a_choice_of_positions(evidence, fields, id) => 0.9,
        () => 0.03,
    };
    (is_long
        && fields.iter().all(|field| {
            !evidence.ranges[field].is_fixed() || evidence.reading.words.contains(field)
        })
        && evidence.believes(Promise::Distinct, chance, allowed))
    .then_some(())?;
    let listed = Vec::from_iter(fields.iter().map(|&field| evidence.names.bare(field))).join(",");
    let meaning = match fields {
        [_] if is_permutation && fills_its_range => format!("{listed} is a permutation"),
        [_] => format!("the values of {listed} are distinct"),
        _ => format!("the pairs {listed} are distinct"),
    };
    let filled = evidence.reading.iterations(id).min() == Some(0)
        || evidence.count(id).is_some_and(|count| {
            count.value(&|field| Some(evidence.ranges.get(&field)?.extent[0])) < Some(1.0)
        });
    let code = move |names: &Names| match filled {
        true => format!("ASSERT({} == 0 || UNIQUE({listed}))", names.index(id)),
        false => format!("ASSERT(UNIQUE({listed}))"),
    };
    Some(
        Guess::new(meaning, id, Some(Promise::Distinct), code).needing(Needs::Arrays(
            fields.to_vec(),
            evidence.places[fields[0]].within.len() - evidence.places[id].within.len(),
        )),
    )
}

/// M values from 1 to N, where M is at most N: the statement mostly means M of the N.
fn is_a_choice_of_positions(evidence: &Evidence, fields: &[Id], id: Id) -> bool {
    let (&[field], Some(Expr::Variable(count))) = (fields, evidence.count(id)) else {
        return false;
    };
    let [own, counted] = [field, count].map(|id| &evidence.ranges[&id].most);
    evidence.columns(id) == [field]
        && own.constant().is_none()
        && own.variables() == counted.variables()
}

fn sorted(evidence: &Evidence, field: Id, id: Id) -> Option<Guess> {
    (!evidence.reading.words.contains(&field)).then_some(())?;
    let groups = Vec::from_iter(evidence.groups(field, id).into_iter().map(numbers));
    let steps = || {
        groups
            .iter()
            .flat_map(|group| group.windows(2))
            .map(|pair| pair[1] - pair[0])
    };
    let (rises, falls) = (
        steps().any(|step| step > 0.0),
        steps().any(|step| step < 0.0),
    );
    // People write 1 2 3 4 whether or not they must, so even steps count as one.
    let orders = |group: &Vec<f64>| match group
        .windows(3)
        .all(|three| three[2] - three[1] == three[1] - three[0])
    {
        true => 1.0 + f64::from(group.len() > 1),
        false => (1..=group.chunk_by(|a, b| a == b).count().min(20))
            .map(|count| count as f64)
            .product(),
    };
    let chance = 1.0 / groups.iter().map(orders).product::<f64>();
    (rises != falls && evidence.believes(Promise::Sorted, chance, 0.02)).then_some(())?;
    let (name, is_strict) = (evidence.names.bare(field), steps().all(|step| step != 0.0));
    let meaning = format!(
        "{name} is {}{}",
        if is_strict { "strictly " } else { "" },
        if rises { "ascending" } else { "descending" }
    );
    let sign = format!(
        "{}{}",
        if rises { ">" } else { "<" },
        if is_strict { "" } else { "=" }
    );
    let code = move |names: &Names| {
        format!(
            "IF({0} > 0) ASSERT({name}[{0}] {sign} {name}[{0}-1]) END",
            names.index(id)
        )
    };
    Some(
        Guess::new(meaning, field, Some(Promise::Sorted), code)
            .needing(Needs::Arrays(vec![field], 1)),
    )
}

/// The parent of each vertex but the first comes before it.
fn parents(evidence: &Evidence, field: Id, id: Id) -> Option<Guess> {
    let range = &evidence.ranges[&field];
    let is_one_short = evidence.count(id).is_some_and(|count| {
        [count.clone().plus(1), count].contains(&range.most)
            && matches!(evidence.count(id), Some(Expr::Binary(..)))
    });
    let before = Comparison::new(
        Expr::Variable(field),
        Relation::AtMost,
        Expr::Variable(id).plus(range.least.integer()?),
    );
    let is_parent = is_one_short
        && evidence.reading.holds(&before, field)
        && evidence.believes(
            Promise::Tree,
            0.7_f64.powi(evidence.reading.values[field].len() as i32),
            0.5,
        );
    let guess = Guess::that(before, field, evidence.names);
    is_parent.then(|| Guess {
        meaning: format!(
            "each parent {} comes before its child",
            evidence.names.bare(field)
        ),
        promise: Some(Promise::Tree),
        ..guess
    })
}

/// A word that is always one of an earlier list.
fn among_earlier(evidence: &Evidence, field: Id) -> Option<Guess> {
    let (places, reading) = (evidence.places, evidence.reading);
    let is_free = |field: Id| matches!(evidence.spellings.get(&field), Some(crate::words::Spelling::Letters { letters, .. }) if letters.len() > 9);
    let is_list = |&list: &Id| {
        let is_earlier = places.loop_of(list).is_some_and(|outer| {
            places[outer].order < places[field].order
                && !places[field].within.contains(&outer)
                && places[field].within.starts_with(&places[outer].within)
        });
        let known = HashSet::<&str>::from_iter(reading.texts(list));
        is_earlier && is_free(list) && reading.texts(field).all(|text| known.contains(text))
    };
    let list = places
        .fields()
        .into_iter()
        .filter(|_| reading.words.contains(&field) && reading.values[field].len() >= 2)
        .find(is_list)?;
    let meaning = format!(
        "each {} is one of the words {}",
        evidence.names.bare(field),
        evidence.names.bare(list)
    );
    let guess = Guess::new(meaning, field, None, move |names| {
        format!(
            "ASSERT(INARRAY({},{}))",
            names.variable(field),
            names.bare(list)
        )
    });
    Some(guess.needing(Needs::Arrays(vec![list], 1)))
}
