//! From a transform's type parameters to its recipe.

use super::{Direction, Execution, Transform, execution};
use crate::execution::{Planned, Prescribed};
use crate::plan::{Kind, Plan, Recipe, Refusal, Request};
use crate::{Precision, Shape};
use core::marker::PhantomData;

/// A kind of transform, carried by a type.
pub trait Family {
    const KIND: Kind;
}

/// What both directions share.
pub struct Configuration<const N: usize, K, T, X>(PhantomData<(K, T, X)>);

pub trait Configured: Planned {
    const KIND: Kind;
    const REQUEST: Request;
    const OUTCOME: Result<Plan, Refusal> = Self::KIND.plan(Self::REQUEST);
}

impl<const N: usize, K: Family, T: Precision, X: Execution> Configured for Configuration<N, K, T, X> {
    const KIND: Kind = K::KIND;
    const REQUEST: Request = execution::request::<T, X>(N);
}

impl<const N: usize, K: Family, T: Precision, X: Execution> Planned for Configuration<N, K, T, X> {
    const PLAN: Plan = if let Ok(plan) = Self::OUTCOME { plan } else { Plan::PLACEHOLDER };
}

/// The private half of [`Transform`]. Inner code reads [`Prescribed::RECIPE`], which never fails, and only public items
/// read `CHECKED`: a refusal is then one error.
pub trait Sealed: Sized {
    type Configuration: Configured;
    type Direction: Direction;

    const CHECKED: Recipe = match Self::Configuration::OUTCOME {
        Ok(_) => Self::RECIPE,
        Err(refusal) => {
            let size = Self::Configuration::REQUEST.size;
            refusal.fail(size, Self::Configuration::KIND.core_size(size))
        }
    };
    const MAX_SHARED_BYTES: usize = Self::Configuration::REQUEST.max_shared_bytes;
}

impl<F: Sealed> Prescribed for F {
    type Core = F::Configuration;

    const RECIPE: Recipe = match F::Configuration::OUTCOME {
        Ok(plan) => {
            let (kind, size) = (F::Configuration::KIND, F::Configuration::REQUEST.size);
            Recipe::new(kind, size, plan, F::Direction::IS_INVERSE, F::Direction::SCALING)
        }
        Err(_) => Recipe::PLACEHOLDER,
    };
}

/// The block of `F`, with this much shared memory for each slot.
#[track_caller]
pub const fn shape<F: Transform>(scratch: usize) -> Shape {
    Shape::of_plan(&F::CHECKED.plan, F::Real::SIGNALS, scratch, F::MAX_SHARED_BYTES)
}

/// Implements what all transform types do alike. A type has the parameters `D`, `T` and `X`, beside those listed.
macro_rules! transform_type {
    ([$($parameters:tt)*] $type:ty, on a thread $thread:ty, of $family:ty, holding $value:ty) => {
        impl<$($parameters)*, D: Direction, T: Precision, X: Execution> $crate::transform::Sealed for $type {
            type Configuration = $crate::transform::configuration::Configuration<N, $family, T, X>;
            type Direction = D;
        }

        impl<$($parameters)*, D: Direction, T: Precision, X: Execution> $crate::BlockShape for $type {
            const SHAPE: $crate::Shape = $crate::transform::configuration::shape::<Self>(
                <Self as $crate::transform::Sealed>::CHECKED.plan.exchange_bytes,
            );
        }

        impl<$($parameters)*, D: Direction, T: Precision> $thread {
            /// Transforms `regs` in place, scaled as `D` says. It needs no kernel, and runs on the CPU too.
            #[inline(always)]
            pub fn execute<R: $crate::Storage<$value>>(regs: &mut R) {
                const { $crate::transform::registers::check::<Self>(R::LEN) };
                $crate::execution::run_alone::<T, Self, $value>(regs.values_mut());
            }
        }
    };
}
pub(super) use transform_type;
