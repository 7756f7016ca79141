//! The one road for writes: the model decides, and this appends and derives.

use std::ops::Deref;
use std::sync::Arc;

use dostuff_model::{
    Actor, Applied, Batch, Change, Channel, Command, Context, ImportMode, ImportReport, Log,
    Refusal, Time, check_person, hash_of,
};
use rusqlite::params;
use serde_json::Value;

use crate::derived::indexer::Indexer;
use crate::derived::ready::{StaleReadiness, minutes_in_millis};
use crate::log::ChangeSource;
use crate::log::ledger::SqlLedger;
use crate::{Reader, Result, Setting, StdioConnection, derived, log, now};

/// How long a reply is replayed for the same idempotency key.
const REPLAY_MILLIS: i64 = 10 * 60 * 1000;

/// A board inside a write transaction. It reads its own writes, except through search.
pub struct Writer<'a> {
    reader: Reader<'a>,
    /// False in a dry run.
    pub(crate) keep: bool,
    indexer: Indexer,
    stale_readiness: StaleReadiness,
    channel: Channel,
    pub(crate) connection: Option<Arc<StdioConnection>>,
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
            channel: Channel::default(),
            connection: None,
            keep,
            indexer: Indexer::default(),
            stale_readiness: StaleReadiness::default(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.stale_readiness.recompute(self.reader.db)?;
        self.indexer.flush(self.reader.db)
    }

    /// Says where the commands that follow come from, which decides whose claims they may use.
    pub fn set_channel(
        &mut self,
        connection: Option<Arc<StdioConnection>>,
        session: Option<&str>,
        is_nameless: bool,
    ) {
        self.channel = Channel {
            connection: connection.as_ref().map(|connection| connection.id.clone()),
            session: session.map(String::from),
            is_nameless,
        };
        self.connection = connection;
    }

    pub(crate) fn context(&self, actor: &Actor) -> Result<Context> {
        let settings = self.settings()?;
        Ok(Context {
            actor: actor.clone(),
            channel: self.channel.clone(),
            now: now(),
            lease_millis: minutes_in_millis(settings.amount(Setting::ClaimLeaseMinutes)),
            lane_cap: settings.number(Setting::ActiveLaneCap),
        })
    }

    /// After an error, the caller must let the transaction end with it.
    pub fn apply(&mut self, actor: &Actor, command: &Command) -> Result<Applied> {
        self.apply_at(actor, command, now())
    }

    /// Like `apply`, as if the clock said `at`. For sample boards.
    pub fn apply_at(&mut self, actor: &Actor, command: &Command, at: Time) -> Result<Applied> {
        let context = Context { now: at, ..self.context(actor)? };
        let applied =
            dostuff_model::apply(&mut SqlLedger(self, ChangeSource::Command), &context, command)?;
        self.stale_readiness.recompute(self.reader.db)?;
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
        dostuff_model::import(
            &mut SqlLedger(self, ChangeSource::Command),
            &context,
            batch,
            mode,
            progress,
        )
    }

    /// Makes every derived table again from the log.
    pub fn rebuild(&mut self) -> Result<()> {
        derived::clear(self.db)?;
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
        let words =
            derived::update(db, key, log, fresh, &mut self.stale_readiness)?.filter(|_| self.keep);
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
    /// `request` says what is asked for. A key that was used for another request is refused.
    pub fn once(
        &mut self,
        key: &str,
        request: &str,
        work: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        let at = now().millis();
        self.db
            .prepare_cached("DELETE FROM replies WHERE at < ?")?
            .execute([at - REPLAY_MILLIS])?;
        let key = hash_of(key.as_bytes());
        let keyed_request = format!("{key} {}", hash_of(request.as_bytes()));
        if let Some(reply) =
            self.first("SELECT reply FROM replies WHERE key = ?", [&keyed_request])?
        {
            return Ok(reply);
        }
        // "!" is the character after the space.
        let same_key = "SELECT 1 FROM replies WHERE key > ?1 || ' ' AND key < ?1 || '!'";
        if self.first::<i64>(same_key, [&key])?.is_some() {
            let message = "this idempotency key was used for a call with other arguments";
            return Err(Refusal::invalid(message, "nothing was written; send a new key").into());
        }
        let reply = work(self)?;
        self.db.prepare_cached("INSERT INTO replies VALUES (?, ?, ?)")?.execute(params![
            keyed_request,
            at,
            reply
        ])?;
        Ok(reply)
    }
}
