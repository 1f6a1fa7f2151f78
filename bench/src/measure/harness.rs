//! The data, the clock and the check that all contestants share.

use super::succeed;
use crate::case::{Format, Work};
use crate::expected::Problem;
use crate::results::{Row, Who};
use anyhow::{Context, Result, ensure};
use fftdx::{Complex, Float};
use fftdx_host::cust::sys;
use fftdx_host::{Buffer, Device, validate};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ptr;

/// How much a time is worth.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The size of the input, and of the output.
    bytes: usize,
    warm_ups: usize,
    launches: usize,
    repeats: u32,
}

impl Effort {
    /// Its buffers are ten times an H100's L2 cache.
    pub const PUBLISHED: Self = Self { bytes: 512 << 20, warm_ups: 3, launches: 11, repeats: 101 };
    /// For a search of thousands of kernels.
    pub const QUICK: Self = Self { bytes: 256 << 20, warm_ups: 1, launches: 3, repeats: 49 };
}

/// A launch that takes so long is steady, and is timed only so often.
const LONG_MILLISECONDS: f32 = 2.0;
const LONG_LAUNCHES: usize = 3;
/// One that takes so long is timed once.
const VERY_LONG_MILLISECONDS: f32 = 10.0;

/// The points in each run of rows that is checked: enough for an error to be known within half a percent.
const POINTS_PER_SAMPLE: usize = 1 << 15;

pub struct Harness<T> {
    pub problem: Problem<T>,
    pub device: Device,
    effort: Effort,
    signals: Rows<T>,
    /// The input of a real inverse, which a search does not time.
    spectra: Option<Rows<T>>,
    output: Buffer<T>,
    /// By workload, and whether they are for a convolution type.
    operands: BTreeMap<(Work, bool), Buffer<Complex<T>>>,
    /// The right output of the sampled rows, by workload.
    expected: RefCell<BTreeMap<Work, Vec<f64>>>,
}

struct Rows<T> {
    on_host: Vec<T>,
    on_device: Buffer<T>,
}

impl<T: Float> Harness<T> {
    pub fn new(format: Format, effort: Effort) -> Result<Self> {
        let device = Device::gpu(0)?;
        let random = validate::random_real(effort.bytes / size_of::<T>(), 1);
        let rows = || device.upload(&random).map(|on_device| Rows { on_host: random.clone(), on_device });
        let signals = rows()?;
        let spectra = (format.is_real() && effort.launches == Effort::PUBLISHED.launches).then(rows).transpose()?;
        let output = device.allocate(random.len())?;
        let (operands, expected) = <_>::default();
        Ok(Self {
            problem: Problem::new(format, 2, effort.repeats),
            device,
            effort,
            signals,
            spectra,
            output,
            operands,
            expected,
        })
    }

    pub fn prepare(&mut self, size: usize) -> Result<()> {
        ensure!(size <= self.output.len() / 64, "{size} points are too many to batch");
        self.problem = Problem::new(self.problem.format, size, self.effort.repeats);
        if let Some(spectra) = &mut self.spectra {
            spectra.on_host.copy_from_slice(&self.signals.on_host);
            self.problem.make_spectra(&mut spectra.on_host);
            spectra.on_device.write(0, &spectra.on_host)?;
        }
        for &work in self.problem.format.works(size) {
            for as_a_type in [false, true] {
                self.operands.insert((work, as_a_type), self.device.upload(&self.problem.operand(work, as_a_type))?);
            }
        }
        self.expected.take();
        Ok(())
    }

    fn rows(&self, work: Work) -> &Rows<T> {
        self.spectra.as_ref().filter(|_| work == Work::Inverse).unwrap_or(&self.signals)
    }

    pub fn input(&self, work: Work) -> u64 {
        self.rows(work).on_device.address()
    }

    pub fn output(&self) -> u64 {
        self.output.address()
    }

    pub fn operand(&self, work: Work, as_a_type: bool) -> u64 {
        self.operands[&(work, as_a_type)].address()
    }

    /// The rows to time, in whole blocks, since the peer's kernels have no bounds check.
    pub fn batch(&self, work: Work, ffts_per_block: usize) -> usize {
        let numbers = self.output.len() / if work == Work::Repeated { 4 } else { 1 };
        let row_len = self.problem.row_lens(if work == Work::Padded { work } else { Work::Once })[1];
        numbers / row_len / ffts_per_block * ffts_per_block
    }

    pub fn time_copy(&self) -> Result<Row> {
        let batch = self.batch(Work::Once, 1);
        let len = batch * self.problem.row_lens(Work::Once)[0];
        // SAFETY: both buffers hold the batch.
        let copy = || unsafe {
            let input = self.input(Work::Once);
            let bytes = len * size_of::<T>();
            succeed(sys::cuMemcpyDtoDAsync_v2(self.output(), input, bytes, ptr::null_mut()))
        };
        self.run_poisoned(copy)?;
        let tail = len - POINTS_PER_SAMPLE..len;
        ensure!(self.read(tail.start, tail.len())? == self.signals.on_host[tail], "the copy is wrong");
        self.row(Who::Copy, "", Work::Once, batch, 0.0, copy)
    }

