//! Kernel bodies for any transform type. Call one from a `#[kernel]` of your own to get another size or configuration.

use fftdx::{Precision, Stored, prelude::*};

/// Transforms each row of `input` into the same row of `output`.
#[inline(always)]
pub fn transform<F: Transform, const INPUTS: usize, const OUTPUTS: usize>(
    cx: Context<F>,
    input: &Batch<impl Stored<F::Scalar>, INPUTS>,
    output: &mut Batch<impl Stored<F::Scalar>, OUTPUTS>,
) {
    let mut regs = F::load(input, cx);
    F::execute(&mut regs, cx);
    F::store(&regs, output, cx);
}

/// Transforms each row of `input`, multiplies bin `k` by `gains[k]`, and transforms back.
///
/// Without a norm, that is the circular convolution with the filter whose spectrum is `N` times `gains`.
#[inline(always)]
pub fn convolve<T: Precision, F: Transform<Real = T, Output = Complex<T>>, const N: usize, const BINS: usize>(
    cx: Context<F>,
    input: &Batch<impl Stored<F::Scalar>, N>,
    gains: &Array<Complex<T::Scalar>, BINS>,
    output: &mut Batch<impl Stored<F::Scalar>, N>,
) {
    const { assert!(BINS == F::OUTPUT_LEN, "there is one gain for each bin: give the array the length `OUTPUT_LEN`") };
    let mut regs = F::load(input, cx);
    F::execute(&mut regs, cx);
    F::for_each_output(&mut regs, cx, |bin, value| *value = multiply(*value, splat(gains.read(bin))));
    F::Opposite::execute(&mut regs, cx);
    F::Opposite::store(&regs, output, cx);
}
