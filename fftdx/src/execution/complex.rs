//! The core in either direction: swapping real and imaginary parts before and after makes the forward passes an inverse
//! transform, at no cost.

use super::passes::Call;
use super::team::Team;
use super::{Held, Job};
use crate::Precision;
use crate::constant::Known;
use crate::device::{known, unroll};
use num_complex::Complex;

#[cfg_attr(target_os = "cuda", inline(always))]
pub fn transform<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &impl Team<T>) {
    let (inverse, scaling, gain) = known!(job: J => (job.recipe.inverse, job.recipe.scaling, job.recipe.core_gain()));
    let mut values = const { [Complex::ZERO; _] };
    unroll!(i < [job: J => job.recipe.plan.elements_per_thread] => values[i] = swapped_if(inverse, held[i]));
    team.transform(&mut values, Call { padded: true, gain, ..Call::dense(scaling) });
    unroll!(i < [job: J => job.recipe.plan.elements_per_thread] => held[i] = swapped_if(inverse, values[i]));
}

#[inline(always)]
pub fn swapped_if<T>(swap: bool, value: Complex<T>) -> Complex<T> {
    if swap { Complex { re: value.im, im: value.re } } else { value }
}
