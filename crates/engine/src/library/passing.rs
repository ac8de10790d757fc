//! A Rust function of any arity, as something that reads its arguments from a case.

use std::any::type_name;

use banrye_drivers::values::{Argument, Reader, Show, add_change, shown};

/// How a function takes an argument. `Marker` tells a value from the kinds of reference.
pub trait Passing<Marker> {
    type Kept: Argument + Show;
    type Lent<'a>;

    fn lend(kept: &mut Option<Self::Kept>) -> Option<Self::Lent<'_>>;
}

macro_rules! passings {
    ($($marker:literal [$($item:ident)?] $kind:ty => $kept:ty, $lent:ty, $lend:expr;)*) => {$(
        impl<$($item: Argument + Show + 'static)?> Passing<[(); $marker]> for $kind {
            type Kept = $kept;
            type Lent<'a> = $lent;

            fn lend(kept: &mut Option<$kept>) -> Option<Self::Lent<'_>> {
                $lend(kept)
            }
        }
    )*};
}
passings! {
    0 [T] T => T, T, Option::take;
    1 [T] &T => T, &'a T, Option::as_ref;
    2 [T] &mut T => T, &'a mut T, Option::as_mut;
    3 [T] &[T] => Vec<T>, &'a [T], Option::as_deref;
    4 [T] &mut [T] => Vec<T>, &'a mut [T], Option::as_deref_mut;
    5 [] &str => String, &'a str, Option::as_deref;
}

/// A function or closure of up to six [`Argument`]s, each by value or by reference, whose result is [`Show`].
pub trait PortedFunction<Marker>: Send + Sync + 'static {
    /// The types of its parameters and then of its result. The declarations of its structs are added.
    #[doc(hidden)]
    fn types(structs: &mut Vec<String>) -> Vec<&'static str>;

    /// `watched` has the name of each parameter whose changes are wanted.
    #[doc(hidden)]
    fn call(&self, reader: &mut Reader, watched: &[Option<String>]) -> String;
}

macro_rules! functions {
    ($(($($kind:ident $marker:ident $nth:tt),*))*) => {$(
        // The first bound fixes the types, and the second lets them borrow for a moment.
        impl<Function, Out: Show, $($kind: Passing<$marker>, $marker),*> PortedFunction<(Out, $(($kind, $marker)),*)> for Function
        where
            Function: Fn($($kind),*) -> Out + Send + Sync + 'static,
            Function: for<'a> Fn($($kind::Lent<'a>),*) -> Out,
        {
            fn types(structs: &mut Vec<String>) -> Vec<&'static str> {
                $($kind::Kept::structs(structs);)*
                Out::structs(structs);
                vec![$(type_name::<$kind>(),)* type_name::<Out>()]
            }

            fn call(&self, reader: &mut Reader, watched: &[Option<String>]) -> String {
                fn by_the_second<Out, $($kind),*>(function: impl Fn($($kind),*) -> Out, given: ($(Option<$kind>,)*)) -> Option<Out> {
                    Some(function($(given.$nth?),*))
                }
                let mut kept = ($(Some($kind::Kept::read(reader)),)*);
                let before = [$(watched[$nth].as_ref().map(|name| (name, shown(&kept.$nth)))),*];
                let mut out = shown(&by_the_second(self, ($($kind::lend(&mut kept.$nth),)*)));
                $(before[$nth].iter().for_each(|(name, before)| add_change(&mut out, name, before, &kept.$nth));)*
                out
            }
        }
    )*};
}
functions! {
    (A Ma 0)
    (A Ma 0, B Mb 1)
    (A Ma 0, B Mb 1, C Mc 2)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3, E Me 4)
    (A Ma 0, B Mb 1, C Mc 2, D Md 3, E Me 4, F Mf 5)
}
