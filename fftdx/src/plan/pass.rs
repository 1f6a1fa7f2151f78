//! One pass of a Cooley-Tukey FFT, as the constants that the pass loop reads.

use super::digits::Digits;
use super::four_step::Transpose;
use super::place::Place;
use super::shared_layout::SharedLayout;
use crate::machine::Integer;

/// One pass: a butterfly along one digit of the index, for every value of the other digits. Thread `t` computes
/// butterflies `t + round * threads`, as far as there are any, and keeps point `j` of each in register `j * rounds +
/// round`.
///
/// Three fields are tunings, which move a load or a barrier and change no result:
/// [`keeps_twiddles`](Self::keeps_twiddles), [`loads_early`](Self::loads_early) and
/// [`hoists_inverse_barrier`](Self::hoists_inverse_barrier).
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub radix: usize,
    /// The length of the sub-transforms that earlier passes finished along this axis: FFTPACK's `l1`.
    pub sub_length: usize,
    /// The neighbouring butterflies that share their twiddles.
    /// Butterfly `number` has set `number / twiddle_stride % sub_length`.
    pub twiddle_stride: usize,
    /// The butterflies of all threads together.
    pub butterflies: usize,
    pub threads: usize,
    /// The butterflies that the busiest thread computes, or zero past the end of the factorisation.
    pub rounds: usize,
    /// Whether it reads its points from shared memory.
    pub receives: bool,
    /// Whether it writes its results to shared memory, at the places that it read.
    pub sends: bool,
    /// The transpose that takes its results to other blocks instead, if there is one.
    pub transpose: Option<Transpose>,
    pub twiddling: Twiddling,
    /// A tuning: the twiddles of all rounds are loaded before the first barrier, so that a kernel which repeats the
    /// transform can keep them in registers.
    pub keeps_twiddles: bool,
    /// A tuning: the first round's twiddles are loaded before the barrier, while the points' registers are free. That
    /// pays only in a cluster, whose barrier empties the L1 cache.
    pub loads_early: bool,
    /// A tuning: in a convolution, the forward FFT's last pass waits as soon as it has read its points. The inverse
    /// then starts with no barrier.
    pub hoists_inverse_barrier: bool,
    /// The registers that may hold anything but zeros. The first pass of a padded transform leaves out the others.
    pub nonzero_registers: usize,
    /// The pass's share of a norm that is applied early, for each value of [`Scaling`](super::scaling::Scaling).
    pub early_factors: [f64; 3],
    pub layout: SharedLayout,
    /// The step through shared memory from one point of a butterfly to the next.
    pub step: Place,
    pub partner: Partner,
    /// The digits of a butterfly's number, which give the place of its first point.
    pub digits: Digits,
    /// Whether a thread's and a round's digits add without carries, so that the round's part is a constant.
    pub carry_free: bool,
}

/// Where a thread has the point that shares a place with one of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Partner {
    None,
    /// The partner is this many points away in the same butterfly.
    Point(usize),
    /// Each even round and the odd one after it hold each other's partners.
    Round,
}

/// How a pass applies its twiddles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twiddling {
    None,
    /// Point `j` is multiplied by `w^j` before a plain butterfly. Only the powers below `span` and its multiples are
    /// loaded, and each other is a product of two.
    Before {
        span: usize,
    },
    /// The twiddles are merged into the butterfly. Only `stored` of them are loaded, and the rest computed from those.
    Merged {
        stored: usize,
        form: ButterflyForm,
    },
}

/// How a plain butterfly transforms an odd prime.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrimeForm {
    /// By direct sums. Half precision has no range to spare for anything else.
    Direct,
    /// By correlations that are split into shorter ones.
    Split,
    /// `Split`, but from 41 on by a convolution in place. In `f64`, those splits' temporaries would spill.
    LongInPlace,
}

