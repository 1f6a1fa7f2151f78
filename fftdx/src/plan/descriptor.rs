//! A transform as users see it: the complex FFT at its core, and the pre- and post-processing around that.

use super::choice::{Algorithm, Choice};
use super::complex::{FORWARD, Plan};
use super::limits::MAX_ELEMENTS;
use super::pass::Pass;
use super::refusal::Refusal;
use super::request::Request;
use super::scaling::Scaling;
use super::separable::{COLUMN, ROW, Separable};
use super::striped::Striped;
use super::{defaults, shared_layout};
use crate::constant::{const_for, max};

/// What a transform computes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Complex,
    Real(Bins),
    /// A forward FFT and its inverse.
    Convolution {
        real: bool,
    },
    /// A DCT or a DST, of type 1 to 4.
    Trigonometric {
        sine: bool,
        number: usize,
    },
}

/// Which bins of a real signal's spectrum are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bins {
    Natural,
    Packed,
    Full,
}

impl Kind {
    /// The length of the real FFT inside, if there is one.
    const fn real_size(self, size: usize) -> Option<usize> {
        match self {
            Self::Complex | Self::Convolution { real: false } | Self::Trigonometric { number: 4, .. } => None,
            Self::Trigonometric { number: 1, .. } => Some(self.period(size)),
            _ => Some(size),
        }
    }

    /// The length of the symmetric signal whose DFT this is. Norms divide by it.
    const fn period(self, size: usize) -> usize {
        match self {
            Self::Complex | Self::Real(_) | Self::Convolution { .. } => size,
            Self::Trigonometric { number: 1, sine: false } => size.saturating_sub(1).saturating_mul(2),
            Self::Trigonometric { number: 1, sine: true } => size.saturating_add(1).saturating_mul(2),
            Self::Trigonometric { .. } => size.saturating_mul(2),
        }
    }

    /// The length of the complex FFT inside.
    pub const fn core_size(self, size: usize) -> usize {
        let real = if let Some(real) = self.real_size(size) { real } else { size };
        if !self.is_complex() && real.is_multiple_of(2) { real / 2 } else { real }
    }

    const fn is_complex(self) -> bool {
        matches!(self, Self::Complex | Self::Convolution { real: false })
    }

    /// A size of at least `least` that is quick to transform.
    pub const fn fast_size(self, least: usize, in_cluster: bool) -> usize {
        if self.is_complex() {
            defaults::fast_size(least, in_cluster)
        } else {
            defaults::fast_size(least.div_ceil(2), in_cluster).saturating_mul(2)
        }
    }

    /// The complex values that the staging buffer must hold.
    const fn staged_values(self, size: usize) -> usize {
        let core = self.core_size(size);
        match self {
            Self::Real(Bins::Full) if core < size => core,
            Self::Real(_) | Self::Convolution { .. } if core < size => core.div_ceil(2),
            Self::Trigonometric { .. } => max(size, core).div_ceil(2),
            _ => 0,
        }
    }

    /// The core's plan, which serves both directions.
    pub const fn plan(self, request: Request) -> Result<Plan, Refusal> {
        let Request { size, value_bytes, .. } = request;
        match self {
            _ if size == 0 => return Err(Refusal::Empty),
            Self::Real(Bins::Packed) if !size.is_multiple_of(2) => return Err(Refusal::OddPacked { size }),
            Self::Trigonometric { number: number @ (0 | 5..), .. } => return Err(Refusal::Type { number }),
            Self::Trigonometric { number: 1, sine: false } if size == 1 => return Err(Refusal::ShortCosine),
            _ if request.cluster.is_some() && (!self.is_complex() || request.has_axes()) => {
                return Err(Refusal::ClusterKind);
            }
            _ if request.separable => return self.plan_separable(request),
            _ => {}
        }
        let core = self.core(request);
        if request.one_thread {
            return if size > MAX_ELEMENTS { Err(Refusal::ThreadSize { size }) } else { Plan::thread(core) };
        }
        if let Some(blocks) = request.cluster {
            return Plan::cluster(core, blocks);
        }
        let was_timed = !matches!(self, Self::Trigonometric { .. } | Self::Real(Bins::Full)) && !request.has_axes();
        let core = match self {
            _ if was_timed => defaults::tuned(core, core.size < size),
            Self::Trigonometric { .. } => defaults::trigonometric(core),
            _ => core,
        };
        Plan::block(core, self.staged_values(size).saturating_mul(value_bytes))
    }

