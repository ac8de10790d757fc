//! The numbers on which two languages' arithmetic parts.

use banrye_choices::Draw;
use banrye_choices::style::{Habit, Style};

use crate::data::Data;
use crate::rules::Range;

/// Where a machine word or a double runs out, or a square does.
pub fn boundary(draw: &mut Draw) -> i128 {
    let sign = if draw.chance(25) { -1 } else { 1 };
    sign << draw.pick(&[7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 62, 63, 64])
}

/// Halves and tenths come often, since rounding decides them.
pub fn float(draw: &mut Draw, style: Style, (lo, hi): Range, reach: i128) -> f64 {
    const ODD: [f64; 10] = [
        -0.0,
        1e-7,
        1e16,
        -1e16,
        1e300,
        f64::MIN_POSITIVE,
        f64::MAX,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    if reach == i128::MAX && draw.chance(10) {
        return draw.pick(&ODD);
    }
    let (origin, reach) = (0.clamp(lo, hi), reach.min(1 << 40));
    let whole = style
        .value(
            draw,
            &origin.saturating_sub(reach).max(lo).into(),
            &origin.saturating_add(reach).min(hi).into(),
            None,
        )
        .to_i128();
    let parts = [1, 2, 2, 4, 10, 100, 1000, 100_000][style.habit(Habit::Decimals, 8)];
    // One division, so that a tenth is the double that is nearest to it.
    (whole as f64 * parts as f64 + draw.int(0, parts - 1) as f64) / parts as f64
}

/// An end of the widest range is no limit to a float.
pub fn float_within(mut value: f64, (lo, hi): Range, is_single: bool) -> Data {
    if lo > i128::MIN {
        value = value.max(lo as f64);
    }
    if hi < i128::MAX {
        value = value.min(hi as f64);
    }
    Data::Float(if is_single {
        f64::from(value as f32)
    } else {
        value
    })
}
