//! What a fuzzer needs of the bytes' meaning.

use arbitrary::Unstructured;
use banrye_reference as reference;

use crate::Problem;
use crate::mutate::keep_affordable;
use crate::outline::{HEADER_BYTES, Outline, noise};

fn bytes(seed: u16, length: usize) -> Vec<u8> {
    Vec::from_iter((0..length).map(|at| noise(seed.into(), at / 256, at % 256)[0] as u8))
}

fn rows(problem: Problem, data: &[u8]) -> Vec<Vec<String>> {
    let text = problem.text(data).replace('\r', "\n");
    let lines = text.lines().filter(|line| !line.is_empty());
    let rows = lines.map(|line| line.split(' ').map(String::from).collect());
    rows.skip(1 + usize::from(problem == Problem::Tower))
        .collect()
}

#[test]
fn any_bytes_are_a_legal_input_on_which_all_agree() {
    for (problem, seed) in Problem::ALL
        .into_iter()
        .flat_map(|problem| (0..3000).map(move |seed| (problem, seed)))
    {
        let size = usize::from(seed % 90);
        let mut data = bytes(seed, size);
        let length = problem.mutate(&mut data, size, size, seed.into(), |_, size, _| size);
        let (data, text) = (&data[..length], problem.text(&data[..length]));
        let refusal = match problem {
            Problem::Tower => reference::tower::parse(&text).err(),
            Problem::Discs => reference::discs::parse(&text).err(),
            Problem::Blocks => reference::blocks::parse(&text).err(),
        };
        assert_eq!((refusal, problem.check(data)), (None, Ok(())), "{text}");
    }
}

#[test]
fn a_byte_of_an_edit_changes_a_few_numbers() {
    for problem in Problem::ALL {
        let mut changed = Vec::new();
        for seed in 0..300 {
            let mut data = [&[40, 40, 9, 0], &bytes(seed, 27)[..]].concat();
            let before = rows(problem, &data).concat();
            data[HEADER_BYTES + usize::from(seed % 20)] ^= 1 << (seed % 3);
            let after = rows(problem, &data).concat();
            assert_eq!(before.len(), after.len());
            changed.push(before.iter().zip(&after).filter(|(a, b)| a != b).count());
        }
        assert!(changed.iter().all(|&count| count <= 8), "{changed:?}");
        assert!(changed.iter().filter(|&&count| count > 0).count() > 150);
    }
}

#[test]
fn a_board_that_grows_keeps_its_numbers() {
    for problem in Problem::ALL {
        let of_size = |size| rows(problem, &[size, size, 0, 0, 0, 0, 6, 6, 0, 0, 9]);
        let (small, large) = (of_size(20), of_size(24));
        assert!(large[0].len() > small[0].len());
        assert!((0..10).all(|row| large[row].starts_with(&small[row])));
        assert_ne!(small[0], small[2]);
    }
}

#[test]
fn edits_can_write_any_full_board() {
    let wanted = |at: usize, most: u16| noise(7, at / 50, at % 50)[0] % most;
    let mut data = vec![63, 63, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut blocks = data.clone();
    for at in 0..2500 {
        let [low, high] = wanted(at, 1000).to_le_bytes();
        data.extend([0, (at / 50) as u8, (at % 50) as u8, low, high]);
    }
    let numbers = (0..2500).map(|at| (wanted(at, 1000) + 1).to_string());
    assert_eq!(
        rows(Problem::Discs, &data)[..50].concat(),
        Vec::from_iter(numbers)
    );
    assert!(data.len() <= 16384, "the -max_len of scripts/fuzz");

    blocks
        .extend((0..400).flat_map(|at| [wanted(at, 7) as u8, (at / 20) as u8, (at % 20) as u8, 0]));
    let numbers = (0..400).map(|at| (wanted(at, 7) as i16 - 1).to_string());
    assert_eq!(
        rows(Problem::Blocks, &blocks).concat(),
        Vec::from_iter(numbers)
    );
}

#[test]
fn a_largest_game_is_mostly_cut_down_but_not_always() {
    for problem in Problem::ALL {
        let outline = |data: &[u8]| Outline::read(&mut Unstructured::new(data));
        let largest = [63, 63, 63, 1];
        let mutants = Vec::from_iter((0..200_000).map(|seed| {
            let mut data = largest;
            keep_affordable(&mut data, seed, |outline| problem.cost(outline));
            outline(&data)
        }));
        let count = |holds: &dyn Fn(&Outline) -> bool| {
            mutants.iter().filter(|mutant| holds(mutant)).count()
        };
        assert!(count(&|&mutant| mutant == outline(&largest)) > 20);
        assert!(count(&|mutant| mutant.sizes == [63, 63]) > 2000);
        let total: usize = mutants.iter().map(|&mutant| problem.cost(mutant)).sum();
        assert!(total / mutants.len() < problem.cost(outline(&largest)) / 100);
    }
}
