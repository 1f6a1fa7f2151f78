//! The order of a transform's axes, and the memory that each pass writes. No pass writes the input.

use super::axis::Axis;
use super::schedule::{Launch, Scheduler};
use super::work::{Area, Span, View, Work};
use crate::Error;
use crate::plan::description::Domain;
use crate::plan::geometry::{Dimensions, LAST, Side};
use fftdx_passes::Role;
use fftdx_passes::job::{Form, Step};
use std::mem;

impl Scheduler<'_> {
    /// The launches of one way to run. Real numbers are `paired` if their buffer is aligned like complex values.
    pub fn schedule(
        &mut self,
        domain: Domain,
        [input, output]: [Side; 2],
        in_place: bool,
        paired: bool,
    ) -> Result<Vec<Launch>, Error> {
        let from = View { area: if in_place { Area::Output } else { Area::Input }, offset: 0, strides: input.strides };
        let to = View { area: Area::Output, offset: 0, strides: output.strides };
        if in_place && !have_same_rows(&input, &output) {
            self.with_copy(&input, &from, |scheduler, copy| {
                scheduler.all_axes(domain, [input, output], &copy, &to, paired)
            })?;
        } else {
            self.all_axes(domain, [input, output], &from, &to, paired)?;
        }
        Ok(mem::take(&mut self.launches))
    }

    /// Lends `work` a copy of the input. Real numbers stay apart, as the real parts of complex ones.
    fn with_copy(
        &mut self,
        input: &Side,
        from: &View,
        work: impl FnOnce(&mut Self, View) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let form = if input.element_bytes == self.catalog.value_bytes { Form::Complex } else { Form::Real };
        self.with_scratch(input.lengths, from.strides, |scheduler, copy| {
            scheduler.convert(&Work::along(LAST, input.lengths, from, &copy).converted(form, Step::None, form))?;
            work(scheduler, copy)
        })
    }

    fn all_axes(
        &mut self,
        domain: Domain,
        [input, output]: [Side; 2],
        from: &View,
        to: &View,
        paired: bool,
    ) -> Result<(), Error> {
        let spare = from.area != Area::Input;
        match domain {
            Domain::C2c => self.complex_array(input.lengths, from, to),
            Domain::R2c => {
                self.real_axis(input.lengths, from, to, paired)?;
                self.complex_axes(output.lengths, &[2, 1], to, to)
            }
            Domain::C2r if input.lengths[1..LAST] == [1, 1] => {
                self.real_axis_back(output.lengths, from, to, paired, spare)
            }
            Domain::C2r => {
                let passes = |scheduler: &mut Self, between: View| {
                    scheduler.complex_axes(input.lengths, &[2, 1], from, &between)?;
                    scheduler.real_axis_back(output.lengths, &between, to, paired, true)
                };
                if spare { passes(self, *from) } else { self.with_scratch(input.lengths, to.strides, passes) }
            }
        }
    }

    fn complex_array(&mut self, lengths: Dimensions, from: &View, to: &View) -> Result<(), Error> {
        let ([.., height, width], bytes) = (lengths, self.catalog.value_bytes);
        let are_dense = [from, to].iter().all(|view| view.strides[2..] == [width * bytes, bytes]);
        match self.catalog.find(Role::Squares, width).filter(|_| height == width && are_dense) {
            Some(entry) => {
                let planes = [0, 1].map(|axis| Span::new(lengths[axis], from.strides[axis], to.strides[axis]));
                self.add(entry, &Work::new(height * width, from.end(bytes), to.end(bytes), planes), |_| {})?;
                self.complex_axes(lengths, &[1], to, to)
            }
            None => self.complex_axes(lengths, &[LAST, 2, 1], from, to),
        }
    }

    fn complex_axes(&mut self, lengths: Dimensions, numbers: &[usize], from: &View, to: &View) -> Result<(), Error> {
        let all = numbers.iter().map(|&number| Axis { number, lengths });
        let mut axes = Vec::from_iter(all.clone().filter(|axis| axis.length() > 1));
        if axes.is_empty() {
            // With nothing to transform, one of them still copies.
            axes.extend(all.take(1));
        } else if axes.len() > 1 && !from.shares_memory_with(to) {
            // The first is out of place, and so needs no workspace for its several passes.
            axes.sort_by_cached_key(|axis| {
                axis.factors(self.catalog, from, to).is_none_or(|factors| factors.len() == 1)
            });
        }
        axes.iter()
            .enumerate()
            .try_for_each(|(index, &axis)| self.complex_axis(axis, if index == 0 { from } else { to }, to))
    }
}

/// Whether each line of the output takes the place of its own input, and of no other.
fn have_same_rows(input: &Side, output: &Side) -> bool {
    let [from, to] = [input, output].map(|side| side.strides[LAST]);
    let points_agree = match input.element_bytes == output.element_bytes {
        true => from == to,
        false => [from, to] == [input.element_bytes, output.element_bytes],
    };
    points_agree && input.strides[..LAST] == output.strides[..LAST] && !input.overlaps_itself()
}
