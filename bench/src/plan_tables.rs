//! The results of the plans' benchmarks as Markdown.

use crate::cells::distinct;
use crate::table::{cells, markdown};
use fftdx_bench::{BEHIND, geometric_mean};
use serde::Deserialize;

/// A row of `bin/plans`.
#[derive(Deserialize)]
pub struct Problem {
    group: String,
    kind: String,
    shape: String,
    speed_up: f64,
}

pub fn by_group(problems: &[Problem]) -> String {
    let row = |group: &str| {
        let own = Vec::from_iter(problems.iter().filter(|problem| [problem.group.as_str(), "all"].contains(&group)));
        let ratios = Vec::from_iter(own.iter().map(|problem| problem.speed_up));
        let Problem { kind, shape, speed_up, .. } = own.iter().min_by(|a, b| a.speed_up.total_cmp(&b.speed_up))?;
        Some(vec![
            group.into(),
            own.len().to_string(),
            format!("{:.2}", geometric_mean(&ratios)),
            ratios.iter().filter(|ratio| **ratio < BEHIND).count().to_string(),
            format!("{speed_up:.2}, {kind} of {}", shape.replace('x', " × ")),
        ])
    };
    let titles = cells(&["kind", "rows", "geometric mean", &format!("under {BEHIND}"), "lowest"]);
    let groups = distinct(problems.iter().map(|problem| problem.group.as_str()));
    markdown([titles].into_iter().chain(groups.into_iter().chain(["all"]).flat_map(row)))
}

/// A row of `bin/operations`.
#[derive(Deserialize)]
pub struct Operation {
    work: String,
    peer: String,
    fftdx_us: f64,
    peer_us: f64,
    speed_up: f64,
}

pub fn beside(operations: &[Operation], peer: &str) -> String {
    let row = |Operation { work, fftdx_us, peer_us, speed_up, .. }: &Operation| {
        let (name, shape) =
            work.rsplit_once(' ').filter(|(_, last)| last.starts_with(char::is_numeric)).unwrap_or((work, ""));
        vec![
            format!("{name} {}", shape.replace('x', " × ")).trim().into(),
            format!("{peer_us:.0}"),
            format!("{fftdx_us:.0}"),
            format!("{speed_up:.2}"),
        ]
    };
    let rows = operations.iter().filter(|row| row.peer == peer).map(row);
    markdown([cells(&["work", peer, "fftdx", "speed-up"])].into_iter().chain(rows))
}

/// A row of `bin/fft_2d`.
#[derive(Deserialize)]
pub struct Square {
    library: String,
    precision: String,
    first_planning_ms: f64,
    planning_ms: f64,
    compute_ms: f64,
    transform_ms: f64,
}

pub fn square(rows: &[Square]) -> String {
    let row = |row: &Square| {
        vec![
            format!("{}, `{}`", row.library, row.precision),
            format!("{:.0}", row.first_planning_ms),
            format!("{:.2}", row.planning_ms),
            format!("{:.3}", row.compute_ms),
            format!("{:.3}", row.transform_ms),
        ]
    };
    let titles = cells(&["library", "first plan", "next plan", "compute", "transform"]);
    markdown([titles].into_iter().chain(rows.iter().map(row)))
}
