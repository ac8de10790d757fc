//! Mends of single values and rows, next to where a check failed.

use banrye_choices::style::{Habit, Progress, Style};
use banrye_choices::{Strings, Value};
use itertools::Itertools;

use super::Patient;
use crate::laws::Role;
use crate::outline::Scope;
use crate::proposal::{spelled, styled};
use crate::testlib::matches;
use crate::trace::{Failure, Read, Site};

/// The characters that a text is spelt with anew.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alphabet {
    OfLegalInputs,
    Literals,
    OneLiteral,
    Range(u8, u8),
    OfOtherSites,
}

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
    Respell(Alphabet),
    SortLetters,
    Brackets,
    Operand(Operand, Towards),
}

impl Patient<'_, '_> {
    pub(super) fn fresh(&mut self, at: usize, style: Style, progress: Option<Progress>) -> Value {
        let (read, laws) = (&self.reads[at], self.laws.of(self.reads[at].site));
        let (measure, draw) = (read.value.measure(), &mut *self.draw);
        // A size stays near what the budget allowed.
        let most = measure.saturating_add(measure / 4 + 3);
        let near = draw.between(read.clamped(measure / 2), read.clamped(most));
        match (&read.pattern, laws.role) {
            _ if laws.keeps_to_pool => laws.pool[draw.int(0, laws.pool.len() - 1)].clone(),
            (Some(pattern), _) => {
                let keeps_length = laws.length.is_some() || draw.chance(50);
                let length = if keeps_length { measure } else { near } as usize;
                spelled(style, draw, pattern, length, laws.alphabet.as_deref()).into()
            }
            _ if read.is_question() => read.value.clone(),
            (_, Role::Size) => near.into(),
            (_, Role::Unknown) if draw.chance(60) => near.into(),
            _ => styled(style, draw, read, progress).into(),
        }
    }

    /// The style for each read of one mend. One letter throughout meets many checks of a text.
    fn some_style(&mut self) -> impl Fn(&Read) -> Style + use<> {
        let [numbers, texts] = match self.draw.int(0, 9) {
            0..4 => [Style::UNIFORM, Style::LOWEST],
            4..6 => [Style::UNIFORM; 2],
            _ => [Style::drawn(self.draw); 2],
        };
        move |read| read.pattern.as_ref().map_or(numbers, |_| texts)
    }

    fn alphabet(&mut self, site: Site, alphabet: Alphabet) -> Vec<u8> {
        let literals = &self.literals.characters;
        let others = (self.trace.reads.iter().take(50)).filter(|read| read.site != site);
        let values = match alphabet {
            Alphabet::Literals => return literals.clone(),
            Alphabet::OneLiteral => return Vec::from_iter(self.draw.choose(literals).copied()),
            Alphabet::Range(first, last) => return (first..=last).collect(),
            Alphabet::OfLegalInputs => self.laws.of(site).pool.iter().collect_vec(),
            Alphabet::OfOtherSites => others.map(|read| &read.value).collect(),
        };
        let letters = values.iter().flat_map(|it| it.text().iter().take(100));
        letters.copied().sorted_unstable().dedup().collect()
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
        let pattern = read.pattern.as_deref();
        Some(match change {
            Change::Fresh => {
                let progress = self.outline.home(at).map(|home| Progress {
                    index: home.iteration_of(at),
                    count: home.count(),
                });
                self.fresh(at, style, progress)
            }
            Change::Simplest => {
                pattern.map_or(read.clamped(0).into(), |it| it.plainest(text.len()).into())
            }
            Change::Greatest if read.pattern.is_some() => read.measuring(2 * measure + 1),
            Change::Greatest => Value::from(read.hi),
            Change::Halve => read.measuring(measure / 2),
            Change::Step => read.measuring(measure.saturating_add(self.draw.pick(&[1, -1]))),
            Change::Earlier => (0..8).find_map(|_| {
                let other = self.draw.choose(&self.trace.reads[..at])?;
                (other.kind == read.kind && (other.hi == read.hi || read.pattern.is_some()))
                    .then(|| other.value.clone())
            })?,
            Change::Pooled => self.draw.choose(&self.laws.of(read.site).pool)?.clone(),
            Change::Word => (0..30).find_map(|_| {
                let word = self.draw.choose(&self.literals.words)?;
                matches(pattern?, word.text()).then(|| word.clone())
            })?,
            Change::Respell(_) => {
                spelled(style, self.draw, pattern?, text.len(), Some(alphabet)).into()
            }
            Change::SortLetters => {
                let mut letters = text.to_vec();
                letters.sort_unstable();
                if !style.has(Habit::KeepsRepeats, 50) {
                    letters.dedup();
                }
                letters.into()
            }
            Change::Brackets => self.brackets(&pattern?.alphabet, text.len())?.into(),
            Change::Operand(operand, towards) => {
                let (own, other) = operand.of(self.failures[failure])?;
                // A size goes no further than it must.
                let is_size = self.laws.of(read.site).role != Role::Value || read.pattern.is_some();
                let near = other.saturating_abs() / 8 + 1;
                let reach = if is_size { near } else { i64::MAX };
                let [lowest, below, above, highest] =
                    [-reach, -1, 1, reach].map(|by| other.saturating_add(by));
                read.measuring(match towards {
                    Towards::Equal => other,
                    Towards::JustBelow => below,
                    Towards::JustAbove => above,
                    Towards::Below => self.draw.between(read.lo.max(lowest), below),
                    Towards::Above => self.draw.between(above, read.hi.min(highest)),
                    Towards::Shifted => measure.saturating_add(other.saturating_sub(own)),
                    Towards::Scaled => (measure as f64 * other as f64 / own as f64) as i64,
                })
            }
        })
    }

