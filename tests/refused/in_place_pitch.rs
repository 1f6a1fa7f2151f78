//! this FFT has 513 complex points, but the batch has rows of 1024 real numbers: declare it

use fftdx::prelude::*;

type Spectrum = RealFft<1024, Forward, f32, Block>;

#[kernel]
fn refused(cx: Context<Spectrum>, rows: &mut Batch<f32, 1024>) {
    Spectrum::store(&Spectrum::load(rows, cx), rows, cx); // here
}
