//! this FFT needs 8448 bytes of scratch, but the kernel gives each item 0: add this FFT's type

use fftdx::prelude::*;

type Spectrum = Fft<1024, Forward, f32, Block<16, 2>>;

#[kernel]
fn refused(cx: Context<Threads<2, 64>>) {
    Spectrum::execute(&mut [Complex::ZERO; 16], cx); // here
}
