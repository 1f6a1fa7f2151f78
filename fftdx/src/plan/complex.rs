//! The plan of a complex FFT, which is the core of every transform.

use super::block_cyclic::BlockCyclic;
use super::choice::{Algorithm, Choice};
use super::decomposition::Decomposition;
use super::factorisation::Factorisation;
use super::limits::{MAX_ARBITRARY_SIZE, MAX_AXES, MAX_ELEMENTS, MAX_LONG_FACTOR};
use super::pass::Pass;
use super::pass::PrimeForm;
use super::radices::Radices;
use super::refusal::Refusal;
use super::request::{AUTO, Request};
use super::separable::Separable;
use super::shared_layout::spacing;
use super::striped::Striped;
use super::{axes, cluster, defaults, search, tunings};
use crate::architecture::{MAX_BLOCK_THREADS, REGISTER_FILE_BYTES, WARP_THREADS};
use crate::constant::{const_for, is_power_of_two, max, min};
use crate::factors::greatest_factor;

/// The index of the factorisation that every plan runs first.
pub const FORWARD: usize = 0;
/// The index of the factorisation that runs a convolution's inverse FFT.
pub const INVERSE: usize = 1;

/// A complex FFT's algorithm, passes, shared memory and launch shape. It serves both directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub size: usize,
    /// The bytes of one complex value.
    pub value_bytes: usize,
    /// Whether each pass takes its share of a norm.
    pub scales_early: bool,
    pub elements_per_thread: usize,
    pub threads_per_fft: usize,
    pub ffts_per_block: usize,
    pub algorithm: Algorithm,
    /// The [`FORWARD`] factorisation and the `INVERSE` one. The inverse has the radices in reverse, so it starts from
    /// the registers that the forward one ends in. In a Cooley-Tukey plan it has no passes, unless the forward one
    /// leaves a convolution's spectrum out of order.
    pub factorisations: [Factorisation; 2],
    /// The array of a real transform of two axes. Its columns and rows have [plans of their own](Self::line), so this
    /// one has no pass that computes, and `size` is only the complex values that the samples amount to.
    pub separable: Option<Separable>,
    /// The shared memory that one FFT needs.
    pub exchange_bytes: usize,
    /// What the address of that memory is a multiple of.
    pub alignment: usize,
    /// The cost model's figure, or zero where it was not asked.
    pub cost: usize,
}

impl Plan {
    /// A plan that stands in for a refused one.
    pub const PLACEHOLDER: Self = match Self::thread(Request::thread::<f32>(2)) {
        Ok(plan) => plan,
        Err(_) => unreachable!(),
    };

    /// The plan of a thread FFT: one butterfly an axis.
    pub(super) const fn thread(request: Request) -> Result<Self, Refusal> {
        if request.size > MAX_ELEMENTS {
            return Err(Refusal::LongSine);
        }
        let choice = match request.has_axes() {
            true => axes::on_one_thread(request.axes),
            false => Choice::cooley_tukey(1, Radices::NONE.then(request.size)),
        };
        Ok(Self::new(&request, &choice, defaults::BLOCK_THREADS, false, 0))
    }

    /// The plan of an FFT that `blocks` blocks share.
    pub(super) const fn cluster(request: Request, blocks: usize) -> Result<Self, Refusal> {
        match cluster::choose(&request, blocks) {
            Ok(choice) => Ok(Self::new(&request, &choice, 1, false, 0)),
            Err(refusal) => Err(refusal),
        }
    }

    /// The plan of a block FFT. Unless one thread does it all, each FFT gets at least `staging_bytes` of shared memory.
    pub(super) const fn block(request: Request, staging_bytes: usize) -> Result<Self, Refusal> {
        let Request { size, value_bytes, elements_per_thread: elements, sm, .. } = request;
        let limit = REGISTER_FILE_BYTES / value_bytes;
        let axes = request.axes;
        if size > limit {
            return Err(Refusal::BlockSize { size, limit });
        }
        const_for!(axis in 0..MAX_AXES => if request.has_axes() && greatest_factor(axes[axis]) > MAX_LONG_FACTOR {
            return Err(Refusal::Axis { length: axes[axis] });
        });
        if size > MAX_ARBITRARY_SIZE && greatest_factor(size) > MAX_LONG_FACTOR {
            return Err(Refusal::LargeFactor { size });
        }
        let (least, most) = (max(min(2, size), size.div_ceil(MAX_BLOCK_THREADS)), min(size, MAX_ELEMENTS));
        if elements != AUTO && (elements < least || elements > most) {
            return Err(Refusal::Elements { size, elements, least, most });
        }

        let by_rule = is_power_of_two(size) && size > 1 && (elements == AUTO || is_power_of_two(elements));
        let choice = match (request.has_axes(), by_rule) {
            (true, _) => axes::cheapest(&request),
            (_, true) => Some(defaults::power_of_two(&request)),
            _ => {
                let found = search::best(&request, staging_bytes > 0);
                if let Some((choice, ffts_per_block)) = found.fastest
                    && let Ok(plan) = Self::chosen(Request { ffts_per_block, ..request }, choice, staging_bytes)
                {
                    return Ok(plan);
                }
                found.cheapest
            }
        };
        match choice {
            Some(choice) => Self::chosen(request, choice, staging_bytes),
            None => Err(Refusal::NoPlan { size, elements, sm }),
        }
    }

