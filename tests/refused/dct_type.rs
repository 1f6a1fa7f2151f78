//! there is no DCT or DST of type 5: use 1 to 4

use fftdx::prelude::*;

#[kernel] // here
fn refused(_: Context<Dct<64, 5, Forward, f32, Block>>) {}
