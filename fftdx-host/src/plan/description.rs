//! A transform as the user states it, not yet checked.

/// Where the elements of a batch lie in a buffer, as in `cufftPlanMany`. All is counted in that side's elements.
///
/// Element `(z, y, x)` of array `b` is number `b·distance + ((z·embed[1] + y)·embed[2] + x)·stride`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub(super) stride: usize,
    pub(super) distance: usize,
    pub(super) embed: Option<[usize; 3]>,
}

impl Layout {
    /// Elements are `stride` apart along the last axis, and arrays `distance` apart. The axes have their own lengths.
    pub const fn new(stride: usize, distance: usize) -> Self {
        Self { stride, distance, embed: None }
    }

    /// Each array is a corner of one with these lengths, slowest first. The first has no effect.
    #[must_use]
    pub fn embedded_in<const RANK: usize>(self, lengths: [usize; RANK]) -> Self {
        Self { embed: Some(three_axes(lengths)), ..self }
    }
}

pub fn three_axes<const RANK: usize>(lengths: [usize; RANK]) -> [usize; 3] {
    const { assert!(1 <= RANK && RANK <= 3, "a plan has 1 to 3 axes: give it that many lengths, and the rest as its batch") };
    std::array::from_fn(|axis| (axis + RANK).checked_sub(3).map_or(1, |own| lengths[own]))
}

/// How a plan will be run. Long transforms need a workspace in place, and often none out of place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Placement {
    /// In both ways.
    #[default]
    Either,
    /// Only on one buffer.
    InPlace,
    /// Only from one buffer to another.
    OutOfPlace,
}

/// A [`Kind`](super::Kind) without its precision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are the kinds of the same names")]
pub enum Domain {
    C2c,
    R2c,
    C2r,
}

/// A [`Problem`](super::Problem) without its type.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "they are the settings of the same names")]
pub struct Description {
    pub domain: Domain,
    /// The size of a real number.
    pub real_bytes: u64,
    /// Slowest first, after ones for any missing axes.
    pub lengths: [usize; 3],
    pub batch: usize,
    pub input: Option<Layout>,
    pub output: Option<Layout>,
    pub placement: Placement,
}
