//! The butterfly without twiddles: the DFT of up to 64 values, `y[q] = Σ x[j]·exp(-2πijq / radix)`. It serves every
//! first pass, and every radix that is not a power of two.
//!
//! Powers of two use the conjugate-pair split radix (Kamar and Elcherif, 1989), coprime factors the prime-factor
//! algorithm (Good, 1958; Thomas, 1963), other prime powers Cooley-Tukey, and [primes](super::prime) real correlations.
//!
//! Every multiplication is fused into an addition (Linzer and Feig, 1993): a root `c·(1 + it)` is applied as `1 + it`,
//! and `c` is carried along until the next sum absorbs it.
//!
//! A gain for the whole transform costs one product: input 0 is multiplied by it, and every other input takes it from
//! the step that adds it to something made from input 0.

use super::arithmetic::{Outputs, Slots, Values, scaled_sum_and_difference, sum_and_difference, times_minus_i};
use crate::constant::{const_for, is_power_of_two};
use crate::device::select;
use crate::factors::least_factor;
use crate::plan::{MAX_ELEMENTS, PrimeForm};
use crate::precision::{Precision, negative};
use crate::roots::root;
use num_complex::Complex;

/// The slot for results that nothing reads.
const DISCARD: u8 = 2 * MAX_ELEMENTS as u8;

/// One step: `slots[sum], slots[difference] = slots[a] ± factor * slots[b]`, with `slots[b]` times -i if
/// `quarter_turn`.
#[derive(Clone, Copy)]
pub struct PlainStep {
    a: u8,
    b: u8,
    sum: u8,
    difference: u8,
    quarter_turn: bool,
    factor: f64,
    /// Whether the step is `a ± b` in place, and the first to touch input `b`. It can then apply that input's twiddle
    /// too.
    absorbs: bool,
    /// The lowest input that is part of `a`, and of `b`. Flags of zeros that are kept at each step take LLVM seconds.
    lowest_inputs: [u8; 2],
}

impl PlainStep {
    /// A step that does nothing, to fill arrays with.
    pub const IDLE: Self = Self {
        a: 0,
        b: 0,
        sum: DISCARD,
        difference: DISCARD,
        quarter_turn: false,
        factor: 0.0,
        absorbs: false,
        lowest_inputs: [0; 2],
    };

    /// Runs the step without the arithmetic on zeros, which are all but the first `nonzero_inputs`.
    #[inline(always)]
    pub fn apply_sparse<T: Precision>(&self, slots: &mut Slots<T>, nonzero_inputs: usize, gain: f64) {
        let (a, b, sum, difference) = (slot(self.a), slot(self.b), slot(self.sum), slot(self.difference));
        if self.lowest_inputs[1] as usize >= nonzero_inputs {
            (slots[sum], slots[difference]) = (slots[a], slots[a]);
        } else if self.lowest_inputs[0] as usize >= nonzero_inputs {
            let term = if self.quarter_turn { times_minus_i(slots[b]) } else { slots[b] };
            let term = if self.factor(gain) == 1.0 { term } else { term * T::from_f64(self.factor(gain)) };
            (slots[sum], slots[difference]) = (term, negative(term));
        } else {
            self.apply(slots, gain);
        }
    }

    /// Runs the step with the twiddle that it absorbs, if any. Input `j` has twiddle `j - 1`, and inputs that are not
    /// among the [`absorbed_points`] were multiplied before.
    #[inline(always)]
    pub fn apply_twiddled<T: Precision>(&self, slots: &mut Slots<T>, twiddles: &Values<T>) {
        let (a, b) = (slot(self.a), slot(self.b));
        if self.absorbs {
            (slots[a], slots[b]) = sum_and_difference(slots[a], twiddles[b - 1], slots[b]);
        } else {
            self.apply(slots, 1.0);
        }
    }

    /// Runs the step, in a butterfly whose results are multiplied by `gain`.
    #[inline(always)]
    pub fn apply<T: Precision>(&self, slots: &mut Slots<T>, gain: f64) {
        let (a, b) = (slots[slot(self.a)], slots[slot(self.b)]);
        let b = select!(self.quarter_turn, times_minus_i(b), b);
        let factor = self.factor(gain);
        // No compiler sees through the `asm!` of a fused multiply-add to a factor of ±1.
        let (sum, difference) =
            select!(factor.abs() == 1.0, (b + a, a - b), scaled_sum_and_difference(a, T::from_f64(factor), b));
        (slots[slot(self.sum)], slots[slot(self.difference)]) =
            select!(factor == -1.0, (difference, sum), (sum, difference));
    }

    #[inline(always)]
    fn factor(&self, gain: f64) -> f64 {
        // What has input 0 in it has the gain.
        if (self.lowest_inputs[0] == 0) & (self.lowest_inputs[1] != 0) { self.factor * gain } else { self.factor }
    }
}

/// A slot's number as an index that needs no check of bounds, which would be one more branch for LLVM to carry.
#[inline(always)]
fn slot(number: u8) -> usize {
    (if number < DISCARD { number } else { DISCARD }) as usize
}

