//! this FFT is for another cluster than the kernel's: declare the kernel's `Context` with this FFT's type

use fftdx::prelude::*;

#[kernel]
fn refused(cx: Context<Fft<4096, Forward, f32, Block<16, 1>>>) {
    Fft::<4096, Forward, f32, Cluster<16, 2>>::execute(&mut [Complex::ZERO; 16], cx); // here
}
