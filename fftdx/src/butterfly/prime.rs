//! The butterfly of an odd prime.
//!
//! The sums of points `j` and `-j` meet only cosines, and their differences only sines. In the order of a generator's
//! powers (Rader, 1968), those are a cyclic and a negacyclic correlation with real coefficients. Each splits into
//! shorter ones modulo the factors of `z^n ∓ 1` (Winograd, 1978), and what is left by Karatsuba's three products for
//! four (1962). A real signal therefore pays for its real parts alone.

use super::plain::{Term, Terms, Writer};
use crate::constant::{const_for, min};
use crate::factors::fill_powers;
use crate::plan::{MAX_ELEMENTS, PrimeForm};
use crate::roots::root;
use num_complex::Complex;

/// The `h` of `y[k] = Σ h[j + k]·x[j]`, which makes a Hankel matrix.
type Coefficients = [f64; MAX_ELEMENTS];

/// The shortest lengths at which each split takes fewer instructions than the direct sum.
const LEAST_HALVED: usize = 4;
const LEAST_IN_THIRDS: usize = 9;
/// At 6 and 8 this one would save 4 to 6% of a butterfly, and add a tenth to its error.
const LEAST_KARATSUBA: usize = 10;
/// The least share of a sum's largest coefficient that it may carry along. With less, short primes need more room than
/// their length.
const LEAST_CARRIED: f64 = 0.15;

