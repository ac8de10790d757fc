//! How large each integer may be before a function takes too long over it.
//!
//! With no limits to go by, `n` may be a count of steps, and one such case would spend the whole search.

use std::time::Duration;

use banrye_oracle::Ending;

use crate::error::{Error, Result};
use crate::exec::Solution;
use crate::model::SignatureModel;

const RUNGS: [i128; 15] = [
    0,
    2,
    8,
    16,
    24,
    64,
    200,
    1000,
    10_000,
    100_000,
    1 << 20,
    1 << 31,
    1 << 40,
    1 << 62,
    1 << 99,
];
const SLOW: Duration = Duration::from_millis(25);
const PATIENCE: Duration = Duration::from_millis(150);
/// A function's first call may have tables to build.
const FIRST_PATIENCE: Duration = Duration::from_secs(3);

/// The rules that keep the slow inputs out.
pub fn limits(model: &SignatureModel, solutions: &[Solution]) -> Result<Vec<String>> {
    let mut rules = Vec::new();
    for (name, case_with) in model.signature.integers() {
        for sign in [1, -1] {
            let mut fine = None;
            for (nth, rung) in RUNGS.into_iter().enumerate().skip(usize::from(sign < 0)) {
                let Some(case) = model.if_legal(case_with(sign * rung))? else {
                    continue;
                };
                // A port that hangs on small numbers is at fault.
                let mut probed = solutions.iter().take(if nth < 3 { 1 } else { 2 });
                if probed.try_fold(true, |are_quick, own| {
                    Ok::<_, Error>(are_quick && !is_slow(own, &case)?)
                })? {
                    fine = Some(rung);
                    continue;
                }
                rules.extend(match (fine, sign) {
                    (Some(rung), 1) => Some(format!("{name} <= {rung}")),
                    (Some(rung), _) => Some(format!("{name} >= {}", -rung)),
                    (None, 1) => (rung == 0).then(|| format!("{name} != 0")),
                    (None, _) => Some(format!("{name} >= 0")),
                });
                if rung > 0 {
                    break;
                }
            }
        }
    }
    Ok(rules)
}

/// In two runs, since one may be slow for a busy machine.
fn is_slow(solution: &Solution, case: &str) -> Result<bool> {
    for _ in 0..2 {
        let start = solution.quickest();
        let run = solution.quick(
            case,
            start.map_or(FIRST_PATIENCE, |start| 2 * start + PATIENCE),
        )?;
        if !matches!(
            run.ending,
            Ending::TimedOut | Ending::OutOfMemory | Ending::Flooded
        ) && start.is_none_or(|start| run.elapsed < 2 * start + SLOW)
        {
            return Ok(false);
        }
    }
    Ok(true)
}
