//! Buffers in global memory, as a kernel sees them.

use super::reducible::{Ordered, Summand};
use crate::device::{self, Target, ThisThread, Watch};
use crate::element::Element;
use core::marker::PhantomData;
use core::ops::Deref;

/// A buffer in global memory. A kernel takes it as `&Global<T>` to read it, or `&mut Global<T>` to write it too.
///
/// Every thread has its own view of the same memory, so the view lends no references: values are copied in and out.
/// Threads that race on an element get one of the values written, or a mixture, and the emulator reports them.
///
/// The extent `E` says how long the buffer must be. The launcher refuses a shorter one.
pub struct Global<T, E = AnyLength> {
    start: *mut T,
    len: usize,
    writable: bool,
    watch: Watch,
    extent: PhantomData<E>,
}

/// A buffer with a row of `N` elements for each item of the batch. Its length in the kernel is exactly that.
pub type Batch<T, const N: usize> = Global<T, PerItem<N>>;

/// A buffer of `N` elements that all items share, such as a filter or a window.
pub type Array<T, const N: usize> = Global<T, AtLeast<N>>;

/// How long a [`Global`] must be: [`AnyLength`], [`PerItem`] or [`AtLeast`].
pub trait Extent: sealed::Sealed + 'static {
    #[doc(hidden)]
    const PER_ITEM: Option<usize> = None;
    #[doc(hidden)]
    const FIXED: Option<usize> = None;
}

mod sealed {
    pub trait Sealed {}
}

/// The extent of a plain [`Global`].
#[derive(Debug)]
pub enum AnyLength {}
impl sealed::Sealed for AnyLength {}
impl Extent for AnyLength {}

/// The extent of a [`Batch`].
#[derive(Debug)]
pub enum PerItem<const N: usize> {}
impl<const N: usize> sealed::Sealed for PerItem<N> {}
impl<const N: usize> Extent for PerItem<N> {
    const PER_ITEM: Option<usize> = Some(N);
}

/// The extent of an [`Array`].
#[derive(Debug)]
pub enum AtLeast<const N: usize> {}
impl<const N: usize> sealed::Sealed for AtLeast<N> {}
impl<const N: usize> Extent for AtLeast<N> {
    const FIXED: Option<usize> = Some(N);
}

impl<T: Element, E: Extent> Global<T, E> {
    /// A view to read, for a kernel that is not declared with [`kernel`](crate::kernel). See
    /// [`Context::from_shared`](crate::Context::from_shared).
    ///
    /// # Safety
    /// `start` is in global memory, aligned to the size of `T`, and valid for `len` elements while the view lives.
    /// Nothing writes them during the launch, and the view is never borrowed mutably.
    ///
    /// # Panics
    /// If the view is an [`Array`] of more than `len` elements.
    #[inline(always)]
    pub unsafe fn from_raw_parts(start: *const T, len: usize) -> Self {
        Self::view(start.cast_mut(), len, false)
    }

    /// A view to read and write, otherwise as [`from_raw_parts`](Self::from_raw_parts).
    ///
    /// # Safety
    /// `start` is in global memory, aligned to the size of `T`, and valid for reads and writes of `len` elements while
    /// the view lives. No Rust reference to them is in use in that time.
    #[inline(always)]
    pub unsafe fn from_raw_parts_mut(start: *mut T, len: usize) -> Self {
        Self::view(start, len, true)
    }

    #[inline(always)]
    fn view(start: *mut T, len: usize, writable: bool) -> Self {
        // A constant length removes bounds checks. Only a foreign launcher can fail this one.
        let used = E::FIXED.unwrap_or(len);
        assert!(used <= len, "a buffer is shorter than its `Array`");
        Self { start, len: used, writable, watch: Watch::NONE, extent: PhantomData }
    }

    /// Lets the emulator see the accesses to a writable view.
    ///
    /// # Safety
    /// The result is used only while `this` runs.
    #[inline(always)]
    pub(super) unsafe fn watched(self, this: ThisThread) -> Self {
        // SAFETY: the watch is used no longer than the view.
        let watch = if self.writable { unsafe { Watch::new(this, self.start, self.len) } } else { self.watch };
        Self { watch, ..self }
    }