/// A bit for each input whose twiddle one of `steps` applies, and the number of steps up to the last that does.
pub const fn absorbed_points(steps: &[PlainStep]) -> (u64, usize) {
    let (mut points, mut count) = (0, 0);
    const_for!(i in 0..steps.len() => if steps[i].absorbs {
        (points, count) = (points | 1 << steps[i].b, i + 1);
    });
    (points, count)
}

/// Derives the butterfly of `radix`, and writes as many of its steps as `steps` has room for. Returns their full count,
/// and where the outputs end.
pub const fn derive(radix: usize, form: PrimeForm, steps: &mut [PlainStep]) -> (usize, Outputs) {
    let mut writer = Writer { form, steps, len: 0, free: [0; _], free_count: MAX_ELEMENTS, touched: [false; _] };
    const_for!(i in 0..MAX_ELEMENTS => writer.free[i] = (MAX_ELEMENTS + i) as u8);
    let mut terms = [Term { slot: 0, scale: 1.0, quarter_turn: false, lowest_input: 0 }; _];
    let mut outputs = [0; _];
    const_for!(j in 0..radix => (terms[j].slot, terms[j].lowest_input) = (j as u8, j as u8));
    writer.transform(radix, &mut terms);
    const_for!(q in 0..radix => {
        assert!(terms[q].scale == 1.0 && !terms[q].quarter_turn && terms[q].lowest_input == 0);
        outputs[q] = terms[q].slot;
    });
    (writer.len, outputs)
}

/// A value while steps are derived: `scale * slots[slot]`, times -i if `quarter_turn`. These factors cost nothing until
/// a step absorbs them.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) slot: u8,
    scale: f64,
    quarter_turn: bool,
    /// The lowest input that is part of it.
    lowest_input: u8,
}

pub(super) type Terms = [Term; MAX_ELEMENTS];

impl Term {
    pub(super) const fn times(self, factor: f64) -> Self {
        Self { scale: self.scale * factor, ..self }
    }

    pub(super) const fn times_minus_i(self) -> Self {
        Self { quarter_turn: !self.quarter_turn, ..self.times(if self.quarter_turn { -1.0 } else { 1.0 }) }
    }
}

/// Runs a DFT on terms, and records the steps that it takes.
pub(super) struct Writer<'a> {
    pub(super) form: PrimeForm,
    steps: &'a mut [PlainStep],
    len: usize,
    /// A stack of the slots that hold nothing.
    free: [u8; 2 * MAX_ELEMENTS],
    free_count: usize,
    /// Whether a step has used each slot.
    touched: [bool; 2 * MAX_ELEMENTS],
}

