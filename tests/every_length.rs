//! The planner's own plans, run through the same code with run-time parameters on the emulator.
//!
//! A seeded sample runs by default. `./x cargo test --release --test every_length -- --ignored` runs them all.

#[path = "common/reference.rs"]
mod reference;

use fftdx::internal::{Bins, Kind, Recipe, Request, Route, RunTimeTransform};
use fftdx::{AUTO, Complex, Pair, Precision, Sm75, Sm90, bf16, f16};
use fftdx_host::{emulate, validate};
use rayon::prelude::*;
use reference::{Definition, every_kind};
use std::cell::{Cell, RefCell};

struct Case {
    definition: Definition,
    recipe: Recipe,
}

/// `variation` picks the direction and the norm. A convolution has neither, and is padded instead.
fn case(kind: Kind, request: Request, variation: usize) -> Option<Case> {
    let (size, plan, odd) = (request.size, kind.plan(request).ok()?, variation % 2 == 1);
    let convolves = matches!(kind, Kind::Convolution { .. });
    let (inverse, scaling) =
        if convolves { (false, request.scales_early.into()) } else { (odd, (variation / 2 % 3) as u32) };
    let case = Case {
        definition: Definition { kind, size, inverse, scaling },
        recipe: Recipe::new(kind, size, plan, inverse, scaling),
    };
    Some(if convolves && odd { case.padded() } else { case })
}

impl Case {
    /// Between a quarter and all of the input, and most of the output.
    fn padded(self) -> Self {
        let Recipe { input, output, size, .. } = self.recipe;
        let inputs = (input.len * (2 + size % 7)).div_ceil(8);
        Self { recipe: self.recipe.trimmed(inputs, output.len - output.len / 5).unwrap(), ..self }
    }
}

/// The relative error of one transform. Whatever the registers hold beside the input starts as NaN.
fn error<T: Precision>(Case { definition, recipe }: &Case) -> f64 {
    let (transform, Recipe { input, output, .. }) = (RunTimeTransform::<T>::new(*recipe), recipe);
    let signals = [1, 2].map(|signal| validate::random_real::<T::Scalar>(input.numbers(), signal * recipe.size as u64));
    let nan = T::from_f64(f64::NAN);
    let (execute, results, started) = (transform.executor(), RefCell::new(vec![nan; output.numbers()]), Cell::new(0));
    let ran = emulate("run-time plan", transform.shape(), 1, &|lane| {
        // The emulator starts threads in order.
        let thread = started.replace(started.get() + 1);
        let numbers = |side: &fftdx::internal::Side| {
            let (spread, parts, len) = (side.spread, side.register_parts, side.numbers());
            let points = (0..spread.registers()).filter_map(move |register| spread.point(thread, register));
            points
                .enumerate()
                .flat_map(move |(held, point)| (0..parts).map(move |part| (held, part, point * parts + part)))
                .filter(move |(.., at)| *at < len)
        };
        let mut regs = vec![[nan; 2]; recipe.registers()];
        numbers(input).for_each(|(held, part, at)| regs[held][part] = T::join([signals[0][at], signals[1][at]]));
        let mut regs: Vec<_> = regs.into_iter().map(|[re, im]| Complex { re, im }).collect();
        execute(lane, &mut regs, &mut |bin, value| {
            let Complex { re, im } = reference::gain(bin);
            *value = fftdx::multiply(*value, Complex::new(T::from_f64(re), T::from_f64(im)));
        });
        numbers(output).for_each(|(held, part, at)| results.borrow_mut()[at] = [regs[held].re, regs[held].im][part]);
    });

    let elements = |numbers: &[T::Scalar], parts| {
        let element = |chunk: &[T::Scalar]| Complex::new(chunk[0], chunk.get(1).copied().unwrap_or_default());
        numbers.chunks(parts).map(element).collect::<Vec<_>>()
    };
    let rows: Vec<_> =
        signals[..T::SIGNALS].iter().map(|signal| validate::widen(&elements(signal, input.element_parts))).collect();
    let results = results.take();
    let numbers: Vec<_> =
        (0..T::SIGNALS).flat_map(|signal| results.iter().map(move |both| both.split()[signal])).collect();
    ran.and_then(|_| definition.check(&rows, &elements(&numbers, output.element_parts)))
        .unwrap_or_else(|error| panic!("{definition:?}, {recipe}: {error}"))
}

