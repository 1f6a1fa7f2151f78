//! Which bins a [`RealFft`](crate::RealFft) of `N` samples keeps: its last parameter.

use super::configuration::Family;
use crate::plan::{Bins, Kind};

/// [`Natural`], [`Packed`] or [`Full`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a layout: use one of `fftdx::layout`")]
pub trait Layout: Family + 'static {}

macro_rules! layouts {
    ($($name:ident $summary:literal),*) => {$(
        #[doc = $summary]
        #[derive(Debug)]
        pub enum $name {}

        impl Layout for $name {}
        impl Family for $name {
            const KIND: Kind = Kind::Real(Bins::$name);
        }
    )*};
}
layouts!(
    Natural "The first `N / 2 + 1`, as in NumPy and cuFFT. This is the default.",
    Packed "`N / 2`, with the Nyquist bin in the imaginary part of bin 0. `N` must be even.",
    Full "All `N`. An inverse reads only the first `N / 2 + 1`."
);
