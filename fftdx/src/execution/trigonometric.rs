//! Discrete cosine and sine transforms of `N` points, as SciPy defines them.
//!
//! | type | is, between two reorderings |
//! |---|---|
//! | 1 | the real FFT of the even or odd extension |
//! | 2 | the real FFT of the even samples followed by the odd ones backwards, with each bin turned (Makhoul) |
//! | 3 | the same in reverse |
//! | 4 | a complex FFT between two turns: of `N / 2` points, or of `N` if that is odd |
//!
//! A sine transform of type 2 to 4 is the cosine transform with one side reversed and the other's odd points negated.

use super::team::Team;
use super::{Held, Job, complex, real};
use crate::constant::{Known, const_for};
use crate::device::known;
use crate::plan::{Kind, Recipe, Spread, each_point};
use crate::roots::root;
use crate::{Precision, multiply};
use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};
use num_complex::Complex;

/// Whether it is a sine transform, and its type, which is zero for other kinds.
const fn variant(recipe: &Recipe) -> (bool, usize) {
    if let Kind::Trigonometric { sine, number } = recipe.kind { (sine, number) } else { (false, 0) }
}

/// The factors before the FFT are table 0, and those after it table 1. An even type 4 uses the first for both.
pub const fn turns_len(recipe: &Recipe, table: usize) -> usize {
    match (variant(recipe).1, table) {
        (2, 1) | (3, 0) => recipe.size / 2 + 1,
        (4, 0) => recipe.plan.size,
        (4, 1) => recipe.size * (recipe.size % 2),
        _ => 0,
    }
}

pub const fn fill_turns(recipe: &Recipe, table: usize, turns: &mut [Complex<f64>]) {
    let size = recipe.size;
    // Entry `k` is `gain` times root `step * k + first` of `order`.
    let (gain, step, first, order) = match (variant(recipe).1, table) {
        (2, _) => (2.0, 1, 0, 4 * size),
        (3, _) => (1.0, 4 * size - 1, 0, 4 * size),
        _ if size.is_multiple_of(2) => (SQRT_2, 8, 1, 16 * size),
        (_, 0) => (1.0, 1, 0, 2 * size),
        _ => (2.0, 2, 1, 8 * size),
    };
    const_for!(k in 0..turns.len() => {
        let Complex { re, im } = root(step * k + first, order);
        turns[k] = Complex { re: gain * re, im: gain * im };
    });
}

/// The bins of the real FFT inside.
const fn bins(recipe: &Recipe) -> Spread {
    recipe.plan.spread().of(recipe.real_size / 2 + 1)
}

/// How one side of the transform lies in the mailbox.
#[derive(Clone, Copy)]
struct Arrangement {
    size: usize,
    order: Order,
    negates_odd: bool,
    reversed: bool,
    /// What the first and the last point are multiplied by to make the transform orthogonal.
    edges: [f64; 2],
}

#[derive(Clone, Copy)]
enum Order {
    Natural,
    /// Even points upwards from the start, and odd ones downwards from the end.
    Shuffled,
    /// Even points stay, and odd ones are reversed among themselves.
    Interleaved,
}

impl Arrangement {
    const fn new(recipe: &Recipe, input: bool) -> Self {
        let ((sine, number), odd) = (variant(recipe), recipe.size % 2 == 1);
        let order = match (number, input) {
            (2, true) | (3, false) => Order::Shuffled,
            (4, true) if odd => Order::Shuffled,
            (4, _) if !odd => Order::Interleaved,
            _ => Order::Natural,
        };
        let edge = if input { SQRT_2 } else { FRAC_1_SQRT_2 };
        let edges = match (number, input) {
            _ if recipe.scaling != 1 => [1.0; 2],
            (1, _) if !sine => [edge; 2],
            (2, false) | (3, true) => [edge, 1.0],
            _ => [1.0; 2],
        };
        let (adapted, reversed) = (sine && number > 1, input != (number == 2));
        // An odd type 4 negates its odd inputs, and reversing an odd count keeps them odd.
        let negates_odd = (adapted && !reversed) || (number == 4 && odd && input);
        Self { size: recipe.size, order, negates_odd, reversed: adapted && reversed, edges }
    }

    #[inline(always)]
    fn place(&self, point: usize) -> usize {
        let point = if self.reversed { self.size - 1 - point } else { point };
        match (self.order, point % 2) {
            (Order::Shuffled, 0) => point / 2,
            (Order::Shuffled, _) => self.size - 1 - point / 2,
            (Order::Interleaved, 1) => self.size - point,
            _ => point,
        }
    }

    #[inline(always)]
    fn weigh<T: Precision>(&self, point: usize, value: T) -> T {
        let value = if self.negates_odd && point % 2 == 1 { -value } else { value };
        match if self.reversed { self.size - 1 - point } else { point } {
            0 if self.edges[0] != 1.0 => value * T::from_f64(self.edges[0]),
            last if last == self.size - 1 && self.edges[1] != 1.0 => value * T::from_f64(self.edges[1]),
            _ => value,
        }
    }
}

