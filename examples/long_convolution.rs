//! A sequence model's gated long convolution, `y = gate · (filter ∗ u + skip · u)`: causal, with a filter as long as
//! the sequence for each channel, on `bf16` activations.

use fftdx::{Stored, prelude::*};

const LENGTH: usize = 1024;
type Mixer = RealConvolution<Causal<LENGTH>, f32, Block>;
type Activations = Batch<bf16, LENGTH>;

#[kernel]
fn prepare(cx: Context<Mixer>, taps: &Batch<f32, LENGTH>, filters: &mut Batch<Gain<Mixer>, { Mixer::BINS }>) {
    Mixer::prepare(taps, filters, cx);
}

/// Rows run through the channels of one sequence, and then those of the next.
#[kernel]
fn mix(cx: Context<Mixer>, u: &Activations, gate: &Activations, filters: &Global<Gain<Mixer>>, y: &mut Activations) {
    let mut regs = Mixer::load(u, cx);
    Mixer::convolve(&mut regs, filters, cx.item() % (filters.len() / Mixer::BINS), cx);
    if gate.has_row(cx.item()) {
        let gate_at = |step: usize| Stored::<f32>::widen(gate.read(cx.item() * LENGTH + step));
        Mixer::for_each(&mut regs, cx, |step, value| *value *= gate_at(step));
    }
    Mixer::store(&regs, y, cx);
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    const CHANNELS: usize = 3;
    let (device, ptx) = (Device::detect()?, include_ptx!("long_convolution"));
    println!("{}", Mixer::plan());

    // Filters that fade with distance. The skip connection is only more weight on the first tap.
    let mut taps = validate::random_real::<f32>(CHANNELS * LENGTH, 1);
    for (filter, skip) in taps.chunks_mut(LENGTH).zip(validate::random_real::<f32>(CHANNELS, 2)) {
        filter.iter_mut().zip(0u16..).for_each(|(tap, distance)| *tap *= (-f32::from(distance) / 300.0).exp());
        filter[0] += skip;
    }
    let mut filters = device.allocate(CHANNELS * Mixer::BINS)?;
    device.load::<prepare>(ptx)?.launch(CHANNELS, (&device.upload(&taps)?, &mut filters))?;

    let rows = 2 * CHANNELS;
    let ([u, gate], mut y) =
        ([3, 4].map(|seed| validate::random_real::<bf16>(rows * LENGTH, seed)), device.allocate(rows * LENGTH)?);
    device.load::<mix>(ptx)?.launch(rows, (&device.upload(&u)?, &device.upload(&gate)?, &filters, &mut y))?;

    let expected = (0..rows * LENGTH).map(|at| {
        let (past, filter) = (&u[at / LENGTH * LENGTH..=at], &taps[at / LENGTH % CHANNELS * LENGTH..]);
        f64::from(gate[at]) * past.iter().rev().zip(filter).map(|(u, tap)| f64::from(*u) * f64::from(*tap)).sum::<f64>()
    });
    let error = validate::check(&y.download()?, &validate::widen(&Vec::from_iter(expected)), 2e-3)?;
    println!("relative L2 distance from the direct sum, after rounding to bf16: {error:.2e}");
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
