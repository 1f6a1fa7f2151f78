//! How a thread reads its twiddles from the table.

use super::prepared::PreparedPass;
use super::twiddle_table::Section;
use super::varying::{On, Short, widen};
use crate::butterfly::Values;
use crate::butterfly::merged::Twiddle;
use crate::constant::Known;
use crate::device::{known, unroll};
use crate::machine::Machine;
use crate::plan::Twiddling;
use crate::precision::{Precision, multiply};
use num_complex::Complex;

/// Loads the twiddles of a thread's butterfly in one round.
///
/// # Safety
/// `thread` is one of the pass's threads.
#[inline(always)]
pub unsafe fn load<T: Precision, K: Known<PreparedPass<'static, T>>>(
    prepared: &PreparedPass<T>,
    twiddles: &mut Values<T>,
    thread: Short<T>,
    round: usize,
) {
    let (Section { start, stored, width, .. }, sub_length) =
        known!(prepared: K => (prepared.section, prepared.pass.sub_length));
    let (pass, keeps) = known!(prepared: K => (&prepared.pass, prepared.pass.keeps_twiddles));
    let (varying, constant) = pass.butterfly_parts(thread, round);
    let (table, own) = (known!(prepared: K => prepared.twiddles), widen::<T>(pass.twiddle_set(varying)) * width);
    unroll!(row < [prepared: K => prepared.section.rows] => {
        let entry = start + (row * sub_length + pass.twiddle_set(constant) as usize) * width;
        // SAFETY: the two sets' numbers add up to less than `sub_length`, so the entry lies in the section. Sections
        // start at even indices, so a pair is aligned like the table.
        unsafe {
            if known!(prepared: K => prepared.section.width == 2) {
                [twiddles[2 * row], twiddles[2 * row + 1]] = On::<T>::read_table(table, own, entry, keeps);
            } else {
                twiddles[row] = On::<T>::read_table(table, own, entry, keeps);
            }
        }
    });
    if let Twiddling::Before { span } = known!(prepared: K => prepared.pass.twiddling) {
        // From the highest power down, so that no factor is overwritten before its last use.
        unroll!(i < [prepared: K => if prepared.section.derived > 0 { prepared.pass.twiddles() } else { 0 }] => {
            let power = known!(prepared: K => prepared.pass.twiddles()) - i;
            if power >= span {
                let (multiple, rest) = (twiddles[span - 2 + power / span], power % span);
                twiddles[power - 1] = if rest == 0 { multiple } else { multiply(twiddles[rest - 1], multiple) };
            }
        });
    } else {
        unroll!(i < [prepared: K => prepared.section.derived] => {
            let Twiddle { source, factor, .. } = known!(prepared: K => &prepared.merged.twiddles)[stored + i];
            let factor = Complex { re: T::from_f64(factor.re), im: T::from_f64(factor.im) };
            twiddles[stored + i] = multiply(twiddles[source], factor);
        });
    }
}

/// Loads the twiddles of all a thread's rounds into their places in `kept`.
///
/// # Safety
/// `thread` is one of the pass's threads.
#[cfg_attr(target_os = "cuda", inline(always))]
pub unsafe fn keep<T: Precision, K: Known<PreparedPass<'static, T>>>(
    prepared: &PreparedPass<T>,
    kept: &mut Values<T>,
    thread: Short<T>,
) {
    let (first, count) = known!(prepared: K => (prepared.section.first_kept, prepared.section.count()));
    unroll!(set < [prepared: K => prepared.section.sets] => {
        let mut twiddles = const { [Complex::ZERO; _] };
        // SAFETY: the caller promises that `thread` is one of the pass's.
        unsafe { load::<T, K>(prepared, &mut twiddles, thread, set) };
        unroll!(i < [prepared: K => prepared.section.count()] => kept[first + set * count + i] = twiddles[i]);
    });
}

/// Gives what [`load`] would, from what [`keep`] loaded.
#[inline(always)]
pub fn recall<T: Precision, K: Known<PreparedPass<'static, T>>>(
    prepared: &PreparedPass<T>,
    twiddles: &mut Values<T>,
    kept: &Values<T>,
    round: usize,
) {
    let (first, count, sets) =
        known!(prepared: K => (prepared.section.first_kept, prepared.section.count(), prepared.section.sets));
    unroll!(i < [prepared: K => prepared.section.count()] => twiddles[i] = kept[first + round % sets * count + i]);
}
