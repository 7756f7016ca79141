//! How the processes of one repository take turns. The system frees a lock when its holder dies.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use dostuff_config::Workspace;
use dostuff_git::GitError;

use crate::{Error, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// Held for the part of a cycle that changes the board or the local refs.
const TURN: &str = "sync.lock";
/// Held for a whole background cycle, so that several servers do not all ask the remote at once.
const ATTEMPT: &str = "attempt.lock";
/// Shared by the servers that can be counted on to push.
const SERVERS: &str = "servers.lock";

fn folder(workspace: &Workspace) -> Result<PathBuf> {
    Ok(workspace.repository.as_ref().ok_or(Error::NoRepo)?.git_dir.join("dostuff"))
}

fn open(workspace: &Workspace, name: &str) -> Result<File> {
    let folder = folder(workspace)?;
    // Not `create_dir_all`, which would bring back a part of a repository that has been deleted.
    let opened = match fs::create_dir(&folder) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => File::options().create(true).truncate(false).write(true).open(folder.join(name)),
    };
    Ok(opened.map_err(|error| dostuff_store::Error::from(error).within(&folder))?)
}

/// None while another process has it.
fn try_take(workspace: &Workspace, name: &str) -> Result<Option<File>> {
    let file = open(workspace, name)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(dostuff_store::Error::from(error).within(&workspace.storage).into())
        }
    }
}

pub(crate) fn try_turn(workspace: &Workspace) -> Result<Option<File>> {
    try_take(workspace, TURN)
}

pub(crate) fn try_attempt(workspace: &Workspace) -> Result<Option<File>> {
    try_take(workspace, ATTEMPT)
}

pub(crate) fn wait_for_turn(workspace: &Workspace, stop: &AtomicBool) -> Result<File> {
    let start = Instant::now();
    loop {
        if let Some(turn) = try_turn(workspace)? {
            return Ok(turn);
        } else if stop.load(Ordering::Relaxed) {
            return Err(GitError::Stopped.into());
        } else if start.elapsed() > LONGEST_WAIT {
            return Err(Error::Locked);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Tells other processes that this server will push what they write.
pub(crate) fn tend(workspace: &Workspace) -> Option<File> {
    open(workspace, SERVERS).ok().filter(|file| file.lock_shared().is_ok())
}

/// Some running server will push what is written.
pub fn is_tended(workspace: &Workspace) -> bool {
    let file = folder(workspace).ok().and_then(|folder| File::open(folder.join(SERVERS)).ok());
    file.is_some_and(|file| file.try_lock().is_err())
}
