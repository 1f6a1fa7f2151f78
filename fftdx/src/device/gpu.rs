//! Threads, barriers and memory on the GPU, in inline PTX.
//!
//! Memory is only ever reached through `asm!`. Threads may therefore race on it without undefined behaviour in Rust,
//! and a complex value moves in one instruction although Rust aligns it like its parts.

use crate::constant::Aligned;
use crate::element::Element;
use core::arch::asm;
use core::marker::PhantomData;
use core::mem::transmute_copy;

/// Evaluates to the `$T` that the instruction `$load` reads at `$address`, which is held in a `$class` register.
macro_rules! load {
    ($T:ty, $load:literal, $class:ident $address:expr) => {
        if const { size_of::<$T>() == 16 && align_of::<$T>() == 8 } {
            let (a, b): (u64, u64);
            asm!(concat!($load, ".v2.b64 {{{}, {}}}, [{}];"), out(reg64) a, out(reg64) b, in($class) $address);
            transmute_copy(&[a, b])
        } else if const { size_of::<$T>() == 16 } {
            let (a, b, c, d): (u32, u32, u32, u32);
            asm!(
                concat!($load, ".v4.b32 {{{}, {}, {}, {}}}, [{}];"),
                out(reg32) a, out(reg32) b, out(reg32) c, out(reg32) d, in($class) $address,
            );
            transmute_copy(&[a, b, c, d])
        } else if const { align_of::<$T>() == 8 } {
            let bits: u64;
            asm!(concat!($load, ".b64 {}, [{}];"), out(reg64) bits, in($class) $address);
            transmute_copy(&bits)
        } else if const { size_of::<$T>() == 8 } {
            let (a, b): (u32, u32);
            asm!(concat!($load, ".v2.b32 {{{}, {}}}, [{}];"), out(reg32) a, out(reg32) b, in($class) $address);
            transmute_copy(&[a, b])
        } else {
            let bits: u32;
            asm!(concat!($load, ".b{} {}, [{}];"), const 8 * size_of::<$T>(), out(reg32) bits, in($class) $address);
            transmute_copy(&bits)
        }
    };
}

/// The counterpart of `load!`, for elements.
macro_rules! store {
    ($T:ty, $store:literal, $class:ident $address:expr, $value:expr) => {
        if const { size_of::<$T>() == 16 && align_of::<$T>() < 8 } {
            let [a, b, c, d]: [u32; 4] = transmute_copy(&$value);
            asm!(
                concat!($store, ".v4.b32 [{}], {{{}, {}, {}, {}}};"),
                in($class) $address, in(reg32) a, in(reg32) b, in(reg32) c, in(reg32) d,
            );
        } else if const { size_of::<$T>() == 16 } {
            let [a, b]: [u64; 2] = transmute_copy(&$value);
            asm!(concat!($store, ".v2.b64 [{}], {{{}, {}}};"), in($class) $address, in(reg64) a, in(reg64) b);
        } else if const { align_of::<$T>() == 8 } {
            asm!(concat!($store, ".b64 [{}], {};"), in($class) $address, in(reg64) transmute_copy::<$T, u64>(&$value));
        } else if const { size_of::<$T>() == 8 } {
            let [a, b]: [u32; 2] = transmute_copy(&$value);
            asm!(concat!($store, ".v2.b32 [{}], {{{}, {}}};"), in($class) $address, in(reg32) a, in(reg32) b);
        } else {
            let mut bits = 0u32;
            (&raw mut bits).cast::<$T>().write($value);
            asm!(concat!($store, ".b{} [{}], {};"), const 8 * size_of::<$T>(), in($class) $address, in(reg32) bits);
        }
    };
}

/// The running thread, and where its block keeps the memory that fftdx may use.
#[derive(Clone, Copy)]
pub struct ThisThread<'a> {
    /// The thread's x, y and z. They are read once: LLVM merges no two `asm!`, nor what is computed from them.
    thread: [u32; 3],
    block: u32,
    blocks: u32,
    /// The items of the last block that lie past the end of the batch.
    pub(crate) spare_items: u32,
    shared_start: u32,
    lifetime: PhantomData<&'a *const ()>,
}

