//! The reference: tries every start. It shares no code with the solver, and so no bug.

pub fn solve(input: &str) -> usize {
    let words = input.split_whitespace().skip(1);
    let numbers: Vec<i64> = words.map(|word| word.parse().unwrap()).collect();
    let length_from = |start: usize| {
        let pairs = numbers[start..].windows(2);
        1 + pairs.take_while(|pair| pair[0] < pair[1]).count()
    };
    (0..numbers.len()).map(length_from).max().unwrap()
}
