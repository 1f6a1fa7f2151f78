//! Lines whose points are neighbours on both sides.

use super::{Spectrum, pass};
use crate::Real;
use crate::job::Job;
use crate::memory::{Place, Run, all, prefetch_row};
use fftdx::{BlockShape, Complex, Context, Fft2, Forward, Registers, Transform};

type Square<T, const N: usize, X> = Fft2<N, N, Forward, T, X>;

pass!(Rows in Spectrum::<T, N, X>::SHAPE, |cx, job| transform::<T, Spectrum<T, N, X>, _>(cx, job));
pass!(
    /// Both axes of dense planes of `N × N`.
    Squares in Square::<T, N, X>::SHAPE, |cx, job| transform::<T, Square<T, N, X>, _>(cx, job)
);

/// # Safety
/// As [`Pass::run`](crate::Pass::run).
#[inline(always)]
unsafe fn transform<T: Real, F: Transform<Value = Complex<T>>, S: BlockShape>(cx: Context<S>, job: &Job) {
    let (place, mut regs) = (Place::of(job, cx.item()), Registers::<F>::default());
    // SAFETY: the caller's contract.
    unsafe {
        Run::dense::<F>(place.source, cx.thread()).load::<T, F>(&mut regs, job, all);
        prefetch_row::<F, S>(cx, job);
        F::execute(&mut regs, cx);
        if place.is_live {
            Run::dense::<F>(place.target, cx.thread()).store::<T, F>(&regs, job, all);
        }
    }
}
