//! a cluster FFT has a power of two from 1024 to 262144 points in this precision, not 100000

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<Fft<100000, Forward, f32, Cluster>>) {}
