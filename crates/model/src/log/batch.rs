//! The log as files, in the sync ref and in an archive. `docs/sync-format.md` specifies them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Actor, Change, ChangeId, CommandId, Guid, Log, Origin, Role, Time};

/// The format of a batch, of an archive, and of a ref that has had no redaction.
pub const FORMAT: u64 = 1;
/// The format of a ref that has redactions. A version that knows only the first leaves it alone,
/// and so cannot send back what was erased.
pub const FORMAT_WITH_REDACTIONS: u64 = 2;
/// A batch is closed at this size. A large push then has enough files for a remote to keep it packed,
/// which spares it from packing them again for each clone.
const FULL_BYTES: usize = 256 << 10;
pub const MARKER: &str = "format.json";
pub const BATCHES: &str = "batches/";
pub const BLOBS: &str = "blobs/";
pub const REDACTIONS: &str = "redactions/";

/// The content of [`MARKER`].
pub fn marker(format: u64) -> Vec<u8> {
    format!("{{\"dostuffLog\":{format}}}\n").into_bytes()
}

pub fn format_in(marker: &[u8]) -> Option<u64> {
    serde_json::from_slice::<Value>(marker).ok()?["dostuffLog"].as_u64()
}

/// Three levels of sixteen keep each tree that a push rewrites small.
pub fn path(folder: &str, hash: &str) -> String {
    format!("{folder}{}/{}/{}/{hash}", &hash[..1], &hash[1..2], &hash[2..3])
}

pub fn hash_in(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

#[derive(Serialize, Deserialize)]
struct Header {
    batch: u64,
}

#[derive(Serialize, Deserialize)]
struct Line<C> {
    kind: String,
    guid: Guid,
    changes: Vec<C>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    id: ChangeId,
    field: String,
    value: Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    replaces: Vec<ChangeId>,
    at: i64,
    step: u32,
    /// With `imported` and without `authored`, the role and the name are those of whom the source credits.
    role: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    command: CommandId,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    imported: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    authored: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    undoes: Option<CommandId>,
    #[serde(flatten)]
    unknown_keys: Map<String, Value>,
}

/// Among a change's unknown keys, this one holds a role that this version does not know.
const UNKNOWN_ROLE: &str = "role";

impl From<Change> for Record {
    fn from(change: Change) -> Self {
        let Actor { kind, name } = change.by().clone();
        let imported = change.origin == Origin::Import;
        let mut unknown_keys = change.unknown_keys.map(|keys| *keys).unwrap_or_default();
        let role = match unknown_keys.shift_remove(UNKNOWN_ROLE) {
            Some(Value::String(role)) => role,
            _ => kind.as_str().into(),
        };
        Self {
            id: change.id,
            field: change.field.to_string(),
            value: change.value,
            replaces: change.replaces,
            at: change.at.millis(),
            step: change.step,
            role,
            name,
            command: change.command_id,
            imported,
            authored: imported && change.author.kind != Role::Import,
            undoes: change.origin.undoes(),
            unknown_keys,
        }
    }
}

impl From<Record> for Change {
    fn from(mut record: Record) -> Self {
        let kind = record.role.parse().unwrap_or(Role::Unknown);
        if kind == Role::Unknown {
            record.unknown_keys.insert(UNKNOWN_ROLE.into(), record.role.into());
        }
        let origin = Origin::of(record.imported, record.undoes);
        let stated = Actor { kind, name: record.name };
        let (author, credit) =
            if record.authored { (stated, None) } else { origin.author_and_credit(stated) };
        Self {
            id: record.id,
            field: record.field.as_str().into(),
            value: record.value,
            at: Time::from_millis(record.at),
            step: record.step,
            author,
            credit,
            command_id: record.command,
            origin,
            replaces: record.replaces,
            unknown_keys: (!record.unknown_keys.is_empty()).then(|| record.unknown_keys.into()),
        }
    }
}

/// Fails with the reason for setting the batch aside.
pub fn read(bytes: &[u8]) -> Result<Vec<Log>, String> {
    let damaged = |number: usize, cause: &dyn std::fmt::Display| {
        format!("it is damaged at line {number}: {cause}")
    };
    let mut lines =
        (1..).zip(bytes.split(|byte| *byte == b'\n')).filter(|(_, line)| !line.is_empty());
    let (_, first) = lines.next().unwrap_or_default();
    let Header { batch } = serde_json::from_slice(first).map_err(|error| damaged(1, &error))?;
    if batch != FORMAT {
        return Err(format!("it has format {batch}, and needs a newer dostuff"));
    }
    let log = |(number, line)| {
        let Line::<Record> { kind, guid, changes } =
            serde_json::from_slice(line).map_err(|error| damaged(number, &error))?;
        if !Guid::is_safe(guid.as_str()) {
            return Err(damaged(number, &"its guid is not one"));
        }
        Ok(Log::new(kind.as_str().into(), guid, changes.into_iter().map(Change::from).collect()))
    };
    lines.map(log).collect()
}

/// Packs logs into batches.
#[derive(Default)]
pub struct Packer {
    open: Vec<u8>,
    pub full: Vec<Vec<u8>>,
}

impl Packer {
    pub fn add(&mut self, log: &Log) -> serde_json::Result<()> {
        let mut line =
            Line { kind: log.subject.as_str().into(), guid: log.guid.clone(), changes: Vec::new() };
        let mut size = 0;
        for (left, change) in (0..log.changes().len()).rev().zip(log.changes()) {
            let record = serde_json::value::to_raw_value(&Record::from(change.clone()))?;
            size += record.get().len();
            line.changes.push(record);
            if left == 0 || size >= FULL_BYTES {
                self.write(&line)?;
                line.changes.clear();
                size = 0;
            }
        }
        Ok(())
    }

    fn write(&mut self, line: &impl Serialize) -> serde_json::Result<()> {
        if self.open.is_empty() {
            self.open = serde_json::to_vec(&Header { batch: FORMAT })?;
            self.open.push(b'\n');
        }
        serde_json::to_writer(&mut self.open, line)?;
        self.open.push(b'\n');
        if self.open.len() >= FULL_BYTES {
            self.close();
        }
        Ok(())
    }

    pub fn close(&mut self) {
        if !self.open.is_empty() {
            self.full.push(std::mem::take(&mut self.open));
        }
    }
}
