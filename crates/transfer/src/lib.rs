//! Moving tickets between a board and files, for the command line and the servers alike.
//!
//! Invariant: an import is one transaction, and the bytes of its attachments are stored only once
//! all the rest has been taken.

mod export;
mod import;
pub mod takeover;

pub use export::{Exported, Format, export};
pub use import::{Import, Imported};
