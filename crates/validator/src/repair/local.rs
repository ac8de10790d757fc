//! Repairs of single values and rows, next to where a check failed.

use banrye_choices::Strings;
use banrye_choices::style::{Progress, Style};

use super::Patient;
use crate::draft::{between, spelled, styled};
use crate::laws::{Formula, Role};
use crate::outline::Scope;
use crate::trace::{Failure, Site, Value};

/// How many alphabets [`Change::Respell`] knows.
pub const ALPHABETS: usize = 7;

/// One side of one of the comparisons that came before a failure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    pub back: usize,
    side: usize,
}

impl Operand {
    pub fn all() -> impl Iterator<Item = Operand> {
        (0..8).map(|nth| Operand {
            back: nth / 2,
            side: nth % 2,
        })
    }

    /// Its value, and the value that it was compared with.
    pub fn of(self, failure: &Failure) -> Option<(i64, i64)> {
        let pair = failure.operands[self.back];
        (pair != [0, 0] || self.back == 0).then_some((pair[self.side], pair[1 - self.side]))
    }
}

/// Where a value moves, given what it or something computed from it was compared with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Towards {
    Equal,
    Below,
    Above,
    JustBelow,
    JustAbove,
    Shifted,
    Scaled,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    Fresh,
    Simplest,
    Greatest,
    Halve,
    Step,
    /// To a value from earlier in the input.
    Earlier,
    /// To a value from a legal input.
    Pooled,
    /// To one of the validator's literals.
    Word,
    Respell(usize),
    SortLetters,
    Brackets,
    Operand(Operand, Towards),
}

impl Patient<'_, '_> {
    pub(super) fn fresh(&mut self, at: usize, style: Style, progress: Option<Progress>) -> Value {
        let (read, laws) = (&self.reads[at], self.laws.of(self.reads[at].site));
        let measure = read.value.measure();
        // A size stays near what the budget allowed.
        let near = between(
            self.draw,
            read.clamped(measure / 2),
            read.clamped(measure.saturating_add(measure / 4).saturating_add(3)),
        );
        match &read.pattern {
            _ if laws.keeps_to_pool => laws.pool[self.draw.int(0, laws.pool.len() - 1)].clone(),
            Some(pattern) => {
                let length = if laws.length.is_some() || self.draw.chance(50) {
                    measure
                } else {
                    near
                };
                spelled(
                    style,
                    self.draw,
                    pattern,
                    length as usize,
                    laws.alphabet.as_deref(),
                )
                .into()
            }
            None if read.is_question() => read.value.clone(),
            None if laws.role == Role::Size
                || laws.role == Role::Unknown && self.draw.chance(60) =>
            {
                Value::Int(near)
            }
            None => Value::Int(styled(style, self.draw, read, progress)),
        }
    }

    fn some_style(&mut self) -> Style {
        if self.draw.chance(60) {
            Style::UNIFORM
        } else {
            Style::drawn(self.draw)
        }
    }

    fn alphabet(&mut self, site: Site, nth: usize) -> Vec<u8> {
        let literal = &self.literals.characters;
        match nth {
            0 => self
                .laws
                .of(site)
                .pool
                .iter()
                .flat_map(|value| value.text().iter().take(100).copied())
                .collect(),
            1 => literal.clone(),
            2 if !literal.is_empty() => vec![self.draw.pick(literal)],
            2 | 3 => (b'0'..=b'9').collect(),
            4 => (b'a'..=b'z').collect(),
            5 => (b'A'..=b'Z').collect(),
            _ => self
                .trace
                .reads
                .iter()
                .take(50)
                .filter(|read| read.site != site)
                .flat_map(|read| read.value.text().iter().take(100).copied())
                .collect(),
        }
    }

