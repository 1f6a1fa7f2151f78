//! From samples to decibels in one kernel: window, real FFT, power, mel bands, logarithm.

use fftdx::prelude::*;

pub const WINDOW: usize = 400;
pub const HOP: usize = 160;
pub const BINS: usize = WINDOW / 2 + 1;
pub const BANDS: usize = 80;
/// The most bins in one band, at any sample rate up to 384 kHz.
pub const WIDEST_BAND: usize = 28;

const FRAMES_PER_BLOCK: usize = 8;
pub type Spectrum = RealFft<WINDOW, Forward, f32, Block<10, FRAMES_PER_BLOCK>>;

/// The batch is the frames, each centred on a multiple of `HOP`. A band has `counts[band]` bins from `firsts[band]`,
/// and `weights[i * BANDS + band]` for the `i`th of those.
#[kernel]
pub fn log_mel(
    cx: Context<Spectrum>,
    samples: &Global<f32>,
    window: &Array<f32, WINDOW>,
    firsts: &Array<u32, BANDS>,
    counts: &Array<u32, BANDS>,
    weights: &Array<f32, { WIDEST_BAND * BANDS }>,
    decibels: &mut Batch<f32, BANDS>,
) {
    let mut regs = fftdx::Registers::<Spectrum>::default();
    let (centre, last) = (cx.item() * HOP, samples.len() - 1);
    if centre >= WINDOW / 2 && centre + WINDOW / 2 <= last {
        regs = Spectrum::load_strided(samples, cx, |frame| Line::new(frame * HOP - WINDOW / 2, 1));
    } else if decibels.has_row(cx.item()) {
        // The signal is mirrored at both ends.
        Spectrum::for_each_input(&mut regs, cx, |at, value| {
            *value = samples.read(last - last.abs_diff((centre + at).abs_diff(WINDOW / 2)));
        });
    }
    Spectrum::for_each_input(&mut regs, cx, |at, value| *value *= window.read(at));
    Spectrum::execute(&mut regs, cx);

    let (power, start) = (cx.scratch::<f32>(), cx.slot() * BINS);
    cx.sync_block();
    Spectrum::for_each_output(&mut regs, cx, |bin, value| power.write(start + bin, value.norm_sqr()));
    cx.sync_block();
    if decibels.has_row(cx.item()) {
        for band in (cx.thread()..BANDS).step_by(Spectrum::STRIDE) {
            let (first, count) = (start + firsts.read(band) as usize, counts.read(band) as usize);
            let sum: f32 = (0..count).map(|i| weights.read(i * BANDS + band) * power.read(first + i)).sum();
            decibels.write(cx.item() * BANDS + band, 10.0 * libm::log10f(sum.max(1e-10)));
        }
    }
}
