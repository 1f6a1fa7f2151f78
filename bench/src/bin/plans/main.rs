//! Times the host's plans beside cuFFT's, on resident data. It prints CSV, and then the means.

mod draw;
mod problem;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fftdx_bench::resident::{Resident, difference};
use fftdx_bench::{BEHIND, cufft, geometric_mean, on_the_clock};
use fftdx_host::Buffer;
use fftdx_host::plan::untyped::{Description, Plan, Run, Transform};
use problem::Problem;
use rayon::prelude::*;
use serde::Serialize;
use std::thread;

/// Planning takes most of the time, so several problems are planned side by side, and then timed one by one.
const PLANNED_TOGETHER: usize = 12;

#[derive(Parser)]
#[command(about = "Times the host's plans beside cuFFT's")]
struct Options {
    /// Complex transforms to time in place of the listed ones, such as 4096 or 1080x1920.
    shapes: Vec<String>,
    /// Times the random problems of this seed instead.
    #[arg(long, value_name = "SEED")]
    draw: Option<u64>,
    /// Only the problems of this group, such as "odd real".
    #[arg(long)]
    group: Option<String>,
    /// Only times planning: that of the problems, and then of 100 real transforms of 8000 to 15000 points.
    #[arg(long)]
    planning: bool,
}

#[derive(Serialize)]
struct Row {
    group: &'static str,
    kind: String,
    shape: String,
    batch: usize,
    layout: &'static str,
    fftdx_us: f64,
    cufft_us: f64,
    speed_up: f64,
    /// Between the two results, in the L2 norm.
    difference: f64,
    launches: String,
}

fn main() -> Result<()> {
    let Options { shapes, draw, group, planning } = Options::parse();
    let mut problems = match draw {
        Some(seed) => draw::drawn(seed),
        None if shapes.is_empty() => draw::listed()?,
        None => draw::of_shapes("chosen", &shapes.join(" "), &[Transform::C2c])?,
    };
    problems.retain(|problem| group.as_ref().is_none_or(|group| problem.group == group));
    let gpu = Resident::new()?;
    ensure!(!problems.is_empty(), "there is no such group");
    if planning {
        return time_planning(&gpu, &problems, draw.unwrap_or_default());
    }
    let (mut rows, mut all) = (csv::Writer::from_writer(std::io::stdout()), Vec::new());
    for group in problems.chunk_by(|a, b| a.group == b.group) {
        for problems in group.chunks(PLANNED_TOGETHER) {
            let (device, plans) = (&gpu.device, problems.par_iter());
            let plans = plans.map(|problem| Ok((problem.description().plan(device)?, problem.cufft()?)));
            for (problem, plans) in problems.iter().zip(plans.collect::<Vec<Result<_>>>()) {
                let row =
                    plans.and_then(|plans| measure(&gpu, problem, plans)).with_context(|| format!("{problem:?}"))?;
                all.push(row.speed_up);
                rows.serialize(row)?;
                rows.flush()?;
            }
        }
        summarise(group[0].group, &all[all.len() - group.len()..]);
    }
    summarise("all", &all);
    Ok(())
}

fn summarise(group: &str, speed_ups: &[f64]) {
    let (mean, least) = (geometric_mean(speed_ups), speed_ups.iter().copied().fold(f64::INFINITY, f64::min));
    let slower = speed_ups.iter().filter(|ratio| **ratio < BEHIND).count();
    eprintln!(
        "{group}: {mean:.3} times cuFFT's speed, at least {least:.2}; {slower} of {} under {BEHIND}",
        speed_ups.len()
    );
}

