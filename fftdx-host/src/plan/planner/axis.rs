//! The complex transform along one axis.
//!
//! A length that no kernel takes whole is split into factors, a pass for each. The first pass puts the digits in the
//! spectrum's order as it writes, so it cannot work in place. The later ones can.

use super::catalog::Catalog;
use super::schedule::Scheduler;
use super::work::{Span, View, Work};
use crate::Error;
use crate::plan::geometry::Dimensions;
use fftdx_passes::job::MAX_DIGITS;
use std::collections::HashMap;

/// The first pass has a digit for each other factor, beside three for the other dimensions.
const MAX_FACTORS: usize = MAX_DIGITS - 2;

#[derive(Clone, Copy)]
pub struct Axis {
    pub number: usize,
    pub lengths: Dimensions,
}

impl Axis {
    pub fn length(&self) -> u64 {
        self.lengths[self.number]
    }

    pub fn others(&self, from: &View, to: &View) -> impl Iterator<Item = Span> {
        Span::beside(self.number, self.lengths, from, to)
    }

    fn first_pass(&self, factors: &[u64], from: &View, to: &View) -> Work {
        let (source, target, length) = (from.strides[self.number], to.strides[self.number], self.length());
        let mut done = factors[0];
        let digits = factors[1..].iter().map(|&factor| {
            done *= factor;
            Span::new(factor, source * (length / done), target * (done / factor))
        });
        Work::new(
            factors[0],
            from.end(source * (length / factors[0])),
            to.end(target),
            digits.chain(self.others(from, to)),
        )
    }

    /// The pass for `factor`, after others whose product is `done`.
    fn later_pass(&self, done: u64, factor: u64, from: &View, to: &View) -> Work {
        let (source, target, period) = (from.strides[self.number], to.strides[self.number], done * factor);
        let bins = Span { turn: 1, ..Span::new(done, source, target) };
        let rest = Span::new(self.length() / period, source * period, target * period);
        let spans = [bins, rest].into_iter().chain(self.others(from, to));
        Work::new(factor, from.end(source * done), to.end(target * done), spans).twiddled(period)
    }

    /// The cheapest passes, unless a prime factor is too long for any.
    pub fn factors(&self, catalog: &Catalog, from: &View, to: &View) -> Option<Vec<u64>> {
        let (length, cost) = (self.length(), |work: Work| catalog.cheapest(&work).map(|choice| choice.cost));
        let divisors =
            Vec::from_iter((2..=catalog.longest().min(length / 2)).filter(|divisor| length.is_multiple_of(*divisor)));
        // A later pass costs much the same wherever it stands, so each is judged as the last.
        let as_last = |&factor: &u64| Some((factor, cost(self.later_pass(length / factor, factor, to, to))?));
        let mut search = Search { later: divisors.iter().filter_map(as_last).collect(), known: HashMap::new() };
        let split = divisors.iter().filter_map(|&first| {
            let (later_cost, later) = search.cheapest(length / first, MAX_FACTORS - 1)?;
            let factors = [vec![first], later].concat();
            Some((cost(self.first_pass(&factors, from, to))? + later_cost, factors))
        });
        let whole = cost(self.first_pass(&[length], from, to)).map(|cost| (cost, vec![length]));
        whole.into_iter().chain(split).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, factors)| factors)
    }
}

type Split = (f64, Vec<u64>);

struct Search {
    /// Each factor that a later pass takes, with its cost.
    later: Vec<(u64, f64)>,
    known: HashMap<(u64, usize), Option<Split>>,
}

impl Search {
    fn cheapest(&mut self, length: u64, passes: usize) -> Option<Split> {
        if length == 1 || passes == 0 {
            return (length == 1).then(Split::default);
        }
        if let Some(known) = self.known.get(&(length, passes)) {
            return known.clone();
        }
        let usable = Vec::from_iter(self.later.iter().copied().filter(|(factor, _)| length.is_multiple_of(*factor)));
        let splits = usable.into_iter().filter_map(|(factor, cost)| {
            let (rest_cost, mut factors) = self.cheapest(length / factor, passes - 1)?;
            factors.push(factor);
            Some((cost + rest_cost, factors))
        });
        let best = splits.min_by(|a, b| a.0.total_cmp(&b.0));
        self.known.insert((length, passes), best.clone());
        best
    }
}

impl Scheduler<'_> {
    /// Views that share memory have the same strides.
    pub fn complex_axis(&mut self, axis: Axis, from: &View, to: &View) -> Result<(), Error> {
        if axis.length() == 1 {
            let copy = Work::along(axis.number, axis.lengths, from, to);
            return if from.shares_memory_with(to) { Ok(()) } else { self.convert(&copy) };
        }
        let Some(factors) = axis.factors(self.catalog, from, to) else { return self.long_bluestein(axis, from, to) };
        let passes = |scheduler: &mut Self, between: View| {
            scheduler.transform(&axis.first_pass(&factors, from, &between))?;
            (1..factors.len()).try_for_each(|index| {
                let target = if index + 1 == factors.len() { to } else { &between };
                scheduler.transform(&axis.later_pass(
                    factors[..index].iter().product(),
                    factors[index],
                    &between,
                    target,
                ))
            })
        };
        if factors.len() > 1 && from.shares_memory_with(to) {
            self.with_scratch(axis.lengths, to.strides, passes)
        } else {
            passes(self, *to)
        }
    }
}
