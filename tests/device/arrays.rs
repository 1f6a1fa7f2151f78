//! Transforms of two and three axes, and along the columns of matrices.

#[cfg(target_os = "cuda")]
#[macro_use]
mod one_kernel_each;

use fftdx::{AUTO, Inside, norm::Ortho, prelude::*};

/// Calls `$each!` with the rows that `one_kernel_for_each_type!` takes.
#[macro_export]
macro_rules! arrays {
    ($each:ident) => {
        $each!(plane_128: Fft2<128, 128, Forward, f32, Block>);
        $each!(cube_16: Fft3<16, 16, 16, Inverse, f32, Block>);
        $each!(wide_plane: Fft2<8, 256, Inverse<Ortho>, f64, Block>);
        $each!(odd_plane: Fft2<45, 14, Forward, f32, Block>);
        $each!(brick: Fft3<5, 12, 20, Forward<Ortho>, f64, Block>);
        $each!(half_plane: Fft2<32, 24, Forward<Ortho>, Pair<f16>, Block>);
        $each!(plane_on_a_thread: Fft2<8, 6, Forward, f32, Thread>);
        $each!(cube_on_a_thread: Fft3<2, 3, 4, Inverse<Ortho>, f64, Thread>);
    };
}
arrays!(one_kernel_for_each_type);

/// Calls `$each!` with a name and a type for each transform of columns.
#[macro_export]
macro_rules! columns {
    ($each:ident) => {
        $each!(columns_256: Fft<256, Forward, f32, Block<32, 16>>);
        $each!(columns_1024: Fft<1024, Inverse, f64, Block<AUTO, 8>>);
        $each!(prime_columns: Fft<101, Forward, f32, Block<AUTO, 12>>);
        $each!(real_columns: RealFft<90, Forward, f32, Block<AUTO, 16>>);
        $each!(odd_real_columns: RealFft<15, Inverse, f64, Thread>);
        $each!(cosine_columns: Dct<64, 2, Forward, f32, Block<AUTO, 32>>);
        $each!(half_columns: Fft<64, Forward<Ortho>, Pair<f16>, Block<8, 16>>);
    };
}

macro_rules! down_columns {
    ($name:ident: $F:ty) => {
        #[kernel]
        pub fn $name(
            cx: Context<Columns<$F>>,
            input: &Batch<<$F as Operation>::InputElement, { <$F>::INPUT_LEN }>,
            output: &mut Batch<<$F as Operation>::OutputElement, { <$F>::OUTPUT_LEN }>,
            width: usize,
        ) {
            let mut regs = <$F>::load_strided(input, cx, |item| Line::column(item, <$F>::INPUT_LEN, width));
            <$F as Transform>::execute(&mut regs, cx);
            <$F>::store_strided(&regs, output, cx, |item| Line::column(item, <$F>::OUTPUT_LEN, width));
        }
    };
}
columns!(down_columns);

type Short = Fft<64, Forward, f32, Block<8, 8>>;
type Rows = Batch<Complex<f32>, 64>;

#[kernel]
pub fn transposed_inside(
    cx: Context<Inside<(Columns<Short>, Columns<Short>), 32, 3>>,
    input: &Rows,
    output: &mut Rows,
) {
    if let Some(cx) = cx.inner() {
        let mut regs = Short::load(input, cx);
        Short::execute(&mut regs, cx);
        Short::store(&regs, output, cx);
    }
}

/// The first item's line is given, and the others start past the end.
#[kernel]
pub fn along_a_line(cx: Context<Short>, data: &mut Global<Complex<f32>>, start: usize, stride: usize) {
    let line = |item| Line::new(if item == 0 { start } else { usize::MAX }, stride);
    let mut regs = Short::load_strided(data, cx, line);
    Short::execute(&mut regs, cx);
    Short::store_strided(&regs, data, cx, line);
}
