//! Sync, with real git and local bare remotes.

mod faults;
mod merging;
mod servers;
