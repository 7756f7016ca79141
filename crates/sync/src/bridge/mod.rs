//! DoStuff's ref, read and written in its own format. All of the bridge is here: `wire` has the
//! files, `edits` says what an edit there means, and `receive` and `publish` run the two directions.
//!
//! Invariant: edits are read only from DoStuff's own commits that have one parent or none. Its
//! merges hold reverts that nobody made, and give only new numbers and the bytes of attachments.
//! Our commits hold nothing that the log lacks.

mod edits;
mod publish;
mod receive;
pub(crate) mod wire;

use dostuff_model::Guid;
use dostuff_store::{Reader, Writer};
use serde::{Deserialize, Serialize};

use self::edits::Sources;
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

/// Those of the file with this git object id, if it has been read.
fn load_sources(board: &Reader, blob: &str) -> dostuff_store::Result<Option<Sources>> {
    board.local_state(&format!("sources {blob}"))
}

fn save_sources(board: &mut Writer, blob: &str, sources: &Sources) -> dostuff_store::Result<()> {
    board.set_local_state(&format!("sources {blob}"), sources)
}
