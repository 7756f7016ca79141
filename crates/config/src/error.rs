//! Why a folder's board cannot be used, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use dostuff_model::Problem;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the workspace {} is not a folder", .0.display())]
    NoFolder(PathBuf),
    /// `cause` is the settings file or the symbolic link that leads to `storage`.
    #[error(
        "{} places the board in {}, outside this workspace, and no person here has agreed to that",
        cause.display(), storage.display()
    )]
    OutsideWorkspace { cause: PathBuf, storage: PathBuf, default: PathBuf },
    #[error("the folder that was chosen for this clone's board, {}, is not there", .0.display())]
    ChosenFolderGone(PathBuf),
    #[error("git does not trust the repository {}, which belongs to another user", .0.display())]
    DubiousOwnership(PathBuf),
    #[error("this server uses the board in {}, but the workspace's is now in {}", was.display(), now.display())]
    Moved { was: PathBuf, now: PathBuf },
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
}

impl Error {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    pub fn problem(&self) -> Problem {
        let (code, hint): (_, String) = match self {
            Self::NoFolder(_) => ("invalid", "name a folder that exists, or restart the server if it has moved".into()),
            Self::OutsideWorkspace { storage, default, .. } => (
                "needs-person",
                format!(
                    "a person agrees with `dostuff config set storagePath {}`, or keeps the board \
                     here with `dostuff config set storagePath {}`",
                    quoted(storage),
                    quoted(default),
                ),
            ),
            Self::ChosenFolderGone(_) => ("storage", "bring it back, or have a person choose anew with `dostuff config set storagePath PATH`".into()),
            Self::DubiousOwnership(top) => (
                "dubious-ownership",
                format!(
                    "its board can only be read. If you trust its owner, run \
                     `git config --global --add safe.directory {}`",
                    quoted(top)
                ),
            ),
            Self::Moved { .. } => ("moved", "nothing was changed. Restart the server".into()),
            Self::File { .. } => ("storage", "check the path and its permissions".into()),
        };
        Problem::new(code, self.to_string(), hint)
    }
}

/// A repository chooses these paths, and a person will paste them into a shell.
fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into()
}