impl Writer<'_> {
    const fn splits(&self) -> bool {
        !matches!(self.form, PrimeForm::Direct)
    }

    /// Replaces the first `prime` terms by their DFT.
    pub(super) const fn odd_prime(&mut self, prime: usize, x: &mut Terms) {
        if matches!(self.form, PrimeForm::LongInPlace) && matches!(prime, 41 | 43 | 53 | 61) {
            return self.rader(prime, x);
        }
        let (half, mut powers) = (prime / 2, [0; MAX_ELEMENTS]);
        fill_powers(powers.split_at_mut(prime - 1).0);
        let (mut cosines, mut sines, mut even, mut odd) = ([0.0; _], [0.0; _], *x, *x);
        const_for!(j in 0..prime - 1 => {
            let w = root(powers[j] as usize, prime);
            (cosines[j], sines[j]) = (w.re, -w.im);
        });
        const_for!(j in 1..half + 1 => (x[j], x[prime - j]) = self.butterfly(x[j], x[prime - j]));
        const_for!(j in 0..half => {
            let (power, lower) = (powers[j] as usize, min(powers[j] as usize, prime - powers[j] as usize));
            (even[j], odd[j]) = (x[lower], x[prime - lower].times(if power == lower { 1.0 } else { -1.0 }));
        });
        let mut zeroth = Some(x[0]);
        self.correlate(half, &cosines, 1.0, &mut even, &mut zeroth);
        self.correlate(half, &sines, -1.0, &mut odd, &mut None);
        x[0] = zeroth.unwrap();
        const_for!(k in 0..half => {
            let power = powers[k] as usize;
            (x[power], x[prime - power]) = self.butterfly(even[k], odd[k].times_minus_i());
        });
    }

    /// Rader's algorithm as he gave it: one complex convolution of all but point 0, by two DFTs in place.
    const fn rader(&mut self, prime: usize, x: &mut Terms) {
        let (length, mut powers, mut terms) = (prime - 1, [0; MAX_ELEMENTS], *x);
        let powers = powers.split_at_mut(length).0;
        fill_powers(powers);
        let filter = rader_filter(powers);
        const_for!(j in 0..length => terms[j] = x[powers[j] as usize]);
        self.transform(length, &mut terms);

        // Point 0 reaches every other bin as part of the convolution's mean.
        let (first, spare) = (x[0], self.take_slot());
        x[0] = self.add(first, terms[0], spare);
        terms[0] = self.add(first, terms[0].times(-1.0 / length as f64), terms[0].slot);
        self.release(first);
        const_for!(k in 1..length => terms[k] = self.rotate(terms[k], filter[k]));
        self.transform(length, &mut terms);
        const_for!(j in 0..length => x[powers[j] as usize] = terms[j]);
    }

    /// Replaces `len` terms by their correlation with `h`, where `h[j + len] = wrap·h[j]`. A term in `zeroth` is added
    /// to each result, and gets the sum of the inputs added to it.
    const fn correlate(&mut self, len: usize, h: &Coefficients, wrap: f64, x: &mut Terms, zeroth: &mut Option<Term>) {
        if self.splits() && wrap > 0.0 && len.is_multiple_of(2) && len >= LEAST_HALVED {
            self.in_halves(len / 2, h, x, zeroth);
        } else if self.splits() && len.is_multiple_of(3) && len >= LEAST_IN_THIRDS {
            self.in_thirds(len / 3, h, wrap, x, zeroth);
        } else if let Some(point) = *zeroth {
            let (slot, mut sum) = (self.take_slot(), point);
            const_for!(j in 0..len => sum = self.add(sum, x[j], slot));
            self.direct_sum(len, h, x, Some(point));
            self.release(point);
            *zeroth = Some(sum);
        } else {
            self.hankel(len, h, x);
        }
    }

    /// A cyclic correlation of `2·len` terms, as a cyclic and a negacyclic one of `len`.
    const fn in_halves(&mut self, len: usize, h: &Coefficients, x: &mut Terms, zeroth: &mut Option<Term>) {
        let (mut cyclic, mut negacyclic, mut sums, mut differences) = (*h, *h, *x, *x);
        const_for!(j in 0..2 * len => {
            (cyclic[j], negacyclic[j]) = ((h[j] + h[j + len]) / 2.0, (h[j] - h[j + len]) / 2.0);
        });
        const_for!(j in 0..len => (sums[j], differences[j]) = self.butterfly(x[j], x[j + len]));
        self.correlate(len, &cyclic, 1.0, &mut sums, zeroth);
        self.correlate(len, &negacyclic, -1.0, &mut differences, &mut None);
        const_for!(k in 0..len => (x[k], x[k + len]) = self.butterfly(sums[k], differences[k]));
    }

    /// A correlation of `3·len` terms, as one of the thirds' sum and a Hankel product of two differences.
    const fn in_thirds(&mut self, len: usize, h: &Coefficients, wrap: f64, x: &mut Terms, zeroth: &mut Option<Term>) {
        let (mut mean, mut rest, mut sums, mut differences) = (*h, *h, *x, *x);
        const_for!(j in 0..4 * len => {
            mean[j] = (h[j] + wrap * h[j + len] + h[j + 2 * len]) / 3.0;
            rest[j] = h[j] - mean[j];
        });
        const_for!(j in 0..len => {
            let (middle, last, slot) = (x[j + len], x[j + 2 * len], self.take_slot());
            differences[j + len] = self.add(middle, last.times(-wrap), slot);
            (sums[j], differences[j]) = self.butterfly(x[j], last);
            sums[j] = self.add(sums[j], middle.times(wrap), sums[j].slot);
            self.release(middle);
        });
        self.correlate(len, &mean, wrap, &mut sums, zeroth);
        self.hankel(2 * len, &rest, &mut differences);
        const_for!(k in 0..len => {
            let (second, slot) = (differences[k + len].times(wrap), self.take_slot());
            x[k + len] = self.add(sums[k], second, slot).times(wrap);
            (x[k], x[k + 2 * len]) = self.butterfly(sums[k], differences[k]);
            x[k + 2 * len] = self.add(x[k + 2 * len], second.times(-1.0), x[k + 2 * len].slot);
            self.release(second);
        });
    }

    /// Replaces `len` terms by their product with the matrix of `h`. It splits once, since each split rounds more.
    const fn hankel(&mut self, len: usize, h: &Coefficients, x: &mut Terms) {
        if !self.splits() || !len.is_multiple_of(2) || len < LEAST_KARATSUBA {
            return self.direct_sum(len, h, x, None);
        }
        let half = len / 2;
        // Either sign serves, and the one that leaves smaller coefficients rounds less.
        let mut agreement = 0.0;
        const_for!(j in 0..len - 1 => agreement += h[j + half] * (h[j] + h[j + len]));
        let sign = if agreement < 0.0 { -1.0 } else { 1.0 };
        let (mut of_both, mut of_lower, mut of_upper, mut both, mut upper) = (*h, *h, *h, *x, *x);
        const_for!(j in 0..len - 1 => {
            of_both[j] = sign * h[j + half];
            (of_lower[j], of_upper[j]) = (h[j] - of_both[j], sign * h[j + len] - h[j + half]);
        });
        const_for!(j in 0..half => {
            let slot = self.take_slot();
            upper[j] = x[j + half];
            both[j] = self.add(x[j], upper[j].times(sign), slot);
        });
        self.direct_sum(half, &of_both, &mut both, None);
        self.direct_sum(half, &of_lower, x, None);
        self.direct_sum(half, &of_upper, &mut upper, None);
        const_for!(k in 0..half => {
            x[k] = self.add(both[k], x[k], x[k].slot);
            x[k + half] = self.add(both[k], upper[k], upper[k].slot).times(sign);
            self.release(both[k]);
        });
    }

    /// The same product term by term, with `start` added to each result.
    const fn direct_sum(&mut self, len: usize, h: &Coefficients, x: &mut Terms, start: Option<Term>) {
        let inputs = *x;
        const_for!(k in 0..len => {
            // Sums round less where small terms come first.
            let mut order = [0; MAX_ELEMENTS / 2];
            const_for!(j in 0..len => {
                let mut place = j;
                while place > 0 && h[order[place - 1] + k].abs() > h[j + k].abs() {
                    order[place] = order[place - 1];
                    place -= 1;
                }
                order[place] = j;
            });
            if start.is_none() {
                // The first coefficient is carried along, so the sum grows by its inverse. Half precision has no room.
                let share = if self.splits() { LEAST_CARRIED } else { 1.0 };
                let (least, mut first) = (h[order[len - 1] + k].abs() * share, 0);
                while h[order[first] + k].abs() < least {
                    first += 1;
                }
                order.swap(0, first);
            }
            let slot = if len == 1 { inputs[0].slot } else { self.take_slot() };
            x[k] = if let Some(start) = start { start } else { inputs[order[0]].times(h[order[0] + k]) };
            const_for!(i in start.is_none() as usize..len => {
                x[k] = self.add(x[k], inputs[order[i]].times(h[order[i] + k]), slot);
            });
        });
        const_for!(j in 0..if len == 1 { 0 } else { len } => self.release(inputs[j]));
    }
}

/// The inverse DFT of the roots whose exponents are `powers`. Its sums are compensated, for the sake of `f64`.
const fn rader_filter(powers: &[u16]) -> [Complex<f64>; MAX_ELEMENTS] {
    let (length, mut filter) = (powers.len(), [Complex::new(0.0, 0.0); MAX_ELEMENTS]);
    let (mut points, mut turns) = (filter, filter);
    const_for!(j in 0..length => (points[j], turns[j]) = (root(powers[j] as usize, length + 1), root(j, length)));
    const_for!(k in 1..length => {
        let (mut sums, mut lost) = ([0.0; 2], [0.0; 2]);
        const_for!(j in 0..length => {
            let (a, b) = (points[j], turns[j * k % length]);
            let parts = [a.re * b.re + a.im * b.im - lost[0], a.im * b.re - a.re * b.im - lost[1]];
            let next = [sums[0] + parts[0], sums[1] + parts[1]];
            (sums, lost) = (next, [next[0] - sums[0] - parts[0], next[1] - sums[1] - parts[1]]);
        });
        filter[k] = Complex::new(sums[0] / length as f64, sums[1] / length as f64);
    });
    filter
}
