//! An array under two kinds of query: `1 i x` sets a number, and `2 l r` asks for a sum.

use crate::{Example, numbers};

pub const EXAMPLE: Example = Example {
    name: "ranges",
    format: "INT(1,100000,n) SPACE INT(1,100000,q) NEWLINE
        REP(n,SPACE) INT(0,10^9) END NEWLINE
        REP(q) INT(1,2,kind) SPACE INT(1,n,i) SPACE
            IF(kind==1) INT(0,10^9) ELSE INT(i,n) END NEWLINE
        END",
    solve,
    naive,
    bugs: &["narrow-sum", "stale-value", "last-node", "zero-skipped"],
};

/// A Fenwick tree.
fn solve(input: &str, bug: &str) -> String {
    let mut next = numbers(input);
    let (n, queries) = (next() as usize, next());
    let (mut values, mut tree, mut output) = (vec![0; n + 1], vec![0; n + 1], String::new());
    let end = if bug == "last-node" && n > 2 {
        n - 1
    } else {
        n
    };
    let add = |tree: &mut [i64], mut at: usize, change: i64| {
        while at <= end {
            tree[at] += change;
            at += at & at.wrapping_neg();
        }
    };
    let prefix = |tree: &[i64], at: usize| {
        let nodes = std::iter::successors(Some(at), |&at| (at > 0).then(|| at & (at - 1)));
        nodes.map(|at| tree[at]).sum::<i64>()
    };
    for (at, value) in values.iter_mut().enumerate().skip(1) {
        *value = next();
        add(&mut tree, at, *value);
    }
    for _ in 0..queries {
        match (next(), next() as usize, next()) {
            (1, _, 0) if bug == "zero-skipped" => {}
            (1, at, value) => {
                add(&mut tree, at, value - values[at]);
                if bug != "stale-value" {
                    values[at] = value;
                }
            }
            (_, first, last) => {
                let sum = prefix(&tree, last as usize) - prefix(&tree, first - 1);
                output += &format!(
                    "{}\n",
                    if bug == "narrow-sum" {
                        (sum as i32).into()
                    } else {
                        sum
                    }
                );
            }
        }
    }
    output
}

fn naive(input: &str) -> String {
    let mut next = numbers(input);
    let (n, queries) = (next(), next());
    let (mut values, mut output) = (Vec::from_iter((0..n).map(|_| next())), String::new());
    for _ in 0..queries {
        match (next(), next() as usize - 1, next()) {
            (1, at, value) => values[at] = value,
            (_, first, last) => {
                output += &format!("{}\n", values[first..last as usize].iter().sum::<i64>())
            }
        }
    }
    output
}
