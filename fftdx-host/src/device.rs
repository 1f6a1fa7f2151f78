//! Where kernels run.

use crate::gpu::Gpu;
use crate::{Buffer, Error, Launcher, Ptx};
use fftdx::{Architecture, Element, Kernel, Sm90};
use std::fmt;

/// A GPU, or the emulator. `Display` says which. Clones are the same device.
#[derive(Clone, Debug)]
pub struct Device(pub(crate) Backend);

#[derive(Clone, Debug)]
pub enum Backend {
    Gpu(Gpu),
    Emulator { sm: u32, max_shared_bytes: usize },
}

impl Device {
    /// The GPU with this number, through its primary context, which `cust` and the CUDA runtime use too.
    pub fn gpu(ordinal: u32) -> Result<Self, Error> {
        Ok(Self(Backend::Gpu(Gpu::open(ordinal)?)))
    }

    /// The emulator, with an H100's shared memory.
    ///
    /// It runs a kernel's Rust source on the calling thread, and fails the launch with a [`Fault`](crate::Fault) where
    /// a GPU would hang or give results that vary.
    pub fn emulator() -> Self {
        Self::emulator_of::<Sm90>()
    }

    /// The emulator, with the shared memory of architecture `A`, and clusters if that has them.
    pub fn emulator_of<A: Architecture>() -> Self {
        Self(Backend::Emulator { sm: A::SM as u32, max_shared_bytes: A::MAX_SHARED_BYTES })
    }

    /// The first GPU, or the emulator if there is none. It prints which, and why, on standard error.
    pub fn detect() -> Result<Self, Error> {
        let (device, reason) = match Self::gpu(0) {
            Ok(gpu) => (gpu, String::new()),
            Err(reason @ (Error::CudaDisabled | Error::NoGpu { .. })) => (Self::emulator(), format!(" ({reason})")),
            Err(error) => return Err(error),
        };
        eprintln!("fftdx: running on {device}{reason}");
        Ok(device)
    }

    /// Whether this is the emulator.
    pub fn is_emulator(&self) -> bool {
        matches!(self.0, Backend::Emulator { .. })
    }

    /// The most shared memory that a block can have.
    pub fn max_shared_bytes(&self) -> usize {
        match &self.0 {
            Backend::Gpu(gpu) => gpu.max_shared_bytes(),
            Backend::Emulator { max_shared_bytes, .. } => *max_shared_bytes,
        }
    }

    /// A buffer that holds a copy of `values`.
    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        let mut buffer = self.allocate(values.len())?;
        buffer.write(0, values)?;
        Ok(buffer)
    }

    /// A buffer of `len` elements with every bit set. Floats are then NaN, so one that a kernel fails to write shows.
    pub fn allocate<T: Element>(&self, len: usize) -> Result<Buffer<T>, Error> {
        Buffer::poisoned(self, len)
    }

    /// Makes kernel `K` ready to launch. A GPU compiles its part of `ptx`; the emulator does not read `ptx`.
    pub fn load<K: Kernel>(&self, ptx: Ptx) -> Result<Launcher<K>, Error> {
        Launcher::new(self, ptx)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Backend::Gpu(gpu) => write!(formatter, "the GPU {}", gpu.name()),
            Backend::Emulator { .. } => write!(formatter, "the CPU emulator"),
        }
    }
}
