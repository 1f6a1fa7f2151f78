//! How a group of threads combines and exchanges values: by shuffles within a warp, and through the scratch between
//! warps.
//!
//! Members that are an aligned power of two of lanes form a *chunk*, which a butterfly of shuffles reduces. Each chunk
//! then leaves its result in the scratch, where a tree of radix 8 brings them down to 16 or fewer, which every thread
//! reads.

use super::shape::Shape;
use crate::architecture::WARP_THREADS;
use crate::constant::{is_power_of_two, log2, min};
use crate::device::{ThisThread, unroll};
use crate::element::Element;
use crate::message::refuse;

const RADIX: usize = 8;
const READ_BY_ALL: usize = 16;
/// The levels of the tree for the largest block.
const MAX_LEVELS: usize = 2;

/// Where the members of a group lie among a block's threads.
#[derive(Clone, Copy)]
pub struct Geometry {
    /// The members in one block.
    pub members: usize,
    /// How far the numbers of neighbouring members are apart.
    pub stride: usize,
    /// The block, or the part of it that the context is for.
    pub shape: Shape,
    /// The blocks that the group spans.
    pub blocks: usize,
}

/// A geometry carried by a type.
pub trait Placed {
    const GEOMETRY: Geometry;
}

impl Geometry {
    const fn chunk(&self) -> usize {
        let lanes = if is_power_of_two(self.stride) { WARP_THREADS.div_ceil(self.stride) } else { 1 };
        min(lanes, self.members & self.members.wrapping_neg())
    }

    const fn chunks(&self) -> usize {
        self.members / self.chunk()
    }

    const fn groups(&self) -> usize {
        self.shape.threads() / self.members
    }

    /// The results of each group that are left before a level of the tree.
    const fn partials(&self, level: usize) -> usize {
        let before = if level == 0 { return self.chunks() } else { self.partials(level - 1) };
        if before > READ_BY_ALL { before.div_ceil(RADIX) } else { before }
    }

    /// The values that a reduction keeps in the scratch.
    const fn reduction_places(&self) -> usize {
        (if self.chunks() > 1 { self.chunks() * self.groups() } else { 0 })
            + if self.blocks > 1 { self.blocks } else { 0 }
    }

    /// Refuses a block without scratch for so many values of `words`.
    #[track_caller]
    const fn check_scratch(&self, places: usize, words: usize) {
        let needed = places * words * size_of::<u32>();
        if needed > self.shape.scratch_bytes {
            refuse!(
                "this collective needs " {needed} " bytes of scratch, but the block has " {self.shape.scratch_bytes}
                ": declare the kernel with `Context<WithScratch<…, " {needed} ">>`"
            )
        }
    }

    #[track_caller]
    pub const fn check_reduction(&self, words: usize) {
        self.check_scratch(self.reduction_places(), words);
    }

    #[track_caller]
    pub const fn check_scatter(&self, values: usize) {
        if self.chunks() > 1 || self.blocks > 1 {
            refuse!(
                "`reduce_scatter` needs a power of two of one warp's lanes: use `across_warp`, or `reduce` for each value"
            )
        }
        if values != self.members {
            refuse!("`reduce_scatter` takes a value for each of the group's " {self.members} " threads, not " {values})
        }
    }

    #[track_caller]
    pub const fn check_shuffle(&self, words: usize) {
        if self.blocks > 1 {
            refuse!("a shuffle cannot cross the blocks of a cluster: use `across_block` or `across_warp`")
        }
        self.check_scratch(if self.chunks() > 1 { self.shape.threads() } else { 0 }, words);
    }
}

/// The bits of one element, and room for an index.
pub type Words = [u32; 5];

/// What passes between threads, 32 bits at a time: an element, or one with an index.
pub trait Carried: Copy {
    const WORDS: usize;
    fn to_words(self) -> Words;
    fn from_words(words: Words) -> Self;
}

impl<T: Element> Carried for T {
    const WORDS: usize = size_of::<T>().div_ceil(size_of::<u32>());

    #[inline(always)]
    fn to_words(self) -> Words {
        let mut words = [0; 5];
        // SAFETY: an element has at most 16 bytes, and no padding.
        unsafe { words.as_mut_ptr().cast::<T>().write_unaligned(self) };
        words
    }

    #[inline(always)]
    fn from_words(words: Words) -> Self {
        // SAFETY: an element has at most 16 bytes, and any bits make a valid one.
        unsafe { words.as_ptr().cast::<T>().read_unaligned() }
    }
}

impl<T: Element> Carried for (T, u32) {
    const WORDS: usize = T::WORDS + 1;

