//! The FFT of `N` real samples, and its inverse.
//!
//! An even signal is read as `M = N / 2` complex points. With `Z` their spectrum and `w = exp(-2πi / N)`, bin `k` is
//! `conj Z[M - k] + (1 - i·wᵏ) / 2 · (Z[k] - conj Z[M - k])`, and the same product gives bin `M - k`. The inverse has
//! the same form. That costs five instructions a point, and half of the points go to their partner's thread and back.
//!
//! An odd signal takes a complex FFT of its own length.

use super::team::Team;
use super::{Held, Job, complex};
use crate::butterfly::add_product;
use crate::constant::{Known, const_for};
use crate::device::{known, unroll};
use crate::plan::{Bins, Kind, Recipe, Spread, each_point};
use crate::roots::root;
use crate::{Precision, multiply};
use num_complex::Complex;

/// Each pair has a lower point `k`, below half of `M`.
const fn pairs(recipe: &Recipe) -> Spread {
    recipe.plan.spread().of(if recipe.has_pairs() { recipe.plan.size.div_ceil(2) } else { 0 })
}

pub const fn weights_len(recipe: &Recipe) -> usize {
    let pairs = pairs(recipe);
    let registers = if recipe.plan.has_own_way_back() { recipe.order.registers() } else { pairs.registers() };
    if recipe.derives_weights() { pairs.threads + registers } else { pairs.points }
}

/// The constant term of every weight.
const fn mean_weight(recipe: &Recipe) -> f64 {
    if recipe.inverse { 1.0 } else { 0.5 }
}

/// What the difference of each pair is multiplied by. Where that is derived, the table has each thread's first weight
/// less the mean, and then the root that turns it into each register's.
pub const fn fill_weights(recipe: &Recipe, weights: &mut [Complex<f64>]) {
    let (threads, mean, derived) = (recipe.plan.threads_per_fft, mean_weight(recipe), recipe.derives_weights());
    let sign = if recipe.inverse { -1.0 } else { 1.0 };
    const_for!(k in 0..weights.len() => weights[k] = if derived && k >= threads {
        let Complex { re, im } = root(recipe.order.first_index(k - threads), recipe.real_size);
        Complex { re, im: sign * im }
    } else {
        let Complex { re, im } = root(k, recipe.real_size);
        Complex { re: mean * im + if derived { 0.0 } else { mean }, im: -sign * mean * re }
    });
}

/// A thread's way to the weights of its pairs.
pub struct Weights<'a, T> {
    table: &'a [Complex<T>],
    /// Where they are derived: the thread's first, and the table's roots.
    derived: Option<(Complex<T>, &'a [Complex<T>])>,
    mean: T,
}

impl<'a, T: Precision> Weights<'a, T> {
    #[inline(always)]
    pub fn new<J: Known<Job<'static, T>>>(job: &Job<'a, T>, team: &impl Team<T>) -> Self {
        let (table, threads) = known!(job: J => (job.weights, job.recipe.plan.threads_per_fft));
        let mut derived = None;
        if known!(job: J => job.recipe.derives_weights()) {
            // SAFETY: such a table starts with an entry for each thread.
            derived = Some((unsafe { team.look_up(table, team.thread()) }, table.split_at(threads).1));
        }
        Self { table, derived, mean: T::from_f64(known!(job: J => mean_weight(&job.recipe))) }
    }

    /// # Safety
    /// The thread holds the lower point `k` of a pair in `register`.
    #[inline(always)]
    pub unsafe fn of(&self, team: &impl Team<T>, register: usize, k: usize) -> Complex<T> {
        match self.derived {
            Some((first, roots)) => add_product(self.mean.into(), first, roots[register]),
            // SAFETY: the caller's contract, and the table has an entry for each pair.
            None => unsafe { team.look_up(self.table, k) },
        }
    }
}

/// From points `k` and `M - k` of one spectrum to those of the other.
#[inline(always)]
pub fn combine<T: Precision>(
    lower: Complex<T>,
    upper: Complex<T>,
    weight: Complex<T>,
    gain: T,
) -> (Complex<T>, Complex<T>) {
    let product = multiply(Complex { re: lower.re - upper.re, im: lower.im + upper.im }, weight);
    (
        Complex { re: upper.re.fma(gain, product.re), im: (-upper.im).fma(gain, product.im) },
        Complex { re: lower.re.fma(gain, -product.re), im: (-lower.im).fma(gain, product.im) },
    )
}