/// Evaluates to a special register, which the hardware keeps below `$limit`.
macro_rules! special_register {
    ($name:literal < $limit:expr) => {{
        let value: u32;
        // SAFETY: this only reads the register, and CUDA launches no block or grid that passes the limit.
        unsafe {
            asm!(concat!("mov.u32 {}, %", $name, ";"), out(reg32) value, options(pure, nomem, nostack));
            core::hint::assert_unchecked(value < $limit);
        }
        value
    }};
}

/// An `asm!` for a barrier. LLVM does not know that it is one, and would copy it into both sides of a branch as it does
/// any block of up to ten statements, so ten empty ones go with it.
macro_rules! barrier {
    (@empty $($number:literal)*) => {
        $(_ = $number; asm!("", options(nostack));)*
    };
    ($($barrier:tt)*) => {{
        asm!($($barrier)*);
        barrier!(@empty 0 1 2 3 4 5 6 7 8 9);
    }};
}

impl ThisThread<'_> {
    #[inline(always)]
    fn new(shared_start: u32) -> Self {
        let block = special_register!("ctaid.x" < i32::MAX as u32);
        let thread =
            [special_register!("tid.x" < 1024), special_register!("tid.y" < 1024), special_register!("tid.z" < 64)];
        let blocks = special_register!("nctaid.x" < 1 << 31);
        Self { thread, block, blocks, spare_items: 0, shared_start, lifetime: PhantomData }
    }

    /// The thread of a kernel that `fftdx-build` compiles, which declares the array, after any static ones.
    #[inline(always)]
    pub(crate) fn with_dynamic_shared() -> Self {
        let shared_start;
        // SAFETY: this only takes an address.
        unsafe { asm!("mov.u32 {}, fftdx_shared;", out(reg32) shared_start, options(pure, nomem, nostack)) };
        Self::new(shared_start)
    }

    /// The thread of a kernel that has its own shared memory, at this generic address.
    #[inline(always)]
    pub(crate) fn with_shared_at(generic: *mut u8) -> Self {
        let address: u64;
        // SAFETY: this only converts an address.
        unsafe {
            asm!(
                "cvta.to.shared.u64 {}, {};",
                out(reg64) address, in(reg64) generic.expose_provenance(), options(pure, nomem, nostack),
            );
        }
        Self::new(address as u32)
    }

    #[inline(always)]
    pub(crate) fn thread_x(self) -> u32 {
        self.thread[0]
    }

    #[inline(always)]
    pub(crate) fn thread_y(self) -> u32 {
        self.thread[1]
    }

    #[inline(always)]
    pub(crate) fn thread_z(self) -> u32 {
        self.thread[2]
    }

    #[inline(always)]
    pub(crate) fn block(self) -> u32 {
        self.block
    }

    #[inline(always)]
    pub(crate) fn blocks(self) -> u32 {
        self.blocks
    }

    /// The address of the block's shared memory.
    #[inline(always)]
    pub(crate) fn shared_start(self) -> u32 {
        self.shared_start
    }

    /// `value`, in a way that no compiler sees through. The whole warp calls it.
    #[inline(always)]
    pub(crate) fn disguise(self, mut value: u32) -> u32 {
        // SAFETY: only the low five bits pick a lane, so each thread reads its own value back. The clock keeps two such
        // shuffles from being merged.
        unsafe {
            asm!(
                "mov.u32 {lanes}, %clock;",
                "shl.b32 {lanes}, {lanes}, 5;",
                "shfl.sync.bfly.b32 {value}, {value}, {lanes}, 31, -1;",
                value = inout(reg32) value, lanes = out(reg32) _, options(nostack),
            );
        }
        value
    }

    /// The `value` of another lane. The whole warp calls it.
    #[inline(always)]
    pub(crate) fn shuffle(self, mut value: u32, lane: u32) -> u32 {
        // SAFETY: threads that miss a shuffle can only hang the kernel or spoil its numbers.
        unsafe {
            asm!("shfl.sync.idx.b32 {0}, {0}, {1}, 31, -1;", inout(reg32) value, in(reg32) lane, options(nostack));
        }
        value
    }

    /// The same from the lane whose number differs by the bits of `mask`.
    #[inline(always)]
    pub(crate) fn shuffle_xor(self, value: u32, _own_lane: u32, mask: u32) -> u32 {
        let other;
        // SAFETY: threads that miss a shuffle can only hang the kernel or spoil its numbers.
        unsafe {
            asm!(
                "shfl.sync.bfly.b32 {}, {}, {}, 31, -1;",
                out(reg32) other, in(reg32) value, in(reg32) mask, options(nostack),
            );
        }
        other
    }

    /// Whether the whole warp has come here together, with one `value`.
    #[inline(always)]
    pub(crate) fn is_unanimous(self, value: usize) -> bool {
        let lanes: u32;
        // SAFETY: it waits only for lanes that are here.
        unsafe {
            asm!(
                "activemask.b32 {lanes};",
                "match.all.sync.b64 {lanes}, {value}, {lanes};",
                lanes = out(reg32) lanes, value = in(reg64) value, options(nostack),
            );
        }
        lanes == u32::MAX
    }

    #[inline(always)]
    pub(crate) fn sync_warp(self) {
        // SAFETY: threads that miss a barrier can only hang the kernel or spoil its numbers.
        unsafe { barrier!("bar.warp.sync -1;") }
    }

    /// Waits for the whole block, or for that many of its first threads. Not `bar.sync`, which is undefined if a
    /// compiler copies it into divergent branches.
    #[inline(always)]
    pub(crate) fn sync_block(self, only_first: Option<u32>) {
        // SAFETY: threads that miss a barrier can only hang the kernel or spoil its numbers.
        unsafe {
            match only_first {
                Some(threads) => barrier!("barrier.sync 1, {};", in(reg32) threads),
                None => barrier!("barrier.sync 0;"),
            }
        }
    }

    /// A cluster barrier that orders only earlier reads of a block's own memory before later writes to it. The block's
    /// fence completes those reads, and waits for no other SM as the cluster's would. A block barrier would not do: it
    /// only keeps its own block's later accesses behind them, and a remote write can pass a read that is still queued.
    #[inline(always)]
    pub(crate) fn sync_cluster_reads(self) {
        // SAFETY: threads that miss it can only hang the kernel, stop it or spoil its numbers.
        unsafe { barrier!("fence.acq_rel.cta;", "barrier.cluster.arrive.relaxed;", "barrier.cluster.wait;") }
    }

    /// Waits for the whole cluster. Not the aligned form, which is undefined if a compiler copies it into divergent
    /// branches.
    #[inline(always)]
    pub(crate) fn sync_cluster(self) {
        // SAFETY: threads that miss it can only hang the kernel, stop it or spoil its numbers.
        unsafe { barrier!("barrier.cluster.arrive;", "barrier.cluster.wait;") }
    }

    /// Reads shared memory.
    ///
    /// # Safety
    /// `T` is an element or two, of at most 16 bytes. `address` is aligned to its size, with that much of the block's
    /// shared memory behind it.
    #[inline(always)]
    pub(crate) unsafe fn read_shared<T: Copy>(self, address: u32) -> T {
        // SAFETY: the address is valid and aligned, and any bits make a valid element.
        unsafe { load!(T, "ld.shared", reg32 address) }
    }

    /// Writes shared memory.
    ///
    /// # Safety
    /// As [`Self::read_shared`].
    #[inline(always)]
    pub(crate) unsafe fn write_shared<T: Copy>(self, address: u32, value: T) {
        // SAFETY: the address is valid and aligned, and an element has no padding.
        unsafe { store!(T, "st.shared", reg32 address, value) }
    }

    /// Writes the shared memory of `block` of the cluster. The second part of `address` is a constant, which the
    /// instruction takes as its offset.
    ///
    /// # Safety
    /// As [`Self::read_shared`], for the sum of `address` in `block` of the cluster.
    #[inline(always)]
    pub(crate) unsafe fn write_remote<T: Copy>(self, block: u32, address: [u32; 2], value: T) {
        let start: u32;
        // SAFETY: the address is valid and aligned, and an element has no padding.
        unsafe {
            asm!(
                "mapa.shared::cluster.u32 {}, {}, {};",
                out(reg32) start, in(reg32) address[0], in(reg32) block, options(pure, nomem, nostack),
            );
            store!(T, "st.shared::cluster", reg32 start + address[1], value)
        }
    }
}

