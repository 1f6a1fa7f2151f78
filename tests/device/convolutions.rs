//! Convolutions of each mode, kind and route, and padded transforms.

#[cfg(target_os = "cuda")]
#[macro_use]
mod one_kernel_each;

use fftdx::{Padded, prelude::*};

/// Calls `$each!` with a module name, the method that applies the filter, and the type, for each convolution.
#[macro_export]
macro_rules! convolution_kinds {
    ($each:ident) => {
        $each!(circular_75 convolve: Convolution<Circular<75>, f32, Block>);
        $each!(circular_1000 correlate: Convolution<Circular<1000, 300>, f32, Block>);
        $each!(circular_4096 convolve: Convolution<Circular<4096>, f64, Block>);
        $each!(rader_257 convolve: Convolution<Circular<257>, f64, Block>);
        $each!(linear_50 convolve: Convolution<Linear<50, 11>, f32, Block>);
        $each!(causal_700 correlate: Convolution<Causal<700>, f32, Block>);
        $each!(on_a_thread convolve: Convolution<Linear<9, 4>, f64, Thread>);
        $each!(real_odd_75 correlate: RealConvolution<Circular<75>, f64, Block>);
        $each!(real_bluestein_1018 convolve: RealConvolution<Circular<1018, 40>, f32, Block>);
        $each!(real_linear_13 convolve: RealConvolution<Linear<13, 5>, f32, Block>);
        $each!(real_linear_5001 convolve: RealConvolution<Linear<5001, 999>, f32, Block>);
        $each!(real_causal_4096 convolve: RealConvolution<Causal<4096>, f32, Block>);
        $each!(real_causal_333 correlate: RealConvolution<Causal<333, 20>, f64, Block>);
        $each!(real_on_a_thread convolve: RealConvolution<Causal<15>, f32, Thread>);
        $each!(half_1024 convolve: Convolution<Circular<1024>, Pair<f16>, Block>);
        $each!(real_half_300 convolve: RealConvolution<Causal<300>, Pair<f16>, Block>);
        $each!(real_bf16_13 convolve: RealConvolution<Linear<13, 5>, Pair<bf16>, Block>);
    };
}

macro_rules! kernels {
    ($module:ident $method:ident: $C:ty) => {
        pub mod $module {
            use fftdx::prelude::*;

            pub type C = $C;
            type Rows<const N: usize> = Batch<<C as Operation>::InputElement, N>;

            #[kernel(name = concat!("prepare_", stringify!($module)))]
            pub fn prepare(cx: Context<C>, taps: &Rows<{ C::TAPS }>, filters: &mut Batch<Gain<C>, { C::BINS }>) {
                C::prepare(taps, filters, cx);
            }

            #[kernel(name = concat!("apply_", stringify!($module)))]
            pub fn apply(
                cx: Context<C>,
                input: &Rows<{ C::INPUT_LEN }>,
                filters: &Global<Gain<C>>,
                which: usize,
                output: &mut Rows<{ C::OUTPUT_LEN }>,
            ) {
                let mut regs = C::load(input, cx);
                C::$method(&mut regs, filters, which, cx);
                C::store(&regs, output, cx);
            }
        }
    };
}
convolution_kinds!(kernels);

/// Calls `$each!` with the rows that `one_kernel_for_each_type!` takes.
#[macro_export]
macro_rules! padded_kinds {
    ($each:ident) => {
        $each!(half_zeros: Padded<Fft<1024, Forward, f32, Block>, 512>);
        $each!(both_ends: Padded<Fft<360, Inverse, f64, Block>, 100, 77>);
        $each!(odd_samples: Padded<RealFft<400, Forward, f32, Block>, 255>);
        $each!(few_bins: Padded<RealFft<256, Inverse, f32, Block>, 20, 101>);
        $each!(cepstrum: Padded<Dct<40, 2, Forward, f32, Thread>, { fftdx::ALL }, 13>);
    };
}
padded_kinds!(one_kernel_for_each_type);

type Matched = linear_50::C;
type Short = real_linear_13::C;

#[kernel]
pub fn prepare_reversed(
    cx: Context<Matched>,
    taps: &Batch<Complex<f32>, 11>,
    filters: &mut Batch<Gain<Matched>, { Matched::BINS }>,
) {
    Matched::prepare_reversed(taps, filters, cx);
}

/// In place, in rows whose ends are declared zero. The registers past the signal hold NaN too.
#[kernel]
pub fn poisoned_padding(cx: Context<Short>, rows: &mut Batch<bf16, 17>, filters: &Global<Gain<Short>>) {
    let mut regs = [Complex::new(f32::NAN, f32::NAN); Short::STORAGE_SIZE];
    let mut loaded = Short::load(rows, cx);
    let mut samples = [0.0; 13];
    Short::for_each_input(&mut loaded, cx, |sample, value| samples[sample] = *value);
    Short::for_each_input(&mut regs, cx, |sample, value| *value = samples[sample]);
    Short::convolve(&mut regs, filters, 0, cx);
    Short::store(&regs, rows, cx);
}

type Derivative = RealConvolution<Circular<96>, f64, Block>;

#[kernel]
pub fn differentiate(cx: Context<Derivative>, rows: &mut Batch<f64, 96>) {
    let mut regs = Derivative::load(rows, cx);
    Derivative::filter_with(&mut regs, cx, |bin, value| *value *= Complex::new(0.0, bin as f64));
    Derivative::store(&regs, rows, cx);
}
