//! CSV: from Jira, Linear or a spreadsheet, and to a spreadsheet.

mod columns;
mod read;
mod rows;
mod write;

pub(crate) use read::read;
pub use write::write;

/// A spreadsheet runs a cell that starts with one of these, unless a `'` comes first.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
