//! DoStuff's ref, read and written in its own format. `model::bridge` says what an edit there means.
//!
//! Invariant: edits are read only from DoStuff's own commits that have one parent or none. Its
//! merges hold reverts that nobody made, and give only new numbers and the bytes of attachments.
//! Our commits hold nothing that the log lacks.

mod publish;
mod receive;

use dostuff_model::Guid;
use dostuff_store::Writer;
use serde::{Deserialize, Serialize};

pub(crate) use self::publish::publish;
pub(crate) use self::receive::receive;

const TICKETS: &str = "tickets/";
const TOMBSTONES: &str = "tombstones/";
const ATTACHMENTS: &str = "attachments/";
/// Starts each of our commit messages. A line follows for each ticket: its guid and its sources.
const OURS: &str = "Publish from dostuff\n\n";
/// Tickets that are read, or written to one commit, at a time.
const STEP: usize = 200;

fn file(folder: &str, guid: &Guid) -> String {
    format!("{folder}{guid}.json")
}

/// The ticket that a path is about, by its name.
fn owner(path: &str) -> Option<&str> {
    let named = [TICKETS, TOMBSTONES].iter().find_map(|folder| path.strip_prefix(folder));
    let named = named.map(|name| name.trim_end_matches(".json"));
    named.or_else(|| path.strip_prefix(ATTACHMENTS)?.split('/').next())
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    /// The last commit whose edits are all in the log.
    read: Option<String>,
    /// A commit that showed the board as it was at `mark`.
    level: Option<String>,
    mark: i64,
}

impl Progress {
    const KEY: &str = "bridge";
}

pub(crate) fn forget_progress(board: &mut Writer) -> dostuff_store::Result<()> {
    board.set_local_state(Progress::KEY, &Progress::default())
}