/// The real part of an odd inverse is the same if each bin stands in for its mirror image too.
#[inline(always)]
pub fn one_sided<T: Precision>(value: Complex<T>, bin: usize, size: usize) -> Complex<T> {
    match bin {
        0 => value.re.into(),
        _ if 2 * bin < size => value + value,
        _ => Complex::default(),
    }
}

#[inline(always)]
pub fn transform<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let (size, inverse) = known!(job: J => (job.recipe.real_size, job.recipe.inverse));
    if known!(job: J => job.recipe.real_size % 2 == 1) {
        unroll!(i < [job: J => job.recipe.plan.elements_per_thread] => {
            let point = team.thread() + i * known!(job: J => job.recipe.plan.threads_per_fft);
            held[i] = if inverse { one_sided(held[i], point, size) } else { held[i].re.into() };
        });
        complex::transform::<T, J>(job, held, team);
        unroll!(i < [job: J => job.recipe.plan.elements_per_thread] => if inverse || (i == 0 && team.thread() == 0) {
            held[i].im = T::zero();
        });
    } else if known!(job: J => job.recipe.inverse) {
        combine_pairs::<T, J>(job, held, team);
        complex::transform::<T, J>(job, held, team);
    } else {
        complex::transform::<T, J>(job, held, team);
        combine_pairs::<T, J>(job, held, team);
    }
}

const fn bins(recipe: &Recipe) -> Bins {
    if let Kind::Real(bins) = recipe.kind { bins } else { Bins::Natural }
}

/// The points that the pairing reads, or else those that it makes.
const fn points(recipe: &Recipe, read: bool) -> Spread {
    let core = recipe.plan.spread();
    match bins(recipe) {
        _ if read != recipe.inverse => core,
        Bins::Packed => core,
        Bins::Full if !read => core.of(2 * core.points),
        _ => core.of(core.points + 1),
    }
}

/// The thread of the lower point `k` computes each pair, and the upper one passes through place `k` of the mailbox.
/// For a full spectrum the lower one goes to place `M - k` too, so that place `j` has bin `M - j` throughout.
#[cfg_attr(target_os = "cuda", inline(always))]
fn combine_pairs<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let (half, inverse) = known!(job: J => (job.recipe.plan.size, job.recipe.inverse));
    let packed = known!(job: J => matches!(bins(&job.recipe), Bins::Packed));
    let mirrors = known!(job: J => matches!(bins(&job.recipe), Bins::Full) && !job.recipe.inverse);
    let weights = Weights::new::<J>(job, team);
    let (thread, gain) = (team.thread(), T::from_f64(if inverse { 2.0 } else { 1.0 }));
    // SAFETY: places are below half of `M`, rounded up, or for a full spectrum below `M`.
    unsafe {
        team.wait();
        each_point!(i, k in [job: J => points(&job.recipe, true)] of thread => if 2 * k > half {
            team.write(half - k, held[i]);
        } else if 2 * k == half {
            held[i] = if inverse { held[i].conj() * gain } else { held[i].conj() };
            if mirrors {
                team.write(k, held[i]);
            }
        });
        team.wait();
        each_point!(i, k in [job: J => pairs(&job.recipe)] of thread => {
            let (lower, upper) = match (k, inverse) {
                (0, false) => (held[i], held[i]),
                (0, true) if packed => (held[i].re.into(), held[i].im.into()),
                (0, true) => (held[i].re.into(), team.read::<Complex<T>>(0).re.into()),
                _ => (held[i], team.read(k)),
            };
            let (lower, upper) = combine(lower, upper, weights.of(team, i, k), gain);
            held[i] = lower;
            team.write(k, upper);
            if k == 0 && packed && !inverse {
                held[i].im = upper.re;
            } else if k > 0 && mirrors {
                team.write(half - k, held[i]);
            }
        });
        team.wait();
        each_point!(i, k in [job: J => points(&job.recipe, false)] of thread => if k > half {
            held[i] = team.read::<Complex<T>>(k - half).conj();
        } else if 2 * k > half {
            held[i] = team.read(half - k);
        });
    }
}
