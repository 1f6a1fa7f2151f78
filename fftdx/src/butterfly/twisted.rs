//! A DFT with its twiddles merged in, `y[q] = Σ x[j]·w^j·exp(-2πijq / radix)`, for a power-of-two radix.
//!
//! The outputs are a polynomial's values at `radix` points. Each level halves the polynomial modulo `z^h ∓ c`, at six
//! fused multiply-adds a pair. Sibling halves' constants differ by a factor of -i, so `radix / 2` twiddles serve,
//! half as many as multiplying first would load. Going depth first keeps few of them alive.
//!
//! The register file delivers two operands a cycle, not three, so what limits these steps is how many operands each
//! shares with its neighbour. A twiddle kept as `c·(1 + it)` makes the sum and the difference share all three.

use super::{Outputs, Slots, Values, add_product, scaled_sum_and_difference, sum_and_difference, times_minus_i};
use crate::constant::{const_for, log2};
use crate::plan::{Form, MAX_ELEMENTS};
use crate::{Precision, roots::root};
use num_complex::Complex;

const MAX_TWIDDLES: usize = MAX_ELEMENTS / 2;
const MAX_STEPS: usize = MAX_TWIDDLES * log2(MAX_ELEMENTS);

/// With `w = exp(-2πik / (done * radix))`, the root `exp(-2πi(k + done * residue) / (done << (level + 1)))`.
#[derive(Clone, Copy)]
pub struct Twiddle {
    pub level: usize,
    pub residue: usize,
    /// Its ratio to the twiddle of residue 0.
    pub factor: Complex<f64>,
}

impl Twiddle {
    /// That of level 0 passes through -i, which has no tangent.
    const fn has_tangent(&self) -> bool {
        self.level > 0
    }

    /// Whether it always lies nearer to -i than to 1.
    const fn is_steep(&self) -> bool {
        4 * self.residue >= 1 << self.level
    }

    /// What a table holds for `root`: itself, or `c` and `t`, of the root times i if it is steep.
    pub const fn entry(&self, root: Complex<f64>, form: Form) -> Complex<f64> {
        match (form, self.is_steep()) {
            (Form::Tangent, false) if self.has_tangent() => Complex { re: root.re, im: root.im / root.re },
            (Form::Tangent, true) => Complex { re: -root.im, im: -root.re / root.im },
            _ => root,
        }
    }
}

/// `x[a], x[b] = x[a] ± twiddles[twiddle] * x[b]`, with the twiddle times -i if `turned`.
#[derive(Clone, Copy)]
pub struct Step {
    a: u8,
    b: u8,
    twiddle: u8,
    turned: bool,
    has_tangent: bool,
    steep: bool,
}

pub struct Program {
    pub len: usize,
    pub steps: [Step; MAX_STEPS],
    pub outputs: Outputs,
    /// In order of first use, which starts with residue 0 of each level.
    pub twiddles: [Twiddle; MAX_TWIDDLES],
    twiddle_count: usize,
}

impl Program {
    /// `radix` is a power of two.
    pub const fn of(radix: usize) -> &'static Self {
        const ALL: [&Program; 7] = [
            &Program::new(1),
            &Program::new(2),
            &Program::new(4),
            &Program::new(8),
            &Program::new(16),
            &Program::new(32),
            &Program::new(64),
        ];
        ALL[log2(radix)]
    }

    const fn new(radix: usize) -> Self {
        let whole = Twiddle { level: 0, residue: 0, factor: root(0, 1) };
        let steps = [Step { a: 0, b: 0, twiddle: 0, turned: false, has_tangent: false, steep: false }; _];
        let mut program = Self { len: 0, steps, outputs: [0; _], twiddles: [whole; _], twiddle_count: 1 };
        if radix > 1 {
            program.halve(0, radix / 2, 0, false);
        }
        program
    }

    /// Splits the `2 * half` slots from `first` on, and then each of their halves.
    const fn halve(&mut self, first: usize, half: usize, twiddle: usize, turned: bool) {
        let (has_tangent, steep) = (self.twiddles[twiddle].has_tangent(), self.twiddles[twiddle].is_steep());
        const_for!(a in first..first + half => {
            let (a, b, twiddle) = (a as u8, (a + half) as u8, twiddle as u8);
            self.steps[self.len] = Step { a, b, twiddle, turned, has_tangent, steep };
            self.len += 1;
        });
        let Twiddle { level, residue, .. } = self.twiddles[twiddle];
        let residue = if turned { residue + (1 << (level - 1)) } else { residue };
        if half == 1 {
            (self.outputs[residue], self.outputs[residue + (1 << level)]) = (first as u8, first as u8 + 1);
            return;
        }
        let next = self.twiddle_count;
        self.twiddles[next] = Twiddle { level: level + 1, residue, factor: root(residue, 4 << level) };
        self.twiddle_count += 1;
        self.halve(first, half / 2, next, false);
        self.halve(first + half, half / 2, next, true);
    }
}

impl Step {
    #[inline(always)]
    pub fn apply<T: Precision>(&self, slots: &mut Slots<T>, twiddles: &Values<T>, form: Form) {
        let (a, b, w) = (slots[self.a as usize], slots[self.b as usize], twiddles[self.twiddle as usize]);
        let b = if self.turned { times_minus_i(b) } else { b };
        (slots[self.a as usize], slots[self.b as usize]) = match form {
            Form::Tangent if self.has_tangent => {
                let (b, Complex { re: c, im: t }) = (if self.steep { times_minus_i(b) } else { b }, w);
                scaled_sum_and_difference(a, c, Complex { re: (-t).fma(b.im, b.re), im: t.fma(b.re, b.im) })
            }
            Form::Separate => (add_product(a, w, b), add_product(a, -w, b)),
            _ => sum_and_difference(a, w, b),
        };
    }
}
