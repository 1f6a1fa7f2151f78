//! Random data on the GPU, and the time of work on it.

use crate::{median, on_the_gpu};
use anyhow::Result;
use fftdx::{Element, Float, f16};
use fftdx_host::cust::stream::{Stream, StreamFlags};
use fftdx_host::plan::untyped::{Plan, Run, Scalar};
use fftdx_host::{Buffer, Device, validate};

const RUNS: usize = 11;
/// Work on fewer bytes is timed in a chain of runs, since one would only show the time of a launch.
const CHAINED_BELOW_BYTES: usize = 16 << 20;
const CHAIN: usize = 20;
/// Results are compared in this many places, over up to this many numbers each.
const WINDOWS: usize = 5;
const WINDOW_LEN: usize = 1 << 16;
/// The data repeats after this many numbers, which is prime.
const PERIOD: usize = 1_000_033;

/// A GPU with a stream.
pub struct Resident {
    /// The GPU.
    pub device: Device,
    /// It takes turns with the default stream, on which cuFFT's plans run.
    pub stream: Stream,
}

impl Resident {
    /// The first GPU.
    pub fn new() -> Result<Self> {
        Ok(Self { device: Device::gpu(0)?, stream: Stream::new(StreamFlags::DEFAULT, None)? })
    }

    /// Its `CUstream`.
    pub fn raw_stream(&self) -> *mut std::ffi::c_void {
        self.stream.as_inner().cast()
    }

    /// So many bytes of random numbers.
    pub fn random(&self, scalar: Scalar, bytes: usize) -> Result<Buffer<u8>> {
        let numbers = validate::random_real::<f64>(PERIOD.min(bytes), bytes as u64).into_iter();
        let period: Vec<u8> = match scalar {
            Scalar::F16 => numbers.flat_map(|number| f16::from_f64(number).to_ne_bytes()).collect(),
            Scalar::I16 => numbers.flat_map(|number| ((number * 3e4) as i16).to_ne_bytes()).collect(),
            Scalar::F32 => numbers.flat_map(|number| (number as f32).to_ne_bytes()).collect(),
            _ => numbers.flat_map(f64::to_ne_bytes).collect(),
        };
        let (mut buffer, mut filled) = (self.device.allocate(bytes)?, period.len().min(bytes));
        buffer.write(0, &period[..filled])?;
        while filled < bytes {
            self.copy(buffer.address() + filled as u64, buffer.address(), filled.min(bytes - filled))?;
            filled *= 2;
        }
        Ok(buffer)
    }

    /// Queues a copy between two live buffers.
    pub fn copy(&self, to: u64, from: u64, bytes: usize) -> Result<()> {
        // SAFETY: the driver checks both addresses.
        let status = unsafe { fftdx_host::cust::sys::cuMemcpyDtoDAsync_v2(to, from, bytes, self.stream.as_inner()) };
        anyhow::ensure!(status as u32 == 0, "a copy failed with {status:?}");
        Ok(())
    }

    /// Queues `run`.
    ///
    /// # Safety
    /// Its buffers live until the stream has been waited for.
    pub unsafe fn queue(&self, plan: &Plan, run: Run) -> Result<()> {
        // SAFETY: the stream is live, and the caller answers for the buffers.
        Ok(unsafe { plan.enqueue(self.raw_stream(), run) }?)
    }

    /// The median microseconds of what `queue` queues, on so many `bytes`. `restore` comes before each, untimed.
    pub fn microseconds(
        &self,
        bytes: usize,
        restore: impl Fn() -> Result<()>,
        mut queue: impl FnMut() -> Result<()>,
    ) -> Result<f64> {
        let chain = if bytes < CHAINED_BELOW_BYTES { CHAIN } else { 1 };
        let seconds = median(RUNS, || {
            restore().and_then(|()| on_the_gpu(&self.stream, || (0..chain).try_for_each(|_| queue())))
        })?;
        Ok((seconds / chain as f64 * 1e8).round() / 100.0)
    }

    /// Some numbers from the start of `buffer` to its end, but for those whose index is not `wanted`.
    pub fn windows(&self, buffer: &Buffer<u8>, scalar: Scalar, wanted: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
        self.stream.synchronize()?;
        match scalar {
            Scalar::F16 => self.windows_of::<f16>(buffer, wanted),
            Scalar::F32 => self.windows_of::<f32>(buffer, wanted),
            _ => self.windows_of::<f64>(buffer, wanted),
        }
    }

    fn windows_of<T: Float + Element>(&self, bytes: &Buffer<u8>, wanted: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
        // SAFETY: it is only read, while `bytes` is borrowed.
        let buffer = unsafe { Buffer::<T>::from_raw(&self.device, bytes.address(), bytes.len() / size_of::<T>()) };
        let (mut window, mut numbers) = (vec![T::default(); WINDOW_LEN.min(buffer.len())], Vec::new());
        for index in 0..WINDOWS {
            let start = (buffer.len() - window.len()) * index / (WINDOWS - 1);
            buffer.read(start, &mut window)?;
            numbers.extend(
                window.iter().zip(start..).filter(|(_, at)| wanted(*at)).map(|(number, _)| Into::<f64>::into(*number)),
            );
        }
        Ok(numbers)
    }
}

/// The relative L2 difference between two results in `scalar`, to two digits, if it is that of rounding.
pub fn difference(ours: &[f64], theirs: &[f64], scalar: Scalar) -> Result<f64> {
    let tolerance = match scalar {
        Scalar::F16 => 5e-3,
        Scalar::F32 => 3e-6,
        _ => 1e-14,
    };
    Ok(format!("{:.1e}", validate::check(ours, &validate::widen(theirs), tolerance)?).parse()?)
}
