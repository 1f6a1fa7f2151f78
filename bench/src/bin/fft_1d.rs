//! One complex `f32` transform in unified memory, beside cuFFT: copy in, transform and synchronise.

use anyhow::Result;
use fftdx::{Complex, Forward};
use fftdx_bench::{cufft, median, on_the_clock, print_row};
use fftdx_host::cust::memory::{CopyDestination, DeviceSlice, UnifiedBuffer};
use fftdx_host::cust::stream::{Stream, StreamFlags};
use fftdx_host::plan::{C2c, Problem};
use fftdx_host::{Device, cust, validate};

const RUNS: usize = 201;
const NAMES: [&str; 2] = ["fftdx", "cuFFT"];

type Curve = fn(f64) -> f64;
const CURVES: [(&str, Curve); 5] =
    [("1", |_| 1.0), ("log N", f64::log2), ("N", |n| n), ("N log N", |n| n * n.log2()), ("N²", |n| n * n)];

fn main() -> Result<()> {
    let _context = cust::quick_init()?;
    let device = Device::gpu(0)?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let mut times = [Vec::new(), Vec::new()];
    for length in (10..=20).map(|bits| 1 << bits) {
        let both = measure(&device, &stream, length)?;
        times.iter_mut().zip(both).for_each(|(all, seconds)| all.push((length as f64, seconds)));
        let items = length as f64 / both[0] / 1e9;
        let cells = [
            ("fftdx, µs", format!("{:.1}", both[0] * 1e6)),
            ("cuFFT, µs", format!("{:.1}", both[1] * 1e6)),
            ("fftdx, 10⁹ items/s", format!("{items:.3}")),
            ("fftdx, GB/s", format!("{:.2}", items * size_of::<Complex<f32>>() as f64)),
        ];
        print_row("N", &length.to_string(), cells)?;
    }
    for (name, times) in NAMES.iter().zip(&times) {
        let (curve, factor, error) = fit(times);
        let cells =
            [("time", format!("{:.4} ns × {curve}", factor * 1e9)), ("RMS error", format!("{:.0}%", error * 100.0))];
        print_row("best fit", name, cells)?;
    }
    Ok(())
}

fn measure(device: &Device, stream: &Stream, length: usize) -> Result<[f64; 2]> {
    let tones = (0..length).map(|k| std::f64::consts::PI * k as f64 / length as f64);
    let tones = tones.map(|angle| Complex::cis(10.0 * angle) + 0.5 * Complex::cis(25.0 * angle));
    let signal = Vec::from_iter(tones.map(|value| Complex::new(value.re as f32, value.im as f32)));
    let expected = validate::reference::<Forward, _>(&signal, length);
    let ours = Problem::<C2c<f32>>::new([length]).plan(device)?;
    let theirs = cufft::Plan::new(&[length], 1, [cufft::Data::ComplexF32; 2])?;
    // SAFETY: the stream outlives this function.
    unsafe { theirs.set_stream(stream) }?;

    let time = |is_ours: bool| {
        let poisoned = || UnifiedBuffer::new(&Complex::new(f32::NAN, f32::NAN), length);
        let mut input = poisoned()?;
        let mut output = poisoned()?;
        let mut run = || {
            let addresses = [input.as_mut_ptr() as u64, output.as_mut_ptr() as u64];
            // SAFETY: both buffers have that length, and are left alone until the stream is done.
            unsafe {
                DeviceSlice::from_raw_parts(cust::memory::DevicePointer::from_raw(addresses[0]), length)
                    .copy_from(&signal)?;
                match is_ours {
                    true => ours.enqueue::<Forward>(stream.as_inner().cast(), (&input, &mut output))?,
                    false => theirs.execute(addresses[0], addresses[1], -1)?,
                }
            }
            Ok(stream.synchronize()?)
        };
        let seconds = median(RUNS, || Ok(on_the_clock(&mut run)?.1))?;
        validate::check(&output, &expected, 1e-6)?;
        anyhow::Ok(seconds)
    };
    Ok([time(true)?, time(false)?])
}

/// The curve whose multiple is nearest to `times` by least squares, that factor, and the error relative to their mean.
fn fit(times: &[(f64, f64)]) -> (&'static str, f64, f64) {
    let mean =
        |term: &dyn Fn(f64, f64) -> f64| times.iter().map(|&(n, time)| term(n, time)).sum::<f64>() / times.len() as f64;
    let fits = CURVES.map(|(name, curve)| {
        let factor = mean(&|n, time| time * curve(n)) / mean(&|n, _| curve(n).powi(2));
        (name, factor, mean(&|n, time| (time - factor * curve(n)).powi(2)).sqrt() / mean(&|_, time| time))
    });
    fits.into_iter().min_by(|a, b| a.2.total_cmp(&b.2)).expect("there are curves")
}

#[test]
fn the_fit_finds_a_known_curve() {
    let (curve, factor, error) = fit(&[1024.0_f64, 4096.0, 65536.0].map(|n| (n, 3.0 * n * n.log2())));
    assert!(curve == "N log N" && (factor - 3.0).abs() < 1e-9 && error < 1e-9);
}
