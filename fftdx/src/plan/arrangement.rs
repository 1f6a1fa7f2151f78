//! What the digits of a chain's index mean, and so where points wait between passes and which thread takes which.

use super::layout::{Layout, Place};
use super::{Crossing, Digits, Grid, Radices};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    /// One axis in one block.
    Line,
    /// Several axes.
    Grid(Grid),
    /// One axis over several blocks.
    Cluster(Crossing),
}

/// How one pass finds its points.
pub struct Placing {
    /// Those of a butterfly's number, which give the place of its first point.
    pub digits: Digits,
    /// From one point of a butterfly to the next.
    pub step: Place,
    /// The length of the sub-transforms that earlier passes finished along its axis.
    pub done: usize,
    /// So many neighbouring butterflies differ only in digits that twiddles do not depend on.
    pub inner: usize,
}

impl Arrangement {
    pub const fn placing(&self, radices: &Radices, pass: usize) -> Placing {
        match self {
            Self::Line => {
                Placing { digits: radices.digits(pass), step: radices.step(pass), done: radices.before(pass), inner: 1 }
            }
            Self::Grid(grid) => grid.placing(radices, pass),
            Self::Cluster(crossing) => crossing.placing(radices, pass),
        }
    }

    /// Fixes the strides, within `budget` bytes if it can.
    pub const fn lay_out(
        &mut self,
        radices: &Radices,
        threads: usize,
        value_bytes: usize,
        split: bool,
        budget: usize,
    ) -> Layout {
        let place_bytes = if split { value_bytes / 2 } else { value_bytes };
        match self {
            Self::Line => Layout::new(radices, threads, place_bytes, split, budget),
            Self::Grid(grid) => {
                let bytes = place_bytes * grid.pad(radices, threads, place_bytes, budget);
                Layout { split, place_bytes, row_pitch: 0, swizzle: 0, pairing: None, bytes }
            }
            Self::Cluster(crossing) => crossing.layout(place_bytes),
        }
    }

    /// The exchange between blocks, if it follows `pass`.
    pub const fn crossing_after(&self, pass: usize) -> Option<Crossing> {
        match *self {
            Self::Cluster(crossing) if crossing.column_passes == pass + 1 => Some(crossing),
            _ => None,
        }
    }

    pub const fn crossing(&self) -> Option<Crossing> {
        if let Self::Cluster(crossing) = *self { Some(crossing) } else { None }
    }
}
