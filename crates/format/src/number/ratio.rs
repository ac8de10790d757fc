//! Exact fractions, which stand for the language's floats.

use std::cmp::Ordering;

use num_integer::Integer;

use super::Int;

/// A fraction with a positive denominator. It is not kept in lowest terms: reading a decimal
/// would spend most of its time on that.
#[derive(Clone, Debug)]
pub struct Ratio {
    pub numerator: Int,
    pub denominator: Int,
}

impl Ratio {
    /// The denominator must not be zero.
    pub fn new(numerator: Int, denominator: Int) -> Ratio {
        if denominator.is_negative() {
            return Ratio::new(-&numerator, -&denominator);
        }
        Ratio {
            numerator,
            denominator,
        }
    }

    /// `mantissa` times ten to the power `exponent`.
    pub fn decimal(mantissa: Int, exponent: i64) -> Ratio {
        let power = Int::power_of_ten(exponent.unsigned_abs() as usize);
        if exponent < 0 {
            Ratio::new(mantissa, power)
        } else {
            (&mantissa * &power).into()
        }
    }

    pub fn bits(&self) -> u64 {
        self.numerator.bits().max(self.denominator.bits())
    }

    pub fn negated(&self) -> Ratio {
        Ratio::new(-&self.numerator, self.denominator.clone())
    }

    pub fn plus(&self, other: &Ratio) -> Ratio {
        // Sums of decimals keep the longer denominator instead of growing without end.
        for (fine, coarse) in [(self, other), (other, self)] {
            if (&fine.denominator % &coarse.denominator).is_zero() {
                let scaled = &coarse.numerator * &(&fine.denominator / &coarse.denominator);
                return Ratio::new(&fine.numerator + &scaled, fine.denominator.clone());
            }
        }
        let left = &self.numerator * &other.denominator;
        let right = &other.numerator * &self.denominator;
        Ratio::new(&left + &right, &self.denominator * &other.denominator).reduced_if_small()
    }

    pub fn times(&self, other: &Ratio) -> Ratio {
        let numerator = &self.numerator * &other.numerator;
        Ratio::new(numerator, &self.denominator * &other.denominator).reduced_if_small()
    }

    fn reduced_if_small(self) -> Ratio {
        match (self.numerator.abs().to_u64(), self.denominator.to_u64()) {
            (Some(top), Some(bottom)) => {
                let common = Int::from(top.gcd(&bottom));
                Ratio::new(&self.numerator / &common, &self.denominator / &common)
            }
            _ => self,
        }
    }

    /// The largest integer not above `self * scale`.
    pub fn floor_times(&self, scale: &Int) -> Int {
        (&self.numerator * scale).div_floor(&self.denominator)
    }

    /// The smallest integer not below `self * scale`.
    pub fn ceil_times(&self, scale: &Int) -> Int {
        -&self.negated().floor_times(scale)
    }

    pub fn compare(&self, other: &Ratio) -> Ordering {
        use Int::Small;
        match [self, other].map(|ratio| (&ratio.numerator, &ratio.denominator)) {
            [(Small(a), Small(b)), (Small(c), Small(d))] => {
                (i128::from(*a) * i128::from(*d)).cmp(&(i128::from(*c) * i128::from(*b)))
            }
            [(a, b), (c, d)] => (a * d).cmp(&(c * b)),
        }
    }
}

impl From<Int> for Ratio {
    fn from(value: Int) -> Ratio {
        Ratio::new(value, Int::ONE)
    }
}
