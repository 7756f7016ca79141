//! Which files a connection has open, so that it notices when others take their place.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What SQLite adds to the database's name for its write-ahead log, that log's index, and its
/// rollback journal.
const SIDE_FILES: [&str; 3] = ["-wal", "-shm", "-journal"];

pub(crate) fn side_files(database: &Path) -> [PathBuf; 3] {
    SIDE_FILES.map(|ending| {
        let mut path = database.as_os_str().to_owned();
        path.push(ending);
        path.into()
    })
}

/// Tells a file from any other that had or will have its name, for as long as it is kept open.
#[derive(Clone, Copy, Debug, PartialEq)]
struct FileId(u64, u64);

impl FileId {
    #[cfg(unix)]
    fn of(file: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self(file.dev(), file.ino())
    }

    /// Windows lets nobody delete or rename a file that SQLite has open.
    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Self {
        Self(0, 0)
    }
}

/// The files that are in a board's folder at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Files {
    database: Option<FileId>,
    wal: Option<FileId>,
    wal_index: Option<FileId>,
    /// The database's size and its time of modification.
    content: Option<(u64, SystemTime)>,
}

impl Files {
    pub fn at(database: &Path) -> Self {
        let Ok(file) = database.metadata() else { return Self::default() };
        let [wal, wal_index, _] = side_files(database);
        let id = |path: PathBuf| path.metadata().ok().as_ref().map(FileId::of);
        Self {
            database: Some(FileId::of(&file)),
            wal: id(wal),
            wal_index: id(wal_index),
            content: file.modified().ok().map(|time| (file.len(), time)),
        }
    }

    pub fn has_database(&self) -> bool {
        self.database.is_some()
    }

    /// The files of `earlier` are all still in their place.
    pub fn continues(&self, earlier: &Self) -> bool {
        let is_kept = |now: Option<FileId>, then: Option<FileId>| then.is_none() || now == then;
        self.database == earlier.database
            && is_kept(self.wal, earlier.wal)
            && is_kept(self.wal_index, earlier.wal_index)
    }

    /// Another database has taken the place of `earlier`'s, beside the earlier one's WAL.
    pub fn has_wal_of_another_database(&self, earlier: &Self) -> bool {
        self.database != earlier.database && self.wal.is_some() && self.wal == earlier.wal
    }

    /// A checkpoint has written to the database since `earlier`, or a copy has overwritten it.
    pub fn is_modified_since(&self, earlier: &Self) -> bool {
        self.content != earlier.content
    }
}
