//! Compiles each kernel of the catalog whose module in `kernels.zip` is missing or was made from other sources.

use anyhow::{Context, Result, ensure};
use fftdx_build::Kernels;
use fftdx_host::Ptx;
use fftdx_passes::Role;
use fftdx_passes::catalog::{ENTRIES, Entry};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const PASSES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// Each file costs a link, and large ones compile slowly.
const KERNELS_PER_FILE: usize = 8;
/// The driver takes a second or two for each of these, so they are stored assembled too.
const SLOW_TO_ASSEMBLE: [Role; 2] = [Role::Staged, Role::Rough];
/// Each further generation would add 0.8 MB to every program that plans.
const ASSEMBLED_FOR: u32 = 90;

fn main() -> Result<()> {
    let (sources, mut modules) = (digest_sources()?, stored_modules()?);
    let stale = stale_entries(&modules, sources);
    eprintln!("Compiling {} of {} kernels.", stale.len(), ENTRIES.len());
    for (entry, module) in compile(&stale)? {
        modules.insert(entry.name, stamp(entry, sources) + &module);
    }
    let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(9));
    for entry in ENTRIES {
        archive.start_file(entry.name, options)?;
        archive.write_all(modules[entry.name].as_bytes())?;
        if SLOW_TO_ASSEMBLE.contains(&entry.role) {
            archive.start_file(entry.cubin_name(ASSEMBLED_FOR), options)?;
            archive.write_all(&assemble(&modules[entry.name], ASSEMBLED_FOR).context(entry.name)?)?;
        }
    }
    Ok(fs::write(Path::new(PASSES).join("kernels.zip"), archive.finish()?.into_inner())?)
}

fn assemble(module: &str, sm: u32) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("module.ptx"), module)?;
    let mut ptxas = Command::new("ptxas");
    ptxas.args([&format!("-arch=sm_{sm}"), "module.ptx", "-o", "module.cubin"]).current_dir(&folder);
    ensure!(ptxas.status().context("starting ptxas, which `./x` installs")?.success(), "ptxas refused it for sm_{sm}");
    Ok(fs::read(folder.path().join("module.cubin"))?)
}

/// A checksum of all the code that a kernel is made from, but for comments, spacing and the catalog.
fn digest_sources() -> Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    for files in ["src/**/*.rs", "../fftdx/src/**/*.rs", "../fftdx-build/src/ptx.rs", "../fftdx-build/src/rustc.rs"] {
        for path in glob::glob(&format!("{}/{files}", glob::Pattern::escape(PASSES)))? {
            let path = path?;
            let text = if path.ends_with("catalog.rs") { String::new() } else { fs::read_to_string(path)? };
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            code.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
        }
    }
    Ok(hasher.finalize())
}

/// A module's first line.
fn stamp(entry: &Entry, sources: u32) -> String {
    format!("// {} from sources {sources:08x}\n", entry.source.replace(char::is_whitespace, ""))
}

fn stored_modules() -> Result<HashMap<&'static str, String>> {
    let mut archive = ZipArchive::new(File::open(Path::new(PASSES).join("kernels.zip"))?)?;
    let read = |entry: &Entry| archive.by_name(entry.name).ok().map(|file| Ok((entry.name, io::read_to_string(file)?)));
    ENTRIES.iter().filter_map(read).collect()
}

fn stale_entries(modules: &HashMap<&str, String>, sources: u32) -> Vec<&'static Entry> {
    let is_fresh = |entry: &Entry| modules.get(entry.name).is_some_and(|text| text.starts_with(&stamp(entry, sources)));
    ENTRIES.iter().filter(|entry| !is_fresh(entry)).collect()
}

fn compile(entries: &[&'static Entry]) -> Result<Vec<(&'static Entry, String)>> {
    let folder = Path::new(PASSES).join("../target/pack");
    fs::create_dir_all(&folder)?;
    // A cluster would raise the target of every kernel in its file.
    let kinds = entries.chunk_by(|a, b| (a.shape.cluster_blocks() > 1) == (b.shape.cluster_blocks() > 1));
    let groups = Vec::from_iter(kinds.flat_map(|kind| kind.chunks(KERNELS_PER_FILE)));
    if groups.is_empty() {
        return Ok(Vec::new());
    }
    let mut kernels = Kernels::new().dependency(format!("fftdx-passes = {{ path = {PASSES:?} }}"));
    for group in &groups {
        let mut code = String::from("use fftdx::{Block, Cluster, Threads};\nuse fftdx_passes::kernels::*;\n");
        code.extend(
            group.iter().map(|entry| format!("fftdx_passes::entry_point!({:?}, {});\n", entry.name, entry.source)),
        );
        let path = folder.join(format!("{}.rs", group[0].name));
        fs::write(&path, code)?;
        kernels = kernels.file(path);
    }
    kernels.build_into(&folder)?;

    let mut modules = Vec::new();
    for group in groups {
        let text = fs::read_to_string(folder.join(format!("{}.ptx", group[0].name)))?;
        for &entry in group {
            // SAFETY: `fftdx-build` wrote it just now.
            let module = unsafe { Ptx::new(&text) }.only(entry.name).context(entry.name)?;
            modules.push((entry, without_comments(&module)));
        }
    }
    Ok(modules)
}

fn without_comments(module: &str) -> String {
    let code = module.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    code.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn the_archive_was_made_from_these_sources() {
    let stale = stale_entries(&stored_modules().unwrap(), digest_sources().unwrap());
    assert!(stale.is_empty(), "{} kernels are out of date, {} among them: run `./x pack`", stale.len(), stale[0].name);
}

/// The first kernel of each sort. All of them would take minutes.
#[test]
fn the_archive_assembles_for_the_oldest_and_the_newest_generation() {
    let modules = stored_modules().unwrap();
    for alike in ENTRIES.chunk_by(|a, b| (a.role, a.value_bytes) == (b.role, b.value_bytes)) {
        for sm in [75, 120] {
            assemble(&modules[alike[0].name], sm).expect(alike[0].name);
        }
    }
}
