//! A board in one SQLite file: the log, the tables derived from it, queries and attachments.
//!
//! Invariant: every write goes through [`Board::write`], in one immediate transaction that is on
//! disk before it returns. Any number of processes may do so at once.

mod activity;
mod backup;
mod blobs;
mod board;
mod check;
mod database;
mod derive;
mod error;
mod exchange;
mod graph;
mod indexer;
mod key;
mod ledger;
mod log;
mod migrate;
mod query;
mod reader;
mod ready;
mod search;
mod settings;
mod throughput;
mod workspace;
mod writer;

pub use activity::{Activity, AgentUse};
pub use blobs::NewFile;
pub use board::Board;
pub use check::{Checkup, FileCheck, FileState};
pub use dostuff_model::hash_of;
pub use error::{Error, Result};
pub use exchange::NewNumber;
pub use graph::{Graph, GraphEdge, GraphNode};
pub use key::Key;
pub use query::{Counts, Page, Query, Shelf, Sort, TagUse};
pub use reader::Reader;
pub use settings::{Setting, Settings, Source};
pub use throughput::Week;
pub use workspace::{BESIDE_CODE, TASKBOARD_DATA, Workspace};
pub use writer::Writer;

use dostuff_model::Time;

pub fn now() -> Time {
    jiff::Timestamp::now().into()
}
