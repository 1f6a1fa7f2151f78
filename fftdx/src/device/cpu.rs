//! The CPU back end. Barriers and shared memory go to an [`Emulator`].

use super::emulator::{Emulator, Scope, Site};
use crate::{constant::Known, element::Element};
use core::ops::Range;
use core::panic::Location;
use core::{ptr, slice};

pub use libm::{fma as fma_f64, fmaf as fma_f32};

pub fn negate_f32(value: f32) -> f32 {
    -value
}

pub fn negate_f64(value: f64) -> f64 {
    -value
}

/// Declares the lesser or the greater of two floats, as the GPU has it.
macro_rules! extreme {
    ($($name:ident $wins:ident $real:ident),*) => {$(
        pub fn $name(a: $real, b: $real) -> $real {
            if a.is_nan() || (!b.is_nan() && b.total_cmp(&a).$wins()) { b } else { a }
        }
    )*};
}
extreme!(lesser_f32 is_lt f32, greater_f32 is_gt f32, lesser_f64 is_lt f64, greater_f64 is_gt f64);

/// `known!(value: K => expression)`, where `K` is [`Known`] to carry `value`, is a constant on the GPU. Here it is
/// computed from `value` at run time, so that one copy of the passes serves every plan and debug builds stay quick.
macro_rules! known {
    ($value:ident: $Known:ty => $expression:expr) => {{
        let _ = core::marker::PhantomData::<$Known>;
        $expression
    }};
}

/// Calls `$body` for each index below a count. Not by an iterator, which is slow in a debug build.
macro_rules! repeat {
    ([$value:ident: $Known:ty => $count:expr], $body:expr) => {
        $crate::device::repeat!([$crate::device::known!($value: $Known => $count)], $body)
    };
    ([$count:expr], $body:expr) => {{
        let (count, mut body) = ($count, $body);
        $crate::constant::const_for!(index in 0..count => body(index));
    }};
}

/// `if`. The GPU's form computes both sides.
macro_rules! select {
    ($condition:expr, $then:expr, $otherwise:expr) => {
        if $condition { $then } else { $otherwise }
    };
}
pub(crate) use {known, repeat, select};

/// What code that uses `known!` is instantiated with in place of `K`.
pub type Specialised<K> = <K as Erase>::Unknown;

pub trait Erase {
    type Unknown;
}

impl<K> Erase for K {
    type Unknown = Unknown;
}

pub enum Unknown {}

impl<V: 'static> Known<V> for Unknown {
    const VALUE: &'static V = panic!("on the CPU, `known!` reads the run-time value");
}

/// One emulated thread.
#[derive(Clone, Copy)]
pub struct ThisThread<'a> {
    pub(super) emulator: &'a dyn Emulator,
    thread: [u32; 3],
    block: u32,
    /// The items of the last block that lie past the end of the batch.
    pub(crate) spare_items: u32,
    pub(super) site: Site,
}

impl<'a> ThisThread<'a> {
    /// Thread `thread`, by x, y and z, of block `block`.
    pub fn emulated(emulator: &'a dyn Emulator, thread: [u32; 3], block: u32) -> Self {
        Self { emulator, thread, block, spare_items: 0, site: Location::caller() }
    }

    /// Its x, y and z.
    pub fn position(self) -> [u32; 3] {
        self.thread
    }

    pub(crate) fn with_shared_at(_generic: *mut u8) -> Self {
        panic!(
            "`Context::from_shared` is for the GPU: to run on the emulator, declare the kernel with `#[fftdx::kernel]`"
        )
    }

    /// Blames the caller for what is done through the result.
    #[track_caller]
    pub(crate) fn at_caller(self) -> Self {
        Self { site: Location::caller(), ..self }
    }

