//! Compiles each contestant's configurations to cubins.

use crate::candidates;
use crate::case::{Case, Cases, Compiled, Format, LISTING, PLAIN_BLOCK};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn all(cases: &Cases, cufftdx_builder: &Path) -> Result<()> {
    let list = cases.list()?;
    let mut kernels = fftdx_build::Kernels::new().sm(cases.sm);
    for case in &list {
        fs::create_dir_all(&case.ours)?;
        let (source, path) = (write_listing(case, cases.sm)?, case.ours.join("kernels.rs"));
        // An untouched source is not compiled again.
        if fs::read_to_string(&path).ok().as_ref() != Some(&source) {
            fs::write(&path, source)?;
        }
        kernels = kernels.named_file(module_name(case), path);
    }
    eprintln!("compiling fftdx's kernels");
    let modules = list[0].ours.with_file_name("ptx");
    kernels.build_into(&modules)?;
    list.par_iter().try_for_each(|case| {
        assemble(&modules.join(module_name(case) + ".ptx"), &case.ours.join("kernels.cubin"), cases.sm)?;
        link_cufftdx(case, cases.sm, cufftdx_builder)
    })
}

fn module_name(case: &Case) -> String {
    format!("{}-{}", case.format.name(), case.size)
}

/// Lists the configurations worth timing, and returns the source that declares their kernels.
fn write_listing(case: &Case, sm: u32) -> Result<String> {
    let (size, format, scalar) = (case.size, case.format, case.format.scalar());
    let (precision, widened) = if format == Format::F16 { ("Pair<f16>", "f32") } else { (scalar, scalar) };
    let mut source = include_str!("workloads.rs").to_owned();
    source += &format!("\nmultiplication!({}, {scalar}, {widened});\n", format.bins(size));
    let mut listing = csv::Writer::from_path(case.ours.join(LISTING))?;
    for (index, plan) in candidates::plans(format, size, sm).iter().enumerate() {
        let (elements, slots) = (plan.elements_per_thread, plan.ffts_per_block);
        let (plain, suffix) = (index == 0, format!("_{elements}x{slots}"));
        let (name, block) = if plain { (PLAIN_BLOCK, "0, 0".into()) } else { ("", format!("{elements}, {slots}")) };
        let (kind, works) = (if format.is_real() { "RealFft" } else { "Fft" }, format.our_works(plain));
        source += &format!(
            "workloads!({suffix}: {kind}<{size}, Forward, {precision}, Block<{block}, fftdx::Sm{sm}>>: {});\n",
            Vec::from_iter(works.map(|work| work.name())).join(" ")
        );
        listing.serialize(Compiled {
            configuration: format!("{name} {elements}x{slots}").trim().into(),
            file: "kernels.cubin".into(),
            threads_per_fft: plan.threads_per_fft as u32,
            ffts_per_block: (slots * format.signals_per_fft()) as u32,
            shared_bytes: (plan.exchange_bytes * slots) as u32,
            pair_stride: None,
            suffix,
        })?;
    }
    listing.flush()?;
    Ok(source)
}

fn assemble(ptx: &Path, cubin: &Path, sm: u32) -> Result<()> {
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if modified(cubin) <= modified(ptx) {
        let status = Command::new("ptxas").arg(format!("-arch=sm_{sm}")).arg(ptx).arg("-o").arg(cubin).status();
        ensure!(status.context("starting ptxas")?.success(), "ptxas refused {}", ptx.display());
    }
    Ok(())
}

/// Each configuration takes about ten seconds, so a length is linked once and kept.
fn link_cufftdx(case: &Case, sm: u32, builder: &Path) -> Result<()> {
    let listing = case.cufftdx.join(LISTING);
    if listing.exists() {
        return Ok(());
    }
    eprintln!("linking cuFFTDx's kernels for {}", module_name(case));
    fs::create_dir_all(&case.cufftdx)?;
    let mut command = Command::new(builder);
    let kind = if case.format.is_real() { "real" } else { "complex" };
    command.args([kind, case.format.scalar(), &case.size.to_string(), &sm.to_string()]);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/cufftdx/kernels.cu")).arg(&case.cufftdx);
    let output = command.output().with_context(|| format!("starting {}", builder.display()))?;
    ensure!(output.status.success(), "{}: {}", module_name(case), String::from_utf8_lossy(&output.stderr));
    Ok(fs::write(listing, output.stdout)?)
}