    /// The request for the complex FFT inside the transform of one axis.
    pub const fn core(self, request: Request) -> Request {
        let size = self.core_size(request.size);
        let has_real_points = size == request.size && matches!(self, Self::Real(_) | Self::Convolution { real: true });
        Request { size, has_real_points, inverse_follows: matches!(self, Self::Convolution { .. }), ..request }
    }

    /// The plan of a block whose core makes this `choice`, for a tuner.
    pub const fn plan_of(self, request: Request, choice: Choice) -> Result<Plan, Refusal> {
        Plan::chosen(self.core(request), choice, self.staged_values(request.size) * request.value_bytes)
    }

    /// The plan of a real transform of two axes. One thread must be able to transform a line of either.
    const fn plan_separable(self, request: Request) -> Result<Plan, Refusal> {
        let Request { size, axes: [_, height, width], .. } = request;
        if request.one_thread && size > MAX_ELEMENTS {
            return Err(Refusal::ThreadSize { size });
        }
        let cores = [self.core_size(height), self.core_size(width)];
        const_for!(axis in 0..2 => match (cores[axis], [height, width][axis], self) {
            (0, ..) => return Err(Refusal::ShortCosine),
            (1..=MAX_ELEMENTS, ..) => {}
            (_, length, Self::Trigonometric { number: 1, .. }) => return Err(Refusal::LongAxisOfType1 { length }),
            (_, length, _) => return Err(Refusal::LongAxis { length }),
        });
        let has_bins = !matches!(self, Self::Trigonometric { .. });
        Plan::separable(request, Separable { height, width, cores, has_bins, threads: 1 })
    }
}

/// How threads hold a transform's input or its output.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// The number of samples or bins.
    pub len: usize,
    /// The real numbers in one sample or bin.
    pub element_parts: usize,
    /// The real numbers in one register.
    pub register_parts: usize,
    /// Which thread holds which registers' worth.
    pub striped: Striped,
}

impl Side {
    const fn new(len: usize, element_parts: usize, register_parts: usize, threads: usize) -> Self {
        let striped = Striped { points: (len * element_parts).div_ceil(register_parts), threads };
        Self { len, element_parts, register_parts, striped }
    }

    /// The real numbers of the whole side.
    pub const fn numbers(&self) -> usize {
        self.len * self.element_parts
    }

    /// Whether `point` fills its register. Only the last of an odd number of samples in pairs does not.
    #[inline(always)]
    pub const fn fills(self, point: usize) -> bool {
        (self.len * self.element_parts).is_multiple_of(self.register_parts) || point + 1 < self.striped.points
    }

    /// Whether the register of `point` holds two real numbers.
    #[inline(always)]
    pub const fn has_two_parts(self, point: usize) -> bool {
        self.register_parts == 2 && self.fills(point)
    }

    /// The side cut to its first `len` samples or bins.
    const fn first(self, len: usize) -> Self {
        Self::new(len, self.element_parts, self.register_parts, self.striped.threads)
    }
}

/// A whole transform: its core's plan, its direction, its sides and its scaling.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    /// What it computes. An inverse DCT or DST appears here as the type that it equals.
    pub kind: Kind,
    pub size: usize,
    pub plan: Plan,
    /// The direction of the core, and of the real FFT around it.
    pub inverse: bool,
    /// The real FFT's length, or zero.
    pub real_size: usize,
    pub input: Side,
    pub output: Side,
    /// Whether zeros follow the input.
    pub padded: bool,
    /// Where the core leaves its spectrum. Only a convolution's may be out of natural order.
    pub order: Pass,
    /// The norm's scaling, with the period for the size. The core's passes may do a part of it.
    pub scaling: Scaling,
    /// The factor for the input, which starts the scaling where that is done early.
    pub input_scale: f64,
    /// The factor for the output, which completes the scaling.
    pub output_scale: f64,
}

