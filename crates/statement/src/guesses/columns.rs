//! Promises about one column of a loop: distinct, sorted, a list of parents, or of commands.

use std::collections::HashSet;

use itertools::Itertools;

use super::numbers;
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::facts::Facts;
use crate::limits::term::Promise;
use crate::names::Names;
use crate::reader::Value;
use crate::rules::{Needs, Rule};
use crate::words::Spelling;

pub fn guesses(facts: &Facts, id: Id) -> Vec<Rule> {
    let (columns, mut guesses) = (facts.places.columns(id), Vec::new());
    if facts.is_of_tests(id) {
        return guesses;
    }
    let is_of_a_grid =
        |&rows: &Id| facts.places.columns(rows).is_empty() && !facts.is_of_tests(rows);
    let grid = facts.places.loop_of(id).filter(is_of_a_grid);
    for &field in &columns {
        if let Some(parents) = parents(facts, field, id) {
            guesses.push(parents);
            continue;
        }
        let mut spans = grid.into_iter().chain([id]);
        guesses.extend(spans.find_map(|span| distinct(facts, &[field], span)));
        guesses.extend(sorted(facts, field, id));
        guesses.extend(among_earlier(facts, field));
    }
    if guesses.is_empty() && columns.len() >= 2 {
        guesses.extend(distinct(facts, &columns[..2], id));
    }
    guesses
}

/// A list of commands has at least one that asks for output, and the samples end with it.
pub fn asks_something(facts: &Facts, id: Id) -> Option<Rule> {
    let (places, reading, columns) = (facts.places, facts.reading, facts.places.columns(id));
    let (field, final_index) = (*columns.first()?, facts.count(id)?.plus(-1));
    let mut lasts = reading
        .groups(field, id)
        .map(|group| Some(group.last()?.word.text));
    let (last, range) = (lasts.all_equal_value().ok()??, &facts.ranges[&field]);
    let has_arms = places.fields().any(|inner| {
        places.depth(inner) > places.depth(field)
            && places[inner].line == places[field].line
            && places.loop_of(inner).is_none()
    });
    let is_code = !range.is_near_samples
        && range.extent[1] - range.extent[0] <= 4.0
        && !reading.is_word(field)
        && columns.len() > 1;
    let is_varied = !reading.texts(field).all_equal();
    ((has_arms || is_code)
        && is_varied
        && !facts.is_of_tests(id)
        && facts.limits.diagrams.is_empty())
    .then_some(())?;
    let meaning = format!("{} is {last} at least once", facts.name(field));
    let value = facts.literal(field, last);
    Some(Rule::new(meaning, field, move |names| {
        let (asked, i) = (names.unused("asked"), names.index(id));
        let (command, final_index) = (names.variable(field), names.text(&final_index));
        format!(
            "IF({i} == 0) SET({asked}=0) END IF({command} == {value}) SET({asked}=1) END ASSERT({asked} == 1 || {i} < {final_index})"
        )
    }))
}

fn distinct(facts: &Facts, fields: &[Id], id: Id) -> Option<Rule> {
    let (reading, first, count) = (facts.reading, fields[0], facts.count(id));
    let (mut chance, mut is_permutation) = (1.0, fields.len() == 1);
    for run in &reading.runs[id] {
        let columns = Vec::from_iter(fields.iter().map(|&field| reading.during(field, &run.time)));
        let row = |nth: usize| Vec::from_iter(columns.iter().map(|column| column[nth].word.text));
        let rows = columns[0].len();
        (0..rows).map(row).all_unique().then_some(())?;
        let span = |column: &&[Value]| match numbers(column).into_iter().minmax().into_option() {
            Some((least, most)) if !reading.is_word(first) => most - least + 1.0,
            _ => f64::INFINITY,
        };
        let choices: f64 = columns.iter().map(span).product();
        let has_start = [0.0, 1.0].iter().any(|at| numbers(columns[0]).contains(at));
        is_permutation &= rows == 0 || choices == rows as f64 && has_start;
        let is_new = |taken| (1.0 - taken as f64 / choices).max(0.0);
        chance *= (0..rows).map(is_new).product::<f64>();
    }
    let fills_its_range =
        |count: Expr| [count.clone(), count.plus(-1)].contains(&facts.ranges[&first].most);
    is_permutation &= count.clone().is_some_and(fills_its_range);
    let allowed = match () {
        () if is_permutation => 0.6,
        () if is_a_choice_of_positions(facts, fields, id) => 0.9,
        () => 0.03,
    };
    let can_vary = |field: &Id| !facts.ranges[field].is_fixed() || reading.is_word(*field);
    let is_believed = facts.believes(Promise::Distinct, chance, allowed);
    (reading.iterations(id).max()? >= 2 && fields.iter().all(can_vary) && is_believed)
        .then_some(())?;
    Some(facts.unique(fields, id).called(Promise::Distinct))
}

