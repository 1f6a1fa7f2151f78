//! this transform of 65536 points runs as a complex FFT of 32768, and a block FFT has at most 16384 points

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<RealFft<65536, Forward, f64, Block>>) {}
