//! cuFFT, loaded at run time. Its convolution is three kernels.

use super::harness::Harness;
use super::launch;
use crate::case::{Format, Work};
use crate::results::{Row, Who};
use anyhow::{Result, ensure};
use fftdx::Float;
use fftdx_host::cust::function::Function;
use libloading::Library;
use std::sync::OnceLock;

/// The block size of the kernel `multiplication`.
const THREADS: u32 = 256;

/// It may overwrite the harness's spectra, so it is timed last.
pub fn time<T: Float>(harness: &Harness<T>, multiplication: &Function) -> Result<Vec<Result<Row>>> {
    let (format, size, batch) = (harness.problem.format, harness.problem.size, harness.batch(Work::Once, 1));
    // Values of `cudaDataType`.
    let [samples, bins] = match format {
        Format::F16 => [6, 6],
        Format::F32 => [4, 4],
        Format::F64 => [5, 5],
        Format::F32Real => [0, 4],
        Format::F64Real => [1, 5],
    };
    let (there, back) =
        (Plan::new(size, batch, [samples, bins, bins])?, Plan::new(size, batch, [bins, samples, bins])?);
    let (input, spectra, output) = (harness.input(Work::Once), harness.input(Work::Inverse), harness.output());
    let (between, bins) = (if format.is_real() { spectra } else { output }, format.bins(size) as u64);
    // SAFETY: each buffer holds the plans' batch, and `multiplication` gets its two buffers with their lengths.
    unsafe {
        let convolve = || {
            there.execute(input, between, -1)?;
            let parameters = [between, batch as u64 * bins, harness.operand(Work::Conv, false), bins];
            launch(multiplication, (parameters[1] as u32).div_ceil(THREADS), [THREADS, 1], 0, &parameters)?;
            back.execute(between, output, 1)
        };
        Ok(vec![
            harness.time(Who::Cufft, "", Work::Once, batch, 1, || there.execute(input, output, -1)),
            harness.time(Who::Cufft, "", Work::Inverse, batch, 1, || back.execute(spectra, output, 1)),
            harness.time(Who::Cufft, "", Work::Conv, batch, 1, convolve),
        ])
    }
}

/// The functions of cufft.h and cufftXt.h, with device pointers and null ones as integers.
struct Api {
    create: extern "C" fn(&mut i32) -> i32,
    make: extern "C" fn(i32, i32, &mut i64, u64, i64, i64, i32, u64, i64, i64, i32, i64, &mut usize, i32) -> i32,
    execute: unsafe extern "C" fn(i32, u64, u64, i32) -> i32,
    destroy: extern "C" fn(i32) -> i32,
}

struct Plan {
    api: Api,
    handle: i32,
}

impl Plan {
    fn new(size: usize, batch: usize, [from, to, computed]: [i32; 3]) -> Result<Self> {
        static LIBRARY: OnceLock<Result<Library, libloading::Error>> = OnceLock::new();
        // SAFETY: loading cuFFT has no precondition, it stays loaded, and these are its signatures.
        let api = unsafe {
            let library = LIBRARY.get_or_init(|| Library::new("libcufft.so.12")).as_ref()?;
            Api {
                create: *library.get("cufftCreate")?,
                make: *library.get("cufftXtMakePlanMany")?,
                execute: *library.get("cufftXtExec")?,
                destroy: *library.get("cufftDestroy")?,
            }
        };
        let mut handle = 0;
        succeed((api.create)(&mut handle))?;
        succeed((api.make)(handle, 1, &mut (size as i64), 0, 1, 0, from, 0, 1, 0, to, batch as i64, &mut 0, computed))?;
        Ok(Self { api, handle })
    }

    /// # Safety
    /// Both buffers hold the plan's batch.
    unsafe fn execute(&self, from: u64, to: u64, sign: i32) -> Result<()> {
        // SAFETY: the caller's contract.
        succeed(unsafe { (self.api.execute)(self.handle, from, to, sign) })
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        (self.api.destroy)(self.handle);
    }
}

fn succeed(status: i32) -> Result<()> {
    ensure!(status == 0, "cuFFT returned {status}");
    Ok(())
}