/// M values from 1 to N, where M is at most N: the statement mostly means M of the N.
fn is_a_choice_of_positions(facts: &Facts, fields: &[Id], id: Id) -> bool {
    let (&[field], Some(Expr::Variable(count))) = (fields, facts.count(id)) else {
        return false;
    };
    let [own, counted] = [field, count].map(|id| &facts.ranges[&id].most);
    facts.places.columns(id) == [field]
        && own.constant().is_none()
        && own.variables() == counted.variables()
}

fn sorted(facts: &Facts, field: Id, id: Id) -> Option<Rule> {
    (!facts.reading.is_word(field)).then_some(())?;
    let groups = facts.reading.groups(field, id).map(numbers).collect_vec();
    let steps_of = |group: &Vec<f64>| Vec::from_iter(group.windows(2).map(|two| two[1] - two[0]));
    let steps = groups.iter().flat_map(steps_of).collect_vec();
    let rises = steps.iter().any(|&step| step > 0.0);
    let falls = steps.iter().any(|&step| step < 0.0);
    // People write 1 2 3 4 whether or not they must, so even steps count as one.
    let orders = |group: &Vec<f64>| match steps_of(group).iter().all_equal() {
        true => 1.0 + f64::from(group.len() > 1),
        false => (1..=group.iter().dedup().count().min(20) as u64).product::<u64>() as f64,
    };
    let chance = 1.0 / groups.iter().map(orders).product::<f64>();
    let has_ties = facts.limits.promises(Promise::SortedWithTies) == Some(true);
    (rises != falls && (has_ties || facts.believes(Promise::Sorted, chance, 0.02))).then_some(())?;
    let relation = if has_ties || steps.contains(&0.0) {
        Relation::AtMost
    } else {
        Relation::Below
    };
    Some(
        facts
            .neighbours([field; 2], relation, falls)?
            .called(Promise::Sorted)
            .called(Promise::SortedWithTies),
    )
}

/// The parent of each vertex but the first comes before it.
fn parents(facts: &Facts, field: Id, id: Id) -> Option<Rule> {
    let (range, count) = (&facts.ranges[&field], facts.count(id)?);
    let is_one_short =
        matches!(count, Expr::Binary(..)) && [count.clone().plus(1), count].contains(&range.most);
    let latest = Expr::Variable(id).plus(range.least.integer()?);
    let before = Comparison::new(Expr::Variable(field), Relation::AtMost, latest);
    let chance = 0.7_f64.powi(facts.reading.values[field].len() as i32);
    let is_parent = is_one_short
        && facts.reading.holds(&before, field)
        && facts.believes(Promise::Tree, chance, 0.5);
    let meaning = format!("each parent {} comes before its child", facts.name(field));
    let code = move |names: &Names| names.assertion(&before);
    is_parent.then(|| {
        Rule::new(meaning, field, code)
            .called(Promise::Tree)
            .called(Promise::Connected)
    })
}

/// A word that is always one of an earlier list.
fn among_earlier(facts: &Facts, field: Id) -> Option<Rule> {
    let (places, reading) = (facts.places, facts.reading);
    (reading.is_word(field) && reading.values[field].len() >= 2).then_some(())?;
    let is_free = |field: Id| matches!(facts.spellings.get(&field), Some(Spelling::Letters { letters, .. }) if letters.len() > 9);
    let list = places.fields().find(|&list| {
        let is_earlier = places.loop_of(list).is_some_and(|outer| {
            places[outer].order < places[field].order
                && !places[field].within.contains(&outer)
                && places[field].within.starts_with(&places[outer].within)
        });
        let known = HashSet::<&str>::from_iter(reading.texts(list));
        is_earlier && is_free(list) && reading.texts(field).all(|text| known.contains(text))
    })?;
    let words = facts.name(list);
    let meaning = format!("each {} is one of the words {words}", facts.name(field));
    let code = move |names: &Names| format!("ASSERT(INARRAY({},{words}))", names.variable(field));
    Some(Rule::new(meaning, field, code).needing(Needs::Arrays(vec![list], 1)))
}
