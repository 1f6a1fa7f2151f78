//! What the benchmarks share.

#[cfg(feature = "cuda")]
pub mod cufft;
#[cfg(feature = "cuda")]
pub mod fftw;
#[cfg(feature = "cuda")]
pub mod resident;

use anyhow::Result;
#[cfg(feature = "cuda")]
use fftdx_host::cust::{event::Event, event::EventFlags, stream::Stream};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// A speed-up under this is a loss, and not noise.
pub const BEHIND: f64 = 0.95;

/// The PTX of the `kernels.rs` of a `program` here. It is compiled, unless it is `given`.
pub fn kernels_of(program: &str, given: Option<PathBuf>) -> Result<String> {
    let folder = Path::new("target/bench").join(program);
    if given.is_none() {
        let source = format!("{}/src/bin/{program}/kernels.rs", env!("CARGO_MANIFEST_DIR"));
        fftdx_build::Kernels::new().file(source).build_into(&folder)?;
    }
    Ok(fs::read_to_string(given.unwrap_or(folder.join("kernels.ptx")))?)
}

/// Prints a row's `cells`, each a column and a text, as the CSV that `fftdx-bench tabulate` reads.
pub fn print_row(table: &str, row: &str, cells: impl IntoIterator<Item = (&'static str, String)>) -> Result<()> {
    let mut lines = csv::Writer::from_writer(std::io::stdout());
    cells.into_iter().try_for_each(|(column, text)| lines.write_record([table, row, column, &text]))?;
    Ok(lines.flush()?)
}

/// The mean that suits ratios.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// The middle one of `count` results of `measure`.
pub fn median(count: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut results = (0..count).map(|_| measure()).collect::<Result<Vec<_>>>()?;
    results.sort_by(f64::total_cmp);
    Ok(results[count / 2])
}

/// What `work` gives, and the seconds that it takes the host.
pub fn on_the_clock<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

/// The seconds that the GPU takes for what `queue` puts on `stream`.
#[cfg(feature = "cuda")]
pub fn on_the_gpu(stream: &Stream, queue: impl FnOnce() -> Result<()>) -> Result<f64> {
    let (start, end) = (Event::new(EventFlags::DEFAULT)?, Event::new(EventFlags::DEFAULT)?);
    start.record(stream)?;
    queue()?;
    end.record(stream)?;
    end.synchronize()?;
    Ok(f64::from(end.elapsed_time_f32(&start)?) / 1e3)
}
