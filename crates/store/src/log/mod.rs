//! Changes as rows.

pub(crate) mod backup;
pub(crate) mod exchange;
pub(crate) mod ledger;

use dostuff_model::{Actor, Change, ChangeId, CommandId, Guid, Log, Origin, Role, Subject, Time};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::Result;

const SELECT: &str =
    "SELECT id, field, value, at, step, role, name, command, imported, undoes, replaces
    FROM changes WHERE subject = ?";
/// What `change` reads, and then the subject.
pub(crate) const ALL: &str =
    "SELECT id, field, value, at, step, role, name, command, imported, undoes, replaces, kind, guid
    FROM changes CROSS JOIN subjects ON key = subject WHERE seq > ? AND seq <= ? ORDER BY seq";

/// How changes came to this clone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChangeSource {
    /// By a command given here.
    Command,
    /// A sync made them, and has yet to push them.
    Derived,
    /// From the remote's log.
    Remote,
}

pub(crate) fn subject_key(db: &Connection, guid: &Guid) -> Result<Option<i64>> {
    let mut select = db.prepare_cached("SELECT key FROM subjects WHERE guid = ?")?;
    Ok(select.query_row([guid.as_str()], |row| row.get(0)).optional()?)
}

pub(crate) fn ensure_subject(db: &Connection, subject: &Subject, guid: &Guid) -> Result<i64> {
    if let Some(key) = subject_key(db, guid)? {
        return Ok(key);
    }
    Ok(db
        .prepare_cached("INSERT INTO subjects (guid, kind) VALUES (?, ?)")?
        .insert([guid.as_str(), subject.as_str()])?)
}

pub(crate) fn changes(db: &Connection, key: i64) -> Result<Vec<Change>> {
    let mut select = db.prepare_cached(SELECT)?;
    select.query_and_then([key], change)?.collect()
}

/// Those in a range of arrival that the remote is not known to have.
pub(crate) fn unshared(db: &Connection, key: i64, after: i64, until: i64) -> Result<Vec<Change>> {
    let mut select =
        db.prepare_cached(&format!("{SELECT} AND seq > ? AND seq <= ? AND NOT shared"))?;
    select.query_and_then([key, after, until], change)?.collect()
}

pub(crate) fn load(db: &Connection, key: i64) -> Result<Log> {
    let mut select = db.prepare_cached("SELECT kind, guid FROM subjects WHERE key = ?")?;
    let (kind, guid): (String, String) = select.query_row([key], |row| row.try_into())?;
    Ok(Log::new(kind.as_str().into(), Guid::new(guid), changes(db, key)?))
}

pub(crate) fn change(row: &Row) -> Result<Change> {
    let text = |column| row.get_ref(column)?.as_str().map_err(rusqlite::Error::from);
    let command_id = |bits: i64| CommandId(bits.cast_unsigned());
    let replaces: Vec<u8> = row.get(10)?;
    Ok(Change {
        id: ChangeId(u128::from_be_bytes(row.get(0)?)),
        field: text(1)?.into(),
        value: serde_json::from_str(text(2)?)?,
        at: Time::from_millis(row.get(3)?),
        step: row.get(4)?,
        actor: Actor { kind: text(5)?.parse().unwrap_or_default(), name: row.get(6)? },
        command_id: command_id(row.get(7)?),
        origin: Origin::of(row.get(8)?, row.get::<_, Option<i64>>(9)?.map(command_id)),
        replaces: replaces
            .as_chunks()
            .0
            .iter()
            .map(|id| ChangeId(u128::from_be_bytes(*id)))
            .collect(),
    })
}

/// What `take_in` stored.
#[derive(Default)]
pub(crate) struct Arrived {
    /// Those that the log lacked.
    pub new: Vec<Change>,
    /// Earlier copies of changes that it had.
    pub earlier: Vec<Change>,
}

/// The one merge of changes from elsewhere: from the remote, from DoStuff's ref or from an archive.
pub(crate) fn take_in(
    db: &Connection,
    key: i64,
    theirs: &[Change],
    source: ChangeSource,
) -> Result<Arrived> {
    let mut select = db.prepare_cached(&format!("{SELECT} AND id = ?"))?;
    let mut share = db.prepare_cached(
        "UPDATE changes SET shared = 1 WHERE subject = ? AND id = ? AND NOT shared",
    )?;
    let mut arrived = Arrived::default();
    let mut displaced_commands = Vec::new();
    for incoming in theirs {
        let id = params![key, incoming.id.0.to_be_bytes()];
        let stored = select.query_and_then(id, change)?.next().transpose()?;
        match stored {
            None => arrived.new.push(incoming.clone()),
            Some(stored) if incoming.prevails_over(&stored) => {
                displaced_commands.push(stored.command_id);
                arrived.earlier.push(incoming.clone());
            }
            Some(stored) if source == ChangeSource::Remote && stored == *incoming => {
                share.execute(id)?;
            }
            Some(_) => {}
        }
    }
    insert(db, key, &arrived.new, source)?;
    insert(db, key, &arrived.earlier, source)?;
    if source != ChangeSource::Remote {
        // The remote may have the later copy, so this one counts as a new arrival, and is pushed.
        let requeue = "UPDATE changes SET seq = (SELECT max(seq) + 1 FROM changes) WHERE subject = ? AND id = ?";
        for earlier in &arrived.earlier {
            db.prepare_cached(requeue)?.execute(params![key, earlier.id.0.to_be_bytes()])?;
        }
    }

    // When two clones import one file, the changes go to one of the two commands.
    let forget = "DELETE FROM commands WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE command = ?1)";
    for command in &displaced_commands {
        db.prepare_cached(forget)?.execute([command.0.cast_signed()])?;
    }
    Ok(arrived)
}

fn undone(change: &Change) -> Option<i64> {
    change.origin.undoes().map(|command_id| command_id.0.cast_signed())
}

/// A change that is already there keeps its row, and takes the time and author given.
pub(crate) fn insert(
    db: &Connection,
    key: i64,
    changes: &[Change],
    source: ChangeSource,
) -> Result<()> {
    let mut insert = db.prepare_cached(
        "INSERT INTO changes (subject, id, field, value, at, step, role, name, command, imported, undoes, replaces, here, shared)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
         ON CONFLICT DO UPDATE SET at = ?5, step = ?6, role = ?7, name = ?8, command = ?9, imported = ?10, undoes = ?11,
             here = ?13, shared = ?14",
    )?;
    for change in changes {
        let replaces: Vec<u8> = change.replaces.iter().flat_map(|id| id.0.to_be_bytes()).collect();
        insert.execute(params![
            key,
            change.id.0.to_be_bytes(),
            change.field.to_string(),
            change.value.to_string(),
            change.at.millis(),
            change.step,
            change.actor.kind.as_str(),
            change.actor.name,
            change.command_id.0.cast_signed(),
            change.origin == Origin::Import,
            undone(change),
            replaces,
            source == ChangeSource::Command,
            source == ChangeSource::Remote,
        ])?;
    }

    let mut note = db.prepare_cached(
        "INSERT OR IGNORE INTO commands (id, role, name, undoes, at, here) VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    for first in changes.chunk_by(|a, b| a.command_id == b.command_id).map(|run| &run[0]) {
        let imported = first.origin == Origin::Import;
        let (role, name) = if imported {
            (Role::Import, None)
        } else {
            (first.actor.kind, first.actor.name.as_ref())
        };
        note.execute(params![
            first.command_id.0.cast_signed(),
            role.as_str(),
            name,
            undone(first),
            first.at.millis(),
            source == ChangeSource::Command
        ])?;
    }
    Ok(())
}
