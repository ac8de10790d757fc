//! Changes to a proposal that may mend a failed check. Nothing is known of what a check means, so
//! a mend is only a guess, and the validator says whether it helped.

mod cells;
mod columns;
mod local;

use banrye_choices::Draw;
use banrye_choices::graphs::Direction;

use self::cells::Paint;
use self::columns::Sorting;
use self::local::{Alphabet, Change, Operand, Towards};
use crate::laws::{Laws, Role};
use crate::literals::Literals;
use crate::outline::{Loop, Outline, Scope};
use crate::trace::{Failure, Read, Site, Trace};

/// How many of the latest sites before a failure are under suspicion.
const SUSPECTS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mend {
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
    Sort(Site, Scope, Sorting),
    Graph(Site, Site, Direction),
    /// With the parent of the root, if the root has a read of its own.
    Parents(Site, Option<i64>),
    Paint(Site, Paint),
}

/// Takes a mend, and how promising it is.
type Offer<'a> = &'a mut dyn FnMut(Mend, f64);

/// A proposal with a failed check, and the reads that will guide the next run.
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
            let is_alike = |&known: &usize| reads[known].site == reads[at].site;
            if !suspects.iter().any(is_alike) {
                suspects.push(at);
            }
        }
        if suspects.len() > SUSPECTS + 3 {
            // The first reads are the header, which anything may depend on.
            suspects.drain(SUSPECTS..suspects.len() - 3);
        }
        suspects
    }

    /// Each mend that applies, with how promising it is before anything is known.
    pub fn candidates(&self) -> Vec<(Mend, f64)> {
        let (suspects, is_repeated) = (self.suspects(), |at| self.outline.home(at).is_some());
        let redraws = [(1, 1.0), (2, 1.0), (4, 0.6), (8, 0.3)];
        let mut all = Vec::from(redraws.map(|(count, promise)| (Mend::Redraw(count), promise)));
        if suspects.first().copied().is_some_and(is_repeated) {
            all.push((Mend::CopyRow, 0.15));
            all.push((Mend::DropRows(Scope::Loop), 0.1));
            all.push((Mend::DropRows(Scope::OuterLoop), 0.05));
        }
        for (rank, &at) in suspects.iter().enumerate() {
            let read = &self.trace.reads[at];
            if read.is_question() || read.lo >= read.hi && read.pattern.is_none() {
                continue;
            }
            let is_size = self.laws.of(read.site).role == Role::Size && !is_repeated(at);
            let weight = if is_size && rank > 2 { 0.4 } else { 1.0 } / (1.0 + 0.4 * rank as f64);
            let mut offer = |mend, promise: f64| all.push((mend, promise * weight));
            self.offer_changes(at, &mut offer);
            if is_repeated(at) {
                self.offer_for_column(at, &mut offer);
            }
            for (paint, promise) in self.paints(at) {
                offer(Mend::Paint(read.site, paint), promise);
            }
            for (&earlier, distance) in suspects[rank + 1..].iter().zip([1.0, 4.0, 7.0]) {
                self.offer_for_pair(earlier, at, &mut |it, odds| offer(it, odds / distance));
            }
        }
        all
    }

    fn offer_changes(&self, at: usize, offer: Offer) {
        use {Alphabet::*, Change::*, Towards::*};
        let read = &self.trace.reads[at];
        let (site, is_repeated) = (read.site, self.outline.home(at).is_some());
        let mut changes = vec![(Fresh, 1.0), (Simplest, 0.15), (Greatest, 0.1)];
        changes.extend([Halve, Step, Earlier].map(|change| (change, 0.3)));
        changes.extend((!self.laws.of(site).pool.is_empty()).then_some((Pooled, 0.2)));
        if read.pattern.is_some() {
            changes.extend([(Word, 1.0), (SortLetters, 0.1), (Brackets, 0.3)]);
            let named = [OfLegalInputs, Literals, OneLiteral, OfOtherSites];
            let ranges = [Range(b'0', b'9'), Range(b'a', b'z'), Range(b'A', b'Z')];
            changes.extend(named.iter().chain(&ranges).map(|&it| (Respell(it), 0.3)));
        }
        for operand in local::Operand::all() {
            let promise = 1.0 / (1 + operand.back) as f64;
            let towards = |(way, odds): (Towards, f64)| (Operand(operand, way), odds * promise);
            match operand.of(self.failures[0]) {
                Some((own, _)) if own == read.value.measure() => {
                    changes.extend([(Equal, 4.0), (Below, 2.0), (Above, 2.0)].map(towards));
                    changes.extend([(JustBelow, 0.5), (JustAbove, 0.5)].map(towards));
                }
                Some(_) if operand.back < 2 => {
                    changes.extend([(Shifted, 0.25), (Scaled, 0.25)].map(towards));
                    if is_repeated {
                        changes.push(towards((Equal, 0.1)));
                        offer(Mend::Total(site, operand), 0.3 * promise);
                    }
                }
                _ => {}
            }
        }
        for (change, promise) in changes {
            offer(Mend::Change(site, change), promise);
            if is_repeated {
                offer(Mend::ChangeAny(site, change), 0.2 * promise);
                offer(Mend::ChangeAll(site, change), 0.3 * promise);
            }
        }
    }

    fn offer_for_column(&self, at: usize, offer: Offer) {
        let (reads, read) = (&self.trace.reads, &self.trace.reads[at]);
        let (site, home) = (read.site, self.outline.home(at).map(Loop::reads));
        let spans_rows = home.is_some_and(|all| reads[all.start].row != reads[all.end - 1].row);
        let is_beside = |other: &Read| other.site == site && other.row == read.row;
        let shares_a_row = reads[at.saturating_sub(3)..at].iter().any(is_beside);
        let mut scopes = vec![Scope::Loop];
        scopes.extend((spans_rows && shares_a_row).then_some(Scope::Row));
        scopes.extend(self.outline.around(at).nth(1).map(|_| Scope::OuterLoop));
        for scope in scopes {
            offer(Mend::Distinct(site, scope), 2.0);
            offer(Mend::Sort(site, scope, Sorting::Rising), 0.7);
            offer(Mend::Sort(site, scope, Sorting::NeverFalling), 0.9);
            offer(Mend::Sort(site, scope, Sorting::Falling), 0.25);
            offer(Mend::Sort(site, scope, Sorting::NeverRising), 0.3);
        }
        if read.is_number() && read.hi < 1 << 23 {
            for root in [None, Some(0), Some(-1), Some(1)] {
                offer(Mend::Parents(site, root), 0.25);
            }
            if shares_a_row {
                offer(Mend::Graph(site, site, Direction::Any), 0.3);
            }
        }
    }

    fn offer_for_pair(&self, earlier: usize, later: usize, offer: Offer) {
        let (first, second) = (&self.trace.reads[earlier], &self.trace.reads[later]);
        offer(Mend::Order(first.site, second.site), 0.8);
        offer(Mend::Order(second.site, first.site), 0.3);
        let homes = &self.outline.homes;
        if homes[later].is_some() && homes[earlier] == homes[later] {
            offer(Mend::DistinctPairs(first.site, second.site), 1.0);
            if first.is_number() && second.is_number() && first.hi.abs_diff(second.hi) <= 1 {
                for (direction, promise) in Direction::ALL.into_iter().zip([3.0, 1.0, 1.0]) {
                    offer(Mend::Graph(first.site, second.site, direction), promise);
                }
            }
        }
    }

    /// The reads for the next run.
    pub fn apply(&mut self, mend: Mend) -> Vec<Read> {
        self.reads = self.trace.reads.clone();
        match mend {
            Mend::Redraw(count) => self.redraw(count),
            Mend::Change(site, change) => self.change_latest(site, change),
            Mend::ChangeAny(site, change) => self.change_in_groups(site, change, false),
            Mend::ChangeAll(site, change) => self.change_in_groups(site, change, true),
            Mend::Total(site, operand) => self.total(site, operand),
            Mend::CopyRow => self.copy_rows(),
            Mend::DropRows(scope) => self.drop_rows(scope),
            Mend::Order(low, high) => self.order(low, high),
            Mend::Distinct(site, scope) => self.distinct(site, scope),
            Mend::DistinctPairs(first, second) => self.distinct_pairs(first, second),
            Mend::Sort(site, scope, sorting) => self.sort(site, scope, sorting),
            Mend::Graph(from, to, direction) => self.graph(from, to, direction),
            Mend::Parents(site, root) => self.parents(site, root),
            Mend::Paint(site, paint) => self.paint(site, paint),
        }
        std::mem::take(&mut self.reads)
    }

    fn groups(&self, site: Site, scope: Scope) -> Vec<Vec<usize>> {
        self.outline.groups(&self.trace.reads, site, scope)
    }

    /// The groups of a site that a failure falls in or follows, each with the last such failure.
    fn failing_groups(&self, site: Site) -> Vec<(Vec<usize>, usize)> {
        let mut groups = self.groups(site, Scope::Loop).into_iter().peekable();
        let mut blamed = Vec::new();
        while let Some(group) = groups.next() {
            let end = groups.peek().map_or(usize::MAX, |next| next[0]);
            let before = self.failures.partition_point(|failure| failure.at <= end);
            if before > 0 && self.failures[before - 1].at > group[0] {
                blamed.push((group, before - 1));
            }
        }
        blamed
    }
}
