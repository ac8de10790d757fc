//! Where a solver's states first part from the reference's.

use crate::host::terminal::inert;

/// How much of a long line stands on either side of the difference.
const CONTEXT: usize = 30;

/// The states count from 0, and the lines of one from 1.
pub fn first_difference(own: &[String], right: &[String]) -> String {
    let step = own.iter().zip(right).take_while(|(a, b)| a == b).count();
    let (own, right) = match (own.get(step), right.get(step)) {
        (Some(own), Some(right)) => (own, right),
        (None, None) => return format!("the states differ, though the first {step} print alike"),
        (None, _) => {
            return format!("step {step}: the solver has ended, and the reference goes on");
        }
        (_, None) => {
            return format!("step {step}: the reference has ended, and the solver goes on");
        }
    };
    let same = own.chars().zip(right.chars()).take_while(|(a, b)| a == b);
    let before: String = same.map(|(shared, _)| shared).collect();
    let (line, column) = before
        .split('\n')
        .enumerate()
        .last()
        .map_or((0, 0), |(line, text)| (line, text.chars().count()));
    let [own_part, right_part] = [own, right].map(|state| {
        let text = state.lines().nth(line).unwrap_or_default();
        let start = column.saturating_sub(CONTEXT);
        let part = String::from_iter(text.chars().skip(start).take(2 * CONTEXT));
        let dots = |is_cut| if is_cut { "..." } else { "" };
        inert(
            &[
                dots(start > 0),
                &part,
                dots(text.chars().count() > start + 2 * CONTEXT),
            ]
            .concat(),
        )
    });
    let has_lines = own.contains('\n') || right.contains('\n');
    let line = if has_lines {
        format!(", line {}", line + 1)
    } else {
        String::new()
    };
    format!("step {step}{line}: the solver has `{own_part}`, the reference `{right_part}`")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_step_and_the_line_are_named() {
        let long = |end: &str| "1 ".repeat(50) + end;
        for (own, right, said) in [
            (
                &["a", "b"][..],
                &["a", "c"][..],
                "step 1: the solver has `b`, the reference `c`",
            ),
            (
                &["1\n2\n3"],
                &["1\n4\n3"],
                "step 0, line 2: the solver has `2`, the reference `4`",
            ),
            (&["a"], &["a", "b"], "step 1: the solver has ended"),
            (
                &[&long("7")],
                &[&long("8")],
                "1 1 7`, the reference `...1 1",
            ),
        ] {
            let [own, right] =
                [own, right].map(|states| Vec::from_iter(states.iter().map(ToString::to_string)));
            let difference = super::first_difference(&own, &right);
            assert!(difference.contains(said), "{difference}");
        }
    }
}
