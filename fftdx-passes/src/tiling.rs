//! How a block with run-time radices works through its *tile*: some neighbours in the lines' first digit.

pub const MAX_STAGES: usize = 5;
/// A stage's table has a row for each of these powers below its radix. Any other is the product of two.
pub const TWIDDLE_POWERS: [usize; 10] = [1, 2, 3, 4, 8, 12, 16, 20, 24, 28];

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Tiling {
    pub lines: u32,
    /// The tiles that cover the first digit.
    pub tiles: u32,
    /// From one line to the next in shared memory.
    pub pitch: u32,
    /// So many [`Inner`] stages start the job's table.
    pub inner_stages: u32,
    /// Either the first stage fills the tile, or a conversion does. The other is left at its default.
    pub first: Outer,
    pub loading: Transfer<1>,
    /// The same for the way out.
    pub last: Outer,
    pub storing: Transfer<{ MAX_STAGES - 1 }>,
    /// A prefetch of a tile's source asks for so many cache lines, so far apart.
    pub pieces: u32,
    pub piece_stride: u64,
}

/// A conversion between a tile and global memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Transfer<const TERMS: usize> {
    /// Those of one line.
    pub items: u32,
    pub by_items: Divisor,
    pub points: Placement<TERMS>,
}

/// A stage with one side in global memory. Butterfly `b` has the points `b`, `b + butterflies`, … there.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Outer {
    pub radix: u32,
    /// Those of one line.
    pub butterflies: u32,
    /// Neighbouring threads take neighbouring lines, and not neighbouring butterflies.
    pub across: u32,
    /// By the count of what they take.
    pub by_neighbours: Divisor,
    /// The first stage has no need of it: there it is the butterfly's number.
    pub first_point: Placement<{ MAX_STAGES - 2 }>,
    /// From one point of a butterfly to the next in shared memory.
    pub step: u32,
    /// Where the last stage's twiddles start in the table, with a column for each butterfly.
    pub twiddles: u32,
}

impl Outer {
    /// The line and the butterfly that are number `number` of a tile of `lines`.
    #[inline(always)]
    pub fn share(&self, number: u32, lines: u32) -> (u32, u32) {
        let quotient = self.by_neighbours.divide(number);
        match self.across {
            0 => (quotient, number - quotient * self.butterflies),
            _ => (number - quotient * lines, quotient),
        }
    }
}

/// A stage within shared memory. Its butterflies are numbered through the tile.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Inner {
    pub radix: u32,
    /// Those of one line.
    pub butterflies: u32,
    /// The first term's quotient counts the runs of butterflies that share twiddles, and the second's the lines.
    pub first_point: Placement<3>,
    pub step: u32,
    /// Where its twiddles start in the table, with a column for each of a line's runs.
    pub twiddles: u32,
    pub runs: u32,
}

impl Inner {
    /// As the table holds it.
    pub fn to_words(self) -> InnerWords {
        // SAFETY: both are twelve `u32`.
        unsafe { core::mem::transmute(self) }
    }

    #[inline(always)]
    pub fn from_words(words: InnerWords) -> Self {
        // SAFETY: as above.
        unsafe { core::mem::transmute(words) }
    }
}

pub type InnerWords = [[u32; 4]; 3];

/// Divides numbers below its `LIMIT` by another. The default gives zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Divisor(u32);

impl Divisor {
    pub const LIMIT: u32 = 1 << 15;

    /// It holds a factor, above five bits of shift.
    pub const fn new(divisor: u32) -> Self {
        let shift = Self::LIMIT.ilog2() + divisor.next_power_of_two().ilog2();
        Self((1u32 << shift).div_ceil(divisor) << 5 | shift)
    }

    /// Not the high half of a 64-bit product, which `ptxas` 13.0 gets wrong when it unrolls a loop.
    #[inline(always)]
    pub const fn divide(self, number: u32) -> u32 {
        (number * (self.0 >> 5)).wrapping_shr(self.0)
    }
}

/// From a number to a place in shared memory: a sum of multiples of the number and of its quotients.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Placement<const TERMS: usize> {
    pub stride: u32,
    pub terms: [Term; TERMS],
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Term {
    pub divisor: Divisor,
    /// It wraps, so it may be negative.
    pub factor: u32,
}

impl<const TERMS: usize> Default for Placement<TERMS> {
    fn default() -> Self {
        Self { stride: 1, terms: [Term::default(); TERMS] }
    }
}

impl<const TERMS: usize> Placement<TERMS> {
    #[inline(always)]
    pub fn of(&self, number: u32) -> u32 {
        let add = |sum: u32, term: &Term| sum.wrapping_add(term.divisor.divide(number).wrapping_mul(term.factor));
        self.terms.iter().fold(number.wrapping_mul(self.stride), add)
    }
}

#[test]
fn a_divisor_is_exact_at_every_multiple() {
    for divisor in 1..Divisor::LIMIT {
        for multiple in (divisor..Divisor::LIMIT).step_by(divisor as usize) {
            let quotients = [multiple - 1, multiple].map(|number| Divisor::new(divisor).divide(number));
            assert_eq!(quotients, [multiple / divisor - 1, multiple / divisor]);
        }
    }
}
