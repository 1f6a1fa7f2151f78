//! Real FFTs: each layout, direction, parity and route, up to the limits.

#[cfg(target_os = "cuda")]
#[macro_use]
mod one_kernel_each;

use fftdx::{layout::*, norm::Backward, norm::Ortho, prelude::*};

/// Calls `$each!` with the rows that `one_kernel_for_each_type!` takes.
#[macro_export]
macro_rules! real_kinds {
    ($each:ident) => {
        $each!(r2c_t1_f32: RealFft<1, Forward, f32, Thread>);
        $each!(c2r_t2_f64: RealFft<2, Inverse, f64, Thread>);
        $each!(r2c_t8_f32: RealFft<8, Forward, f32, Thread, Packed>);
        $each!(r2c_t15_f64: RealFft<15, Forward, f64, Thread, Full>);
        $each!(c2r_t15_f32: RealFft<15, Inverse<Backward>, f32, Thread>);
        $each!(c2r_t30_f32: RealFft<30, Inverse, f32, Thread, Full>);
        $each!(r2c_t64_f32: RealFft<64, Forward, f32, Thread>);
        $each!(c2r_t64_f32: RealFft<64, Inverse, f32, Thread, Packed>);
        $each!(r2c_b2_f32: RealFft<2, Forward, f32, Block>);
        $each!(c2r_b6_f64: RealFft<6, Inverse, f64, Block, Packed>);
        $each!(r2c_b16_f64: RealFft<16, Forward, f64, Block, Full>);
        $each!(c2r_b63_f32: RealFft<63, Inverse, f32, Block>);
        $each!(r2c_b64_f32: RealFft<64, Forward, f32, Block>);
        $each!(c2r_b128_f32: RealFft<128, Inverse, f32, Block>);
        $each!(r2c_b154_f32: RealFft<154, Forward, f32, Block, Full>);
        $each!(r2c_b243_f64: RealFft<243, Forward<Ortho>, f64, Block>);
        $each!(c2r_b254_f64: RealFft<254, Inverse, f64, Block>);
        $each!(r2c_b256_f64: RealFft<256, Forward, f64, Block, Packed>);
        $each!(r2c_b400_f32: RealFft<400, Forward, f32, Block>);
        $each!(c2r_b400_f32: RealFft<400, Inverse<Backward>, f32, Block, Packed>);
        $each!(c2r_b512_f32: RealFft<512, Inverse, f32, Block, Full>);
        $each!(c2r_b1001_f32: RealFft<1001, Inverse, f32, Block, Full>);
        $each!(r2c_b1018_f32: RealFft<1018, Forward, f32, Block>);
        $each!(r2c_b1024_f32: RealFft<1024, Forward, f32, Block>);
        $each!(c2r_b2048_f64: RealFft<2048, Inverse, f64, Block>);
        $each!(c2r_b2468_f32: RealFft<2468, Inverse<Ortho>, f32, Block>);
        $each!(r2c_b3000_f64: RealFft<3000, Forward, f64, Block, Full>);
        $each!(r2c_b4096_f32: RealFft<4096, Forward, f32, Block, Full>);
        $each!(c2r_b8192_f32: RealFft<8192, Inverse, f32, Block>);
        $each!(r2c_b16384_f32: RealFft<16384, Forward, f32, Block, Packed>);
        $each!(c2r_b20000_f32: RealFft<20000, Inverse, f32, Block>);
        $each!(c2r_b32768_f32: RealFft<32768, Inverse, f32, Block>);
        $each!(r2c_b32768_f64: RealFft<32768, Forward, f64, Block>);
        $each!(c2r_b32768_f64: RealFft<32768, Inverse, f64, Block, Packed>);
        $each!(r2c_b65536_f32: RealFft<65536, Forward, f32, Block>);
        $each!(c2r_b65536_f32: RealFft<65536, Inverse, f32, Block>);
        $each!(r2c_turing_32768: RealFft<32768, Forward, f32, Block<0, 0, fftdx::Sm75>>);
    };
}
real_kinds!(one_kernel_for_each_type);