fn time_planning(gpu: &Resident, problems: &[Problem], seed: u64) -> Result<()> {
    let time = |description: Description| Ok(1e3 * on_the_clock(|| Ok(description.plan(&gpu.device)?))?.1);
    let mut random = fastrand::Rng::with_seed(seed);
    let real = (0..100).map(|_| time(Description::new(Transform::R2c, &[random.usize(8000..=15_000)])));
    let print = |row: &str, text| fftdx_bench::print_row("planning", row, [("milliseconds", text)]);
    print("100 real transforms of 8000 to 15000 points, in all", format!("{:.0}", real.sum::<Result<f64>>()?))?;

    let ours = problems.iter().map(|problem| time(problem.description())).collect::<Result<Vec<_>>>()?;
    let theirs =
        problems.iter().map(|problem| Ok(1e3 * on_the_clock(|| problem.cufft())?.1)).collect::<Result<Vec<_>>>()?;
    for (library, mut times) in [("fftdx", ours), ("cuFFT", theirs)] {
        times.sort_by(f64::total_cmp);
        let (mean, median, most) =
            (times.iter().sum::<f64>() / times.len() as f64, times[times.len() / 2], times[times.len() - 1]);
        let row = format!("{} problems in {library}: mean, median and most", times.len());
        print(&row, format!("{mean:.1}, {median:.1}, {most:.0}"))?;
    }

    let (known, device) = (|| Description::new(Transform::C2c, &[1024]), &gpu.device);
    let mut longest = time(known()).and_then(|_| time(known()))?;
    thread::scope(|scope| {
        let new = |length| Description::new(Transform::Dct(4), &[length]).plan(device).map(drop);
        let other = scope.spawn(move || (600..610).try_for_each(new));
        while !other.is_finished() {
            longest = longest.max(time(known())?);
        }
        anyhow::Ok(other.join().expect("planning does not panic")?)
    })?;
    print("a known plan while another thread compiles, at most", format!("{longest:.1}"))
}

/// Random input. cuFFT defines a C2R only for the bins of a real signal.
fn input_of(gpu: &Resident, problem: &Problem) -> Result<Buffer<u8>> {
    let input = gpu.random(problem.scalar, problem.bytes(0))?;
    if problem.transform == Transform::C2r {
        let there = Problem { transform: Transform::R2c, in_place: false, ..problem.clone() };
        let (samples, plan) = (gpu.random(problem.scalar, there.bytes(0))?, there.cufft()?);
        // SAFETY: both buffers hold the batch, and the default stream is waited for.
        unsafe { plan.execute(samples.address(), input.address(), -1) }?;
        fftdx_host::cust::context::CurrentContext::synchronize()?;
    }
    Ok(input)
}

fn measure(gpu: &Resident, problem: &Problem, (ours, theirs): (Plan, cufft::Plan)) -> Result<Row> {
    let original = input_of(gpu, problem)?;
    let workspace = gpu.device.allocate::<u8>(ours.footprint().workspace_bytes)?;
    let ([width, pitch], bytes) = (problem.row(1), problem.bytes(1));
    // A run in place overwrites its input, and so may a C2R of cuFFT's.
    let time = |queue: &dyn Fn(u64, u64) -> Result<()>| {
        let (input, output) = (gpu.device.allocate::<u8>(original.len())?, gpu.device.allocate::<u8>(bytes)?);
        let output = if problem.in_place { &input } else { &output };
        let restore = || gpu.copy(input.address(), original.address(), original.len());
        let run = || queue(input.address(), output.address());
        restore().and_then(|()| run())?;
        let result = gpu.windows(output, problem.scalar, |number| width == pitch || number % pitch < width)?;
        anyhow::Ok((gpu.microseconds(bytes, restore, run)?, result))
    };
    // SAFETY: all buffers hold the batch, and the stream is waited for before any is read or dropped.
    let ((fftdx_us, result), (cufft_us, expected)) = unsafe {
        theirs.set_stream(&gpu.stream)?;
        let sign = if problem.transform == Transform::C2r { 1 } else { -1 };
        (
            time(&|from, to| gpu.queue(&ours, Run::at(from, to, workspace.address())))?,
            time(&|from, to| theirs.execute(from, to, sign))?,
        )
    };
    Ok(Row {
        group: problem.group,
        kind: problem.kind(),
        shape: problem.shape(),
        batch: problem.batch,
        layout: problem.layout(),
        fftdx_us,
        cufft_us,
        speed_up: (cufft_us / fftdx_us * 1e3).round() / 1e3,
        difference: difference(&result, &expected, problem.scalar)?,
        launches: ours.to_string(),
    })
}
