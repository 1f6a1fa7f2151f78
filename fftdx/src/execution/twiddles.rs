//! A chain's table of twiddles: its layout, its values, and how a thread reads its share.
//!
//! Each pass has a section. A section is rows of 16-byte entries, one entry for each output `k` of the passes before,
//! so that neighbouring threads read neighbouring entries with the widest load.

use super::schedule::Stage;
use crate::butterfly::Values;
use crate::butterfly::twisted::{Program, Twiddle};
use crate::constant::{Known, const_for, min};
use crate::device::{self, known, unroll};
use crate::plan::{Chain, Pass, Twiddling};
use crate::roots::root;
use crate::{Precision, multiply};
use num_complex::Complex;

#[derive(Clone, Copy)]
pub struct Section {
    start: usize,
    /// How many of a butterfly's twiddles are stored, and how many more are computed from those.
    stored: usize,
    derived: usize,
    /// Twiddles in one entry.
    width: usize,
    rows: usize,
    end: usize,
    /// Where the pass's twiddles start among those that a thread keeps, and how many sets of them its rounds need.
    first_kept: usize,
    sets: usize,
}

impl Section {
    pub const EMPTY: Self = Self { start: 0, stored: 0, derived: 0, width: 1, rows: 0, end: 0, first_kept: 0, sets: 0 };

    pub const fn of(chain: &Chain, index: usize) -> Self {
        let (pass, before) = (chain.pass(index), if index == 0 { Self::EMPTY } else { Self::of(chain, index - 1) });
        let (start, first_kept) = (before.end.next_multiple_of(2), before.first_kept + before.sets * before.count());
        let stored = match pass.twiddling {
            Twiddling::None => return Self { start, end: start, first_kept, ..Self::EMPTY },
            Twiddling::Before => pass.twiddles(),
            Twiddling::Merged { stored, .. } => stored,
        };
        let width = min(stored, 16 / chain.value_bytes);
        let (rows, derived, sets) = (stored.div_ceil(width), pass.twiddles() - stored, pass.twiddle_sets());
        Self { start, stored, derived, width, rows, end: start + rows * pass.done * width, first_kept, sets }
    }

    const fn count(&self) -> usize {
        self.stored + self.derived
    }
}

pub const fn table_len(chain: &Chain) -> usize {
    if chain.radices.count == 0 { 0 } else { Section::of(chain, chain.radices.count - 1).end }
}

pub const fn fill(chain: &Chain, table: &mut [Complex<f64>]) {
    const_for!(index in 0..chain.radices.count => {
        let (Pass { radix, done, twiddling, .. }, section) = (chain.pass(index), Section::of(chain, index));
        const_for!(i in 0..section.stored => {
            let first = section.start + i / section.width * done * section.width + i % section.width;
            if let Twiddling::Merged { form, .. } = twiddling {
                let twiddle = &Program::of(radix, form).twiddles[i];
                const_for!(k in 0..done => table[first + k * section.width] = twiddle.entry(k, done));
            } else {
                const_for!(k in 0..done => table[first + k * section.width] = root(k * (i + 1), done * radix));
            }
        });
    });
}

/// The twiddles of a thread's butterfly in one round.
///
/// # Safety
/// `thread` is one of the stage's threads.
#[inline(always)]
pub unsafe fn load<T: Precision, S: Known<Stage<'static, T>>>(
    stage: &Stage<T>,
    twiddles: &mut Values<T>,
    thread: u32,
    round: usize,
) {
    let (Section { start, stored, width, .. }, done) = known!(stage: S => (stage.section, stage.pass.done));
    let (pass, keeps) = known!(stage: S => (&stage.pass, stage.pass.keeps_twiddles));
    let [varying, constant] = pass.butterfly_parts(thread, round);
    let own = known!(stage: S => stage.twiddles).as_ptr().wrapping_add(pass.twiddle_set(varying) * width);
    unroll!(row < [stage: S => stage.section.rows] => {
        let entry = own.wrapping_add(start + (row * done + pass.twiddle_set(constant)) * width);
        // SAFETY: the two sets' numbers add up to less than `done`, so the entry lies in the section. Sections start at
        // even indices, so a pair is aligned like the table.
        unsafe {
            if known!(stage: S => stage.section.width == 2) {
                [twiddles[2 * row], twiddles[2 * row + 1]] = read(entry.cast(), keeps);
            } else {
                twiddles[row] = read(entry, keeps);
            }
        }
    });
    unroll!(i < [stage: S => stage.section.derived] => {
        let Twiddle { source, factor, .. } = known!(stage: S => &stage.twisted.twiddles)[stored + i];
        let factor = Complex { re: T::from_f64(factor.re), im: T::from_f64(factor.im) };
        twiddles[stored + i] = multiply(twiddles[source], factor);
    });
}

/// Loads the twiddles of all a thread's rounds into their places in `kept`.
///
/// # Safety
/// As [`load`].
#[cfg_attr(target_os = "cuda", inline(always))]
pub unsafe fn keep<T: Precision, S: Known<Stage<'static, T>>>(stage: &Stage<T>, kept: &mut Values<T>, thread: u32) {
    let (first, count) = known!(stage: S => (stage.section.first_kept, stage.section.count()));
    unroll!(set < [stage: S => stage.section.sets] => {
        let mut twiddles = const { [Complex::ZERO; _] };
        // SAFETY: the caller's contract.
        unsafe { load::<T, S>(stage, &mut twiddles, thread, set) };
        unroll!(i < [stage: S => stage.section.count()] => kept[first + set * count + i] = twiddles[i]);
    });
}

/// What [`load`] would give, from what [`keep`] loaded.
#[inline(always)]
pub fn recall<T: Precision, S: Known<Stage<'static, T>>>(
    stage: &Stage<T>,
    twiddles: &mut Values<T>,
    kept: &Values<T>,
    round: usize,
) {
    let (first, count, sets) =
        known!(stage: S => (stage.section.first_kept, stage.section.count(), stage.section.sets));
    unroll!(i < [stage: S => stage.section.count()] => twiddles[i] = kept[first + round % sets * count + i]);
}

/// # Safety
/// As `device::read_table`.
#[inline(always)]
unsafe fn read<V: Copy>(entry: *const V, keeps: bool) -> V {
    // SAFETY: the caller's contract.
    unsafe { if keeps { device::read_table_once(entry) } else { device::read_table(entry) } }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{AUTO, Kind, Request};

    #[test]
    fn a_table_is_at_most_half_as_long_again_as_its_chain() {
        let plan = |size| Kind::Complex.plan(Request::block::<f32, crate::Sm90>(size, AUTO, AUTO)).ok();
        for plan in (24_576..=32_768).filter_map(plan) {
            assert!(2 * table_len(&plan.chains[0]) <= 3 * plan.size, "{plan}");
        }
    }

    #[test]
    fn a_clusters_table_fits_the_longest_constant() {
        for (size, held, blocks) in (0..11 * 5 * 4).map(|i| (256 << (i % 11), 4 << (i / 11 % 5), 2 << (i / 55))) {
            for request in [Request::block::<f32, crate::Sm90>, Request::block::<f64, crate::Sm90>] {
                let plan = Kind::Complex.plan(Request { cluster: Some(blocks), ..request(size, held, 1) });
                plan.iter().for_each(|plan| assert!(table_len(&plan.chains[0]) <= 98_304, "{plan}"));
            }
        }
    }
}
