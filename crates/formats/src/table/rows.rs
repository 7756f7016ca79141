//! Finding the table in a file: its separator, its header and its rows.

use std::io::Read;

use csv::StringRecord;
use dostuff_model::Problem;

use super::columns::{self, Column};
use crate::SourceProblem;
use crate::text::Lines;

/// Rows that may stand above the header, and the bytes in which it must end.
const PREAMBLE: (usize, usize) = (20, 1 << 20);
/// Follows the text as a row. An open quote swallows it.
const END: &str = "\u{0}end";

pub(super) struct Table {
    pub headers: StringRecord,
    pub columns: Vec<Column>,
    /// Each with its line. Empty ones are left out.
    pub rows: Vec<(usize, StringRecord)>,
}

fn records(bytes: impl Read, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(bytes);
    reader.into_records().map_while(Result::ok)
}

/// None if no row looks like a header.
pub(super) fn read(text: &str) -> Option<Result<Table, Problem>> {
    let top = &text.as_bytes()[..text.len().min(PREAMBLE.1)];
    let mut candidates = Vec::new();
    for separator in *b",;\t|" {
        for (place, row) in records(top, separator).take(PREAMBLE.0).enumerate() {
            candidates
                .extend(columns::of(row.iter()).map(|columns| (separator, place, columns, row)));
        }
    }
    let known =
        |columns: &[Column]| columns.iter().filter(|column| **column != Column::Other).count();
    let (separator, place, columns, headers) = candidates
        .into_iter()
        .rev()
        .max_by_key(|(_, _, columns, _)| (known(columns), columns.len()))?;

    let (mut lines, ending) = (Lines::of(text), format!("\n{END}"));
    let mut rows = Vec::new();
    for row in records(text.as_bytes().chain(ending.as_bytes()), separator).skip(place + 1) {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        let breaks =
            text.as_bytes().iter().skip(start).take_while(|byte| b"\r\n".contains(byte)).count();
        // Pasted pages each bring their header.
        if row.iter().any(|cell| !cell.trim().is_empty()) && (row != headers || row.len() == 1) {
            rows.push((lines.at(start + breaks), row));
        }
    }
    Some(match rows.pop() {
        Some((_, last)) if last.iter().eq([END]) => Ok(Table { headers, columns, rows }),
        last => {
            Err(SourceProblem::UnclosedQuote { line: last.map_or(place + 1, |(line, _)| line) }
                .into())
        }
    })
}