    fn changed(
        &mut self,
        at: usize,
        change: Change,
        failure: usize,
        style: Style,
        alphabet: &[u8],
    ) -> Option<Value> {
        let read = self.reads[at].clone();
        let (measure, text) = (read.value.measure(), read.value.text());
        let pick =
            |this: &mut Self, count: usize| count.checked_sub(1).map(|last| this.draw.int(0, last));
        Some(match change {
            Change::Fresh => {
                let progress = self.outline.home(at).map(|home| Progress {
                    index: home.iteration_of(at),
                    count: home.count(),
                });
                self.fresh(at, style, progress)
            }
            Change::Simplest => read
                .pattern
                .as_ref()
                .map_or(Value::Int(read.clamped(0)), |pattern| {
                    pattern.plainest(text.len()).into()
                }),
            Change::Greatest if read.pattern.is_some() => read.measuring(2 * measure + 1),
            Change::Greatest => Value::Int(read.hi),
            Change::Halve => read.measuring(measure / 2),
            Change::Step => read.measuring(measure.saturating_add(self.draw.pick(&[1, -1]))),
            Change::Earlier => (0..8).find_map(|_| {
                let other = &self.trace.reads[pick(self, at)?];
                (other.kind == read.kind && (other.hi == read.hi || read.pattern.is_some()))
                    .then(|| other.value.clone())
            })?,
            Change::Pooled => self.laws.of(read.site).pool
                [pick(self, self.laws.of(read.site).pool.len())?]
            .clone(),
            Change::Word => (0..30).find_map(|_| {
                let word = &self.literals.words[pick(self, self.literals.words.len())?];
                read.pattern
                    .as_ref()?
                    .matches(word)
                    .then(|| Value::Text(word.clone()))
            })?,
            Change::Respell(_) => spelled(
                style,
                self.draw,
                read.pattern.as_ref()?,
                text.len(),
                Some(alphabet),
            )
            .into(),
            Change::SortLetters => {
                let mut letters = text.to_vec();
                letters.sort_unstable();
                if style.habit(1, 2) == 0 {
                    letters.dedup();
                }
                letters.into()
            }
            Change::Brackets => self
                .brackets(&read.pattern.as_ref()?.alphabet, text.len())?
                .into(),
            Change::Operand(operand, towards) => {
                let (own, other) = operand.of(self.failures[failure])?;
                // A size goes no further than it must.
                let is_size = self.laws.of(read.site).role != Role::Value || read.pattern.is_some();
                let reach = if is_size {
                    other.saturating_abs() / 8 + 1
                } else {
                    i64::MAX
                };
                read.measuring(match towards {
                    Towards::Equal => other,
                    Towards::JustBelow => other.saturating_sub(1),
                    Towards::JustAbove => other.saturating_add(1),
                    Towards::Below => between(
                        self.draw,
                        read.lo.max(other.saturating_sub(reach)),
                        other.saturating_sub(1),
                    ),
                    Towards::Above => between(
                        self.draw,
                        other.saturating_add(1),
                        read.hi.min(other.saturating_add(reach)),
                    ),
                    Towards::Shifted => measure.saturating_add(other.saturating_sub(own)),
                    Towards::Scaled => (measure as f64 * other as f64 / own as f64) as i64,
                })
            }
        })
    }

    /// A balanced string of the kinds of bracket that the alphabet has.
    fn brackets(&mut self, alphabet: &[u8], length: usize) -> Option<Vec<u8>> {
        let mut kinds: Vec<[u8; 2]> = [*b"()", *b"[]", *b"{}", *b"<>"]
            .into_iter()
            .filter(|pair| pair.iter().all(|byte| alphabet.contains(byte)))
            .collect();
        kinds.truncate(if alphabet.len() > 20 { 1 } else { 4 });
        kinds.first()?;
        let (length, opens) = (
            length.max(2) / 2 * 2,
            self.draw.pick(&[50, 50, 10, 90, 100]),
        );
        let (mut text, mut open) = (Vec::new(), Vec::new());
        while text.len() < length {
            if open.is_empty() || open.len() < length - text.len() && self.draw.chance(opens) {
                let [opening, closing] = self.draw.pick(&kinds);
                text.push(opening);
                open.push(closing);
            } else {
                text.extend(open.pop());
            }
        }
        Some(text)
    }

    fn change_each(&mut self, site: Site, change: Change, targets: Vec<(usize, usize)>) {
        let style = self.some_style();
        let mut alphabet = if let Change::Respell(nth) = change {
            self.alphabet(site, nth)
        } else {
            Vec::new()
        };
        alphabet.sort_unstable();
        alphabet.dedup();
        for (at, failure) in targets {
            if let Some(value) = self.changed(at, change, failure, style, &alphabet) {
                self.reads[at].value = value;
            }
        }
    }

    pub(super) fn redraw(&mut self, count: usize) {
        let (style, mut done) = (self.some_style(), 0);
        for nth in 0..self.failures.len() {
            let end = self.failures[nth].at;
            for at in end.saturating_sub(count).max(done)..end {
                self.reads[at].value = self.fresh(at, style, None);
            }
            done = end;
        }
    }

