//! Times a search's kernels on one thread, while all others compile them.

use super::harness::{Effort, Harness};
use super::{cuFuncSetAttribute, launch};
use crate::case::{Format, Work};
use crate::generated::{Workloads, assembled};
use crate::results::Who;
use crate::timed::Timed;
use crate::{candidates, draw, search};
use anyhow::{Result, ensure};
use fftdx::Float;
use fftdx::internal::planner::Plan;
use fftdx_host::cust::device::{Device, DeviceAttribute};
use fftdx_host::cust::{self, module::Module};
use rayon::prelude::*;
use std::path::Path;
use std::sync::mpsc;

struct Kernels {
    plan: Plan,
    cubin: Vec<u8>,
    tables: [Vec<u8>; 2],
}

fn compiled(format: Format, size: usize, plan: Plan) -> Result<Kernels> {
    let new = if format.scalar() == "f64" { Workloads::new::<f64> } else { Workloads::new::<f32> };
    let max_shared_bytes = candidates::request(format, size, 90).max_shared_bytes;
    let Workloads { ptx, tables } = new(candidates::kind(format), size, plan, max_shared_bytes);
    Ok(Kernels { plan, cubin: assembled(&ptx)?, tables })
}

/// Writes a row to `csv` for each plan of each case. One with a wrong result gets none, and fails the run at its end.
pub fn all(cases: &[(Format, usize)], csv: &Path) -> Result<()> {
    let _context = cust::quick_init()?;
    let [single, double, single_real, double_real] = draw::FORMATS;
    let mut singles = [Harness::<f32>::new(single, Effort::QUICK)?, Harness::new(single_real, Effort::QUICK)?];
    let mut doubles = [Harness::<f64>::new(double, Effort::QUICK)?, Harness::new(double_real, Effort::QUICK)?];
    let (mut rows, mut failures) = (csv::Writer::from_path(csv)?, 0);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            cases.iter().par_bridge().try_for_each(|&(format, size)| {
                let plans = search::plans(format, size).into_par_iter();
                sender.send((format, size, plans.map(|plan| compiled(format, size, plan)).collect::<Vec<_>>())).ok()
            })
        });
        for (format, size, all) in receiver {
            let timed = match (format.scalar(), usize::from(format.is_real())) {
                ("f64", real) => time_each(&mut doubles[real], size, all)?,
                (_, real) => time_each(&mut singles[real], size, all)?,
            };
            for row in timed {
                match row {
                    Ok(row) => rows.serialize(row)?,
                    Err(error) => {
                        eprintln!("{} {size}: {error:#}", format.name());
                        failures += 1;
                    }
                }
            }
            rows.flush()?;
        }
        ensure!(failures == 0, "{failures} measurements failed");
        Ok(())
    })
}

fn time_each<T: Float>(harness: &mut Harness<T>, size: usize, all: Vec<Result<Kernels>>) -> Result<Vec<Result<Timed>>> {
    harness.prepare(size)?;
    Ok(all.into_iter().map(|kernels| time(harness, &kernels?)).collect())
}

fn time<T: Float>(harness: &Harness<T>, Kernels { plan, cubin, tables }: &Kernels) -> Result<Timed> {
    let module = Module::from_cubin(cubin, &[])?;
    let tables = [harness.device.upload(&tables[0])?, harness.device.upload(&tables[1])?];
    let (ffts, shared) = (plan.ffts_per_block, plan.exchange_bytes * plan.ffts_per_block);
    let block = [plan.threads_per_fft as u32, ffts as u32];
    let processors = Device::get_device(0)?.get_attribute(DeviceAttribute::MultiprocessorCount)? as usize;
    let time = |work: Work| {
        let function = module.get_function(work.name())?;
        // SAFETY: the function is loaded, and this attribute is its shared memory.
        let status = unsafe { cuFuncSetAttribute(function.to_raw().cast(), 8, shared as u32) };
        ensure!(status == 0, "too much shared memory");
        // In whole waves, since there are few.
        let resident = function.max_active_blocks_per_multiprocessor((block[0], block[1]).into(), shared)? as usize;
        let batch = harness.batch(work, (ffts * resident * processors).max(1));
        let [input, output, operand] = [harness.input(work), harness.output(), harness.operand(work, false)];
        let parameters =
            [input, output, operand, harness.problem.repeats.into(), tables[0].address(), tables[1].address()];
        let row = harness.time(Who::Fftdx, &candidates::name(plan), work, batch, || {
            // SAFETY: these are the kernels' parameters, and the buffers hold the batch.
            unsafe { launch(&function, (batch / ffts) as u32, block, shared as u32, &parameters) }
        })?;
        Ok((row.ns_per_1024_points * 1e3).round() as f32 / 1e3)
    };
    Ok(Timed::new(harness.problem.format, harness.problem.size, plan, [time(Work::Conv)?, time(Work::Repeated)?]))
}
