//! Shares a case's budget out among its lengths and counts.

use banrye_choices::sizing::{Sizing, Standing};
use banrye_choices::style::Style;
use banrye_choices::{Draw, Fill, Int};

use crate::{Collection, Signature};

/// How long each list may be, and how large each size, by its site. The last is for the calls.
pub fn shares(signature: &Signature, draw: &mut Draw, budget: usize, fill: Fill) -> Vec<usize> {
    let (sites, calls) = (&signature.sites.all, signature.sites.all.len());
    // Sizes that are tied by an equation share a leader.
    let mut leaders = Vec::from_iter(0..=calls);
    for (nth, site) in sites.iter().enumerate().filter(|(_, site)| site.is_list()) {
        for tied in site.ties() {
            let (old, new) = (leaders[nth], leaders[tied]);
            leaders
                .iter_mut()
                .filter(|own| **own == old)
                .for_each(|own| *own = new);
        }
    }
    let range = |site: usize| match sites.get(site) {
        Some(site) => (site.range.0.max(0), site.range.1.min(1 << 40)),
        None => (1, signature.calls.end as i128 - 1),
    };
    let is_sized = |&site: &usize| match sites.get(site) {
        Some(site) => {
            (site.is_list() && !site.kind.is(Collection::Option) || site.is_size)
                && site.range.0 < site.range.1
        }
        None => signature.is_class,
    };
    let mut open = Vec::from_iter(
        (0..=calls)
            .filter(is_sized)
            .filter(|&site| leaders[site] == site),
    );
    draw.shuffle(&mut open);
    let mut chosen = vec![1; calls + 1];
    for (nth, &leader) in open.iter().enumerate() {
        let standing = if nth == 0 {
            Standing::Edge
        } else {
            Standing::Other
        };
        let sizing = Sizing::of(fill, standing, Style::drawn(draw));
        let [lo, hi] = [range(leader).0, range(leader).1].map(Int::from);
        let most = sizing.afford(&lo, sizing.wish(draw, &lo, &hi), |size, level| {
            chosen[leader] = size.to_length();
            open[nth + 1..]
                .iter()
                .for_each(|&later| chosen[later] = level.to_length().max(1));
            let length = |site: usize| {
                (chosen[leaders[site]] as i128)
                    .min(range(site).1)
                    .max(range(site).0) as usize
            };
            cost(signature, &length) <= budget
        });
        chosen[leader] = sizing.choose(draw, &lo, most).to_length();
    }
    leaders.iter().map(|&leader| chosen[leader]).collect()
}

fn cost(signature: &Signature, length: &dyn Fn(usize) -> usize) -> usize {
    fn of_site(signature: &Signature, nth: usize, length: &dyn Fn(usize) -> usize) -> usize {
        let site = &signature.sites[nth];
        let parts = site
            .parts
            .iter()
            .map(|&part| of_site(signature, part, length));
        match parts.fold(0, usize::saturating_add) {
            // A tree's depths are not written.
            _ if site.kind.is(Collection::Tree) => length(nth).saturating_mul(2),
            item if site.is_list() => item.saturating_mul(length(nth)).max(1),
            // Whatever it counts costs a program something.
            _ if site.is_size => 1 + length(nth) / 4,
            parts => parts.max(1),
        }
    }
    let mut functions = signature.functions.iter().map(|function| {
        let sites = function
            .variables
            .iter()
            .map(|&variable| signature.sites.variables[variable].site);
        sites
            .map(|site| of_site(signature, site, length))
            .fold(0, usize::saturating_add)
    });
    let (first, method) = (functions.next().unwrap_or(0), functions.max());
    first.saturating_add(method.map_or(0, |own| {
        own.saturating_add(1)
            .saturating_mul(length(signature.sites.all.len()))
    }))
}
