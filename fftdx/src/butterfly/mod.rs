//! Butterflies: straight-line DFTs of a thread's registers, which FFTW calls codelets. A `const fn` derives each as a
//! list of steps, and the steps are unrolled with every index known.

mod arithmetic;
pub mod merged;
pub mod plain;
mod prime;

pub use arithmetic::{Outputs, Slots, Values, add_product, swapped_if};
