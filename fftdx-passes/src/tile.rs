//! Lines in shared memory, at places that are known only at run time.

use crate::Real;
use crate::conversion::{Source, Target};
use crate::tiling::Placement;
use core::hint::assert_unchecked;
use fftdx::{Complex, Shared};

/// The tile, without the bounds checks that would double the cost of an access.
#[derive(Clone, Copy)]
pub struct Memory<'a, T>(pub Shared<'a, Complex<T>>);

impl<T: Real> Memory<'_, T> {
    /// # Safety
    /// `place` lies in the tile.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn read(self, place: u32) -> Complex<T> {
        // SAFETY: the caller's contract.
        unsafe { assert_unchecked((place as usize) < self.0.len()) };
        self.0.read(place as usize)
    }

    /// # Safety
    /// As [`Self::read`].
    #[inline(always)]
    #[track_caller]
    pub unsafe fn write(self, place: u32, value: Complex<T>) {
        // SAFETY: the caller's contract.
        unsafe { assert_unchecked((place as usize) < self.0.len()) };
        self.0.write(place as usize, value);
    }
}

/// The tile, with each line's points in natural order.
pub struct Placed<'a, T, const TERMS: usize> {
    pub memory: Memory<'a, T>,
    pub points: Placement<TERMS>,
}

impl<T: Real, const TERMS: usize> Source<T> for Placed<'_, T, TERMS> {
    #[inline(always)]
    unsafe fn fetch(&self, line: u64, point: u64) -> Complex<T> {
        // SAFETY: the caller's contract.
        unsafe { self.memory.read(line as u32 + self.points.of(point as u32)) }
    }
}

impl<T: Real, const TERMS: usize> Target<T> for Placed<'_, T, TERMS> {
    #[inline(always)]
    unsafe fn put(&self, line: u64, point: u64, value: Complex<T>) {
        // SAFETY: the caller's contract.
        unsafe { self.memory.write(line as u32 + self.points.of(point as u32), value) }
    }
}
