//! Other tools' files to the model and back. Nothing here knows of a database.

pub mod dostuff;

use dostuff_model::Batch;
use serde::Serialize;

/// What a file held.
#[derive(Debug, Default)]
pub struct Reading {
    pub batch: Batch,
    /// The records left out.
    pub skipped: Vec<Remark>,
    /// The records taken with a value changed or dropped.
    pub repaired: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
pub struct Remark {
    /// Where the record starts, counted from 1.
    pub line: usize,
    /// Its id, when it has one.
    pub id: Option<String>,
    pub reason: String,
}
