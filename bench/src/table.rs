//! The results as Markdown.

use crate::case::{AS_A_TYPE, Format, Work};
use crate::draw::Group;
use crate::results::{Comparison, Comparisons, Row};
use fftdx_bench::{BEHIND, geometric_mean};

/// The `f32` instructions that an H100 can issue in a second, which is half its advertised FLOPS.
pub const H100_PEAK: f64 = 33.5e12;

type Pick = fn(&Comparison) -> &Option<Row>;

/// The columns of a summary.
const SUMMARY: [(&str, Work, Pick); 7] = [
    ("in registers: `Block`", Work::Repeated, |all| &all.plain),
    ("`Repeated`", Work::Repeated, |all| &all.for_repeats),
    ("best", Work::Repeated, |all| &all.fftdx),
    ("fused convolution: `Block`", Work::Conv, |all| &all.plain),
    ("best", Work::Conv, |all| &all.fftdx),
    ("load, FFT, store: `Block`", Work::Once, |all| &all.plain),
    ("best", Work::Once, |all| &all.fftdx),
];

/// A table, from its rows of cells. The first has the titles.
pub fn markdown(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |(number, cells): (usize, Vec<String>)| {
        let rule = if number == 0 { "|---".repeat(cells.len()) + "|\n" } else { String::new() };
        format!("| {} |\n{rule}", cells.join(" | "))
    };
    rows.into_iter().enumerate().map(line).collect()
}

