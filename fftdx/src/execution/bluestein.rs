//! Bluestein's algorithm, for any size `N`: with the chirp `c[j] = exp(-πij² / N)`, the transform is `c` times the
//! convolution of `c·x` with the conjugate of `c`. It costs two transforms of a smooth length of at least `2N - 2`.

use super::complex::swapped_if;
use super::passes::Call;
use super::schedule::Schedule;
use super::{Group, passes, spectrum};
use crate::butterfly::Values;
use crate::constant::{Known, const_for};
use crate::device::{self, known, unroll};
use crate::plan::{MAX_ELEMENTS, Plan, Route};
use crate::roots::root;
use crate::{Precision, multiply};
use num_complex::Complex;

pub const fn chirp_len(plan: &Plan) -> usize {
    if matches!(plan.route, Route::Bluestein) { plan.size } else { 0 }
}

pub const fn fill_chirp(chirp: &mut [Complex<f64>]) {
    const_for!(j in 0..chirp.len() => chirp[j] = root(j * j, 2 * chirp.len()));
}

/// # Safety
/// The schedule's route is this one, and `group` was made for its plan.
#[inline(always)]
pub unsafe fn transform<T: Precision, K: Known<Schedule<'static, T>>>(
    schedule: &Schedule<T>,
    values: &mut Values<T>,
    group: Group,
    call: Call,
) {
    // SAFETY: the caller's contract.
    unsafe {
        times_chirp::<T, K>(schedule, values, group.thread);
        passes::chain::<T, K, 0>(schedule, values, group, Call { padded: true, ..call });
        spectrum::filter::<T, K>(schedule, values, group.thread);
        swap_parts(values);
        passes::chain::<T, K, 1>(schedule, values, group, Call::dense(1));
        swap_parts(values);
        times_chirp::<T, K>(schedule, values, group.thread);
    }
}

/// Around a forward transform, this makes it an inverse one.
#[inline(always)]
fn swap_parts<T: Precision>(values: &mut Values<T>) {
    unroll!(i < [MAX_ELEMENTS] => values[i] = swapped_if(true, values[i]));
}

/// A register that holds no point becomes zero.
#[inline(always)]
fn times_chirp<T: Precision, K: Known<Schedule<'static, T>>>(
    schedule: &Schedule<T>,
    values: &mut Values<T>,
    thread: u32,
) {
    let (spread, chirp) = known!(schedule: K => (schedule.plan.spread(), schedule.tables.chirp));
    unroll!(i < [schedule: K => schedule.plan.elements_per_thread] => {
        values[i] = match spread.point(thread as usize, i) {
            // SAFETY: the chirp has an entry for every point.
            Some(point) => multiply(values[i], unsafe { device::read_table(chirp.as_ptr().add(point)) }),
            None => Complex::default(),
        };
    });
}
