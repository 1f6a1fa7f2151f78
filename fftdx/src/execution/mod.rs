//! Runs a recipe on a thread's registers.
//!
//! Functions here take a value, and a type that is `Known` to carry it. On the GPU they are specialised on the type. On
//! the CPU they read the value, so the very same code can run plans that are made at run time.

mod bluestein;
mod compiled;
mod complex;
mod convolution;
mod exchange;
mod passes;
mod rader;
mod real;
#[cfg(feature = "run-time-plans")]
mod run_time;
mod schedule;
mod spectrum;
mod team;
mod trigonometric;
mod twiddles;

pub use compiled::{Planned, Prescribed};
pub use convolution::{Convolving, Finish};
pub use exchange::{Barrier, Group};
#[cfg(feature = "run-time-plans")]
pub use run_time::RunTimeTransform;

use crate::constant::Known;
use crate::device::{Specialised, known, unroll};
use crate::plan::{Kind, MAX_REGISTERS, Recipe};
use crate::{Point, Precision};
use compiled::{CompiledJob, CompiledSchedule};
use num_complex::Complex;
use team::{Sharing, Solitary, Team};

/// A thread's values outside the core. A real one is the real part.
type Held<T> = [Complex<T>; MAX_REGISTERS];

/// A recipe with the tables of the steps around its core. Each is empty where it has no use.
pub struct Job<'a, T> {
    recipe: Recipe,
    weights: &'a [Complex<T>],
    turns: [&'a [Complex<T>]; 2],
}

/// What is done to the points between entering and leaving.
pub trait Task<T: Precision> {
    /// Returns whether the recipe's last factor is wanted.
    fn perform<J: Known<Job<'static, T>>>(self, job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) -> bool;
}

/// The task of every kind but a convolution.
pub struct Transforming;

impl<T: Precision> Task<T> for Transforming {
    #[inline(always)]
    fn perform<J: Known<Job<'static, T>>>(self, job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) -> bool {
        if known!(job: J => matches!(job.recipe.kind, Kind::Complex)) {
            complex::transform::<T, J>(job, held, team);
        } else if known!(job: J => matches!(job.recipe.kind, Kind::Real(_))) {
            real::transform::<T, J>(job, held, team);
        } else {
            trigonometric::transform::<T, J>(job, held, team);
        }
        true
    }
}

/// Runs a recipe in which one thread does everything.
#[inline(always)]
pub fn run_alone<T: Precision, R: Prescribed, V: Point<T>>(regs: &mut [V], task: impl Task<T>) {
    let mut team = Solitary::<T, Specialised<CompiledSchedule<T, R::Core>>>::new(CompiledSchedule::<T, R::Core>::VALUE);
    run::<T, Specialised<CompiledJob<T, R>>, V>(CompiledJob::<T, R>::VALUE, regs, &mut team, task);
}

/// Runs a recipe on the points that `group` holds.
///
/// # Safety
/// `group` was made for the recipe's plan, and `task` suits its kind.
#[inline(always)]
pub unsafe fn run_together<T: Precision, R: Prescribed, V: Point<T>>(regs: &mut [V], group: Group, task: impl Task<T>) {
    let schedule = CompiledSchedule::<T, R::Core>::VALUE;
    // SAFETY: the caller's contract.
    let mut team = unsafe { Sharing::<T, Specialised<CompiledSchedule<T, R::Core>>>::new(schedule, group) };
    run::<T, Specialised<CompiledJob<T, R>>, V>(CompiledJob::<T, R>::VALUE, regs, &mut team, task);
}

/// `team` has the plan of the job's recipe.
#[cfg_attr(target_os = "cuda", inline(always))]
fn run<T: Precision, J: Known<Job<'static, T>>, V: Point<T>>(
    job: &Job<T>,
    regs: &mut [V],
    team: &mut impl Team<T>,
    task: impl Task<T>,
) {
    let (input, [first_factor, last_factor]) = known!(job: J => (job.recipe.input, job.recipe.scales));
    let mut held = const { [Complex::ZERO; _] };
    unroll!(i < [job: J => job.recipe.input.spread.registers()] => {
        held[i] = regs[i].to_complex();
        if known!(job: J => job.recipe.padded) {
            match input.spread.point(team.thread(), i) {
                Some(point) if input.fills(point) => {}
                Some(_) => held[i].im = T::zero(),
                None => held[i] = Complex::default(),
            }
        }
        if known!(job: J => job.recipe.scales[0] != 1.0) {
            held[i] *= T::from_f64(first_factor);
        }
    });
    let scales = task.perform::<J>(job, &mut held, team);
    unroll!(i < [job: J => job.recipe.output.spread.registers()] => {
        if known!(job: J => job.recipe.scales[1] != job.recipe.core_gain()) && scales {
            held[i] *= T::from_f64(last_factor);
        }
        regs[i] = V::from_complex(held[i]);
    });
}