    /// The plan of a block FFT that makes this `choice`.
    pub(super) const fn chosen(request: Request, choice: Choice, staging_bytes: usize) -> Result<Self, Refusal> {
        let Request { size, value_bytes, max_shared_bytes: available, sm, .. } = request;
        let (threads, limit) = (choice.threads, REGISTER_FILE_BYTES / value_bytes);
        let held = choice.radices.product(0);
        let ffts = match request.ffts_per_block {
            AUTO => defaults::ffts_per_block(threads),
            chosen => chosen,
        };
        if ffts > MAX_BLOCK_THREADS / threads {
            return Err(Refusal::Threads { threads, ffts });
        }
        if ffts > limit / held {
            return Err(Refusal::Registers { size, ffts, most: limit / held });
        }

        let mut plan = Self::new(&request, &choice, ffts, request.planar, staging_bytes);
        // Rader's permutations move whole values.
        if plan.exchange_bytes * ffts > available && !matches!(choice.algorithm, Algorithm::Rader) {
            plan = Self::new(&request, &choice, ffts, true, staging_bytes);
        }
        if plan.exchange_bytes * ffts > available {
            return Err(Refusal::SharedMemory { size, ffts, each: plan.exchange_bytes, available, sm });
        }
        Ok(plan)
    }

    /// The plan of a real transform of two axes, from its `array` on one thread.
    pub(super) const fn separable(request: Request, mut array: Separable) -> Result<Self, Refusal> {
        let Request { size, value_bytes, max_shared_bytes: available, sm, .. } = request;
        let (mut ffts, mut each) = (defaults::BLOCK_THREADS, 0);
        if !request.one_thread {
            array = match array.in_a_block(&request) {
                Ok(array) => array,
                Err(refusal) => return Err(refusal),
            };
            let (threads, most) = (array.threads, 2 * REGISTER_FILE_BYTES / value_bytes / size);
            each = array.staging_bytes(value_bytes);
            ffts = match request.ffts_per_block {
                AUTO => max(1, min(defaults::arrays_per_block(threads), available / each)),
                chosen => chosen,
            };
            if ffts > MAX_BLOCK_THREADS / threads {
                return Err(Refusal::Threads { threads, ffts });
            }
            if ffts > most {
                return Err(Refusal::Registers { size, ffts, most });
            }
            if each * ffts > available {
                return Err(Refusal::SharedMemory { size, ffts, each, available, sm });
            }
        }
        Ok(Self {
            size: size.div_ceil(2),
            elements_per_thread: array.elements(),
            threads_per_fft: array.threads,
            ffts_per_block: ffts,
            separable: Some(array),
            exchange_bytes: each,
            alignment: value_bytes,
            ..Self::one_butterfly(request, 1)
        })
    }

    /// The plan of one line along `axis` of a [`separable`](Self::separable) transform.
    pub const fn line(&self, axis: usize) -> Self {
        let Self { value_bytes, scales_early, .. } = *self;
        let is_half = self.factorisations[FORWARD].is_half;
        let size = if let Some(array) = self.separable { array.cores[axis] } else { Self::PLACEHOLDER.size };
        Self::one_butterfly(Request { value_bytes, is_half, scales_early, ..Request::thread::<f32>(size) }, size)
    }

    /// The plan of `size` points on one thread, in the precision of `request`.
    const fn one_butterfly(request: Request, size: usize) -> Self {
        let choice = Choice::cooley_tukey(1, Radices::NONE.then(size));
        Self::new(&Request { size, one_thread: true, ..request }, &choice, defaults::BLOCK_THREADS, false, 0)
    }

