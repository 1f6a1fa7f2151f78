//! The planner's choices where the user makes none. All were measured on an H100 with the benchmark's workloads.

use super::choice::Choice;
use super::limits::MAX_ELEMENTS;
use super::radices::Radices;
use super::request::{AUTO, Request};
use super::tuned::{TUNED, Tuned};
use crate::architecture::{BANK_ROW_BYTES, MAX_BLOCK_THREADS, REGISTER_FILE_BYTES, WARP_THREADS};
use crate::constant::{const_for, is_power_of_two, log2, max, min};
use crate::factors::next_fast_len;

/// The threads in a block of short FFTs. From 64 to 256 makes little difference.
pub const BLOCK_THREADS: usize = 128;
/// The fewest registers that a thread is held to. They leave room for a user's own values beside a short FFT's, and
/// still let 1024 threads share an SM.
pub const LEAST_REGISTERS: usize = 64;
/// The registers for the further tables and addresses of Rader's and Bluestein's convolutions. Without them, some
/// lengths spill a few bytes.
pub const CONVOLUTION_REGISTERS: usize = 16;
/// The blocks of `Columns` that should share an SM. All the warps of one meet at each barrier, so it takes several to
/// keep loads and arithmetic going at once.
pub const COLUMN_BLOCKS: usize = 3;
/// The registers beside its points that a thread must be left with for that.
pub const COLUMN_REGISTERS: usize = 24;
/// The shortest signal whose load prefetches. Shorter ones leave room for enough blocks to keep the memory bus busy,
/// and prefetching only disturbs them. Those that fill the registers lose by it too.
pub const PREFETCH_FROM_BYTES: usize = 64 << 10;
/// How far ahead of its own row a load prefetches. Twice as far was slower.
pub const PREFETCH_AHEAD_BYTES: usize = 4 << 20;
/// The run of one row that neighbouring lanes move, where each holds a whole signal. Longer ones take more shuffles.
pub const COALESCED_BYTES: usize = 64;
/// The size of a pass's table from which most of its twiddles are computed, since it would not stay in the L1 cache.
pub const DERIVE_TWIDDLES_FROM_BYTES: usize = 64 << 10;
/// The same for a plain butterfly in a plan of two exchanges or more, whose loads compete with those. It gains 3 to 4%.
pub const DERIVE_POWERS_FROM_BYTES: usize = 8 << 10;
/// The size of a real FFT's table from which most of its weights are computed. Each direction has a table of its own.
pub const DERIVE_WEIGHTS_FROM_BYTES: usize = 8 << 10;

/// Whether a warp loads and stores its rows together. Rows within a sector are coalesced as they are.
pub const fn coalesces(threads: usize, row_bytes: usize) -> bool {
    threads == 1 && row_bytes >= 32
}

/// A request for plain `Block` on the architecture that was tuned, with what was measured best for its length.
pub const fn tuned(mut request: Request, real: bool) -> Request {
    const_for!(row in 0..if request.is_plain() && request.sm == 90 { TUNED.len() } else { 0 } => {
        let Tuned { real: is_real, bits, size, repeats, convolves, elements, ffts } = TUNED[row];
        let is_its_row = is_real == real && bits == request.bits() && size == request.size && repeats == request.repeats;
        if is_its_row && (request.inverse_follows || !convolves) {
            (request.elements_per_thread, request.ffts_per_block) = (elements, ffts);
        }
    });
    request
}

/// A request for the core of a DCT or DST. A short one was slower with the usual 16 elements per thread.
pub const fn trigonometric(core: Request) -> Request {
    let is_short = core.is_plain() && core.bits() == 32 && matches!(core.size, 128 | 256);
    if is_short { Request { elements_per_thread: 8, ..core } } else { core }
}

/// The blocks of a cluster: one for every 32 KiB. Several then fit an SM, and some compute while others wait.
pub const fn cluster_blocks(size: usize, value_bytes: usize) -> usize {
    size * value_bytes / (32 << 10)
}

/// The elements per thread in a cluster, where each block has a `share` of the points. In `f64`, more pay only where one
/// block fills an SM anyway.
pub const fn cluster_elements(value_bytes: usize, share: usize) -> usize {
    if value_bytes == 16 && share < 8192 { 16 } else { 32 }
}

