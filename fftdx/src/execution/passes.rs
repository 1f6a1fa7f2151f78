//! The main loop: a mixed-radix Cooley-Tukey FFT (1965), by decimation in time. Every transform of several threads runs
//! through it, at a length with no prime factor above 61.
//!
//! A pass of radix `r` multiplies by twiddles and then joins `r` sub-transforms into one `r` times as long. As in
//! Stockham's autosort FFT, input and output are both in natural order, with no digit reversal. Unlike there, no second
//! buffer is needed: points stay in place in shared memory, and each pass only numbers its butterflies differently.
//!
//! A warp, a block and a cluster differ only in how they exchange and wait.

use super::member::Member;
use super::prepared::{NthPass, PreparedPass, PreparedPlan};
use super::varying::when;
use super::{exchange, twiddles};
use crate::butterfly::{Slots, Values};
use crate::constant::Known;
use crate::device::{Specialised, known, unroll};
#[cfg(not(target_os = "cuda"))]
use crate::machine::Threadlike;
use crate::plan::{MAX_PASSES, Scaling, Twiddling};
use crate::precision::{Precision, multiply};
use num_complex::Complex;

/// Carries one pass. On the CPU all are one type, so that a single copy of the code serves them.
type Nth<K, const DIRECTION: usize, const INDEX: usize> = Specialised<NthPass<K, DIRECTION, INDEX>>;

/// Has this crate compile the emulator's inner loops. Debug builds of other crates then share that copy, which a
/// profile can optimise.
#[cfg(not(target_os = "cuda"))]
#[used]
static COMPILED_HERE: &(dyn Send + Sync) = {
    use crate::device::Unknown;
    const fn of<T: Precision>() -> impl Send + Sync {
        (pass::<T, Unknown, Unknown> as unsafe fn(_, _, _, _, _, _), whole_axis::<T, Unknown> as fn(_, _, _))
    }
    &(of::<f32>(), of::<f64>())
};

/// What differs between two runs of the same passes. All are constants once inlined.
#[derive(Clone, Copy)]
pub struct PassOptions {
    /// The norm's scaling. Only a precision that scales early heeds it.
    pub scaling: Scaling,
    /// Whether the zeros that the plan expects in its input are there.
    pub padded: bool,
    /// What the first pass multiplies by, almost for free.
    pub gain: f64,
    /// Whether the run is the inverse FFT of a convolution.
    pub is_inverse_half: bool,
}

impl PassOptions {
    /// The options for an input with no known zeros and no gain.
    pub const fn dense(scaling: Scaling) -> Self {
        Self { scaling, padded: false, gain: 1.0, is_inverse_half: false }
    }
}

/// Runs all the butterflies of one axis, on a single thread that holds its points in natural order.
#[cfg_attr(target_os = "cuda", inline(always))]
pub fn whole_axis<T: Precision, K: Known<PreparedPass<'static, T>>>(
    prepared: &PreparedPass<T>,
    values: &mut Values<T>,
    options: PassOptions,
) {
    let (radix, twiddle_stride) = known!(prepared: K => (prepared.pass.radix, prepared.pass.twiddle_stride));
    unroll!(round < [prepared: K => prepared.pass.rounds] => {
        let first = round / twiddle_stride * twiddle_stride * radix + round % twiddle_stride;
        let mut slots = const { [Complex::ZERO; _] };
        unroll!(j < [prepared: K => prepared.pass.radix] => slots[j] = values[first + j * twiddle_stride]);
        butterfly::<T, K>(prepared, &mut slots, &const { [Complex::ZERO; _] }, round, options);
        unroll!(q < [prepared: K => prepared.pass.radix] => {
            values[first + q * twiddle_stride] = slots[known!(prepared: K => &prepared.outputs)[q] as usize];
        });
    });
}

