//! How often a pattern occurs in a text, overlaps included.

use crate::Example;

pub const EXAMPLE: Example = Example {
    name: "matches",
    format: r#"REGEX("[a-z]{1,100000}") NEWLINE REGEX("[a-z]{1,100000}") NEWLINE"#,
    solve,
    naive,
    bugs: &["no-overlap", "one-fallback", "restart-on-mismatch"],
};

fn text_and_pattern(input: &str) -> (&[u8], &[u8]) {
    let (text, pattern) = input.trim_end().split_once('\n').unwrap();
    (text.as_bytes(), pattern.as_bytes())
}

/// Knuth, Morris and Pratt's algorithm.
fn solve(input: &str, bug: &str) -> String {
    let (text, pattern) = text_and_pattern(input);
    let advance = |borders: &[usize], mut length: usize, letter: u8| {
        while length > 0 && pattern[length] != letter {
            length = if bug == "restart-on-mismatch" {
                0
            } else {
                borders[length - 1]
            };
            if bug == "one-fallback" {
                break;
            }
        }
        length + usize::from(pattern[length] == letter)
    };
    let mut borders = vec![0];
    for &letter in &pattern[1..] {
        borders.push(advance(&borders, borders[borders.len() - 1], letter));
    }
    let (mut count, mut length) = (0, 0);
    for &letter in text {
        length = advance(&borders, length, letter);
        if length == pattern.len() {
            count += 1;
            length = if bug == "no-overlap" {
                0
            } else {
                borders[length - 1]
            };
        }
    }
    count.to_string()
}

fn naive(input: &str) -> String {
    let (text, pattern) = text_and_pattern(input);
    text.windows(pattern.len())
        .filter(|&window| window == pattern)
        .count()
        .to_string()
}
