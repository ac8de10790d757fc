//! Floats between their text and their choice.

use banrye_choices::Value;

use crate::limits;
use crate::number::Ratio;
use crate::number::decimal::{FloatRange, Notation, Spelling};

/// The most decimals beyond the required ones that a changed float gets.
const EXTRA_DECIMALS: usize = 40;

/// The shortest spelling of `value`, or of the plainest number of the range if it lies outside.
pub fn respell(range: &FloatRange, value: &Ratio) -> Option<(String, Ratio)> {
    let (least, most) = range.decimals.unwrap_or((0, usize::MAX));
    let scientific = range.notation == Notation::Scientific;
    let is_inside = range.contains(value);
    let value = match is_inside {
        true => value,
        false if value.compare(&range.lo).is_lt() => &range.lo,
        false => &range.hi,
    };
    let mut nearest = None;
    for decimals in least..=most.min(least + EXTRA_DECIMALS).min(limits::DIGITS) {
        let Some((text, spelt)) = range.spell(value, decimals, scientific) else {
            continue;
        };
        if !is_inside || spelt.compare(value).is_eq() {
            // A large number without a point would pass for an integer, and those weigh more.
            let is_bare = decimals == 0 && most > 0 && !scientific && text.len() > 1;
            return Some((if is_bare { text + ".0" } else { text }, spelt));
        }
        nearest = Some((text, spelt));
    }
    nearest
}

/// A float as it is written.
pub fn decimal(text: &[u8]) -> Option<Value> {
    let (digits, unit) = Spelling::scan(text, true)?.digits_and_unit();
    Some(Value::Decimal(digits, unit))
}
