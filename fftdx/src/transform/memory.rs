//! Moves a signal between its row of a batch and the registers. Neighbouring threads move neighbouring points.
//!
//! A row's elements convert to and from `P`, a real or a complex number. Two real ones may share a register.

use super::registers::side;
use super::{Operation, Registers, context};
use crate::device::unroll;
use crate::execution::Prescribed;
use crate::message::refuse;
use crate::plan::{Side, each_point};
use crate::{Batch, BlockShape, Complex, Context, Element, Point, Precision};

const CACHE_LINE_BYTES: usize = 128;

/// A row holds one side of the transform exactly, or is long enough for either, as an in-place real FFT needs.
#[track_caller]
pub const fn check_row<F: Operation, S: BlockShape, P: Point<F::Scalar>, const INPUT: bool>(len: usize) {
    let (side, in_place) = (side::<F>(INPUT), F::CHECKED.numbers());
    if P::PARTS > side.register_parts || !side.numbers().is_multiple_of(P::PARTS) {
        refuse!("this transform moves real numbers one at a time, but the batch is complex: declare it with real ones")
    }
    let (exact, numbers) = (side.numbers() / P::PARTS, len.saturating_mul(P::PARTS));
    if numbers != side.numbers() && numbers != in_place {
        if P::PARTS < side.element_parts {
            refuse!(
                "this FFT has " {side.len} " complex points, but the batch has rows of " {len}
                " real numbers: declare it `Batch<Complex<_>, " {side.len} ">` or `Batch<_, " {exact} ">`"
            )
        }
        refuse!(
            "this FFT has " {exact} " points, but the batch has rows of " {len} ": declare it `Batch<_, " {exact} ">`"
        )
    }
    context::check_rows::<F, S>();
}

/// Whether each register has two of a row's elements, the first of them at an even index of the buffer.
const fn moves_in_twos(side: &Side, element_parts: usize, row_len: usize) -> bool {
    element_parts < side.register_parts && side.numbers().is_multiple_of(2) && row_len.is_multiple_of(2)
}

/// # Safety
/// `S`, `P` and `N` have passed [`check_row`].
#[inline(always)]
pub unsafe fn load<F: Operation, S: BlockShape, U: Element, P: Point<F::Scalar>, const N: usize>(
    input: &Batch<U, N>,
    cx: Context<S>,
    mut convert: impl FnMut(U) -> P,
) -> Registers<F> {
    let (mut regs, item) = (Registers::<F>::default(), cx.item());
    // A block of one slot has no spare item. Saying so spares long signals a branch, at whose end all must be loaded.
    assert!(input.has_row(item) || const { S::SHAPE.slots > 1 }, "the grid has more blocks than the batch needs");
    if input.has_row(item) {
        // A pair with no second row repeats its first, which spares the loads a branch.
        let second = item + usize::from(const { F::Real::SIGNALS == 2 } && input.has_row(item + 1));
        let starts = [item * N, second * N];
        // SAFETY: both rows exist, and the caller's contract makes them long enough.
        unsafe {
            if const { moves_in_twos(&F::RECIPE.input, P::PARTS, N) } && input.moves_two_at_once() {
                load_rows::<F, U, P, N, true>(&mut regs, input, starts, cx.thread(), &mut convert);
            } else {
                load_rows::<F, U, P, N, false>(&mut regs, input, starts, cx.thread(), &mut convert);
            }
        }
    }
    if let Some(distance) = const { F::RECIPE.plan.prefetch_distance() } {
        prefetch::<F, U, N>(input, item + distance * F::Real::SIGNALS, cx.thread());
    }
    regs
}

