//! The kernels that a GPU has loaded for plans. They stay until its `Device` and all its plans are dropped.

use crate::Error;
use crate::gpu::{Function, Gpu};
use fftdx_passes::catalog::{ARCHIVE, Entry};
use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};
use zip::ZipArchive;

pub type Loaded = HashMap<&'static str, Arc<Function>>;

#[derive(Debug, Default)]
pub struct Modules(Mutex<Loaded>);

impl Modules {
    /// The functions of `entries`, for the compute capability `sm`.
    pub fn load(&self, gpu: &Gpu, sm: u32, entries: impl Iterator<Item = &'static Entry>) -> Result<Loaded, Error> {
        let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let function = |entry: &'static Entry| {
            if !loaded.contains_key(entry.name) {
                loaded.insert(entry.name, Arc::new(load(gpu, sm, entry)?));
            }
            Ok((entry.name, loaded[entry.name].clone()))
        };
        entries.map(function).collect()
    }
}

/// A driver that is older than the cubin refuses it, and compiles the PTX.
fn load(gpu: &Gpu, sm: u32, entry: &Entry) -> Result<Function, Error> {
    let cubin = unpack(&entry.cubin_name(sm).to_string());
    // SAFETY: ptxas made it.
    let assembled = cubin.and_then(|cubin| unsafe { gpu.load_image(&cubin, entry.name, entry.shape) }.ok());
    let ptx = || String::from_utf8(unpack(entry.name).expect("the archive has every kernel")).expect("PTX is text");
    assembled.map_or_else(|| gpu.load(&ptx(), entry.name, entry.shape), Ok)
}

fn unpack(name: &str) -> Option<Vec<u8>> {
    let (mut archive, mut bytes) =
        (ZipArchive::new(io::Cursor::new(ARCHIVE)).expect("the archive is whole"), Vec::new());
    archive.by_name(name).ok()?.read_to_end(&mut bytes).expect("the archive is whole");
    Some(bytes)
}
