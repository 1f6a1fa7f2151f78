//! From a transform's type parameters to its recipe.

use super::{Direction, Execution, Operation, execution};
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

impl<const N: usize, K: Family, T: Precision, X: Execution> Configuration<N, K, T, X> {
    pub const REQUEST: Request = execution::request::<T, X>(N);
    const OUTCOME: Result<Plan, Refusal> = K::KIND.plan(Self::REQUEST);

    pub const fn recipe<D: Direction>() -> Result<Recipe, Refusal> {
        match Self::OUTCOME {
            Ok(plan) => Ok(Recipe::new(K::KIND, N, plan, D::IS_INVERSE, D::SCALING)),
            Err(refusal) => Err(refusal),
        }
    }
}

impl<const N: usize, K: Family, T: Precision, X: Execution> Planned for Configuration<N, K, T, X> {
    const PLAN: Plan = if let Ok(plan) = Self::OUTCOME { plan } else { Plan::PLACEHOLDER };
}

/// The plan of `F`, where no other type shares it.
pub struct CoreOf<F>(PhantomData<F>);

impl<F: Sealed> Planned for CoreOf<F> {
    const PLAN: Plan = F::RECIPE.plan;
}

/// The private half of [`Operation`]. Inner code reads [`Prescribed::RECIPE`], which never fails, and only public items
/// read `CHECKED`: a refusal is then one error.
pub trait Sealed: Sized {
    /// Carries the recipe's plan.
    type Core: Planned;

    const KIND: Kind;
    const REQUEST: Request;
    const OUTCOME: Result<Recipe, Refusal>;
    const CHECKED: Recipe = match Self::OUTCOME {
        Ok(recipe) => recipe,
        Err(refusal) => refusal.fail(Self::REQUEST.size, Self::KIND.core_size(Self::REQUEST.size)),
    };
    const MAX_SHARED_BYTES: usize = Self::REQUEST.max_shared_bytes;
}

impl<F: Sealed> Prescribed for F {
    type Core = F::Core;

    const RECIPE: Recipe = if let Ok(recipe) = F::OUTCOME { recipe } else { Recipe::PLACEHOLDER };
}

/// The block of `F`, with this much shared memory for each slot.
#[track_caller]
pub const fn shape<F: Operation>(scratch: usize) -> Shape {
    Shape::of_plan(&F::CHECKED.plan, F::Real::SIGNALS, scratch, F::MAX_SHARED_BYTES)
}

/// Implements what all transform types do alike. A type has the parameters `D`, `T` and `X`, beside those listed.
macro_rules! transform_type {
    ([$($parameters:tt)*] $type:ty, on a thread $thread:ty, of $family:ty, holding $value:ty) => {
        impl<$($parameters)*, D: Direction, T: Precision, X: Execution> $crate::transform::configuration::Sealed
            for $type
        {
            type Core = $crate::transform::configuration::Configuration<N, $family, T, X>;

            const KIND: $crate::plan::Kind = <$family as $crate::transform::configuration::Family>::KIND;
            const REQUEST: $crate::plan::Request = <Self as $crate::transform::configuration::Sealed>::Core::REQUEST;
            const OUTCOME: Result<$crate::plan::Recipe, $crate::plan::Refusal> =
                <Self as $crate::transform::configuration::Sealed>::Core::recipe::<D>();
        }

        impl<$($parameters)*, D: Direction, T: Precision, X: Execution> $crate::BlockShape for $type {
            const SHAPE: $crate::Shape = $crate::transform::configuration::shape::<Self>(
                <Self as $crate::transform::configuration::Sealed>::CHECKED.plan.exchange_bytes,
            );
        }

        impl<$($parameters)*, D: Direction, T: Precision> $thread {
            /// Transforms `regs` in place, scaled as `D` says. It needs no kernel, and runs on the CPU too.
            #[inline(always)]
            pub fn execute<R: $crate::Storage<$value>>(regs: &mut R) {
                const { $crate::transform::registers::check::<Self>(R::LEN) };
                $crate::execution::run_alone::<T, Self, $value>(regs.values_mut(), $crate::execution::Transforming);
            }
        }
    };
}
pub(super) use transform_type;
