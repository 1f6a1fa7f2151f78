//! Finds the cheapest algorithm, thread count and radices for a length, by branch and bound.
//!
//! It runs in the compiler, at some microseconds a step, so the likeliest candidates come first and prune the rest.

use super::choice::{Algorithm, Choice};
use super::cost::{CostModel, EXCHANGE, LEAST_PER_BIT, MIDDLE_PASS, PERMUTATION, PRODUCT, RadixCost};
use super::finalists::Finalists;
use super::limits::{MAX_ARBITRARY_SIZE, MAX_ELEMENTS, MAX_PASSES};
use super::radices::Radices;
use super::request::{AUTO, Request};
use crate::architecture::{MAX_BLOCK_THREADS, REGISTER_FILE_BYTES, WARP_THREADS};
use crate::constant::{const_for, is_power_of_two, log2};
use crate::factors::{greatest_factor, least_factor, next_fast_len};

/// The largest prime factor for which a convolution is not even tried.
const ALWAYS_COOLEY_TUKEY_FACTOR: usize = 13;
/// The smooth lengths tried for Bluestein's convolution, beside the next power of two. A search with rivals tries more.
const BLUESTEIN_LENGTHS: [usize; 2] = [4, 10];
/// A choice is a rival, and gets an estimate, if its arithmetic and exchanges cost at most so many tenths of the least.
const RIVAL_TENTHS: usize = 20;
/// A convolution on many threads with fewer values each than this was never the fastest.
const LEAST_RIVAL_VALUES: usize = 14;
/// The multiplications that the compiler may spend on a convolution's filter, in a few seconds.
const MAX_FILTER_WORK: usize = 180_000;
/// The calls and loop iterations after which a search settles for its best so far, since the compiler stops a constant
/// at two million. Only lengths with very many divisors come to it.
const MAX_STEPS: usize = 1_000_000;
/// The steps after which a search looks only for the cheapest choice, and not for its rivals.
const LEISURELY_STEPS: usize = 300_000;
/// The steps of looking at one radix.
const STEPS_PER_RADIX: usize = 2;
/// The steps of estimating one pass in each block.
const STEPS_PER_ESTIMATE: usize = 300;
/// The steps of costing one pass.
const STEPS_PER_PASS: usize = 30;

/// The best choices that fit, for a block FFT of one axis that `has_pairs` of real samples or not.
pub const fn best(request: &Request, has_pairs: bool) -> Finalists {
    let size = request.size;
    // No half precision was timed for the estimate.
    let mut search = Search { has_rivals: request.is_plain() && !request.is_half, has_pairs, ..Search::new(request) };
    if size == 1 {
        search.found.cheapest = Some(Choice::cooley_tukey(1, Radices::NONE.then(1)));
        return search.found;
    }
    search.try_length(Algorithm::CooleyTukey, size);
    if size <= MAX_ARBITRARY_SIZE && greatest_factor(size) > ALWAYS_COOLEY_TUKEY_FACTOR {
        // The chirp is even, so its two ends may share a point.
        let mut length = 2 * size - 2;
        let power_of_two = 2 << log2(length - 1);
        search.try_length(Algorithm::Bluestein, power_of_two);
        // Rader's first bin bypasses the passes and their scaling, and its permutations move whole values.
        if least_factor(size) == size && !request.scales_early && !request.planar {
            search.try_length(Algorithm::Rader, size - 1);
        }
        const_for!(_tried in 0..BLUESTEIN_LENGTHS[search.has_rivals as usize] => {
            length = next_fast_len(length);
            if length < power_of_two {
                search.try_length(Algorithm::Bluestein, length);
            }
            length += 1;
        });
    }
    search.found
}

/// The cheapest way to run `algorithm` with so many `threads` on a factorisation of `length`, in at most so many
/// `passes`. A tuner times these.
pub const fn cheapest_on(
    request: &Request,
    algorithm: Algorithm,
    [length, threads, passes]: [usize; 3],
) -> Option<Choice> {
    let mut search = Search { passes, ..Search::new(request) };
    if search.start_length(algorithm, length) {
        search.try_threads(length, threads);
    }
    search.found.cheapest
}

