//! Estimates a block FFT's time on an SM, from what it issues, what it moves, and how many warps hide its latency.
//!
//! The [cost model](super::cost) adds up passes, so that a search can prune by it. This sees the whole kernel, and picks
//! among that search's best. Its weights are [fitted](super::fitted) to measurements.

use super::choice::{Algorithm, Choice};
use super::cost::RadixCost;
use super::defaults::{COALESCED_BYTES, CONVOLUTION_REGISTERS, LEAST_REGISTERS, coalesces};
use super::request::Request;
use crate::architecture::{REGISTER_FILE_BYTES, WARP_THREADS};
use crate::constant::{const_for, is_power_of_two, max, min};

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What each thing costs, in one thread's arithmetic instructions unless it says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Weights {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Weights {
            /// Each weight, for a fit.
            pub fn each(&mut self) -> impl Iterator<Item = &mut f32> {
                [$(&mut self.$name),*].into_iter()
            }
        }
    };
}

weights! {
    /// The nanoseconds of one instruction for each of 1024 points.
    instruction,
    /// Issuing an access to shared memory or a table.
    access,
    /// The addresses of a round that is not the pass's first.
    round,
    /// An access in a round that some threads sit out.
    ragged,
    /// A barrier of several warps.
    barrier,
    /// A product with a table's entry.
    product,
    /// The load and store unit's time for a point in shared memory.
    shared,
    /// Its further time in a middle pass, whose bank conflicts no padding avoids.
    middle,
    /// Its further time where FFTs do not start at a warp's quarter.
    straddling,
    /// Its time for a point of Rader's permutations.
    permutation,
    /// Its time for a twiddle that is loaded each time.
    twiddle,
    /// The same for one that stays in a register.
    kept,
    /// Its time for an entry of a filter or a chirp.
    table,
    /// Its time for a point of a real transform's pairs.
    pair,
    /// Its time for a point in global memory.
    global,
    /// How much of the less busy unit's time the busier one does not hide.
    overlap,
    /// The registers that a thread has beside its points.
    registers,
    /// The slowing by few warps on an SM, as a multiple of one over their number.
    warps,
    /// The same for few blocks that wait at block barriers.
    blocks,
    /// The slowing by a share of a thread's registers that spills.
    spill,
    /// The work of one thread that the instruction cache holds, in thousands.
    cached,
    /// The slowing by each time as much again.
    fetch,
    /// The slowing by tables as large as what shared memory leaves of the L1 cache.
    misses,
    /// The nanoseconds of copying 1024 points.
    copy,
    /// Loading and storing a point, for each further 32-byte sector that its bytes touch.
    sector,
    /// The same for each cache line.
    line,
    /// How much of the shorter of arithmetic and copying the longer one does not hide.
    mixing,
    /// How much more, with few blocks that wait at block barriers.
    lockstep,
}

/// An SM's shared memory and L1 cache together, and the most warps and blocks that it holds.
const L1_BYTES: usize = 256 << 10;
const MOST_WARPS: usize = 64;
const MOST_BLOCKS: usize = 32;

/// What the threads of one FFT do in its passes, where an idle thread of a busy warp counts.
#[derive(Clone, Copy)]
struct Tally {
    arithmetic: f32,
    shared: f32,
    middle: f32,
    ragged: f32,
    twiddles: f32,
    rounds: f32,
    /// One thread's arithmetic, its twiddles, and the most values that it holds at once.
    own_work: usize,
    own_twiddles: usize,
    live: usize,
    table_values: usize,
}

