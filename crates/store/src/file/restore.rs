//! Putting a backup in the place of a board.
//!
//! Invariant: the new board is built and checked beside the old one before anything is replaced,
//! and the old files are moved aside, never deleted. SQLite's side files go with them, since it
//! would otherwise replay the old board's last writes over the backup.
//!
//! Checked by `cli/tests/suite/safety/restore.rs`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use dostuff_config::DATABASE;
use tempfile::TempDir;

use crate::file::files::side_files;
use crate::file::folder;
use crate::{Blobs, Board, Error, Result, Workspace, now};

/// A board that is being prepared to take the place of a workspace's.
pub struct Restoration {
    /// Empty at first. The caller fills it.
    pub board: Board,
    target: Workspace,
    _scratch: TempDir,
}

impl Restoration {
    pub fn start(target: &Workspace) -> Result<Self> {
        let start = || {
            folder::prepare(target)?;
            let scratch = tempfile::Builder::new().prefix(".new-").tempdir_in(&target.storage)?;
            let mut workspace = target.clone();
            workspace.storage = scratch.path().into();
            Ok(Self { board: Board::open(workspace)?, target: target.clone(), _scratch: scratch })
        };
        start().map_err(|error: Error| error.within(&target.storage))
    }

    /// The database in `backup`, if that is a copy of `board.db` or of a board's folder.
    pub fn database_in(backup: &Path) -> Option<PathBuf> {
        const HEADER: &[u8; 16] = b"SQLite format 3\0";
        if backup.is_dir() {
            return Some(backup.join(DATABASE)).filter(|database| database.is_file());
        }
        let mut start = [0; HEADER.len()];
        File::open(backup).ok()?.read_exact(&mut start).ok()?;
        (start == *HEADER).then(|| backup.into())
    }

    /// Takes a copy of a database, with the WAL and the attachments that are beside it.
    pub fn copy_from(&mut self, database: &Path) -> Result<()> {
        let workspace = self.board.workspace().clone();
        let copy = || {
            // Not `fs::copy`, which would keep a backup's read-only mode.
            let copy = |from: &Path, to: &Path| {
                let mut file = File::create(to)?;
                std::io::copy(&mut File::open(from)?, &mut file)?;
                file.sync_all()
            };
            copy(database, &workspace.database())?;
            let [wal, _index, journal] = side_files(database);
            let [own_wal, _own_index, own_journal] = side_files(&workspace.database());
            for (from, to) in [(wal, own_wal), (journal, own_journal)] {
                if from.exists() {
                    copy(&from, &to)?;
                }
            }
            copy_blobs(&database.with_file_name("blobs"), Blobs::of(&workspace))
        };
        copy().map_err(|error| error.within(&workspace.storage))?;
        let checked = self.board.read(|board| board.check_file());
        checked.and_then(|()| self.board.write(|board| board.rebuild())).map_err(
            |error| match error {
                Error::Damaged { cause, .. } => {
                    Error::DamagedBackup { path: database.into(), cause }
                }
                other => other,
            },
        )
    }

    /// Gives the new board the settings that a person has made in the old one. False if they cannot be read.
    pub fn keep_settings(&mut self) -> Result<bool> {
        let read = |mut old: Board| {
            old.read(|old| {
                let mut select = old.db.prepare("SELECT key, value FROM config")?;
                Ok(select
                    .query_map([], |row| row.try_into())?
                    .collect::<Result<Vec<(String, String)>, _>>()?)
            })
        };
        let Ok(settings) = Board::open(self.target.clone()).and_then(read) else {
            return Ok(false);
        };
        self.board.write_once(|board| {
            for setting in settings {
                board.db.execute("INSERT OR REPLACE INTO config VALUES (?, ?)", setting)?;
            }
            Ok(true)
        })
    }

    /// Erases from the new board what has been erased from the old one, if that can be read.
    pub fn keep_redactions(&mut self) -> Result<()> {
        let read = |mut old: Board| old.read(|old| old.stored_redactions());
        let stored = Board::open(self.target.clone()).and_then(read).unwrap_or_default();
        let redactions: Vec<String> = stored.into_iter().map(|stored| stored.json).collect();
        self.board.write_once(|board| board.redact(&redactions))?;
        self.board.clean_up_after_redactions()
    }

    /// Puts the new board in place. Gives the folder that now has the old files, if there were any.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        // This makes the file even for a backup with no tickets.
        self.board.write_once(|_| Ok(()))?;
        let Self { board, target, _scratch } = self;
        let prepared = board.workspace().clone();
        drop(board);
        swap(&prepared, &target).map_err(|error| error.within(&target.storage))
    }
}

fn swap(prepared: &Workspace, target: &Workspace) -> Result<Option<PathBuf>> {
    let [wal, ..] = side_files(&prepared.database());
    if wal.metadata().is_ok_and(|wal| wal.len() > 0) {
        return Err(
            std::io::Error::other("the restored board could not be written out whole").into()
        );
    }
    copy_blobs(&prepared.storage.join("blobs"), Blobs::of(target))?;

    // The database goes first. Until the new one is there, a writer waits for this lock.
    let _replacing = folder::lock(&target.storage)?;
    let mut old_files = vec![target.database()];
    old_files.extend(side_files(&target.database()));
    old_files.retain(|file| file.exists());
    let aside = target.storage.join(format!("replaced-{}", now().to_string().replace(':', "-")));
    if !old_files.is_empty() {
        fs::create_dir(&aside)?;
    }
    for file in &old_files {
        fs::rename(file, aside.join(file.file_name().unwrap_or_default()))?;
    }
    fs::rename(prepared.database(), target.database())?;
    folder::sync(&target.storage)?;
    Ok((!old_files.is_empty()).then_some(aside))
}

fn copy_blobs(from: &Path, to: Blobs) -> Result<()> {
    if !from.is_dir() {
        return Ok(());
    }
    for group in from.read_dir()?.flatten().filter(|group| group.path().is_dir()) {
        for blob in group.path().read_dir()? {
            to.store(&fs::read(blob?.path())?)?;
        }
    }
    Ok(())
}
