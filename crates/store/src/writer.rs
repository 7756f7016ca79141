//! The one road for writes: the model decides, and this appends and derives.

use std::collections::BTreeMap;
use std::ops::Deref;

use dostuff_model::{
    Actor, Applied, Batch, Card, Change, Command, Context, GroupId, Guid, ImportMode, ImportReport,
    Ledger, LinkKind, Log, Project, Refusal, Side, Status, Subject, TicketId, Time, check_person,
};
use rusqlite::{OptionalExtension, params};
use serde_json::Value;

use crate::derive::{self, stage};
use crate::ready::Doubts;
use crate::{Error, Reader, Result, Setting, log, now, search};

/// Words wait in memory until the commit, or until they pass this size.
const UNINDEXED_BYTES: usize = 16 << 20;
/// How long a reply is replayed for the same idempotency key.
const REPLAY_MILLIS: i64 = 10 * 60 * 1000;

/// A board inside a write transaction. It reads its own writes, except through search.
pub struct Writer<'a> {
    reader: Reader<'a>,
    /// False in a rehearsal.
    pub(crate) keep: bool,
    unindexed: BTreeMap<i64, String>,
    unindexed_bytes: usize,
    doubts: Doubts,
    /// Those of every command so far.
    pub warnings: Vec<String>,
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
            keep,
            unindexed: BTreeMap::new(),
            unindexed_bytes: 0,
            doubts: Doubts::default(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.doubts.settle(self.reader.db)?;
        self.index()
    }

    fn index(&mut self) -> Result<()> {
        self.unindexed_bytes = 0;
        search::index(self.reader.db, std::mem::take(&mut self.unindexed))
    }

    fn context(&self, actor: &Actor) -> Result<Context> {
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
        let applied = dostuff_model::apply(&mut Rows(self), &context, command)?;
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
        self.db.pragma_update(None, "cache_size", -65_536)?;
        dostuff_model::import(&mut Rows(self), &context, batch, mode, progress)
    }

    /// Takes in changes made elsewhere. Rules were checked when they were made, and are not now.
    pub fn merge(&mut self, theirs: &Log) -> Result<()> {
        let key = log::ensure_subject(self.db, &theirs.subject, &theirs.guid)?;
        let ours = log::load(self.db, key)?;
        let mut merged = ours.clone();
        merged.merge(theirs.changes().iter().cloned());
        let known: BTreeMap<_, _> =
            ours.changes().iter().map(|change| (change.id, change)).collect();
        let fresh: Vec<_> = merged
            .changes()
            .iter()
            .filter(|change| known.get(&change.id) != Some(change))
            .cloned()
            .collect();
        if fresh.is_empty() {
            return Ok(());
        }
        log::insert(self.db, key, &fresh)?;
        // When two clones import one file, the changes go to one of the two commands.
        let forget = "DELETE FROM commands
            WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE command = ?1)";
        for old in fresh.iter().filter_map(|change| known.get(&change.id)) {
            self.db.prepare_cached(forget)?.execute([old.group.0.cast_signed()])?;
        }
        self.derive(key, &merged, &fresh)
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

    fn derive(&mut self, key: i64, log: &Log, fresh: &[Change]) -> Result<()> {
        if let Some(words) =
            derive::update(self.reader.db, key, log, fresh, &mut self.doubts)?.filter(|_| self.keep)
        {
            self.unindexed_bytes += words.len();
            self.unindexed.insert(key, words);
        }
        if self.unindexed_bytes > UNINDEXED_BYTES { self.index() } else { Ok(()) }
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

/// Private, so that no face can append without the model's word.
struct Rows<'w, 'a>(&'w mut Writer<'a>);

impl Ledger for Rows<'_, '_> {
    type Error = Error;

    fn changes(&self, guid: &Guid) -> Result<Vec<Change>> {
        log::subject_key(self.0.db, guid)?
            .map_or(Ok(Vec::new()), |key| log::changes(self.0.db, key))
    }

    fn append(&mut self, log: &Log, fresh: &[Change]) -> Result<()> {
        let key = log::ensure_subject(self.0.db, &log.subject, &log.guid)?;
        log::insert(self.0.db, key, fresh)?;
        self.0.derive(key, log, fresh)
    }

    fn lookup(&self, reference: &str) -> Result<Result<Card, Refusal>> {
        match self.0.resolve(reference) {
            Err(Error::Refused(refusal)) => Ok(Err(refusal)),
            other => other.map(Ok),
        }
    }

    fn card(&self, guid: &Guid) -> Result<Option<Card>> {
        self.0.card(guid)
    }

    fn holder_of(&self, id: &TicketId) -> Result<Option<Guid>> {
        let sql =
            "SELECT guid FROM tickets JOIN subjects USING (key) WHERE number = ? AND prefix = ?";
        Ok(self.0.first::<String>(sql, params![id.number, id.prefix])?.map(Guid::new))
    }

    fn last_number(&self, prefix: &str) -> Result<u32> {
        Ok(self.0.first("SELECT last FROM counters WHERE prefix = ?", [prefix])?.unwrap_or(0))
    }

    fn has_tickets(&self) -> Result<bool> {
        Ok(self.0.first::<i64>("SELECT key FROM tickets LIMIT 1", [])?.is_some())
    }

    fn untrashed(&self) -> Result<Vec<Guid>> {
        let guids: Vec<String> = self
            .0
            .column("SELECT guid FROM tickets JOIN subjects USING (key) WHERE shelf < 2", [])?;
        Ok(guids.into_iter().map(Guid::new).collect())
    }

    fn projects(&self) -> Result<Vec<Project>> {
        self.0.projects()
    }

    fn lane_size(&self, project: &Guid, lane: Status) -> Result<usize> {
        let sql = "SELECT n FROM counts WHERE project = ? AND shelf = 0 AND stage = ?";
        Ok(self.0.first::<i64>(sql, [self.0.project_key(project)?, stage(lane)])?.unwrap_or(0)
            as usize)
    }

    fn neighbour(
        &self,
        project: &Guid,
        lane: Status,
        from: Option<&Guid>,
        side: Side,
    ) -> Result<Option<(Guid, f64)>> {
        let (beyond, order, far_end) =
            if side == Side::Below { (">", "ASC", f64::MIN) } else { ("<", "DESC", f64::MAX) };
        let mut locate = self.0.db.prepare_cached(
            "SELECT rank, key FROM subjects JOIN tickets USING (key) WHERE guid = ?",
        )?;
        let (rank, key): (f64, i64) = from.map_or(Ok((far_end, 0)), |guid| {
            locate.query_row([guid.as_str()], |row| row.try_into())
        })?;
        let mut select = self.0.db.prepare_cached(&format!(
            "SELECT (SELECT guid FROM subjects s WHERE s.key = t.key), rank FROM tickets t INDEXED BY tickets_by_place
             WHERE shelf = 0 AND stage = ? AND project = ? AND (rank, key) {beyond} (?, ?)
             ORDER BY rank {order}, key {order} LIMIT 1"
        ))?;
        let values = params![stage(lane), self.0.project_key(project)?, rank, key];
        Ok(select
            .query_row(values, |row| Ok((Guid::new(row.get::<_, String>(0)?), row.get(1)?)))
            .optional()?)
    }

    fn link_targets(&self, source: &Guid, kind: LinkKind) -> Result<Vec<Guid>> {
        let sql = "SELECT target FROM subjects s JOIN links l ON l.source = s.key WHERE s.guid = ? AND l.kind = ?";
        Ok(self
            .0
            .column::<String>(sql, [source.as_str(), kind.as_str()])?
            .into_iter()
            .map(Guid::new)
            .collect())
    }

    fn touched_by(&self, group: GroupId) -> Result<Vec<(Subject, Guid)>> {
        let sql = "SELECT kind, guid FROM subjects WHERE key IN (SELECT subject FROM changes WHERE command = ?)";
        let mut select = self.0.db.prepare_cached(sql)?;
        let read = |row: &rusqlite::Row| {
            Ok((row.get::<_, String>(0)?.as_str().into(), Guid::new(row.get::<_, String>(1)?)))
        };
        Ok(select.query_map([group.0.cast_signed()], read)?.collect::<Result<_, _>>()?)
    }

    fn last_command(
        &self,
        actor: Option<&Actor>,
        ticket: Option<&Guid>,
    ) -> Result<Option<GroupId>> {
        // An import has no author of its own, and counts as any person's.
        let sql = "SELECT id FROM commands c
             WHERE undoes IS NULL AND NOT EXISTS (SELECT 1 FROM commands u WHERE u.undoes = c.id)
               AND (?1 IS NULL OR (role = ?1 AND name IS ?2) OR (role = 'import' AND ?1 = 'person'))
               AND (?3 IS NULL OR id IN (SELECT command FROM changes WHERE subject = (SELECT key FROM subjects WHERE guid = ?3)))
             ORDER BY seq DESC LIMIT 1";
        let values = params![
            actor.map(|a| a.kind.as_str()),
            actor.and_then(|a| a.name.as_ref()),
            ticket.map(Guid::as_str)
        ];
        Ok(self.0.first::<i64>(sql, values)?.map(|id| GroupId(id.cast_unsigned())))
    }

    fn touched_by_agent(&self, agent: &Actor, since: Time) -> Result<Vec<Guid>> {
        let sql = "SELECT guid FROM subjects JOIN tickets USING (key) WHERE key IN (
             SELECT subject FROM commands c CROSS JOIN changes ON command = c.id
             WHERE c.role = 'agent' AND c.name IS ? AND changes.at >= ?)";
        Ok(self
            .0
            .column::<String>(sql, params![agent.name, since.millis()])?
            .into_iter()
            .map(Guid::new)
            .collect())
    }

    fn next_ready(&self, tags: &[String], project: Option<&str>) -> Result<Guid> {
        self.0.next_ready(tags, project)
    }

    fn is_held_back(&self, ticket: &Guid) -> Result<bool> {
        self.0.is_held_back(ticket)
    }

    fn renew(&mut self, ticket: &Guid, at: Time) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO leases SELECT key, ? FROM subjects WHERE guid = ?";
        Ok(self
            .0
            .db
            .prepare_cached(sql)?
            .execute(params![at.millis(), ticket.as_str()])
            .map(drop)?)
    }

    fn random(&mut self) -> Result<u128> {
        crate::key::random()
    }
}
