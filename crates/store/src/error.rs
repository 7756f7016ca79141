//! What can go wrong with a board, in words that name the next step.

use std::io;
use std::path::{Path, PathBuf};

use dostuff_model::{Hints, Problem, Refusal, TicketId};
use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The caller's own work has given up for a reason of its own type, which it can downcast.
    #[error("{0}")]
    Abandoned(Box<dyn std::error::Error + Send + Sync>),
    /// A problem from a crate that builds on this one.
    #[error(transparent)]
    Other(#[from] Problem),
    #[error(transparent)]
    Config(#[from] dostuff_config::Error),
    #[error("the board in {} was replaced or deleted just now", folder.display())]
    Replaced { folder: PathBuf },
    #[error("the bytes of {name:?} of {ticket} are damaged on disk")]
    DamagedAttachment { ticket: TicketId, name: String },
    #[error("the board in {} is damaged: {cause}", folder.display())]
    Damaged { folder: PathBuf, cause: String },
    #[error("the backup {} is damaged, or is not a board: {cause}", path.display())]
    DamagedBackup { path: PathBuf, cause: String },
    #[error(
        "the board cannot change to a journal that is safe on this disk while another process has it open"
    )]
    JournalInUse,
    #[error("this idempotency key was used for a call with other arguments")]
    KeyReused,
    #[error("the board in {} has format {found}, and this dostuff reads up to {known}", folder.display())]
    Newer { folder: PathBuf, found: i32, known: i32 },
    #[error("cannot write to {}", folder.display())]
    ReadOnly { folder: PathBuf },
    #[error("there is no room to write in {}", folder.display())]
    Full { folder: PathBuf },
    #[error("another program has held the board in {} for over a minute", folder.display())]
    Busy { folder: PathBuf },
    #[error("cannot use the board in {}: {cause}", folder.display())]
    Failed { folder: PathBuf, cause: String },
    #[error("SQLite gave an unexpected error for the board in {}: {cause}", folder.display())]
    Unexpected { folder: PathBuf, cause: String },
    /// Becomes one of the above in `Error::within`, as do the next two.
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Error {
    /// Says what a low-level failure means for the board in `folder`.
    pub fn within(self, folder: &Path) -> Self {
        use io::ErrorKind as Kind;
        let folder = folder.to_owned();
        let cause = self.to_string();
        match self {
            Self::Sql(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                    Self::Damaged { folder, cause }
                }
                None if holds_wrong_value(&error) => Self::Damaged { folder, cause },
                Some(ErrorCode::Unknown) | None => Self::Unexpected { folder, cause },
                Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::CannotOpen) => {
                    Self::ReadOnly { folder }
                }
                Some(ErrorCode::DiskFull) => Self::Full { folder },
                Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy { folder },
                Some(_) => Self::Failed { folder, cause },
            },
            Self::Io(error) => match error.kind() {
                Kind::PermissionDenied | Kind::ReadOnlyFilesystem => Self::ReadOnly { folder },
                Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => {
                    Self::Full { folder }
                }
                _ => Self::Failed { folder, cause },
            },
            Self::Json(_) => Self::Damaged { folder, cause },
            other => other,
        }
    }

    pub fn problem(&self, hints: Hints) -> Problem {
        let (code, hint) = match self {
            Self::Refused(refusal) => return refusal.problem(hints),
            Self::Other(problem) => return problem.clone(),
            Self::DamagedBackup { .. } => ("invalid", "nothing was changed. Name another backup"),
            Self::JournalInUse => ("invalid", "stop its servers, then try again"),
            Self::KeyReused => ("invalid", "nothing was written; send a new key"),
            Self::Damaged { .. } => (
                "damaged",
                "nothing was changed. Run `dostuff doctor --restore BACKUP` with an archive, an export \
                 or a copy of the board; it keeps the damaged files",
            ),
            Self::Config(error) => return error.problem(),
            Self::Replaced { .. } => {
                ("replaced", "nothing was changed on the board that is there now. Try again")
            }
            Self::DamagedAttachment { .. } => {
                ("damaged", "attach the original file again, which mends it")
            }
            Self::Unexpected { .. } => (
                "internal",
                "nothing was changed. `dostuff doctor` checks the board; if it is sound, this is a fault in dostuff",
            ),
            Self::Newer { .. } => ("newer", "nothing was changed. Upgrade dostuff"),
            Self::ReadOnly { .. } => ("read-only", "allow writing to that folder"),
            Self::Full { .. } => {
                ("disk-full", "nothing was changed. Free some disk space, then try again")
            }
            Self::Busy { .. } => {
                ("busy", "nothing was changed. Let that program finish or close it, then try again")
            }
            _ => (
                "storage",
                "nothing was changed. Check that the disk has free space and the folder is writable",
            ),
        };
        Problem::new(code, self.to_string(), hint)
    }
}

/// A row holds something that no version of dostuff writes.
fn holds_wrong_value(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::{
        FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error,
    };
    matches!(
        error,
        FromSqlConversionFailure(..)
            | IntegralValueOutOfRange(..)
            | InvalidColumnType(..)
            | Utf8Error(..)
    )
}
