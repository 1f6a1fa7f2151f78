//! Moves the rows of a warp whose threads each hold a whole signal.
//!
//! Lanes that moved their own rows would each touch another sector of memory, at a quarter of a copy's speed. Here a
//! group of lanes moves a run of one row at a time, and transposes the runs by shuffles. That takes the whole warp, which
//! `load` and `store` do not ask for, so they check for it first.

use super::checked::ValueTypes;
use super::storage::side;
use crate::architecture::WARP_THREADS;
use crate::constant::min;
use crate::device::{inlined, unroll};
use crate::element::Element;
use crate::kernel::{Batch, BlockShape, Carried, Context, Words};
use crate::number::Point;
use crate::plan::{COALESCED_BYTES, MAX_ELEMENTS, coalesces};
use crate::precision::Precision;

/// A row, or before it is transposed what a lane moves of each run.
type Held = [Words; MOST_ELEMENTS];
/// The real numbers of a thread's points and one more bin, up to a whole run.
const MOST_ELEMENTS: usize = 2 * MAX_ELEMENTS + Group::widest::<u32>();

/// The elements of a row that the warp moves together. It is 0 where each thread moves its own.
pub const fn elements<F: ValueTypes, S: BlockShape, U, P: Point<F::Scalar>, const INPUT: bool>() -> usize {
    let len = side::<F>(INPUT).numbers() / P::PARTS;
    let has_whole_warps = S::SHAPE.threads_per_item == 1 && S::SHAPE.slots.is_multiple_of(WARP_THREADS);
    let is_suited = has_whole_warps && F::Real::SIGNALS == 1 && size_of::<U>() >= size_of::<u32>();
    if is_suited && coalesces(F::CHECKED.plan.threads_per_fft, len * size_of::<U>()) { len } else { 0 }
}

/// Whether all of this warp is here, for rows that `batch` has. If so, its earlier accesses are ordered before later ones.
#[inline(always)]
pub fn gather_warp<S: BlockShape, U: Element, const N: usize>(batch: &Batch<U, N>, cx: Context<S>) -> bool {
    let is_whole = batch.has_row(cx.item() | (WARP_THREADS - 1)) && cx.this.is_unanimous(batch.address());
    if is_whole {
        cx.this.sync_warp();
    }
    is_whole
}

/// Gives `take` the index and the value of each element of this thread's row.
///
/// # Safety
/// [`gather_warp`] has just held, and the rows have the [`elements`].
#[inline(always)]
pub unsafe fn load<F: ValueTypes, S: BlockShape, U: Element, P: Point<F::Scalar>, const N: usize>(
    input: &Batch<U, N>,
    cx: Context<S>,
    mut take: impl FnMut(usize, U),
) {
    let mut held: Held = [[0; _]; _];
    // All are asked for before the first shuffle waits for one.
    each_place::<F, S, U, P, true>(
        cx,
        N,
        inlined!(|index: usize, place| {
            // SAFETY: the place is in a row of this warp.
            held[index] = unsafe { input.read_unchecked(place) }.to_words();
        }),
    );
    transpose::<F, S, U, P, true>(cx, &mut held);
    unroll!(index < [elements::<F, S, U, P, true>()] => take(index, U::from_words(held[index])));
    cx.this.sync_warp();
}

/// Stores what `give` makes of each index of this thread's row.
///
/// # Safety
/// [`gather_warp`] has just held, and the rows have the [`elements`].
#[inline(always)]
pub unsafe fn store<F: ValueTypes, S: BlockShape, U: Element, P: Point<F::Scalar>, const N: usize>(
    output: &mut Batch<U, N>,
    cx: Context<S>,
    mut give: impl FnMut(usize) -> U,
) {
    let mut held: Held = [[0; _]; _];
    unroll!(index < [elements::<F, S, U, P, false>()] => held[index] = give(index).to_words());
    transpose::<F, S, U, P, false>(cx, &mut held);
    each_place::<F, S, U, P, false>(
        cx,
        N,
        inlined!(|index: usize, place| {
            // SAFETY: the place is in a row of this warp.
            unsafe { output.write_unchecked(place, U::from_words(held[index])) }
        }),
    );
    cx.this.sync_warp();
}

/// Calls `access` with the index and the place of each element that this lane moves. It goes row by row, so that accesses
/// to one sector follow each other.
#[inline(always)]
fn each_place<F: ValueTypes, S: BlockShape, U, P: Point<F::Scalar>, const INPUT: bool>(
    cx: Context<S>,
    row_len: usize,
    mut access: impl FnMut(usize, usize),
) {
    unroll!(row < [Group::widest::<U>()] => {
        unroll!(number < [elements::<F, S, U, P, INPUT>().div_ceil(Group::widest::<U>())] => {
            let group = Group::new::<U>(number, const { elements::<F, S, U, P, INPUT>() }, cx.item());
            if let Some(place) = group.place(row, row_len) {
                access(group.first + row, place);
            }
        });
    });
}

