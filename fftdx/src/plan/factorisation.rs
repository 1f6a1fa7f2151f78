//! A Cooley-Tukey factorisation: a smooth length as a sequence of passes.
//!
//! The length is a product of radices, so an index is a string of digits. Each pass transforms along one digit, from
//! the most significant input digit down, and leaves an output digit in its place. A pass of radix 1 only moves points:
//! as the first or the last, it lets threads hold them in natural order where no other radix would.

use super::decomposition::Decomposition;
use super::digits::{Indexing, nests};
use super::limits::MAX_ELEMENTS;
use super::pass::{ButterflyForm, Partner, Pass, PrimeForm, Twiddling};
use super::radices::Radices;
use super::scaling::Scaling;
use super::shared_layout::SharedLayout;
use super::{cost, defaults};
use crate::constant::{const_for, is_power_of_two, log2, max};

/// A radix sequence, with the threads that run it and the shared memory that they exchange points through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factorisation {
    /// The product of the radices.
    pub size: usize,
    pub threads: usize,
    /// The bytes of one complex value.
    pub value_bytes: usize,
    /// Whether a value is a pair of half-precision ones.
    pub is_half: bool,
    pub prime_form: PrimeForm,
    pub radices: Radices,
    pub decomposition: Decomposition,
    pub layout: SharedLayout,
    /// A tuning: see [`Pass::keeps_twiddles`].
    pub keeps_twiddles: bool,
    /// A tuning: see [`Pass::hoists_inverse_barrier`].
    pub hoists_inverse_barrier: bool,
    /// The registers that may hold input. Those after them start as zeros in every thread.
    pub nonzero_registers: usize,
}

impl Factorisation {
    /// Pass number `index`. One past the end has no rounds.
    pub const fn pass(&self, index: usize) -> Pass {
        let Self {
            size, threads, value_bytes, radices, decomposition, layout, keeps_twiddles, nonzero_registers, ..
        } = *self;
        let radix = radices.of_pass[index];
        let exists = index < radices.count;
        let Indexing { digits, step, sub_length, twiddle_stride } =
            decomposition.indexing(&radices, if exists { index } else { 0 });
        let before = radices.before(index);
        let butterflies = size / radix;
        let twiddling = if sub_length == 1 || radix == 1 {
            Twiddling::None
        } else if is_power_of_two(radix) {
            let derived = sub_length * radix / 2 * value_bytes >= defaults::DERIVE_TWIDDLES_FROM_BYTES;
            let form = butterfly_form(self, radix, sub_length, derived);
            Twiddling::Merged { stored: form.more_twiddles() + if derived { log2(radix) } else { radix / 2 }, form }
        } else {
            let derived = sub_length * (radix - 1) * value_bytes >= defaults::DERIVE_POWERS_FROM_BYTES
                && radices.count > 2
                && !keeps_twiddles
                && !self.is_half;
            Twiddling::Before { span: if derived { (radix - 1).isqrt() + 1 } else { radix } }
        };

        let carry_free =
            nests(twiddle_stride, threads) && nests(twiddle_stride * sub_length, threads) && digits.add_freely(threads);
        let transpose = decomposition.transpose_after(index);
        let mut partner = Partner::None;
        if let Some(pairing) = layout.pairing {
            if butterflies > threads && digits.place(threads as u32).equals(pairing) {
                partner = Partner::Round;
            }
            const_for!(bit in 0..log2(radix) => if step.times(1 << bit).equals(pairing) {
                partner = Partner::Point(1 << bit);
            });
        }
        let has_room = matches!(decomposition.transpose(), Some(at) if at.column_passes != index);
        let mut early_factors = [1.0; _];
        early_factors[Scaling::BySquareRoot as usize] =
            Scaling::BySquareRoot.early_factor(before * radix) / Scaling::BySquareRoot.early_factor(before);
        early_factors[Scaling::BySize as usize] =
            Scaling::BySize.early_factor(before * radix) / Scaling::BySize.early_factor(before);
        Pass {
            radix,
            sub_length,
            twiddle_stride,
            butterflies,
            threads,
            rounds: if exists { butterflies.div_ceil(threads) } else { 0 },
            receives: index > 0,
            sends: index + 1 < radices.count && transpose.is_none(),
            transpose,
            twiddling,
            keeps_twiddles,
            loads_early: matches!(twiddling, Twiddling::Merged { .. }) && !keeps_twiddles && has_room,
            hoists_inverse_barrier: self.hoists_inverse_barrier && index + 1 == radices.count,
            nonzero_registers: if index == 0 { nonzero_registers } else { MAX_ELEMENTS },
            early_factors,
            layout,
            step,
            partner,
            digits,
            carry_free,
        }
    }

    /// The registers that the fullest pass takes for its points and temporaries.
    pub const fn live_registers(&self) -> usize {
        let mut live = 0;
        const_for!(pass in 0..self.radices.count => {
            let radix = self.radices.of_pass[pass];
            let at_an_end = pass == 0 || pass + 1 == self.radices.count;
            let rounds = if at_an_end { (self.size / radix).div_ceil(self.threads) } else { 1 };
            live = max(live, radix * rounds + cost::temporaries(radix, !self.is_half) / 2);
        });
        live * self.value_bytes / size_of::<u32>()
    }

    /// The registers that all of a thread's twiddles would take.
    pub const fn twiddle_registers(&self) -> usize {
        let mut twiddles = 0;
        const_for!(index in 0..self.radices.count => {
            let pass = self.pass(index);
            twiddles += pass.twiddle_sets() * pass.twiddles();
        });
        twiddles * self.value_bytes / size_of::<u32>()
    }
}

/// The form of a pass's merged butterflies. Short transforms would be less accurate than a plain FFT in the faster
/// forms, and half precision has no range to spare. Quads have more twiddles, whose loads a block with two exchanges
/// has no time for.
///
/// A tangent multiplies a value by up to `sub_length`, and the rest of the transform multiplies noise by the square
/// root of the length that is left. Powers of two in `f32` go without large tangents where the first would outgrow the
/// second, except where that was measured to cost 2.5 to 6%.
const fn butterfly_form(
    factorisation: &Factorisation,
    radix: usize,
    sub_length: usize,
    derived: bool,
) -> ButterflyForm {
    let has_time = factorisation.radices.count == 2
        || factorisation.keeps_twiddles
        || factorisation.decomposition.transpose().is_some();
    let has_quads = has_time && radix >= 4 && !sub_length.is_multiple_of(3);
    let is_bounded = factorisation.value_bytes == 8
        && is_power_of_two(factorisation.size)
        && match (factorisation.size, factorisation.size / factorisation.threads) {
            (..=64 | 256 | 512, _) | (4096 | 16384, 64) => false,
            (128 | 1024, _) | (2048, 64) => true,
            (size, _) => sub_length > 64 || sub_length.pow(3) > 128 * size,
        };
    match (factorisation.size, factorisation.value_bytes) {
        (..=16, _) | (..=32, 16) => ButterflyForm::Separate,
        _ if factorisation.is_half => ButterflyForm::Reflected,
        _ if derived && has_quads && !is_bounded => ButterflyForm::QuadThenReflected,
        _ if derived => ButterflyForm::Reflected,
        _ if is_bounded => ButterflyForm::BoundedTangent,
        _ if has_quads && radix >= 32 && (factorisation.value_bytes == 8 || factorisation.radices.count == 2) => {
            ButterflyForm::TwoQuads
        }
        _ if has_quads => ButterflyForm::Quad,
        _ => ButterflyForm::Tangent,
    }
}
