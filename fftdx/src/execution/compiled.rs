//! The schedule and the job that a type carries, made by the compiler. Each table is a constant of its own, which keeps
//! every one below the limit on const evaluation.

use super::schedule::{Butterflies, Schedule, Tables};
use super::{Job, bluestein, rader, real, spectrum, trigonometric, twiddles};
use crate::Precision;
use crate::butterfly::plain::Step;
use crate::constant::{Known, const_slice};
use crate::plan::{Plan, Recipe};
use crate::precision::{RoundedTable, Table};
use core::marker::PhantomData;
use num_complex::Complex;

const ZERO: Complex<f64> = Complex { re: 0.0, im: 0.0 };

/// A plan carried by a type.
pub trait Planned {
    const PLAN: Plan;
}

/// A recipe carried by a type.
pub trait Prescribed {
    /// Carries the recipe's plan. Both directions name the same type, so its tables are computed once.
    type Core: Planned;
    const RECIPE: Recipe;
}

pub struct CompiledJob<T, R>(PhantomData<(T, R)>);

impl<T: Precision, R: Prescribed> Known<Job<'static, T>> for CompiledJob<T, R> {
    const VALUE: &'static Job<'static, T> = &Job {
        recipe: R::RECIPE,
        weights: T::Rounded::<Weights<R>>::ROUNDED,
        turns: [T::Rounded::<Turns<R, 0>>::ROUNDED, T::Rounded::<Turns<R, 1>>::ROUNDED],
    };
}

struct Weights<R>(PhantomData<R>);

impl<R: Prescribed> Table for Weights<R> {
    const EXACT: &'static [Complex<f64>] =
        const_slice!([ZERO; real::weights_len(&R::RECIPE)] as Complex<f64>, |all| real::fill_weights(&R::RECIPE, all));
}

struct Turns<R, const TABLE: usize>(PhantomData<R>);

impl<R: Prescribed, const TABLE: usize> Table for Turns<R, TABLE> {
    const EXACT: &'static [Complex<f64>] =
        const_slice!([ZERO; trigonometric::turns_len(&R::RECIPE, TABLE)] as Complex<f64>, |turns| {
            trigonometric::fill_turns(&R::RECIPE, TABLE, turns)
        });
}

pub struct CompiledSchedule<T, P>(PhantomData<(T, P)>);

impl<T: Precision, P: Planned> CompiledSchedule<T, P> {
    const BUTTERFLIES: &'static Butterflies = &Butterflies::derive(&P::PLAN, &mut []);
    const STEPS: &'static [Step] =
        const_slice!([Step::IDLE; Self::BUTTERFLIES.step_count] as Step, |steps| Butterflies::derive(&P::PLAN, steps));
}

impl<T: Precision, P: Planned> Known<Schedule<'static, T>> for CompiledSchedule<T, P> {
    const VALUE: &'static Schedule<'static, T> = &Schedule::new(
        P::PLAN,
        Self::BUTTERFLIES,
        Self::STEPS,
        Tables {
            twiddles: [T::Rounded::<Twiddles<P, 0>>::ROUNDED, T::Rounded::<Twiddles<P, 1>>::ROUNDED],
            filter: T::Rounded::<Filter<P>>::ROUNDED,
            chirp: T::Rounded::<Chirp<P>>::ROUNDED,
            powers: Filter::<P>::POWERS,
        },
    );
}

struct Twiddles<P, const CHAIN: usize>(PhantomData<P>);

impl<P: Planned, const CHAIN: usize> Twiddles<P, CHAIN> {
    const LEN: usize = twiddles::table_len(&P::PLAN.chains[CHAIN]);
}

impl<P: Planned, const CHAIN: usize> Table for Twiddles<P, CHAIN> {
    const EXACT: &'static [Complex<f64>] =
        const_slice!([ZERO; Self::LEN] as Complex<f64>, |table| twiddles::fill(&P::PLAN.chains[CHAIN], table));
}

struct Chirp<P>(PhantomData<P>);

impl<P: Planned> Table for Chirp<P> {
    const EXACT: &'static [Complex<f64>] =
        const_slice!([ZERO; bluestein::chirp_len(&P::PLAN)] as Complex<f64>, |chirp| bluestein::fill_chirp(chirp));
}

struct Filter<P>(PhantomData<P>);

impl<P: Planned> Filter<P> {
    const LEN: usize = spectrum::filter_len(&P::PLAN);
    const POWERS: &'static [u16] =
        const_slice!([0; rader::powers_len(&P::PLAN)] as u16, |powers| rader::fill_powers(powers));
    const ROOTS: &'static [Complex<f64>] =
        const_slice!([ZERO; Self::LEN] as Complex<f64>, |roots| spectrum::fill_roots(roots));
}

impl<P: Planned> Table for Filter<P> {
    const EXACT: &'static [Complex<f64>] = const_slice!([ZERO; Self::LEN] as Complex<f64>, |filter| {
        spectrum::fill_filter(&P::PLAN, Chirp::<P>::EXACT, Self::POWERS, Self::ROOTS, filter)
    });
}
