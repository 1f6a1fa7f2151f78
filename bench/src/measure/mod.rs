//! Runs every contestant on the same data.

mod cufft;
mod harness;
pub mod search;

use crate::case::{AS_A_TYPE, Case, Cases, Compiled, Format, LISTING, Work, read_csv};
use crate::header;
use crate::results::{Row, Who};
use anyhow::{Context, Result, ensure};
use fftdx::{Float, bf16, f16};
use fftdx_host::cust::function::Function;
use fftdx_host::cust::module::Module;
use fftdx_host::cust::{self, sys};
use harness::{Effort, Harness};
use std::path::Path;

/// How often the headers and the Rust kernels take turns, so that a drift of the clocks favours neither.
const TURNS: usize = 3;

/// The ways in which `cufftdx/kernels.cu` declares a workload again, where that may help it.
const AIDS: [&str; 4] = ["unaliased", "bounded", "prefetched", "coalesced"];

/// Who is timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Alone,
    WithPeers,
    /// Our headers, and our kernels in their configuration.
    Headers,
}

/// Times every case, and writes the rows to `csv`. A contestant with a wrong result gets no row, and fails the run at
/// its end.
pub fn all(cases: &Cases, csv: &Path, field: Field) -> Result<()> {
    let _context = cust::quick_init()?;
    eprintln!("timing on {}", cust::device::Device::get_device(0)?.name()?);
    let mut rows = csv::Writer::from_path(csv)?;
    let mut failures = 0;
    let mut record = |outcome: Result<Row>| {
        match outcome {
            Ok(row) => rows.serialize(row)?,
            Err(error) => {
                eprintln!("{error:#}");
                failures += 1;
            }
        }
        Ok(rows.flush()?)
    };
    for alike in cases.list()?.chunk_by(|a, b| a.format == b.format) {
        match alike[0].format {
            Format::F16 => measure::<f16>(alike, field, &mut record),
            Format::Bf16 => measure::<bf16>(alike, field, &mut record),
            Format::F32 | Format::F32Real | Format::F32Dct => measure::<f32>(alike, field, &mut record),
            Format::F64 | Format::F64Real => measure::<f64>(alike, field, &mut record),
        }?;
    }
    ensure!(failures == 0, "{failures} measurements failed");
    Ok(())
}

fn measure<T: Float>(cases: &[Case], field: Field, record: &mut dyn FnMut(Result<Row>) -> Result<()>) -> Result<()> {
    let mut harness = Harness::<T>::new(cases[0].format, Effort::PUBLISHED)?;
    for case in cases {
        eprintln!("{} {}", case.format.name(), case.size);
        harness.prepare(case.size)?;
        record(harness.time_copy())?;
        if field == Field::Headers {
            for (who, folder) in [(Who::Fftdx, &case.plain), (Who::Header, &case.header)].repeat(TURNS) {
                time_listed(&harness, who, folder, &header::WORKS, record)?;
            }
            continue;
        }
        if field == Field::WithPeers && case.format.has_cufftdx(case.size) {
            time_listed(&harness, Who::Cufftdx, &case.cufftdx, &Work::ALL, record)?;
        }
        time_listed(&harness, Who::Fftdx, &case.ours, &Work::ALL, record)?;
        if field == Field::WithPeers {
            let ours = Module::from_file(case.ours.join("kernels.cubin"))?;
            cufft::time(&harness, &ours.get_function("multiplication")?)?.into_iter().try_for_each(&mut *record)?;
        }
    }
    Ok(())
}

