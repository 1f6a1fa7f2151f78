//! Sizes that only a GPU runs in good time.

use crate::checker::{Case, WAYS, Way, in_parallel};
use fftdx::{Complex, Forward, Inverse, norm::Backward};
use fftdx_host::plan::{C2c, Placement, Problem};
use fftdx_host::{Buffer, Device, validate};
use rayon::prelude::*;

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "skipped: no GPU")]
fn millions_of_points() {
    let device = Device::gpu(0).unwrap();
    let lines = (18..=24).map(|bits| 1 << bits).chain([
        1_000_000,
        4_782_969,
        1_000_003,
        2 * 1_000_003,
        10_000_019,
        53 * 157 * 1613,
    ]);
    let arrays =
        [[1, 4096, 4096], [1, 8192, 300], [1, 1080, 1920], [1, 1009, 1013], [256; 3], [101, 90, 77], [16_411, 5, 6]];
    in_parallel(lines.map(|length| [1, 1, length]).chain(arrays).enumerate(), |(index, lengths)| {
        for (turn, way) in WAYS.into_iter().enumerate() {
            let case = Case::new(way, lengths, 1, (index + turn) % 2 == 0);
            if way == Way::Inverse {
                case.check_in::<f64>(&device)
            } else {
                case.check_in::<f32>(&device)
            };
        }
    });
}

/// Random values that repeat only after a prime number of them.
fn long_signal(device: &Device, len: usize) -> (Buffer<Complex<f32>>, Vec<Complex<f32>>) {
    let (mut buffer, period) = (device.allocate(len).unwrap(), validate::random::<f32>(10_000_019, 1));
    for start in (0..len).step_by(period.len()) {
        buffer.write(start, &period[..period.len().min(len - start)]).unwrap();
    }
    (buffer, period)
}

fn window(buffer: &Buffer<Complex<f32>>, start: usize, len: usize) -> Vec<Complex<f32>> {
    let mut values = vec![Complex::ZERO; len];
    buffer.read(start, &mut values).unwrap();
    values
}

/// One test, so that only one of its 32 GiB problems is in memory at a time.
#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "skipped: no GPU")]
fn more_than_two_to_the_31_elements() {
    let device = Device::gpu(0).unwrap();
    let original = |period: &[Complex<f32>], start: usize, len| {
        Vec::from_iter((start..start + len).map(|at| period[at % period.len()]))
    };
    for (length, batch) in [(4096, 131_073), (4096, 1_048_577), (1000, 2_200_000), (1009, 2_200_000)] {
        let (mut data, period) = long_signal(&device, length * batch);
        let plan = Problem::<C2c<f32>>::new([length]).batch(batch).plan(&device).unwrap();
        plan.execute::<Forward>(&mut data).unwrap();
        for start in [0, batch / 2, batch - 2, batch - 1].map(|row| row * length) {
            let expected = validate::reference::<Forward, _>(&original(&period, start, length), length);
            validate::check(&window(&data, start, length), &expected, 6e-7).unwrap();
        }
    }

    let length = 9 << 28;
    let ((mut signal, period), mut spectrum) = (long_signal(&device, length), device.allocate(length).unwrap());
    let plan = Problem::<C2c<f32>>::new([length]).placement(Placement::OutOfPlace).plan(&device).unwrap();
    plan.execute::<Forward>((&signal, &mut spectrum)).unwrap();
    let bins = [1, 123_456_789, (1 << 31) + 12_345, length - 1];
    let expected = bins.map(|bin| {
        // A point of the period recurs with a phase that does not depend on which it is.
        let root = |at: usize| {
            Complex::cis(-std::f64::consts::TAU * (at as u128 * bin as u128 % length as u128) as f64 / length as f64)
        };
        let sum = |len: usize| {
            validate::widen(&period[..len]).par_iter().enumerate().map(|(at, x)| x * root(at)).sum::<Complex<f64>>()
        };
        let (repeats, rest) = (length / period.len(), length % period.len());
        sum(period.len()) * (0..repeats).map(|repeat| root(repeat * period.len())).sum::<Complex<f64>>()
            + sum(rest) * root(length - rest)
    });
    for (bin, expected) in bins.into_iter().zip(expected) {
        let error = (validate::widen(&window(&spectrum, bin, 1))[0] - expected).norm() / (length as f64).sqrt();
        assert!(error < 1e-5, "bin {bin} is off by {error:e} of a typical one");
    }
    signal.write(length - 4096, &[Complex::ZERO; 4096]).unwrap();
    plan.execute::<Inverse<Backward>>((&spectrum, &mut signal)).unwrap();
    for start in [0, 1 << 31, length - 4096] {
        validate::check(&window(&signal, start, 4096), &validate::widen(&original(&period, start, 4096)), 1e-6)
            .unwrap();
    }
}
