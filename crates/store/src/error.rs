//! What can go wrong with a board, in words that name the next step.

use std::io;
use std::path::{Path, PathBuf};

use dostuff_model::{Face, Problem, Refusal, TicketId};
use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Config(#[from] dostuff_config::Error),
    #[error("the board in {} was replaced or deleted just now", folder.display())]
    Replaced { folder: PathBuf },
    #[error("the bytes of {name:?} of {ticket} are damaged on disk")]
    DamagedAttachment { ticket: TicketId, name: String },
    #[error("the board in {} is damaged: {cause}", folder.display())]
    Damaged { folder: PathBuf, cause: String },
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
        let (folder, cause) = (folder.to_owned(), self.to_string());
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

    pub fn problem(&self, face: Face) -> Problem {
        let (code, hint) = match self {
            Self::Refused(refusal) => return refusal.problem(face),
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
            Self::ReadOnly { .. } if face == Face::Cli => (
                "read-only",
                "allow writing to that folder, or write through the MCP server (`dostuff mcp`), \
                 which runs outside an agent's sandbox",
            ),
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
        Problem { code, message: self.to_string(), hint: Some(hint.into()) }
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
