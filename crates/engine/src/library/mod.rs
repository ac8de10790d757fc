//! What the `banrye` crate shows its users. It is promised, so it stays small.

mod description;
#[warn(missing_docs)]
mod fuzz;
mod passing;
#[warn(missing_docs)]
mod port;
#[warn(missing_docs)]
mod problem;
mod strategy;
mod test;

pub use self::description::{Description, Inputs};
pub use self::fuzz::{FuzzTarget, case_of};
pub use self::passing::PortedFunction;
pub use self::port::Port;
pub use self::problem::Problem;
pub use banrye_drivers::{banrye_struct_in, values};

/// A wrong description is a bug in the caller's own code.
#[track_caller]
fn or_panic<T>(result: crate::error::Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
