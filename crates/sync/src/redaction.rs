//! What a redaction means for this clone's own refs. `log/rewrite.rs` deals with the remote's.

use std::fs::File;

use dostuff_config::Setting;
use dostuff_git::plumbing::Plumbing;
use dostuff_store::Board;

use crate::log::Progress;
use crate::remote::LOG_MIRROR;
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
    let workspace = board.workspace();
    let (Some(git), Some(repository)) = (workspace.git()?, &workspace.repository) else {
        return Ok(());
    };
    let git = Plumbing::new(git, &repository.top, false, SyncOptions::default().stop);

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
