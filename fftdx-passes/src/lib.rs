//! The kernels behind the plans of `fftdx-host`. Nothing here is for other crates: it may change in any release.
//!
//! A *pass* is one launch. It reads many *lines* of points, transforms each, and writes them. Every kernel computes the
//! forward transform; an inverse conjugates what it reads and what it writes.

#![no_std]
#![expect(missing_docs, reason = "only fftdx-host uses this crate")]

#[cfg(not(target_os = "cuda"))]
pub mod catalog;
mod conversion;
pub mod job;
pub mod kernels;
mod memory;
mod pass;
mod roots;
mod tile;
pub mod tiling;

pub use pass::{Launched, Pass, Role};
pub use roots::Real;
