//! A thread's place in its kernel.

use super::BlockShape;
use crate::constant::is_power_of_two;
use crate::device::Lane;
use core::marker::PhantomData;

/// The first parameter of every [`kernel`](crate::kernel): which thread this is, and the key to its block's barriers
/// and scratch memory. `S` declares the block's shape. It is free to copy.
pub struct Context<'a, S> {
    pub(crate) lane: Lane<'a>,
    shape: PhantomData<S>,
}

impl<S> Clone for Context<'_, S> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}
impl<S> Copy for Context<'_, S> {}

impl<'a, S: BlockShape> Context<'a, S> {
    /// # Safety
    /// `lane` belongs to a block with the dimensions and at least the shared memory of `S::SHAPE`.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(lane: Lane<'a>) -> Self {
        Self { lane, shape: PhantomData }
    }

    /// This thread's number among those of its item.
    #[inline(always)]
    pub fn thread(self) -> usize {
        below(self.lane.thread_x(), const { S::SHAPE.threads_per_item })
    }

    /// The number of this thread's slot among those of its block. A slot takes one item, or a `Pair` of them.
    #[inline(always)]
    pub fn slot(self) -> usize {
        let slot = if const { S::SHAPE.threads_per_item == 1 } { self.lane.thread_x() } else { self.lane.thread_y() };
        below(slot, const { S::SHAPE.slots })
    }

    /// The block's number.
    #[inline(always)]
    pub fn block(self) -> usize {
        self.lane.block() as usize
    }

    /// The number of this thread's item in the batch, or of the first of its pair. In the last block it may lie past
    /// the batch's end: such threads must still reach every barrier and every block FFT.
    #[inline(always)]
    pub fn item(self) -> usize {
        (self.block() * const { S::SHAPE.slots } + self.slot()) * const { S::SHAPE.items_per_slot }
    }

    /// Waits for every thread of the block, and orders their accesses to memory.
    #[inline(always)]
    #[track_caller]
    pub fn sync_block(self) {
        self.lane.at_caller().sync_block();
    }

    /// Waits for every thread of the warp, and orders their accesses to memory.
    #[inline(always)]
    #[track_caller]
    pub fn sync_warp(self) {
        self.lane.at_caller().sync_warp();
    }

    /// The address of the scratch of item `slot`.
    #[inline(always)]
    pub(crate) fn scratch(self, slot: usize) -> u32 {
        self.lane.shared_start() + slot as u32 * const { S::SHAPE.scratch_per_item as u32 }
    }
}

/// Changes nothing, but shows the optimiser the index's range, which removes users' bounds checks.
#[inline(always)]
fn below(index: u32, limit: usize) -> usize {
    let last = limit as u32 - 1;
    (if is_power_of_two(limit) { index & last } else { index.min(last) }) as usize
}