/// Reads global memory.
///
/// # Safety
/// `T` is an element or two, of at most 16 bytes. `from` is in global memory, valid for reads and aligned to the
/// size of `T`. Unless it is `writable`, nothing writes it while the kernel runs.
#[inline(always)]
pub unsafe fn read_global<T: Copy>(from: *const T, writable: bool) -> T {
    // SAFETY: the address is valid and aligned, and any bits make a valid element.
    unsafe { if writable { load!(T, "ld.global", reg64 from) } else { load!(T, "ld.global.nc", reg64 from) } }
}

/// Writes global memory.
///
/// # Safety
/// `T` is as for [`read_global`]. `to` is in global memory, valid for writes and aligned to the size of `T`.
#[inline(always)]
pub unsafe fn write_global<T: Copy>(to: *mut T, value: T) {
    // SAFETY: the address is valid and aligned, and an element has no padding.
    unsafe { store!(T, "st.global", reg64 to, value) }
}

/// Reads a table. Not by the read-only load: `ptxas` would merge those of two transforms, and keep the twiddles in
/// registers in between.
///
/// # Safety
/// `from` points to a constant element or pair of elements, of at most 16 bytes, aligned to its size.
#[inline(always)]
pub unsafe fn read_table<T: Copy>(from: *const T) -> T {
    // SAFETY: the table is valid and aligned. rustc keeps constants in global memory, where a generic address is also
    // the global one; rustc_codegen_nvvm may put them in constant memory.
    unsafe { if cfg!(nvvm) { load!(T, "ld", reg64 from) } else { load!(T, "ld.global", reg64 from) } }
}