/// # Safety
/// Rows that have passed [`check_row`] lie at `starts`. If `WIDE`, they and the buffer move in twos.
#[inline(always)]
unsafe fn load_rows<F: Operation, U: Element, P: Point<F::Scalar>, const N: usize, const WIDE: bool>(
    regs: &mut [F::Value],
    input: &Batch<U, N>,
    starts: [usize; 2],
    thread: usize,
    convert: &mut impl FnMut(U) -> P,
) {
    each_point!(register, point in [F::RECIPE.input.spread] of thread => {
        let mut signals = [Complex::default(), Complex::default()];
        unroll!(signal < [F::Real::SIGNALS] => {
            // SAFETY: the caller's contract.
            signals[signal] = unsafe {
                if const { P::PARTS == F::RECIPE.input.register_parts } {
                    convert(input.read_unchecked(starts[signal] + point)).to_complex()
                } else {
                    let at = starts[signal] + 2 * point;
                    if WIDE {
                        let [re, im] = input.read_two(at);
                        Complex { re: convert(re).to_complex().re, im: convert(im).to_complex().re }
                    } else {
                        let mut value = convert(input.read_unchecked(at)).to_complex();
                        if const { F::RECIPE.input }.fills(point) {
                            value.im = convert(input.read_unchecked(at + 1)).to_complex().re;
                        }
                        value
                    }
                }
            };
        });
        let [first, second] = signals;
        let (re, im) = (F::Real::join([first.re, second.re]), F::Real::join([first.im, second.im]));
        regs[register] = Point::from_complex(Complex { re, im });
    });
}

/// Few large blocks fit an SM, and one that is computing leaves the memory bus idle. So each starts the transfer of the
/// rows that a block about to start will want, from DRAM to the L2 cache.
#[inline(always)]
fn prefetch<F: Operation, U: Element, const N: usize>(input: &Batch<U, N>, item: usize, thread: usize) {
    if input.has_row(item + F::Real::SIGNALS - 1) {
        each_point!(_register, line in [
            F::RECIPE.plan.spread().of((F::Real::SIGNALS * N * size_of::<U>()).div_ceil(CACHE_LINE_BYTES))
        ] of thread => {
            // SAFETY: the rows exist, and the line starts in them.
            unsafe { input.prefetch(item * N + line * (CACHE_LINE_BYTES / size_of::<U>())) }
        });
    }
}

/// # Safety
/// `S`, `P` and `N` have passed [`check_row`].
#[inline(always)]
pub unsafe fn store<F: Operation, S: BlockShape, U: Element, P: Point<F::Scalar>, const N: usize>(
    regs: &[F::Value],
    output: &mut Batch<U, N>,
    cx: Context<S>,
    mut convert: impl FnMut(P) -> U,
) {
    unroll!(signal < [F::Real::SIGNALS] => if output.has_row(cx.item() + signal) {
        let start = (cx.item() + signal) * N;
        // SAFETY: the row exists, and the caller's contract makes it long enough.
        unsafe {
            if const { moves_in_twos(&F::RECIPE.output, P::PARTS, N) } && output.moves_two_at_once() {
                store_row::<F, U, P, N, true>(regs, signal, output, start, cx.thread(), &mut convert);
            } else {
                store_row::<F, U, P, N, false>(regs, signal, output, start, cx.thread(), &mut convert);
            }
        }
    });
}

/// # Safety
/// As [`load_rows`].
#[inline(always)]
unsafe fn store_row<F: Operation, U: Element, P: Point<F::Scalar>, const N: usize, const WIDE: bool>(
    regs: &[F::Value],
    signal: usize,
    output: &mut Batch<U, N>,
    start: usize,
    thread: usize,
    convert: &mut impl FnMut(P) -> U,
) {
    each_point!(register, point in [F::RECIPE.output.spread] of thread => {
        let both = regs[register].to_complex();
        let (re, im) = (both.re.split()[signal], both.im.split()[signal]);
        // SAFETY: the caller's contract.
        unsafe {
            if const { P::PARTS == F::RECIPE.output.register_parts } {
                output.write_unchecked(start + point, convert(P::from_complex(Complex { re, im })));
            } else {
                let (at, first) = (start + 2 * point, convert(P::from_complex(re.to_complex())));
                if WIDE {
                    output.write_two(at, [first, convert(P::from_complex(im.to_complex()))]);
                } else {
                    output.write_unchecked(at, first);
                    if const { F::RECIPE.output }.fills(point) {
                        output.write_unchecked(at + 1, convert(P::from_complex(im.to_complex())));
                    }
                }
            }
        }
    });
}
