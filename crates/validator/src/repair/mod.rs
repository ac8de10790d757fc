//! Changes to a draft that may mend a failed check. Nothing is known of what a check means, so a
//! repair is only a guess, and the validator says whether it helped.

mod cells;
mod columns;
mod local;

use banrye_choices::Draw;
use banrye_choices::graphs::Direction;

use self::cells::Paint;
use self::local::{Change, Operand, Towards};
use crate::laws::{Laws, Role};
use crate::literals::Literals;
use crate::outline::{Outline, Scope};
use crate::trace::{Failure, Read, Site, Trace};

/// How many of the latest sites before a failure are under suspicion.
const SUSPECTS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Repair {
    /// Before each failure, draws so many reads again.
    Redraw(usize),
    /// Before each failure, changes a site's latest read.
    Change(Site, Change),
    /// Before each failure, changes any one read of a site in the same loop.
    ChangeAny(Site, Change),
    /// Changes all reads of a site in the loops that fail.
    ChangeAll(Site, Change),
    /// Spreads the gap between two operands over a site's reads.
    Total(Site, Operand),
    CopyRow,
    DropRows(Scope),
    Order(Site, Site),
    Distinct(Site, Scope),
    DistinctPairs(Site, Site),
    Sort {
        site: Site,
        scope: Scope,
        is_descending: bool,
        is_strict: bool,
    },
    Graph(Site, Site, Direction),
    /// With the parent of the root, if the root has a read of its own.
    Parents(Site, Option<i64>),
    Paint(Site, Paint),
}

/// A draft with a failed check, and the reads that will guide the next run.
pub struct Patient<'a, 'd> {
    pub trace: &'a Trace,
    pub outline: &'a Outline,
    pub laws: &'a Laws,
    pub literals: &'a Literals,
    pub draw: &'a mut Draw<'d>,
    /// The failures of one check, in order. Never empty.
    pub failures: Vec<&'a Failure>,
    pub reads: Vec<Read>,
}

impl Patient<'_, '_> {
    /// The latest read of each of the latest sites before the first failure, latest first.
    fn suspects(&self) -> Vec<usize> {
        let reads = &self.trace.reads;
        let mut suspects: Vec<usize> = Vec::new();
        for at in (0..self.failures[0].at).rev() {
            if !suspects
                .iter()
                .any(|&known| reads[known].site == reads[at].site)
            {
                suspects.push(at);
            }
        }
        if suspects.len() > SUSPECTS + 3 {
            // The first reads are the header, which anything may depend on.
            suspects.drain(SUSPECTS..suspects.len() - 3);
        }
        suspects
    }

    /// Each repair that applies, with how promising it is before anything is known.
    pub fn candidates(&self) -> Vec<(Repair, f64)> {
        let (reads, suspects) = (&self.trace.reads, self.suspects());
        let mut all = vec![
            (Repair::Redraw(1), 1.0),
            (Repair::Redraw(2), 1.0),
            (Repair::Redraw(4), 0.6),
            (Repair::Redraw(8), 0.3),
        ];
        if suspects
            .first()
            .is_some_and(|&latest| self.outline.home(latest).is_some())
        {
            all.extend([
                (Repair::CopyRow, 0.15),
                (Repair::DropRows(Scope::Loop), 0.1),
                (Repair::DropRows(Scope::OuterLoop), 0.05),
            ]);
        }
        for (rank, &at) in suspects.iter().enumerate().filter(|&(_, &at)| {
            !reads[at].is_question() && (reads[at].lo < reads[at].hi || reads[at].pattern.is_some())
        }) {
            let mut own = self.changes(at);
            if self.outline.home(at).is_some() {
                own.extend(self.column_repairs(at));
            }
            own.extend(
                self.paints(at)
                    .into_iter()
                    .map(|(paint, promise)| (Repair::Paint(reads[at].site, paint), promise)),
            );
            for (gap, &earlier) in suspects[rank + 1..].iter().enumerate().take(3) {
                own.extend(
                    self.pair_repairs(earlier, at)
                        .into_iter()
                        .map(|(repair, promise)| (repair, promise / (1 + 3 * gap) as f64)),
                );
            }
            let is_size =
                self.laws.of(reads[at].site).role == Role::Size && self.outline.home(at).is_none();
            let weight = if is_size && rank > 2 { 0.4 } else { 1.0 } / (1.0 + 0.4 * rank as f64);
            all.extend(
                own.into_iter()
                    .map(|(repair, promise)| (repair, promise * weight)),
            );
        }
        all
    }