/// The elements per thread for a power of two. None of these has a bank conflict. Fewer would, and more would leave
/// loads less well coalesced or fewer blocks on an SM.
const fn elements_per_thread(request: &Request) -> usize {
    match request.size {
        ..=4 => 2,
        5..=16 => 4,
        17..=64 => 8,
        // At 32 elements, a convolution of 2048 points spills.
        65..=512 | 2048 => 16,
        513..=8192 if request.value_bytes == 16 => 16,
        size if size * request.value_bytes < REGISTER_FILE_BYTES => 32,
        _ => 64,
    }
}

/// The choice for a power of two, which needs no search.
pub const fn power_of_two(request: &Request) -> Choice {
    let Request { size, value_bytes, elements_per_thread: chosen, ffts_per_block: ffts, .. } = *request;
    let mut elements = if chosen == AUTO { elements_per_thread(request) } else { chosen };
    while chosen == AUTO && elements < min(size, MAX_ELEMENTS) && ffts > MAX_BLOCK_THREADS / (size / elements) {
        elements *= 2;
    }
    let mut radices = radices_up_to(elements, size);
    // Where the data alone fills the registers, two rounds of half the radix leave room to compute.
    let full = max(1, ffts) == REGISTER_FILE_BYTES / (size * value_bytes);
    if full && elements > 2 && radices_up_to(elements / 2, size).count == radices.count {
        radices = radices_up_to(elements / 2, size);
    }
    Choice::cooley_tukey(size / elements, radices)
}

/// The radices of `size`, with `largest` as often as it goes. The first pass has no twiddles, so it gains most from a
/// large radix. What is left over comes second, where a thread's butterflies share their twiddles.
const fn radices_up_to(largest: usize, size: usize) -> Radices {
    let mut full = 0;
    let mut rest = size;
    while rest.is_multiple_of(largest) {
        full += 1;
        rest /= largest;
    }
    let mut radices = Radices::NONE;
    const_for!(pass in 0..full + (rest > 1) as usize => {
        radices = radices.then(if pass == 1 && rest > 1 { rest } else { largest });
    });
    radices
}

/// The FFTs of `threads` threads in a block. FFTs that straddle warps wait at block barriers, so their block is the
/// fewest warps that they fill well.
pub const fn ffts_per_block(threads: usize) -> usize {
    if BLOCK_THREADS.is_multiple_of(threads) {
        return BLOCK_THREADS / threads;
    }
    let mut block_threads = threads.next_multiple_of(WARP_THREADS);
    while 4 * (block_threads / threads * threads) <= 3 * block_threads {
        block_threads += WARP_THREADS;
    }
    block_threads / threads
}

/// The shared memory that a block's layout may take. A large block of 32 FFTs or more is meant for `Columns`, where
/// padding is of no use, so it gets only what leaves room for others. A power of two's padding is small anyway.
pub const fn layout_bytes(request: &Request, signal_bytes: usize, threads: usize, ffts: usize) -> usize {
    let Request { is_arranged, ffts_per_block, value_bytes, max_shared_bytes, .. } = *request;
    if is_arranged && ffts_per_block * value_bytes >= BANK_ROW_BYTES && !is_power_of_two(signal_bytes) {
        return min(max_shared_bytes, signal_bytes * ffts);
    }
    let is_for_columns = ffts >= WARP_THREADS && threads * ffts > 2 * BLOCK_THREADS && !is_power_of_two(signal_bytes);
    if is_for_columns && signal_bytes * ffts <= max_shared_bytes / 4 { max_shared_bytes / 4 } else { max_shared_bytes }
}

/// The real arrays of `threads` threads in a block. One that fills whole warps waits for no other.
pub const fn arrays_per_block(threads: usize) -> usize {
    if threads > WARP_THREADS && threads.is_multiple_of(WARP_THREADS) { 1 } else { ffts_per_block(threads) }
}

/// The registers that a thread is held to if its share of a real array takes `live`. They leave room for a second
/// spectrum, which a correlation holds while it transforms the first.
pub const fn separable_registers(live: usize) -> usize {
    max(LEAST_REGISTERS, 2 * live + 40)
}

/// The next smooth length, or the next power of two if that is at most an eighth longer: its radices are the cheapest.
pub const fn fast_size(least: usize, in_cluster: bool) -> usize {
    // No cluster holds more, and the refusal then names the length that was asked for.
    if least < 2 || least > 4 * REGISTER_FILE_BYTES {
        return least;
    }
    let (smooth, power) = (next_fast_len(least), 2 << log2(least - 1));
    if in_cluster || 8 * power <= 9 * smooth { power } else { smooth }
}
