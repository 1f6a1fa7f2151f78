//! a real FFT has samples on one side and bins on the other: use `for_each_input`

use fftdx::prelude::*;

type Spectrum = RealFft<64, Forward, f32, Block>;

#[kernel]
fn refused(cx: Context<Spectrum>) {
    Spectrum::for_each(&mut fftdx::Registers::<Spectrum>::default(), cx, |_, _| ()); // here
}