    pub(super) fn change_latest(&mut self, site: Site, change: Change) {
        let own: Vec<usize> = self.trace.of_site(site).collect();
        let latest = |(nth, failure): (usize, &&Failure)| {
            Some((
                own[own.partition_point(|&at| at < failure.at).checked_sub(1)?],
                nth,
            ))
        };
        let mut targets: Vec<_> = self
            .failures
            .iter()
            .enumerate()
            .filter_map(latest)
            .collect();
        targets.dedup_by_key(|target| target.0);
        self.change_each(site, change, targets);
    }

    pub(super) fn change_in_groups(&mut self, site: Site, change: Change, changes_all: bool) {
        let mut targets = Vec::new();
        for (group, failure) in self.failing_groups(site, Scope::Loop) {
            match changes_all {
                true => targets.extend(group.into_iter().map(|at| (at, failure))),
                // The ends of a sequence have rules of their own more often than its middle.
                false => targets.push((
                    group[[0, group.len() - 1, self.draw.int(0, group.len() - 1)]
                        [self.draw.int(0, 7).min(2)]],
                    failure,
                )),
            }
        }
        self.change_each(site, change, targets);
    }

    pub(super) fn total(&mut self, site: Site, operand: Operand) {
        for (mut group, failure) in self.failing_groups(site, Scope::Loop) {
            let Some((own, other)) = operand.of(self.failures[failure]) else {
                continue;
            };
            let (mut gap, factor) = (other.saturating_sub(own), other as f64 / own as f64);
            self.draw.shuffle(&mut group);
            // In proportion first, and what is left wherever there is room.
            for is_rest in [false, true] {
                for &at in &group {
                    let old = self.reads[at].value.measure();
                    let wanted = if is_rest {
                        old.saturating_add(gap)
                    } else if factor.is_finite() && factor >= 0.0 {
                        (old as f64 * factor) as i64
                    } else {
                        old
                    };
                    self.reads[at].value = self.reads[at].measuring(wanted);
                    gap = gap.saturating_sub(self.reads[at].value.measure().saturating_sub(old));
                }
            }
        }
    }

    /// The iterations that a failure falls in, by loop.
    fn failing_rows(&self, scope: Scope) -> Vec<(usize, usize)> {
        let row = |failure: &&Failure| {
            let at = failure.at.checked_sub(1)?;
            let inner = self.outline.homes[at]? as usize;
            let index = if scope == Scope::OuterLoop {
                self.outline.loops[inner].parent?
            } else {
                inner
            };
            Some((index, self.outline.loops[index].iteration_of(at)))
        };
        let mut rows: Vec<_> = self.failures.iter().filter_map(row).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    pub(super) fn copy_rows(&mut self) {
        let failing = self.failing_rows(Scope::Loop);
        let mut copies = Vec::new();
        for &(index, nth) in &failing {
            let home = &self.outline.loops[index];
            let mut others = (0..20).map(|_| self.draw.int(0, home.count() - 1));
            copies.extend(
                others
                    .find(|&other| failing.binary_search(&(index, other)).is_err())
                    .map(|other| (home.iteration(nth), home.iteration(other))),
            );
        }
        self.splice(copies);
    }

    pub(super) fn drop_rows(&mut self, scope: Scope) {
        let mut cuts = Vec::new();
        for rows in self.failing_rows(scope).chunk_by(|a, b| a.0 == b.0) {
            let home = &self.outline.loops[rows[0].0];
            if let Some(Formula::Plus(site, _)) = self.laws.of(home.head).count
                && let Some(count) = self.reads[..home.bounds[0]]
                    .iter_mut()
                    .rfind(|read| read.site == site)
            {
                count.value = Value::Int(count.value.measure() - rows.len() as i64);
            }
            cuts.extend(rows.iter().map(|&(_, nth)| (home.iteration(nth), 0..0)));
        }
        self.splice(cuts);
    }

    /// Puts the second stretch of each pair in the place of the first.
    fn splice(&mut self, mut pairs: Vec<(std::ops::Range<usize>, std::ops::Range<usize>)>) {
        pairs.sort_by_key(|pair| pair.0.start);
        let (mut reads, mut done) = (Vec::with_capacity(self.reads.len()), 0);
        for (old, new) in pairs {
            if old.start >= done {
                reads.extend_from_slice(&self.reads[done..old.start]);
                reads.extend_from_slice(&self.reads[new]);
                done = old.end;
            }
        }
        reads.extend_from_slice(&self.reads[done..]);
        self.reads = reads;
    }
}
