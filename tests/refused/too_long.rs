//! a block FFT has at most 16384 points in this precision, not 32768: split the transform into shorter ones, or give

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<Fft<32768, Forward, f64, Block>>) {}
