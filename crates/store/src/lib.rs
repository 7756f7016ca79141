//! A board in one SQLite file: the log, the tables derived from it, queries and attachments.
//!
//! Invariant: every write goes through [`Board::write`], in one immediate transaction that is on
//! disk before it returns. Any number of processes may do so at once. Nothing here reads the
//! environment: where the board is, and its settings, come from `dostuff_config`.

mod activity;
mod backup;
mod blobs;
mod board;
mod check;
mod connections;
mod database;
mod derive;
mod error;
mod exchange;
mod files;
mod folder;
mod graph;
mod indexer;
mod journal;
mod key;
mod ledger;
mod log;
mod migrate;
mod query;
mod reader;
mod ready;
mod restore;
mod search;
mod stdio_connection;
mod throughput;
mod writer;

pub use activity::{Activity, AgentUse};
pub use blobs::{Blobs, NewFile};
pub use board::{Board, Version};
pub use check::{Checkup, FileCheck, FileState};
pub use database::on_long_wait;
pub use dostuff_model::hash_of;
pub use error::{Error, Result};
pub use exchange::NewNumber;
pub use graph::{Graph, GraphEdge, GraphNode};
pub use key::Key;
pub use query::{Counts, Page, Query, Shelf, Sort, TagUse};
pub use reader::Reader;
pub use restore::Restoration;
pub use stdio_connection::StdioConnection;
pub use throughput::Week;
pub use writer::Writer;

use dostuff_config::{Setting, Settings, Workspace};
use dostuff_model::Time;

pub fn now() -> Time {
    jiff::Timestamp::now().into()
}
