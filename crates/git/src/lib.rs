//! What the user's repository says about a ticket's commits, through the `git` program.

mod commits;
mod run;
mod scratch;

pub use commits::{CommitFile, CommitInfo, Diff, Evidence};
pub use run::Git;
