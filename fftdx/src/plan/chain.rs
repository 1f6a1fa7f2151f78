//! A smooth length as passes.
//!
//! The length is a product of radices, so an index is a string of digits. Each pass transforms along one digit, from
//! the most significant input digit down, and leaves an output digit in its place. A pass of radix 1 only moves points:
//! first or last in a chain, it lets threads hold them in natural order where no other radix would.

use super::layout::{Layout, Place};
use super::{MAX_ELEMENTS, MAX_PASSES, cost, defaults, early_factor};
use crate::constant::{const_for, is_power_of_two, log2, max};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chain {
    pub size: usize,
    pub threads: usize,
    pub value_bytes: usize,
    pub radices: Radices,
    pub layout: Layout,
    /// Whether twiddles may stay in registers from one transform to the next.
    pub keeps_twiddles: bool,
    /// The registers after these hold zeros in every thread when it starts.
    pub nonzero_registers: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radices {
    pub count: usize,
    /// Ones past `count`.
    pub of_pass: [usize; MAX_PASSES],
}

/// One pass of a chain. Thread `t` computes butterflies `t + round * threads`, as far as there are any, and keeps point
/// `j` of each in register `j * rounds + round`.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub radix: usize,
    /// The length of the sub-transforms that earlier passes finished.
    pub done: usize,
    pub butterflies: usize,
    pub threads: usize,
    /// Zero past the end of the chain.
    pub rounds: usize,
    pub receives: bool,
    pub sends: bool,
    pub twiddling: Twiddling,
    pub keeps_twiddles: bool,
    pub nonzero_registers: usize,
    /// Its share of each `scaling` of a norm, where that is applied early.
    pub early_factors: [f64; 3],
    pub layout: Layout,
    /// From one point of a butterfly to the next.
    pub step: Place,
    /// Those of a butterfly's number, which give the place of its first point.
    pub digits: Digits,
    /// Whether a thread's and a round's digits add without carries, so that the round's part is a constant.
    pub carry_free: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twiddling {
    None,
    /// Each point but the first is multiplied before a plain butterfly.
    Before,
    /// Into the butterfly. Only `stored` of its twiddles are loaded, and the rest computed from them.
    Merged {
        stored: usize,
        form: Form,
    },
}

/// How a merged twiddle makes `a ± w·b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Six instructions: the difference is `2a - sum`.
    Reflected,
    /// Eight, so that the difference does not inherit the sum's rounding.
    Separate,
    /// Six that read fewer registers, from a cosine and a tangent. Values on the way may be `done` times as large.
    Tangent,
}

#[derive(Clone, Copy, Debug)]
pub struct Digits {
    pub count: usize,
    /// Least significant first.
    pub all: [Digit; MAX_PASSES + 1],
}

/// One digit of a butterfly's number: `number / divisor % radix` times `step` adds to its place.
#[derive(Clone, Copy, Debug)]
pub struct Digit {
    divisor: u32,
    /// `None` for the most significant.
    radix: Option<u32>,
    step: Place,
}

impl Digit {
    #[inline(always)]
    pub const fn place(&self, number: u32) -> Place {
        let above = number / self.divisor;
        self.step.times(if let Some(radix) = self.radix { above % radix } else { above })
    }
}

impl Digits {
    pub const fn place(&self, number: u32) -> Place {
        let mut place = Place::ORIGIN;
        const_for!(digit in 0..self.count => place = place.plus(self.all[digit].place(number)));
        place
    }

    const fn push(&mut self, radix: usize, step: Place) {
        if radix == 1 {
            return;
        }
        let mut divisor = 1;
        if self.count > 0 {
            let below = self.all[self.count - 1];
            divisor = below.divisor * below.radix.unwrap();
        }
        self.all[self.count] = Digit { divisor, radix: Some(radix as u32), step };
        self.count += 1;
    }
}

impl Radices {
    pub const NONE: Self = Self { count: 0, of_pass: [1; _] };

    pub const fn then(mut self, radix: usize) -> Self {
        self.of_pass[self.count] = radix;
        self.count += 1;
        self
    }

    pub const fn reversed(self) -> Self {
        let mut reversed = Self::NONE;
        const_for!(pass in 0..self.count => reversed = reversed.then(self.of_pass[self.count - 1 - pass]));
        reversed
    }

    /// The product of the radices from pass `first` on.
    pub const fn product(&self, first: usize) -> usize {
        let mut product = 1;
        const_for!(pass in first..self.count => product *= self.of_pass[pass]);
        product
    }

    /// The pass whose digit picks a row of the layout.
    pub const fn row_pass(&self) -> usize {
        (self.of_pass[0] == 1) as usize
    }

    const fn step(&self, pass: usize) -> Place {
        if pass == self.row_pass() { Place::ROW } else { Place::COLUMN.times(self.product(pass + 1) as u32) }
    }

