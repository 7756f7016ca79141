//! With default settings no board leaks, no acknowledged write is lost, and only a person counts as one.

mod failing_sync;
mod holders;
mod joining;
mod lost_writes;
mod one_board;
mod other_users;
mod person;
mod restore;
mod trust;