fn check_all<T: Precision>(cases: &[Case]) {
    let errors = cases.par_iter().map(|case| (error::<T>(case), case.recipe));
    let (worst, recipe) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let count = |route| cases.iter().filter(|case| case.recipe.plan.route == route).count();
    let [direct, rader, bluestein] = [Route::Direct, Route::Rader, Route::Bluestein].map(count);
    println!(
        "{}: {direct} direct, {rader} Rader and {bluestein} Bluestein plans; at worst {worst:.2e}, for {recipe}",
        std::any::type_name::<T>()
    );
    assert!(direct > 0 && bluestein > 0 && (rader > 0 || T::SCALES_EARLY), "a route was never taken");
}

fn sample<T: Precision>(short_sizes: impl Iterator<Item = usize> + Clone, long_count: usize) {
    let plain = |size| Request::block::<T, Sm90>(size, AUTO, AUTO);
    let mut cases = Vec::new();
    for (seed, kind) in every_kind().enumerate() {
        let random =
            validate::random_real::<f64>(if kind == Kind::Complex { 8 * long_count } else { long_count }, seed as u64);
        let long = random.iter().map(|value| (value.abs() * 6.0 + 7.0).exp2() as usize).chain([257, 514]);
        let threads = short_sizes.clone().filter(|size| *size <= 64).map(Request::thread::<T>);
        for request in short_sizes.clone().chain(long).map(plain).chain(threads) {
            let both = [0, 1].map(|inverse| case(kind, request, request.size / 2 * 2 + inverse));
            let refused = match kind {
                Kind::Real(Bins::Packed) => request.size % 2 == 1,
                Kind::Trigonometric { sine, number: 1 } => {
                    kind.core_size(request.size) == 0 || (sine && request.one_thread && request.size == 64)
                }
                _ => false,
            };
            assert_eq!(both[0].is_none(), refused, "{kind:?} of {request:?}");
            cases.extend(both.into_iter().flatten());
            if request.size % 3 == 0 && request.size > 20 {
                cases.extend(case(kind, request, request.size / 3).map(Case::padded));
            }
        }
        cases.extend(
            [24, 127, 360, 1024].into_iter().flat_map(|size| case(kind, Request { split: true, ..plain(size) }, seed)),
        );
        for size in [64, 90, 127, 134] {
            let held = (2..=32).step_by(if kind == Kind::Complex { 1 } else { 5 });
            cases.extend(held.filter_map(|held| case(kind, Request::block::<T, Sm90>(size, held, AUTO), held)));
        }
    }
    let small_memory = [4099, 6000, 12000].map(|size| Request::block::<T, Sm75>(size, AUTO, AUTO));
    for request in [5927, 8191, 12167, 24389, 29791].map(plain).into_iter().chain(small_memory) {
        cases.extend(case(Kind::Complex, request, 0));
        cases.extend(case(Kind::Real(Bins::Natural), Request { size: 2 * request.size, ..request }, 1));
    }
    check_all::<T>(&cases);
}

#[test]
fn short_lengths_and_a_sample_of_the_rest_in_f32() {
    sample::<f32>(1..=128, 5);
}

#[test]
fn short_lengths_and_a_sample_of_the_rest_in_f64() {
    sample::<f64>(1..=128, 5);
}

#[test]
fn a_sample_in_half_precision() {
    sample::<Pair<f16>>((1..=128).step_by(5), 2);
    sample::<Pair<bf16>>((2..=128).step_by(5), 2);
}

/// Every complex FFT. Each up to 1024 points, and every fifth above, also runs inside one of the other kinds in turn.
fn every_length<T: Precision>() {
    let others: Vec<_> = every_kind().skip(1).collect();
    let cases = (1..=32768).flat_map(|core: usize| {
        let (kind, request) = (others[core % others.len()], |size| Request::block::<T, Sm90>(size, AUTO, AUTO));
        let sizes = if core.is_multiple_of(3) { [core, 2 * core] } else { [2 * core, core] };
        let size = sizes.into_iter().chain([core + 1, core - 1]).find(|size| kind.core_size(*size) == core);
        let size = size.filter(|_| core <= 1024 || core % 5 == 1);
        [case(Kind::Complex, request(core), 0), size.and_then(|size| case(kind, request(size), core / others.len()))]
    });
    check_all::<T>(&Vec::from_iter(cases.flatten()));
}

#[test]
#[ignore = "takes an hour of CPU"]
fn every_length_in_f32() {
    every_length::<f32>();
}

#[test]
#[ignore = "takes an hour of CPU"]
fn every_length_in_f64() {
    every_length::<f64>();
}
