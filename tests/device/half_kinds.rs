//! Transforms of two half-precision signals at a time.

#[cfg(target_os = "cuda")]
#[macro_use]
mod one_kernel_each;

use fftdx::{layout::*, norm::Backward, norm::Ortho, prelude::*};

/// Calls `$each!` with the rows that `one_kernel_for_each_type!` takes.
#[macro_export]
macro_rules! half_kinds {
    ($each:ident) => {
        $each!(f16_b2: Fft<2, Forward, Pair<f16>, Block>);
        $each!(f16_t16: Fft<16, Forward<Ortho>, Pair<f16>, Thread>);
        $each!(bf16_t21: Fft<21, Inverse, Pair<bf16>, Thread>);
        $each!(f16_b64: Fft<64, Forward, Pair<f16>, Block>);
        $each!(bf16_b64: Fft<64, Inverse<Backward>, Pair<bf16>, Block>);
        $each!(f16_b127: Fft<127, Forward<Ortho>, Pair<f16>, Block>);
        $each!(bf16_b127: Fft<127, Forward, Pair<bf16>, Block>);
        $each!(f16_b256: Fft<256, Inverse, Pair<f16>, Block>);
        $each!(f16_b400: Fft<400, Inverse<Backward>, Pair<f16>, Block>);
        $each!(f16_b1024: Fft<1024, Forward, Pair<f16>, Block>);
        $each!(f16_b1234: Fft<1234, Inverse<Backward>, Pair<f16>, Block>);
        $each!(bf16_b2048: Fft<2048, Forward<Ortho>, Pair<bf16>, Block>);
        $each!(f16_b8192: Fft<8192, Forward<Ortho>, Pair<f16>, Block>);
        $each!(f16_b32768: Fft<32768, Inverse<Backward>, Pair<f16>, Block>);
        $each!(bf16_b32768: Fft<32768, Forward, Pair<bf16>, Block>);
        $each!(f16_r2c_512: RealFft<512, Forward<Ortho>, Pair<f16>, Block>);
        $each!(f16_c2r_45: RealFft<45, Inverse<Backward>, Pair<f16>, Block>);
        $each!(bf16_c2r_1000: RealFft<1000, Inverse, Pair<bf16>, Block, Packed>);
        $each!(f16_dct2_64: Dct<64, 2, Forward<Ortho>, Pair<f16>, Block>);
        $each!(bf16_dst4_96: Dst<96, 4, Forward, Pair<bf16>, Block>);
    };
}
half_kinds!(one_kernel_for_each_type);