/// The best choices so far, and the state of the search.
struct Search<'a> {
    request: &'a Request,
    has_rivals: bool,
    has_pairs: bool,
    found: Finalists,
    // What is being tried:
    /// The cheapest on these threads. Until there is one, its cost is what one must beat.
    best: Choice,
    algorithm: Algorithm,
    model: CostModel,
    /// The cost outside the factorisations.
    fixed: usize,
    /// The radices that divide the length, largest first.
    radices: [RadixCost; MAX_ELEMENTS],
    radix_count: usize,
    /// The most passes.
    passes: usize,
    steps: usize,
}

impl<'a> Search<'a> {
    const fn new(request: &'a Request) -> Self {
        Self {
            request,
            has_rivals: false,
            has_pairs: false,
            found: Finalists::NONE,
            best: Choice { cost: usize::MAX, ..Choice::cooley_tukey(1, Radices::NONE) },
            algorithm: Algorithm::CooleyTukey,
            model: CostModel::new(request.size, 1, request.value_bytes, request),
            fixed: 0,
            radices: [RadixCost::new(1, false); _],
            radix_count: 0,
            passes: MAX_PASSES - 1,
            steps: 0,
        }
    }

    /// Turns to `algorithm` on a factorisation of `length`, if that can be run.
    const fn start_length(&mut self, algorithm: Algorithm, length: usize) -> bool {
        let Request { size, value_bytes, max_shared_bytes, .. } = *self.request;
        let least_bytes =
            if matches!(algorithm, Algorithm::Rader) { size * value_bytes } else { length * value_bytes / 2 };
        let fits = length * value_bytes <= REGISTER_FILE_BYTES && least_bytes <= max_shared_bytes;
        // A direct plan that does not fit is refused later, with its byte counts.
        if greatest_factor(length) > MAX_ELEMENTS
            || !(matches!(algorithm, Algorithm::CooleyTukey) || fits && has_cheap_filter(length))
        {
            return false;
        }

        // Where the user has pinned the elements, the threads must stay those of earlier releases.
        let may_split = !self.request.is_half && self.request.elements_per_thread == AUTO;
        self.algorithm = algorithm;
        self.radix_count = 0;
        const_for!(below in 0..MAX_ELEMENTS - 1 => if length.is_multiple_of(MAX_ELEMENTS - below) {
            self.radices[self.radix_count] = RadixCost::new(MAX_ELEMENTS - below, may_split);
            self.radix_count += 1;
        });
        true
    }

    /// Tries `algorithm` on a factorisation of `length`, at each likely number of threads.
    const fn try_length(&mut self, algorithm: Algorithm, length: usize) {
        let Request { size, value_bytes, elements_per_thread: elements, .. } = *self.request;
        if !self.start_length(algorithm, length) {
            return;
        }
        // About 32 values a thread are best in `f32`, and 16 in `f64`, so those counts come first.
        const_for!(sweep in 0..2 => const_for!(index in 0..self.radix_count => {
            let held = self.radices[index].radix;
            if (held * value_bytes <= 256) == (sweep == 0) {
                self.try_threads(length, length / held);
            }
        }));
        // A part of a warp needs no block barrier and coalesces well, which may be worth some idle threads.
        const_for!(bits in 1..if self.has_rivals { log2(WARP_THREADS) + 1 } else { 0 } => {
            if !length.is_multiple_of(1 << bits) && matches!(length >> bits, 4..=MAX_ELEMENTS) {
                self.try_threads(length, 1 << bits);
            }
        });
        if elements != AUTO {
            self.try_threads(length, size.div_ceil(elements));
        } else if length / self.radices[0].radix > MAX_BLOCK_THREADS / 2
            || (size > MAX_ARBITRARY_SIZE && self.found.cheapest.is_none())
        {
            // At half the registers, the last round of any radix up to 31 fits in the other half.
            self.try_threads(length, length.div_ceil(MAX_ELEMENTS / 2));
        }
    }

