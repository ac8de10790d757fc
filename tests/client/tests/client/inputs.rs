//! The strategy, the `arbitrary` input and the fuzz target.

use std::collections::HashSet;

use banrye::FuzzTarget;
use banrye_client::{paths, ranges};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};

use crate::panic_of;

/// By other means than the format.
fn is_a_graph(input: &str) -> bool {
    let row =
        |line: &str| Vec::from_iter(line.split(' ').map(|word| word.parse::<usize>().unwrap()));
    let rows = Vec::from_iter(input.lines().map(row));
    let is_edge = |edge: &Vec<usize>| matches!(edge[..], [a, b, 1..=1_000_000] if [a, b].iter().all(|end| (1..=rows[0][0]).contains(end)));
    input.ends_with('\n')
        && rows[0].len() == 2
        && rows.len() == 1 + rows[0][1]
        && rows[1..].iter().all(is_edge)
}

#[test]
fn the_strategy_stays_legal_as_it_shrinks_to_the_smallest() {
    let (example, mut runner) = (paths::EXAMPLE, TestRunner::deterministic());
    let result = runner.run(&example.problem("").strategy(), |input| {
        assert!(is_a_graph(&input));
        prop_assert_eq!((example.solve)(&input, "one-way"), (example.naive)(&input));
        Ok(())
    });
    assert!(
        matches!(&result, Err(TestError::Fail(_, input)) if input == "2 1\n2 1 1\n"),
        "{result:?}"
    );
    let mut tree = example
        .problem("")
        .strategy()
        .new_tree(&mut runner)
        .unwrap();
    let first = tree.current();
    assert!(!tree.complicate() && tree.simplify());
    while tree.complicate() {}
    assert_eq!(tree.current(), first);
}

#[test]
fn any_bytes_are_a_legal_arbitrary_input() {
    let problem = paths::EXAMPLE.problem("");
    let inputs = HashSet::<String>::from_iter((0..500usize).map(|length| {
        let bytes = Vec::from_iter((0..length).map(|at| (at * at * 37 + length * 11) as u8));
        problem
            .arbitrary(&mut arbitrary::Unstructured::new(&bytes))
            .unwrap()
    }));
    assert!(inputs.len() > 250 && inputs.iter().all(|input| is_a_graph(input)));
}

/// Each mutant of the one before, with a mutator of bytes that does its worst.
fn mutants(target: &FuzzTarget) -> impl Iterator<Item = String> {
    let (mut data, mut size) = ([0; 300], 0);
    (0..5000).map(move |seed| {
        size = target.mutate(&mut data, size, 300, seed, |bytes, size, _| {
            bytes[0] = bytes[0].wrapping_mul(77);
            size
        });
        String::from_utf8(data[..size].to_vec()).unwrap()
    })
}

#[test]
fn the_mutator_gives_legal_inputs_of_which_the_target_refuses_the_wrong() {
    let right = FuzzTarget::new([paths::EXAMPLE.problem("")]);
    let inputs = HashSet::<String>::from_iter(mutants(&right).skip_while(String::is_empty));
    assert!(inputs.len() > 2000 && inputs.iter().all(|input| is_a_graph(input)));
    inputs.iter().for_each(|input| right.run(input.as_bytes()));
    let wrong = FuzzTarget::new([ranges::EXAMPLE.problem("stale-value")]);
    let message = panic_of(|| mutants(&wrong).for_each(|input| wrong.run(input.as_bytes())));
    assert!(message.contains("the solver answers") && message.contains("ranges input:"));
}

#[test]
fn the_target_holds_python_to_the_reference() {
    let target = FuzzTarget::new([crate::sums()
        .solver(crate::sum)
        .python_code("input(); print(input().split()[0])")]);
    target.run(b"2\n5 0\n");
    assert!(panic_of(|| target.run(b"2\n5 1\n")).contains("Python answers `5`, the reference `6`"));
}
