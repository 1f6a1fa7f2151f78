//! Runs one problem on random data, in poisoned memory, and compares all that it leaves with a reference in `f64`.

use fftdx::{Complex, Float, Forward, Inverse, Point, norm};
use fftdx_host::plan::{C2c, C2r, Kind, Layout, Placement, Problem, R2c, Runs};
use fftdx_host::{Buffer, Device, validate};
use rayon::prelude::*;

/// On threads of the test's own. What the shared ones print, such as why they failed, goes to another test.
pub fn in_parallel<T: Send>(items: impl IntoIterator<Item = T>, check: impl Fn(T) + Send + Sync) {
    let items = Vec::from_iter(items);
    rayon::ThreadPoolBuilder::new().build().unwrap().install(|| items.into_par_iter().for_each(check));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Forward,
    Inverse,
    R2c,
    C2r,
}

pub const WAYS: [Way; 4] = [Way::Forward, Way::Inverse, Way::R2c, Way::C2r];

#[derive(Clone, Copy, Debug)]
pub struct Strides {
    pub stride: usize,
    pub distance: usize,
    pub embed: [usize; 3],
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub way: Way,
    pub lengths: [usize; 3],
    pub batch: usize,
    /// The input's and the output's.
    pub layouts: [Option<Strides>; 2],
    pub in_place: bool,
}

impl Case {
    pub fn new(way: Way, lengths: [usize; 3], batch: usize, in_place: bool) -> Self {
        Self { way, lengths, batch, layouts: [None; 2], in_place }
    }

    fn is_real(&self, side: usize) -> bool {
        self.way == [Way::R2c, Way::C2r][side]
    }

    pub fn lengths_of(&self, side: usize) -> [usize; 3] {
        let [z, y, x] = self.lengths;
        [z, y, if self.is_real(1 - side) { x / 2 + 1 } else { x }]
    }

    /// Where each real number of a side lies, in order.
    fn places(&self, side: usize) -> Vec<usize> {
        let [depth, height, width] = self.lengths_of(side);
        let row = if self.in_place && self.is_real(side) { width / 2 * 2 + 2 } else { width };
        let dense = Strides { stride: 1, distance: depth * height * row, embed: [depth, height, row] };
        let (Strides { stride, distance, embed }, parts) =
            (self.layouts[side].unwrap_or(dense), 2 - usize::from(self.is_real(side)));
        let element = |at: usize| {
            let (x, y, z, array) =
                (at % width, at / width % height, at / width / height % depth, at / width / height / depth);
            array * distance + ((z * embed[1] + y) * embed[2] + x) * stride
        };
        (0..self.batch * depth * height * width * parts).map(|at| element(at / parts) * parts + at % parts).collect()
    }

    fn expected(&self, input: &[Complex<f64>]) -> Vec<Complex<f64>> {
        let (lengths, width) = (self.lengths, self.lengths[2]);
        match self.way {
            Way::Forward => validate::reference_of_arrays::<Forward, f64>(input, &lengths),
            Way::Inverse => validate::reference_of_arrays::<Inverse<norm::Backward>, f64>(input, &lengths),
            Way::R2c => {
                let all = validate::reference_of_arrays::<Forward<norm::Ortho>, f64>(input, &lengths);
                all.chunks(width).flat_map(|row| &row[..width / 2 + 1]).copied().collect()
            }
            Way::C2r => {
                // NumPy's order: each bin of the last axis is transformed along the others first.
                let (bins, row_count) = (width / 2 + 1, input.len() / (width / 2 + 1));
                let planes = validate::reference_of_arrays::<Inverse, f64>(&transposed(input, bins), &lengths[..2]);
                let rows = transposed(&planes, row_count);
                let mirrored = |row: &[Complex<f64>]| {
                    Vec::from_iter((0..width).map(|k| *row.get(k).unwrap_or(&row[k.min(width - k)].conj())))
                };
                let whole = Vec::from_iter(rows.chunks(bins).flat_map(mirrored));
                validate::reference::<Inverse, f64>(&whole, width).iter().map(|sample| sample.re.into()).collect()
            }
        }
    }

    /// Checks it in both precisions.
    pub fn check(&self, device: &Device) {
        self.check_in::<f32>(device);
        self.check_in::<f64>(device);
    }

