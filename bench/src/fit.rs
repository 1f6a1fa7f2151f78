//! Fits the planner's weights to a search's times, and says how far its choices then are from the best.

use crate::candidates;
use crate::case::Format;
use crate::sources::{self, Table};
use crate::table::{cells, markdown};
use crate::timed::Timed;
use anyhow::{Context, Result};
use fftdx::AUTO;
use fftdx::internal::planner::{CONVOLUTION_POWER, Plan, Profile, Request, Weights, suits_plain};
use fftdx_bench::geometric_mean;

/// A row of the table must gain this much, in one of the workloads.
const LEAST_GAIN: f32 = 1.03;

/// An error counts less as a choice's time over the best, to this power, grows.
const FOCUS: f32 = 1.0;
/// The share of a length's mean error that is forgiven, since it changes no choice.
const FORGIVEN: f32 = 0.8;
/// Larger errors count by their size and not its square, since some kernels spill for reasons that no model sees.
const USUAL_ERROR: f32 = 0.1;
/// How firmly a weight is held to its first guess.
const STIFFNESS: f32 = 0.08;

/// Weights from the H100's published rates. An SM issues 128 threads' instructions in a cycle, or half as many in `f64`,
/// and moves 128 bytes of shared memory.
fn first_guess(is_double: bool, repeats: bool) -> Weights {
    let (width, loads) = (if is_double { 2.0 } else { 1.0 }, if repeats { 0.0 } else { 1.0 });
    Weights {
        instruction: 0.03 * width * (1.0 + loads),
        access: 1.5,
        round: 4.0,
        ragged: 0.5,
        barrier: 10.0,
        product: 4.0,
        shared: 6.0,
        middle: 3.0,
        straddling: 2.0,
        permutation: 50.0,
        twiddle: 4.0,
        kept: 2.0 * loads,
        table: 5.0,
        pair: 16.0,
        global: 5.0 * loads,
        overlap: 0.5,
        registers: 24.0,
        warps: 2.0,
        blocks: 0.2,
        spill: 4.0,
        cached: 3.0,
        fetch: 0.3,
        misses: 0.05,
        copy: 5.5 * width * loads,
        sector: 40.0 * loads,
        line: 8.0 * loads,
        mixing: 0.1 * loads,
        lockstep: 0.3 * loads,
    }
}

/// The rows of each length.
pub fn by_length(rows: &[Timed]) -> impl Iterator<Item = &[Timed]> {
    rows.chunk_by(|a, b| (a.format, a.n) == (b.format, b.n))
}

impl Timed {
    /// What the planner minimises, for a kernel that `repeats` or not, as a time.
    fn score(&self, repeats: bool) -> f32 {
        if repeats { self.repeated } else { self.conv * self.repeated.powf(1.0 / CONVOLUTION_POWER as f32) }
    }
}

/// One length's choices, each with its time for a point of the core and with what its error counts for.
struct Length(Vec<(Profile, f32, f32)>);

impl Length {
    fn new(rows: &[Timed], repeats: bool) -> Result<Self> {
        let (format, size) = (rows[0].format, rows[0].n);
        let core = candidates::kind(format).core(candidates::request(format, size, 90));
        let time = |row: &Timed| if repeats { row.repeated } else { row.conv } * (size / core.size) as f32;
        let best = rows.iter().map(time).fold(f32::MAX, f32::min);
        let choice = |row: &Timed| {
            let profile = Profile::new(&core, &row.choice()?, row.ffts, core.size < size);
            Ok((profile, time(row), (best / time(row)).powf(FOCUS)))
        };
        rows.iter().map(choice).collect::<Result<_>>().map(Self)
    }

    fn loss(&self, weights: &Weights) -> f32 {
        let errors = self.0.iter().map(|(profile, time, share)| ((profile.time(weights) / time).ln(), *share));
        let errors = Vec::from_iter(errors);
        let mean = errors.iter().map(|(error, share)| error * share * share).sum::<f32>()
            / errors.iter().map(|(_, share)| share * share).sum::<f32>();
        errors.iter().map(|(error, share)| penalty(share * (error - FORGIVEN * mean))).sum()
    }
}

fn penalty(error: f32) -> f32 {
    error.hypot(USUAL_ERROR) - USUAL_ERROR
}

