//! Times fftdx beside cuFFTDx, cuFFT and a copy. `./x bench`, `./x bench-header` and `./x tune` run its steps in turn.
#![expect(clippy::disallowed_methods, reason = "bit counts go wrong only in device code")]

#[cfg(test)]
mod arrays;
mod candidates;
mod case;
mod cells;
mod compile;
mod draw;
mod examples;
#[cfg(any(test, feature = "cuda"))]
mod expected;
mod fit;
#[cfg(any(test, feature = "cuda"))]
mod generated;
mod header;
#[cfg(feature = "cuda")]
mod measure;
mod plan_tables;
mod plot;
mod publish;
mod results;
#[cfg(any(test, feature = "cuda"))]
mod search;
mod sources;
mod table;
mod timed;
mod tuning;
#[cfg(test)]
mod workloads;

use anyhow::Result;
use case::{Cases, Work};
use clap::Parser;
#[cfg(feature = "cuda")]
use measure::Field;
use std::path::PathBuf;

#[derive(Parser)]
#[command(about)]
enum Step {
    /// Compiles every contestant's kernels. It needs no GPU.
    Build {
        #[command(flatten)]
        cases: Cases,
        /// The program made from cufftdx/build.cpp. Without it, only fftdx is compiled.
        #[arg(long)]
        cufftdx_builder: Option<PathBuf>,
    },
    /// Times and checks the compiled kernels, and writes the results as CSV. It needs no compiler.
    #[cfg(feature = "cuda")]
    Run {
        #[command(flatten)]
        cases: Cases,
        #[arg(long)]
        csv: PathBuf,
        /// Times only fftdx.
        #[arg(long)]
        alone: bool,
    },
    /// Prints each contestant's best as Markdown tables, and plots them.
    Report {
        csv: PathBuf,
        svg: PathBuf,
        /// The `f32` instructions that the GPU can issue in a second, which is half its advertised FLOPS.
        #[arg(long, default_value_t = table::H100_PEAK)]
        peak: f64,
    },
    /// Writes the manual's tables and plot from the CSV files in docs/h100.
    Publish,
    /// Prints Markdown tables of the cells on standard input.
    Tabulate,
    /// Times generated kernels of many choices at many lengths, and writes them as CSV. It needs ptxas.
    #[cfg(feature = "cuda")]
    Search {
        #[arg(long)]
        csv: PathBuf,
        /// Searches the benchmark's lengths of this seed, and not those that the planner is fitted to.
        #[arg(long)]
        draw: Option<u64>,
    },
    /// Prints how far the planner's choices are from the best of a search, as a Markdown table.
    ReportSearch { csv: PathBuf },
    /// Fits the weights of the planner's estimate to a search's times, and writes them into its source.
    FitWeights { csv: PathBuf },
    /// Writes the table's rows for those lengths of a search where the planner's own choice is over 3% behind.
    FitTable { csv: PathBuf },
    /// Prints fftdx's best configuration for each length in the results.
    Choose {
        csv: Vec<PathBuf>,
        /// Also puts them in the table that plain `Block` reads on sm_90.
        #[arg(long)]
        table: bool,
    },
    /// Compiles cuFFTDx's kernels on our headers, and ours in the same configuration. It needs nvcc, and no GPU.
    BuildHeader(Cases),
    /// Times and checks those, and writes the results as CSV. It needs no compiler.
    #[cfg(feature = "cuda")]
    RunHeader {
        #[command(flatten)]
        cases: Cases,
        #[arg(long)]
        csv: PathBuf,
    },
    /// Prints the headers' times over those of the Rust kernels, as a Markdown table.
    ReportHeader { csv: PathBuf },
    /// Compiles the kernels that examples.py times.
    Examples { folder: PathBuf },
    /// Compiles the kernels of the programs in bin/, so that they can run with no compiler.
    BuildPrograms,
}

fn main() -> Result<()> {
    match Step::parse() {
        Step::Build { cases, cufftdx_builder } => compile::all(&cases, cufftdx_builder.as_deref()),
        #[cfg(feature = "cuda")]
        Step::Run { cases, csv, alone } => {
            measure::all(&cases, &csv, if alone { Field::Alone } else { Field::WithPeers })
        }
        #[cfg(feature = "cuda")]
        Step::Search { csv, draw } => {
            measure::search::all(&draw.map_or_else(search::lengths_to_fit, draw::benchmark), &csv)
        }
        Step::BuildHeader(cases) => header::compile(&cases),
        #[cfg(feature = "cuda")]
        Step::RunHeader { cases, csv } => measure::all(&cases, &csv, Field::Headers),
        Step::ReportHeader { csv } => {
            print!("{}", header::every_row(&case::read_csv(&csv)?));
            Ok(())
        }
        Step::Report { csv, svg, peak } => {
            let comparisons = results::compare(&case::read_csv(&csv)?);
            let cases = Vec::from_iter(comparisons.keys().filter(|key| key.1 == Work::Once).map(|key| (key.0, key.2)));
            println!("{}\n{}", table::every_row(&comparisons, peak), table::summary(&comparisons, &cases));
            print!("{}", table::clusters(&comparisons));
            Ok(std::fs::write(svg, plot::svg(&comparisons, &cases)?)?)
        }
        Step::ReportSearch { csv } => {
            print!("{}", fit::distances(&case::read_csv(&csv)?)?);
            Ok(())
        }
        Step::FitWeights { csv } => fit::weights(&case::read_csv(&csv)?),
        Step::FitTable { csv } => fit::table(&case::read_csv(&csv)?),
        Step::Publish => publish::all(),
        Step::Tabulate => {
            cells::tables(std::io::stdin())?.iter().for_each(|(_, table)| println!("{table}"));
            Ok(())
        }
        Step::BuildPrograms => ["cluster_stress", "launches", "operations"]
            .into_iter()
            .try_for_each(|program| fftdx_bench::kernels_of(program, None).map(drop)),
        Step::Choose { csv, table } => {
            let rows: Result<Vec<_>> = csv.iter().map(|path| case::read_csv(path)).collect();
            tuning::report(&rows?.concat(), table)
        }
        Step::Examples { folder } => examples::compile(&folder),
    }
}
