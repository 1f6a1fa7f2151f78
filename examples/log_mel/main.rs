//! The log-mel spectrogram of a WAV file, saved as a PNG.
//!
//! It equals torchaudio's `AmplitudeToDB()` of `MelSpectrogram(rate, n_fft=400, hop_length=160, n_mels=80)`, on the
//! mean of the file's channels.

mod kernels;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fftdx::{Forward, Operation};
use fftdx_host::{Device, include_ptx, validate};
use kernels::{BANDS, BINS, HOP, Spectrum, WIDEST_BAND, WINDOW};
use std::path::{Path, PathBuf};

const TUNE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/log_mel/tune.wav");
const HIGHEST_RATE: u32 = 384_000;
/// From the picture's brightest colour to its darkest.
const RANGE_IN_DECIBELS: f32 = 70.0;

/// Saves the log-mel spectrogram of a WAV file as a PNG.
#[derive(Parser)]
struct Arguments {
    #[arg(default_value = TUNE)]
    wav: PathBuf,
    #[arg(default_value = "log_mel.png")]
    png: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { wav, png } = Arguments::parse();
    let (samples, rate) = read(&wav).with_context(|| format!("reading {}", wav.display()))?;
    println!("{}", Spectrum::plan());
    let decibels = spectrogram(&samples, rate)?;
    let error = check(&decibels, &samples, rate)?;
    println!("{} frames; relative L2 distance of their power from f64's: {error:.2e}", decibels.len() / BANDS);
    draw(&decibels).save(&png).with_context(|| format!("writing {}", png.display()))?;
    println!("Success: wrote {}", png.display());
    Ok(())
}

/// The mean of the channels, between -1 and 1, and the sample rate.
fn read(path: &Path) -> Result<(Vec<f32>, u32)> {
    let reader = hound::WavReader::open(path)?;
    let hound::WavSpec { channels, sample_rate: rate, bits_per_sample, sample_format } = reader.spec();
    ensure!((1..=HIGHEST_RATE).contains(&rate), "a sample rate of {rate} Hz is not from 1 to {HIGHEST_RATE}");
    let full_scale = 2f32.powi(i32::from(bits_per_sample) - 1);
    let interleaved: Result<Vec<f32>, _> = match sample_format {
        hound::SampleFormat::Float => reader.into_samples().collect(),
        hound::SampleFormat::Int => {
            reader.into_samples().map(|sample| sample.map(|n: i32| n as f32 / full_scale)).collect()
        }
    };
    let mean = |instant: &[f32]| instant.iter().sum::<f32>() / f32::from(channels);
    let samples = Vec::from_iter(interleaved?.chunks(channels.into()).map(mean));
    ensure!(samples.len() > WINDOW / 2, "{} samples are too few to mirror: it takes {}", samples.len(), WINDOW / 2 + 1);
    ensure!(samples.iter().all(|sample| sample.is_finite()), "a sample is not a finite number");
    Ok((samples, rate))
}

fn hann(at: usize) -> f64 {
    (std::f64::consts::PI * at as f64 / WINDOW as f64).sin().powi(2)
}

/// Each band's weight for each bin: triangles whose corners are evenly spaced on the HTK mel scale.
fn bands(rate: u32) -> Vec<Vec<f64>> {
    let nyquist = f64::from(rate / 2);
    let corner = |number: usize| 700.0 * ((1.0 + nyquist / 700.0).powf(number as f64 / (BANDS + 1) as f64) - 1.0);
    let weight = |band: usize, bin: usize| {
        let ([low, peak, high], hertz) =
            ([0, 1, 2].map(|i| corner(band + i)), nyquist * bin as f64 / (BINS - 1) as f64);
        ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak)).max(0.0)
    };
    (0..BANDS).map(|band| (0..BINS).map(|bin| weight(band, bin)).collect()).collect()
}

/// A row of `BANDS` for each frame.
fn spectrogram(samples: &[f32], rate: u32) -> Result<Vec<f32>> {
    let (mut firsts, mut counts, mut weights) = ([0u32; BANDS], [0u32; BANDS], [0f32; WIDEST_BAND * BANDS]);
    for (band, all) in bands(rate).iter().enumerate() {
        let first = all.iter().position(|weight| *weight > 0.0).unwrap_or(0);
        for (i, weight) in all[first..].iter().take_while(|weight| **weight > 0.0).enumerate() {
            (firsts[band], counts[band], weights[i * BANDS + band]) = (first as u32, i as u32 + 1, *weight as f32);
        }
    }
    let (device, frames) = (Device::detect()?, 1 + samples.len() / HOP);
    let window = device.upload(&Vec::from_iter((0..WINDOW).map(|at| hann(at) as f32)))?;
    let (samples, weights) = (device.upload(samples)?, device.upload(&weights)?);
    let (firsts, counts, mut decibels) =
        (device.upload(&firsts)?, device.upload(&counts)?, device.allocate(frames * BANDS)?);
    let kernel = device.load::<kernels::log_mel>(include_ptx!("log_mel"))?;
    kernel.launch(frames, (&samples, &window, &firsts, &counts, &weights, &mut decibels))?;
    Ok(decibels.download()?)
}

