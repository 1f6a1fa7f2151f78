//! The passes. All but [`Staged`], [`Converting`] and [`Chirp`] are made for one length `N` and one execution `X`.

mod bluestein;
mod columns;
mod converting;
mod long_bluestein;
mod real_rows;
mod rows;
mod staged;

pub use bluestein::{ChirpedColumns, ChirpedRows};
pub use columns::{Columns, Transposing};
pub use converting::Converting;
pub use long_bluestein::{Chirp, Closing, Filtering, Opening};
pub use real_rows::{RealRows, RealRowsBack};
pub use rows::{Rows, Squares};
pub use staged::{INNER_RADICES, OUTER_RADICES, ROUGH_RADICES, Rough, Staged, Tile};

use fftdx::{Fft, Forward};

type Spectrum<T, const N: usize, X> = Fft<N, Forward, T, X>;

/// Declares the type of a pass of one length, with its block and its body.
macro_rules! pass {
    ($(#[$doc:meta])* $name:ident in $shape:expr, |$cx:ident, $job:ident| $body:expr) => {
        $(#[$doc])*
        pub struct $name<T, const N: usize, X>(core::marker::PhantomData<(T, X)>);

        impl<T: $crate::Real, const N: usize, X: fftdx::Execution> fftdx::BlockShape for $name<T, N, X> {
            const SHAPE: fftdx::Shape = $shape;
        }

        impl<T: $crate::Real, const N: usize, X: fftdx::Execution> $crate::Pass for $name<T, N, X> {
            type Real = T;

            #[inline(always)]
            unsafe fn run($cx: fftdx::Context<Self>, $job: &$crate::job::Job) {
                // SAFETY: the contract of `Pass::run` is that of each body.
                unsafe { $body }
            }
        }
    };
}
use pass;