impl Descriptor {
    /// A descriptor that stands in for a refused one, so that one error is reported and not one for each use.
    pub const PLACEHOLDER: Self = Self::new(Kind::Complex, 2, Plan::PLACEHOLDER, false, Scaling::None);

    /// The descriptor of one direction. `plan` is what `kind` planned for `size`.
    pub const fn new(mut kind: Kind, size: usize, plan: Plan, mut inverse: bool, scaling: Scaling) -> Self {
        let threads = plan.threads_per_fft;
        let (signal, spectrum) = match kind {
            Kind::Complex | Kind::Convolution { real: false } => {
                (Side::new(size, 2, 2, threads), Side::new(size, 2, 2, threads))
            }
            Kind::Convolution { real: true } => {
                let samples = Side::new(size, 1, size / plan.size, threads);
                (samples, samples)
            }
            Kind::Real(bins) => {
                let kept = match bins {
                    Bins::Natural => size / 2 + 1,
                    Bins::Packed => size / 2,
                    Bins::Full => size,
                };
                (Side::new(size, 1, size / plan.size, threads), Side::new(kept, 2, 2, threads))
            }
            Kind::Trigonometric { sine, number } => {
                let number = if inverse && matches!(number, 2 | 3) { 5 - number } else { number };
                kind = Kind::Trigonometric { sine, number };
                inverse = number == 3;
                (Side::new(size, 1, 1, threads), Side::new(size, 1, 1, threads))
            }
        };
        let (input, output) = if inverse { (spectrum, signal) } else { (signal, spectrum) };
        let real_size = if let Some(real) = kind.real_size(size) { real } else { 0 };

        let period = kind.period(size);
        let mut input_scale = 1.0;
        let mut output_scale = scaling.factor(period);
        if plan.scales_early {
            input_scale = scaling.early_factor(period.div_ceil(plan.size));
            output_scale /= input_scale * scaling.early_factor(plan.factorisations[FORWARD].size);
        }
        let order = plan.spectrum_order();
        let mut descriptor = Self {
            kind,
            size,
            plan,
            inverse,
            real_size,
            input,
            output,
            padded: false,
            order,
            scaling,
            input_scale,
            output_scale,
        };
        if let Some(array) = plan.separable {
            return descriptor.of_array(array);
        }
        if matches!(kind, Kind::Convolution { .. }) {
            let core_factor = descriptor.spectrum_factor() / input_scale;
            descriptor.output_scale = 1.0 / (input_scale * core_factor * core_factor * plan.size as f64);
        }
        descriptor
    }

    /// The descriptor with the sides of `array`. Each sample has a register, and the lines' transforms apply the norm.
    const fn of_array(mut self, array: Separable) -> Self {
        let samples = Side::new(self.size, 1, 1, array.threads);
        let bins = Side::new(array.bins().points, 2, 2, array.threads);
        (self.input, self.output) = match self.kind {
            Kind::Real(_) if self.inverse => (bins, samples),
            Kind::Real(_) => (samples, bins),
            _ => (samples, samples),
        };
        (self.real_size, self.input_scale, self.output_scale) = (0, 1.0, 1.0);
        if matches!(self.kind, Kind::Convolution { .. }) {
            self.output_scale = 1.0 / (self.spectrum_factor() * self.spectrum_factor() * self.size as f64);
        }
        self
    }

