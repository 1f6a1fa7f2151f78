//! Writes the published tables and the plot from the CSV files in `docs/h100`.
//!
//! A page has each table between the lines `<!-- NAME -->` and `<!-- /NAME -->`.

use crate::case::{Format, read_csv};
use crate::{cells, draw, fit, header, plan_tables, plot, results, table};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

/// The benchmarks that print cells.
const IN_CELLS: [&str; 6] = ["jobs", "python", "drop-in", "launches", "planning", "fft-1d"];

type Tables = Vec<(String, String)>;

fn in_the_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn measured(name: &str) -> PathBuf {
    in_the_project(&format!("docs/h100/{name}.csv"))
}

pub fn all() -> Result<()> {
    files()?.into_iter().try_for_each(|(path, text)| Ok(fs::write(path, text)?))
}

/// Each file, and what it should hold.
fn files() -> Result<Vec<(PathBuf, String)>> {
    let (kernels, drawn) = (results::compare(&read_csv(&measured("kernels"))?), draw::benchmark(draw::PUBLISHED));
    let halves = Vec::from_iter(draw::others().filter(|case| case.0 == Format::F16));
    let operations = read_csv(&measured("operations"))?;
    let made = [
        ("summary", table::summary(&kernels, &drawn)),
        ("halves", table::summary(&kernels, &halves)),
        ("clusters", table::clusters(&kernels)),
        ("losses", table::losses(&kernels)),
        ("rows", table::every_row(&kernels, table::H100_PEAK)),
        ("unseen", fit::distances(&read_csv(&measured("search-unseen"))?)?),
        ("header", header::summary(&read_csv(&measured("header"))?)),
        ("drawn", plan_tables::by_group(&read_csv(&measured("plans-drawn"))?)),
        ("listed", plan_tables::by_group(&read_csv(&measured("plans"))?)),
        ("convolutions", plan_tables::beside(&operations, "cuFFT")),
        ("cosines", plan_tables::beside(&operations, "VkFFT")),
        ("steps", plan_tables::beside(&operations, "the types")),
        ("square", plan_tables::square(&read_csv(&measured("fft-2d"))?)),
    ];
    let mut tables = Tables::from(made.map(|(name, text)| (name.into(), text)));
    for name in IN_CELLS {
        tables.extend(cells::tables(fs::File::open(measured(name)).context(name)?)?);
    }

    let mut files = vec![(in_the_project("docs/h100/kernels.svg"), plot::svg(&kernels, &drawn)?)];
    let manual = fs::read_dir(in_the_project("docs"))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    for page in manual.into_iter().chain([in_the_project("README.md")]) {
        if page.extension().is_some_and(|extension| extension == "md") {
            files.push((page.clone(), with_tables(fs::read_to_string(page)?, &tables)?));
        }
    }
    for (name, table) in &tables {
        ensure!(files.iter().any(|file| file.1.contains(table)), "no page has a place for the table `{name}`");
    }
    Ok(files)
}

fn with_tables(mut page: String, tables: &Tables) -> Result<String> {
    for (name, table) in tables {
        let (start, end) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
        if let Some(first) = page.find(&start) {
            let last = page.find(&end).with_context(|| format!("a page lacks `{end}`"))?;
            page.replace_range(first + start.len()..last, table);
        }
    }
    Ok(page)
}

#[test]
fn the_pages_agree_with_their_csv_files() {
    for (path, text) in files().unwrap() {
        assert!(fs::read_to_string(&path).unwrap() == text, "{} is out of date: run `./x publish`", path.display());
    }
}
