//! The results as Markdown.

use crate::case::{Format, PLAIN_BLOCK, Work};
use crate::results::{Comparisons, Row, SHORTEST_IN_MEAN};
use std::collections::BTreeMap;

pub fn markdown(comparisons: &Comparisons) -> String {
    let has_rows = |work: &Work| comparisons.keys().any(|key| key.1 == *work && is_searched(key.0, *work));
    Work::ALL.into_iter().filter(has_rows).map(|work| times(comparisons, work)).collect::<String>()
        + &errors(comparisons)
}

/// Only a workload that all our configurations run has a best one to compare.
fn is_searched(format: Format, work: Work) -> bool {
    format.our_works(false).any(|searched| searched == work)
}

fn times(comparisons: &Comparisons, work: Work) -> String {
    let time = |row: &Row| {
        let configuration = row.configuration.trim_start_matches(PLAIN_BLOCK).trim();
        format!("{:.2} {configuration}", row.ns_per_1024_points).trim().into()
    };
    let mut text = format!("### `{}`\n\n", work.name());
    text += &header(&["size", "copy", "cuFFT", "cuFFTDx", "fftdx", "plain `Block`", "speed-up"]);
    let mut speed_ups = BTreeMap::<_, Vec<f64>>::new();
    for ((format, _, size), best) in comparisons.iter().filter(|(key, _)| key.1 == work && is_searched(key.0, work)) {
        let rows = [&best.copy, &best.cufft, &best.cufftdx, &best.fftdx, &best.plain_block];
        let cells = rows.map(|row| row.as_ref().map_or(String::new(), time)).join(" | ");
        let speed_up = best.speed_up().map_or(String::new(), |ratio| format!("{ratio:.3}"));
        text += &format!("| {} {size} | {cells} | {speed_up} |\n", format.name());
        let signals = if matches!(format, Format::F32 | Format::F64) { "complex" } else { format.name() };
        let lengths = if (*size as u32).is_power_of_two() { "Powers of two" } else { "Other lengths" };
        speed_ups.entry((lengths, signals)).or_default().extend(best.speed_up().filter(|_| *size >= SHORTEST_IN_MEAN));
    }
    for ((lengths, signals), speed_ups) in speed_ups {
        let Some(lowest) = speed_ups.iter().copied().reduce(f64::min) else { continue };
        let mean = (speed_ups.iter().map(|ratio| ratio.ln()).sum::<f64>() / speed_ups.len() as f64).exp();
        text += &format!("\n{lengths} from {SHORTEST_IN_MEAN} up, {signals}: ");
        text += &format!("geometric mean {mean:.3}, lowest {lowest:.3}.\n");
    }
    text + "\n"
}

fn errors(comparisons: &Comparisons) -> String {
    let mut text = "### Relative L2 error\n\n".to_owned();
    text += &header(&["size", "cuFFTDx forward", "plain `Block` forward", "cuFFTDx inverse", "plain `Block` inverse"]);
    for ((format, _, size), forward) in comparisons.iter().filter(|(key, _)| key.1 == Work::Once) {
        let Some(inverse) = comparisons.get(&(*format, Work::Inverse, *size)) else { continue };
        let rows = [&forward.cufftdx, &forward.plain_block, &inverse.cufftdx, &inverse.plain_block];
        let cells = rows.map(|row| row.as_ref().map_or(String::new(), |row| format!("{:.2e}", row.relative_l2_error)));
        text += &format!("| {} {size} | {} |\n", format.name(), cells.join(" | "));
    }
    text
}

fn header(titles: &[&str]) -> String {
    format!("| {} |\n{}|\n", titles.join(" | "), "|---".repeat(titles.len()))
}
