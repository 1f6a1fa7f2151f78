//! The results as a picture: throughput against length, for each workload and format.

use crate::case::{Format, Work};
use crate::results::{Comparison, Comparisons, Row, SHORTEST_IN_MEAN};
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

type Contestant = (&'static str, RGBColor, fn(&Comparison) -> &Option<Row>);

const CONTESTANTS: [Contestant; 4] = [
    ("copy", RGBColor(170, 170, 170), |best| &best.copy),
    ("cuFFT", RGBColor(0, 114, 178), |best| &best.cufft),
    ("cuFFTDx", RGBColor(0, 158, 115), |best| &best.cufftdx),
    ("fftdx", RGBColor(213, 94, 0), |best| &best.fftdx),
];

pub fn draw(comparisons: &Comparisons, svg: &Path) -> Result<()> {
    let mut formats: Vec<Format> = comparisons.keys().map(|key| key.0).collect();
    formats.dedup();
    let picture = SVGBackend::new(svg, (1260, 340 * formats.len() as u32)).into_drawing_area();
    picture.fill(&WHITE)?;
    // The very short transforms would flatten the rest.
    let shortest = if comparisons.keys().any(|key| key.2 > SHORTEST_IN_MEAN) { SHORTEST_IN_MEAN } else { 0 };
    let works =
        [(Work::Repeated, "FFT in registers"), (Work::Conv, "fused convolution"), (Work::Once, "load, FFT, store")];
    for (panels, format) in picture.split_evenly((formats.len(), 3)).chunks(3).zip(formats) {
        for (panel, (work, title)) in panels.iter().zip(works) {
            let cases = comparisons.range((format, work, shortest)..(format, work, usize::MAX)).map(|(_, best)| best);
            draw_panel(panel, &format!("{title}, {}", format.name()), &cases.collect::<Vec<_>>())?;
        }
    }
    Ok(picture.present()?)
}

fn draw_panel(panel: &DrawingArea<SVGBackend, Shift>, title: &str, cases: &[&Comparison]) -> Result<()> {
    let point = |row: &Row| ((row.n as f64).log2(), 1024.0 / row.ns_per_1024_points);
    let lines = CONTESTANTS.map(|(_, _, pick)| Vec::from_iter(cases.iter().flat_map(|best| pick(best)).map(point)));
    let Some(longest) = lines.iter().flatten().map(|point| point.0).reduce(f64::max) else { return Ok(()) };
    let shortest = lines.iter().flatten().map(|point| point.0).fold(longest, f64::min);
    let fastest = lines.iter().flatten().map(|point| point.1).fold(0.0, f64::max);

    let mut chart = ChartBuilder::on(panel)
        .caption(title, ("sans-serif", 20))
        .margin(12)
        .x_label_area_size(42)
        .y_label_area_size(56)
        .build_cartesian_2d(shortest - 0.5..longest + 0.5, 0.0..1.08 * fastest)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 15))
        .x_labels(8)
        .x_label_formatter(&|bits| format!("{:.0}", bits.exp2()))
        .y_label_formatter(&|rate| format!("{rate:.0}"))
        .x_desc("points")
        .y_desc("points a nanosecond")
        .draw()?;
    for ((name, colour, _), line) in CONTESTANTS.into_iter().zip(lines).filter(|(_, line)| !line.is_empty()) {
        let style = colour.filled().stroke_width(2);
        let series = chart.draw_series(LineSeries::new(line, style).point_size(3))?;
        series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend
        .position(SeriesLabelPosition::LowerLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE.mix(0.8))
        .draw()?)
}
