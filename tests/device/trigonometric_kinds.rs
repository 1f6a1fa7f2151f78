//! Each type of DCT and DST, on a thread and in a block, at even and odd sizes.

#[cfg(target_os = "cuda")]
#[macro_use]
mod one_kernel_each;

use fftdx::{norm::Backward, norm::Ortho, prelude::*};

/// Calls `$each!` with the rows that `one_kernel_for_each_type!` takes.
#[macro_export]
macro_rules! trigonometric_kinds {
    ($each:ident) => {
        $each!(dct1_t9: Dct<9, 1, Forward, f32, Thread>);
        $each!(dct2_t8: Dct<8, 2, Forward<Ortho>, f32, Thread>);
        $each!(dct3_t15: Dct<15, 3, Forward, f64, Thread>);
        $each!(dct4_t18: Dct<18, 4, Inverse<Backward>, f32, Thread>);
        $each!(dst1_t7: Dst<7, 1, Forward, f64, Thread>);
        $each!(dst2_t13: Dst<13, 2, Inverse<Ortho>, f32, Thread>);
        $each!(dst3_t64: Dst<64, 3, Forward, f32, Thread>);
        $each!(dst4_t5: Dst<5, 4, Forward, f64, Thread>);
        $each!(dct1_b257: Dct<257, 1, Forward<Ortho>, f64, Block>);
        $each!(dct1_b100: Dct<100, 1, Inverse<Backward>, f32, Block>);
        $each!(dct2_b512: Dct<512, 2, Forward, f32, Block>);
        $each!(dct2_b75: Dct<75, 2, Forward<Ortho>, f64, Block>);
        $each!(dct2_b32768: Dct<32768, 2, Forward, f32, Block>);
        $each!(dct3_b1080: Dct<1080, 3, Forward<Ortho>, f32, Block>);
        $each!(dct3_b127: Dct<127, 3, Forward, f32, Block>);
        $each!(dct4_b2048: Dct<2048, 4, Forward, f32, Block>);
        $each!(dct4_b243: Dct<243, 4, Inverse<Ortho>, f64, Block>);
        $each!(dst1_b1023: Dst<1023, 1, Inverse<Backward>, f32, Block>);
        $each!(dst1_b60: Dst<60, 1, Forward, f64, Block>);
        $each!(dst2_b360: Dst<360, 2, Forward<Ortho>, f64, Block>);
        $each!(dst2_b99: Dst<99, 2, Forward, f32, Block>);
        $each!(dst3_b4096: Dst<4096, 3, Forward<Ortho>, f64, Block>);
        $each!(dst3_b45: Dst<45, 3, Forward, f32, Block>);
        $each!(dst4_b254: Dst<254, 4, Forward, f64, Block>);
        $each!(dst4_b625: Dst<625, 4, Forward, f32, Block>);
    };
}
trigonometric_kinds!(one_kernel_for_each_type);
