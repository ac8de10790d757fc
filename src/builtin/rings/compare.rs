//! Solver against reference on every test of an input.

use banrye_steps::rings::compare;

use super::{Kind, Rings};

pub fn steps(rings: &Rings, case: &str) -> Result<String, String> {
    let tuned = (rings.parse)(case).map_err(|error| format!("the solver refuses it: {error}"))?;
    let plain =
        (rings.reference_parse)(case).map_err(|why| format!("the reference refuses it: {why}"))?;
    if tuned.len() != plain.len() {
        return Err("the parsers count the tests differently".into());
    }
    let mut answer = String::new();
    for (index, (tuned, plain)) in tuned.iter().zip(plain).enumerate() {
        let sum =
            compare(tuned, plain, rings.reference_step).map_err(|difference| match rings.kind {
                Kind::Tower => format!("test {}, {difference}", index + 1),
                Kind::Discs => difference,
            })?;
        answer += &rings.answer_line(index + 1, sum);
    }
    Ok(answer)
}