    #[cfg(feature = "run-time-plans")]
    pub(crate) fn emulator(self) -> &'a dyn Emulator {
        self.emulator
    }

    #[cfg(feature = "run-time-plans")]
    pub(crate) fn site(self) -> Site {
        self.site
    }

    pub(crate) fn thread_x(self) -> u32 {
        self.thread[0]
    }

    pub(crate) fn thread_y(self) -> u32 {
        self.thread[1]
    }

    pub(crate) fn thread_z(self) -> u32 {
        self.thread[2]
    }

    pub(crate) fn block(self) -> u32 {
        self.block
    }

    pub(crate) fn blocks(self) -> u32 {
        self.emulator.blocks()
    }

    /// The address of the block's shared memory.
    pub(crate) fn shared_start(self) -> u32 {
        0
    }

    pub(crate) fn disguise(self, value: u32) -> u32 {
        value
    }

    /// Has the emulator check that all threads come to their next barriers through the same calls.
    pub(crate) fn converging(self) -> Self {
        self.emulator.converge();
        self
    }

    /// Has the emulator report a later read of what the user kept at these addresses.
    pub(crate) fn spoil_shared(self, addresses: Range<u32>) {
        self.emulator.spoil_shared(addresses, self.site);
    }

    /// Has the emulator report if that has happened to `address`.
    pub(crate) fn check_unspoilt(self, address: u32) {
        self.emulator.check_unspoilt(address, self.site);
    }

    pub(crate) fn print_line(self, text: core::fmt::Arguments) {
        self.emulator.print_line(text);
    }

    pub(crate) fn shuffle(self, value: u32, lane: u32) -> u32 {
        self.emulator.shuffle(value, lane, self.site)
    }

    pub(crate) fn shuffle_xor(self, value: u32, own_lane: u32, mask: u32) -> u32 {
        self.shuffle(value, own_lane ^ mask)
    }

    /// Emulated threads run one at a time, so they never come here together.
    pub(crate) fn is_unanimous(self, _value: usize) -> bool {
        false
    }

    pub(crate) fn sync_warp(self) {
        self.emulator.barrier(Scope::Warp, self.site);
    }

    pub(crate) fn sync_block(self, only_first: Option<u32>) {
        self.emulator.barrier(if only_first.is_some() { Scope::Part } else { Scope::Block }, self.site);
    }

    /// A cluster barrier, which on the GPU orders only earlier reads before later writes.
    pub(crate) fn sync_cluster_reads(self) {
        self.sync_cluster();
    }

    pub(crate) fn sync_cluster(self) {
        self.emulator.barrier(Scope::Cluster, self.site);
    }

    /// Reads shared memory.
    ///
    /// # Safety
    /// `T` is an element or two, of at most 16 bytes. `address` is aligned to its size, with that much of the block's
    /// shared memory behind it.
    pub(crate) unsafe fn read_shared<T: Copy + Default>(self, address: u32) -> T {
        let mut value = T::default();
        // SAFETY: an element has no padding, and any bytes make a valid one.
        let bytes = unsafe { slice::from_raw_parts_mut(ptr::from_mut(&mut value).cast(), size_of::<T>()) };
        self.emulator.read_shared(address, bytes, self.site);
        value
    }

    /// Writes shared memory.
    ///
    /// # Safety
    /// As [`Self::read_shared`].
    pub(crate) unsafe fn write_shared<T: Copy>(self, address: u32, value: T) {
        // SAFETY: elements have no padding.
        self.emulator.write_shared(address, unsafe { bytes_of(&value) }, self.site);
    }

    /// Writes the shared memory of `block` of the cluster.
    ///
    /// # Safety
    /// As [`Self::read_shared`], for the sum of `address` in `block` of the cluster.
    pub(crate) unsafe fn write_remote<T: Copy>(self, block: u32, address: [u32; 2], value: T) {
        // SAFETY: elements have no padding.
        self.emulator.write_remote(block, address[0] + address[1], unsafe { bytes_of(&value) }, self.site);
    }
}

/// The bytes of `value`.
///
/// # Safety
/// `T` has no padding.
pub(super) unsafe fn bytes_of<T>(value: &T) -> &[u8] {
    // SAFETY: with no padding, every byte is initialised.
    unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), size_of::<T>()) }
}

/// Reads global memory.
///
/// # Safety
/// `from` is valid for reads and aligned to the size of `T`.
pub unsafe fn read_global<T: Copy>(from: *const T, _writable: bool) -> T {
    // SAFETY: `from` is valid and aligned. Emulated threads take turns, so they cannot race.
    unsafe { from.read() }
}

/// Writes global memory.
///
/// # Safety
/// `to` is valid for writes and aligned to the size of `T`.
pub unsafe fn write_global<T: Copy>(to: *mut T, value: T) {
    // SAFETY: `to` is valid and aligned. Emulated threads take turns, so they cannot race.
    unsafe { to.write(value) }
}

/// Reads a table.
///
/// # Safety
/// `from` points to a constant element or pair of elements, of at most 16 bytes, aligned to its size.
pub unsafe fn read_table<T: Copy>(from: *const T) -> T {
    // SAFETY: the table is valid, aligned, and never written.
    unsafe { from.read() }
}

pub use read_table as read_table_once;

pub fn compute_now<T: Element>(_value: T) {}

pub fn recomputed(value: u32) -> u32 {
    value
}

/// Does nothing: only a GPU has a use for a prefetch.
///
/// # Safety
/// `address` lies in a buffer.
pub unsafe fn prefetch(_address: *const u8) {}

/// The emulator calls `Kernel::run`, and needs no entry point.
#[doc(hidden)]
#[macro_export]
macro_rules! __entry_point {
    ($($entry:tt)*) => {};
}
