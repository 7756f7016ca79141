//! Sync, with real git and local bare remotes.

mod bridge;
mod bridge_random;
mod bridge_ref;
mod faults;
mod files;
mod later_versions;
mod merging;
mod peer;
mod projects;
mod servers;
