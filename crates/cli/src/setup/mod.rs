//! What dostuff puts in other programs' files: its MCP server, and the Claude Code skill.
//!
//! Invariant: what the user wrote there stays. A file is replaced whole or not at all, and one
//! that is not understood is not touched.
//!
//! Checked by `tests/suite/setup.rs` and `tests/suite/skill.rs`.

pub mod client;
mod file;
mod format;
mod json;
pub mod skill;
mod toml;

/// What a set-up command did.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Added,
    Updated,
    Unchanged,
    Removed,
    /// There was nothing to remove.
    Absent,
}
