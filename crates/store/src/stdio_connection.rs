//! Which agent's connection holds a claim, and whether that connection is still open.
//!
//! An open connection holds a lock on a file in `connections/`. The system frees that lock when
//! the process ends, however it ends. These files are made and looked at only inside a write.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use dostuff_model::{Guid, Holder};

use crate::file::folder::marker_files;
use crate::{Reader, Result, Workspace, Writer, random_hex};

const FOLDER: &str = "connections";

/// An MCP connection over stdio. It counts as open until this is dropped.
#[derive(Debug)]
pub struct StdioConnection {
    pub id: String,
    lock: Mutex<Option<(PathBuf, File)>>,
}

impl StdioConnection {
    pub fn new() -> Result<Self> {
        Ok(Self { id: random_hex()?, lock: Mutex::default() })
    }

    /// Shows other processes that it is open, again if the board's folder has been replaced.
    fn announce(&self, workspace: &Workspace) -> Result<()> {
        if is_open(workspace, &self.id) {
            return Ok(());
        }
        let folder = workspace.storage.join(FOLDER);
        fs::create_dir_all(&folder)?;
        for ended in marker_files(&folder)?.filter(|path| !is_locked(path)) {
            let _ = fs::remove_file(ended);
        }
        let path = folder.join(&self.id);
        let file = File::create(&path)?;
        file.lock()?;
        *self.lock.lock().unwrap_or_else(PoisonError::into_inner) = Some((path, file));
        Ok(())
    }
}

impl Drop for StdioConnection {
    fn drop(&mut self) {
        if let Ok(Some((path, _))) = self.lock.get_mut() {
            let _ = fs::remove_file(path);
        }
    }
}

pub(crate) fn is_open(workspace: &Workspace, id: &str) -> bool {
    is_locked(&workspace.storage.join(FOLDER).join(id))
}

fn is_locked(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn state_key(ticket: &Guid) -> String {
    format!("holder {ticket}")
}

impl Reader<'_> {
    /// Where in this clone the ticket's latest claim was held.
    pub fn holder(&self, ticket: &Guid) -> Result<Option<Holder>> {
        self.local_state(&state_key(ticket))
    }
}

impl Writer<'_> {
    pub(crate) fn set_holder(&mut self, ticket: &Guid, holder: &Holder) -> Result<()> {
        if let Some(connection) = self.connection.as_ref().filter(|_| self.keep) {
            connection.announce(self.workspace)?;
        }
        if self.holder(ticket)?.as_ref() != Some(holder) {
            self.set_local_state(&state_key(ticket), holder)?;
        }
        Ok(())
    }
}
