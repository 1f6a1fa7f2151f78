//! The radices of a pass that takes them at run time, and where its tile keeps each point.
//!
//! A line lies in natural order, with some padding after each step of its first digit. A stage leaves its digit of the
//! spectrum where that of the signal was, so only the way out reverses the digits.

use super::catalog::Catalog;
use super::work::{LINE_BYTES, Work};
use fftdx_passes::Role;
use fftdx_passes::catalog::Entry;
use fftdx_passes::job::{Form, Step};
use fftdx_passes::kernels::{INNER_RADICES, OUTER_RADICES, ROUGH_RADICES};
use fftdx_passes::tiling::{Divisor, Inner, MAX_STAGES, Outer, Placement, TWIDDLE_POWERS, Term, Tiling, Transfer};

const BANK_ROW_BYTES: u32 = 128;
/// A stage that moves shorter runs of global memory is slower than a conversion.
const SECTOR_BYTES: u64 = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub radices: Vec<u32>,
    pub lines: u32,
    /// Whether the first stage reads global memory, and the last writes it.
    direct: [bool; 2],
    /// Whether their neighbouring threads take neighbouring lines.
    pub across: [bool; 2],
    padding: u32,
    pitch: u32,
    value_bytes: u32,
}

impl Draft {
    /// The way in which each kernel with run-time radices would do `work`, still unpadded.
    pub fn candidates(catalog: &Catalog, work: &Work) -> Vec<(&'static Entry, Self)> {
        let fits = work.length < Divisor::LIMIT.into();
        let Some(draft) = fits.then(|| Self::new(work, catalog.value_bytes)).flatten() else { return Vec::new() };
        let is_rough = draft.radices.iter().any(|radix| ROUGH_RADICES.contains(radix));
        let entries = catalog.all(if is_rough { Role::Rough } else { Role::Staged });
        let fill = |entry: &'static Entry| {
            let most = (entry.points as u32 / (draft.length() + draft.length() / 32 + 1)).max(1);
            // Whole cache lines, or halves or quarters of them.
            let whole = if most >= 16 { most / 16 * 16 } else { 1 << most.ilog2() };
            let lines = u64::from(if draft.across.contains(&true) { whole } else { most }).min(work.spans[0].count);
            (entry, Self { lines: lines as u32, ..draft.clone() })
        };
        entries.filter(|entry| work.length < entry.points).map(fill).collect()
    }

    fn new(work: &Work, value_bytes: u64) -> Option<Self> {
        let (source, target, span) = (work.source.port, work.target.port, work.spans[0]);
        let mut rest =
            fewest_radices(work.length as u32, u32::MAX, MAX_STAGES).filter(|radices| !radices.is_empty())?;
        let mut across = [(source.stride, span.source), (target.stride, span.target)]
            .map(|(stride, spacing)| span.count > 1 && stride > value_bytes && spacing < stride);
        let converts = [
            source.form != Form::Complex || work.step == Step::Fold,
            target.form != Form::Complex || work.step == Step::Unfold,
        ];
        // An odd last radix spreads every other stage over the banks.
        let preferences: [fn(u32) -> u32; 2] = [|radix| radix + 16 * (1 - radix % 2), |radix| radix + 16 * (radix % 2)];
        let [first, mut last] = [0, 1].map(|side| {
            let suits = |radix: u32| {
                let is_coalesced = across[side] || work.length / u64::from(radix) * value_bytes >= SECTOR_BYTES;
                !converts[side] && OUTER_RADICES.contains(&radix) && (is_coalesced || work.period.is_some())
            };
            let best = (0..rest.len()).filter(|&at| suits(rest[at])).max_by_key(|&at| preferences[side](rest[at]));
            best.map(|at| rest.remove(at))
        });
        if last.is_none() && across[1] && !converts[1] && usize::from(first.is_some()) + rest.len() < MAX_STAGES {
            last = Some(1);
        }
        // Only the first stage can apply twiddles.
        if first.is_none() && work.period.is_some() {
            return None;
        }
        let direct = [first.is_some(), last.is_some()];
        across = [across[0] && direct[0], across[1] && direct[1]];
        let radices = first.into_iter().chain(rest).chain(last).collect();
        Some(Self {
            radices,
            lines: 1,
            direct,
            across,
            padding: 0,
            pitch: work.length as u32,
            value_bytes: value_bytes as u32,
        })
    }

    pub fn length(&self) -> u32 {
        self.radices.iter().product()
    }

    /// How often each point is written to the tile and read again.
    pub fn trips_through_tile(&self) -> usize {
        self.inner_stages().len() + 1
    }

    /// With the padding that gives the fewest bank conflicts in a tile of `capacity` points.
    pub fn padded(self, capacity: u32) -> Self {
        let lanes = BANK_ROW_BYTES / self.value_bytes;
        let options = (0..lanes * lanes).map(|option| {
            let (padding, gap) = (option / lanes, option % lanes);
            Self { padding, pitch: self.length() + self.radices[0] * padding + gap, ..self.clone() }
        });
        options
            .filter(|draft| draft.lines * draft.pitch <= capacity)
            .min_by_key(Self::conflicts)
            .expect("lines fit unpadded")
    }

    /// The accesses that the first few warps of all stages take.
    fn conflicts(&self) -> u32 {
        let lanes = BANK_ROW_BYTES / self.value_bytes;
        let count = |butterflies: u32, place: &dyn Fn(u32) -> u32| {
            let group = |first: u32| {
                let mut banks = [0; 16];
                (first..(first + lanes).min(self.lines * butterflies))
                    .for_each(|number| banks[(place(number) % lanes) as usize] += 1);
                banks.into_iter().max().unwrap_or(0)
            };
            (0..8).map(|index| group(index * lanes)).sum::<u32>()
        };
        let outer = (0..2).filter(|&side| self.direct[side]).map(|side| self.outer(side)).map(|stage| {
            count(stage.butterflies, &|number| {
                let (line, butterfly) = stage.share(number, self.lines);
                line * self.pitch + stage.first_point.of(butterfly)
            })
        });
        let inner = self.inner_stages().map(|index| self.inner(index));
        let inner = inner.map(|stage| 2 * count(stage.butterflies, &|number| stage.first_point.of(number)));
        let storing = self.reversal::<{ MAX_STAGES - 1 }>(self.radices.len());
        let stored =
            count(self.length(), &|number| number / self.length() * self.pitch + storing.of(number % self.length()));
        outer.chain(inner).sum::<u32>() + if self.direct[1] { 0 } else { stored }
    }

    fn inner_stages(&self) -> std::ops::Range<usize> {
        usize::from(self.direct[0])..self.radices.len() - usize::from(self.direct[1])
    }

    /// The product of the radices before `stage`.
    fn done(&self, stage: usize) -> u32 {
        self.radices[..stage].iter().product()
    }

    /// From one value of a stage's digit to the next.
    fn step(&self, stage: usize) -> u32 {
        self.length() / self.done(stage + 1) + if stage == 0 { self.padding } else { 0 }
    }

    /// From a number in the first `digits` of the spectrum to its place.
    fn reversal<const TERMS: usize>(&self, digits: usize) -> Placement<TERMS> {
        let mut placement = Placement { stride: self.step(0), ..Placement::default() };
        for digit in 1..digits {
            let factor = self.step(digit).wrapping_sub(self.radices[digit - 1] * self.step(digit - 1));
            placement.terms[digit - 1] = Term { divisor: Divisor::new(self.done(digit)), factor };
        }
        placement
    }

    fn outer(&self, side: usize) -> Outer {
        let stage = side * (self.radices.len() - 1);
        let (radix, across) = (self.radices[stage], self.across[side]);
        let butterflies = self.length() / radix;
        Outer {
            radix,
            butterflies,
            across: across.into(),
            by_neighbours: Divisor::new(if across { self.lines } else { butterflies }),
            first_point: if side == 0 { Placement::default() } else { self.reversal(stage) },
            step: self.step(stage),
            twiddles: self.twiddles_before(stage),
        }
    }

    fn inner(&self, stage: usize) -> Inner {
        let (radix, length, step) = (self.radices[stage], self.length(), self.step(stage));
        let butterflies = length / radix;
        let term = |divisor, factor| Term { divisor: Divisor::new(divisor), factor };
        let terms = match stage {
            0 => [term(butterflies, 0), term(butterflies, self.pitch - butterflies), Term::default()],
            _ => [
                term(step, (radix - 1) * step),
                term(butterflies, self.pitch - length - self.radices[0] * self.padding),
                term(butterflies / self.radices[0], self.padding),
            ],
        };
        let first_point = Placement { stride: 1, terms };
        Inner { radix, butterflies, first_point, step, twiddles: self.twiddles_before(stage), runs: self.done(stage) }
    }

    pub fn tiling(&self, work: &Work) -> Tiling {
        let mut tiling = Tiling {
            lines: self.lines,
            tiles: work.spans[0].count.div_ceil(self.lines.into()) as u32,
            pitch: self.pitch,
            inner_stages: self.inner_stages().len() as u32,
            ..Tiling::default()
        };
        if self.direct[0] {
            tiling.first = self.outer(0);
        } else {
            let padding = Term { divisor: Divisor::new(self.length() / self.radices[0]), factor: self.padding };
            tiling.loading = transfer(work.items_in(), Placement { stride: 1, terms: [padding] });
        }
        if self.direct[1] {
            tiling.last = self.outer(1);
        } else {
            tiling.storing = transfer(work.items_out(), self.reversal(self.radices.len()));
        }
        // A tile is one run of memory, or a run for each point. Others are left to the loads.
        let (stride, spacing, value_bytes) =
            (work.source.port.stride, work.spans[0].source, u64::from(self.value_bytes));
        let row_bytes = work.length * value_bytes;
        if work.source.port.form == Form::Complex && stride == value_bytes && spacing <= row_bytes + LINE_BYTES {
            let bytes = u64::from(self.lines - 1) * spacing + row_bytes;
            (tiling.pieces, tiling.piece_stride) = (bytes.div_ceil(LINE_BYTES) as u32, LINE_BYTES);
        } else if self.across[0] && spacing == value_bytes && u64::from(self.lines) * spacing >= LINE_BYTES / 2 {
            (tiling.pieces, tiling.piece_stride) = (work.length as u32, stride);
        }
        tiling
    }

    /// The start of the table.
    pub fn inner_words(&self) -> Vec<u32> {
        self.inner_stages().flat_map(|stage| self.inner(stage).to_words()).flatten().collect()
    }

    fn powers(&self, stage: usize) -> impl Iterator<Item = usize> {
        TWIDDLE_POWERS.into_iter().filter(move |power| *power < self.radices[stage] as usize)
    }

    /// The length of the table, in complex values, before the twiddles of `stage`.
    pub fn twiddles_before(&self, stage: usize) -> u32 {
        let words = (self.inner_stages().len() * size_of::<Inner>()) as u32 / self.value_bytes;
        let stages = self.inner_stages().start..stage;
        words + stages.map(|earlier| self.powers(earlier).count() as u32 * self.done(earlier)).sum::<u32>()
    }

    /// The rest of the table, each as so many parts in so many.
    pub fn twiddles(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.inner_stages().start..self.radices.len()).flat_map(move |stage| {
            // An inner stage's runs are in the tile's order, whose slowest digit is the spectrum's fastest.
            let bin = move |column: u32| match self.inner_stages().contains(&stage) {
                true => (0..stage)
                    .map(|digit| {
                        column / (self.done(stage) / self.done(digit + 1)) % self.radices[digit] * self.done(digit)
                    })
                    .sum(),
                false => column,
            };
            let row = move |power| {
                (0..self.done(stage)).map(move |column| (power * bin(column) as usize, self.done(stage + 1) as usize))
            };
            self.powers(stage).flat_map(row)
        })
    }
}

fn transfer<const TERMS: usize>(items: u64, points: Placement<TERMS>) -> Transfer<TERMS> {
    Transfer { items: items as u32, by_items: Divisor::new(items as u32), points }
}

/// At most `stages` radices up to `largest` whose product is `length`, as few and as even as can be.
fn fewest_radices(length: u32, largest: u32, stages: usize) -> Option<Vec<u32>> {
    if length == 1 {
        return Some(Vec::new());
    }
    let fits =
        |radix: &&u32| **radix <= largest && length.is_multiple_of(**radix) && radix.pow(stages as u32) >= length;
    let options = INNER_RADICES.iter().chain(ROUGH_RADICES).filter(fits).filter_map(|&radix| {
        fewest_radices(length / radix, radix, stages - 1).map(|rest| [vec![radix], rest].concat())
    });
    // Each butterfly has some arithmetic on indices, so small radices cost more for each point.
    options.min_by_key(|radices| (radices.len(), radices.iter().map(|radix| 10_000 / radix).sum::<u32>()))
}