    /// A copy that blames the caller for its accesses. It must not outlive the borrow, nor be written if that is
    /// shared.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn at_caller(&self) -> Self {
        Self { watch: self.watch.at_caller(), ..*self }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Element `index`, or `None` past the end.
    #[inline(always)]
    #[track_caller]
    pub fn get(&self, index: usize) -> Option<T> {
        // SAFETY: the index is in bounds.
        if index < self.len { Some(unsafe { self.at_caller().read_unchecked(index) }) } else { None }
    }

    /// Element `index`.
    ///
    /// # Panics
    /// Past the end. On the GPU a panic stops the kernel, and the launch returns an error.
    #[inline(always)]
    #[track_caller]
    pub fn read(&self, index: usize) -> T {
        assert!(index < self.len, "read of element {index} of a buffer of {}", self.len);
        // SAFETY: the index is in bounds.
        unsafe { self.at_caller().read_unchecked(index) }
    }

    /// Sets element `index`.
    ///
    /// # Panics
    /// Past the end, like [`Self::read`].
    #[inline(always)]
    #[track_caller]
    pub fn write(&mut self, index: usize, value: T) {
        assert!(index < self.len, "write to element {index} of a buffer of {}", self.len);
        // SAFETY: the index is in bounds.
        unsafe { self.at_caller().write_unchecked(index, value) }
    }

    /// The `N` elements from `start` on, as an [`Array`]. Its bounds are checked here, and not again for an index that
    /// the compiler knows to be below `N`, such as a transform's.
    ///
    /// # Panics
    /// If they pass the end, like [`Self::read`].
    #[inline(always)]
    #[track_caller]
    pub fn array<const N: usize>(&self, start: usize) -> impl Deref<Target = Array<T, N>> {
        let Self { len, writable, watch, .. } = *self;
        assert!(len >= N && start <= len - N, "{N} elements from {start} on overrun a buffer of {len}");
        ReadOnly(Global { start: self.start.wrapping_add(start), len: N, writable, watch, extent: PhantomData })
    }

    /// Adds `value` to element `index` in one indivisible step, and returns what was there. A complex value takes a
    /// step for each part.
    ///
    /// Threads arrive in any order, so a sum of floats may round differently in each run. The GPU takes a subnormal
    /// `f32` for zero here. An atomic operation orders no other access, and races with a plain one to its element.
    ///
    /// # Panics
    /// Past the end, like [`Self::read`].
    #[inline(always)]
    #[track_caller]
    pub fn atomic_add(&mut self, index: usize, value: T) -> T
    where
        T: Summand,
    {
        self.check_update(index);
        // SAFETY: the index is in bounds.
        unsafe { self.at_caller().add_unchecked(index, value) }
    }

    /// Keeps the lesser of `value` and element `index`, which must not be NaN. All else is as for [`Self::atomic_add`].
    #[inline(always)]
    #[track_caller]
    pub fn atomic_min(&mut self, index: usize, value: T) -> T
    where
        T: Ordered,
    {
        self.check_update(index);
        // SAFETY: the index is in bounds, so the target is valid.
        unsafe { self.at_caller().update(index, |target| T::extreme_at(target, false, value)) }
    }

    /// Keeps the greater, as [`Self::atomic_min`] keeps the lesser.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_max(&mut self, index: usize, value: T) -> T
    where
        T: Ordered,
    {
        self.check_update(index);
        // SAFETY: the index is in bounds, so the target is valid.
        unsafe { self.at_caller().update(index, |target| T::extreme_at(target, true, value)) }
    }

    #[inline(always)]
    #[track_caller]
    fn check_update(&self, index: usize) {
        assert!(index < self.len, "atomic update of element {index} of a buffer of {}", self.len);
    }