#[inline(always)]
fn transpose<F: ValueTypes, S: BlockShape, U, P: Point<F::Scalar>, const INPUT: bool>(cx: Context<S>, held: &mut Held) {
    let lane = (cx.item() % WARP_THREADS) as u32;
    unroll!(number < [elements::<F, S, U, P, INPUT>().div_ceil(Group::widest::<U>())] => {
        let group = Group::new::<U>(number, const { elements::<F, S, U, P, INPUT>() }, cx.item());
        group.transpose::<U>(held, inlined!(|word, mask| cx.this.shuffle_xor(word, lane, mask)));
    });
}

/// Neighbouring lanes, and the run of each one's row that they move together.
#[derive(Clone, Copy)]
struct Group {
    /// The run's first element and its length.
    first: usize,
    len: usize,
    /// The lanes: that length, up to a power of two.
    width: usize,
    /// This thread's item.
    item: usize,
}

impl Group {
    const fn widest<U>() -> usize {
        COALESCED_BYTES / if size_of::<U>() < size_of::<u32>() { size_of::<u32>() } else { size_of::<U>() }
    }

    /// That for run `number` of rows of `elements`.
    #[inline(always)]
    fn new<U>(number: usize, elements: usize, item: usize) -> Self {
        let first = number * Self::widest::<U>();
        let len = min(Self::widest::<U>(), elements - first);
        let mut width = 1;
        unroll!(_stage < [STAGES] => width <<= usize::from(width < len));
        Self { first, len, width, item }
    }

    /// The index in the batch of the element that this lane moves for the group's `row`, if it moves one.
    #[inline(always)]
    fn place(self, row: usize, row_len: usize) -> Option<usize> {
        let column = self.item & (self.width - 1);
        let place = (self.item - column) * row_len + column + (row * row_len + self.first);
        if row < self.width && (self.len == self.width || column < self.len) { Some(place) } else { None }
    }

    /// Swaps element `i` of the group's lane `j` with element `j` of its lane `i`, one bit of both at a time. `swap`
    /// exchanges a word with the lane whose number differs by a mask.
    #[inline(always)]
    fn transpose<U>(self, held: &mut Held, swap: impl Fn(u32, u32) -> u32) {
        unroll!(stage < [STAGES] => if 1 << stage < self.width {
            let bit = 1 << stage;
            let is_upper = self.item & bit != 0;
            unroll!(pair < [Self::widest::<U>() / 2] => if pair < self.width / 2 {
                let lower = self.first + 2 * pair - (pair & (bit - 1));
                unroll!(word < [size_of::<U>() / size_of::<u32>()] => {
                    let (low, high) = (held[lower][word], held[lower + bit][word]);
                    let received = swap(if is_upper { low } else { high }, bit as u32);
                    held[lower][word] = if is_upper { received } else { low };
                    held[lower + bit][word] = if is_upper { high } else { received };
                });
            });
        });
    }
}

/// The bits of the widest group's lanes.
const STAGES: usize = crate::constant::log2(Group::widest::<u32>());

// The emulator's threads move their own rows, so threads of the host stand in for a warp.
#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use std::{sync::Barrier, vec::Vec};

    fn check<U>(len: usize) {
        const FIRST_ITEM: usize = 96;
        let (row_len, words) = (len + 2, size_of::<U>() / 4);
        let contents = |place: usize| core::array::from_fn(|word| (4 * place + word + 1) as u32);
        let (barrier, offers) = (Barrier::new(WARP_THREADS), [const { AtomicU32::new(0) }; WARP_THREADS]);
        let lane = |item: usize| {
            let swap = |word, mask: u32| {
                offers[item % WARP_THREADS].store(word, Relaxed);
                barrier.wait();
                let received = offers[(item % WARP_THREADS) ^ mask as usize].load(Relaxed);
                barrier.wait();
                received
            };
            let (mut held, mut places): (Held, _) = ([[0; _]; _], Vec::new());
            for group in (0..len.div_ceil(Group::widest::<U>())).map(|number| Group::new::<U>(number, len, item)) {
                for (row, place) in (0..WARP_THREADS).flat_map(|row| Some((row, group.place(row, row_len)?))) {
                    held[group.first + row] = contents(place);
                    places.push(place);
                }
                group.transpose::<U>(&mut held, swap);
            }
            (held, places)
        };
        let (items, mut moved) = (FIRST_ITEM..FIRST_ITEM + WARP_THREADS, Vec::new());
        std::thread::scope(|scope| {
            for (item, thread) in Vec::from_iter(items.clone().map(|item| (item, scope.spawn(move || lane(item))))) {
                let (held, places) = thread.join().unwrap();
                assert!((0..len).all(|at| held[at][..words] == (contents(item * row_len + at) as Words)[..words]));
                moved.extend(places);
            }
        });
        moved.sort();
        assert!(moved.into_iter().eq(items.flat_map(|item| (item * row_len..).take(len))));
    }

    #[test]
    fn each_lane_gets_its_own_row() {
        for len in [3, 8, 17, 22, 43] {
            check::<u32>(len);
            check::<u64>(len);
            check::<[u64; 2]>(len);
        }
    }
}
