//! Times fftdx beside cuFFTDx, cuFFT and a copy. `./x bench` runs the three steps in turn.

mod candidates;
mod case;
mod compile;
#[cfg(any(test, feature = "cuda"))]
mod expected;
#[cfg(feature = "cuda")]
mod measure;
mod plot;
mod results;
mod table;
#[cfg(test)]
mod workloads;

use anyhow::Result;
use case::Cases;
use clap::Parser;
use std::path::PathBuf;

#[derive(Parser)]
#[command(about)]
enum Step {
    /// Compiles every contestant's kernels. It needs no GPU.
    Build {
        #[command(flatten)]
        cases: Cases,
        /// The program made from cufftdx/build.cpp.
        #[arg(long)]
        cufftdx_builder: PathBuf,
    },
    /// Times and checks the compiled kernels, and writes the results as CSV. It needs no compiler.
    #[cfg(feature = "cuda")]
    Run {
        #[command(flatten)]
        cases: Cases,
        #[arg(long)]
        csv: PathBuf,
    },
    /// Prints each contestant's best as Markdown tables, and plots them.
    Report { csv: PathBuf, svg: PathBuf },
}

fn main() -> Result<()> {
    match Step::parse() {
        Step::Build { cases, cufftdx_builder } => compile::all(&cases, &cufftdx_builder),
        #[cfg(feature = "cuda")]
        Step::Run { cases, csv } => measure::all(&cases, &csv),
        Step::Report { csv, svg } => {
            let comparisons = results::compare(&case::read_csv(&csv)?);
            print!("{}", table::markdown(&comparisons));
            plot::draw(&comparisons, &svg)
        }
    }
}