    pub fn check_in<T: Precision>(&self, device: &Device) {
        let places = [0, 1].map(|side| self.places(side));
        let [mut inputs, mut outputs] =
            places.each_ref().map(|places| places.iter().max().unwrap().next_multiple_of(2) + 2);
        if self.in_place {
            (inputs, outputs) = (inputs.max(outputs), inputs.max(outputs));
        }
        let mut before = vec![T::from_f64(f64::NAN); inputs];
        places[0]
            .iter()
            .zip(validate::random_real::<T>(places[0].len(), inputs as u64))
            .for_each(|(&at, value)| before[at] = value);
        let (launches, input_after, after) = T::run(self, device, &before, outputs);

        let values = |side: usize, numbers: &[T]| {
            let part = |at: Option<&usize>| at.map_or(0.0, |&at| numbers[at].into());
            let elements = places[side].chunks(2 - usize::from(self.is_real(side)));
            Vec::from_iter(elements.map(|parts| Complex::new(part(parts.first()), part(parts.get(1)))))
        };
        let outcome = validate::check::<f64>(&values(1, &after), &self.expected(&values(0, &before)), T::TOLERANCE);
        assert!(outcome.is_ok(), "{self:?} by {launches}: {outcome:?}");

        let is_set = |number: &T| !(*number).into().is_nan();
        let mut may_change = vec![false; outputs];
        places[usize::from(!self.in_place)..].iter().flatten().for_each(|&at| may_change[at] = true);
        assert!((0..outputs).all(|at| may_change[at] || !is_set(&after[at])), "{self:?} by {launches} wrote a gap");
        assert!(
            self.in_place || values(0, &input_after) == values(0, &before),
            "{self:?} by {launches} changed its input"
        );
    }

    /// The launches, and the numbers that the input and the output then hold.
    fn run<K, D, T>(&self, device: &Device, numbers: &[T], outputs: usize) -> (String, Vec<T>, Vec<T>)
    where
        K: Runs<D> + Kind<Real = T, Input: Point<T>, Output: Point<T>>,
        D: fftdx::Direction,
        T: Float,
    {
        let placement = if self.in_place { Placement::InPlace } else { Placement::OutOfPlace };
        let mut problem = Problem::<K>::new(self.lengths).batch(self.batch).placement(placement);
        let [input, output] =
            self.layouts.map(|side| side.map(|side| Layout::new(side.stride, side.distance).embedded_in(side.embed)));
        problem = input.into_iter().fold(problem, Problem::input);
        problem = output.into_iter().fold(problem, Problem::output);

        // What follows the stated sizes must stay poisoned.
        const GUARD: usize = 64;
        let footprint = problem.footprint(device).unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let sizes = [footprint.table_bytes, footprint.workspace_bytes];
        let [mut tables, mut workspace] = sizes.map(|bytes| device.allocate::<u8>(bytes + GUARD).unwrap());
        let plan = problem.plan_in(device, &mut tables, &mut workspace).unwrap();
        let elements = numbers
            .chunks(K::Input::PARTS)
            .map(|parts| K::Input::from_complex(Complex::new(parts[0], parts[parts.len() - 1])));
        let mut input = device.upload(&Vec::from_iter(elements)).unwrap();
        let mut output = device.allocate::<K::Output>(outputs / K::Output::PARTS).unwrap();
        let ran = if self.in_place { plan.execute::<D>(&mut input) } else { plan.execute::<D>((&input, &mut output)) };
        let launches = plan.to_string();
        ran.unwrap_or_else(|error| panic!("{self:?} by {launches}: {error}"));
        drop(plan);
        for (memory, bytes) in [tables, workspace].iter().zip(sizes) {
            let mut guard = [0; GUARD];
            memory.read(bytes, &mut guard).unwrap();
            assert_eq!(guard, [u8::MAX; GUARD], "{self:?} by {launches} overran its footprint");
        }
        (launches, numbers_of(&input), if self.in_place { numbers_of(&input) } else { numbers_of(&output) })
    }
}

fn transposed(rows: &[Complex<f64>], width: usize) -> Vec<Complex<f64>> {
    (0..width).flat_map(|column| rows[column..].iter().step_by(width)).copied().collect()
}

fn numbers_of<T: Float, P: Point<T>>(buffer: &Buffer<P>) -> Vec<T> {
    let values = buffer.download().unwrap().into_iter().map(P::to_complex);
    values.flat_map(|value| [value.re, value.im].into_iter().take(P::PARTS)).collect()
}

pub trait Precision: Float {
    /// Of the relative L2 error. In `f64` half of it is the reference's own.
    const TOLERANCE: f64;

    fn run(case: &Case, device: &Device, numbers: &[Self], outputs: usize) -> (String, Vec<Self>, Vec<Self>);
}

macro_rules! precision {
    ($real:ty, $tolerance:literal) => {
        impl Precision for $real {
            const TOLERANCE: f64 = $tolerance;

            fn run(case: &Case, device: &Device, numbers: &[Self], outputs: usize) -> (String, Vec<Self>, Vec<Self>) {
                match case.way {
                    Way::Forward => case.run::<C2c<Self>, Forward, _>(device, numbers, outputs),
                    Way::Inverse => case.run::<C2c<Self>, Inverse<norm::Backward>, _>(device, numbers, outputs),
                    Way::R2c => case.run::<R2c<Self>, Forward<norm::Ortho>, _>(device, numbers, outputs),
                    Way::C2r => case.run::<C2r<Self>, Inverse, _>(device, numbers, outputs),
                }
            }
        }
    };
}
precision!(f32, 6e-7);
precision!(f64, 2e-15);
