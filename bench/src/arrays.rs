//! The transforms of small arrays that `examples.py` times, compiled for the GPU.

use fftdx::prelude::*;

macro_rules! transforms {
    ($($name:ident: $F:ty;)*) => {$(
        #[kernel]
        fn $name(
            cx: Context<$F>,
            input: &Batch<Complex<f32>, { <$F>::SIZE }>,
            output: &mut Batch<Complex<f32>, { <$F>::SIZE }>,
        ) {
            let mut regs = <$F>::load(input, cx);
            <$F>::execute(&mut regs, cx);
            <$F>::store(&regs, output, cx);
        }
    )*};
}
transforms! {
    array_32_32: Fft2<32, 32, Forward, f32, Block>;
    array_60_100: Fft2<60, 100, Forward, f32, Block>;
    array_128_128: Fft2<128, 128, Forward, f32, Block>;
    array_16_16_16: Fft3<16, 16, 16, Forward, f32, Block>;
}
