//! Runs an untyped plan on random data, in poisoned memory, and compares all that it leaves with a reference in `f64`.

use crate::array::{Dense, Stored, Value};
use crate::reference::Definition;
use fftdx::Complex;
use fftdx::internal::planner::{Bins, Kind};
use fftdx_host::plan::Placement;
use fftdx_host::plan::step::{Expression, complex, index, read, scalar, value};
use fftdx_host::plan::untyped::{Description, Format, Mode, Norm, Run, Scalar, Transform};
use fftdx_host::{Device, validate};

/// The steps' scalar, and the length of their buffer.
pub const SCALAR: f64 = 0.375;
const WEIGHTS: usize = 7;

#[derive(Clone, Debug)]
pub struct Problem {
    pub transform: Transform,
    pub lengths: Vec<usize>,
    pub axes: Vec<usize>,
    pub precision: Scalar,
    pub inverse: bool,
    pub norm: Norm,
    pub input: Stored,
    pub output: Stored,
    pub taps: Option<Stored>,
    pub in_place: bool,
    /// Whether there is a step on each load, bin and store. With the last, a further output holds the negatives.
    pub steps: [bool; 3],
}

/// A step that depends on every index, on the buffer and on the scalar.
fn step(rank: usize, is_real: bool) -> Expression {
    let key = (0..rank).fold(Expression::from(0), |key, axis| key + index(axis) * (axis + 1)) % WEIGHTS;
    let weight = read::<f32>(0, key) + scalar(0);
    if is_real { value() * weight } else { value() * complex(weight, 0.25) }
}

fn stepped(array: &Dense, weights: &[f32], is_real: bool) -> Dense {
    array.map(|value, at| {
        let key = at.iter().zip(1..).map(|(at, weight)| at * weight).sum::<usize>() % WEIGHTS;
        value * Complex::new(f64::from(weights[key]) + SCALAR, if is_real { 0.0 } else { 0.25 })
    })
}

fn is_real(array: &Stored) -> bool {
    matches!(array.format, Format::Real(_))
}

fn has_prime_from(least: usize, length: usize) -> bool {
    (least..=length).any(|prime| length.is_multiple_of(prime) && (2..=prime.isqrt()).all(|factor| prime % factor != 0))
}

fn along(array: &Dense, axis: usize, kind: Kind, size: usize, inverse: bool, norm: Norm) -> Dense {
    let definition = Definition { kind, size, inner_axes: [1, 1], inverse, scaling: norm as u32 };
    array.along(axis, |line| definition.of(line))
}

impl Problem {
    /// The steps' buffer.
    pub fn weights() -> Vec<f32> {
        validate::random_real(WEIGHTS, 1)
    }

    pub fn description(&self) -> Description {
        let placement = if self.in_place { Placement::InPlace } else { Placement::OutOfPlace };
        let mut description = Description::new(self.transform, &self.lengths)
            .axes(&self.axes)
            .precision(self.precision)
            .norm(self.norm)
            .input(self.input.array())
            .output(self.output.array())
            .placement(placement);
        description = self.taps.iter().fold(description, |description, taps| description.filter(taps.array()));
        let setters = [Description::on_load, Description::on_bin, Description::on_store];
        for (number, are_real) in [is_real(&self.input), false, is_real(&self.output)].into_iter().enumerate() {
            if self.steps[number] {
                description = setters[number](description, step(self.lengths.len(), are_real));
            }
        }
        if self.steps[2] {
            description = description.also_store(-step(self.lengths.len(), is_real(&self.output)));
        }
        if self.inverse { description.inverse() } else { description }
    }

    /// The transform along all the axes, with these lengths.
    fn fourier(&self, mut array: Dense, lengths: &[usize], real: bool, inverse: bool, norm: Norm) -> Dense {
        let mut axes = Vec::from_iter(self.axes.iter().rev().enumerate());
        if inverse {
            axes.reverse();
        }
        for (place, &axis) in axes {
            let kind = if real && place == 0 { Kind::Real(Bins::Natural) } else { Kind::Complex };
            array = along(&array, axis, kind, lengths[axis], inverse, norm);
        }
        array
    }

    fn convolution(&self, signal: Dense, taps: Option<Dense>, periods: &[usize], weights: &[f32]) -> Dense {
        let real = is_real(&self.input) && self.taps.iter().all(is_real);
        let mut bins = self.fourier(signal, periods, real, false, Norm::Unscaled);
        if let Some(mut taps) = taps {
            if let Transform::Correlation(mode) = self.transform {
                for &axis in &self.axes {
                    taps = taps.along(axis, |line| {
                        let mut line = line.to_vec();
                        if mode == Mode::Circular {
                            line.resize(periods[axis], Value::ZERO);
                            line.rotate_left(1);
                        }
                        line.into_iter().rev().collect()
                    });
                }
                taps = taps.map(|tap, _| tap.conj());
            }
            let gains = self.fourier(taps, periods, real, false, Norm::Unscaled);
            bins = bins.map(|bin, at| {
                bin * gains.at(&Vec::from_iter(at.iter().zip(&gains.lengths).map(|(at, len)| at % len)))
            });
        }
        if self.steps[1] {
            bins = stepped(&bins, weights, false);
        }
        self.fourier(bins, periods, real, true, Norm::BySize)
    }

