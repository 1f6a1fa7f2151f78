//! 131072 points cannot be shared by 4 blocks: use a power of two from 8 to 16

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<Fft<131072, Forward, f32, Cluster<32, 4>>>) {}
