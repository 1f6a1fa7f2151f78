//! A descriptor, a plan and a pass, each *prepared*: joined with the butterflies and tables that running it takes.

use super::twiddle_table::Section;
use crate::butterfly::Outputs;
use crate::butterfly::merged::MergedButterfly;
use crate::butterfly::plain::{self, PlainStep};
use crate::constant::{Known, const_for, min};
use crate::plan::{ButterflyForm, Descriptor, FORWARD, INVERSE, MAX_ELEMENTS, MAX_PASSES, Pass, Plan, Twiddling};
use core::marker::PhantomData;
use num_complex::Complex;

/// A descriptor with the tables of its pre- and post-processing. Each is empty where it has no use.
pub struct PreparedDescriptor<'a, T> {
    pub(super) descriptor: Descriptor,
    /// The weights of a real FFT's pairs.
    pub(super) weights: &'a [Complex<T>],
    /// The phases of a DCT or DST, before its FFT and after.
    pub(super) phases: [&'a [Complex<T>]; 2],
}

/// A plan with its passes prepared, and its tables.
pub struct PreparedPlan<'a, T> {
    pub plan: Plan,
    /// The passes of the forward factorisation, and of the inverse one.
    pub passes: [[PreparedPass<'a, T>; MAX_PASSES]; 2],
    pub tables: PlanTables<'a, T>,
}

/// A pass with its butterfly and its twiddles.
#[derive(Clone, Copy)]
pub struct PreparedPass<'a, T> {
    pub pass: Pass,
    /// The steps of a plain butterfly, or none if the twiddles are merged.
    pub plain: &'a [PlainStep],
    /// The butterfly with merged twiddles, which has no steps if a plain one serves.
    pub merged: &'static MergedButterfly,
    /// A bit for each point whose twiddle a plain step applies.
    pub absorbed: u64,
    /// The plain steps up to the last that applies one. The others need no branch, which LLVM would pay for.
    pub absorbing_steps: usize,
    pub outputs: Outputs,
    /// Where the pass's twiddles lie in the table.
    pub section: Section,
    /// The factorisation's whole table of twiddles.
    pub twiddles: &'a [Complex<T>],
}

/// A plan's tables. Each is aligned to 16 bytes, and empty where the algorithm has no use for it.
pub struct PlanTables<'a, T> {
    /// The twiddles of the forward factorisation, and of the inverse one.
    pub twiddles: [&'a [Complex<T>]; 2],
    /// What Rader's or Bluestein's convolution multiplies its spectrum by.
    pub filter: &'a [Complex<T>],
    /// Bluestein's chirp.
    pub chirp: &'a [Complex<T>],
    /// The powers of Rader's generator.
    pub powers: &'a [u16],
}

/// Where each pass's plain butterfly lies in one list of steps.
pub struct Butterflies {
    /// The first step, the number of steps and the outputs, for each pass of each factorisation.
    of_pass: [[(usize, usize, Outputs); MAX_PASSES]; 2],
    pub step_count: usize,
}

impl Butterflies {
    /// Derives the plain butterflies of `plan`, and writes as many of their steps as `steps` has room for.
    pub const fn derive(plan: &Plan, steps: &mut [PlainStep]) -> Self {
        let mut this = Self { of_pass: [[(0, 0, [0; _]); _]; _], step_count: 0 };
        let mut of_radix = [None; MAX_ELEMENTS + 1];
        const_for!(factorisation in 0..2 => const_for!(index in 0..plan.factorisations[factorisation].radices.count => {
            let Pass { radix, twiddling, .. } = plan.factorisations[factorisation].pass(index);
            if !matches!(twiddling, Twiddling::Merged { .. }) {
                if of_radix[radix].is_none() {
                    let free = steps.split_at_mut(min(this.step_count, steps.len())).1;
                    let (count, outputs) = plain::derive(radix, plan.factorisations[factorisation].prime_form, free);
                    of_radix[radix] = Some((this.step_count, count, outputs));
                    this.step_count += count;
                }
                this.of_pass[factorisation][index] = of_radix[radix].unwrap();
            }
        }));
        this
    }
}

impl<'a, T: Copy> PreparedPlan<'a, T> {
    pub const fn new(plan: Plan, butterflies: &Butterflies, steps: &'a [PlainStep], tables: PlanTables<'a, T>) -> Self {
        let idle = PreparedPass {
            pass: plan.factorisations[INVERSE].pass(MAX_PASSES - 1),
            plain: &[],
            absorbed: 0,
            absorbing_steps: 0,
            merged: MergedButterfly::of(1, ButterflyForm::Reflected),
            outputs: [0; _],
            section: Section::EMPTY,
            twiddles: &[],
        };
        let mut passes = [[idle; _]; _];
        const_for!(factorisation in 0..2 => const_for!(index in 0..plan.factorisations[factorisation].radices.count => {
            let prepared = &mut passes[factorisation][index];
            let (first, count, outputs) = butterflies.of_pass[factorisation][index];
            prepared.pass = plan.factorisations[factorisation].pass(index);
            prepared.section = Section::of(&plan.factorisations[factorisation], index);
            prepared.plain = steps.split_at(first).1.split_at(count).0;
            prepared.outputs = outputs;
            if matches!(prepared.pass.twiddling, Twiddling::Before { .. }) {
                (prepared.absorbed, prepared.absorbing_steps) = plain::absorbed_points(prepared.plain);
            }
            prepared.twiddles = tables.twiddles[factorisation];
            if let Twiddling::Merged { form, .. } = prepared.pass.twiddling {
                prepared.merged = MergedButterfly::of(prepared.pass.radix, form);
                prepared.outputs = prepared.merged.outputs;
            }
        }));
        Self { plan, passes, tables }
    }

    /// The last pass of the forward factorisation, which holds a convolution's spectrum.
    pub const fn spectrum_pass(&self) -> &Pass {
        &self.passes[FORWARD][self.plan.factorisations[FORWARD].radices.count - 1].pass
    }
}

/// Carries one pass of the prepared plan that `K` carries.
pub struct NthPass<K, const DIRECTION: usize, const INDEX: usize>(PhantomData<K>);

impl<T: 'static, K: Known<PreparedPlan<'static, T>>, const DIRECTION: usize, const INDEX: usize>
    Known<PreparedPass<'static, T>> for NthPass<K, DIRECTION, INDEX>
{
    const VALUE: &'static PreparedPass<'static, T> = &K::VALUE.passes[DIRECTION][INDEX];
}
