//! A conversion from global memory to global memory, with no transform.

use crate::conversion::{BURST, Item, convert};
use crate::job::Job;
use crate::memory::Place;
use crate::{Pass, Real};
use core::marker::PhantomData;
use fftdx::{BlockShape, Context, Shape};

/// Takes `N` of the lines' items to a block, of which each line has `job.span`.
pub struct Converting<T, const N: usize, X>(PhantomData<(T, X)>);

impl<T: Real, const N: usize, X: BlockShape> BlockShape for Converting<T, N, X> {
    const SHAPE: Shape = {
        assert!(X::SHAPE.items_per_block() * BURST == N);
        X::SHAPE
    };
}

impl<T: Real, const N: usize, X: BlockShape> Pass for Converting<T, N, X> {
    type Real = T;

    #[inline(always)]
    unsafe fn run(cx: Context<Self>, job: &Job) {
        let mut items = [Item::default(); BURST];
        for (round, item) in items.iter_mut().enumerate() {
            let number = (cx.block() * N + round * (N / BURST) + cx.slot()) as u64;
            let place = Place::of_line(job, (number / job.span) as usize);
            *item = Item { from: place.source, to: place.target, point: number % job.span, is_live: place.is_live };
        }
        // SAFETY: the caller's contract.
        unsafe { convert::<T>(job, job, items, job.step, job) }
    }
}
