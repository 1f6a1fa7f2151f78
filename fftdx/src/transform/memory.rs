//! Moves a signal between its row of a batch and the registers. Neighbouring threads move neighbouring points.
//!
//! A row's elements convert to and from `P`, a real or a complex number. Two real ones may share a register.

use super::checked::ValueTypes;
use super::storage::side;
use super::{coalesced, context};
use crate::architecture::CACHE_LINE_BYTES;
use crate::device::{inlined, unroll};
use crate::element::Element;
use crate::execution::Described;
use crate::kernel::{Batch, BlockShape, Context, Extent, Global};
use crate::message::refuse;
use crate::number::Point;
use crate::plan::{Side, each_point};
use crate::precision::{Precision, join, share_of};
use crate::region::Line;
use num_complex::Complex;

/// Refuses rows of `len` that neither hold one side of the transform exactly, nor are long enough for either, as an
/// in-place real FFT needs.
#[track_caller]
pub const fn check_row<F: ValueTypes, S: BlockShape, P: Point<F::Scalar>, const INPUT: bool>(len: usize) {
    let side = side::<F>(INPUT);
    let in_place = F::CHECKED.numbers();
    if P::PARTS > side.register_parts || !side.numbers().is_multiple_of(P::PARTS) {
        refuse!("this transform moves real numbers one at a time, but the batch is complex: declare it with real ones")
    }
    let exact = side.numbers() / P::PARTS;
    let numbers = len.saturating_mul(P::PARTS);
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

/// Loads this thread's points of its item's row.
///
/// # Safety
/// `S`, `P` and `N` have passed [`check_row`].
#[inline(always)]
pub unsafe fn load<F: ValueTypes, S: BlockShape, U: Element, P: Point<F::Scalar>, const N: usize>(
    input: &Batch<U, N>,
    cx: Context<S>,
    mut convert: impl FnMut(U) -> P,
) -> F::Registers {
    let mut regs = F::Registers::default();
    let item = cx.item();
    // A block of one slot has no spare item. Saying so spares long signals a branch, at whose end all must be loaded.
    assert!(input.has_row(item) || const { S::SHAPE.slots > 1 }, "the grid has more blocks than the batch needs");
    if const { coalesced::elements::<F, S, U, P, true>() > 0 } && coalesced::gather_warp(input, cx) {
        let each = const { F::DESCRIPTOR.input.register_parts / P::PARTS };
        let take = inlined!(|index: usize, element| {
            let (value, register) = (convert(element).to_complex(), &mut regs[index / each]);
            let mut point = share_of::<F::Real>(register.to_complex(), 0);
            if index.is_multiple_of(each) {
                point = value
            } else {
                point.im = value.re
            }
            *register = Point::from_complex(join::<F::Real>(point, point));
        });
        // SAFETY: the warp has gathered, and `check_row` found the rows long enough.
        unsafe { coalesced::load::<F, S, U, P, N>(input, cx, take) }
    } else if input.has_row(item) {
        // A pair with no second row repeats its first, which spares the loads a branch.
        let second = item + usize::from(const { F::Real::SIGNALS == 2 } && input.has_row(item + 1));
        let lines = [Line::new(item * N, 1), Line::new(second * N, 1)];
        // SAFETY: both rows exist, and `check_row` found them long enough. `WIDE` is chosen only where they and the
        // buffer move in twos.
        unsafe {
            if const { moves_in_twos(&F::DESCRIPTOR.input, P::PARTS, N) } && input.moves_two_at_once() {
                load_lines::<F, U, P, _, true>(&mut regs, input, lines, cx.thread(), &mut convert);
            } else {
                load_lines::<F, U, P, _, false>(&mut regs, input, lines, cx.thread(), &mut convert);
            }
        }
    }
    if let Some(distance) = const { F::DESCRIPTOR.plan.prefetch_distance() } {
        prefetch::<F, U, N>(input, item + distance * F::Real::SIGNALS, cx.thread());
    }
    regs
}

/// Loads this thread's points from `lines`, of which only a `Pair` uses the second.
///
/// # Safety
/// The input lies along `lines`, in elements that `P` suits. If `WIDE`, they and the buffer move in twos.
#[inline(always)]
pub unsafe fn load_lines<F: ValueTypes, U: Element, P: Point<F::Scalar>, E: Extent, const WIDE: bool>(
    regs: &mut [F::Value],
    input: &Global<U, E>,
    lines: [Line; 2],
    thread: usize,
    convert: &mut impl FnMut(U) -> P,
) {
    let (each, threads) = const { (F::DESCRIPTOR.input.register_parts / P::PARTS, F::DESCRIPTOR.plan.threads_per_fft) };
    each_point!(register, point in [F::DESCRIPTOR.input.striped] of thread => {
        let mut signals = [Complex::default(), Complex::default()];
        unroll!(signal < [F::Real::SIGNALS] => {
            let line = lines[signal].skip(each * thread).skip(each * threads * register);
            // SAFETY: `point` is a point of the input, and the caller promises that the input lies along the line, in
            // twos if `WIDE`.
            signals[signal] = unsafe {
                if WIDE {
                    let [re, im] = input.read_two(line.start);
                    Complex { re: convert(re).to_complex().re, im: convert(im).to_complex().re }
                } else {
                    let mut value = convert(input.read_unchecked(line.start)).to_complex();
                    if each == 2 && const { F::DESCRIPTOR.input }.fills(point) {
                        value.im = convert(input.read_unchecked(line.skip(1).start)).to_complex().re;
                    }
                    value
                }
            };
        });
        regs[register] = Point::from_complex(join::<F::Real>(signals[0], signals[1]));
    });
}

/// Starts the transfer, from DRAM to the L2 cache, of the rows that a block about to start will want. Few large blocks
/// fit an SM, and one that is computing would leave the memory bus idle.
#[inline(always)]
fn prefetch<F: ValueTypes, U: Element, const N: usize>(input: &Batch<U, N>, item: usize, thread: usize) {
    if input.has_row(item + F::Real::SIGNALS - 1) {
        each_point!(_register, line in [
            F::DESCRIPTOR.plan.striped().with_points((F::Real::SIGNALS * N * size_of::<U>()).div_ceil(CACHE_LINE_BYTES))
        ] of thread => {
            // SAFETY: the rows exist, and the line starts in them.
            unsafe { input.prefetch(item * N + line * (CACHE_LINE_BYTES / size_of::<U>())) }
        });
    }
}

/// Stores this thread's points to its item's row.
///
/// # Safety
/// `S`, `P` and `N` have passed [`check_row`].
#[inline(always)]
pub unsafe fn store<F: ValueTypes, S: BlockShape, U: Element, P: Point<F::Scalar>, const N: usize>(
    regs: &[F::Value],
    output: &mut Batch<U, N>,
    cx: Context<S>,
    mut convert: impl FnMut(P) -> U,
) {
    if const { coalesced::elements::<F, S, U, P, false>() > 0 } && coalesced::gather_warp(output, cx) {
        let each = const { F::DESCRIPTOR.output.register_parts / P::PARTS };
        let give = inlined!(|index: usize| {
            let point = share_of(regs[index / each].to_complex(), 0);
            convert(P::from_complex(if index.is_multiple_of(each) { point } else { point.im.to_complex() }))
        });
        // SAFETY: the warp has gathered, and `check_row` found the rows long enough.
        return unsafe { coalesced::store::<F, S, U, P, N>(output, cx, give) };
    }
    unroll!(signal < [F::Real::SIGNALS] => if output.has_row(cx.item() + signal) {
        let line = Line::new((cx.item() + signal) * N, 1);
        // SAFETY: the row exists, and `check_row` found it long enough. `WIDE` is chosen only where it and the buffer
        // move in twos.
        unsafe {
            if const { moves_in_twos(&F::DESCRIPTOR.output, P::PARTS, N) } && output.moves_two_at_once() {
                store_line::<F, U, P, _, true>(regs, signal, output, line, cx.thread(), &mut convert);
            } else {
                store_line::<F, U, P, _, false>(regs, signal, output, line, cx.thread(), &mut convert);
            }
        }
    });
}

/// Stores this thread's points of one signal along `line`.
///
/// # Safety
/// The output lies along `line`, in elements that `P` suits. If `WIDE`, they and the buffer move in twos.
#[inline(always)]
pub unsafe fn store_line<F: ValueTypes, U: Element, P: Point<F::Scalar>, E: Extent, const WIDE: bool>(
    regs: &[F::Value],
    signal: usize,
    output: &mut Global<U, E>,
    line: Line,
    thread: usize,
    convert: &mut impl FnMut(P) -> U,
) {
    let (each, threads) =
        const { (F::DESCRIPTOR.output.register_parts / P::PARTS, F::DESCRIPTOR.plan.threads_per_fft) };
    each_point!(register, point in [F::DESCRIPTOR.output.striped] of thread => {
        let value = share_of(regs[register].to_complex(), signal);
        let line = line.skip(each * thread);
        let first = convert(P::from_complex(value));
        let line = line.skip(each * threads * register);
        // SAFETY: `point` is a point of the output, and the caller promises that the output lies along the line, in
        // twos if `WIDE`.
        unsafe {
            if WIDE {
                output.write_two(line.start, [first, convert(P::from_complex(value.im.to_complex()))]);
            } else {
                output.write_unchecked(line.start, first);
                if each == 2 && const { F::DESCRIPTOR.output }.fills(point) {
                    output.write_unchecked(line.skip(1).start, convert(P::from_complex(value.im.to_complex())));
                }
            }
        }
    });
}
