//! The limits that a validator states, and which of them a case reaches.

use crate::machine::{Machine, SiteInfo};
use crate::search::Knowledge;
use crate::testlib::UNBOUNDED;
use crate::trace::{Read, Site, Trace};

#[derive(Clone, Copy)]
enum End {
    Lower,
    Upper,
    /// The most decimals of a real.
    Finest,
}

pub struct Limit {
    pub name: String,
    sites: Vec<Site>,
    end: End,
}

/// The most decimals that a site allows, if it leaves a choice.
fn most_decimals(info: &SiteInfo) -> Option<usize> {
    let (wanted, _) = info.real?;
    let most = wanted.most_decimals?;
    (most > wanted.least_decimals).then_some(most)
}

fn reached(read: &Read, info: &SiteInfo) -> [bool; 3] {
    let measure = read.value.measure();
    let is_finest = most_decimals(info) == Some(read.decimals.into()) && measure % 10 != 0;
    [measure == read.lo, measure == read.hi, is_finest]
}

pub fn met(limits: &[Limit], machine: &Machine, trace: &Trace) -> Vec<bool> {
    let mut met = vec![[false; 3]; machine.sites.all.len()];
    for read in &trace.reads {
        let now = reached(read, &machine.sites.all[read.site]);
        met[read.site] = std::array::from_fn(|end| met[read.site][end] || now[end]);
    }
    let is_met = |limit: &Limit| limit.sites.iter().any(|&at| met[at][limit.end as usize]);
    limits.iter().map(is_met).collect()
}

/// Both ends of each range and each length that the study has met.
pub fn known(machine: &Machine, knowledge: &Knowledge) -> Vec<Limit> {
    let mut limits: Vec<Limit> = Vec::new();
    let mut is_listed = vec![false; machine.sites.all.len()];
    for read in knowledge.legal.iter().flat_map(|trace| &trace.reads) {
        let laws = knowledge.laws.of(read.site);
        let info = &machine.sites.all[read.site];
        let words: &[&str] = match &read.pattern {
            _ if read.lo == read.hi || std::mem::replace(&mut is_listed[read.site], true) => {
                continue;
            }
            None if most_decimals(info).is_some() => &["least", "greatest", "most decimals of"],
            None if read.is_number() => &["least", "greatest"],
            Some(pattern) if pattern.is_word || !laws.has_free_length() => continue,
            Some(pattern) if (2..UNBOUNDED).contains(&pattern.root.longest) => {
                &["shortest", "longest"]
            }
            _ => continue,
        };
        // A name that is built for each element, such as `a[7]`, stands for all of them.
        let name = info.name.trim_end_matches(|c: char| {
            c.is_ascii_digit() && info.name.contains(['_', '[']) || "[]_".contains(c)
        });
        let name = if name.is_empty() { "value" } else { name };
        for (word, end) in words.iter().zip([End::Lower, End::Upper, End::Finest]) {
            let name = format!("the {word} {name} (line {})", info.line);
            let sites = vec![read.site];
            match limits.iter_mut().find(|limit| limit.name == name) {
                Some(limit) => limit.sites.extend(sites),
                None => limits.push(Limit { name, sites, end }),
            }
        }
    }
    limits
}
