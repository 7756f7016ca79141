//! What a redaction means for this clone's own refs. `log/rewrite.rs` deals with the remote's.

use std::fs::File;

use dostuff_config::Setting;
use dostuff_git::plumbing::Plumbing;
use dostuff_model::batch::{self, BLOBS};
use dostuff_model::{Redactions, limits};
use dostuff_store::Board;

use crate::log::Progress;
use crate::remote::{LOG_MIRROR, windows};
use crate::target::full_ref_name;
use crate::{Result, SyncOptions, lock};

/// The key of the local state with the number of redactions after which the local refs are clean.
const REFS_CLEANED_UP: &str = "refs cleaned up";

/// Waits for any cycle that is under way, which may be about to push the text. No other starts until
/// the lock that this gives is dropped.
pub fn hold_back_cycles(board: &Board) -> Result<Option<File>> {
    let workspace = board.workspace();
    let wait = |_| lock::wait_for_turn(workspace, &SyncOptions::default().stop);
    workspace.repository.as_ref().map(wait).transpose()
}

/// Whether this clone's copy of the remote's log holds something that these would erase. It can hold
/// more than the board does, after the board was restored from a backup.
pub fn is_in_local_ref(board: &Board, redactions: &Redactions) -> Result<bool> {
    let Some(git) = local_git(board)? else { return Ok(false) };
    let Some(tip) = git.commit_of(LOG_MIRROR)? else { return Ok(false) };
    let entries = git.differences(None, &tip)?.unwrap_or_default();
    let ids: Vec<String> =
        entries.iter().map(|entry| entry.after.clone().unwrap_or_default()).collect();
    let mut files: Vec<_> = entries
        .iter()
        .zip(git.find(&ids)?)
        .filter_map(|(entry, blob)| Some((&entry.path, blob?)))
        .collect();
    files.retain(|(_, blob)| blob.size <= limits::BATCH_BYTES);
    for window in windows(&files) {
        let ids: Vec<&str> = window.iter().map(|(_, blob)| &*blob.id).collect();
        for ((path, _), bytes) in window.iter().zip(git.read(&ids)?) {
            // A batch also has ids and statuses, which are never erased.
            let is_in_changes = || {
                batch::read(&bytes).is_ok_and(|logs| logs.iter().any(|log| redactions.alters(log)))
            };
            if redactions.erases_file(&bytes) && (path.starts_with(BLOBS) || is_in_changes()) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn local_git(board: &Board) -> Result<Option<Plumbing>> {
    let workspace = board.workspace();
    let (Some(git), Some(repository)) = (workspace.git()?, &workspace.repository) else {
        return Ok(None);
    };
    Ok(Some(Plumbing::new(git, &repository.top, false, SyncOptions::default().stop)))
}

/// Makes the local refs let go of every commit that may hold what has been erased. The caller must
/// hold back other cycles.
pub fn clean_up_refs(board: &mut Board) -> Result<()> {
    let (count, cleaned_up, is_unsent) = board.read(|board| {
        let cleaned_up: usize = board.local_state(REFS_CLEANED_UP)?;
        Ok((board.redactions()?.0.len(), cleaned_up, board.has_unsent_redactions()?))
    })?;
    if count == cleaned_up && !is_unsent {
        return Ok(());
    }
    let settings = board.settings()?;
    let Some(git) = local_git(board)? else { return Ok(()) };

    git.delete_ref(LOG_MIRROR)?;
    // Where the log is on a branch, git keeps a copy of it too. The next `git fetch` brings it back.
    if let Some(branch) =
        full_ref_name(settings.text(Setting::SyncLogRef)).strip_prefix("refs/heads/")
    {
        let copy = format!("refs/remotes/{}/{branch}", settings.text(Setting::SyncRemote).trim());
        if git.is_ref_name(&copy)? {
            git.delete_ref(&copy)?;
        }
    }
    // Until the remote's history is rewritten, each cycle fetches the old one again.
    if is_unsent {
        return Ok(());
    }
    if let Some(seen) = board.read(Progress::load)?.seen
        && git.commit_of(&seen)?.is_some()
    {
        git.set_ref(LOG_MIRROR, &seen)?;
    }
    Ok(board.write(|board| board.set_local_state(REFS_CLEANED_UP, &count))?)
}