#[cfg_attr(target_os = "cuda", inline(always))]
pub fn transform<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let (input, output) = known!(job: J => (Arrangement::new(&job.recipe, true), Arrangement::new(&job.recipe, false)));
    let thread = team.thread();
    team.wait();
    each_point!(i, point in [job: J => job.recipe.plan.spread().of(job.recipe.size)] of thread => {
        // SAFETY: the mailbox has a place for each point.
        unsafe { team.write(input.place(point), input.weigh(point, held[i].re)) }
    });
    team.wait();
    *held = const { [Complex::ZERO; _] };

    if known!(job: J => variant(&job.recipe).1 == 1) {
        type_1::<T, J>(job, held, team);
    } else if known!(job: J => variant(&job.recipe).1 == 2) {
        type_2::<T, J>(job, held, team);
    } else if known!(job: J => variant(&job.recipe).1 == 3) {
        type_3::<T, J>(job, held, team);
    } else {
        type_4::<T, J>(job, held, team);
    }

    let in_registers = known!(job: J => ends_in_registers(&job.recipe));
    if !in_registers {
        team.wait();
    }
    each_point!(i, point in [job: J => job.recipe.output.spread] of thread => {
        // SAFETY: as above.
        let value = if in_registers { held[i].re } else { unsafe { team.read(output.place(point)) } };
        held[i] = output.weigh(point, value).into();
    });
}

/// Each type starts from the mailbox. These two end with each point in its thread, and the rest in the mailbox again.
const fn ends_in_registers(recipe: &Recipe) -> bool {
    matches!((variant(recipe), recipe.size % 2), ((false, 1), _) | ((_, 4), 1))
}

#[inline(always)]
fn type_1<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let ((sine, half), thread) = (known!(job: J => (variant(&job.recipe).0, job.recipe.plan.size)), team.thread());
    each_point!(i, point in [job: J => job.recipe.plan.spread()] of thread => {
        let (re, im) = (extension(team, sine, half, 2 * point), extension(team, sine, half, 2 * point + 1));
        held[i] = Complex { re, im };
    });
    real::transform::<T, J>(job, held, team);
    if sine {
        team.wait();
        each_point!(i, bin in [job: J => job.recipe.plan.spread()] of thread => if bin > 0 {
            // SAFETY: the core has one point more than the mailbox has places.
            unsafe { team.write(bin - 1, -held[i].im) }
        });
    }
}

/// Sample `index` of the signal of `2 * half` whose first half is in the mailbox, less the zeros of an odd one.
#[inline(always)]
fn extension<T: Precision>(team: &impl Team<T>, odd: bool, half: usize, index: usize) -> T {
    let folded = if index > half { 2 * half - index } else { index };
    if odd && (folded == 0 || folded == half) {
        return T::zero();
    }
    // SAFETY: there are `half + 1` places for an even signal, and `half - 1` for an odd one.
    let value: T = unsafe { team.read(folded - usize::from(odd)) };
    if odd && index > half { -value } else { value }
}

#[inline(always)]
fn type_2<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let ((size, turns), thread) = (known!(job: J => (job.recipe.size, job.turns[1])), team.thread());
    // SAFETY: every place is that of a point, and the table has an entry for each bin.
    unsafe {
        each_point!(i, point in [job: J => job.recipe.plan.spread()] of thread => {
            held[i] = if size % 2 == 0 { team.read(point) } else { team.read::<T>(point).into() };
        });
        real::transform::<T, J>(job, held, team);
        team.wait();
        each_point!(i, bin in [job: J => bins(&job.recipe)] of thread => {
            let turned = multiply(held[i], team.look_up(turns, bin));
            team.write(bin, turned.re);
            if 0 < bin && 2 * bin < size {
                team.write(size - bin, -turned.im);
            }
        });
    }
}

#[inline(always)]
fn type_3<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let ((size, turns), thread) = (known!(job: J => (job.recipe.size, job.turns[0])), team.thread());
    // SAFETY: as for type 2.
    unsafe {
        each_point!(i, bin in [job: J => bins(&job.recipe)] of thread => {
            let im = if bin == 0 { T::zero() } else { -team.read::<T>(size - bin) };
            held[i] = multiply(Complex { re: team.read(bin), im }, team.look_up(turns, bin));
        });
        real::transform::<T, J>(job, held, team);
        team.wait();
        each_point!(i, point in [job: J => job.recipe.plan.spread()] of thread => {
            if size % 2 == 0 { team.write(point, held[i]) } else { team.write(point, held[i].re) }
        });
    }
}

#[inline(always)]
fn type_4<T: Precision, J: Known<Job<'static, T>>>(job: &Job<T>, held: &mut Held<T>, team: &mut impl Team<T>) {
    let (size, before, after) = known!(job: J => (job.recipe.size, job.turns[0], job.turns[job.recipe.size % 2]));
    let (even, thread) = (size % 2 == 0, team.thread());
    // SAFETY: every place is that of a point, and the tables have an entry for each of the core's.
    unsafe {
        each_point!(i, point in [job: J => job.recipe.plan.spread()] of thread => {
            let turn = team.look_up(before, point);
            held[i] = if even { multiply(team.read(point), turn) } else { turn * team.read::<T>(point) };
        });
        complex::transform::<T, J>(job, held, team);
        if even {
            team.wait();
        }
        each_point!(i, bin in [job: J => job.recipe.plan.spread()] of thread => {
            held[i] = multiply(held[i], team.look_up(after, bin));
            if even {
                team.write(bin, held[i].conj());
            }
        });
    }
}