impl Tally {
    /// That of one factorisation, where each of a block's `ffts` takes up so many `lanes` of its warps.
    const fn new(&Choice { threads, ref radices, .. }: &Choice, ffts: usize, lanes: f32) -> Self {
        let length = radices.product(0);
        let mut tally = Self {
            arithmetic: 0.0,
            shared: 0.0,
            middle: 0.0,
            ragged: 0.0,
            twiddles: 0.0,
            rounds: 0.0,
            own_work: 0,
            own_twiddles: 0,
            live: 0,
            table_values: 0,
        };
        let mut before = 1;
        const_for!(pass in 0..radices.count => {
            let (radix, ends) = (radices.of_pass[pass], (pass == 0) as usize + (pass + 1 == radices.count) as usize);
            let (cost, accesses) = (RadixCost::new(radix, true), radix * (2 - ends));
            let rounds = (length / radix).div_ceil(threads);
            let in_the_last = length / radix - (rounds - 1) * threads;
            // A warp with no butterfly in the last round skips it.
            let last_lanes = match ffts {
                _ if threads <= WARP_THREADS => lanes,
                1 => in_the_last.next_multiple_of(WARP_THREADS) as f32,
                _ => lanes.min((in_the_last + 3 * WARP_THREADS / 4) as f32),
            };
            let busy = (rounds - 1) as f32 * lanes + last_lanes;
            let work = radix * cost.each(before > 1 && radix > 1) / 10;
            let twiddles = if before == 1 { 0 } else if is_power_of_two(radix) { radix / 2 } else { radix - 1 };
            let mut sets = 1;
            while twiddles > 0 && sets < rounds && !(sets * threads).is_multiple_of(before) {
                sets += 1;
            }
            tally.arithmetic += busy * work as f32;
            tally.shared += busy * accesses as f32;
            tally.middle += if ends == 0 { busy * radix as f32 } else { 0.0 };
            tally.ragged += if radix > 1 && in_the_last < threads { lanes * accesses as f32 } else { 0.0 };
            tally.twiddles += busy.min(sets as f32 * lanes) * twiddles as f32;
            tally.rounds += if radix > 1 { (rounds - 1) as f32 * lanes } else { 0.0 };
            tally.own_work += rounds * (work + accesses) + sets * twiddles;
            tally.own_twiddles += sets * twiddles;
            tally.live = max(tally.live, radix * if ends > 0 { rounds } else { 1 } + cost.temporaries / 2);
            tally.table_values += before * twiddles;
            before *= radix;
        });
        tally
    }
}

/// All that a choice's time depends on, but the weights.
#[derive(Clone, Copy)]
pub struct Profile {
    tally: Tally,
    /// The factorisations that it runs.
    runs: f32,
    size: f32,
    /// The points with those of idle lanes, and how many of them are multiplied by a table, permuted and paired.
    points: f32,
    products: f32,
    permuted: f32,
    paired: f32,
    barriers: f32,
    straddling: f32,
    keeps_twiddles: bool,
    /// The registers of a thread's points and kept twiddles, and those that it can have.
    pub(super) needed: f32,
    granted: f32,
    /// One over an SM's warps, and over its blocks if those wait at block barriers.
    per_warp: f32,
    per_block: f32,
    has_one_warp: bool,
    /// The tables' size over that of the L1 cache.
    tables: f32,
    /// A point's bytes in memory over those of a complex value, and the further sectors and lines that it touches.
    traffic: [f32; 3],
}

impl Profile {
    /// That of `choice` with `ffts` a block, for a transform that `has_pairs` of real samples or not.
    pub const fn new(request: &Request, choice: &Choice, ffts: usize, has_pairs: bool) -> Self {
        let (Request { size, value_bytes, max_shared_bytes, .. }, Choice { algorithm, threads, radices, .. }) =
            (*request, *choice);
        let (length, words, elements) = (radices.product(0), value_bytes / size_of::<u32>(), size.div_ceil(threads));
        let warps = (threads * ffts).div_ceil(WARP_THREADS);
        let lanes = (warps * WARP_THREADS) as f32 / ffts as f32;
        let (tally, points) = (Tally::new(choice, ffts, lanes), elements as f32 * lanes);
        let (runs, products, permuted) = match algorithm {
            Algorithm::CooleyTukey => (1, 0.0, 0.0),
            Algorithm::Rader => (2, points, points),
            Algorithm::Bluestein => (2, 2.0 * points + length as f32 * lanes / threads as f32, 0.0),
        };

        // As the tunings and the launch bounds have them.
        let (live, keeping) = (max(tally.live, elements) * words, (tally.live + tally.own_twiddles) * words + 24);
        let affordable = min(quarter_registers(warps), if radices.count == 2 { 128 } else { 96 });
        let keeps_twiddles = runs == 1 && keeping <= affordable;
        let allowed = max(LEAST_REGISTERS, 2 * live + (runs - 1) * CONVOLUTION_REGISTERS);
        let allowed = max(allowed, if keeps_twiddles { keeping } else { 0 }).next_multiple_of(8);
        let exchanges = radices.count > 1 || runs == 2;
        let block_bytes = if exchanges { min(length * value_bytes * ffts, max_shared_bytes) } else { 0 };
        let blocks = min(4 * (quarter_registers(1) / allowed), MOST_WARPS) / warps;
        let blocks = max(1, min(min(blocks, MOST_BLOCKS), (max_shared_bytes + 1024) / (block_bytes + 1024)));

        let has_block_barriers = !WARP_THREADS.is_multiple_of(threads);
        let barriers = runs * radices.count + 3 * (permuted > 0.0) as usize + 2 * has_pairs as usize;
        let straddles = ffts > 1 && !threads.is_multiple_of(8) && !is_power_of_two(threads);
        let table_bytes = (runs * tally.table_values + (runs - 1) * (length + size)) * value_bytes;
        let point_bytes = value_bytes >> request.has_real_points as usize;
        let run_bytes = if coalesces(threads, size * point_bytes) { COALESCED_BYTES } else { threads * point_bytes };
        let (share, spans) = (point_bytes as f32 / value_bytes as f32, [size * point_bytes, run_bytes]);
        Self {
            tally,
            runs: runs as f32,
            size: size as f32,
            points,
            products,
            permuted,
            paired: if has_pairs && threads > 1 { points } else { 0.0 },
            barriers: if has_block_barriers && warps > 1 { barriers as f32 * lanes } else { 0.0 },
            straddling: if straddles { 8.0 / max(8, threads) as f32 } else { 0.0 },
            keeps_twiddles,
            needed: (live + if keeps_twiddles { tally.own_twiddles * words } else { 0 }) as f32,
            granted: min(255, quarter_registers(blocks * warps) / 8 * 8) as f32,
            per_warp: 1.0 / (blocks * warps) as f32,
            per_block: if has_block_barriers { 1.0 / blocks as f32 } else { 0.0 },
            has_one_warp: warps == 1,
            tables: table_bytes as f32 / (L1_BYTES.saturating_sub(blocks * block_bytes) + 4096) as f32,
            traffic: [share, share * waste(spans, 32), share * waste(spans, 128)],
        }
    }

