//! Transforms of whole arrays, whose sizes are run-time values.
//!
//! ```
//! use fftdx::{Complex, Forward};
//! use fftdx_host::plan::{Problem, R2c};
//! use fftdx_host::{Device, validate};
//!
//! let device = Device::emulator();
//! let plan = Problem::<R2c<f32>>::new([30, 50]).batch(2).plan(&device)?;
//! let images = device.upload(&validate::random_real::<f32>(2 * 30 * 50, 1))?;
//! let mut spectra = device.allocate::<Complex<f32>>(2 * 30 * 26)?;
//! plan.execute::<Forward>((&images, &mut spectra))?;
//! # Ok::<(), fftdx_host::Error>(())
//! ```
//!
//! Their kernels come with this crate, so they need no build script and no device toolchain.

mod description;
mod geometry;
mod kind;
mod operands;
mod planner;
mod problem;
mod raw;

pub use description::{Layout, Placement};
pub use kind::{C2c, C2r, Kind, R2c, Runs};
pub use operands::{Memory, Operands};
pub use planner::Footprint;
pub use problem::Problem;

/// For fftdx's C library only. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use super::description::{Description, Domain};
    pub use super::planner::Blueprint;
    pub use super::raw::{Call, RawPlan};
}

use crate::{Buffer, Error};
use fftdx::Direction;
use raw::{Call, RawPlan};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};
use std::{fmt, ptr};

/// A [`Problem`] with its kernels loaded and its tables filled. `'m` is the borrow of the caller's memory, if it has any.
///
/// Running it allocates nothing and only launches kernels. Any thread may run it. `Display` lists its launches.
pub struct Plan<'m, K> {
    raw: RawPlan,
    workspace: u64,
    /// Held while a call uses the workspace.
    turn: Mutex<()>,
    _owned: Vec<Buffer<u8>>,
    _borrowed: PhantomData<(&'m mut [u8], K)>,
}

impl<K: Kind> Plan<'_, K> {
    /// The memory that it uses.
    pub fn footprint(&self) -> Footprint {
        self.raw.blueprint().footprint()
    }

    /// Transforms `(&input, &mut output)`, or `&mut data` in place, and waits for the result.
    ///
    /// `D` is `Forward` or `Inverse`, with any norm. An input stays as it was. Nothing runs unless all is in order.
    pub fn execute<D: Direction>(&self, operands: impl Operands<K>) -> Result<(), Error>
    where
        K: Runs<D>,
    {
        // SAFETY: null is the default stream.
        unsafe { self.finish::<D>(ptr::null_mut(), operands) }
    }

    /// As [`execute`](Self::execute), after the work that `stream` already has.
    #[cfg(feature = "cuda")]
    pub fn execute_on<D: Direction>(
        &self,
        stream: &cust::stream::Stream,
        operands: impl Operands<K>,
    ) -> Result<(), Error>
    where
        K: Runs<D>,
    {
        // SAFETY: the stream lives while it is borrowed.
        unsafe { self.finish::<D>(stream.as_inner().cast(), operands) }
    }

    /// As [`execute`](Self::execute), but only queues the kernels on `stream`, a `CUstream` such as `cust`'s
    /// `Stream::as_inner()`. They may be captured in a CUDA graph. The emulator ignores `stream` and runs them at once.
    ///
    /// # Safety
    /// `stream` is null or a live stream of the device's primary context. The plan and the buffers count as borrowed
    /// until the kernels have ended. If the plan has a workspace, none of its other runs may overlap this one: keep them
    /// on one stream, or make a plan for each.
    pub unsafe fn enqueue<D: Direction>(&self, stream: *mut c_void, mut operands: impl Operands<K>) -> Result<(), Error>
    where
        K: Runs<D>,
    {
        let call = self.prepare::<D>(stream, &mut operands)?;
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the buffers were checked, and the caller answers for the rest.
        unsafe { self.raw.enqueue(&call) }
    }

    /// # Safety
    /// `stream` is null or live.
    unsafe fn finish<D: Direction>(&self, stream: *mut c_void, mut operands: impl Operands<K>) -> Result<(), Error> {
        let call = self.prepare::<D>(stream, &mut operands)?;
        let shares_memory = self.footprint().workspace_bytes > 0;
        let _turn = shares_memory.then(|| self.turn.lock().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: the buffers were checked, and they and the workspace stay ours until all that was queued has ended.
        unsafe { self.raw.enqueue(&call).and(self.raw.wait(stream)) }
    }

    fn prepare<D: Direction>(&self, stream: *mut c_void, operands: &mut impl Operands<K>) -> Result<Call, Error> {
        let (input, output) = operands.locate()?;
        let needed = self.raw.blueprint().extents(input.is_none())?;
        let space = self.raw.space();
        let (input, output) = match input {
            Some(input) => (input.check("input", space, needed[0])?, output.check("output", space, needed[1])?),
            None => output.check("buffer", space, needed[0].max(needed[1])).map(|address| (address, address))?,
        };
        Ok(Call { stream, input, output, workspace: self.workspace, inverse: D::IS_INVERSE, scaling: D::SCALING })
    }
}

impl<K> fmt::Display for Plan<'_, K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.blueprint().fmt(formatter)
    }
}

impl<K> fmt::Debug for Plan<'_, K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Plan of {self}")
    }
}
