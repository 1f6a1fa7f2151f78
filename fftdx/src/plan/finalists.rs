//! A search's cheapest choice, and the one among its rivals that is estimated to be fastest.

use super::choice::Choice;
use super::cost::temporaries;
use super::defaults;
use super::estimate::Profile;
use super::fitted::FITTED;
use super::request::Request;
use crate::architecture::WARP_THREADS;
use crate::constant::const_for;
use crate::factors::greatest_factor;

/// A plain `Block` minimises its time in registers, times that of a convolution to this power. Many choices convolve at
/// the speed of a copy, and the first factor picks the one that leaves the most time for a user's own arithmetic.
pub const CONVOLUTION_POWER: usize = 5;

/// A choice whose points take more registers leaves few for a user's own values, so it must gain a share for each, of
/// up to 50.
const ROOMY_REGISTERS: f32 = 136.0;
const CROWDING: f32 = 0.012;

/// The least prime factor for which a plain `Block` may give a signal to one thread. Below it, several threads share the
/// work well, and a kernel's own accesses to its row are then coalesced too.
const ONE_THREAD_FROM_FACTOR: usize = 17;
/// The most registers that its points and temporaries may then take. With more, a convolution spills.
const ONE_THREAD_REGISTERS: usize = 192;

#[derive(Clone, Copy)]
pub struct Finalists {
    pub cheapest: Option<Choice>,
    /// With its FFTs per block. Only a plain request has one.
    pub fastest: Option<(Choice, usize)>,
    least_score: f32,
}

impl Finalists {
    pub const NONE: Self = Self { cheapest: None, fastest: None, least_score: f32::MAX };

    pub const fn least_cost(&self) -> usize {
        if let Some(cheapest) = &self.cheapest { cheapest.cost } else { usize::MAX }
    }

    /// Estimates `choice` in each likely block, for a transform that `has_pairs` of real samples or not.
    pub const fn estimate(&mut self, request: &Request, choice: &Choice, has_pairs: bool) {
        let (blocks, bytes) = (blocks_to_try(choice.threads), choice.radices.product(0) * request.value_bytes);
        const_for!(block in 0..if suits_plain(request, choice.threads) { blocks.len() } else { 0 } => {
            let ffts = blocks[block];
            let is_new = block == 0 || (ffts > 0 && ffts != blocks[block - 1] && ffts != blocks[0]);
            if is_new
                && (ffts == 1 || ffts * bytes <= request.max_shared_bytes / 2)
                && let score = score(request, &Profile::new(request, choice, ffts, has_pairs))
                && score < self.least_score
            {
                (self.fastest, self.least_score) = (Some((*choice, ffts)), score);
            }
        });
    }
}

/// Whether a plain `request` may have so many `threads`.
pub const fn suits_plain(request: &Request, threads: usize) -> bool {
    let Request { size, value_bytes, has_real_points, repeats, .. } = *request;
    if repeats || !defaults::coalesces(threads, size * value_bytes / 2) {
        return true;
    }
    let registers = (size + temporaries(size, true)) * (value_bytes >> has_real_points as usize) / size_of::<u32>();
    greatest_factor(size) >= ONE_THREAD_FROM_FACTOR && registers <= ONE_THREAD_REGISTERS
}

/// What the planner minimises.
pub const fn score(request: &Request, profile: &Profile) -> f32 {
    let [convolving, repeating] = &FITTED[(request.value_bytes == 16) as usize];
    let mut score = profile.time(repeating);
    if !request.repeats {
        let crowding = 1.0 + CROWDING * (profile.needed - ROOMY_REGISTERS).clamp(0.0, 50.0);
        let convolution = profile.time(convolving) * crowding;
        const_for!(_power in 0..CONVOLUTION_POWER => score *= convolution);
    }
    score
}

/// The FFTs of `threads` threads that may share a block: the usual number, those of about 64 and 128 threads, and the
/// fewest that fill over nine tenths of their warps. A block that would be too large has 0.
pub const fn blocks_to_try(threads: usize) -> [usize; 4] {
    let usual = defaults::ffts_per_block(threads);
    let mut fullest = usual;
    while 10 * fullest * threads <= 9 * (fullest * threads).next_multiple_of(WARP_THREADS) {
        fullest += 1;
    }
    [usual, 64 / threads, 128 / threads, if fullest * threads <= defaults::BLOCK_THREADS { fullest } else { 0 }]
}
