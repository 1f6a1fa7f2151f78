//! this block needs 128 to 1024 threads, at most 64 along z, not 8 × 8 × 1

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<fftdx::Inside<Fft<1024, Forward, f32, Block<16, 2>>, 8, 8>>) {}