    fn changes(&self, at: usize) -> Vec<(Repair, f64)> {
        let read = &self.trace.reads[at];
        let (site, is_repeated) = (read.site, self.outline.home(at).is_some());
        let mut changes = vec![
            (Change::Fresh, 1.0),
            (Change::Simplest, 0.15),
            (Change::Halve, 0.3),
            (Change::Step, 0.3),
            (Change::Earlier, 0.3),
            (Change::Greatest, 0.1),
        ];
        changes.extend((!self.laws.of(site).pool.is_empty()).then_some((Change::Pooled, 0.2)));
        if read.pattern.is_some() {
            changes.extend([
                (Change::Word, 1.0),
                (Change::SortLetters, 0.1),
                (Change::Brackets, 0.3),
            ]);
            changes.extend((0..local::ALPHABETS).map(|nth| (Change::Respell(nth), 0.3)));
        }
        let mut repairs = Vec::new();
        for operand in Operand::all() {
            let Some((own, _)) = operand.of(self.failures[0]) else {
                continue;
            };
            let promise = 1.0 / (1 + operand.back) as f64;
            if own == read.value.measure() {
                let ways = [
                    Towards::Equal,
                    Towards::Below,
                    Towards::Above,
                    Towards::JustBelow,
                    Towards::JustAbove,
                ];
                changes.extend(
                    ways.into_iter()
                        .zip([4.0, 2.0, 2.0, 0.5, 0.5])
                        .map(|(way, odds)| (Change::Operand(operand, way), odds * promise)),
                );
            } else if operand.back < 2 {
                changes.extend(
                    [Towards::Shifted, Towards::Scaled]
                        .map(|way| (Change::Operand(operand, way), 0.25 * promise)),
                );
                changes.extend(
                    is_repeated
                        .then_some((Change::Operand(operand, Towards::Equal), 0.1 * promise)),
                );
                repairs
                    .extend(is_repeated.then_some((Repair::Total(site, operand), 0.3 * promise)));
            }
        }
        for (change, promise) in changes {
            repairs.push((Repair::Change(site, change), promise));
            if is_repeated {
                repairs.extend([
                    (Repair::ChangeAny(site, change), 0.2 * promise),
                    (Repair::ChangeAll(site, change), 0.3 * promise),
                ]);
            }
        }
        repairs
    }

    fn column_repairs(&self, at: usize) -> Vec<(Repair, f64)> {
        let (read, mut repairs) = (&self.trace.reads[at], Vec::new());
        let site = read.site;
        let spans_rows = self.outline.home(at).is_some_and(|home| {
            self.trace.reads[home.bounds[0]].row != self.trace.reads[home.reads().end - 1].row
        });
        let shares_a_row = self.trace.reads[at.saturating_sub(3)..at]
            .iter()
            .any(|other| other.site == site && other.row == read.row);
        let scopes = [
            (Scope::Loop, true),
            (Scope::Row, spans_rows && shares_a_row),
            (Scope::OuterLoop, self.outline.around(at).count() > 1),
        ];
        for (scope, _) in scopes.into_iter().filter(|&(_, applies)| applies) {
            repairs.push((Repair::Distinct(site, scope), 2.0));
            for (is_descending, is_strict, promise) in [
                (false, true, 0.7),
                (false, false, 0.9),
                (true, true, 0.25),
                (true, false, 0.3),
            ] {
                repairs.push((
                    Repair::Sort {
                        site,
                        scope,
                        is_descending,
                        is_strict,
                    },
                    promise,
                ));
            }
        }
        if read.is_number() && read.hi < 1 << 23 {
            repairs.extend(
                [None, Some(0), Some(-1), Some(1)].map(|root| (Repair::Parents(site, root), 0.25)),
            );
            repairs
                .extend(shares_a_row.then_some((Repair::Graph(site, site, Direction::Any), 0.3)));
        }
        repairs
    }

    fn pair_repairs(&self, earlier: usize, later: usize) -> Vec<(Repair, f64)> {
        let (first, second) = (&self.trace.reads[earlier], &self.trace.reads[later]);
        let mut repairs = vec![
            (Repair::Order(first.site, second.site), 0.8),
            (Repair::Order(second.site, first.site), 0.3),
        ];
        if self.outline.home(later).is_some()
            && self.outline.homes[earlier] == self.outline.homes[later]
        {
            repairs.push((Repair::DistinctPairs(first.site, second.site), 1.0));
            if first.is_number() && second.is_number() && first.hi.abs_diff(second.hi) <= 1 {
                repairs.extend(
                    [
                        (Direction::Any, 3.0),
                        (Direction::Ascending, 1.0),
                        (Direction::Acyclic, 1.0),
                    ]
                    .map(|(direction, promise)| {
                        (Repair::Graph(first.site, second.site, direction), promise)
                    }),
                );
            }
        }
        repairs
    }

    /// The reads for the next run.
    pub fn apply(&mut self, repair: Repair) -> Vec<Read> {
        self.reads = self.trace.reads.clone();
        match repair {
            Repair::Redraw(count) => self.redraw(count),
            Repair::Change(site, change) => self.change_latest(site, change),
            Repair::ChangeAny(site, change) => self.change_in_groups(site, change, false),
            Repair::ChangeAll(site, change) => self.change_in_groups(site, change, true),
            Repair::Total(site, operand) => self.total(site, operand),
            Repair::CopyRow => self.copy_rows(),
            Repair::DropRows(scope) => self.drop_rows(scope),
            Repair::Order(low, high) => self.order(low, high),
            Repair::Distinct(site, scope) => self.distinct(site, scope),
            Repair::DistinctPairs(first, second) => self.distinct_pairs(first, second),
            Repair::Sort {
                site,
                scope,
                is_descending,
                is_strict,
            } => self.sort(site, scope, is_descending, is_strict),
            Repair::Graph(from, to, direction) => self.graph(from, to, direction),
            Repair::Parents(site, root) => self.parents(site, root),
            Repair::Paint(site, paint) => self.paint(site, paint),
        }
        std::mem::take(&mut self.reads)
    }

    /// The groups of a site that a failure falls in or follows, each with the last such failure.
    fn failing_groups(&self, site: Site, scope: Scope) -> Vec<(Vec<usize>, usize)> {
        let groups = self.outline.groups(&self.trace.reads, site, scope);
        let ends: Vec<usize> = groups
            .iter()
            .skip(1)
            .map(|group| group[0])
            .chain([usize::MAX])
            .collect();
        let blamed = groups.into_iter().zip(ends).filter_map(|(group, end)| {
            let last = self
                .failures
                .partition_point(|failure| failure.at <= end)
                .checked_sub(1)?;
            (self.failures[last].at > group[0]).then_some((group, last))
        });
        blamed.collect()
    }
}
