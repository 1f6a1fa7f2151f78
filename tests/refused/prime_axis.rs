//! no prime factor of an axis may exceed 31, but 101 has 101: pad it to

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<Fft2<16, 101, Forward, f32, Block>>) {}
