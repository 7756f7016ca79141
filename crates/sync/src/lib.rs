//! Carries the log between clones over a git remote, and bridges it to DoStuff's ref.
//!
//! Invariant: a cycle may stop at any point and be run again. What comes in is merged by set
//! union, and what goes out counts as sent only once the remote has taken it. No database lock is
//! held while git runs.
//!
//! Checked by `tests/simulation` and `cli/tests/suite/sync`.

mod background;
mod bridge;
mod cycle;
mod error;
mod lock;
pub mod log;
mod remote;
mod report;
mod status;

pub use background::Background;
pub use cycle::{Manner, sync};
pub use error::{Error, Result};
pub use lock::is_tended;
pub use remote::Remote;
pub use report::{Flow, Report, SetAside};
pub use status::{SyncStatus, has_unpushed};
