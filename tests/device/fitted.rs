//! Transforms that fit into a kernel of the user's own design.

use fftdx::{ByParts, Inside, Sm90, WithScratch, prelude::*};

pub type Rows<const N: usize> = Batch<Complex<f32>, N>;

macro_rules! inside {
    ($($name:ident: $F:ty, $size:literal in $Block:ty;)*) => {$(
        #[kernel]
        pub fn $name(cx: Context<$Block>, input: &Rows<$size>, output: &mut Rows<$size>) {
            if let Some(cx) = cx.inner() {
                let mut regs = <$F>::load(input, cx);
                <$F as Transform>::execute(&mut regs, cx);
                <$F>::store(&regs, output, cx);
            }
        }
    )*};
}
type InWarps = Fft<256, Forward, f32, Block<16, 4>>;
type OnThreeWarps = Fft<1920, Forward, f32, Block<20, 1>>;
type Ragged = Fft<400, Forward, f32, Block<20, 3>>;
type Single = Fft<16, Forward, f32, Thread>;
inside!(
    warps_in_a_larger_block: InWarps, 256 in Inside<InWarps, 160>;
    block_in_a_larger_block: OnThreeWarps, 1920 in Inside<OnThreeWarps, 16, 16>;
    block_of_another_shape: Ragged, 400 in Inside<Ragged, 3, 4, 5>;
    threads_in_a_cube: Single, 16 in Inside<Single, 8, 4, 8>;
);

type Consumer = Fft<1024, Forward, f32, Block<16, 1>>;

/// While two warps transform the item's first row, two more fetch its second, back to front.
#[kernel]
pub fn producer_and_consumer(
    cx: Context<Inside<Consumer, 32, 4>>,
    first: &mut Rows<1024>,
    second: &mut Rows<1024>,
    #[shared(1024)] staged: Shared<Complex<f32>>,
) {
    if let Some(cx) = cx.inner() {
        let mut regs = Consumer::load(first, cx);
        Consumer::execute(&mut regs, cx);
        Consumer::store(&regs, first, cx);
    } else {
        let [x, y, _] = cx.coordinates();
        for point in (0..16).map(|run| 1023 - (64 * run + 32 * (y - 2) + x)) {
            staged.write(point, second.read(cx.item() * 1024 + point));
        }
    }
    cx.sync_block();
    if let Some(cx) = cx.inner() {
        let mut regs = [Complex::ZERO; Consumer::STORAGE_SIZE];
        Consumer::for_each(&mut regs, cx, |point, value| *value = staged.read(point));
        Consumer::execute(&mut regs, cx);
        Consumer::store(&regs, second, cx);
    }
}

pub type Halved = Fft<1024, Forward, f32, Block<16, 1, Sm90, ByParts>>;

/// Reverses the spectrum in the scratch, between a transform and its inverse. That reverses the signal.
#[kernel]
pub fn reuses_the_scratch(cx: Context<WithScratch<Halved, 8192>>, rows: &mut Rows<1024>) {
    let (mut regs, bins) = (Halved::load(rows, cx), cx.scratch::<Complex<f32>>());
    Halved::execute(&mut regs, cx);
    cx.sync_block();
    Halved::for_each(&mut regs, cx, |bin, value| bins.write((1024 - bin) % 1024, *value));
    cx.sync_block();
    Halved::for_each(&mut regs, cx, |bin, value| *value = bins.read(bin));
    cx.sync_block();
    <Halved as Transform>::Opposite::execute(&mut regs, cx);
    Halved::store(&regs, rows, cx);
}

macro_rules! by_parts {
    ($($name:ident $size:literal),*) => {$(
        #[kernel]
        pub fn $name(
            cx: Context<Fft<$size, Forward, f32, Block<0, 0, Sm90, ByParts>>>,
            input: &Rows<$size>,
            output: &mut Rows<$size>,
        ) {
            fftdx_kernels::generic::transform(cx, input, output);
        }
    )*};
}
by_parts!(by_parts_64 64, by_parts_257 257, by_parts_1000 1000, by_parts_4096 4096);
