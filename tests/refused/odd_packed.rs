//! a signal of 75 samples has no Nyquist bin to pack: use the layout `Natural`

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<RealFft<75, Forward, f32, Block, fftdx::layout::Packed>>) {}
