//! DoStuff's JSON export. Ours is that shape with more keys, so each tool reads the other's.

mod entry;
mod read;
mod write;

pub use read::read;
pub use write::{Issue, PendingClose, RecordEntry, write};
