//! Times each way to launch a kernel beside the driver's own `cuLaunchKernel`, on a chain of tiny kernels.

mod kernels;

use anyhow::{Result, ensure};
use clap::Parser;
use fftdx::Kernel;
use fftdx_bench::print_row;
use fftdx_host::cust::module::Module;
use fftdx_host::cust::stream::{Stream as DriverStream, StreamFlags};
use fftdx_host::stream::{Graph, Stream};
use fftdx_host::{Buffer, Device, Error, Launcher, Ptx, validate};
use kernels::add;
use std::ffi::c_void;
use std::path::PathBuf;
use std::ptr;
use std::time::Instant;

/// Few enough for the driver's queue, so that queueing never waits for the GPU.
const LAUNCHES: u32 = 500;
const ROUNDS: usize = 201;
const LEN: usize = add::SHAPE.items_per_block();

unsafe extern "C" {
    fn cuLaunchKernel(
        function: *mut c_void,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared_bytes: u32,
        stream: *mut c_void,
        parameters: *const *const c_void,
        extra: *const *const c_void,
    ) -> u32;
}

#[derive(Parser)]
#[command(about = "Times each way to launch a kernel beside cuLaunchKernel")]
struct Options {
    /// The PTX that an earlier run compiled, for a machine without Rust.
    ptx: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
enum Way {
    Driver,
    Queued,
    Replayed,
    Blocking,
}

impl Way {
    fn name(self) -> &'static str {
        match self {
            Self::Driver => "the driver's `cuLaunchKernel`",
            Self::Queued => "`queue`",
            Self::Replayed => "`replay` of the whole chain",
            Self::Blocking => "`launch`",
        }
    }
}

const WAYS: [Way; 4] = [Way::Driver, Way::Queued, Way::Replayed, Way::Blocking];

fn main() -> Result<()> {
    let text = fftdx_bench::kernels_of("launches", Options::parse().ptx)?;
    let (device, mut times) = (Device::gpu(0)?, WAYS.map(|_| [Vec::new(), Vec::new()]));
    let mut bench = Bench::new(&device, &text)?;
    // The ways take turns, so that a change in the machine's speed reaches them all.
    for round in 0..ROUNDS {
        for way in (0..WAYS.len()).map(|turn| (round + turn) % WAYS.len()) {
            let measured = bench.measure(WAYS[way], round as u64)?;
            times[way].iter_mut().zip(measured).for_each(|(all, time)| all.push(time));
        }
    }
    for (way, columns) in WAYS.iter().zip(&mut times) {
        let medians =
            columns.iter_mut().map(|all| format!("{:.2}", all.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1));
        print_row("way to launch", way.name(), ["until it is queued", "until it has ended"].into_iter().zip(medians))?;
    }
    Ok(())
}

struct Bench {
    buffers: [Buffer<u32>; 2],
    launcher: Launcher<add>,
    stream: Stream,
    graph: Graph,
    module: Module,
    driver_stream: DriverStream,
}

impl Bench {
    fn new(device: &Device, text: &str) -> Result<Self> {
        // SAFETY: the text is what `fftdx-build` wrote.
        let launcher = device.load::<add>(unsafe { Ptx::new(text) })?;
        let mut buffers = [device.allocate(LEN)?, device.allocate(LEN)?];
        let graph = device.record(|stream| chain(&mut buffers, |arguments| launcher.queue(stream, LEN, arguments)))?;
        let (module, driver_stream) =
            (Module::from_ptx(text, &[])?, DriverStream::new(StreamFlags::NON_BLOCKING, None)?);
        Ok(Self { buffers, launcher, stream: device.stream()?, graph, module, driver_stream })
    }

    /// Runs and checks a chain. It gives the microseconds a launch until all are queued, and until all have ended.
    fn measure(&mut self, way: Way, seed: u64) -> Result<[f64; 2]> {
        let Self { buffers, launcher, stream, graph, module, driver_stream } = self;
        let random = |seed| Vec::from_iter(validate::random_real::<f32>(LEN, seed).into_iter().map(f32::to_bits));
        let mut expected = [random(2 * seed), random(2 * seed + 1)];
        buffers.iter_mut().zip(&expected).try_for_each(|(buffer, values)| buffer.write(0, values))?;
        let (function, raw_stream) = (module.get_function(add::NAME)?.to_raw().cast(), driver_stream.as_inner().cast());

        let start = Instant::now();
        match way {
            // SAFETY: both handles are live, and the stream is waited for before the buffers are read.
            Way::Driver => chain(buffers, |arguments| unsafe { by_the_driver(function, raw_stream, arguments) })?,
            Way::Queued => chain(buffers, |arguments| launcher.queue(stream, LEN, arguments))?,
            Way::Replayed => stream.replay(graph)?,
            Way::Blocking => chain(buffers, |arguments| launcher.launch(LEN, arguments).map(drop))?,
        }
        let queued = start.elapsed();
        match way {
            Way::Driver => driver_stream.synchronize()?,
            Way::Queued | Way::Replayed => stream.wait()?,
            Way::Blocking => {}
        }
        let ended = start.elapsed();

        chain(&mut expected, |(terms, sums, offset)| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum = sum.wrapping_add(*term).wrapping_add(offset));
            Ok::<_, Error>(())
        })?;
        ensure!([buffers[0].download()?, buffers[1].download()?] == expected, "{way:?} gave wrong sums");
        Ok([queued, ended].map(|time| time.as_secs_f64() * 1e6 / f64::from(LAUNCHES)))
    }
}

/// Each launch reads what the one before wrote.
fn chain<B, E>([a, b]: &mut [B; 2], mut launch: impl FnMut((&B, &mut B, u32)) -> Result<(), E>) -> Result<(), E> {
    (0..LAUNCHES).try_for_each(|turn| launch(if turn % 2 == 0 { (a, b, turn) } else { (b, a, turn) }))
}

/// # Safety
/// `function` is the kernel and `stream` is live. Nothing else uses the buffers until it has been waited for.
unsafe fn by_the_driver(
    function: *mut c_void,
    stream: *mut c_void,
    (terms, sums, offset): (&Buffer<u32>, &mut Buffer<u32>, u32),
) -> Result<()> {
    // The offset is the low half of its word.
    let words = [terms.address(), LEN as u64, sums.address(), LEN as u64, offset.into()];
    let (parameters, [x, y, z]) = (words.each_ref().map(|word| ptr::from_ref(word).cast()), add::SHAPE.block_dim());
    // SAFETY: these are the kernel's parameters and shape, and the caller answers for the rest.
    let status = unsafe { cuLaunchKernel(function, 1, 1, 1, x, y, z, 0, stream, parameters.as_ptr(), ptr::null()) };
    ensure!(status == 0, "cuLaunchKernel failed with {status}");
    Ok(())
}
