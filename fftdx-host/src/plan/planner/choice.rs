//! Which kernel does a pass, by an estimate of its time. A copy of the same data costs 1.

use super::catalog::Catalog;
use super::tiling::Draft;
use super::work::{LINE_BYTES, Work};
use fftdx_passes::Role;
use fftdx_passes::catalog::Entry;
use fftdx_passes::job::{Form, Step};

pub struct Choice {
    pub entry: &'static Entry,
    pub cost: f64,
    /// Only where the radices are chosen at run time.
    pub draft: Option<Draft>,
}

impl Catalog {
    pub fn cheapest(&self, work: &Work) -> Option<Choice> {
        let fixed = self
            .entries
            .iter()
            .filter_map(|&entry| Some(Choice { entry, cost: fixed_cost(entry, work)?, draft: None }));
        let staged = Draft::candidates(self, work).into_iter().map(|(entry, draft)| Choice {
            entry,
            cost: staged_cost(entry, &draft, work),
            draft: Some(draft),
        });
        fixed.chain(staged).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }
}

pub fn base_cost(entry: &Entry) -> f64 {
    f64::from(entry.cost) / 100.0
}

fn fixed_cost(entry: &Entry, work: &Work) -> Option<f64> {
    let (source, target) = (work.source.port, work.target.port);
    let [dense_source, dense_target] = [source, target].map(|port| port.stride == entry.value_bytes);
    let (is_exact, is_plain) = (entry.points == work.length, work.period.is_none());
    let pads = 2 * work.length <= entry.points;
    let lines = entry.shape.items_per_block() as u64;
    let sides = match entry.role {
        _ if (source.form, work.step, target.form) != (Form::Complex, Step::None, Form::Complex) => return None,
        Role::Rows if is_exact && is_plain && dense_source && dense_target => [1, 1],
        Role::Transposing if is_exact && is_plain && dense_target => [lines, 1],
        Role::Columns if is_exact => [lines, lines],
        Role::ChirpedRows if pads => [1, 1],
        Role::ChirpedColumns if pads => [lines, lines],
        _ => return None,
    };
    // What the kernel's own runs cost is in its measured figure.
    let best = sides.map(|lines| if lines == 1 { 1.0 } else { slowdown(lines * entry.value_bytes) });
    let extra = (traffic(work, sides, entry.value_bytes) - (best[0] + best[1]) / 2.0).max(0.0);
    let padding = if is_exact { 1.0 } else { entry.points as f64 / (2 * work.length) as f64 };
    Some(base_cost(entry) * padding + extra)
}

fn staged_cost(entry: &Entry, draft: &Draft, work: &Work) -> f64 {
    let lines = u64::from(draft.lines);
    let trips = draft.trips_through_tile() as f64;
    // Tiles with room to spare, and last tiles with few lines, leave threads with nothing to load.
    let neighbours = work.spans[0].count;
    let filling = (neighbours as f64 / neighbours.div_ceil(lines) as f64 * work.length as f64) / entry.points as f64;
    let arithmetic = base_cost(entry) * (1.0 + 0.15 * (trips - 2.0).max(0.0)) * (0.6 / filling).sqrt().max(1.0);
    arithmetic + traffic(work, draft.across.map(|across| if across { lines } else { 1 }), entry.value_bytes) - 1.0
}

/// The cost of moving the data, where a warp spreads over so many lines of the source and of the target.
fn traffic(work: &Work, lines: [u64; 2], value_bytes: u64) -> f64 {
    let span = work.spans[0];
    let side = |stride: u64, spacing: u64, lines: u64| {
        if stride <= value_bytes {
            slowdown(if lines == 1 { LINE_BYTES } else { (32 / lines).max(1) * value_bytes })
        } else if spacing == value_bytes {
            let straddles = !stride.is_multiple_of(32);
            slowdown(lines.min(span.count) * value_bytes) + if straddles { 0.1 } else { 0.0 }
        } else {
            slowdown(value_bytes)
        }
    };
    (side(work.source.port.stride, span.source, lines[0]) + side(work.target.port.stride, span.target, lines[1])) / 2.0
}

/// That of memory whose runs of neighbours have so many bytes.
fn slowdown(run_bytes: u64) -> f64 {
    match run_bytes {
        LINE_BYTES.. => 1.0,
        64.. => 1.08,
        32.. => 1.4,
        16.. => 2.4,
        _ => 4.0,
    }
}