    /// The transform of one line along `axis` of a separable transform, in its direction or if `back` in the other.
    pub const fn line(&self, axis: usize, back: bool) -> Self {
        let Some(array) = self.plan.separable else { return Self::PLACEHOLDER };
        let (length, plan) = ([array.height, array.width][axis], self.plan.line(axis));
        if !array.has_bins {
            return Self::new(self.kind, length, plan, false, self.scaling);
        }
        let mut line = Self::new(Kind::Real(Bins::Natural), length, plan, self.inverse != back, self.scaling);
        if matches!(self.kind, Kind::Convolution { .. }) {
            line.output_scale = 1.0;
        }
        // A row comes as the sum or the difference of two.
        if line.inverse && axis == ROW && !plan.scales_early {
            line.output_scale /= 2.0;
        }
        line
    }

    /// The descriptor where zeros follow the first `inputs`, and only the first `outputs` are wanted.
    pub const fn trimmed(mut self, inputs: usize, outputs: usize) -> Result<Self, Refusal> {
        if inputs == 0 || inputs > self.input.len {
            return Err(Refusal::Inputs { inputs, most: self.input.len });
        }
        if outputs == 0 || outputs > self.output.len {
            return Err(Refusal::Outputs { outputs, most: self.output.len });
        }
        self.padded |= inputs < self.input.len;
        (self.input, self.output) = (self.input.first(inputs), self.output.first(outputs));
        let feeds_the_core = match self.kind {
            Kind::Complex | Kind::Convolution { .. } => true,
            Kind::Real(_) => !self.inverse,
            Kind::Trigonometric { .. } => false,
        };
        if feeds_the_core && matches!(self.plan.algorithm, Algorithm::CooleyTukey) {
            self.plan.factorisations[FORWARD].nonzero_registers = self.input.striped.registers();
        }
        Ok(self)
    }

    /// The bins of a convolution's spectrum.
    pub const fn bins(&self) -> usize {
        match self.plan.separable {
            Some(array) => array.bins().points,
            None if self.real_size > 0 => self.size / 2 + 1,
            None => self.size,
        }
    }

    /// What a convolution's spectrum has been multiplied by when it is visited.
    pub const fn spectrum_factor(&self) -> f64 {
        if self.plan.separable.is_some() {
            return self.line(COLUMN, false).spectrum_factor() * self.line(ROW, false).spectrum_factor();
        }
        let scaling = if self.plan.scales_early { self.scaling } else { Scaling::None };
        self.input_scale * scaling.early_factor(self.plan.factorisations[FORWARD].size)
    }

    /// The output's scale if the core's first pass can apply it, and otherwise 1. Rader's first bin bypasses that pass.
    pub const fn core_gain(&self) -> f64 {
        let has_one = self.plan.separable.is_none() && !matches!(self.plan.algorithm, Algorithm::Rader);
        if has_one && !self.plan.scales_early { self.output_scale } else { 1.0 }
    }

    /// Whether a real FFT's samples go through the core in pairs.
    pub const fn has_pairs(&self) -> bool {
        self.real_size > self.plan.size
    }

    /// The real numbers of the longer side.
    pub const fn numbers(&self) -> usize {
        max(self.input.numbers(), self.output.numbers())
    }

    /// The registers that a thread needs for either side.
    pub const fn registers(&self) -> usize {
        max(self.input.striped.registers(), self.output.striped.registers())
    }

    /// Whether one thread does it all, with no shared memory.
    pub const fn runs_on_one_thread(&self) -> bool {
        self.plan.exchange_bytes == 0 && matches!(self.plan.algorithm, Algorithm::CooleyTukey)
    }

    /// Whether a real FFT computes the weights of its pairs from one a thread, and does not load them all.
    pub const fn derives_weights(&self) -> bool {
        self.has_pairs() && self.plan.size / 2 * self.plan.value_bytes >= defaults::DERIVE_WEIGHTS_FROM_BYTES
    }

    /// The shared memory that one transform needs if its whole signal lives there.
    pub const fn resident_bytes(&self) -> usize {
        let Plan { value_bytes, exchange_bytes, threads_per_fft, alignment, .. } = self.plan;
        let signal_bytes = self.numbers() * value_bytes / 2;
        shared_layout::spacing(
            max(signal_bytes, exchange_bytes).next_multiple_of(alignment),
            threads_per_fft,
            value_bytes,
        )
    }
}