impl Writer<'_> {
    pub(super) const fn take_slot(&mut self) -> u8 {
        self.free_count -= 1;
        self.free[self.free_count]
    }

    pub(super) const fn release(&mut self, term: Term) {
        self.free[self.free_count] = term.slot;
        self.free_count += 1;
    }

    /// `a + b` and `a - b`, into these slots.
    const fn combine(&mut self, a: Term, b: Term, sum: u8, difference: u8) -> (Term, Term) {
        if self.len < self.steps.len() {
            let factor = b.scale / a.scale * if a.quarter_turn && !b.quarter_turn { -1.0 } else { 1.0 };
            assert!(a.lowest_input == 0 || b.lowest_input != 0);
            let quarter_turn = a.quarter_turn != b.quarter_turn;
            let lowest_inputs = [a.lowest_input, b.lowest_input];
            let a = a.slot;
            let b = b.slot;
            let absorbs = difference == b && b > 0 && !self.touched[b as usize] && !quarter_turn && factor == 1.0;
            self.steps[self.len] = PlainStep { a, b, sum, difference, quarter_turn, factor, absorbs, lowest_inputs };
            self.touched[a as usize] = true;
            self.touched[b as usize] = true;
            self.touched[sum as usize] = true;
        }
        self.len += 1;
        let lowest_input = if a.lowest_input < b.lowest_input { a.lowest_input } else { b.lowest_input };
        (Term { slot: sum, lowest_input, ..a }, Term { slot: difference, lowest_input, ..a })
    }

    /// `a + b` and `a - b`, in place.
    pub(super) const fn butterfly(&mut self, a: Term, b: Term) -> (Term, Term) {
        self.combine(a, b, a.slot, b.slot)
    }

    /// `a + b`, into `slot`.
    pub(super) const fn add(&mut self, a: Term, b: Term, slot: u8) -> Term {
        self.combine(a, b, slot, DISCARD).0
    }

    /// `x * w`. The larger part of `w` is the one carried along, so that no intermediate value grows.
    pub(super) const fn rotate(&mut self, x: Term, w: Complex<f64>) -> Term {
        let (real, imaginary) = (x.times(w.re), x.times(-w.im).times_minus_i());
        if w.im == 0.0 {
            real
        } else if w.re.abs() >= w.im.abs() {
            self.add(real, imaginary, x.slot)
        } else {
            self.add(imaginary, real, x.slot)
        }
    }

    /// Replaces the first `size` terms by their DFT.
    pub(super) const fn transform(&mut self, size: usize, x: &mut Terms) {
        let prime = least_factor(size);
        match size {
            1 => {}
            2 => (x[0], x[1]) = self.butterfly(x[0], x[1]),
            _ if is_power_of_two(size) => self.split_radix(size, x),
            _ if prime == size => self.odd_prime(size, x),
            _ => self.two_factors(size, prime, x),
        }
    }

    /// The DFT of `count` of the first `size` terms, `spacing` apart from `first` on, round the end if need be.
    const fn part(&mut self, x: &Terms, size: usize, first: usize, spacing: usize, count: usize) -> Terms {
        let mut part = *x;
        const_for!(j in 0..count => part[j] = x[(first + j * spacing) % size]);
        self.transform(count, &mut part);
        part
    }

    /// The conjugate-pair split radix: a DFT of the even points, and two of the points `4j ± 1`.
    const fn split_radix(&mut self, size: usize, x: &mut Terms) {
        let quarter = size / 4;
        let even = self.part(x, size, 0, 2, 2 * quarter);
        let (after, before) = (self.part(x, size, 1, 4, quarter), self.part(x, size, size - 1, 4, quarter));
        const_for!(k in 0..quarter => {
            let (a, b) = (self.rotate(after[k], root(k, size)), self.rotate(before[k], root(size - k, size)));
            let (sum, difference) = self.butterfly(a, b);
            (x[k], x[k + 2 * quarter]) = self.butterfly(even[k], sum);
            (x[k + quarter], x[k + 3 * quarter]) = self.butterfly(even[k + quarter], difference.times_minus_i());
        });
    }

    /// The prime-factor algorithm if `size` has a factor other than `prime`, and otherwise one Cooley-Tukey level.
    const fn two_factors(&mut self, size: usize, prime: usize, x: &mut Terms) {
        let mut power = prime;
        while size.is_multiple_of(power * prime) {
            power *= prime;
        }
        let coprime = power < size;
        let outer = if coprime { power } else { prime };
        let inner = size / outer;
        let mut middle = *x;
        const_for!(j in 0..outer => {
            let part = self.part(x, size, if coprime { j * inner } else { j }, outer, inner);
            const_for!(k in 0..inner => {
                middle[j * inner + k] = if coprime { part[k] } else { self.rotate(part[k], root(j * k, size)) };
            });
        });
        const_for!(k in 0..inner => {
            let part = self.part(&middle, size, k, inner, outer);
            const_for!(j in 0..outer => x[k + j * inner] = part[if coprime { (k + j * inner) % outer } else { j }]);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::SPLIT_PRIMES;

    fn instructions(radix: usize, form: PrimeForm) -> usize {
        let mut steps = [PlainStep::IDLE; 2000];
        let (len, _) = derive(radix, form, &mut steps);
        steps[..len].iter().map(|step| if step.difference == DISCARD { 2 } else { 4 }).sum()
    }

    #[test]
    fn every_radix_in_every_form_agrees_with_the_definition() {
        let forms = [PrimeForm::Direct, PrimeForm::Split, PrimeForm::LongInPlace];
        for (radix, form) in (2..=MAX_ELEMENTS).flat_map(|radix| forms.map(|form| (radix, form))) {
            let input = |j: usize| root(j * j + 1, 1009) * (1.0 + (j % 5) as f64);
            let mut steps = [PlainStep::IDLE; 2000];
            let (len, outputs) = derive(radix, form, &mut steps);
            for nonzero in [radix, radix / 2, 1] {
                let mut slots: Slots<f64> = [f64::NAN.into(); _];
                (0..radix).for_each(|j| slots[j] = if j < nonzero { input(j) } else { Complex::ZERO });
                slots[0] *= 3.0;
                steps[..len].iter().for_each(|step| step.apply_sparse(&mut slots, nonzero, 3.0));
                for k in 0..radix {
                    let sum: Complex<f64> = (0..nonzero).map(|j| input(j) * root(j * k, radix) * 3.0).sum();
                    assert!((slots[outputs[k] as usize] - sum).l1_norm() < 3e-13, "bin {k} of {radix}, {form:?}");
                }
            }
        }
    }

    #[test]
    fn takes_the_fewest_known_instructions() {
        for (radix, expected) in [(3, 12), (5, 32), (8, 52), (12, 96), (16, 144), (20, 208), (32, 372), (64, 912)] {
            assert_eq!(instructions(radix, PrimeForm::Split), expected, "radix {radix}");
        }
    }

    #[test]
    fn the_planner_knows_what_a_split_prime_takes() {
        for (prime, expected) in SPLIT_PRIMES {
            assert_eq!(instructions(prime, PrimeForm::Split), expected, "radix {prime}");
            assert!(expected < instructions(prime, PrimeForm::Direct));
        }
    }
}
