//! How the processes of one repository take turns. The system frees a lock when its holder dies.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use dostuff_store::Workspace;

use crate::{Error, Result};

fn open(workspace: &Workspace, name: &str) -> Result<File> {
    let folder: PathBuf = workspace.git_dir.as_ref().ok_or(Error::NoRepo)?.join("dostuff");
    let opened = fs::create_dir_all(&folder).and_then(|()| {
        File::options().create(true).truncate(false).write(true).open(folder.join(name))
    });
    Ok(opened.map_err(|error| dostuff_store::Error::from(error).within(&folder))?)
}

/// Held for a cycle. Without `wait`, none while another process has it.
pub(crate) fn turn(workspace: &Workspace, wait: bool) -> Result<Option<File>> {
    let file = open(workspace, "sync.lock")?;
    match if wait { file.lock().map_err(TryLockError::Error) } else { file.try_lock() } {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(dostuff_store::Error::from(error).within(&workspace.storage).into())
        }
    }
}

/// Held by each server that syncs by itself.
pub(crate) fn tend(workspace: &Workspace) -> Option<File> {
    open(workspace, "servers.lock").ok().filter(|file| file.lock_shared().is_ok())
}

/// Some running server will push what is written.
pub fn is_tended(workspace: &Workspace) -> bool {
    open(workspace, "servers.lock").is_ok_and(|file| file.try_lock().is_err())
}