    /// Tries every factorisation of `length` on `threads`.
    const fn try_threads(&mut self, length: usize, threads: usize) {
        let Request { size, value_bytes, elements_per_thread: elements, .. } = *self.request;
        let held = size.div_ceil(threads);
        if threads > self.request.most_threads() || held > MAX_ELEMENTS || (elements != AUTO && held != elements) {
            return;
        }
        self.model = CostModel::new(length, threads, value_bytes, self.request);
        self.fixed = self.model.traffic(size)
            + match self.algorithm {
                Algorithm::CooleyTukey => 0,
                Algorithm::Rader => size * (2 * PERMUTATION + PRODUCT),
                Algorithm::Bluestein => (2 * size + length) * PRODUCT,
            };
        let least = self.found.least_cost();
        let values = length / threads;
        let is_likely =
            matches!(self.algorithm, Algorithm::CooleyTukey) || values >= LEAST_RIVAL_VALUES || values >= threads;
        let is_leisurely = self.has_rivals && is_likely && self.steps < LEISURELY_STEPS && least < usize::MAX;
        let bound = if is_leisurely { least * RIVAL_TENTHS / 10 + self.model.traffic(size) } else { least };
        self.best.cost = bound;
        self.extend(Radices::NONE, length, 0, 0);
        if self.best.cost < least {
            self.found.cheapest = Some(self.best);
        }
        if self.best.cost < bound && self.has_rivals {
            self.steps += self.best.radices.count * STEPS_PER_ESTIMATE;
            self.found.estimate(self.request, &self.best, self.has_pairs);
        }
    }

    /// Tries every way to go on from `radices`, which cost `so_far` and leave the factor `rest`. The order of the
    /// middle passes makes no difference, so theirs only fall, from index `largest` on.
    const fn extend(&mut self, radices: Radices, rest: usize, largest: usize, so_far: usize) {
        let model = self.model;
        let first = radices.count == 0;
        let exchanges_left = (rest > MAX_ELEMENTS) as usize + (rest > MAX_ELEMENTS * MAX_ELEMENTS) as usize;
        let least = model.size * (LEAST_PER_BIT * log2(rest) + EXCHANGE * exchanges_left);
        if radices.count >= self.passes || self.total(so_far + least) >= self.best.cost {
            return;
        }
        if self.steps > MAX_STEPS && self.best.cost < usize::MAX {
            return;
        }
        self.steps += self.radix_count * STEPS_PER_RADIX;
        const_for!(index in 0..self.radix_count => {
            let radix = self.radices[index].radix;
            let last = radix == rest;
            if rest.is_multiple_of(radix)
                && (index >= largest || last)
                && let Some(work) = model.pass(&self.radices[index], !first, first || last)
            {
                self.steps += STEPS_PER_PASS;
                let unnatural = !model.is_natural(radix);
                let enters = first && unnatural && !matches!(self.algorithm, Algorithm::Rader);
                let exits = last
                    && unnatural
                    && matches!(self.algorithm, Algorithm::CooleyTukey)
                    && !self.request.inverse_follows;
                let exchanges = EXCHANGE * (enters as usize + (exits || !last) as usize);
                let cost = so_far + work + model.size * (exchanges + if first || last { 0 } else { MIDDLE_PASS });
                let longer = if enters { radices.then(1) } else { radices }.then(radix);
                if !last {
                    self.extend(longer, rest / radix, if first { 0 } else { index }, cost);
                } else if self.total(cost) < self.best.cost {
                    let radices = if exits { longer.then(1) } else { longer };
                    let plain = Choice::cooley_tukey(model.threads, radices);
                    self.best = Choice { algorithm: self.algorithm, cost: self.total(cost), ..plain };
                }
            }
        });
    }

    /// The cost of the whole transform, from that of one factorisation.
    const fn total(&self, factorisation: usize) -> usize {
        self.fixed
            + self.model.fetched(factorisation * if matches!(self.algorithm, Algorithm::CooleyTukey) { 1 } else { 2 })
    }
}

/// Whether the compiler can transform a filter of `length` within [`MAX_FILTER_WORK`].
const fn has_cheap_filter(length: usize) -> bool {
    let mut doubled_work = 0;
    let mut rest = length;
    while rest > 1 {
        let prime = least_factor(rest);
        doubled_work += length * if prime == 2 { 1 } else { 2 * (prime - 1) };
        rest /= prime;
    }
    is_power_of_two(length) || doubled_work <= 2 * MAX_FILTER_WORK
}