    /// A balanced string of the kinds of bracket that the alphabet has.
    fn brackets(&mut self, alphabet: &[u8], length: usize) -> Option<Vec<u8>> {
        let mut kinds = vec![*b"()", *b"[]", *b"{}", *b"<>"];
        kinds.retain(|pair| pair.iter().all(|byte| alphabet.contains(byte)));
        kinds.truncate(if alphabet.len() > 20 { 1 } else { 4 });
        kinds.first()?;
        let length = length.max(2) / 2 * 2;
        let opens = self.draw.pick(&[50, 50, 10, 90, 100]);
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
        let alphabet = match change {
            Change::Respell(alphabet) => self.alphabet(site, alphabet),
            _ => Vec::new(),
        };
        for (at, failure) in targets {
            let style = style(&self.reads[at]);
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
                self.reads[at].value = self.fresh(at, style(&self.reads[at]), None);
            }
            done = end;
        }
    }

    pub(super) fn change_latest(&mut self, site: Site, change: Change) {
        let own: Vec<usize> = self.trace.of_site(site).collect();
        let latest = |failure: &Failure| own[..own.partition_point(|&at| at < failure.at)].last();
        let failures = self.failures.iter().enumerate();
        let mut targets =
            Vec::from_iter(failures.filter_map(|(nth, it)| Some((*latest(it)?, nth))));
        targets.dedup_by_key(|target| target.0);
        self.change_each(site, change, targets);
    }

    pub(super) fn change_in_groups(&mut self, site: Site, change: Change, changes_all: bool) {
        let mut targets = Vec::new();
        for (group, failure) in self.failing_groups(site) {
            // The ends of a sequence have rules of their own more often than its middle.
            let one = match self.draw.int(0, 7) {
                0 => group[0],
                1 => group[group.len() - 1],
                _ => self.draw.pick(&group),
            };
            let changed = if changes_all { group } else { vec![one] };
            targets.extend(changed.into_iter().map(|at| (at, failure)));
        }
        self.change_each(site, change, targets);
    }

    pub(super) fn total(&mut self, site: Site, operand: Operand) {
        for (mut group, failure) in self.failing_groups(site) {
            let Some((own, other)) = operand.of(self.failures[failure]) else {
                continue;
            };
            let (mut gap, factor) = (other.saturating_sub(own), other as f64 / own as f64);
            self.draw.shuffle(&mut group);
            // In proportion first, and what is left wherever there is room.
            for is_rest in [false, true] {
                for &at in &group {
                    let old = self.reads[at].value.measure();
                    let wanted = match factor {
                        _ if is_rest => old.saturating_add(gap),
                        0.0..f64::INFINITY => (old as f64 * factor) as i64,
                        _ => old,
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
            let index = match scope {
                Scope::OuterLoop => self.outline.loops[inner].parent?,
                _ => inner,
            };
            Some((index, self.outline.loops[index].iteration_of(at)))
        };
        let rows = self.failures.iter().filter_map(row);
        rows.sorted_unstable().dedup().collect()
    }

    pub(super) fn copy_rows(&mut self) {
        let failing = self.failing_rows(Scope::Loop);
        let mut copies = Vec::new();
        for &(index, nth) in &failing {
            let home = &self.outline.loops[index];
            let mut others = (0..20).map(|_| self.draw.int(0, home.count() - 1));
            let sound = others.find(|&other| failing.binary_search(&(index, other)).is_err());
            copies.extend(sound.map(|other| (home.iteration(nth), home.iteration(other))));
        }
        self.splice(copies);
    }

    pub(super) fn drop_rows(&mut self, scope: Scope) {
        let mut cuts = Vec::new();
        for rows in self.failing_rows(scope).chunk_by(|a, b| a.0 == b.0) {
            let home = &self.outline.loops[rows[0].0];
            let earlier = &mut self.reads[..home.bounds[0]];
            (self.laws.of(home.head)).recount(earlier, -(rows.len() as i64));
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
