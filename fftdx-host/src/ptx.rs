//! Modules of compiled kernels.

use crate::Error;
use fftdx::Kernel;

const ENTRY: &str = ".visible .entry ";

/// The PTX that `fftdx-build` made from one source file, from [`include_ptx!`](crate::include_ptx).
#[derive(Clone, Copy)]
pub struct Ptx<'a>(&'a str);

/// Embeds the [`Ptx`] of this name that the crate's build script made.
#[macro_export]
macro_rules! include_ptx {
    ($name:literal) => {
        // SAFETY: the file is what `fftdx-build` wrote.
        unsafe { $crate::Ptx::new(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".ptx"))) }
    };
}

impl<'a> Ptx<'a> {
    /// No kernels: enough for the emulator, in a crate with no build script.
    pub const NONE: Self = Self("");

    /// # Safety
    /// `text` is a module as `fftdx-build` wrote it. A launch trusts each kernel to be what it says it is.
    pub const unsafe fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// The module's text.
    pub const fn as_str(self) -> &'a str {
        self.0
    }

    /// A module of kernel `K` alone. The driver compiles all that it is given, at about a second a megabyte.
    pub(crate) fn extract<K: Kernel>(self) -> Result<String, Error> {
        let module = self.only(K::NAME).ok_or(Error::KernelNotFound { kernel: K::NAME })?;
        let manifest = manifest::<K>();
        if !module.lines().any(|line| line == manifest) {
            return Err(Error::KernelMismatch { kernel: K::NAME });
        }
        Ok(module)
    }

    /// A module of the entry point `name` and its tables.
    #[doc(hidden)]
    pub fn only(self, name: &str) -> Option<String> {
        let mut pieces = self.0.split(ENTRY);
        let mut module = pieces.next().unwrap_or_default().to_owned();
        let mut found = false;
        for piece in pieces {
            let (entry, after) = piece.split_at(piece.find("\n}").map_or(piece.len(), |brace| brace + 2));
            if entry.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('(')) {
                found = true;
                module.extend([ENTRY, entry]);
            }
            module += after;
        }
        let is_used = |line: &&str| table_name(line).is_none_or(|name| module.matches(name).nth(1).is_some());
        found.then(|| module.lines().filter(is_used).flat_map(|line| [line, "\n"]).collect())
    }
}

impl std::fmt::Debug for Ptx<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Ptx of {} bytes", self.0.len())
    }
}

/// The comment that the device build of `K` leaves in its entry point.
fn manifest<K: Kernel>() -> String {
    let [x, y, z] = K::SHAPE.block_dim();
    format!(
        "// fftdx block_x={x} block_y={y} block_z={z} items_per_block={} \
         cluster_blocks={} shared_bytes={} min_blocks_per_sm={} signature={}",
        K::SHAPE.items_per_block(),
        K::SHAPE.cluster_blocks(),
        K::SHAPE.shared_bytes(),
        K::SHAPE.min_blocks_per_sm(),
        K::SIGNATURE,
    )
}

/// The name in a line such as `.global .align 16 .b8 name[64] = {…};`.
fn table_name(line: &str) -> Option<&str> {
    line.strip_prefix(".global ")?.split_once('[')?.0.rsplit(' ').next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fftdx::prelude::*;

    #[kernel]
    fn fill(cx: Context<Threads<4>>, output: &mut Batch<u32, 1>) {
        output.write(cx.item(), 1);
    }

    fn entry(name: &str, manifest: &str, table: &str) -> String {
        format!(".global .align 16 .b8 {table}[2] = {{1, 2}};\n{ENTRY}{name}(\n)\n{manifest}\n{{\nmov {table};\n}}\n")
    }

    #[test]
    fn keeps_one_kernel_and_its_tables() {
        let wanted = entry("fill", &manifest::<fill>(), "used");
        let text = [".version 7.8\n", &entry("fill_more", "", "first"), &wanted, &entry("other", "", "last")].concat();
        assert_eq!(Ptx(&text).extract::<fill>().unwrap(), format!(".version 7.8\n\n{wanted}\n"));
    }

    #[test]
    fn refuses_a_missing_or_different_kernel() {
        let other_name = entry("fill_more", &manifest::<fill>(), "table");
        assert!(matches!(Ptx(&other_name).extract::<fill>(), Err(Error::KernelNotFound { kernel: "fill" })));
        let other_shape = entry("fill", &manifest::<fill>().replace("block_x=4", "block_x=8"), "table");
        assert!(matches!(Ptx(&other_shape).extract::<fill>(), Err(Error::KernelMismatch { kernel: "fill" })));
    }
}
