//! What host and kernel read from an FFT's type.

use fftdx::prelude::*;
use fftdx::{AUTO, Architecture, Sm75, Sm80, Sm86, Sm120};

#[test]
fn a_pinned_configuration_has_these_constants() {
    type F = Fft<1024, Forward, f32, Block<16, 2>>;
    assert_eq!([F::SIZE, F::ELEMENTS_PER_THREAD, F::STORAGE_SIZE, F::STRIDE, F::FFTS_PER_BLOCK], [1024, 16, 16, 64, 2]);
    assert_eq!(F::BLOCK_DIM, [64, 2, 1]);
    assert_eq!(F::SHARED_BYTES, 2 * (1024 + 32) * 8);
    assert_eq!(std::any::type_name::<<F as Operation>::Value>(), std::any::type_name::<Complex<f32>>());
    assert_eq!(fftdx::Registers::<F>::default().len(), 16);
}

#[test]
fn a_thread_fft_needs_no_shared_memory() {
    type F = Fft<8, Inverse, f64, Thread>;
    assert_eq!([F::SIZE, F::STORAGE_SIZE, F::STRIDE, F::SHARED_BYTES], [8, 8, 1, 0]);
}

#[test]
fn support_can_be_asked_of_any_configuration() {
    let supported = [
        Fft::<64, Forward, f64, Thread>::IS_SUPPORTED,
        Fft::<32768, Forward, f32, Block<AUTO, AUTO, Sm80>>::IS_SUPPORTED,
        Fft::<16384, Forward, f32, Block>::FITS_IN_SHARED,
    ];
    let unsupported = [
        Fft::<128, Forward, f32, Thread>::IS_SUPPORTED,
        Fft::<0, Forward, f32, Block>::IS_SUPPORTED,
        Fft::<32768, Forward, f64, Block>::IS_SUPPORTED,
        Fft::<4096, Forward, f32, Block<2>>::IS_SUPPORTED,
        Fft::<4096, Forward, f64, Block<64, 16>>::IS_SUPPORTED,
        Fft::<32768, Forward, f32, Block<AUTO, AUTO, Sm120>>::IS_SUPPORTED,
        Fft::<32768, Forward, f32, Block>::FITS_IN_SHARED,
    ];
    assert_eq!((supported, unsupported), ([true; _], [false; _]));
}

#[test]
fn every_architecture_fits_16384_points() {
    fn check<A: Architecture>() {
        assert!(Fft::<16384, Forward, f32, Block<AUTO, AUTO, A>>::SHARED_BYTES <= A::MAX_SHARED_BYTES);
    }
    check::<Sm75>();
    check::<Sm86>();
    check::<Sm120>();
}

#[test]
fn a_plan_prints() {
    let expected = "400 points by mixed radix 20 (prime-factor) · 20 (prime-factor); \
        threads: 20, elements per thread: 20, FFTs per block: 8, shared bytes: 26880";
    assert_eq!(Fft::<400, Forward, f32, Block<20, 8>>::plan().to_string(), expected);
}
