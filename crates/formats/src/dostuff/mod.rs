//! DoStuff's JSON export. Ours is that shape with more keys, so each tool reads the other's.

mod entry;
mod read;
mod wire;
mod write;

pub(crate) use entry::derived_guid;
pub(crate) use read::read;
pub use wire::{Tombstone, Wire};
pub use write::{Issue, PendingClose, RecordEntry, write};