/// Runs the plan's forward or inverse factorisation, from the registers of its first pass to those of its last.
///
/// # Safety
/// `member` was made for the plan.
#[inline(always)]
pub unsafe fn run<T: Precision, K: Known<PreparedPlan<'static, T>>, const DIRECTION: usize>(
    prepared: &PreparedPlan<T>,
    values: &mut Values<T>,
    mut member: Member<T>,
    options: PassOptions,
) {
    if known!(prepared: K => prepared.plan.factorisations[DIRECTION].layout.swizzle != 0) {
        // Otherwise the compilers keep one transform's many addresses for the next, and spill.
        member.thread =
            member.this.disguise(member.thread) % known!(prepared: K => prepared.plan.threads_per_fft as u32);
    }
    let mut kept = const { [Complex::ZERO; _] };
    macro_rules! passes {
        ($($before:literal $index:literal),*) => {
            // Only loads ahead of every barrier can be moved out of a loop.
            $(if known!(prepared: K => prepared.passes[DIRECTION][$index].pass.keeps_twiddles) {
                let this_pass = known!(prepared: K => &prepared.passes[DIRECTION][$index]);
                // SAFETY: `member` was made for this plan, so its thread is one of the pass's.
                unsafe { twiddles::keep::<T, Nth<K, DIRECTION, $index>>(this_pass, &mut kept, member.thread) }
            })*
            let has_waited = options.is_inverse_half
                && known!(prepared: K => prepared.plan.factorisations[DIRECTION].hoists_inverse_barrier);
            if known!(prepared: K => prepared.plan.factorisations[DIRECTION].radices.count > 1) && !has_waited {
                // Whatever came before may still be reading. Waiting here, and not after the first arithmetic, lets
                // each result be stored as soon as it is ready.
                member.wait();
            }
            $(if known!(prepared: K => $index < prepared.plan.factorisations[DIRECTION].radices.count) {
                let (before, this_pass) =
                    known!(prepared: K => (&prepared.passes[DIRECTION][$before], &prepared.passes[DIRECTION][$index]));
                let pass = pass::<T, Nth<K, DIRECTION, $before>, Nth<K, DIRECTION, $index>>;
                // SAFETY: `member` was made for this plan, and `this_pass` follows `before` in its factorisation, or is
                // the first.
                unsafe { pass(before, this_pass, values, &kept, member, options) }
            })*
        };
    }
    const _: () = assert!(MAX_PASSES == 11, "the list below must name every pass, after the one before it");
    passes!(0 0, 0 1, 1 2, 2 3, 3 4, 4 5, 5 6, 6 7, 7 8, 8 9, 9 10);
}

/// Runs one pass. Each round takes its points from shared memory and puts them back before the next starts, so few are
/// live at once.
///
/// # Safety
/// The pass belongs to the plan that `member` was made for, and follows `before` unless it is the first.
#[cfg_attr(target_os = "cuda", inline(always))]
unsafe fn pass<T: Precision, Before: Known<PreparedPass<'static, T>>, K: Known<PreparedPass<'static, T>>>(
    before: &PreparedPass<T>,
    prepared: &PreparedPass<T>,
    values: &mut Values<T>,
    kept: &Values<T>,
    member: Member<T>,
    options: PassOptions,
) {
    let pass = known!(prepared: K => &prepared.pass);
    let mut twiddles = const { [Complex::ZERO; _] };
    if known!(prepared: K => prepared.pass.loads_early) {
        // SAFETY: `member` was made for the pass's plan, so its thread is one of the pass's.
        unsafe { twiddles::load::<T, K>(prepared, &mut twiddles, member.thread, 0) };
    }
    if known!(prepared: K => prepared.pass.receives) {
        // SAFETY: a pass that receives is not the first, so `before` is a pass of the member's plan too.
        unsafe { exchange::complete::<T, Before, K>(before, prepared, values, member) };
    }
    unroll!(round < [prepared: K => prepared.pass.rounds] => {
        if round > 0 && known!(prepared: K => prepared.pass.layout.planar) {
            // Only a fence: `ptxas` would interleave the rounds, and spill.
            member.this.sync_warp();
        }
        let mut slots = const { [Complex::ZERO; _] };
        when!(jumping pass.employs(member.thread, round) => {
            if known!(prepared: K => prepared.pass.receives) {
                // SAFETY: the pass is of the member's plan, and employs its thread in this round.
                unsafe { exchange::receive::<T, K>(prepared, values, member, round) };
            }
            if known!(prepared: K => prepared.pass.hoists_inverse_barrier) && !options.is_inverse_half {
                member.wait();
            }
            unroll!(j < [prepared: K => prepared.pass.radix] => slots[j] = values[pass.register(j, round)]);
            let (is_loaded, varies) =
                known!(prepared: K => (prepared.pass.loads_early, prepared.pass.twiddle_sets() > 1));
            if known!(prepared: K => prepared.pass.keeps_twiddles) {
                twiddles::recall::<T, K>(prepared, &mut twiddles, kept, round);
            } else if (round == 0 && !is_loaded) || (round > 0 && varies) {
                // SAFETY: the pass employs the thread, which is therefore one of its own.
                unsafe { twiddles::load::<T, K>(prepared, &mut twiddles, member.thread, round) };
            }
            butterfly::<T, K>(prepared, &mut slots, &twiddles, round, options);
            if known!(prepared: K => prepared.pass.sends) {
                put_back::<T, K>(prepared, &slots, values, round);
                // SAFETY: the pass is of the member's plan, and employs its thread in this round.
                unsafe { exchange::send::<T, K>(prepared, values, member, round) };
            }
        });
        // Outside the branch, so that an idle thread's old values need not be kept.
        put_back::<T, K>(prepared, &slots, values, round);
    });
}

