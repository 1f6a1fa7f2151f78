//! Tables from CSV with a cell on each line, so that several programs can fill one table.

use crate::table::markdown;
use anyhow::Result;
use std::io::Read;

/// Each table's name and Markdown. A line has that name, which is also the first title, then a row, a column and a text.
pub fn tables(csv: impl Read) -> Result<Vec<(String, String)>> {
    let lines = csv::ReaderBuilder::new().has_headers(false).from_reader(csv).into_deserialize();
    let cells: Vec<[String; 4]> = lines.collect::<Result<_, _>>()?;
    let table = |name: &String| {
        let own = Vec::from_iter(cells.iter().filter(|cell| cell[0] == *name));
        let [rows, columns] = [1, 2].map(|field| distinct(own.iter().map(|cell| &cell[field])));
        let line = |row: &String| {
            let text = |column: &&String| own.iter().find(|cell| cell[1] == *row && cell[2] == **column);
            let texts = columns.iter().map(|column| text(column).map_or(String::new(), |cell| cell[3].clone()));
            [row.clone()].into_iter().chain(texts).collect()
        };
        let titles = [name].into_iter().chain(columns.iter().copied()).cloned().collect();
        (name.clone(), markdown([titles].into_iter().chain(rows.into_iter().map(line))))
    };
    Ok(distinct(cells.iter().map(|cell| &cell[0])).into_iter().map(table).collect())
}

/// Each value once, in the order in which they first come.
pub fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.fold(Vec::new(), |mut seen, value| {
        if !seen.contains(&value) {
            seen.push(value);
        }
        seen
    })
}

#[test]
fn cells_find_their_places_in_any_order() {
    let csv = "length,64,ours,1.0\njob,\"a, b\",ours,7\nlength,8,peer,3.0\nlength,64,peer,2.5\n";
    let expected = [
        ("length", "| length | ours | peer |\n|---|---|---|\n| 64 | 1.0 | 2.5 |\n| 8 |  | 3.0 |\n"),
        ("job", "| job | ours |\n|---|---|\n| a, b | 7 |\n"),
    ];
    assert_eq!(tables(csv.as_bytes()).unwrap(), expected.map(|(name, text)| (name.into(), text.into())));
}