    /// The whole result, before it is cropped.
    fn expected(&self, mut array: Dense, taps: Option<Dense>, periods: &[usize], weights: &[f32]) -> Dense {
        if self.steps[0] {
            array = stepped(&array, weights, is_real(&self.input));
        }
        let trigonometric = |sine, number| {
            let kind = Kind::Trigonometric { sine, number };
            self.axes
                .iter()
                .fold(array.clone(), |array, &axis| along(&array, axis, kind, periods[axis], self.inverse, self.norm))
        };
        let result = match self.transform {
            Transform::C2c => self.fourier(array, periods, false, self.inverse, self.norm),
            Transform::R2c | Transform::C2r => {
                self.fourier(array, periods, true, self.transform == Transform::C2r, self.norm)
            }
            Transform::Dct(number) => trigonometric(false, number),
            Transform::Dst(number) => trigonometric(true, number),
            _ => self.convolution(array, taps, periods, weights),
        };
        if self.steps[2] { stepped(&result, weights, is_real(&self.output)) } else { result }
    }

    /// Checks it, and returns the bytes of its result.
    pub fn check(&self, device: &Device) -> Vec<u8> {
        let plan = self.description().plan(device).unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let (random, [mut inputs, mut outputs]) =
            (&mut fastrand::Rng::with_seed(1), [&self.input, &self.output].map(Stored::bytes));
        if self.in_place {
            (inputs, outputs) = (inputs.max(outputs), inputs.max(outputs));
        }
        let (before, weights) = (self.input.random(inputs, random), Self::weights());
        let taps = self.taps.as_ref().map(|taps| taps.random(taps.bytes(), random));
        let filter = taps.as_ref().map(|taps| plan.prepare(&device.upload(taps).unwrap()));
        let filter = filter.transpose().unwrap_or_else(|error| panic!("{self:?} by {plan}: {error}"));

        let (mut input, table) = (device.upload(&before).unwrap(), device.upload(&weights).unwrap());
        let [mut output, mut further, mut workspace] =
            [outputs, outputs, plan.footprint().workspace_bytes].map(|bytes| device.allocate::<u8>(bytes).unwrap());
        let mut run = if self.in_place { Run::in_place(&mut input) } else { Run::new(&input, &mut output) };
        run = filter.iter().fold(run.workspace(&mut workspace), Run::filter);
        if self.steps.contains(&true) {
            run = run.buffer(&table).scalar(SCALAR);
        }
        if self.steps[2] {
            run = run.also(&mut further);
        }
        plan.execute(run).unwrap_or_else(|error| panic!("{self:?} by {plan}: {error}"));
        let after = if self.in_place { &input } else { &output }.download().unwrap();
        assert!(self.in_place || input.download().unwrap() == before, "{self:?} by {plan} changed its input");

        let mut may_change = vec![false; outputs];
        for array in [&self.output, &self.input].into_iter().take(1 + usize::from(self.in_place)) {
            array.places().into_iter().for_each(|place| may_change[place..place + array.format.bytes()].fill(true));
        }
        assert!(
            after.iter().zip(may_change).all(|(byte, may)| may || *byte == u8::MAX),
            "{self:?} by {plan} wrote a gap"
        );

        let taps = self.taps.as_ref().zip(taps).map(|(stored, bytes)| stored.read(&bytes));
        let whole = self.expected(self.input.read(&before), taps, &plan.periods(), &weights);
        let (expected, result) = (whole.resized(&self.output.lengths).values, self.output.read(&after).values);
        if self.steps[2] {
            let negatives = self.output.read(&further.download().unwrap()).map(|value, _| -value);
            assert!(negatives.values == result, "{self:?} by {plan}: the further output differs");
        }
        // A few points that are left of many may all be small, and have the error of a typical one.
        let power = |values: &[Value]| values.iter().map(Value::norm_sqr).sum::<f64>() / values.len() as f64;
        let slack =
            (power(&whole.values) / power(&expected)).sqrt().max(1.0) * if expected.len() < 16 { 8.0 } else { 1.0 };
        // A convolution's reference is three transforms.
        let long_prime = if self.taps.is_some() { 1000 } else { 4000 };
        let tolerance = match (self.output.scalar(), self.precision) {
            (Scalar::F16, _) => 5e-4,
            (Scalar::Bf16, _) => 4e-3,
            // At such primes the reference itself is off by up to 3e-15.
            (Scalar::F64, Scalar::F64) if self.lengths.iter().any(|&length| has_prime_from(long_prime, length)) => {
                6e-15
            }
            (Scalar::F64, Scalar::F64) => 3e-15,
            _ => 9e-7,
        };
        let outcome = validate::check::<f64>(&result, &expected, slack * tolerance);
        assert!(outcome.is_ok(), "{self:?} by {plan}: {outcome:?}");
        after
    }
}
