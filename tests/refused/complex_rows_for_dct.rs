//! this transform moves real numbers one at a time, but the batch is complex

use fftdx::prelude::*;

type Spectrum = Dct<64, 2, Forward, f32, Block>;

#[kernel]
fn refused(cx: Context<Spectrum>, rows: &Batch<Complex<f32>, 32>) {
    Spectrum::load(rows, cx); // here
}
