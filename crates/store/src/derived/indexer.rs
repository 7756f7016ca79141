//! Keeps the search index up with a transaction's writes.

use std::collections::BTreeMap;

use rusqlite::Connection;

use crate::Result;
use crate::derived::search::{self, Words};

/// Words wait in memory until the commit, or until they pass this size. So a ticket that one
/// transaction writes to several times is usually indexed once.
const WAITING_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Indexer {
    waiting: BTreeMap<i64, Words>,
    bytes: usize,
}

impl Indexer {
    pub fn add(&mut self, db: &Connection, key: i64, words: Words) -> Result<()> {
        self.bytes += words.bytes();
        self.waiting.insert(key, words);
        if self.bytes > WAITING_BYTES { self.flush(db) } else { Ok(()) }
    }

    pub fn flush(&mut self, db: &Connection) -> Result<()> {
        self.bytes = 0;
        search::index(db, std::mem::take(&mut self.waiting))
    }
}
