//! Arrays in memory, and the lines through them that one pass transforms. Strides are in bytes.

use crate::Error;
use crate::plan::geometry::Dimensions;
use fftdx_passes::job::{Digit, Form, Lines, Port, Step};

/// A cache line. Longer runs of neighbouring bytes move no faster.
pub const LINE_BYTES: u64 = 128;
/// Line numbers have 32 bits, with room for a last block's spare ones and for a prefetch.
const MAX_LINES: u64 = (1 << 32) - (1 << 20);

/// A buffer whose address is known only when the plan runs. In place there is only the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    Input,
    Output,
    Workspace,
    Tables,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub area: Area,
    pub offset: u64,
    pub strides: Dimensions,
}

impl View {
    pub fn shares_memory_with(&self, other: &Self) -> bool {
        (self.area, self.offset) == (other.area, other.offset)
    }

    /// Its lines with this stride.
    pub fn end(&self, stride: u64) -> End {
        End { area: self.area, port: Port { address: self.offset, stride, form: Form::Complex } }
    }
}

/// The source or the target of a pass.
#[derive(Clone, Copy, Debug)]
pub struct End {
    pub area: Area,
    pub port: Port,
}

/// One direction in which lines follow each other.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub count: u64,
    pub source: u64,
    pub target: u64,
    pub turn: u64,
}

impl Span {
    pub fn new(count: u64, source: u64, target: u64) -> Self {
        Self { count, source, target, turn: 0 }
    }

    /// All the dimensions but `axis`.
    pub fn beside(axis: usize, lengths: Dimensions, from: &View, to: &View) -> impl Iterator<Item = Self> {
        let others = (0..4).filter(move |other| *other != axis);
        others.map(move |other| Self::new(lengths[other], from.strides[other], to.strides[other]))
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        [self.source, self.target, self.turn].map(|step| step * self.count) == [next.source, next.target, next.turn]
    }
}

/// What one pass does.
#[derive(Clone, Debug)]
pub struct Work {
    pub length: u64,
    pub source: End,
    pub target: End,
    /// There is at least one, and the first has the nearest neighbours in the source.
    pub spans: Vec<Span>,
    /// Point `j` of a line is first turned by `j * turn` parts in this many.
    pub period: Option<u64>,
    pub step: Step,
}

impl Work {
    pub fn new(length: u64, source: End, target: End, spans: impl IntoIterator<Item = Span>) -> Self {
        let mut sorted = Vec::from_iter(spans.into_iter().filter(|span| span.count > 1));
        sorted.sort_by_key(|span| (span.source, span.target));
        let mut spans = Vec::<Span>::new();
        for span in sorted {
            match spans.last_mut() {
                Some(last) if last.is_followed_by(&span) => last.count *= span.count,
                _ => spans.push(span),
            }
        }
        if spans.is_empty() {
            spans.push(Span::new(1, 0, 0));
        }
        Self { length, source, target, spans, period: None, step: Step::None }
    }

    /// The lines along `axis`.
    pub fn along(axis: usize, lengths: Dimensions, from: &View, to: &View) -> Self {
        let spans = Span::beside(axis, lengths, from, to);
        Self::new(lengths[axis], from.end(from.strides[axis]), to.end(to.strides[axis]), spans)
    }

    pub fn twiddled(self, period: u64) -> Self {
        Self { period: Some(period), ..self }
    }

    pub fn converted(mut self, source: Form, step: Step, target: Form) -> Self {
        (self.source.port.form, self.step, self.target.port.form) = (source, step, target);
        self
    }

    pub fn line_count(&self) -> u64 {
        self.spans.iter().map(|span| span.count).product()
    }

    /// Those of each line, in a conversion that writes the target.
    pub fn items_out(&self) -> u64 {
        let is_halved = self.step == Step::Unfold || self.target.port.form == Form::Half;
        if is_halved { self.length / 2 + 1 } else { self.length }
    }

    /// Those in one that reads the source.
    pub fn items_in(&self) -> u64 {
        if self.step == Step::Fold { self.length / 2 + 1 } else { self.length }
    }

    pub fn lines(&self) -> Result<Lines, Error> {
        if self.line_count() > MAX_LINES {
            return Err(Error::TooLarge { what: "lines along an axis", limit: MAX_LINES });
        }
        let mut lines =
            Lines { count: self.line_count() as u32, digit_count: self.spans.len() as u32, ..Lines::default() };
        for (index, &Span { count, source, target, turn }) in self.spans.iter().enumerate() {
            let reciprocal = (u64::MAX / count).wrapping_add(1);
            lines.digits[index] = Digit { count: count as u32, turn: turn as u32, source, target, reciprocal };
        }
        Ok(lines)
    }
}
