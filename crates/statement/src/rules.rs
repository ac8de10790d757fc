//! The lines of a draft that keep what a range cannot.

use itertools::Itertools;

use crate::expr::{Expr, Id, Operator, Relation};
use crate::facts::Facts;
use crate::keep::repeats::Repeats;
use crate::keep::test::Test;
use crate::keep::{Demand, Tally};
use crate::limits::term::Promise;
use crate::names::Names;

/// Trial division must end within a format's limit on steps.
const LARGEST_PRIME: f64 = 1e10;
/// So must setting a counter for each value.
const MOST_COUNTERS: f64 = 1e6;

pub struct Rule {
    pub meaning: String,
    /// One line of checktestdata, once it is known which fields are arrays.
    pub code: Box<dyn Fn(&Names) -> String>,
    /// The field or loop that it follows.
    pub after: Id,
    pub needs: Needs,
    pub ground: Ground,
    /// What a statement would call it.
    pub promises: Vec<Promise>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// The samples suggest it.
    Guess,
    Statement,
    /// It is no part of the format, but an input that breaks it may be illegal.
    Doubt,
}

#[derive(PartialEq)]
pub enum Needs {
    Nothing,
    /// These fields as arrays, with this many indices.
    Arrays(Vec<Id>, usize),
    /// The word that it follows, read letter by letter.
    Letters,
}

impl Rule {
    pub fn new(meaning: String, after: Id, code: impl Fn(&Names) -> String + 'static) -> Rule {
        Rule {
            meaning,
            code: Box::new(code),
            after,
            needs: Needs::Nothing,
            ground: Ground::Guess,
            promises: Vec::new(),
        }
    }

    pub fn that(test: Test, after: Id, names: &Names) -> Rule {
        Rule::new(test.text(names), after, move |names| {
            format!("ASSERT({})", test.text(names))
        })
    }

    pub fn needing(self, needs: Needs) -> Rule {
        Rule { needs, ..self }
    }

    pub fn called(mut self, promise: Promise) -> Rule {
        self.promises.push(promise);
        self
    }

    pub fn on(self, ground: Ground) -> Rule {
        Rule { ground, ..self }
    }
}

/// A loop or a word, with its count if that is known beforehand.
pub type Axis = (Id, Option<Expr>);

/// How many values follow the current one. `None` if a count is not known.
fn left(axes: &[Axis], names: &Names) -> Option<String> {
    axes.iter().try_fold(String::new(), |outer, (id, count)| {
        let count = count.clone()?;
        let own = format!(
            "{}-{}",
            names.text(&count.clone().plus(-1)),
            names.index(*id)
        );
        Some(if outer.is_empty() {
            own
        } else {
            format!("({outer})*({})+{own}", names.text(&count))
        })
    })
}

pub fn is_not_last(axes: &[Axis], names: &Names) -> String {
    let more = |(id, count): &Axis| match count.clone() {
        Some(count) => format!("{} < {}", names.index(*id), names.text(&count.plus(-1))),
        None => r#"!MATCH(" \n")"#.to_owned(),
    };
    axes.iter().map(more).join(" || ")
}