/// A read that the compilers may share between transforms, and move out of a loop.
///
/// # Safety
/// As [`read_table`].
#[inline(always)]
pub unsafe fn read_table_once<T: Copy>(from: *const T) -> T {
    // SAFETY: the table is valid, aligned to the size of `T`, and never written.
    unsafe { if size_of::<T>() == 16 { (*from.cast::<Aligned<T>>()).0 } else { from.read() } }
}

/// Keeps LLVM from putting off the computation of a real or complex `value`. It costs no instruction.
#[inline(always)]
pub fn compute_now<T: Element>(value: T) {
    // SAFETY: the "instruction" is a comment, and an element has no padding.
    unsafe { store!(T, "// ", reg32 0, value) }
}

/// `value`, in a way that keeps LLVM from moving what is computed from it out of a loop or a branch.
#[inline(always)]
pub fn recomputed(mut value: u32) -> u32 {
    // SAFETY: the "instruction" is a comment.
    unsafe { asm!("// {}", inout(reg32) value, options(nomem, nostack)) };
    value
}

/// Asks the L2 cache for the line that holds `address`.
///
/// # Safety
/// `address` lies in a buffer.
#[inline(always)]
pub unsafe fn prefetch(address: *const u8) {
    // SAFETY: a prefetch changes nothing that a program can read.
    unsafe { asm!("prefetch.global.L2 [{}];", in(reg64) address, options(nostack)) }
}
