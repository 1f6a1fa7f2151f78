//! 60 threads of a larger block are not whole warps: choose FFTs per block that make a multiple of 32

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<fftdx::Inside<Fft<400, Forward, f32, Block<20, 3>>, 128>>) {}
