//! this FFT takes 2 of a batch's rows at a time, but the kernel gives each slot 1

use fftdx::prelude::*;

type Spectrum = Fft<8, Forward, Pair<f16>, Thread>;

#[kernel]
fn refused(cx: Context<Threads<32>>, rows: &Batch<Complex<f16>, 8>) {
    Spectrum::load(rows, cx); // here
}
