//! Sync, with real git and local bare remotes.

mod bridge;
mod bridge_random;
mod faults;
mod merging;
mod peer;
mod servers;