/// In power, since the decibels of a band far below its frame's loudest are mostly rounding error.
fn check(decibels: &[f32], samples: &[f32], rate: u32) -> Result<f64> {
    let (before, after) = (samples[1..=WINDOW / 2].iter().rev(), samples.iter().rev().skip(1).take(WINDOW / 2));
    let padded = Vec::from_iter(before.chain(samples).chain(after).map(|sample| f64::from(*sample)));
    let frames = padded.windows(WINDOW).step_by(HOP).flat_map(|frame| (0..WINDOW).map(|at| frame[at] * hann(at)));
    let (spectra, bands) = (validate::reference::<Forward, _>(&Vec::from_iter(frames), WINDOW), bands(rate));
    let mut expected = Vec::new();
    for (bins, band) in spectra.chunks(WINDOW).flat_map(|bins| bands.iter().map(move |band| (bins, band))) {
        expected.push(band.iter().zip(bins).map(|(weight, bin)| weight * bin.norm_sqr()).sum::<f64>().max(1e-10));
    }
    let power = Vec::from_iter(decibels.iter().map(|level| 10f64.powf(f64::from(*level) / 10.0)));
    Ok(validate::check(&power, &validate::widen(&expected), 3e-6)?)
}

/// A pixel for each band of each frame, with time to the right and pitch upwards.
fn draw(decibels: &[f32]) -> image::RgbImage {
    let loudest = decibels.iter().copied().fold(f32::MIN, f32::max);
    image::RgbImage::from_fn((decibels.len() / BANDS) as u32, BANDS as u32, |frame, row| {
        let level = decibels[frame as usize * BANDS + BANDS - 1 - row as usize];
        colorous::MAGMA.eval_continuous((1.0 + (level - loudest) / RANGE_IN_DECIBELS).into()).into_array().into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_torchaudio() -> Result<()> {
        let (samples, rate) = read(TUNE.as_ref())?;
        let decibels = spectrogram(&samples, rate)?;
        check(&decibels, &samples, rate)?;
        let rows = include_str!("tune_by_torchaudio.txt").lines().filter(|line| !line.starts_with('#'));
        let expected: Vec<f32> = rows.flat_map(str::split_whitespace).map(str::parse).collect::<Result<_, _>>()?;
        let ours = Vec::from_iter(decibels.chunks(BANDS).step_by(25).flatten());
        assert_eq!(ours.len(), expected.len());
        assert!(ours.iter().zip(&expected).all(|(ours, theirs)| (*ours - theirs).abs() < 2e-3));
        assert_eq!(draw(&decibels).dimensions(), (301, 80));
        Ok(())
    }

    #[test]
    fn reads_any_depth_channels_and_rate_and_refuses_too_little() -> Result<()> {
        let file = tempfile::NamedTempFile::new()?;
        for (bits_per_sample, channels, sample_rate, len) in
            [(8, 1, 8000, 201), (24, 2, HIGHEST_RATE, 480), (16, 6, 44100, 200)]
        {
            let spec =
                hound::WavSpec { channels, sample_rate, bits_per_sample, sample_format: hound::SampleFormat::Int };
            let (mut writer, signal) = (hound::WavWriter::create(&file, spec)?, validate::random_real::<f32>(len, 1));
            for (sample, channel) in
                signal.iter().flat_map(|sample| (0..channels).map(move |channel| (sample, channel)))
            {
                writer.write_sample(if channel == 0 {
                    (sample * 2f32.powi(i32::from(bits_per_sample) - 1)) as i32
                } else {
                    0
                })?;
            }
            writer.finalize()?;
            match read(file.path()) {
                Ok((samples, rate)) => {
                    assert!(
                        len > 200
                            && samples.iter().zip(signal).all(|(a, b)| (a - b / f32::from(channels)).abs() < 0.01)
                    );
                    check(&spectrogram(&samples, rate)?, &samples, rate)?;
                }
                Err(error) => assert!(error.to_string().starts_with("200 samples are too few")),
            }
        }
        Ok(())
    }
}
