//! The fuzz targets' checks, briefly, on their seeds and on damaged copies of those.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[test]
fn every_target_passes_its_seeds_and_their_mutations() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
    for target in banrye::fuzzing::targets() {
        assert!(fuzz.join(format!("fuzz_targets/{target}.rs")).is_file());
        let seeds = std::fs::read_dir(fuzz.join("seeds").join(&target)).unwrap();
        let mut seeds: Vec<_> = seeds
            .map(|seed| std::fs::read(seed.unwrap().path()).unwrap())
            .collect();
        seeds.sort();
        assert!(seeds.len() >= 3, "{target}");
        let mutations = match target.split('_').next() {
            Some("parse" | "post" | "choice" | "string") => 600,
            _ => 4,
        };
        for seed in seeds {
            banrye::fuzzing::run(&target, &seed);
            for _ in 0..mutations {
                let mut data = seed.clone();
                for _ in 0..random.random_range(1..4) {
                    let (at, from) = (
                        random.random_range(0..data.len()),
                        random.random_range(0..seed.len()),
                    );
                    match random.random_range(0..3) {
                        0 => data[at] = random.random(),
                        1 => data[at] = seed[from],
                        _ => data.insert(at, seed[from]),
                    }
                }
                banrye::fuzzing::run(&target, &data);
            }
        }
    }
}