    /// Lays out the shared memory of `choice`, for `ffts` FFTs a block.
    const fn new(request: &Request, choice: &Choice, ffts: usize, planar: bool, staging_bytes: usize) -> Self {
        let Request { size, value_bytes, scales_early, .. } = *request;
        let Choice { algorithm, threads, radices, mut decomposition, cost } = *choice;
        let budget = defaults::layout_bytes(request, radices.product(0) * value_bytes, threads, ffts) / ffts;
        let layout = decomposition.lay_out(&radices, threads, value_bytes, planar, budget);
        let mut forward = Factorisation {
            size: radices.product(0),
            threads,
            value_bytes,
            is_half: request.is_half,
            prime_form: match value_bytes {
                _ if request.is_half => PrimeForm::Direct,
                16 if threads > 1 || !request.has_real_points => PrimeForm::LongInPlace,
                _ => PrimeForm::Split,
            },
            radices,
            decomposition,
            layout,
            keeps_twiddles: false,
            hoists_inverse_barrier: false,
            nonzero_registers: MAX_ELEMENTS,
        };
        let mut inverse = Factorisation { radices: Radices::NONE, decomposition: Decomposition::OneAxis, ..forward };
        let last = radices.of_pass[radices.count - 1];
        if matches!(algorithm, Algorithm::CooleyTukey) && (last == 1 || size.is_multiple_of(threads * last)) {
            // A real convolution needs the registers for its pairs.
            forward.keeps_twiddles = !(request.inverse_follows && staging_bytes > 0)
                && tunings::keeps_twiddles(&forward, ffts, staging_bytes == 0 && !request.inverse_follows);
            forward.hoists_inverse_barrier =
                request.inverse_follows && staging_bytes == 0 && tunings::hoists_inverse_barrier(&forward);
        } else {
            inverse.radices = radices.reversed();
            inverse.layout = decomposition.lay_out(&inverse.radices, threads, value_bytes, planar, budget);
        }

        if matches!(algorithm, Algorithm::Bluestein) {
            forward.nonzero_registers = size.div_ceil(threads);
        }

        let mut exchange_bytes =
            if radices.count > 1 && !request.one_thread { max(layout.bytes, inverse.layout.bytes) } else { 0 };
        if matches!(algorithm, Algorithm::Rader) {
            exchange_bytes = max(exchange_bytes, size * value_bytes);
        }
        if exchange_bytes > 0 || !matches!(algorithm, Algorithm::CooleyTukey) {
            exchange_bytes = max(exchange_bytes, staging_bytes);
        }
        let spaced = spacing(exchange_bytes, threads, layout.place_bytes);
        if exchange_bytes > 0 && spaced <= budget {
            exchange_bytes = spaced;
        }
        let alignment =
            max(if staging_bytes > 0 { value_bytes } else { 0 }, max(layout.place_bytes, inverse.layout.place_bytes));
        Self {
            size,
            value_bytes,
            scales_early,
            elements_per_thread: size.div_ceil(threads),
            threads_per_fft: threads,
            ffts_per_block: ffts,
            algorithm,
            factorisations: [forward, inverse],
            separable: None,
            exchange_bytes: exchange_bytes.next_multiple_of(alignment),
            alignment,
            cost,
        }
    }

    /// How the threads hold the points, before and after.
    pub const fn striped(&self) -> Striped {
        Striped { points: self.size, threads: self.threads_per_fft }
    }

    /// Which block has which of the FFT's threads.
    pub const fn distribution(&self) -> BlockCyclic {
        if let Some(transpose) = self.factorisations[FORWARD].decomposition.transpose() {
            transpose.distribution
        } else {
            BlockCyclic::WHOLE
        }
    }

    /// Whether the inverse factorisation is the inverse of the whole transform, and not a part of Rader's or
    /// Bluestein's algorithm.
    pub const fn has_own_inverse(&self) -> bool {
        matches!(self.algorithm, Algorithm::CooleyTukey) && self.factorisations[INVERSE].radices.count > 0
    }

    /// The pass whose registers hold the spectrum. A pass of radix 1 stands for natural order.
    pub const fn spectrum_order(&self) -> Pass {
        let factorisation = &self.factorisations[FORWARD];
        if self.has_own_inverse() {
            factorisation.pass(factorisation.radices.count - 1)
        } else {
            Factorisation {
                size: self.size,
                radices: Radices::NONE.then(1),
                decomposition: Decomposition::OneAxis,
                ..*factorisation
            }
            .pass(0)
        }
    }

    /// Whether no FFT straddles two warps, so that a warp barrier is enough.
    pub const fn within_a_warp(&self) -> bool {
        WARP_THREADS.is_multiple_of(self.threads_per_fft)
    }

    /// How many FFTs ahead of its own a load asks the L2 cache for, if it does.
    pub const fn prefetch_distance(&self) -> Option<usize> {
        let bytes = self.size * self.value_bytes;
        let worthwhile =
            defaults::PREFETCH_FROM_BYTES <= bytes && bytes / self.distribution().blocks < REGISTER_FILE_BYTES;
        if worthwhile { Some(defaults::PREFETCH_AHEAD_BYTES / bytes) } else { None }
    }

    /// The registers that a thread should be held to, so that enough blocks fit an SM.
    pub const fn registers_per_thread(&self) -> usize {
        if let Some(array) = self.separable {
            return defaults::separable_registers(array.live() * self.value_bytes / 2 / size_of::<u32>());
        }
        let factorisation = &self.factorisations[FORWARD];
        let live = max(self.factorisations[FORWARD].live_registers(), self.held_registers());
        let extra = if matches!(self.algorithm, Algorithm::CooleyTukey) { 0 } else { defaults::CONVOLUTION_REGISTERS };
        let keeping = if factorisation.keeps_twiddles { tunings::registers_keeping_twiddles(factorisation) } else { 0 };
        max(max(defaults::LEAST_REGISTERS, keeping), 2 * live + extra)
    }

    /// The 32-bit registers that a thread's points take.
    pub const fn held_registers(&self) -> usize {
        self.elements_per_thread * self.value_bytes / size_of::<u32>()
    }
}
