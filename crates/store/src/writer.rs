//! The one road for writes: the model decides, and this appends and derives.

use std::ops::Deref;

use dostuff_model::{
    Actor, Applied, Batch, Change, Command, Context, ImportMode, ImportReport, Log, Refusal, Time,
    check_person,
};
use rusqlite::params;
use serde_json::Value;

use crate::indexer::Indexer;
use crate::ledger::Rows;
use crate::log::Road;
use crate::ready::Doubts;
use crate::{Reader, Result, Setting, derive, log, now};

/// How long a reply is replayed for the same idempotency key.
const REPLAY_MILLIS: i64 = 10 * 60 * 1000;

/// A board inside a write transaction. It reads its own writes, except through search.
pub struct Writer<'a> {
    reader: Reader<'a>,
    /// False in a rehearsal.
    pub(crate) keep: bool,
    indexer: Indexer,
    doubts: Doubts,
    /// Those of every command so far.
    pub warnings: Vec<String>,
    /// Makes new ids follow from this number, so that a simulation can be repeated.
    pub seed: Option<u128>,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn new(reader: Reader<'a>, keep: bool) -> Self {
        Self {
            reader,
            seed: None,
            keep,
            indexer: Indexer::default(),
            doubts: Doubts::default(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.doubts.settle(self.reader.db)?;
        self.indexer.finish(self.reader.db)
    }

    pub(crate) fn context(&self, actor: &Actor) -> Result<Context> {
        Ok(Context {
            actor: actor.clone(),
            now: now(),
            lane_cap: self.settings()?.number(Setting::ActiveLaneCap),
        })
    }

    /// After an error, the caller must let the transaction end with it.
    pub fn apply(&mut self, actor: &Actor, command: &Command) -> Result<Applied> {
        self.apply_at(actor, command, now())
    }

    /// Like `apply`, as if the clock said `at`. For sample boards.
    pub fn apply_at(&mut self, actor: &Actor, command: &Command, at: Time) -> Result<Applied> {
        let context = Context { now: at, ..self.context(actor)? };
        let applied = dostuff_model::apply(&mut Rows(self, Road::Command), &context, command)?;
        self.doubts.settle(self.reader.db)?;
        self.warnings.extend_from_slice(&applied.warnings);
        Ok(applied)
    }

    pub fn import(
        &mut self,
        actor: &Actor,
        batch: Batch,
        mode: ImportMode,
        progress: &mut dyn FnMut(usize),
    ) -> Result<ImportReport> {
        let context = self.context(actor)?;
        self.make_room(64)?;
        dostuff_model::import(&mut Rows(self, Road::Command), &context, batch, mode, progress)
    }

    /// Makes every derived table again from the log.
    pub fn rebuild(&mut self) -> Result<()> {
        derive::clear(self.db)?;
        for key in
            self.column::<i64>("SELECT DISTINCT subject FROM changes ORDER BY subject", [])?
        {
            let log = log::load(self.db, key)?;
            self.derive(key, &log, log.changes())?;
        }
        Ok(())
    }

    pub(crate) fn derive(&mut self, key: i64, log: &Log, fresh: &[Change]) -> Result<()> {
        let db = self.reader.db;
        let words = derive::update(db, key, log, fresh, &mut self.doubts)?.filter(|_| self.keep);
        words.map_or(Ok(()), |words| self.indexer.add(db, key, words))
    }

    /// Sets one of the board's own settings, or with `None` returns it to its default.
    pub fn configure(
        &mut self,
        actor: &Actor,
        setting: Setting,
        value: Option<&Value>,
    ) -> Result<()> {
        check_person(actor, "change the board's settings")?;
        if setting.locates_board() {
            let hint = format!("set dostuff.{} in .vscode/settings.json", setting.key());
            return Err(Refusal::invalid(
                format!("{} is read before the board is opened", setting.key()),
                hint,
            )
            .into());
        }
        match value {
            Some(value) => self.db.execute(
                "INSERT OR REPLACE INTO config VALUES (?, ?)",
                [setting.key(), &value.to_string()],
            )?,
            None => self.db.execute("DELETE FROM config WHERE key = ?", [setting.key()])?,
        };
        Ok(())
    }

    /// Runs `work` unless it ran under this key in the last ten minutes; then gives that reply.
    /// The reply is stored with the write, so a retry is safe across a crash and across processes.
    pub fn once(
        &mut self,
        key: &str,
        work: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        let at = now().millis();
        self.db
            .prepare_cached("DELETE FROM replies WHERE at < ?")?
            .execute([at - REPLAY_MILLIS])?;
        if let Some(reply) = self.first("SELECT reply FROM replies WHERE key = ?", [key])? {
            return Ok(reply);
        }
        let reply = work(self)?;
        self.db
            .prepare_cached("INSERT INTO replies VALUES (?, ?, ?)")?
            .execute(params![key, at, reply])?;
        Ok(reply)
    }
}