pub fn cells(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

/// For each group of `cases`, the geometric mean of each speed-up, with the lowest in brackets.
pub fn summary(comparisons: &Comparisons, cases: &[(Format, usize)]) -> String {
    let row = |group: Group| {
        let cell = |(_, work, pick): (&str, Work, Pick)| {
            let own = cases.iter().filter(|case| Group::of(case.1) == group);
            let found = own.flat_map(|&(format, size)| comparisons.get(&(format, work, size)));
            let ratios = Vec::from_iter(found.flat_map(|all| all.speed_up(pick(all))));
            Some(format!("{:.2} ({:.2})", geometric_mean(&ratios), ratios.iter().copied().reduce(f64::min)?))
        };
        let figures = SUMMARY.map(cell);
        let is_timed = figures.iter().any(Option::is_some);
        is_timed.then(|| [group.name().into()].into_iter().chain(figures.map(Option::unwrap_or_default)).collect())
    };
    let titles = ["lengths"].into_iter().chain(SUMMARY.map(|column| column.0)).map(String::from).collect();
    markdown([titles].into_iter().chain(Group::ALL.into_iter().flat_map(row)))
}

/// The speed-up of plain `Cluster` over cuFFT at each length that no block holds.
pub fn clusters(comparisons: &Comparisons) -> String {
    let long =
        comparisons.keys().filter(|(format, work, size)| *work == Work::Once && *size > format.longest_in_a_block());
    let mut rows = [cells(&["`Cluster`, over cuFFT"]), cells(&["fused convolution"]), cells(&["load, FFT, store"])];
    for &(format, _, size) in long {
        rows[0].push(format!("`{}` {size}", format.name()));
        for (row, work) in rows[1..].iter_mut().zip([Work::Conv, Work::Once]) {
            let ratio = comparisons.get(&(format, work, size)).and_then(|all| all.speed_up(&all.plain));
            row.push(ratio.map_or(String::new(), |ratio| format!("{ratio:.2}")));
        }
    }
    markdown(rows)
}

/// The rows where plain `Block` or `Cluster` loses.
pub fn losses(comparisons: &Comparisons) -> String {
    let works = [Work::Repeated, Work::Conv, Work::Padded, Work::Once];
    let row = |work: Work| {
        let loss = |(&(format, _, size), all): (&(Format, Work, usize), &Comparison)| {
            let ratio = all.speed_up(&all.plain).filter(|ratio| *ratio < BEHIND)?;
            Some(format!("`{}` {size}: {ratio:.2}", format.name()))
        };
        let own = Vec::from_iter(comparisons.iter().filter(|(key, _)| key.1 == work).flat_map(loss));
        vec![format!("`{}`", work.name()), if own.is_empty() { "none".into() } else { own.join("; ") }]
    };
    markdown([cells(&["workload", &format!("speed-ups under {BEHIND}")])].into_iter().chain(works.map(row)))
}

/// A table for each workload, and one of errors. `peak` is the GPU's `f32` instructions a second.
pub fn every_row(comparisons: &Comparisons, peak: f64) -> String {
    // Only `Block` runs an inverse, for its error.
    let is_shown = |work: &Work| *work != Work::Inverse && comparisons.keys().any(|key| key.1 == *work);
    let section = |work: Work| format!("## `{}`\n\n{}\n", work.name(), times(comparisons, work, peak));
    String::from_iter(Work::ALL.into_iter().filter(is_shown).map(section))
        + "## Relative L2 error\n\n"
        + &errors(comparisons)
}

/// The least time that the hardware allows: that of a copy, or that of the fewest known fused multiply-adds.
fn limit(comparisons: &Comparisons, (format, work, size): (Format, Work, usize), peak: f64) -> Option<f64> {
    let bits = (size as f64).log2();
    let points = size as f64;
    let instructions = if format.is_real() {
        4.0 / 3.0 * bits - 17.0 / 9.0 + 3.0 / points
    } else {
        8.0 / 3.0 * bits - 16.0 / 9.0 + 2.0 / points
    };
    let time_beside_f32 = match format {
        Format::F16 | Format::Bf16 => 0.5,
        Format::F32 | Format::F32Real | Format::F32Dct => 1.0,
        Format::F64 | Format::F64Real => 2.0,
    };
    let arithmetic = 1024e9 * instructions / peak * time_beside_f32;
    if work == Work::Repeated {
        return Some(arithmetic);
    }
    let copy = comparisons.get(&(format, Work::Once, size))?.copy.as_ref()?.ns_per_1024_points;
    Some(match work {
        Work::Conv => copy.max(2.0 * arithmetic),
        Work::Padded => (copy / 2.0).max(2.0 * arithmetic),
        _ => copy.max(arithmetic),
    })
}

fn times(comparisons: &Comparisons, work: Work, peak: f64) -> String {
    let time = |row: &Option<Row>| {
        let shape = |row: &Row| {
            if row.configuration.ends_with(AS_A_TYPE) { format!("{} type", row.shape()) } else { row.shape().into() }
        };
        row.as_ref().map_or(String::new(), |row| format!("{:.2} {}", row.ns_per_1024_points, shape(row)).trim().into())
    };
    let second = if work == Work::Repeated { "`Repeated`" } else { "cuFFT" };
    let titles = cells(&[
        "size",
        "limit",
        "cuFFTDx",
        second,
        "`Block`",
        "best",
        "speed-up of `Block`",
        "of the best",
        "its share of the limit",
    ]);
    let row = |(&key @ (format, _, size), all): (&(Format, Work, usize), &Comparison)| {
        let (limit, best) = (limit(comparisons, key, peak)?, all.fftdx.as_ref()?.ns_per_1024_points);
        let second = if work == Work::Repeated { &all.for_repeats } else { &all.cufft };
        let mut cells = vec![format!("{} {size}", format.name()), format!("{limit:.2}")];
        cells.extend([&all.cufftdx, second, &all.plain, &all.fftdx].map(time));
        cells.extend(
            [&all.plain, &all.fftdx]
                .map(|ours| all.speed_up(ours).map_or(String::new(), |ratio| format!("{ratio:.2}"))),
        );
        cells.push(format!("{:.0}%", 100.0 * limit / best));
        Some(cells)
    };
    markdown([titles].into_iter().chain(comparisons.iter().filter(|(key, _)| key.1 == work).flat_map(row)))
}

/// The errors of plain `Block`, and of cuFFTDx's fastest configuration.
fn errors(comparisons: &Comparisons) -> String {
    let row = |(&(format, _, size), forward): (&(Format, Work, usize), &Comparison)| {
        let inverse = comparisons.get(&(format, Work::Inverse, size));
        let rows = [Some(forward), inverse].map(|all| all.map_or([&None; 2], |all| [&all.cufftdx, &all.plain]));
        let error =
            |row: &Option<Row>| row.as_ref().map_or(String::new(), |row| format!("{:.2e}", row.relative_l2_error));
        [format!("{} {size}", format.name())].into_iter().chain(rows.concat().into_iter().map(error)).collect()
    };
    let titles = cells(&["size", "cuFFTDx forward", "fftdx forward", "cuFFTDx inverse", "fftdx inverse"]);
    markdown([titles].into_iter().chain(comparisons.iter().filter(|(key, _)| key.1 == Work::Once).map(row)))
}
