//! DoStuff's files: its database, its sync ref and its JSON export.
//!
//! Our export is that shape with more keys, so each tool reads the other's.

mod entry;
mod read;
mod storage;
mod wire;
mod write;

pub(crate) use entry::derived_guid;
pub(crate) use read::read;
pub use storage::holds_board;
pub(crate) use storage::{DATABASE, read_database, read_legacy};
pub use wire::{Tombstone, Wire};
pub use write::{Issue, PendingClose, RecordEntry, write};
