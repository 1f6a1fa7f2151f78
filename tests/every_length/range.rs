//! The room that values need on the way, above the largest number of the input and of the result.

use crate::case::{case, execute, kernel};
use fftdx::internal::planner::{Bins, Descriptor, Kind, Request};
use fftdx::{AUTO, Sm90};
use fftdx_host::validate;
use rayon::prelude::*;

fn peak(numbers: &[f32]) -> f32 {
    numbers.iter().fold(0.0, |peak, number| number.abs().max(peak))
}

/// The fewest bits of room with which the transform of `signal` is finite.
fn room(descriptor: &Descriptor, signal: &[f32]) -> i32 {
    let transform = kernel::<f32>(descriptor);
    let result = |scale: f64| {
        let scaled = Vec::from_iter(signal.iter().map(|number| (f64::from(*number) * scale) as f32));
        execute::<f32>(&transform, descriptor, [&scaled; 2]).0
    };
    let fitting = f64::from(f32::MAX) / f64::from(peak(signal).max(peak(&result(1.0))));
    (1..40).find(|bits| result(fitting * 0.5f64.powi(*bits)).iter().all(|number| number.is_finite())).unwrap()
}

/// The room for noise, and the most for any of some impulses and a constant.
fn rooms(descriptor: &Descriptor) -> [i32; 2] {
    let len = descriptor.input.numbers();
    let noise = |seed| room(descriptor, &validate::random_real::<f32>(len, seed));
    let impulse = |at: usize| room(descriptor, &Vec::from_iter((0..len).map(|index| f32::from(index == at % len))));
    let worst = [len - 1, 6, 48, 0x5555].map(impulse).into_iter().fold(room(descriptor, &vec![1.0; len]), i32::max);
    [(0..(4096 / len).clamp(1, 8) as u64).map(noise).max().unwrap(), worst]
}

/// Each transform of `size` points in one block: complex, R2C and C2R, at several numbers of elements.
fn transforms(size: usize, elements: &[usize]) -> Vec<Descriptor> {
    let kinds = [(Kind::Complex, 0), (Kind::Real(Bins::Natural), 0), (Kind::Real(Bins::Natural), 1)];
    let each =
        |elements| kinds.map(|(kind, variant)| case(kind, Request::block::<f32, Sm90>(size, elements, AUTO), variant));
    elements.iter().copied().flat_map(each).flatten().map(|case| case.descriptor).collect()
}

#[test]
fn powers_of_two_need_the_room_that_the_manual_states() {
    let mut all = Vec::from_iter((2..=14).flat_map(|bits| transforms(1 << bits, &[AUTO, 16, 64])));
    let cluster = Request { cluster: Some(AUTO), ..Request::block::<f32, Sm90>(65536, AUTO, 1) };
    all.push(case(Kind::Complex, cluster, 0).unwrap().descriptor);
    all.par_iter().for_each(|descriptor| {
        let [noise, worst] = rooms(descriptor);
        let most = match (descriptor.plan.size, descriptor.plan.elements_per_thread) {
            (64 | 256 | 512, _) | (4096 | 16384, 64) => [5, 8],
            _ => [2, 7],
        };
        assert!(noise <= most[0] && worst <= most[1], "{noise} and {worst} bits for {descriptor}");
    });
}

#[test]
fn other_lengths_and_norms_need_no_more_room_than_their_length() {
    let sizes = [13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 101, 257, 1000, 1009, 1920, 6144];
    let mut all = Vec::from_iter(sizes.into_iter().flat_map(|size| transforms(size, &[AUTO])));
    all.extend(
        [3, 5].map(|norm| case(Kind::Complex, Request::block::<f32, Sm90>(1024, AUTO, AUTO), norm).unwrap().descriptor),
    );
    all.par_iter().for_each(|descriptor| {
        let rooms = rooms(descriptor);
        assert!(rooms.iter().all(|bits| 1 << bits <= descriptor.size), "{rooms:?} bits for {descriptor}");
    });
}