/// Times those of `works` that each configuration in `folder` has.
fn time_listed<T: Float>(
    harness: &Harness<T>,
    who: Who,
    folder: &Path,
    works: &[Work],
    record: &mut dyn FnMut(Result<Row>) -> Result<()>,
) -> Result<()> {
    for alike in read_csv::<Compiled>(&folder.join(LISTING))?.chunk_by(|a, b| a.file == b.file) {
        let module = Module::from_file(folder.join(&alike[0].file)).context("loading what was compiled")?;
        for compiled in alike {
            for work in compiled.works(harness.problem.format, harness.problem.size).filter(|work| works.contains(work))
            {
                record(time_kernel(harness, who, &module, compiled, work))?;
                for aid in AIDS.into_iter().filter(|_| who == Who::Cufftdx) {
                    let (configuration, suffix) = (format!("{}/{aid}", compiled.configuration), format!("_{aid}"));
                    if module.get_function(format!("{}{suffix}", work.name())).is_ok() {
                        let aided = Compiled { configuration, suffix, ..compiled.clone() };
                        record(time_kernel(harness, who, &module, &aided, work))?;
                    }
                }
            }
        }
    }
    Ok(())
}

// `cust`'s declaration has no attribute newer than CUDA 11.4.
unsafe extern "C" {
    fn cuFuncSetAttribute(function: *mut std::ffi::c_void, attribute: u32, value: u32) -> u32;
}

fn time_kernel<T: Float>(
    harness: &Harness<T>,
    who: Who,
    module: &Module,
    compiled: &Compiled,
    work: Work,
) -> Result<Row> {
    let &Compiled { threads_per_fft: threads, ffts_per_block: ffts, shared_bytes, .. } = compiled;
    let function = module.get_function(format!("{}{}", work.name(), compiled.suffix))?;
    let cluster = compiled.cluster_blocks.unwrap_or(1);
    // SAFETY: the function is loaded, and these attributes are its shared memory and its leave for large clusters.
    unsafe {
        ensure!(cuFuncSetAttribute(function.to_raw().cast(), 8, shared_bytes) == 0, "too much shared memory");
        ensure!(cluster <= 8 || cuFuncSetAttribute(function.to_raw().cast(), 14, 1) == 0, "too large a cluster");
    }

    let format = harness.problem.format;
    let size = harness.problem.size;
    let batch = harness.batch(work, ffts as usize);
    let as_a_type = compiled.configuration.ends_with(AS_A_TYPE);
    let [input, output, operand] = [harness.input(work), harness.output(), harness.operand(work, as_a_type)];
    let repeats = harness.problem.repeats.into();
    let slots = ffts / format.signals_per_fft() as u32;
    let bins = format.bins(size);
    let samples = if work == Work::Padded { size / 2 } else { size };
    let elements = |spectral: bool| (batch * if spectral { bins } else { samples }) as u64;
    let (parameters, block) = match who {
        Who::Fftdx => {
            let (input_len, output_len) = (elements(work == Work::Inverse), elements(work == Work::Once));
            let block = if threads == 1 { [slots, 1] } else { [threads, slots] };
            (vec![input, input_len, output, output_len, operand, bins as u64, repeats], block)
        }
        _ => (vec![input, output, operand, repeats], [threads, slots]),
    };
    harness.time(who, &compiled.configuration, work, batch, || {
        // SAFETY: these are the workloads' parameters, and the buffers hold the batch.
        unsafe { launch(&function, batch as u32 / ffts * cluster, block, shared_bytes, &parameters) }
    })
}

/// Queues `function` on the default stream.
///
/// # Safety
/// `parameters` are the function's, each widened to 64 bits, and it stays within the buffers among them.
unsafe fn launch(function: &Function, blocks: u32, [x, y]: [u32; 2], shared: u32, parameters: &[u64]) -> Result<()> {
    let mut pointers: Vec<_> = parameters.iter().map(|value| std::ptr::from_ref(value).cast_mut().cast()).collect();
    let (stream, extra) = (std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: the caller promises that these are the function's parameters. The driver copies them before it returns.
    succeed(unsafe {
        sys::cuLaunchKernel(function.to_raw(), blocks, 1, 1, x, y, 1, shared, stream, pointers.as_mut_ptr(), extra)
    })
}

#[track_caller]
fn succeed(status: sys::CUresult) -> Result<()> {
    ensure!(status as u32 == 0, "the driver returned {} at {}", status as u32, std::panic::Location::caller());
    Ok(())
}
