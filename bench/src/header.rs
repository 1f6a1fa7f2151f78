//! cuFFTDx's kernels on our headers, beside our Rust kernels. Both have the configuration of plain `Block`.

use crate::case::{Case, Cases, Compiled, Format, LISTING, PLAIN, Work};
use crate::results::{Row, Who};
use crate::table::{cells, markdown};
use crate::{candidates, compile};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use fftdx::internal::planner::Plan;
use fftdx_bench::geometric_mean;
use fftdx_header::{Header, Options};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

/// The workloads that are compared.
pub const WORKS: [Work; 3] = [Work::Once, Work::Repeated, Work::Conv];

/// The ways to compile the kernels: the end of each one's name, and its macro in `cufftdx/on_header.cu`.
const VARIANTS: [(&str, Option<&str>); 2] = [("unchanged", None), ("advised", Some("-DADVISED"))];

pub fn compile(cases: &Cases) -> Result<()> {
    let (list, sm) = (cases.list()?, cases.sm);
    eprintln!("compiling cuFFTDx's kernels on fftdx's headers");
    list.par_iter().try_for_each(|case| on_headers(case, sm))?;
    compile::ours(&list, sm, |case| (&case.plain, compile::Contestant::plain(case, sm).map(|plain| vec![plain])))
}

/// Writes the header of the struct `name` into the case's folder, and gives its plan.
fn write_header(case: &Case, sm: u32, name: &str, kind: &str) -> Result<Plan> {
    let command = format!("header {} --name {name} --precision {} --sm {sm} {kind}", case.size, case.format.scalar());
    let header = Header::new(Options::try_parse_from(command.split_whitespace())?).context(command)?;
    fs::write(case.header.join(name.to_lowercase() + ".h"), header.to_string())?;
    Ok(header.descriptor.plan)
}

fn on_headers(case: &Case, sm: u32) -> Result<()> {
    fs::create_dir_all(&case.header)?;
    let [forward, inverse] = if case.format.is_real() { ["--kind r2c", "--kind c2r"] } else { ["", "--inverse"] };
    write_header(case, sm, "Inverse", inverse)?;
    let plan = write_header(case, sm, "Forward", forward)?;
    let signals = case.format.signals_per_fft();
    let mut listing = csv::Writer::from_path(case.header.join(LISTING))?;
    for (variant, definition) in VARIANTS {
        let file = format!("{variant}.cubin");
        let mut nvcc = Command::new("nvcc");
        nvcc.args(["-cubin", &format!("-arch=sm_{sm}"), concat!(env!("CARGO_MANIFEST_DIR"), "/cufftdx/on_header.cu")]);
        nvcc.arg(if case.format.scalar() == "f64" { "-DSCALAR=double" } else { "-DSCALAR=float" }).args(definition);
        nvcc.args([format!("-DIS_REAL={}", u8::from(case.format.is_real())), format!("-DLANES={signals}")]);
        nvcc.arg("-I").arg(&case.header).arg("-o").arg(case.header.join(&file));
        ensure!(nvcc.status().context("starting nvcc")?.success(), "nvcc refused {}", case.header.display());
        listing.serialize(Compiled {
            configuration: format!("{}/{variant}", candidates::name(&plan)),
            file: file.into(),
            threads_per_fft: plan.threads_per_fft as u32,
            ffts_per_block: (plan.ffts_per_block * signals) as u32,
            shared_bytes: (plan.exchange_bytes * plan.ffts_per_block) as u32,
            suffix: String::new(),
            cluster_blocks: None,
            works: None,
        })?;
    }
    Ok(listing.flush()?)
}

/// For each format, workload and length, the median time of the Rust kernel, and each variant's over that.
fn medians(rows: &[Row]) -> Vec<(String, f64, [f64; 2])> {
    let mut groups = BTreeMap::<_, Vec<&Row>>::new();
    for row in rows.iter().filter(|row| WORKS.contains(&row.work)) {
        groups.entry((row.format, row.work, row.n)).or_default().push(row);
    }
    let compared = |((format, work, size), rows): ((Format, Work, usize), Vec<&Row>)| {
        let median = |who: Who, variant: &str| {
            let own = rows.iter().filter(|row| row.who == who && row.configuration.ends_with(variant));
            let mut times = Vec::from_iter(own.map(|row| row.ns_per_1024_points));
            times.sort_by(f64::total_cmp);
            times.get(times.len() / 2).copied().unwrap_or(f64::NAN)
        };
        let (name, rust) = (format!("`{}` of `{}` {size}", work.name(), format.name()), median(Who::Fftdx, PLAIN));
        (name, rust, VARIANTS.map(|(name, _)| median(Who::Header, name) / rust))
    };
    groups.into_iter().map(compared).collect()
}

pub fn every_row(rows: &[Row]) -> String {
    let titles = cells(&["work", "Rust, ns per 1024 points", VARIANTS[0].0, VARIANTS[1].0]);
    let row = |(name, rust, [first, second]): (_, _, [f64; 2])| {
        [name].into_iter().chain([rust, first, second].map(|figure| format!("{figure:.3}"))).collect()
    };
    markdown([titles].into_iter().chain(medians(rows).into_iter().map(row)))
}

/// Each variant's times over those of the Rust kernels.
pub fn summary(rows: &[Row]) -> String {
    let all = medians(rows);
    let row = |(index, (variant, _)): (usize, (&str, _))| {
        let ratios = Vec::from_iter(all.iter().map(|row| row.2[index]));
        let (name, _, most) = all.iter().max_by(|a, b| a.2[index].total_cmp(&b.2[index]))?;
        let slower = format!("{} of {}", ratios.iter().filter(|ratio| **ratio > 1.05).count(), ratios.len());
        Some(vec![
            variant.into(),
            format!("{:.2}", geometric_mean(&ratios)),
            slower,
            format!("{:.2}, {name}", most[index]),
        ])
    };
    let titles = cells(&["the C++ kernel", "geometric mean", "over 1.05", "the most"]);
    markdown([titles].into_iter().chain(VARIANTS.into_iter().enumerate().flat_map(row)))
}

#[test]
fn the_peers_kernels_compile_on_our_headers() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, cufftdx, header, plain] = [(); 4].map(|()| folder.path().to_owned());
    on_headers(&Case { format: Format::F32Real, size: 64, ours, cufftdx, header, plain }, 90).unwrap();
    assert!(fs::read(folder.path().join("advised.cubin")).unwrap().starts_with(b"\x7fELF"));
}
