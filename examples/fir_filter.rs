//! Low-pass filters a stream of any length by overlap-save: each item convolves one frame, and keeps the part of it
//! that did not wrap round.

use fftdx::prelude::*;

const TAPS: usize = 257;
const FRAME: usize = 2048;
/// The new samples in each frame.
const HOP: usize = FRAME - (TAPS - 1);
type Fir = RealConvolution<Circular<FRAME, TAPS>, f32, Block>;

#[kernel]
fn prepare(cx: Context<Fir>, taps: &Batch<f32, TAPS>, filters: &mut Batch<Gain<Fir>, { Fir::BINS }>) {
    Fir::prepare(taps, filters, cx);
}

#[kernel]
fn filter(cx: Context<Fir>, input: &Global<f32>, fir: &Array<Gain<Fir>, { Fir::BINS }>, output: &mut Global<f32>) {
    // Before the stream's start this wraps round to an index past its end, where the samples are zero too.
    let position = |sample: usize| (cx.item() * HOP + sample).wrapping_sub(TAPS - 1);
    let mut regs = [Complex::ZERO; Fir::STORAGE_SIZE];
    Fir::for_each(&mut regs, cx, |sample, value| *value = input.get(position(sample)).unwrap_or_default());
    Fir::convolve(&mut regs, fir, 0, cx);
    Fir::for_each(&mut regs, cx, |sample, value| {
        if sample >= TAPS - 1 && position(sample) < output.len() {
            output.write(position(sample), *value);
        }
    });
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};
    use std::f32::consts::PI;

    let (device, ptx) = (Device::detect()?, include_ptx!("fir_filter"));
    println!("{}", Fir::plan());

    // A sinc under a Hann window, which passes a tenth of the band.
    let tap = |at: f32| {
        if at == 0.0 { 0.1 } else { (0.1 * PI * at).sin() / (PI * at) * (PI * at / TAPS as f32).cos().powi(2) }
    };
    let taps: Vec<_> = (0..TAPS).map(|index| tap(index as f32 - (TAPS / 2) as f32)).collect();
    let stream = validate::random_real::<f32>(20_001, 1);

    let (mut fir, mut output) = (device.allocate(Fir::BINS)?, device.allocate(stream.len())?);
    device.load::<prepare>(ptx)?.launch(1, (&device.upload(&taps)?, &mut fir))?;
    device.load::<filter>(ptx)?.launch(stream.len().div_ceil(HOP), (&device.upload(&stream)?, &fir, &mut output))?;

    let sum = |end: usize| stream[..=end].iter().rev().zip(&taps).map(|(x, h)| f64::from(*x) * f64::from(*h)).sum();
    let expected: Vec<f64> = (0..stream.len()).map(sum).collect();
    let error = validate::check(&output.download()?, &validate::widen(&expected), 1e-6)?;
    println!("relative L2 distance from the direct sum: {error:.2e}");
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
