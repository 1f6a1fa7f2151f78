//! mismatched types

use fftdx::prelude::*;

type Fir = Convolution<Circular<64>, f32, Block>;

#[kernel]
fn refused(cx: Context<Fir>, filters: &Global<Gain<Convolution<Circular<64>, f32, Block<4>>>>) {
    Fir::convolve(&mut fftdx::Registers::<Fir>::default(), filters, 0, cx); // here
}
