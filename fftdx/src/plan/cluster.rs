//! Chooses the blocks, the matrix and the radices of a cluster's four-step FFT.

use super::block_cyclic::BlockCyclic;
use super::choice::{Algorithm, Choice};
use super::decomposition::Decomposition;
use super::defaults;
use super::four_step::Transpose;
use super::limits::MAX_ELEMENTS;
use super::radices::Radices;
use super::refusal::Refusal;
use super::request::{AUTO, Request};
use crate::architecture::{BANK_ROW_BYTES, MAX_BLOCK_THREADS, WARP_THREADS, max_cluster_blocks};
use crate::constant::{const_for, is_power_of_two, log2, max, min};

/// The most of a signal that one block holds. Twice as much would fill its registers.
const MAX_SHARE_BYTES: usize = 128 << 10;
/// The most threads of a cluster. Each has twiddles of its own, and the compiler could not make a table for more.
const MAX_THREADS: usize = 8192;

/// The matrix with the fewest passes, and among those the squarest.
pub const fn choose(request: &Request, blocks: usize) -> Result<Choice, Refusal> {
    let Request { size, value_bytes, elements_per_thread: elements, sm, max_shared_bytes, .. } = *request;
    let most_blocks = max_cluster_blocks(sm);
    let least_chunk = BANK_ROW_BYTES / value_bytes;
    if most_blocks == 1 {
        return Err(Refusal::NoClusters { sm });
    }
    let share = min(MAX_SHARE_BYTES, 1 << log2(max_shared_bytes)) / value_bytes;
    let (least, most) = (4 * least_chunk * least_chunk, most_blocks * share);
    if !is_power_of_two(size) || size < least || size > most {
        return Err(Refusal::ClusterSize { size, least, most });
    }
    let (least, most) = (max(2, size / share), min(most_blocks, (1 << (log2(size) / 2)) / least_chunk));
    let blocks =
        if blocks == AUTO { min(most, max(least, defaults::cluster_blocks(size, value_bytes))) } else { blocks };
    if !is_power_of_two(blocks) || blocks < least || blocks > most {
        return Err(Refusal::ClusterBlocks { size, blocks, least, most });
    }
    let (least, most) =
        (max(4, size / min(MAX_THREADS, blocks * MAX_BLOCK_THREADS)), min(MAX_ELEMENTS, size / blocks / WARP_THREADS));
    let held =
        if elements == AUTO { min(most, defaults::cluster_elements(value_bytes, size / blocks)) } else { elements };
    if !is_power_of_two(held) || held < least || held > most {
        return Err(Refusal::ClusterElements { size, elements: held, least, most });
    }

    let (mut rows, mut fewest) = (0, usize::MAX);
    const_for!(bits in log2(blocks * least_chunk)..log2(size) / 2 + 1 => {
        let passes = Radices::balanced(1 << bits, held).count + Radices::balanced(size >> bits, held).count;
        if passes <= fewest {
            (rows, fewest) = (1 << bits, passes);
        }
    });
    // The last pass has the longest table, which a large radix shortens.
    let mut radices = Radices::balanced(rows, held);
    let along_rows = Radices::balanced(size / rows, held).reversed();
    let distribution = BlockCyclic { blocks, chunk: min(WARP_THREADS, rows / blocks) };
    let transpose = Transpose { distribution, column_passes: radices.count, rows, columns: size / rows };
    const_for!(pass in 0..along_rows.count => radices = radices.then(along_rows.of_pass[pass]));
    let decomposition = Decomposition::FourStep(transpose);
    Ok(Choice { algorithm: Algorithm::CooleyTukey, threads: size / held, radices, decomposition, cost: 0 })
}
