//! Checks that a kernel's context suits a transform, and runs it there.

use super::Transform;
use crate::execution::{self, Group, Prescribed};
use crate::message::refuse;
use crate::{BlockShape, Context};

#[track_caller]
pub const fn check_threads<F: Transform, S: BlockShape>() {
    let (needed, given) = (F::STRIDE, S::SHAPE.threads_per_item);
    if needed != given {
        refuse!(
            "this FFT runs on " {needed} " threads, but the kernel gives each item " {given}
            ": declare the kernel's `Context` with this FFT's type"
        )
    }
}

#[track_caller]
pub const fn check_scratch<F: Transform, S: BlockShape>() {
    let (needed, given) = (F::CHECKED.plan.exchange_bytes, S::SHAPE.scratch_per_item);
    if F::CHECKED.is_solitary() {
        return;
    }
    check_threads::<F, S>();
    if given < needed || !given.is_multiple_of(F::CHECKED.plan.alignment) {
        refuse!(
            "this FFT needs " {needed} " bytes of scratch, but the kernel gives each item " {given}
            ": add this FFT's type to the kernel's context, as in `Context<(A, B)>`"
        )
    }
}

/// # Safety
/// `S` has passed [`check_scratch`].
#[inline(always)]
#[track_caller]
pub unsafe fn execute<F: Transform, S: BlockShape>(regs: &mut [F::Value], cx: Context<S>) {
    if const { F::RECIPE.is_solitary() } {
        execution::run_alone::<F::Real, F, F::Value>(regs);
    } else {
        let group = Group { lane: cx.lane.at_caller(), thread: cx.thread() as u32, memory: cx.scratch(cx.slot()) };
        // SAFETY: the caller's contract gives the group its thread count and its memory.
        unsafe { execution::run_together::<F::Real, F, F::Value>(regs, group) }
    }
}
