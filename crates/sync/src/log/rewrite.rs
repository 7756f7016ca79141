//! Starting the ref's history afresh, after a redaction.
//!
//! Invariant: a ref that has a redaction has no commit with what it erases. A redaction is only ever
//! added to a new history, and a clone applies the redactions of a tip before it pushes on top of it.

use dostuff_model::batch::{BATCHES, BLOBS, MARKER, REDACTIONS};
use dostuff_model::{Redactions, limits};

use super::commits::Commits;
use crate::remote::windows;
use crate::{Remote, SetAside};

/// Carries over the files of `tip` that the board cannot make again: attachments, files that are set
/// aside, and paths that this version does not know. Gives the paths of those that had to go, because
/// they hold what is erased or cannot be read, apart from attachments.
pub(super) fn keep_other_files(
    commits: &mut Commits,
    remote: &dyn Remote,
    tip: &str,
    redactions: &Redactions,
    set_aside: &[SetAside],
) -> crate::Result<Vec<String>> {
    let mut entries = remote.differences(None, tip)?.unwrap_or_default();
    entries.retain(|entry| {
        let path = &entry.path;
        let is_on_board = path.starts_with(BATCHES) || path.starts_with(REDACTIONS);
        *path != MARKER && (!is_on_board || set_aside.iter().any(|file| file.path == *path))
    });
    let ids: Vec<String> =
        entries.iter().map(|entry| entry.after.clone().unwrap_or_default()).collect();

    let mut dropped = Vec::new();
    let mut readable = Vec::new();
    for (entry, blob) in entries.into_iter().zip(remote.find(&ids)?) {
        match blob {
            Some(blob) if blob.size <= limits::BATCH_BYTES => readable.push((entry.path, blob)),
            _ => dropped.push(entry.path),
        }
    }
    for window in windows(&readable) {
        let ids: Vec<&str> = window.iter().map(|(_, blob)| &*blob.id).collect();
        for ((path, _), bytes) in window.iter().zip(remote.read(&ids)?) {
            if !redactions.erases_file(&bytes) && !redactions.erases_file(path.as_bytes()) {
                commits.add_at(path.clone(), bytes)?;
            } else if !path.starts_with(BLOBS) {
                dropped.push(path.clone());
            }
        }
    }
    Ok(dropped)
}