    /// Adds to element `index` atomically, with no check.
    ///
    /// # Safety
    /// `index < self.len()`.
    #[inline(always)]
    pub(crate) unsafe fn add_unchecked(&mut self, index: usize, value: T) -> T
    where
        T: Summand,
    {
        // SAFETY: the element lies in the view, so the target is valid.
        unsafe { self.update(index, |target| T::add_at(target, value)) }
    }

    /// Runs an atomic `operation` on element `index`.
    ///
    /// # Safety
    /// `index < self.len()`.
    #[inline(always)]
    unsafe fn update(&mut self, index: usize, operation: impl FnOnce(Target) -> T) -> T {
        let element = self.start.wrapping_add(index);
        let old = operation(Target::Global(element.cast()));
        // SAFETY: the element lies in the view, and has no padding.
        unsafe { self.watch.atomic(element, old) };
        old
    }

    /// Element `index`, with no check.
    ///
    /// # Safety
    /// `index < self.len()`.
    #[inline(always)]
    pub(crate) unsafe fn read_unchecked(&self, index: usize) -> T {
        self.watch.read(self.start.wrapping_add(index));
        // SAFETY: the element lies in the view, whose memory is valid and aligned.
        unsafe { device::read_global(self.start.add(index), self.writable) }
    }

    /// Sets element `index`, with no check.
    ///
    /// # Safety
    /// `index < self.len()`.
    #[inline(always)]
    pub(crate) unsafe fn write_unchecked(&mut self, index: usize, value: T) {
        // SAFETY: the element lies in the view, and only a writable view is borrowed mutably.
        unsafe {
            self.watch.write(self.start.add(index), value);
            device::write_global(self.start.add(index), value);
        }
    }

    /// Whether one instruction can move an even element together with the next.
    #[inline(always)]
    pub(crate) fn moves_two_at_once(&self) -> bool {
        self.moves_two_from(0)
    }

    /// The same for elements that are counted from `first`.
    #[inline(always)]
    pub(crate) fn moves_two_from(&self, first: usize) -> bool {
        size_of::<T>() <= 8 && self.start.wrapping_add(first).addr().is_multiple_of(2 * size_of::<T>())
    }

    /// Element `index` and the next, by one instruction.
    ///
    /// # Safety
    /// `index + 1 < self.len()`, and the buffer [`Self::moves_two_from`] `index`.
    #[inline(always)]
    pub(crate) unsafe fn read_two(&self, index: usize) -> [T; 2] {
        self.watch.read(self.start.wrapping_add(index));
        self.watch.read(self.start.wrapping_add(index + 1));
        // SAFETY: both elements lie in the view, and the pair is aligned to its size.
        unsafe { device::read_global(self.start.add(index).cast(), self.writable) }
    }

    /// Sets element `index` and the next, by one instruction.
    ///
    /// # Safety
    /// As [`Self::read_two`].
    #[inline(always)]
    pub(crate) unsafe fn write_two(&mut self, index: usize, values: [T; 2]) {
        // SAFETY: both elements lie in a writable view, and the pair is aligned to its size.
        unsafe {
            self.watch.write(self.start.add(index), values[0]);
            self.watch.write(self.start.add(index + 1), values[1]);
            device::write_global(self.start.add(index).cast(), values);
        }
    }

    /// Asks the L2 cache for element `index`.
    ///
    /// # Safety
    /// `index < self.len()`.
    #[inline(always)]
    pub(crate) unsafe fn prefetch(&self, index: usize) {
        // SAFETY: the element lies in the view.
        unsafe { device::prefetch(self.start.add(index).cast()) }
    }
}

/// A view that lends itself only to be read.
struct ReadOnly<V>(V);

impl<V> Deref for ReadOnly<V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        &self.0
    }
}

impl<T: Element, const N: usize> Batch<T, N> {
    /// Whether the batch has a row for `item`. It has none for the spare items of its last block.
    #[inline(always)]
    pub fn has_row(&self, item: usize) -> bool {
        item < self.len / N
    }

    /// What tells this batch from another.
    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        self.start as usize
    }
}