    /// Checks and then times `launch`, which queues `work` on the default stream.
    pub fn time(&self, who: Who, name: &str, work: Work, batch: usize, launch: impl Fn() -> Result<()>) -> Result<Row> {
        let error = self.run_poisoned(&launch).and_then(|()| self.check(work, batch));
        let error = error.with_context(|| format!("{who:?} {name}, {work:?} of {} points", self.problem.size))?;
        self.row(who, name, work, batch, error, launch)
    }

    fn run_poisoned(&self, launch: impl Fn() -> Result<()>) -> Result<()> {
        // SAFETY: this is the output's length. All bits set is a NaN.
        succeed(unsafe { sys::cuMemsetD8_v2(self.output(), u8::MAX, self.effort.bytes) })?;
        launch()
    }

    fn row(
        &self,
        who: Who,
        name: &str,
        work: Work,
        batch: usize,
        error: f64,
        launch: impl Fn() -> Result<()>,
    ) -> Result<Row> {
        let Effort { warm_ups, launches, repeats, .. } = self.effort;
        let median_of = |warm_ups: usize, launches: usize| {
            let mut times = milliseconds(warm_ups + launches, &launch)?;
            anyhow::Ok(*times[warm_ups..].select_nth_unstable_by(launches / 2, f32::total_cmp).1)
        };
        let median = match median_of(0, 1)? {
            ..LONG_MILLISECONDS => median_of(warm_ups, launches)?,
            ..VERY_LONG_MILLISECONDS => median_of(0, LONG_LAUNCHES)?,
            only => only,
        };
        let transforms = if work == Work::Repeated { repeats << u32::from(self.problem.format.is_real()) } else { 1 };
        let points = (batch * self.problem.size) as f64 * f64::from(transforms);
        Ok(Row {
            who,
            configuration: name.into(),
            work,
            format: self.problem.format,
            n: self.problem.size,
            ns_per_1024_points: (f64::from(median) * 1e6 * 1024.0 / points * 1e4).round() / 1e4,
            relative_l2_error: format!("{error:.2e}").parse()?,
        })
    }

    /// The relative error, from three runs of rows. Batches end at different rows, so the last is checked but left out
    /// of it.
    fn check(&self, work: Work, batch: usize) -> Result<f64> {
        let [input_len, output_len] = self.problem.row_lens(work);
        let expect = |firsts: &[usize], rows: usize| {
            let run = |first: &usize| &self.rows(work).on_host[first * input_len..][..rows * input_len];
            self.problem.expected(work, &Vec::from_iter(firsts.iter().map(run)).concat())
        };
        self.problem.check(work, &self.read((batch - 1) * output_len, output_len)?, &expect(&[batch - 1], 1))?;

        let whole = self.batch(work, 1);
        let rows = POINTS_PER_SAMPLE.div_ceil(self.problem.size);
        let firsts = [0, whole / 3, whole / 2 + 1];
        let mut cache = self.expected.borrow_mut();
        let runs: Result<Vec<_>> =
            firsts.iter().map(|first| self.read(first * output_len, rows * output_len)).collect();
        let expected = cache.entry(work).or_insert_with(|| expect(&firsts, rows));
        Ok(self.problem.check(work, &runs?.concat(), expected)?)
    }

    fn read(&self, start: usize, len: usize) -> Result<Vec<T>> {
        let mut numbers = vec![T::default(); len];
        self.output.read(start, &mut numbers)?;
        Ok(numbers)
    }
}

/// The time of each launch. They are queued back to back, so the host's latency is not counted. `cust`'s own events
/// cannot be recorded on the default stream.
fn milliseconds(count: usize, launch: impl Fn() -> Result<()>) -> Result<Vec<f32>> {
    let mut events = vec![ptr::null_mut(); count + 1];
    let mut times = vec![0.0; events.len() - 1];
    // SAFETY: each event is made before it is used, and destroyed after.
    unsafe {
        events.iter_mut().try_for_each(|event| succeed(sys::cuEventCreate(event, 0)))?;
        succeed(sys::cuEventRecord(events[0], ptr::null_mut()))?;
        for event in &events[1..] {
            launch()?;
            succeed(sys::cuEventRecord(*event, ptr::null_mut()))?;
        }
        succeed(sys::cuCtxSynchronize())?;
        for (time, pair) in times.iter_mut().zip(events.windows(2)) {
            succeed(sys::cuEventElapsedTime(time, pair[0], pair[1]))?;
        }
        events.into_iter().try_for_each(|event| succeed(sys::cuEventDestroy_v2(event)))?;
    }
    Ok(times)
}
