//! The solver: one pass.

pub fn solve(input: &str) -> usize {
    let (mut longest, mut run, mut previous) = (0, 0, i64::MIN);
    for word in input.split_whitespace().skip(1) {
        let number: i64 = word.parse().unwrap();
        run = if number > previous { run + 1 } else { 1 };
        (longest, previous) = (longest.max(run), number);
    }
    longest
}