    /// The output digit of each earlier pass, then the input digits that remain. This order keeps the first and the
    /// last pass in natural order.
    pub const fn digits(&self, pass: usize) -> Digits {
        let mut digits = Digits { count: 0, all: [Digit { divisor: 1, radix: None, step: Place::ORIGIN }; _] };
        const_for!(earlier in 0..pass => digits.push(self.of_pass[earlier], self.step(earlier)));
        if pass < self.row_pass() {
            digits.push(self.product(pass + 2), Place::COLUMN);
            digits.push(self.of_pass[pass + 1], Place::ROW);
        } else {
            digits.push(self.product(pass + 1), Place::COLUMN);
        }
        if digits.count > 0 {
            digits.all[digits.count - 1].radix = None;
        }
        digits
    }
}

impl Chain {
    pub const fn pass(&self, index: usize) -> Pass {
        let Self { size, threads, value_bytes, radices, layout, keeps_twiddles, nonzero_registers } = *self;
        let (radix, exists) = (radices.of_pass[index], index < radices.count);
        let (done, butterflies) = (radices.product(0) / radices.product(index), size / radix);
        let twiddling = if done == 1 || radix == 1 {
            Twiddling::None
        } else if is_power_of_two(radix) {
            let derived = done * radix / 2 * value_bytes >= defaults::DERIVE_TWIDDLES_FROM_BYTES;
            let stored = if derived { log2(radix) } else { radix / 2 };
            Twiddling::Merged { stored, form: defaults::form(size, value_bytes, derived) }
        } else {
            Twiddling::Before
        };

        let digits = radices.digits(if exists { index } else { 0 });
        let mut carry_free = nests(done, threads);
        const_for!(digit in 0..digits.count => carry_free &= nests(digits.all[digit].divisor as usize, threads));
        let mut early_factors = [1.0; _];
        const_for!(scaling in 1..3 => {
            early_factors[scaling as usize] = early_factor(scaling, done * radix) / early_factor(scaling, done);
        });
        Pass {
            radix,
            done,
            butterflies,
            threads,
            rounds: if exists { butterflies.div_ceil(threads) } else { 0 },
            receives: index > 0,
            sends: index + 1 < radices.count,
            twiddling,
            keeps_twiddles,
            nonzero_registers: if index == 0 { nonzero_registers } else { MAX_ELEMENTS },
            early_factors,
            layout,
            step: radices.step(index),
            digits,
            carry_free,
        }
    }

    /// The registers that the fullest pass takes for its points and temporaries.
    pub const fn live_registers(&self) -> usize {
        let mut live = 0;
        const_for!(pass in 0..self.radices.count => {
            let (radix, at_an_end) = (self.radices.of_pass[pass], pass == 0 || pass + 1 == self.radices.count);
            let rounds = if at_an_end { (self.size / radix).div_ceil(self.threads) } else { 1 };
            live = max(live, radix * rounds + cost::temporaries(radix) / 2);
        });
        live * self.value_bytes / size_of::<u32>()
    }

    /// The registers that all of a thread's twiddles would take.
    pub const fn twiddle_registers(&self) -> usize {
        let mut twiddles = 0;
        const_for!(index in 0..self.radices.count => {
            let pass = self.pass(index);
            twiddles += pass.twiddle_sets() * pass.twiddles();
        });
        twiddles * self.value_bytes / size_of::<u32>()
    }
}

const fn nests(a: usize, b: usize) -> bool {
    a.is_multiple_of(b) || b.is_multiple_of(a)
}

impl Pass {
    #[inline(always)]
    pub const fn register(&self, point: usize, round: usize) -> usize {
        point * self.rounds + round
    }

    /// The natural index of thread 0's point in `register`, in a first or last pass.
    pub const fn first_index(&self, register: usize) -> usize {
        register % self.rounds * self.threads + register / self.rounds * self.butterflies
    }

    pub const fn registers(&self) -> usize {
        self.radix * self.rounds
    }

    /// Those of one butterfly.
    pub const fn twiddles(&self) -> usize {
        match self.twiddling {
            Twiddling::None => 0,
            Twiddling::Before => self.radix - 1,
            Twiddling::Merged { .. } => self.radix / 2,
        }
    }

    /// A thread's twiddles repeat after this many rounds.
    pub const fn twiddle_sets(&self) -> usize {
        let mut sets = 1;
        while sets < self.rounds && !(sets * self.threads).is_multiple_of(self.done) {
            sets += 1;
        }
        sets
    }

    /// Whether `thread` has a butterfly in `round`. The first test is a constant, and spares most rounds the second.
    #[inline(always)]
    pub const fn employs(&self, thread: u32, round: usize) -> bool {
        (round + 1) * self.threads <= self.butterflies || self.butterfly(thread, round) < self.butterflies as u32
    }

    #[inline(always)]
    pub const fn butterfly(&self, thread: u32, round: usize) -> u32 {
        thread + (round * self.threads) as u32
    }

    /// A butterfly's number in two parts whose digits add: one that depends on the thread, and a constant.
    #[inline(always)]
    pub const fn butterfly_parts(&self, thread: u32, round: usize) -> [u32; 2] {
        if self.carry_free { [thread, self.butterfly(0, round)] } else { [self.butterfly(thread, round), 0] }
    }
}
