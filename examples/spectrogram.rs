//! From 16-bit samples to the power of windowed frames in decibels, in one launch, at a length from the command line.
//!
//! It compiles no kernel of its own: the plan generates one, with both steps fused in.

use clap::Parser;
use fftdx::{Complex, Forward};
use fftdx_host::plan::step::{index, value};
use fftdx_host::plan::untyped::{Array, Description, Run, Transform};
use fftdx_host::{Device, Error, validate};
use std::f64::consts::PI;

const FRAMES: usize = 20;

#[derive(Parser)]
#[command(about = "Computes a spectrogram of noise, and checks it")]
struct Options {
    /// The samples of a frame. Frames overlap by half.
    #[arg(default_value_t = 400, value_parser = clap::value_parser!(u32).range(2..=1 << 22))]
    length: u32,
}

fn run(length: usize) -> Result<(), Error> {
    let (device, hop, bins) = (Device::detect()?, length / 2, length / 2 + 1);
    let plan = Description::new(Transform::R2c, &[FRAMES, length])
        .axes(&[1])
        .input(Array::of::<i16>().strides(&[hop as isize, 1]))
        .on_load(value() * (index(1) / length as f64).sin_pi().power())
        .on_store((value().power() + 1.0).log10() * 10.0)
        .plan(&device)?;
    println!("{plan}");

    let noise = validate::random_real::<f32>((FRAMES - 1) * hop + length, 1);
    let samples = Vec::from_iter(noise.iter().map(|noise| (noise * 30_000.0) as i16));
    let mut decibels = device.allocate::<f32>(FRAMES * bins)?;
    let mut workspace = device.allocate(plan.footprint().workspace_bytes)?;
    plan.execute(Run::new(&device.upload(&samples)?, &mut decibels).workspace(&mut workspace))?;

    let expected = samples.windows(length).step_by(hop).flat_map(|frame| {
        let windowed = (0..length).map(|at| f64::from(frame[at]) * (PI * at as f64 / length as f64).sin().powi(2));
        let spectrum = validate::reference::<Forward, _>(&Vec::from_iter(windowed), length);
        spectrum.into_iter().take(bins).map(|bin| Complex::from((bin.norm_sqr() + 1.0).log10() * 10.0))
    });
    let error = validate::check(&decibels.download()?, &Vec::from_iter(expected), 2e-6)?;
    println!("relative L2 distance from the same steps in f64: {error:.2e}");
    println!("Success");
    Ok(())
}

fn main() -> Result<(), Error> {
    run(Options::parse().length as usize)
}

#[test]
fn succeeds() -> Result<(), Error> {
    [400, 441, 1009].into_iter().try_for_each(run)
}
