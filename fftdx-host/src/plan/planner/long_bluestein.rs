//! An axis with a prime factor that is too long for a block, as a convolution through the workspace.

use super::axis::Axis;
use super::catalog::Catalog;
use super::choice::base_cost;
use super::schedule::Scheduler;
use super::tables::Table;
use super::work::{Area, Span, View, Work};
use crate::Error;
use fftdx_passes::Role;
use fftdx_passes::catalog::Entry;
use fftdx_passes::job::{Fraction, Job, Step};
use std::mem;

/// The square of a point's number must fit 64 bits.
const MAX_LENGTH: u64 = u32::MAX as u64;

/// The padded signal, as an array whose slowest digit is opened first and whose rows are filtered.
struct Matrix {
    opening: &'static Entry,
    filtering: &'static Entry,
    /// The lengths of all digits but the row's.
    columns: Vec<u64>,
}

impl Matrix {
    fn cheapest(catalog: &Catalog, length: u64) -> Option<Self> {
        let levels =
            Vec::from_iter(catalog.all(Role::Columns).filter(|entry| entry.points >= 8).map(Some).chain([None]));
        let mut best: Option<(f64, Self)> = None;
        for opening in catalog.all(Role::Opening) {
            for filtering in catalog.all(Role::Filtering) {
                for between in levels.iter().flat_map(|&second| levels.iter().map(move |&third| [second, third])) {
                    let columns = || [opening].into_iter().chain(between.into_iter().flatten());
                    let padded = filtering.points * columns().map(|entry| entry.points).product::<u64>();
                    // The outermost passes move only half of the padded signal on one side.
                    let passes = 2.0 * columns().map(base_cost).sum::<f64>() - 0.5 + base_cost(filtering);
                    let cost = passes * padded as f64;
                    if padded >= 2 * length && best.as_ref().is_none_or(|(least, _)| cost < *least) {
                        best = Some((
                            cost,
                            Self { opening, filtering, columns: columns().map(|entry| entry.points).collect() },
                        ));
                    }
                }
            }
        }
        best.map(|(_, matrix)| matrix)
    }

    fn padded(&self) -> u64 {
        self.columns.iter().product::<u64>() * self.filtering.points
    }

    /// The distance between neighbours in digit `level`, in points.
    fn spacing(&self, level: usize) -> u64 {
        self.padded() / self.columns[..=level].iter().product::<u64>()
    }

    /// The forward pass over digit `level` of `signals` dense signals, in place. The row is the last digit.
    fn forward(&self, level: usize, view: &View, signals: u64) -> Work {
        let bytes = self.opening.value_bytes;
        let (length, spacing) =
            self.columns.get(level).map_or((self.filtering.points, 1), |&length| (length, self.spacing(level)));
        let done = |level: usize| self.columns[..level].iter().product::<u64>();
        let along = |count: u64, points: u64| Span::new(count, points * bytes, points * bytes);
        let bins = (0..level)
            .map(|earlier| Span { turn: done(earlier), ..along(self.columns[earlier], self.spacing(earlier)) });
        let (end, spans) = (view.end(spacing * bytes), bins.chain([along(spacing, 1), along(signals, self.padded())]));
        Work { period: (level > 0).then_some(done(level) * length), ..Work::new(length, end, end, spans) }
    }

    fn backward(&self, level: usize, view: &View, signals: u64) -> Work {
        let (bytes, length, done) = (self.opening.value_bytes, self.columns[level], self.spacing(level));
        let (end, period) = (view.end(done * bytes), done * length);
        let rest = Span::new(signals * self.padded() / period, period * bytes, period * bytes);
        Work::new(length, end, end, [Span { turn: 1, ..Span::new(done, bytes, bytes) }, rest]).twiddled(period)
    }

    /// The pass between the signals and their padded copies, in either direction.
    fn outermost(&self, axis: Axis, from: &View, to: &View) -> Work {
        let (source, target, spacing) = (from.strides[axis.number], to.strides[axis.number], self.spacing(0));
        let spans = [Span { turn: 1, ..Span::new(spacing, source, target) }].into_iter().chain(axis.others(from, to));
        Work::new(self.columns[0], from.end(source * spacing), to.end(target * spacing), spans)
    }
}

impl Scheduler<'_> {
    pub fn long_bluestein(&mut self, axis: Axis, from: &View, to: &View) -> Result<(), Error> {
        let (length, too_long) =
            (axis.length(), Error::TooLarge { what: "points with so large a prime factor", limit: MAX_LENGTH });
        let matrix = Matrix::cheapest(self.catalog, length).filter(|_| length <= MAX_LENGTH).ok_or(too_long)?;
        let closing = self.catalog.find(Role::Closing, matrix.opening.points).expect("each opening has its closing");
        let (filter, levels) = (self.filter(&matrix, length)?, matrix.columns.len());
        let chirped = |job: &mut Job| {
            (job.length, job.angle, job.span) = (length, Fraction::one_in(2 * length), matrix.spacing(0))
        };
        let (mut lengths, mut order, signals) =
            (axis.lengths, to.strides.map(|stride| stride + 1), axis.lengths.iter().product::<u64>() / length);
        (lengths[axis.number], order[axis.number]) = (matrix.padded(), 0);
        self.with_scratch(lengths, order, |scheduler, padded| {
            scheduler.add(matrix.opening, &matrix.outermost(axis, from, &padded), chirped)?;
            (1..levels).try_for_each(|level| scheduler.transform(&matrix.forward(level, &padded, signals)))?;
            // All the signals have the one filter.
            let mut rows = Work { target: filter.end(0), ..matrix.forward(levels, &padded, 1) };
            rows.spans.push(Span::new(signals, matrix.padded() * closing.value_bytes, 0));
            scheduler.add(matrix.filtering, &rows, |_| {})?;
            (1..levels).rev().try_for_each(|level| scheduler.transform(&matrix.backward(level, &padded, signals)))?;
            scheduler.add(closing, &matrix.outermost(axis, &padded, to).twiddled(matrix.padded()), chirped)
        })
    }

    /// The filter's spectrum, in the order of the signal's. It is computed in place, once.
    fn filter(&mut self, matrix: &Matrix, length: u64) -> Result<View, Error> {
        let (padded, bytes) = (matrix.padded(), self.catalog.value_bytes);
        let table = Table::Filter { length, padded };
        let is_new = self.tables.find(&table).is_none();
        let view = View { area: Area::Tables, offset: self.tables.place(table), strides: [0; 4] };
        if is_new {
            mem::swap(&mut self.launches, &mut self.preparation);
            let chirp = self.catalog.all(Role::Chirp).next().expect("every device runs it");
            let taps = Work::new(length, view.end(bytes), view.end(bytes), []);
            self.push(chirp, &taps, padded.div_ceil(chirp.points), 0, |job| {
                (job.span, job.gain) = (padded, 1.0 / padded as f64)
            })?;
            (0..matrix.columns.len()).try_for_each(|level| self.transform(&matrix.forward(level, &view, 1)))?;
            self.add(matrix.filtering, &matrix.forward(matrix.columns.len(), &view, 1), |job| {
                job.step = Step::Prepare
            })?;
            mem::swap(&mut self.launches, &mut self.preparation);
        }
        Ok(view)
    }
}
