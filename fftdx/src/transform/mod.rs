//! The public transform types.
//!
//! `checked` is what the private code knows of one. `coalesced`, `context`, `memory`, `storage`, `strided` and `transfer` are
//! written against that, and `operation` offers them to users.

mod checked;
mod coalesced;
mod columns;
mod configuration;
mod context;
mod convolution;
mod direction;
mod execution;
mod fft;
mod invertible;
pub mod layout;
mod memory;
pub mod norm;
mod operation;
mod overlap_add;
mod padded;
mod real;
mod resident;
mod storage;
mod strided;
mod transfer;
mod trigonometric;
mod with_rows;

pub use columns::Columns;
pub use convolution::{Causal, Circular, Convolution, Convolve, Gain, Linear, Mode, RealConvolution};
pub use convolution::{Convolution2, RealConvolution2};
pub use direction::{Direction, Forward, Inverse};
pub use execution::{Block, ByParts, ByValues, Cluster, Exchange, Execution, Repeated, Thread};
pub use fft::{Fft, Fft2, Fft3};
pub use invertible::{InShared, Transform};
pub use operation::{Operation, Registers};
pub use overlap_add::OverlapAdd;
pub use padded::{ALL, Padded};
pub use real::{RealFft, RealFft2};
pub use storage::Storage;
pub use trigonometric::{Dct, Dct2, Dst, Dst2};
pub use with_rows::WithRows;
