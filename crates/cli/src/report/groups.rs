//! Which inputs break which programs of a class.

use std::collections::BTreeSet;

use itertools::Itertools;

/// What reports call an input.
pub fn id_of(input: &str) -> String {
    format!(
        "{:012x}",
        xxhash_rust::xxh3::xxh3_64(input.as_bytes()) >> 16
    )
}

/// A few inputs, of which one breaks each program that any does. Finding the fewest is set cover, so
/// this takes the input that catches most, again and again, and then drops those that have become needless.
pub fn covering<'a>(
    inputs: impl Iterator<Item = &'a str>,
    programs: &[&BTreeSet<String>],
) -> Vec<String> {
    let ids = inputs
        .sorted_by_key(|input| (input.len(), *input))
        .map(id_of)
        .collect_vec();
    let (mut free, mut chosen) = (programs.to_vec(), Vec::<String>::new());
    let catch = |id: &String, free: &[&BTreeSet<String>]| {
        free.iter().filter(|own| own.contains(id)).count()
    };
    while let Some(best) = ids
        .iter()
        .rev()
        .max_by_key(|id| catch(id, &free))
        .filter(|id| catch(id, &free) > 0)
    {
        free.retain(|own| !own.contains(best));
        chosen.push(best.clone());
    }
    for id in chosen.clone() {
        let has_another = |own: &&BTreeSet<String>| {
            chosen
                .iter()
                .any(|other| *other != id && own.contains(other))
        };
        if programs
            .iter()
            .filter(|own| own.contains(&id))
            .all(has_another)
        {
            chosen.retain(|other| *other != id);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_that_later_ones_make_needless_is_dropped() {
        let programs = ["ab", "ab", "ac", "ac", "b", "c", ""]
            .map(|own| own.matches(|_| true).map(id_of).collect());
        let cover = covering(["a", "b", "c"].into_iter(), &programs.each_ref());
        assert_eq!(cover, [id_of("b"), id_of("c")]);
    }
}
