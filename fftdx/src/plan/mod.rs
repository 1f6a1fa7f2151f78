//! The planner: `const fn`s that decide everything about a transform.
//!
//! A [`Request`] is what a type asks for. From it a rule or a search makes a `Choice` of algorithm, threads and
//! radices. A [`Plan`] adds that complex FFT's shared-memory layout and launch shape, and a [`Descriptor`] adds the
//! pre- and post-processing of the transform that users see.

mod axes;
mod block_cyclic;
mod choice;
mod cluster;
mod complex;
mod cost;
mod decomposition;
mod defaults;
mod descriptor;
mod digits;
mod display;
mod estimate;
mod factorisation;
mod finalists;
mod fitted;
mod four_step;
mod limits;
mod pass;
mod place;
mod radices;
mod refusal;
mod request;
mod row_column;
mod scaling;
mod search;
mod separable;
mod shared_layout;
mod striped;
#[cfg(test)]
mod tests;
mod tuned;
mod tunings;

pub use block_cyclic::BlockCyclic;
pub use choice::{Algorithm, Choice};
pub use complex::{FORWARD, INVERSE, Plan};
#[cfg(test)]
pub use cost::SPLIT_PRIMES;
pub use defaults::{COALESCED_BYTES, COLUMN_BLOCKS, COLUMN_REGISTERS, LEAST_REGISTERS, coalesces};
pub use descriptor::{Bins, Descriptor, Kind, Side};
pub use estimate::{Profile, Weights};
pub use factorisation::Factorisation;
pub use finalists::{CONVOLUTION_POWER, blocks_to_try, score, suits_plain};
pub use limits::{MAX_AXES, MAX_ELEMENTS, MAX_PASSES, MAX_REGISTERS};
pub use pass::{ButterflyForm, Partner, Pass, PrimeForm, Twiddling};
pub use place::Place;
pub use radices::Radices;
pub use refusal::Refusal;
pub use request::{AUTO, Request};
pub use scaling::Scaling;
pub use search::cheapest_on;
pub use separable::{COLUMN, ROW, Separable};
pub use shared_layout::{interleaved_spacing, spacing};
pub use striped::Striped;
pub(crate) use striped::each_point;
pub use tuned::{TUNED, Tuned};