/// How the radix-2 levels of a merged butterfly compute `a ± w·b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ButterflyForm {
    /// Eight instructions, so that the difference does not inherit the sum's rounding.
    Separate,
    /// Six instructions: the difference is `2a - sum`. This alone suits twiddles that are derived.
    Reflected,
    /// Six instructions that read fewer registers, from a cosine and a tangent. Values on the way may be `sub_length`
    /// times as large.
    Tangent,
    /// `Tangent`, with the second level as in `Reflected`. Only that level's roots span a quarter turn, so no tangent
    /// is then above 1.
    BoundedTangent,
    /// `Tangent`, with the first two levels as one radix-4 level, which saves a twelfth of their instructions.
    /// `sub_length` is no multiple of 3.
    Quad,
    /// `Quad`, with the next two levels as one too.
    TwoQuads,
    /// The first two levels as in `Quad`, and the rest as in `Reflected`.
    QuadThenReflected,
}

impl ButterflyForm {
    /// The levels that are taken two at a time.
    pub const fn paired_levels(self) -> usize {
        match self {
            Self::Quad | Self::QuadThenReflected => 2,
            Self::TwoQuads => 4,
            _ => 0,
        }
    }

    /// The twiddles that the paired levels add: one for each sub-transform at the first level of a pair.
    pub(super) const fn more_twiddles(self) -> usize {
        ((1 << self.paired_levels()) - 1) / 3
    }
}

impl Pass {
    /// The register of a butterfly's `point` in `round`.
    #[inline(always)]
    pub const fn register(&self, point: usize, round: usize) -> usize {
        point * self.rounds + round
    }

    /// The natural index of thread 0's point in `register`, in a first or last pass.
    #[inline(always)]
    pub const fn first_index(&self, register: usize) -> usize {
        register % self.rounds * self.threads + register / self.rounds * self.butterflies
    }

    /// The registers that hold the points of all rounds.
    pub const fn registers(&self) -> usize {
        self.radix * self.rounds
    }

    /// The twiddles of one butterfly.
    pub const fn twiddles(&self) -> usize {
        match self.twiddling {
            Twiddling::None => 0,
            Twiddling::Before { .. } => self.radix - 1,
            Twiddling::Merged { form, .. } => self.radix / 2 + form.more_twiddles(),
        }
    }

    /// The rounds after which a thread's twiddles repeat.
    pub const fn twiddle_sets(&self) -> usize {
        let mut sets = 1;
        while sets < self.rounds && !(sets * self.threads).is_multiple_of(self.twiddle_stride * self.sub_length) {
            sets += 1;
        }
        sets
    }

    /// The register of a point's partner, if the point is the first of the two.
    #[inline(always)]
    pub const fn second_of(&self, point: usize, round: usize) -> Option<usize> {
        match self.partner {
            Partner::Point(distance) if point & distance == 0 => Some(self.register(point + distance, round)),
            Partner::Round if round.is_multiple_of(2) => Some(self.register(point, round + 1)),
            _ => None,
        }
    }

    /// Which of the `sub_length` sets of twiddles a butterfly has.
    #[inline(always)]
    pub fn twiddle_set<I: Integer<u32>>(&self, number: I) -> I {
        number / self.twiddle_stride as u32 % self.sub_length as u32
    }

    /// Whether `thread` has a butterfly in `round`. The first test is a constant, and spares most rounds the second.
    #[inline(always)]
    pub fn employs<I: Integer<u32>>(&self, thread: I, round: usize) -> I::Mask {
        I::Mask::from((round + 1) * self.threads <= self.butterflies)
            | self.butterfly(thread, round).is_below(self.butterflies as u32)
    }

    /// The number of the butterfly that `thread` computes in `round`.
    #[inline(always)]
    fn butterfly<I: Integer<u32>>(&self, thread: I, round: usize) -> I {
        thread + (round * self.threads) as u32
    }

    /// A butterfly's number in two parts whose digits add: one that depends on the thread, and a constant.
    #[inline(always)]
    pub fn butterfly_parts<I: Integer<u32>>(&self, thread: I, round: usize) -> (I, u32) {
        if self.carry_free { (thread, self.butterfly(0, round)) } else { (self.butterfly(thread, round), 0) }
    }
}
