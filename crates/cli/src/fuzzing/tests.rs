//! The fuzz targets' checks, briefly, on their seeds and on damaged copies of those.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[test]
fn every_target_passes_its_seeds_and_their_mutations() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz");
    let library = banrye_engine::library::FuzzTarget::new(banrye_problems::all());
    for super::Target {
        name: target, kind, ..
    } in &*super::TARGETS
    {
        let run = |data: &[u8]| match kind {
            super::Kind::Bytes { .. } => super::run(target, data),
            super::Kind::Game(builtin) => builtin.games().check(data).unwrap(),
            super::Kind::Cases(_) => library.run(data),
        };
        assert!(fuzz.join(format!("fuzz_targets/{target}.rs")).is_file());
        let seeds = std::fs::read_dir(fuzz.join("seeds").join(target)).unwrap();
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
            run(&seed);
            for _ in 0..mutations {
                let mut data = seed.clone();
                for _ in 0..random.random_range(1..4) {
                    let at = random.random_range(0..data.len());
                    let from = random.random_range(0..seed.len());
                    match random.random_range(0..3) {
                        0 => data[at] = random.random(),
                        1 => data[at] = seed[from],
                        _ => data.insert(at, seed[from]),
                    }
                }
                run(&data);
            }
        }
    }
}
