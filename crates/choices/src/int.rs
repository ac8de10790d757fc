//! Integers of any size that cost no allocation while they fit 64 bits.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use serde::{Deserialize, Serialize};

/// `Big` never holds a value that fits `Small`, so derived equality and hashing are right.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Int {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Int {
    pub const ZERO: Int = Int::Small(0);
    pub const ONE: Int = Int::Small(1);

    /// The value of a run of ASCII digits.
    #[inline]
    pub fn from_digits(digits: &[u8]) -> Int {
        if digits.len() <= 19 {
            let value = digits
                .iter()
                .fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
            return value.into();
        }
        BigInt::parse_bytes(digits, 10).unwrap_or_default().into()
    }

    pub fn power_of_ten(exponent: usize) -> Int {
        Int::Small(10).pow(exponent as u32)
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match self {
            Int::Small(value) => Cow::Owned((*value).into()),
            Int::Big(value) => Cow::Borrowed(value),
        }
    }

    /// The rare case of an operator, which is kept out of line so that the common one is inlined.
    #[cold]
    fn in_full<T>(&self, other: &Int, operate: fn(&BigInt, &BigInt) -> T) -> T {
        operate(&self.big(), &other.big())
    }

    /// As far as it fits.
    pub fn to_i128(&self) -> i128 {
        match self {
            Int::Small(value) => (*value).into(),
            Int::Big(value) => value.to_i128().unwrap_or(if self.is_negative() {
                i128::MIN
            } else {
                i128::MAX
            }),
        }
    }

    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self {
            Int::Small(value) => u64::try_from(*value).ok(),
            Int::Big(value) => value.to_u64(),
        }
    }

    /// The nearest value that fits.
    #[inline]
    pub fn to_i64(&self) -> i64 {
        match self {
            Int::Small(value) => *value,
            Int::Big(value) if value.is_negative() => i64::MIN,
            Int::Big(_) => i64::MAX,
        }
    }

    /// The nearest value in `0..=u32::MAX`, for use as a length.
    #[inline]
    pub fn to_length(&self) -> usize {
        self.to_i64().clamp(0, u32::MAX.into()) as usize
    }

    /// The bits of the absolute value.
    pub fn bits(&self) -> u64 {
        match self {
            Int::Small(value) => (64 - value.unsigned_abs().leading_zeros()).into(),
            Int::Big(value) => value.bits(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Int::Small(0))
    }

    pub fn is_negative(&self) -> bool {
        self.to_i64() < 0
    }

    /// One or minus one, whichever leads away from zero.
    pub fn outwards(&self) -> i64 {
        if self.is_negative() { -1 } else { 1 }
    }

    pub fn abs(&self) -> Int {
        self * self.outwards()
    }

    pub fn pow(&self, exponent: u32) -> Int {
        if let Int::Small(base) = self
            && let Some(power) = base.checked_pow(exponent)
        {
            return Int::Small(power);
        }
        self.big().pow(exponent).into()
    }

    /// Divides by a positive number, rounding down.
    pub fn div_floor(&self, divisor: &Int) -> Int {
        match (self, divisor) {
            (Int::Small(a), Int::Small(b)) => Int::Small(a.div_euclid(*b)),
            _ => self.big().div_floor(&divisor.big()).into(),
        }
    }

    /// Divides by two `times` times, rounding towards zero.
    #[inline]
    pub fn halved(&self, times: u64) -> Int {
        let size: Int = match self {
            Int::Small(value) if times < 64 => (value.unsigned_abs() >> times).into(),
            _ => (self.big().abs() >> times).into(),
        };
        if self.is_negative() { -&size } else { size }
    }

    /// `self * numerator / denominator` for a non-negative `self`, rounding down.
    pub fn scaled(&self, numerator: u64, denominator: u64) -> Int {
        match self.to_u64() {
            Some(value) => {
                (u128::from(value) * u128::from(numerator) / u128::from(denominator)).into()
            }
            None => (&*self.big() * numerator / denominator).into(),
        }
    }

    /// The nearest value in `lo..=hi`, or `lo` if that range is empty.
    #[inline(always)]
    pub fn within(&self, lo: &Int, hi: &Int) -> Int {
        let capped = if self > hi { hi } else { self };
        if capped < lo { lo } else { capped }.clone()
    }

    pub fn write_to(&self, out: &mut Vec<u8>) {
        match self {
            Int::Small(value) => out.extend(itoa::Buffer::new().format(*value).as_bytes()),
            Int::Big(value) => out.extend(value.to_string().bytes()),
        }
    }
}

impl From<BigInt> for Int {
    #[cold]
    fn from(value: BigInt) -> Int {
        let small = value.to_i64();
        small.map_or_else(|| Int::Big(Arc::new(value)), Int::Small)
    }
}

macro_rules! from_primitive {
    ($($source:ty),*) => {$(
        impl From<$source> for Int {
            #[inline]
            fn from(value: $source) -> Int {
                i64::try_from(value).map_or_else(|_| BigInt::from(value).into(), Int::Small)
            }
        }
    )*};
}
from_primitive!(u64, i128, u128, usize);

macro_rules! operator {
    ($($name:ident $method:ident $checked:ident),*) => {$(
        impl $name<&Int> for &Int {
            type Output = Int;
            #[inline(always)]
            fn $method(self, other: &Int) -> Int {
                if let (Int::Small(a), Int::Small(b)) = (self, other)
                    && let Some(result) = a.$checked(*b)
                {
                    return Int::Small(result);
                }
                self.in_full(other, |a, b| a.$method(b).into())
            }
        }

        impl $name<i64> for &Int {
            type Output = Int;
            #[inline(always)]
            fn $method(self, other: i64) -> Int {
                self.$method(&Int::Small(other))
            }
        }
    )*};
}
operator!(Add add checked_add, Sub sub checked_sub, Mul mul checked_mul, Div div checked_div, Rem rem checked_rem);

impl Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        &Int::ZERO - self
    }
}

impl Ord for Int {
    #[inline(always)]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            _ => self.in_full(other, BigInt::cmp),
        }
    }
}

impl PartialOrd for Int {
    #[inline(always)]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Int::Small(value) => value.fmt(formatter),
            Int::Big(value) => value.fmt(formatter),
        }
    }
}
