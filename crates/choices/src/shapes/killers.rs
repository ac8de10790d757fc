//! Values that are known to defeat a standard library.

use crate::{Draw, Int};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Killer {
    /// Keys that share a bucket of libstdc++'s `unordered_map` and `unordered_set`.
    Buckets,
    /// Keys that fill the slots in which CPython's `dict` looks for another.
    Probes,
    /// Integers that a `double` cannot hold, or whose root or logarithm it gets wrong.
    Precision,
}

/// The bucket counts that libstdc++ grows through, from GCC 9 on. It hashes an integer to itself.
const BUCKETS: [usize; 11] = [
    257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061,
];

impl Killer {
    pub const ALL: [Killer; 3] = [Killer::Buckets, Killer::Probes, Killer::Precision];

    /// `count` values in `lo..=hi`. `None` if that has no room for them.
    pub(super) fn values(
        self,
        draw: &mut Draw,
        (lo, hi): (&Int, &Int),
        count: usize,
    ) -> Option<Vec<Int>> {
        let (least, most) = (lo.to_i64().max(0) as u64, hi.to_i64().max(0) as u64);
        let values = match self {
            Killer::Buckets => sharing_a_bucket(least, most, count)?,
            Killer::Probes => filling_the_probes(least, most, count)?,
            Killer::Precision if most <= 100 => return None,
            Killer::Precision => (0..count).map(|_| imprecise(draw, most)).collect(),
        };
        let signed = |value: u64| Int::Small(value.min(i64::MAX as u64) as i64);
        Some(values.into_iter().map(signed).collect())
    }
}

/// Multiples of the largest bucket count that they can make a table grow to.
fn sharing_a_bucket(least: u64, most: u64, count: usize) -> Option<Vec<u64>> {
    BUCKETS.windows(2).rev().find_map(|counts| {
        let buckets = counts[1] as u64;
        let multiples = (least.div_ceil(buckets)..=most / buckets).take(counts[1].min(count));
        let keys = multiples.map(|factor| factor * buckets);
        (keys.clone().count() > counts[0]).then(|| keys.cycle().take(count).collect())
    })
}

/// A key for each slot on one key's way through the table, and then that key again and again.
/// The way is that of `Objects/dictobject.c`, whose tables are at most two thirds full.
fn filling_the_probes(least: u64, most: u64, count: usize) -> Option<Vec<u64>> {
    let room = (3 * count as u64 / 2).min(most.checked_sub(least)? / 2);
    let slots = 1 << room.checked_ilog2().filter(|&bits| bits >= 6)?;
    let in_slot = |slot: u64| least + (slot.wrapping_sub(least) & (slots - 1));
    let wanted = in_slot(0) + slots;
    let way = std::iter::successors(Some((0u64, wanted)), |&(slot, perturbation)| {
        let perturbation = perturbation >> 5;
        Some(((5 * slot + perturbation + 1) & (slots - 1), perturbation))
    });
    let fillers = way.take(slots as usize / 2).map(|(slot, _)| in_slot(slot));
    let values = fillers.chain(std::iter::repeat(wanted));
    Some(values.take(count).collect())
}

/// A power or a triangular number, mostly a large one, or one next to it.
fn imprecise(draw: &mut Draw, most: u64) -> u64 {
    let ceiling = (most >> draw.pick(&[0, 0, 0, 1, 3, 8])).max(8);
    let exact = match draw.int(0, 5) {
        0 | 1 => (ceiling.isqrt() - draw.up_to(2)).pow(2),
        2 => ((ceiling as f64).cbrt() as u64 - draw.up_to(2)).saturating_pow(3),
        3 => {
            let side = ceiling.isqrt() - draw.up_to(2);
            side * (side + 1) / 2
        }
        _ => {
            let base: u64 = draw.pick(&[2, 2, 2, 10, 10, 3, 5, 7]);
            base.pow(ceiling.ilog(base))
        }
    };
    exact.saturating_add_signed(draw.pick(&[-1, -1, 0, 1]))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn keys_are_many_enough_to_grow_the_table_whose_bucket_they_share() {
        let values = sharing_a_bucket(1, 1_000_000_000, 200_000).unwrap();
        assert_eq!(values.len(), 200_000);
        assert!(values.iter().all(|key| key % 42_043 == 0 && *key > 0));
        assert!((20_754..=42_043).contains(&BTreeSet::from_iter(values).len()));
        assert!(sharing_a_bucket(1, 1000, 200_000).is_none());
    }

    #[test]
    fn the_repeated_key_comes_after_half_a_table_of_others() {
        let values = filling_the_probes(1, 1_000_000_000, 200_000).unwrap();
        let slots = BTreeSet::from_iter(values[..1 << 17].iter().map(|key| key % (1 << 18)));
        assert!(slots.len() > (1 << 17) - 10 && slots.contains(&(values[199_999] % (1 << 18))));
        assert!(filling_the_probes(1, 100, 200_000).is_none());
    }
}
