//! Keeps the search index up with a transaction's writes.
//!
//! Half of a large import's work is the index, and a connection works on one thread. So where the
//! index is empty, another thread builds it in a scratch database, whose rows are then copied in.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use rusqlite::{Connection, params_from_iter};

use crate::Result;
use crate::search::{self, Words};

/// Words wait in memory until the commit, or until they pass this size.
const WAITING_BYTES: usize = 16 << 20;
/// How many tickets go to the other thread at a time.
const HANDFUL: usize = 512;

type Tickets = BTreeMap<i64, Words>;

#[derive(Default)]
pub(crate) struct Indexer {
    waiting: Tickets,
    bytes: usize,
    scratch: Option<Scratch>,
}

impl Indexer {
    pub fn add(&mut self, db: &Connection, key: i64, words: Words) -> Result<()> {
        self.bytes += words.bytes();
        self.waiting.insert(key, words);
        let is_handful = self.waiting.len() == HANDFUL;
        if is_handful && self.scratch.is_none() && is_empty(db)? {
            self.scratch = Some(Scratch::start(db)?);
        }
        let is_due = self.bytes > WAITING_BYTES || (is_handful && self.scratch.is_some());
        if is_due { self.flush(db) } else { Ok(()) }
    }

    pub fn finish(&mut self, db: &Connection) -> Result<()> {
        self.flush(db)?;
        self.scratch.take().map_or(Ok(()), |scratch| scratch.copy_into(db))
    }

    fn flush(&mut self, db: &Connection) -> Result<()> {
        self.bytes = 0;
        match &self.scratch {
            // If the thread has failed, `copy_into` says why.
            Some(scratch) => drop(scratch.sender.send(take(&mut self.waiting))),
            None => search::index(db, take(&mut self.waiting))?,
        }
        Ok(())
    }
}

fn is_empty(db: &Connection) -> Result<bool> {
    Ok(!db.prepare_cached("SELECT 1 FROM search_docsize")?.exists([])?)
}

/// Dropping it ends the thread and deletes the database.
struct Scratch {
    sender: SyncSender<Tickets>,
    thread: JoinHandle<Result<Connection>>,
}

impl Scratch {
    fn start(db: &Connection) -> Result<Self> {
        let sql = "SELECT sql FROM sqlite_schema WHERE name = 'search'";
        let create: String = db.query_row(sql, [], |row| row.get(0))?;
        let scratch = Connection::open("")?;
        scratch.execute_batch(&format!("PRAGMA journal_mode = OFF; BEGIN; {create}"))?;
        let sql = "SELECT v FROM search_config WHERE k = 'hashsize'";
        let size: i64 = db.query_row(sql, [], |row| row.get(0))?;
        scratch.execute("INSERT INTO search (search, rank) VALUES ('hashsize', ?)", [size])?;
        let (sender, handfuls) = sync_channel(8);
        let thread = std::thread::spawn(move || {
            handfuls.into_iter().try_for_each(|tickets| search::index(&scratch, tickets))?;
            scratch.execute_batch("COMMIT")?;
            Ok(scratch)
        });
        Ok(Self { sender, thread })
    }

    fn copy_into(self, db: &Connection) -> Result<()> {
        drop(self.sender);
        let scratch =
            self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        for table in ["search_data", "search_idx", "search_docsize"] {
            db.execute_batch(&format!("DELETE FROM {table}"))?;
            let mut select = scratch.prepare(&format!("SELECT * FROM {table}"))?;
            let columns = select.column_count();
            let marks = vec!["?"; columns].join(", ");
            let mut insert = db.prepare(&format!("INSERT INTO {table} VALUES ({marks})"))?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let cells = (0..columns).map(|at| row.get_ref_unwrap(at));
                insert.execute(params_from_iter(cells))?;
            }
        }
        // Reloading the schema makes this connection forget what it has cached of the old index.
        Ok(db.execute_batch("PRAGMA writable_schema = RESET")?)
    }
}