    /// The nanoseconds for 1024 points, of the workload that the weights were fitted to.
    pub const fn time(&self, w: &Weights) -> f32 {
        let Self { ref tally, runs, products, permuted, traffic: [share, sectors, lines], .. } = *self;
        let (loaded, kept) = if self.keeps_twiddles { (0.0, tally.twiddles) } else { (runs * tally.twiddles, 0.0) };
        let issue = runs * (tally.arithmetic + w.round * tally.rounds + w.ragged * tally.ragged)
            + w.access * (runs * tally.shared + loaded + products + 6.0 * permuted)
            + w.barrier * self.barriers
            + w.product * products;
        let moves = runs * (tally.shared * (w.shared + w.straddling * self.straddling) + w.middle * tally.middle)
            + w.permutation * permuted
            + w.twiddle * loaded
            + w.kept * kept
            + w.table * products
            + w.pair * self.paired
            + w.global * self.points;
        let needed = self.needed + w.registers;
        let slowing = 1.0
            + w.warps * self.per_warp
            + if self.has_one_warp { 0.0 } else { w.blocks * self.per_block }
            + w.spill * (1.0 - self.granted / needed).max(0.0)
            + w.fetch * (runs * tally.own_work as f32 / (1000.0 * w.cached) - 1.0).max(0.0)
            + w.misses * self.tables;
        let computing = w.instruction * side_by_side(issue, moves, w.overlap) * slowing / self.size;
        let copying = w.copy * share + w.instruction * (w.sector * sectors + w.line * lines);
        side_by_side(computing, copying, w.mixing + w.lockstep * self.per_block)
    }
}

/// The registers of each thread, where so many `warps` share an SM. Each quarter of it has its own.
const fn quarter_registers(warps: usize) -> usize {
    REGISTER_FILE_BYTES / size_of::<u32>() / WARP_THREADS / warps.next_multiple_of(4)
}

/// The time of two jobs at once. Where they are equally long, the share `exposed` of one is not hidden.
const fn side_by_side(one: f32, other: f32, exposed: f32) -> f32 {
    let (longer, shorter) = (one.max(other), one.min(other));
    longer + exposed * shorter * shorter / longer
}

/// The further share of `unit`s that a row touches, where threads take its bytes in runs.
const fn waste([row_bytes, run_bytes]: [usize; 2], unit: usize) -> f32 {
    // A run starts at any multiple of this.
    let alignment = min(unit, (row_bytes | run_bytes) & (row_bytes | run_bytes).wrapping_neg());
    (unit - alignment) as f32 / min(run_bytes, 512) as f32
}
