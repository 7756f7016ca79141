//! `board.db` as a file: opening, creating, migrating and replacing it.

pub(crate) mod connections;
pub(crate) mod database;
pub(crate) mod files;
pub mod folder;
pub(crate) mod journal;
pub(crate) mod migrate;
pub(crate) mod restore;
