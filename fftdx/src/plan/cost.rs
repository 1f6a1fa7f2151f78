//! The cost model, in tenths of one thread's arithmetic instruction. The weights are estimates from timings on an H100,
//! chiefly of fused convolutions.

use super::defaults;
use super::limits::MAX_ELEMENTS;
use super::request::{AUTO, Request};
use crate::architecture::{REGISTER_FILE_BYTES, WARP_THREADS};
use crate::constant::{const_for, is_power_of_two, log2, min};
use crate::factors::{greatest_factor, least_factor};

/// The cost of writing a point to shared memory and reading it back.
pub const EXCHANGE: usize = 120;
/// The cost for each point of the bank conflicts in a pass between two others that compute. No padding avoids them.
pub const MIDDLE_PASS: usize = 50;
/// The cost of multiplying a point by an entry of a table.
pub const PRODUCT: usize = 60;
/// The cost for each point of an exchange in an order with no pattern, with its table of places.
pub const PERMUTATION: usize = 330;
/// The least that any radix costs a point for each doubling of the length. It bounds the search.
pub const LEAST_PER_BIT: usize = 25;
/// The registers that addresses and twiddles take.
const OVERHEAD_REGISTERS: usize = 20;
/// The most registers that the hardware gives a thread.
const MAX_THREAD_REGISTERS: usize = 255;
/// The registers that a thread has for free. With more, fewer warps hide the latency of memory.
const COMFORTABLE_REGISTERS: usize = 56;
/// One thread's work, above which a kernel with two such transforms overflows the instruction cache.
const CACHED_WORK: usize = 36_000;

/// The primes whose butterfly's splits save over a fifth, and its instructions. All others count as the direct sum,
/// which takes about `p² + 2p`.
pub const SPLIT_PRIMES: [(usize, usize); 7] =
    [(29, 658), (31, 680), (37, 840), (41, 1130), (43, 1176), (53, 2002), (61, 1830)];

const fn split_instructions(radix: usize) -> Option<usize> {
    const_for!(row in 0..if radix < SPLIT_PRIMES[0].0 { 0 } else { SPLIT_PRIMES.len() } => {
        if SPLIT_PRIMES[row].0 == radix {
            return Some(SPLIT_PRIMES[row].1);
        }
    });
    None
}

/// A radix with its costs for each point.
#[derive(Clone, Copy)]
pub struct RadixCost {
    pub radix: usize,
    plain: usize,
    twiddled: usize,
    pub temporaries: usize,
}

impl RadixCost {
    /// The costs where a prime's butterfly is the direct sum, or is split if it `may_split`.
    pub const fn new(radix: usize, may_split: bool) -> Self {
        let mut plain = 0;
        let mut rest = radix;
        while rest > 1 {
            let prime = least_factor(rest);
            rest /= prime;
            let repeats = prime > 2 && rest.is_multiple_of(prime);
            plain += match split_instructions(prime) {
                Some(instructions) if may_split => 10 * instructions / prime,
                _ if prime == 2 => 23,
                _ => 10 * prime + 15,
            } + if repeats { 10 } else { 0 };
        }
        let twiddled = if is_power_of_two(radix) { 30 * log2(radix) + 10 } else { plain + PRODUCT };
        Self { radix, plain, twiddled, temporaries: temporaries(radix, may_split) }
    }

    /// The cost for each point, with twiddles or without.
    pub const fn each(&self, twiddled: bool) -> usize {
        if twiddled { self.twiddled } else { self.plain }
    }
}

/// The values that a butterfly holds beyond its own: in a direct sum, inputs outlive the first outputs. A long prime's
/// splits leave only short sums.
pub const fn temporaries(radix: usize, may_split: bool) -> usize {
    match greatest_factor(radix) {
        ..=7 => 0,
        prime if may_split && split_instructions(prime).is_some() => greatest_factor(prime - 1),
        prime => prime,
    }
}

/// The costs of one length on one number of threads.
#[derive(Clone, Copy)]
pub struct CostModel {
    pub size: usize,
    pub threads: usize,
    value_bytes: usize,
    /// The registers that one thread can have.
    registers: usize,
    /// The share of the block's warps that its threads fill, in thousandths.
    filled: usize,
    /// Whether loads and stores cost nothing.
    is_resident: bool,
}

impl CostModel {
    pub const fn new(size: usize, threads: usize, value_bytes: usize, request: &Request) -> Self {
        let Request { is_arranged, ffts_per_block: ffts, .. } = *request;
        let block = threads * if is_arranged && ffts != AUTO { ffts } else { 1 };
        let block = block * defaults::ffts_per_block(block);
        let filled = 1000 * block / block.next_multiple_of(WARP_THREADS);
        // Each quarter of an SM has its own registers.
        let registers = min(MAX_THREAD_REGISTERS, REGISTER_FILE_BYTES / 4 / block.next_multiple_of(4 * WARP_THREADS));
        Self { size, threads, value_bytes, registers, filled, is_resident: is_arranged || request.repeats }
    }

    /// Whether a pass of this radix, first or last in its factorisation, finds its points in natural order.
    pub const fn is_natural(&self, radix: usize) -> bool {
        self.size.is_multiple_of(self.threads * radix)
    }

    /// The cost of a pass's arithmetic, unless it needs too many registers. One `at_an_end` holds all its rounds at
    /// once.
    pub const fn pass(&self, radix: &RadixCost, twiddled: bool, at_an_end: bool) -> Option<usize> {
        let butterflies = self.size / radix.radix;
        let rounds = butterflies.div_ceil(self.threads);
        if rounds * radix.radix > MAX_ELEMENTS {
            return None;
        }
        // Where an FFT has several warps, idle ones make way for others.
        let idle = (rounds * self.threads - butterflies) / if self.threads > WARP_THREADS { 2 } else { 1 };
        let each = radix.each(twiddled);
        let work = butterflies * radix.radix * each + idle * radix.radix * (each + EXCHANGE / 2);

        let live = radix.radix * if at_an_end { rounds } else { 1 } + radix.temporaries;
        Some(work * 1000 / self.filled + self.crowding(live))
    }

    /// The cost of holding `live` values, as far as that leaves fewer warps or spills.
    pub const fn crowding(&self, live: usize) -> usize {
        let registers = live * self.value_bytes / 4 + OVERHEAD_REGISTERS;
        let spilled = registers.saturating_sub(self.registers);
        self.size * (registers.saturating_sub(COMFORTABLE_REGISTERS) + 10 * spilled)
    }

    /// The cost of loading and storing `points`, as far as few threads leave that uncoalesced or in parts of 32-byte
    /// sectors.
    pub const fn traffic(&self, points: usize) -> usize {
        let run_bytes = self.threads * self.value_bytes;
        let weight =
            if !run_bytes.is_multiple_of(16) { 3 } else { (run_bytes < 64 || !run_bytes.is_multiple_of(32)) as usize };
        if self.is_resident { 0 } else { weight * points * 120 * 64 * 64 / (run_bytes * run_bytes) }
    }

    /// The cost `work`, with the time that fetching so much straight-line code takes.
    pub const fn fetched(&self, work: usize) -> usize {
        let cached = CACHED_WORK * self.threads;
        if work > cached { work * work / cached } else { work }
    }
}