    #[inline(always)]
    fn to_words(self) -> Words {
        let mut words = self.0.to_words();
        words[T::WORDS] = self.1;
        words
    }

    #[inline(always)]
    fn from_words(words: Words) -> Self {
        (T::from_words(words), words[T::WORDS])
    }
}

/// The value whose words `map` makes from the number of each and that of `value`.
#[inline(always)]
fn map_words<V: Carried>(value: V, mut map: impl FnMut(u32, u32) -> u32) -> V {
    let mut words = value.to_words();
    unroll!(word < [V::WORDS] => words[word] = map(word as u32, words[word]));
    V::from_words(words)
}

/// One thread of a group, with its number in the block.
#[derive(Clone, Copy)]
pub struct Participant<'a> {
    pub this: ThisThread<'a>,
    pub number: u32,
}

/// The start of the scratch, as an array of each word of `places` values.
#[derive(Clone, Copy)]
struct Planes<'a> {
    this: ThisThread<'a>,
    places: u32,
}

impl Planes<'_> {
    #[inline(always)]
    fn address(self, place: u32, word: u32) -> u32 {
        self.this.shared_start() + (word * self.places + place) * size_of::<u32>() as u32
    }

    /// Reads a value like `like`.
    ///
    /// # Safety
    /// `place` is one of the places, and the scratch has room for all their words.
    #[inline(always)]
    unsafe fn read<V: Carried>(self, place: u32, like: V) -> V {
        // SAFETY: the word lies in the scratch.
        map_words(like, |word, _| unsafe { self.this.read_shared(self.address(place, word)) })
    }

    /// Writes a value, to another block of the cluster if one is given.
    ///
    /// # Safety
    /// As [`Self::read`], and the cluster has that block.
    #[inline(always)]
    unsafe fn write<V: Carried>(self, block: Option<u32>, place: u32, value: V) {
        let words = value.to_words();
        // SAFETY: the word lies in the scratch.
        unroll!(word < [V::WORDS] => unsafe {
            match block {
                Some(block) => self.this.write_remote(block, [self.address(place, word as u32), 0], words[word]),
                None => self.this.write_shared(self.address(place, word as u32), words[word]),
            }
        });
    }
}

