//! a `Linear` correlation starts at a negative lag: `convolve` with a filter from `prepare_reversed`

use fftdx::prelude::*;

type Fir = Convolution<Linear<50, 11>, f32, Block>;

#[kernel]
fn refused(cx: Context<Fir>, filters: &Global<Gain<Fir>>) {
    Fir::correlate(&mut fftdx::Registers::<Fir>::default(), filters, 0, cx); // here
}
