//! Every power of two that fits shared memory and a length of each route and kind, on signals that live there.

use fftdx::prelude::*;

/// Calls `$each!` with a module name, size and precision for each of them.
#[macro_export]
macro_rules! resident_sizes {
    ($each:ident) => {
        $each!(f32_2 2 f32, f32_4 4 f32, f32_8 8 f32, f32_16 16 f32, f32_32 32 f32, f32_64 64 f32, f32_128 128 f32);
        $each!(f32_256 256 f32, f32_512 512 f32, f32_1024 1024 f32, f32_2048 2048 f32, f32_4096 4096 f32);
        $each!(f32_8192 8192 f32, f32_16384 16384 f32);
        $each!(f64_2 2 f64, f64_4 4 f64, f64_8 8 f64, f64_16 16 f64, f64_32 32 f64, f64_64 64 f64, f64_128 128 f64);
        $each!(f64_256 256 f64, f64_512 512 f64, f64_1024 1024 f64, f64_2048 2048 f64, f64_4096 4096 f64);
        $each!(f64_8192 8192 f64, f32_1000 1000 f32, f32_257 257 f32, f64_94 94 f64);
    };
}

/// Each thread fills and empties its neighbour's signal, back to front, so that the transform's barriers matter.
#[inline(always)]
fn transform<F: Transform, const A: usize, const B: usize>(
    cx: Context<InShared<F>>,
    input: &Batch<F::Input, A>,
    output: &mut Batch<F::Output, B>,
) {
    let slot = (cx.slot() + 1) % F::FFTS_PER_BLOCK;
    let item = cx.block() * F::FFTS_PER_BLOCK + slot;
    let points =
        |len: usize| (0..len.div_ceil(F::STRIDE)).filter_map(move |i| len.checked_sub(1 + cx.thread() + i * F::STRIDE));
    for point in points(A) {
        F::signal(slot, cx).write(point, input.get(item * A + point).unwrap_or_default());
    }
    F::execute_shared(cx);
    for point in points(B).filter(|_| input.has_row(item)) {
        output.write(item * B + point, F::result(slot, cx).read(point));
    }
}

/// Calls `$each!` with a name and a type for each of the other kinds.
#[macro_export]
macro_rules! resident_kinds {
    ($each:ident) => {
        $each!(r2c: RealFft<256, Forward, f32, Block>, c2r: RealFft<75, Inverse, f64, Block>);
        $each!(dct: Dct<90, 2, Forward, f32, Block>);
    };
}

macro_rules! other_kinds {
    ($($name:ident: $F:ty),*) => {$(
        #[kernel]
        pub fn $name(
            cx: Context<InShared<$F>>,
            input: &Batch<<$F as Operation>::Input, { <$F>::INPUT_LEN }>,
            output: &mut Batch<<$F as Operation>::Output, { <$F>::OUTPUT_LEN }>,
        ) {
            transform(cx, input, output);
        }
    )*};
}
resident_kinds!(other_kinds);

macro_rules! kernels {
    ($($module:ident $size:literal $real:ty),*) => {$(
        pub mod $module {
            use fftdx::prelude::*;

            type Rows = Batch<Complex<$real>, $size>;

            #[kernel(name = concat!("resident_forward_", stringify!($module)))]
            pub fn forward(cx: Context<InShared<Fft<$size, Forward, $real, Block>>>, input: &Rows, output: &mut Rows) {
                super::transform(cx, input, output);
            }

            #[kernel(name = concat!("resident_inverse_", stringify!($module)))]
            pub fn inverse(cx: Context<InShared<Fft<$size, Inverse, $real, Block>>>, input: &Rows, output: &mut Rows) {
                super::transform(cx, input, output);
            }
        }
    )*};
}
resident_sizes!(kernels);