impl Participant<'_> {
    /// The thread's rank among its group's members in this block, and the group's number.
    #[inline(always)]
    pub fn rank_and_group<G: Placed>(self) -> (u32, u32) {
        match const { (G::GEOMETRY.members as u32, G::GEOMETRY.stride as u32) } {
            (members, 1) => (self.number % members, self.number / members),
            (_, stride) => (self.number / stride, self.number % stride),
        }
    }

    #[inline(always)]
    fn wait<G: Placed>(self) {
        self.this.sync_block(const { G::GEOMETRY.shape.partial_barrier() });
    }

    /// Frees the scratch for whatever comes next, which may wait only for its own warp.
    #[inline(always)]
    fn release<G: Placed, V: Carried>(self, scratch: Planes) {
        self.wait::<G>();
        if self.number == 0 {
            self.this.spoil_shared(scratch.address(0, 0)..scratch.address(0, V::WORDS as u32));
        }
    }

    /// The `value` of member `rank`.
    ///
    /// # Safety
    /// The geometry is that of the thread's block, and has passed [`Geometry::check_shuffle`] for `V`. It has that
    /// member.
    #[inline(always)]
    pub unsafe fn shuffle<G: Placed, V: Carried>(self, value: V, rank: u32) -> V {
        let (own, stride) = (self.rank_and_group::<G>().0, const { G::GEOMETRY.stride as u32 });
        let source = self.number - own * stride + rank * stride;
        if const { G::GEOMETRY.chunks() == 1 } {
            return map_words(value, |_, word| self.this.shuffle(word, source % WARP_THREADS as u32));
        }
        let scratch = Planes { this: self.this, places: const { G::GEOMETRY.shape.threads() as u32 } };
        self.wait::<G>();
        // SAFETY: the check found a place for each thread.
        unsafe { scratch.write(None, self.number, value) };
        self.wait::<G>();
        // SAFETY: the source is a thread too.
        let value = unsafe { scratch.read(source, value) };
        self.release::<G, V>(scratch);
        value
    }

    /// The combination of every member's `value`.
    ///
    /// # Safety
    /// The geometry is that of the thread's block, and has passed [`Geometry::check_reduction`] for `V`.
    #[inline(always)]
    pub unsafe fn reduce<G: Placed, V: Carried>(self, mut value: V, combine: impl Fn(V, V) -> V) -> V {
        let lane = self.number % WARP_THREADS as u32;
        unroll!(bit < [log2(G::GEOMETRY.chunk())] => {
            let mask = const { G::GEOMETRY.stride as u32 } << bit;
            value = combine(value, map_words(value, |_, word| self.this.shuffle_xor(word, lane, mask)));
        });
        let scratch = Planes { this: self.this, places: const { G::GEOMETRY.reduction_places() as u32 } };
        if const { G::GEOMETRY.chunks() > 1 } {
            // SAFETY: the check found room for these places.
            value = unsafe { self.across_chunks::<G, V>(scratch, value, &combine) };
        }
        if const { G::GEOMETRY.blocks > 1 } {
            // SAFETY: likewise.
            value = unsafe { self.across_blocks::<G, V>(scratch, value, &combine) };
        }
        if scratch.places > 0 {
            self.release::<G, V>(scratch);
        }
        value
    }

    /// The combination of every member's value number `rank`, by recursive halving. The group is one chunk of `N`.
    #[inline(always)]
    pub fn reduce_scatter<G: Placed, V: Carried, const N: usize>(
        self,
        mut values: [V; N],
        combine: impl Fn(V, V) -> V,
    ) -> V {
        let (lane, rank) = (self.number % WARP_THREADS as u32, self.rank_and_group::<G>().0);
        unroll!(bit < [log2(N)] => {
            let (mask, is_odd) = (const { G::GEOMETRY.stride as u32 } << bit, rank >> bit & 1 == 1);
            unroll!(pair < [N / 2] => if pair < N >> (bit + 1) {
                let (even, odd) = (values[2 * pair], values[2 * pair + 1]);
                let (kept, sent) = if is_odd { (odd, even) } else { (even, odd) };
                values[pair] = combine(kept, map_words(sent, |_, word| self.this.shuffle_xor(word, lane, mask)));
            });
        });
        values[0]
    }

    /// Combines the results of the group's chunks.
    ///
    /// # Safety
    /// `scratch` has a place for each chunk of the block.
    #[inline(always)]
    unsafe fn across_chunks<G: Placed, V: Carried>(self, scratch: Planes, value: V, combine: impl Fn(V, V) -> V) -> V {
        let (rank, group) = self.rank_and_group::<G>();
        let (chunk, groups) = const { (G::GEOMETRY.chunk() as u32, G::GEOMETRY.groups() as u32) };
        // SAFETY: below, `partial` is less than the group's chunks.
        let read = |partial: u32| unsafe { scratch.read(partial * groups + group, value) };
        // SAFETY: likewise.
        let write = |partial: u32, value| unsafe { scratch.write(None, partial * groups + group, value) };
        self.wait::<G>();
        if rank % chunk == 0 {
            write(rank / chunk, value);
        }
        self.wait::<G>();
        const { assert!(G::GEOMETRY.partials(MAX_LEVELS) <= READ_BY_ALL) };
        let partials = const { [G::GEOMETRY.partials(0), G::GEOMETRY.partials(1), G::GEOMETRY.partials(2)] };
        unroll!(level < [MAX_LEVELS] => if partials[level + 1] < partials[level] {
            let (before, after) = (partials[level] as u32, partials[level + 1] as u32);
            if rank < after {
                let mut sum = read(rank);
                unroll!(step < [RADIX - 1] => {
                    let partial = rank + (step as u32 + 1) * after;
                    if partial < before {
                        sum = combine(sum, read(partial));
                    }
                });
                write(rank, sum);
            }
            self.wait::<G>();
        });
        let mut sum = read(0);
        unroll!(partial < [G::GEOMETRY.partials(MAX_LEVELS) - 1] => sum = combine(sum, read(partial as u32 + 1)));
        sum
    }

    /// Combines the results of the cluster's blocks, each of which sends its own to all.
    ///
    /// # Safety
    /// `scratch` ends with a place for each block.
    #[inline(always)]
    unsafe fn across_blocks<G: Placed, V: Carried>(self, scratch: Planes, value: V, combine: impl Fn(V, V) -> V) -> V {
        let blocks = const { G::GEOMETRY.blocks as u32 };
        let first = scratch.places - blocks;
        self.this.sync_cluster();
        if self.number == 0 {
            // SAFETY: each block of the cluster has a place for this one.
            unroll!(block < [G::GEOMETRY.blocks] => unsafe {
                scratch.write(Some(block as u32), first + self.this.block() % blocks, value);
            });
        }
        self.this.sync_cluster();
        // SAFETY: there is a place for each block.
        let read = |block: usize| unsafe { scratch.read(first + block as u32, value) };
        let mut sum = read(0);
        unroll!(block < [G::GEOMETRY.blocks - 1] => sum = combine(sum, read(block + 1)));
        sum
    }
}
