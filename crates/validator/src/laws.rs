//! What is known of a validator's sites: which earlier values set each count, limit and length.

use std::collections::BTreeMap;
use std::rc::Rc;

use banrye_choices::Value;
use banrye_choices::pattern::Pattern;

use crate::library::Kind;
use crate::outline::Outline;
use crate::trace::{Read, Site, Trace};

/// How many of the latest sites a law may draw on.
const NEAREST: usize = 10;

/// A number, in terms of the latest values of some sites. Simpler ones come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula {
    Constant(i64),
    Plus(Site, i64),
    Product(Site, Site),
    Times(Site, i64),
}

impl Formula {
    pub fn sites(self) -> Vec<Site> {
        match self {
            Formula::Constant(_) => Vec::new(),
            Formula::Plus(site, _) | Formula::Times(site, _) => vec![site],
            Formula::Product(first, second) if first == second => vec![first],
            Formula::Product(first, second) => vec![first, second],
        }
    }

    pub fn value(self, latest: impl Fn(Site) -> Option<i64>) -> Option<i64> {
        match self {
            Formula::Constant(value) => Some(value),
            Formula::Plus(site, offset) => latest(site)?.checked_add(offset),
            Formula::Times(site, factor) => latest(site)?.checked_mul(factor),
            Formula::Product(first, second) => latest(first)?.checked_mul(latest(second)?),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// Nothing is known, so it is kept small.
    #[default]
    Unknown,
    Value,
    /// Limits other values, but costs nothing itself.
    Scale,
    /// More of it means more text or more work.
    Size,
}

#[derive(Clone, Default)]
pub struct SiteLaws {
    pub role: Role,
    /// The count of the loop that it heads.
    pub count: Option<Formula>,
    /// Its upper limit.
    pub limit: Option<Formula>,
    pub length: Option<Formula>,
    /// Its value in the row that ends a loop.
    pub sentinel: Option<Value>,
    /// Whether it starts that row.
    pub leads_sentinel: bool,
    /// The characters that pass the checks, if not all of its pattern's do.
    pub alphabet: Option<Rc<[u8]>>,
    /// Those that its text is proposed from, mostly because the validator matches it with them.
    pub patterns: Vec<Rc<Pattern>>,
    /// Values that it has had in legal inputs.
    pub pool: Vec<Value>,
    /// Whether hardly any other values pass.
    pub keeps_to_pool: bool,
}

impl SiteLaws {
    pub fn allows(&self, byte: &u8) -> bool {
        self.alphabet.as_ref().is_none_or(|all| all.contains(byte))
    }

    /// Whether the length of its text is a choice of its own.
    pub fn has_free_length(&self) -> bool {
        self.length.is_none() && !self.keeps_to_pool
    }

    /// If it heads a loop that one of the `earlier` reads counts, adds to that count.
    pub fn recount(&self, earlier: &mut [Read], more: i64) {
        if let Some(Formula::Plus(site, _)) = self.count
            && let Some(count) = earlier.iter_mut().rfind(|read| read.site == site)
        {
            count.value = count.value.measure().saturating_add(more).into();
        }
    }
}

#[derive(Default)]
pub struct Laws {
    sites: Vec<SiteLaws>,
    unknown: SiteLaws,
}

#[derive(Default)]
struct Votes {
    total: usize,
    by_formula: BTreeMap<Formula, usize>,
}

impl Votes {
    /// `nearest` holds sites and their values, in the order of reading.
    fn cast(&mut self, number: i64, nearest: &[(Site, i64)]) {
        self.total += 1;
        let mut vote = |formula| *self.by_formula.entry(formula).or_default() += 1;
        vote(Formula::Constant(number));
        for (at, &(site, value)) in nearest.iter().enumerate() {
            let is_factor = |factor: i64| value.checked_mul(factor) == Some(number);
            if let Some(offset @ -2..=2) = number.checked_sub(value) {
                vote(Formula::Plus(site, offset));
            }
            if let Some(factor) = (2..=4).find(|&factor| is_factor(factor)) {
                vote(Formula::Times(site, factor));
            }
            for other in nearest[at..].iter().filter(|other| is_factor(other.1)) {
                vote(Formula::Product(site, other.0));
            }
        }
    }

    fn winner(&self, percent: usize) -> Option<Formula> {
        let simplest_last = self.by_formula.iter().rev();
        let (&formula, &votes) = simplest_last.max_by_key(|&(_, &votes)| votes)?;
        (100 * votes >= percent * self.total).then_some(formula)
    }
}

impl Laws {
    pub fn of(&self, site: Site) -> &SiteLaws {
        self.sites.get(site).unwrap_or(&self.unknown)
    }

    pub fn of_mut(&mut self, site: Site) -> &mut SiteLaws {
        self.sites
            .resize_with(self.sites.len().max(site + 1), SiteLaws::default);
        &mut self.sites[site]
    }

    /// Finds the formulas that hold in most of these traces. Only legal ones say anything of lengths.
    pub fn induce<'a>(&mut self, traces: impl Iterator<Item = &'a Trace>) {
        let mut votes: BTreeMap<Site, [Votes; 3]> = BTreeMap::new();
        for trace in traces {
            let outline = Outline::of(&trace.reads);
            let (mut nearest, mut loops) = (Vec::new(), outline.loops.iter().peekable());
            for (at, read) in trace.reads.iter().enumerate().take(600) {
                let [count, limit, length] = votes.entry(read.site).or_default();
                let mut others: Vec<(Site, i64)> = nearest.clone();
                others.retain(|&(site, _)| site != read.site);
                if let Some(own) = loops.next_if(|own| own.bounds[0] == at) {
                    count.cast(own.count() as i64, &others);
                }
                if read.kind == Kind::Integer {
                    limit.cast(read.hi, &others);
                    // A site in a loop must not push the header out.
                    nearest = others;
                    nearest.push((read.site, read.value.measure()));
                    if nearest.len() > NEAREST {
                        nearest.remove(NEAREST / 2);
                    }
                } else if read.pattern.is_some() && (trace.is_legal() || read.lo == read.hi) {
                    length.cast(read.value.measure(), &others);
                }
            }
        }
        for (site, [count, limit, length]) in votes {
            let laws = self.of_mut(site);
            let varies = |formula: &Formula| !matches!(formula, Formula::Constant(_));
            laws.count = count.winner(75);
            laws.limit = limit.winner(85).filter(varies);
            laws.length = length.winner(100).filter(varies);
        }
    }
}
