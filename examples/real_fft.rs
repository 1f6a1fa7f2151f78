//! Removes a hum from real signals: R2C, a notch and C2R in one kernel.

use fftdx::{norm, prelude::*};

const N: usize = 1000;
type Spectrum = RealFft<N, Forward<norm::Backward>, f32, Block>;

#[kernel]
fn notch(cx: Context<Spectrum>, signals: &mut Batch<f32, N>, hum_bin: usize) {
    let mut regs = Spectrum::load(signals, cx);
    Spectrum::execute(&mut regs, cx);
    Spectrum::for_each_output(&mut regs, cx, |bin, value| *value *= if bin == hum_bin { 0.0 } else { 1.0 });
    <Spectrum as Transform>::Opposite::execute(&mut regs, cx);
    <Spectrum as Transform>::Opposite::store(&regs, signals, cx);
}

#[cfg(not(target_os = "cuda"))]
fn main() -> Result<(), fftdx_host::Error> {
    use fftdx_host::{Device, include_ptx, validate};

    let device = Device::detect()?;
    println!("{}", Spectrum::plan());

    // Each row is a second of its own note, under a hum of 50 Hz.
    let (batch, hum) = (10, 50);
    let wave = |hertz: usize, at: usize| (std::f64::consts::TAU * (hertz * at % N) as f64 / N as f64).sin();
    let notes: Vec<_> = (0..batch * N).map(|at| wave(220 + 20 * (at / N), at)).collect();
    let noisy: Vec<_> = notes.iter().enumerate().map(|(at, note)| (note + wave(hum, at)) as f32).collect();

    let mut signals = device.upload(&noisy)?;
    device.load::<notch>(include_ptx!("real_fft"))?.launch(batch, (&mut signals, hum))?;

    let error = validate::check(&signals.download()?, &validate::widen(&notes), 4e-7)?;
    println!("relative L2 distance from the clean notes: {error:.2e}");
    println!("Success");
    Ok(())
}

#[test]
fn succeeds() -> Result<(), fftdx_host::Error> {
    main()
}