impl Facts<'_> {
    /// `nth` sets its variables apart from those of other rules.
    pub fn rule(&self, demand: &Demand, nth: usize) -> Option<Rule> {
        Some(match demand.clone() {
            Demand::Holds {
                test,
                at,
                arrays,
                is_on_letters,
            } => Rule::that(test, at, &self.names).needing(match is_on_letters {
                true => Needs::Letters,
                false => Needs::Arrays(arrays, 1),
            }),
            Demand::Tally(tally) => self.tally(tally, nth)?,
            Demand::Repeats(repeats) => self.repeats(repeats, nth)?,
            Demand::DistinctLetters(word) => {
                let meaning = format!("the letters of {} are distinct", self.name(word));
                let code = move |names: &Names| {
                    let (i, letter) = (names.index(word), names.variable(word));
                    let seen = names.unused(&format!("letters{nth}"));
                    format!(
                        "IF({i} > 0) ASSERT(!INARRAY({letter},{seen})) END SET({seen}[{i}]={letter})"
                    )
                };
                Rule::new(meaning, word, code).needing(Needs::Letters)
            }
            Demand::Distinct(fields, id) => self.unique(&fields, id),
            Demand::Apart(earlier, later) => {
                let list = self.name(earlier);
                let meaning = format!("no {} is among {list}", self.name(later));
                let code = move |names: &Names| {
                    format!("ASSERT(!INARRAY({},{list}))", names.variable(later))
                };
                Rule::new(meaning, later, code).needing(Needs::Arrays(vec![earlier], 1))
            }
            Demand::Neighbours(columns, relation, is_reversed) => {
                self.neighbours(columns, relation, is_reversed)?
            }
            Demand::Prime(field) => {
                let is_large = self.ranges[&field].extent[1] > LARGEST_PRIME;
                let small = if is_large {
                    format!(" up to {LARGEST_PRIME}")
                } else {
                    String::new()
                };
                Rule::new(
                    format!("{} is a prime{small}", self.name(field)),
                    field,
                    move |names| {
                        let (p, d) = (names.variable(field), names.unused("divisor"));
                        format!(
                            "ASSERT({p} > 1 && {p} <= {LARGEST_PRIME}) SET({d}=2) WHILE({d}*{d} <= {p} && {p} % {d} != 0) SET({d}={d}+1) END ASSERT({d}*{d} > {p})"
                        )
                    },
                )
            }
        })
    }

    /// That the rows of these columns differ throughout the loop.
    pub fn unique(&self, fields: &[Id], id: Id) -> Rule {
        let (count, first) = (self.count(id), fields[0]);
        let listed = fields.iter().map(|&field| self.name(field)).join(",");
        let range = &self.ranges[&first];
        let size = range
            .least
            .integer()
            .map(|least| range.most.clone().plus(1_i64.saturating_sub(least)));
        let meaning = match fields {
            [_] if count.is_some() && size == count => format!("{listed} is a permutation"),
            [_] => format!("the values of {listed} are distinct"),
            _ => format!("the pairs {listed} are distinct"),
        };
        let least = |field| Some(self.ranges.get(&field)?.extent[0]);
        let may_be_empty = self.reading.iterations(id).contains(&0)
            || count.is_some_and(|count| count.value(&least) < Some(1.0));
        let rule = Rule::new(meaning, id, move |names| match may_be_empty {
            true => format!("ASSERT({} == 0 || UNIQUE({listed}))", names.index(id)),
            false => format!("ASSERT(UNIQUE({listed}))"),
        });
        let indices = self.places.depth(first) - self.places.depth(id);
        rule.needing(Needs::Arrays(fields.to_vec(), indices))
    }

    pub fn neighbours(
        &self,
        [earlier, later]: [Id; 2],
        relation: Relation,
        is_reversed: bool,
    ) -> Option<Rule> {
        let (id, range) = (self.places.loop_of(later)?, &self.ranges[&later]);
        let [one, other] = [earlier, later].map(|field| self.name(field));
        let sign = relation
            .sign()
            .replace('<', if is_reversed { ">" } else { "<" });
        let strictly = if relation == Relation::Below {
            "strictly "
        } else {
            ""
        };
        let meaning = match relation.is_order() && earlier == later {
            true => format!(
                "{one} is {strictly}{}",
                if is_reversed {
                    "descending"
                } else {
                    "ascending"
                }
            ),
            false => format!("each {one} {sign} the next {other}"),
        };
        // Values that must all differ need room, and the generator does not look ahead.
        let is_tight = relation == Relation::Below && self.reading.is_integral(later);
        let end = [&range.most, &range.least][usize::from(is_reversed)].clone();
        let is_steady = end
            .variables()
            .iter()
            .all(|&field| field != id && !self.places[field].within.contains(&id));
        let room = self
            .count(id)
            .filter(|_| is_tight && is_steady)
            .map(|count| count.plus(-1).join(Operator::Subtract, Expr::Variable(id)));
        let code = move |names: &Names| {
            let (i, own) = (names.index(id), names.variable(later));
            let before = names
                .variable(earlier)
                .replace(&format!("{i}]"), &format!("{i}-1]"));
            let room = room.clone().map(|room| match is_reversed {
                false => format!(
                    " ASSERT({own} <= {})",
                    names.text(&end.clone().join(Operator::Subtract, room))
                ),
                true => format!(
                    " ASSERT({own} >= {})",
                    names.text(&end.clone().join(Operator::Add, room))
                ),
            });
            format!(
                "IF({i} > 0) ASSERT({before} {sign} {own}) END{}",
                room.unwrap_or_default()
            )
        };
        Some(Rule::new(meaning, later, code).needing(Needs::Arrays(vec![earlier], 1)))
    }

    fn repeats(&self, Repeats { columns, most }: Repeats, nth: usize) -> Option<Rule> {
        let last = *columns.last()?;
        let (id, range) = (self.places.loop_of(last)?, &self.ranges[&last]);
        let is_counted = |field: &Id| {
            let own = &self.ranges[field];
            self.reading.is_integral(*field)
                && !self.reading.is_word(*field)
                && own.extent[0] >= 0.0
                && own.extent[1] <= range.extent[1].min(MOST_COUNTERS)
                && own.most.variables() == range.most.variables()
        };
        let is_steady = range
            .most
            .variables()
            .iter()
            .all(|&field| self.places[field].order < self.places[id].order);
        (is_steady && columns.iter().all(is_counted)).then_some(())?;
        let size = range.most.clone().plus(1);
        let wanted = size
            .clone()
            .plus(-self.ranges[&columns[0]].least.integer()?);
        let (axes, listed) = (
            [(id, Some(self.count(id)?))],
            columns.iter().map(|&field| self.name(field)).join(","),
        );
        let meaning = match &most {
            Some(most) => format!(
                "no value is in {listed} more than {} times",
                self.names.text(most)
            ),
            None => format!(
                "every value up to {} is in {listed}",
                self.names.text(&range.most)
            ),
        };
        let width = columns.len();
        Some(Rule::new(meaning, last, move |names| {
            let [times, missing, value] =
                ["times", "missing", "value"].map(|name| names.unused(&format!("{name}{nth}")));
            let count = |&field: &Id| {
                let own = format!("{times}[{}]", names.variable(field));
                match &most {
                    Some(most) => {
                        format!("SET({own}={own}+1) ASSERT({own} <= {})", names.text(most))
                    }
                    None => format!("IF({own} == 0) SET({own}=1,{missing}={missing}-1) END"),
                }
            };
            let room = left(&axes, names).filter(|_| most.is_none());
            format!(
                "IF({} == 0) SET({missing}={}) REPI({value},{}) SET({times}[{value}]=0) END END {}{}",
                names.index(id),
                names.text(&wanted),
                names.text(&size),
                columns.iter().map(count).join(" "),
                room.map_or(String::new(), |left| format!(
                    " ASSERT({missing} <= {width}*({left}))"
                ))
            )
        }))
    }

    pub fn axis(&self, id: Id) -> Axis {
        match self.ranges.get(&id) {
            Some(letters) => (id, letters.is_fixed().then(|| letters.most.clone())),
            None => (id, self.count(id)),
        }
    }

    pub fn tally(
        &self,
        Tally {
            at,
            axes,
            step,
            ends,
            is_even,
        }: Tally,
        nth: usize,
    ) -> Option<Rule> {
        let is_on_letters = axes.contains(&at);
        let axes = axes.into_iter().map(|id| self.axis(id)).collect_vec();
        let needs_its_end = ends[0].is_some() || is_even;
        (!needs_its_end || axes.iter().all(|(id, count)| count.is_some() || *id == at))
            .then_some(())?;
        let is_outside = |end: &Expr| {
            end.variables()
                .iter()
                .all(|&field| self.places[field].order < self.places[axes[0].0].order)
        };
        ends.iter().flatten().all(is_outside).then_some(())?;
        // The least and the most that each of the values to come adds.
        let steps = match &step {
            Err(_) => [0, 1].map(|end| Some(Expr::of(end))),
            Ok(Expr::Variable(field)) => self.ranges.get(field).map_or([None, None], |range| {
                [&range.least, &range.most].map(|end| is_outside(end).then(|| end.clone()))
            }),
            Ok(_) => [None, None],
        };
        let is_rising = step.as_ref().map_or(true, |step| {
            step.value(&|id| Some(self.ranges.get(&id)?.extent[0])) >= Some(0.0)
        });
        let shown = |end: &Option<Expr>| end.as_ref().map(|end| self.names.text(end));
        let amount = match (shown(&ends[0]), shown(&ends[1])) {
            (Some(least), Some(_)) => format!("exactly {least}"),
            (Some(least), None) => format!("at least {least}"),
            (None, Some(most)) => format!("at most {most}"),
            (None, None) => "an even number of".into(),
        };
        let meaning = match &step {
            Ok(step) => format!(
                "the sum of {} is {}",
                self.names.text(step),
                if is_even { "even" } else { &amount }
            ),
            Err(Test::Is(field, text, true)) => format!(
                "{} {text} in {}",
                amount
                    .strip_suffix(" 1")
                    .map_or(amount.clone(), |rest| format!("{rest} one")),
                self.name(*field)
            ),
            Err(test) => format!("{amount} with {}", test.text(&self.names)),
        };
        let code = move |names: &Names| {
            let total = names.unused(&format!("tally{nth}"));
            let passed = axes.iter().map(|(id, _)| names.index(*id)).join("+");
            let (left, goes_on) = (left(&axes, names), is_not_last(&axes, names));
            let within = |side: usize| {
                let (end, sign) = (names.text(ends[side].as_ref()?), [">=", "<="][side]);
                Some(match (&left, &steps[1 - side]) {
                    (Some(left), Some(step)) if step.integer() != Some(0) => {
                        format!("{total}+({left})*({}) {sign} {end}", names.text(step))
                    }
                    _ if side == 1 && is_rising => format!("{total} <= {end}"),
                    _ => format!("({total} {sign} {end} || {goes_on})"),
                })
            };
            let parity = is_even.then(|| format!("{total} % 2 == 0 || {goes_on}"));
            let add = match &step {
                Ok(step) => format!("SET({total}={total}+({}))", names.text(step)),
                Err(test) => format!("IF({}) SET({total}={total}+1) END", test.text(names)),
            };
            let tests = [within(0), within(1), parity]
                .into_iter()
                .flatten()
                .join(" && ");
            format!("IF({passed} == 0) SET({total}=0) END {add} ASSERT({tests})")
        };
        Some(Rule::new(meaning, at, code).needing(if is_on_letters {
            Needs::Letters
        } else {
            Needs::Nothing
        }))
    }
}
