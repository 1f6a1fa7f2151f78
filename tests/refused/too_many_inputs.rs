//! there is room for 1 to 64 inputs or taps, not 65: use that many, or a longer transform

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<fftdx::Padded<Fft<64, Forward, f32, Block>, 65>>) {}
