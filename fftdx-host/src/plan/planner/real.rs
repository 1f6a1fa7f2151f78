//! The last axis of a real transform.
//!
//! An even length runs as a complex transform of its pairs of samples, and an odd one as a complex transform of itself.
//! Where one kernel cannot do all of that, conversions stand before and after.

use super::axis::Axis;
use super::schedule::Scheduler;
use super::work::{View, Work};
use crate::Error;
use crate::plan::geometry::{Dimensions, LAST};
use fftdx_passes::Role;
use fftdx_passes::job::{Form, Step};

/// The real side, as the complex transform sees it.
struct Samples {
    /// That of the complex transform.
    axis: Axis,
    view: View,
    form: Form,
    is_even: bool,
}

impl Samples {
    /// They are `paired` if their buffer is aligned like complex values.
    fn new(mut lengths: Dimensions, mut view: View, paired: bool, value_bytes: u64) -> Self {
        let is_even = lengths[LAST].is_multiple_of(2);
        let rows_align = view.strides[..LAST].iter().all(|stride| stride.is_multiple_of(value_bytes));
        let form = match is_even {
            true if paired && rows_align && 2 * view.strides[LAST] == value_bytes => Form::Complex,
            true => Form::Pairs,
            false => Form::Real,
        };
        if form == Form::Complex {
            view.strides[LAST] = value_bytes;
        }
        lengths[LAST] >>= u32::from(is_even);
        Self { axis: Axis { number: LAST, lengths }, view, form, is_even }
    }

    fn work(&self, from: &View, to: &View) -> Work {
        Work::along(LAST, self.axis.lengths, from, to)
    }
}

impl Scheduler<'_> {
    /// Views that share memory have the same rows.
    pub fn real_axis(&mut self, lengths: Dimensions, from: &View, to: &View, paired: bool) -> Result<(), Error> {
        let samples = Samples::new(lengths, *from, paired, self.catalog.value_bytes);
        let (step, bins) = if samples.is_even { (Step::Unfold, Form::Complex) } else { (Step::None, Form::Half) };
        let whole = samples.work(&samples.view, to).converted(samples.form, step, bins);
        if let Some(done) = self.in_one_pass(Role::RealRows, &samples.work(from, to), &whole, lengths[LAST]) {
            return done;
        }
        let unfold = samples.work(to, to).converted(Form::Complex, step, bins);
        if samples.form == Form::Complex {
            return self.complex_axis(samples.axis, &samples.view, to).and_then(|()| self.convert(&unfold));
        }
        self.with_scratch(samples.axis.lengths, to.strides, |scheduler, copy| {
            scheduler.convert(&samples.work(from, &copy).converted(samples.form, Step::None, Form::Complex))?;
            let spectrum = if samples.is_even { to } else { &copy };
            scheduler.complex_axis(samples.axis, &copy, spectrum)?;
            scheduler.convert(&samples.work(spectrum, to).converted(Form::Complex, step, bins))
        })
    }

    /// The same the other way. It overwrites `from` only if that is `spare`.
    pub fn real_axis_back(
        &mut self,
        lengths: Dimensions,
        from: &View,
        to: &View,
        paired: bool,
        spare: bool,
    ) -> Result<(), Error> {
        let samples = Samples::new(lengths, *to, paired, self.catalog.value_bytes);
        let (bins, step) = if samples.is_even { (Form::Complex, Step::Fold) } else { (Form::Half, Step::None) };
        let whole = samples.work(from, &samples.view).converted(bins, step, samples.form);
        if let Some(done) = self.in_one_pass(Role::RealRowsBack, &samples.work(from, to), &whole, lengths[LAST]) {
            return done;
        }
        let passes = |scheduler: &mut Self, copy: View| {
            scheduler.convert(&samples.work(from, &copy).converted(bins, step, Form::Complex))?;
            if samples.form == Form::Complex {
                return scheduler.complex_axis(samples.axis, &copy, &samples.view);
            }
            scheduler.complex_axis(samples.axis, &copy, &copy)?;
            scheduler.convert(&samples.work(&copy, to).converted(Form::Complex, Step::None, samples.form))
        };
        if spare && samples.is_even {
            passes(self, *from)
        } else {
            self.with_scratch(samples.axis.lengths, from.strides, passes)
        }
    }

    /// Adds a kernel of `role` for `rows`, or one with run-time radices for `whole`, if there is either.
    fn in_one_pass(&mut self, role: Role, rows: &Work, whole: &Work, length: u64) -> Option<Result<(), Error>> {
        let bins = if role == Role::RealRows { rows.target } else { rows.source };
        match self.catalog.find(role, length).filter(|entry| bins.port.stride == entry.value_bytes) {
            Some(entry) => Some(self.add(entry, rows, |_| {})),
            None if length == 1 => Some(self.convert(whole)),
            None => self.catalog.cheapest(whole).map(|choice| self.add_choice(choice, whole)),
        }
    }
}
