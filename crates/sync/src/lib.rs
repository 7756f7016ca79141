//! Carries the log between clones over a git remote, and bridges it to DoStuff's ref.
//!
//! Invariant: a cycle may stop at any point and be run again. What comes in is merged by set
//! union, and what goes out counts as sent only once the remote has taken it. No database lock is
//! held while git runs.
//!
//! Invariant: a board is sent only to the destination that it is joined to. `join` says when that
//! takes a person's yes.
//!
//! Checked by `tests/simulation` and `cli/tests/suite/sync`.

mod background;
mod bridge;
mod cycle;
mod error;
mod join;
mod lock;
pub mod log;
mod options;
mod pacing;
pub mod redaction;
mod remote;
mod report;
mod status;
mod target;
mod turns;

pub use background::Background;
pub use bridge::wire::Wire;
pub use cycle::sync;
pub use error::{Error, Result};
pub use join::{JoinRequest, join};
pub use lock::is_tended;
pub use options::SyncOptions;
pub use remote::Remote;
pub use report::{Flow, Report, SetAside};
pub use status::{SyncFailure, SyncStatus, advice_for_empty_board, has_unpushed, standing_failure};
pub use target::Destination;
