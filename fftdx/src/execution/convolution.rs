//! A forward FFT, the user's work on each bin, and the inverse FFT.
//!
//! The spectrum stays in the registers of the forward transform's last pass, in natural order or not. For an even real
//! signal, the thread that makes a pair of bins from the core's spectrum also visits both and joins them again, so the
//! pairing costs one exchange and not two.

use super::complex::swapped_if;
use super::passes::{Call, each_register};
use super::real::{self, Weights};
use super::team::Team;
use super::{Held, Job, Task};
use crate::Precision;
use crate::butterfly::Values;
use crate::constant::Known;
use crate::device::{known, unroll};
use num_complex::Complex;

/// What follows the visits.
#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// Nothing: only the spectrum was wanted.
    Stop,
    /// The inverse, with no scaling after it. The visitor has applied the recipe's last factor.
    Unscaled,
    Scaled,
}

pub struct Convolving<V> {
    pub finish: Finish,
    /// Takes each bin with its index.
    pub visit: V,
}

impl<T: Precision, V: FnMut(usize, &mut Complex<T>)> Task<T> for Convolving<V> {
    #[inline(always)]
    fn perform<J: Known<Job<'static, T>>>(self, job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) -> bool {
        convolve::<T, J>(job, held, team, self.finish, self.visit);
        self.finish == Finish::Scaled
    }
}

#[cfg_attr(target_os = "cuda", inline(always))]
fn convolve<T: Precision, J: Known<Job<'static, T>>>(
    job: &Job<T>,
    held: &mut Held<T>,
    team: &mut impl Team<T>,
    finish: Finish,
    mut visit: impl FnMut(usize, &mut Complex<T>),
) {
    let (size, scaling, thread) =
        (known!(job: J => job.recipe.size), known!(job: J => job.recipe.scaling), team.thread());
    let odd_real = known!(job: J => job.recipe.real_size % 2 == 1);
    let mut values = const { [Complex::ZERO; _] };
    unroll!(i < [job: J => job.recipe.plan.elements_per_thread] => {
        values[i] = if odd_real { held[i].re.into() } else { held[i] };
    });
    team.transform(&mut values, Call { padded: true, ..Call::dense(scaling) });

    if known!(job: J => job.recipe.has_pairs()) {
        visit_pairs::<T, J>(job, &mut values, team, &mut visit);
    } else {
        each_register!(i, bin in [job: J => &job.recipe.order] of thread as u32 => {
            // Through a copy, so that a closure too large to inline does not drag the whole array onto the stack.
            let mut value = if odd_real && bin == 0 { values[i].re.into() } else { values[i] };
            if !odd_real || 2 * bin < size {
                visit(bin, &mut value);
            }
            values[i] = if odd_real { real::one_sided(value, bin, size) } else { value };
        });
    }
    if finish == Finish::Stop {
        return;
    }

    let mut back = const { [Complex::ZERO; _] };
    unroll!(i < [job: J => job.recipe.order.registers()] => back[i] = swapped_if(true, values[i]));
    let gain = if finish == Finish::Scaled { known!(job: J => job.recipe.core_gain()) } else { 1.0 };
    team.transform_back(&mut back, Call { gain, returns: true, ..Call::dense(scaling) });
    unroll!(i < [job: J => job.recipe.plan.elements_per_thread] => {
        held[i] = if odd_real { back[i].im.into() } else { swapped_if(true, back[i]) };
    });
}

/// The upper point of each pair passes through the mailbox, as in [`real`].
#[inline(always)]
fn visit_pairs<T: Precision, J: Known<Job<'static, T>>>(
    job: &Job<T>,
    values: &mut Values<T>,
    team: &mut impl Team<T>,
    visit: &mut impl FnMut(usize, &mut Complex<T>),
) {
    let (half, thread) = (known!(job: J => job.recipe.plan.size), team.thread() as u32);
    let weights = Weights::new::<J>(job, team);
    // SAFETY: the mailbox has a place for each lower point `k`, and the weights an entry.
    unsafe {
        team.wait();
        each_register!(i, k in [job: J => &job.recipe.order] of thread => if 2 * k > half {
            team.write(half - k, values[i]);
        } else if 2 * k == half {
            let mut bin = values[i].conj();
            visit(k, &mut bin);
            values[i] = bin.conj();
        });
        team.wait();
        each_register!(i, k in [job: J => &job.recipe.order] of thread => if 2 * k < half {
            let (weight, upper) = (weights.of(team, i, k), if k == 0 { values[i] } else { team.read(k) });
            let (mut lower, mut upper) = real::combine(values[i], upper, weight, T::one());
            visit(k, &mut lower);
            visit(half - k, &mut upper);
            if k == 0 {
                (lower.im, upper.im) = (T::zero(), T::zero());
            }
            (values[i], upper) = real::combine(lower, upper, weight.conj(), T::one());
            team.write(k, upper);
        });
        team.wait();
        each_register!(i, k in [job: J => &job.recipe.order] of thread => if 2 * k > half {
            values[i] = team.read(half - k);
        });
    }
}