/// Copies a butterfly's outputs to the registers of its round.
#[inline(always)]
fn put_back<T: Precision, K: Known<PreparedPass<'static, T>>>(
    prepared: &PreparedPass<T>,
    slots: &Slots<T>,
    values: &mut Values<T>,
    round: usize,
) {
    let (pass, outputs) = known!(prepared: K => (&prepared.pass, &prepared.outputs));
    unroll!(q < [prepared: K => prepared.pass.radix] => values[pass.register(q, round)] = slots[outputs[q] as usize]);
}

/// An `unroll!` over the registers that a first or last pass has points in, with those points' natural indices.
macro_rules! each_register {
    ($register:ident, $index:ident in [$value:ident: $Known:ty => $pass:expr] of $thread:expr => $body:expr) => {{
        let pass = known!($value: $Known => $pass);
        unroll!(round < [$value: $Known => $pass.rounds] => $crate::execution::varying::when!(pass.employs($thread, round) => {
            unroll!(j < [$value: $Known => $pass.radix] => {
                let $register = pass.register(j, round);
                let $index = $crate::execution::varying::widen::<T>($thread) + pass.first_index($register);
                $body
            });
        }))
    }};
}
pub(super) use each_register;

/// Computes one butterfly in `slots`, with its twiddles and its share of the scaling.
#[inline(always)]
fn butterfly<T: Precision, K: Known<PreparedPass<'static, T>>>(
    prepared: &PreparedPass<T>,
    slots: &mut Slots<T>,
    twiddles: &Values<T>,
    round: usize,
    options: PassOptions,
) {
    if const { T::SCALES_EARLY } {
        let factor = known!(prepared: K => &prepared.pass.early_factors)[options.scaling as usize];
        unroll!(j < [prepared: K => prepared.pass.radix] => if factor != 1.0 {
            slots[j] *= T::from_f64(factor);
        });
    }
    let plain = known!(prepared: K => prepared.plain);
    let gain = if known!(prepared: K => prepared.pass.receives) { 1.0 } else { options.gain };
    if gain != 1.0 {
        slots[0] *= T::from_f64(gain);
    }
    if known!(prepared: K => matches!(prepared.pass.twiddling, Twiddling::Before { .. })) {
        unroll!(j < [prepared: K => prepared.pass.radix - 1] => {
            if known!(prepared: K => prepared.absorbed) >> (j + 1) & 1 == 0 {
                slots[j + 1] = multiply(slots[j + 1], twiddles[j]);
            }
        });
        let absorbing = known!(prepared: K => prepared.absorbing_steps);
        unroll!(i < [prepared: K => prepared.absorbing_steps] => plain[i].apply_twiddled(slots, twiddles));
        unroll!(i < [prepared: K => prepared.plain.len() - prepared.absorbing_steps] => {
            plain[absorbing + i].apply(slots, 1.0);
        });
    } else if known!(prepared: K => prepared.pass.nonzero_registers < prepared.pass.registers()) && options.padded {
        let (registers, rounds) = known!(prepared: K => (prepared.pass.nonzero_registers, prepared.pass.rounds));
        let nonzero_inputs = (registers + rounds - 1 - round) / rounds;
        unroll!(i < [prepared: K => prepared.plain.len()] => plain[i].apply_sparse(slots, nonzero_inputs, gain));
    } else {
        unroll!(i < [prepared: K => prepared.plain.len()] => plain[i].apply(slots, gain));
    }
    unroll!(step < [prepared: K => prepared.merged.len] => {
        known!(prepared: K => &prepared.merged.steps)[step].apply(slots, twiddles);
    });
}
