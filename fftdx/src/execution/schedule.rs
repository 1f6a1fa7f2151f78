//! A plan with all that running it takes: butterflies' steps, and tables.

use super::twiddles::Section;
use crate::butterfly::{Outputs, plain, twisted};
use crate::constant::{Known, const_for};
use crate::plan::{Form, MAX_PASSES, Pass, Plan, Twiddling};
use core::marker::PhantomData;
use num_complex::Complex;

pub struct Schedule<'a, T> {
    pub plan: Plan,
    /// By chain and pass.
    pub stages: [[Stage<'a, T>; MAX_PASSES]; 2],
    pub tables: Tables<'a, T>,
}

#[derive(Clone, Copy)]
pub struct Stage<'a, T> {
    pub pass: Pass,
    /// Only one of these two has steps.
    pub plain: &'a [plain::Step],
    pub twisted: &'static twisted::Program,
    /// A bit for each point whose twiddle a plain step applies.
    pub absorbed: u64,
    pub outputs: Outputs,
    pub section: Section,
    /// The chain's whole table.
    pub twiddles: &'a [Complex<T>],
}

/// Each is aligned to 16 bytes, and empty where the route has no use for it.
pub struct Tables<'a, T> {
    /// By chain.
    pub twiddles: [&'a [Complex<T>]; 2],
    /// What a convolution multiplies its spectrum by.
    pub filter: &'a [Complex<T>],
    pub chirp: &'a [Complex<T>],
    pub powers: &'a [u16],
}

/// Where each pass's plain butterfly lies in one list of steps.
pub struct Butterflies {
    /// By chain and pass: the first step, the count and the outputs.
    of_pass: [[(usize, usize, Outputs); MAX_PASSES]; 2],
    pub step_count: usize,
}

impl Butterflies {
    /// Writes as many of the steps as `steps` has room for.
    pub const fn derive(plan: &Plan, steps: &mut [plain::Step]) -> Self {
        let mut this = Self { of_pass: [[(0, 0, [0; _]); _]; _], step_count: 0 };
        let mut of_radix = [None; crate::plan::MAX_ELEMENTS + 1];
        const_for!(chain in 0..2 => const_for!(index in 0..plan.chains[chain].radices.count => {
            let Pass { radix, twiddling, .. } = plan.chains[chain].pass(index);
            if !matches!(twiddling, Twiddling::Merged { .. }) {
                if of_radix[radix].is_none() {
                    let free = steps.split_at_mut(crate::constant::min(this.step_count, steps.len())).1;
                    let (count, outputs) = plain::derive(radix, free);
                    of_radix[radix] = Some((this.step_count, count, outputs));
                    this.step_count += count;
                }
                this.of_pass[chain][index] = of_radix[radix].unwrap();
            }
        }));
        this
    }
}

impl<'a, T: Copy> Schedule<'a, T> {
    pub const fn new(plan: Plan, butterflies: &Butterflies, steps: &'a [plain::Step], tables: Tables<'a, T>) -> Self {
        let idle = Stage {
            pass: plan.chains[1].pass(MAX_PASSES - 1),
            plain: &[],
            absorbed: 0,
            twisted: twisted::Program::of(1, Form::Reflected),
            outputs: [0; _],
            section: Section::EMPTY,
            twiddles: &[],
        };
        let mut stages = [[idle; _]; _];
        const_for!(chain in 0..2 => const_for!(index in 0..plan.chains[chain].radices.count => {
            let (stage, (first, count, outputs)) = (&mut stages[chain][index], butterflies.of_pass[chain][index]);
            (stage.pass, stage.section) = (plan.chains[chain].pass(index), Section::of(&plan.chains[chain], index));
            (stage.plain, stage.outputs) = (steps.split_at(first).1.split_at(count).0, outputs);
            if matches!(stage.pass.twiddling, Twiddling::Before) {
                stage.absorbed = plain::absorbed_points(stage.plain);
            }
            stage.twiddles = tables.twiddles[chain];
            if let Twiddling::Merged { form, .. } = stage.pass.twiddling {
                stage.twisted = twisted::Program::of(stage.pass.radix, form);
                stage.outputs = stage.twisted.outputs;
            }
        }));
        Self { plan, stages, tables }
    }

    /// The last pass of the first chain, which holds a convolution's spectrum.
    pub const fn turn(&self) -> &Pass {
        &self.stages[0][self.plan.chains[0].radices.count - 1].pass
    }
}

/// Carries one stage of the schedule that `K` carries.
pub struct Nth<K, const CHAIN: usize, const INDEX: usize>(PhantomData<K>);

impl<T: 'static, K: Known<Schedule<'static, T>>, const CHAIN: usize, const INDEX: usize> Known<Stage<'static, T>>
    for Nth<K, CHAIN, INDEX>
{
    const VALUE: &'static Stage<'static, T> = &K::VALUE.stages[CHAIN][INDEX];
}
