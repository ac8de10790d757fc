//! The binary operators.

use crate::error::EvalError;
use crate::limits::BITS;
use crate::number::{Int, Ratio, Value};
use crate::syntax::Operator;

pub fn apply(operator: Operator, left: &Value, right: &Value) -> Result<Value, EvalError> {
    let (Value::Int(a), Value::Int(b)) = (left, right) else {
        return on_floats(operator, left, right);
    };
    let result = match operator {
        Operator::Divide | Operator::Remainder if b.is_zero() => return Err(division_by_zero()),
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::Remainder => a % b,
        Operator::Power => power(a, right)?,
    };
    within_limit(result.bits()).map(|()| result.into())
}

fn on_floats(operator: Operator, left: &Value, right: &Value) -> Result<Value, EvalError> {
    let (Some(a), Some(b)) = (left.to_ratio(), right.to_ratio()) else {
        let message = format!("arithmetic needs numbers, found {left} and {right}");
        return Err(EvalError::new(message));
    };
    let result = match operator {
        Operator::Add => a.plus(&b),
        Operator::Subtract => a.plus(&b.negated()),
        Operator::Multiply => a.times(&b),
        Operator::Divide if b.numerator.is_zero() => return Err(division_by_zero()),
        Operator::Divide => a.times(&Ratio::new(b.denominator, b.numerator)),
        Operator::Remainder => return Err(EvalError::new("% needs integers, found a float")),
        Operator::Power => Ratio::new(power(&a.numerator, right)?, power(&a.denominator, right)?),
    };
    within_limit(result.bits()).map(|()| result.into())
}

fn power(base: &Int, exponent: &Value) -> Result<Int, EvalError> {
    let Some(exponent) = exponent.as_int().and_then(Int::to_u64) else {
        let most = u64::MAX;
        return Err(EvalError::new(format!(
            "an exponent must be an integer from 0 to the limit of {most}, found {exponent}"
        )));
    };
    if base.bits() <= 1 {
        // For -1, 0 and 1 only zero and parity matter.
        return Ok(base.pow(exponent.min(2 + exponent % 2) as u32));
    }
    within_limit((base.bits() - 1).saturating_mul(exponent))?;
    Ok(base.pow(exponent as u32))
}

fn division_by_zero() -> EvalError {
    EvalError::new("division by zero")
}

fn within_limit(bits: u64) -> Result<(), EvalError> {
    let too_large = || EvalError::new(format!("a result passes the limit of {BITS} bits"));
    (bits <= BITS).then_some(()).ok_or_else(too_large)
}
