//! Rows that are not simply a transform's own: in place, interleaved, converted and in half precision.

use fftdx::{norm, prelude::*};

type Frame = RealFft<1024, Forward, f32, Block<16, 4>>;
type Speech = RealFft<400, Forward, f32, Block>;
type Short = Fft<96, Forward, f32, Block>;
type Mean = Fft<4096, Forward<norm::Forward>, Pair<f16>, Block>;
type Unitary = Fft<4096, Forward<norm::Ortho>, Pair<f16>, Block>;
type PrimeMean = Fft<509, Forward<norm::Forward>, Pair<f16>, Block>;
type RealMean = RealFft<1024, Forward<norm::Forward>, Pair<f16>, Block>;

#[kernel]
pub fn real_in_place(cx: Context<Frame>, rows: &mut Batch<f32, 1026>) {
    let mut regs = Frame::load(rows, cx);
    Frame::execute(&mut regs, cx);
    Frame::store(&regs, rows, cx);
}

#[kernel]
pub fn windowed_speech(
    cx: Context<Speech>,
    pcm: &Batch<i16, 400>,
    window: &Array<f32, 400>,
    power: &mut Batch<f32, 201>,
) {
    let mut regs = Speech::load_with(pcm, cx, f32::from);
    Speech::for_each_input(&mut regs, cx, |sample, value| *value *= window.read(sample));
    Speech::execute(&mut regs, cx);
    Speech::store_with(&regs, power, cx, |bin| bin.norm_sqr());
}

macro_rules! transforms {
    ($($name:ident: $F:ty, $From:ty => $To:ty;)*) => {$(
        #[kernel]
        pub fn $name(cx: Context<$F>, input: &$From, output: &mut $To) {
            fftdx_kernels::generic::transform(cx, input, output);
        }
    )*};
}
transforms!(
    stored_f16: Short, Batch<Complex<f16>, 96> => Batch<Complex<f16>, 96>;
    stored_bf16: Short, Batch<Complex<bf16>, 96> => Batch<Complex<bf16>, 96>;
    stored_real_f16: Speech, Batch<f16, 400> => Batch<Complex<f16>, 201>;
    stored_real_bf16: RealFft<13, Inverse, f32, Block>, Batch<Complex<bf16>, 7> => Batch<bf16, 13>;
    short_c2r: RealFft<8, Inverse, f32, Block>, Batch<Complex<f32>, 5> => Batch<f32, 8>;
    odd_c2r: RealFft<5, Inverse, f32, Block>, Batch<Complex<f32>, 3> => Batch<f32, 5>;
    mean: Mean, Batch<Complex<f16>, 4096> => Batch<Complex<f16>, 4096>;
    unitary: Unitary, Batch<Complex<f16>, 4096> => Batch<Complex<f16>, 4096>;
    prime_mean: PrimeMean, Batch<Complex<f16>, 509> => Batch<Complex<f16>, 509>;
    real_mean: RealMean, Batch<f16, 1024> => Batch<Complex<f16>, 513>;
);

#[kernel]
pub fn half_convolution(
    cx: Context<Unitary>,
    input: &Batch<Complex<f16>, 4096>,
    gains: &Array<Complex<f16>, 4096>,
    output: &mut Batch<Complex<f16>, 4096>,
) {
    fftdx_kernels::generic::convolve(cx, input, gains, output);
}

type InOneThread = RealFft<22, Forward, f32, Thread>;

/// Every `other_input`th item reads `second`, and every `no_output`th stores nothing, so a warp need not move as one.
#[kernel]
pub fn lanes_that_differ(
    cx: Context<InOneThread>,
    first: &Batch<f32, 24>,
    second: &Batch<f32, 24>,
    output: &mut Batch<Complex<f32>, 12>,
    other_input: usize,
    no_output: usize,
) {
    let mut regs = InOneThread::load(if cx.item().is_multiple_of(other_input) { second } else { first }, cx);
    InOneThread::execute(&mut regs);
    if !cx.item().is_multiple_of(no_output) {
        InOneThread::store(&regs, output, cx);
    }
}
