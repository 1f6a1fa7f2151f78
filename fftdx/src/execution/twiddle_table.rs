//! The layout and the values of a factorisation's table of twiddles.
//!
//! Each pass has a section. A section is rows of 16-byte entries, one entry for each output `k` of the passes before,
//! so that neighbouring threads read neighbouring entries with the widest load.

use crate::butterfly::merged::MergedButterfly;
use crate::constant::{const_for, min};
use crate::plan::{Factorisation, Pass, Twiddling};
use crate::roots::root;
use num_complex::Complex;

/// Where one pass's twiddles lie in the table.
#[derive(Clone, Copy)]
pub struct Section {
    /// The index of the first twiddle.
    pub start: usize,
    /// How many of a butterfly's twiddles are stored.
    pub stored: usize,
    /// How many more are computed from those.
    pub derived: usize,
    /// The twiddles in one entry.
    pub width: usize,
    pub rows: usize,
    /// The index after the last twiddle.
    end: usize,
    /// Where the pass's twiddles start among those that a thread keeps.
    pub first_kept: usize,
    /// The sets of twiddles that a thread's rounds need.
    pub sets: usize,
}

impl Section {
    pub const EMPTY: Self = Self { start: 0, stored: 0, derived: 0, width: 1, rows: 0, end: 0, first_kept: 0, sets: 0 };

    /// The section of pass `index`.
    pub const fn of(factorisation: &Factorisation, index: usize) -> Self {
        let pass = factorisation.pass(index);
        let before = if index == 0 { Self::EMPTY } else { Self::of(factorisation, index - 1) };
        let start = before.end.next_multiple_of(2);
        let first_kept = before.first_kept + before.sets * before.count();
        let stored = match pass.twiddling {
            Twiddling::None => return Self { start, end: start, first_kept, ..Self::EMPTY },
            Twiddling::Before { span } => span - 1 + (pass.radix - 1) / span,
            Twiddling::Merged { stored, .. } => stored,
        };
        let width = min(stored, 16 / factorisation.value_bytes);
        let rows = stored.div_ceil(width);
        let derived = pass.twiddles() - stored;
        let sets = pass.twiddle_sets();
        Self { start, stored, derived, width, rows, end: start + rows * pass.sub_length * width, first_kept, sets }
    }

    /// The twiddles of one butterfly.
    pub const fn count(&self) -> usize {
        self.stored + self.derived
    }
}

/// The length of the whole table.
pub const fn table_len(factorisation: &Factorisation) -> usize {
    if factorisation.radices.count == 0 { 0 } else { Section::of(factorisation, factorisation.radices.count - 1).end }
}

/// Writes the whole table.
pub const fn fill(factorisation: &Factorisation, table: &mut [Complex<f64>]) {
    const_for!(index in 0..factorisation.radices.count => {
        let Pass { radix, sub_length, twiddling, .. } = factorisation.pass(index);
        let section = Section::of(factorisation, index);
        const_for!(i in 0..section.stored => {
            let first = section.start + i / section.width * sub_length * section.width + i % section.width;
            if let Twiddling::Merged { form, .. } = twiddling {
                let twiddle = &MergedButterfly::of(radix, form).twiddles[i];
                const_for!(k in 0..sub_length => table[first + k * section.width] = twiddle.entry(k, sub_length));
            } else if let Twiddling::Before { span } = twiddling {
                let power = if i + 1 < span { i + 1 } else { (i + 2 - span) * span };
                const_for!(k in 0..sub_length => table[first + k * section.width] = root(k * power, sub_length * radix));
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::architecture::Sm90;
    use crate::plan::{AUTO, FORWARD, Kind, Request};

    #[test]
    fn a_table_is_at_most_half_as_long_again_as_its_factorisation() {
        let plan = |size| Kind::Complex.plan(Request::block::<f32, Sm90>(size, AUTO, AUTO)).ok();
        for plan in (24_576..=32_768).filter_map(plan) {
            assert!(2 * table_len(&plan.factorisations[FORWARD]) <= 3 * plan.size, "{plan}");
        }
    }

    #[test]
    fn a_clusters_table_fits_the_longest_constant() {
        for (size, held, blocks) in (0..11 * 5 * 4).map(|i| (256 << (i % 11), 4 << (i / 11 % 5), 2 << (i / 55))) {
            for request in [Request::block::<f32, Sm90>, Request::block::<f64, Sm90>] {
                let plan = Kind::Complex.plan(Request { cluster: Some(blocks), ..request(size, held, 1) });
                plan.iter().for_each(|plan| assert!(table_len(&plan.factorisations[FORWARD]) <= 98_304, "{plan}"));
            }
        }
    }
}
