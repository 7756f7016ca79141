//! The user's repository, through the `git` program: a ticket's commits, and plumbing for sync.

mod commits;
pub mod plumbing;
mod repository;
mod run;
mod scratch;

pub use commits::{CommitFile, CommitInfo, Diff, Evidence};
pub use repository::{Git, GitProblem, OldGit};
pub use run::GitError;