/// The weights for `rows`, by a descent along one weight at a time.
fn fitted(rows: &[Timed], scalar: &str, repeats: bool) -> Result<Weights> {
    let is_searched = |rows: &&[Timed]| rows[0].format.scalar() == scalar && !rows[0].n.is_power_of_two();
    let lengths =
        by_length(rows).filter(is_searched).map(|rows| Length::new(rows, repeats)).collect::<Result<Vec<_>>>()?;
    let start = first_guess(scalar == "f64", repeats);
    let loss = |mut weights: Weights| {
        let (mut start, errors) = (start, lengths.iter().map(|length| length.loss(&weights)).sum::<f32>());
        let moved = weights.each().zip(start.each()).filter(|(_, old)| **old > 0.0);
        errors + moved.map(|(new, old)| penalty(STIFFNESS * (*new / *old).ln())).sum::<f32>()
    };
    let (mut weights, mut least, mut before) = (start, loss(start), f32::MAX);
    while least < before {
        before = least;
        let factors = [1.3, 1.1, 1.03, 1.01f32].into_iter().flat_map(|step| [step, 1.0 / step]);
        for (factor, index) in factors.flat_map(|factor| (0..{ start }.each().count()).map(move |at| (factor, at))) {
            let mut moved = weights;
            let weight = moved.each().nth(index).context("a weight")?;
            *weight = format!("{:.2e}", *weight * factor).parse()?;
            let new = loss(moved);
            if new < least {
                (least, weights) = (new, moved);
            }
        }
    }
    Ok(weights)
}

/// Writes the weights of each precision, for `conv` and for `repeated`.
pub fn weights(rows: &[Timed]) -> Result<()> {
    let of = |scalar| {
        let (convolving, repeating) = rayon::join(|| fitted(rows, scalar, false), || fitted(rows, scalar, true));
        anyhow::Ok([convolving?, repeating?])
    };
    sources::write_weights([of("f32")?, of("f64")?])
}

/// Gives the table a row where a pinned configuration beats the planner's own choice or that was not timed, and takes
/// away its others.
pub fn table(rows: &[Timed]) -> Result<()> {
    let mut table = Table::read();
    for (rows, repeats) in by_length(rows).flat_map(|rows| [(rows, false), (rows, true)]) {
        let (format, size) = (rows[0].format, rows[0].n);
        // No table is read for this architecture.
        let (kind, request) =
            (candidates::kind(format), Request { repeats, sm: 0, ..candidates::request(format, size, 90) });
        let core = kind.core_size(size);
        // An odd real length has the row of the complex one.
        if format.is_real() && core == size {
            continue;
        }
        let timed = |[elements_per_thread, ffts_per_block]: [usize; 2]| {
            row_of(rows, &kind.plan(Request { elements_per_thread, ffts_per_block, ..request }).ok()?)
        };
        let pinned = rows
            .iter()
            .filter(|row| suits_plain(&kind.core(request), row.threads))
            .map(|row| [core.div_ceil(row.threads), row.ffts]);
        let pinned = pinned.flat_map(|shape| Some((timed(shape)?, shape)));
        let best = pinned.min_by(|a, b| a.0.score(repeats).total_cmp(&b.0.score(repeats)));
        let beats = |row: &Timed, own: &Timed| {
            let gain = if repeats { 0.0 } else { own.conv / row.conv }.max(own.repeated / row.repeated);
            row.score(repeats) < own.score(repeats) && gain > LEAST_GAIN
        };
        let gains = |(row, _): &(&Timed, _)| timed([AUTO; 2]).is_none_or(|own| beats(row, own));
        table.set((format, size), [repeats, false], best.filter(gains).map(|(_, shape)| shape));
    }
    table.write()
}

/// The row of `plan`, if it was timed.
pub fn row_of<'a>(rows: &'a [Timed], plan: &Plan) -> Option<&'a Timed> {
    rows.iter().find(|row| row.is(plan))
}

/// A table of the planner's times over the best of a search.
pub fn distances(rows: &[Timed]) -> Result<String> {
    type Planner = fn(Format, usize) -> Option<Plan>;
    let (block, repeated): (Planner, Planner) = (
        |format, size| candidates::plain(format, size, 90, false),
        |format, size| candidates::for_repeats(format, size, 90),
    );
    let mut table = vec![cells(&["type", "workload", "geometric mean", "over 1.2", "the most"])];
    for (name, planner, work) in
        [("`Block`", block, "conv"), ("`Block`", block, "repeated"), ("`Repeated`", repeated, "repeated")]
    {
        let time = |row: &Timed| f64::from(if work == "conv" { row.conv } else { row.repeated });
        let ratio = |rows: &[Timed]| {
            let (format, size) = (rows[0].format, rows[0].n);
            let own = row_of(rows, &planner(format, size)?)?;
            Some((time(own) / rows.iter().map(time).fold(f64::MAX, f64::min), format!("{} {size}", format.name())))
        };
        // An older search may lack today's choice.
        let (ratios, lengths): (Vec<f64>, Vec<String>) = by_length(rows).filter_map(ratio).collect();
        let (most, length) =
            ratios.iter().zip(lengths).max_by(|a, b| a.0.total_cmp(b.0)).context("the search is empty")?;
        let far = format!("{} of {}", ratios.iter().filter(|ratio| **ratio > 1.2).count(), ratios.len());
        table.push(vec![
            name.into(),
            format!("`{work}`"),
            format!("{:.3}", geometric_mean(&ratios)),
            far,
            format!("{most:.2}, {length}"),
        ]);
    }
    Ok(markdown(table))
}
