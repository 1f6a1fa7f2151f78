//! this convolution's filter has 11 taps and 33 gains, not 11 and 64: give the rows

use fftdx::prelude::*;

type Fir = RealConvolution<Circular<64, 11>, f32, Block>;

#[kernel]
fn refused(cx: Context<Fir>, taps: &Batch<f32, 11>, filters: &mut Batch<Gain<Fir>, 64>) {
    Fir::prepare(taps, filters, cx); // here
}
