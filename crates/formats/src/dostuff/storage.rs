//! DoStuff's storage folder: `dostuff.db`, or the one file for each ticket that came before it.

use std::fs;
use std::path::{Path, PathBuf};

use dostuff_model::{Problem, Project, TicketId, limits};
use serde_json::{Map, Value};

use super::entry::Entry;
use super::read::gather;
use crate::database::Database;
use crate::fields::Fields;
use crate::files::find_bytes;
use crate::text::{bytes_of, decode};
use crate::{Place, Reading};

pub(crate) const DATABASE: &str = "dostuff.db";
const HINT: &str = "give DoStuff's dostuff.db, or an export of its tickets";

/// Each table of a ticket's parts, its column for the ticket, and the parts' key in an export.
const PARTS: [(&str, &str, &str); 8] = [
    ("issue_tasks", "issue_id", "tasks"),
    ("issue_tags", "issue_id", "tags"),
    ("issue_attachments", "issue_id", "attachments"),
    ("issue_status_history", "issue_id", "statusHistory"),
    ("issue_record", "issue_id", "record"),
    ("issue_links", "source_id", "links"),
    ("issue_commits", "issue_id", "commits"),
    ("issue_pending_close", "issue_id", "pendingClose"),
];

type Entries = Vec<(Place, Result<Entry, (Option<String>, String)>)>;

pub fn holds_board(folder: &Path) -> bool {
    folder.join(DATABASE).is_file() || files_in(folder).any(|path| is_ticket_file(&path))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
}

fn is_ticket_file(path: &Path) -> bool {
    let id = path.file_stem().and_then(|stem| stem.to_str()?.parse::<TicketId>().ok());
    is_json(path) && id.is_some_and(|id| id.prefix == Project::default().prefix)
}

/// A row under the keys that an export gives its columns.
fn as_exported(row: Fields) -> Map<String, Value> {
    let entry = |(column, value): (String, Value)| match &*column {
        "task_id" | "attachment_id" => ("id".into(), value),
        "done" => (column, (value == 1).into()),
        _ => {
            let mut words = column.split('_');
            let first = words.next().unwrap_or_default().to_owned();
            let letters = words.flat_map(str::char_indices);
            let rest = letters.map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c });
            (first + &rest.collect::<String>(), value)
        }
    };
    row.0.into_iter().map(entry).collect()
}

pub(crate) fn read_database(db: &Database, folder: Option<&Path>) -> Result<Reading, Problem> {
    let mut parts = Vec::new();
    for (table, owner, key) in PARTS {
        parts.push((key, db.children(table, owner, "position")?));
    }
    let mut entries = Entries::new();
    for (place, row) in db.rows("issues")? {
        let mut object = as_exported(row);
        let id = object.get("id").and_then(Value::as_str).unwrap_or_default().to_owned();
        for (key, owned) in &mut parts {
            let mut rows = owned.remove(&id).into_iter().flatten().map(as_exported);
            let value = match *key {
                "tags" => rows.filter_map(|mut row| row.remove("tag")).collect(),
                "pendingClose" => rows.next().into(),
                _ => rows.collect(),
            };
            object.insert((*key).into(), value);
        }
        entries.push((place, Entry::of(object, &[])));
    }

    let mut reading = take("DoStuff's database", entries, folder);
    let deleted = db.rows("sync_tombstones")?.into_iter();
    let deleted = deleted.filter_map(|(_, mut row)| row.get::<TicketId>("last_id"));
    reading.spend(Project::default_guid(), deleted.max_by_key(|id| id.number));
    reading.finish(HINT)
}

pub(crate) fn read_legacy(folder: &Path) -> Result<Reading, Problem> {
    let mut paths: Vec<_> =
        files_in(folder).filter(|path| is_json(path) && path.is_file()).collect();
    paths.sort();
    let entry = |path: &PathBuf| {
        let file = path.file_name().map(|name| name.to_string_lossy().into_owned());
        let text =
            bytes_of(path, limits::BATCH_BYTES).and_then(|bytes| Ok(decode(&bytes)?.into_owned()));
        let entry = text.map_err(|refusal| (None, refusal.to_string()));
        (Place { file, line: 1, id: None }, entry.and_then(|text| Entry::read(&text, &[])))
    };
    take("DoStuff's ticket files", paths.iter().map(entry).collect(), Some(folder)).finish(HINT)
}

fn take(source: &'static str, mut entries: Entries, folder: Option<&Path>) -> Reading {
    let mut reading = Reading::of(source);
    for Entry { incoming, repairs, .. } in entries.iter_mut().flat_map(|(_, entry)| entry) {
        let ticket = incoming.ticket.id.to_string();
        for attachment in &mut incoming.ticket.attachments {
            let id = attachment.id.clone();
            let is_it = |path: &PathBuf| path.file_prefix().is_some_and(|start| *start == *id);
            let file = |all: &Path| files_in(&all.join(&ticket)).find(is_it);
            repairs.extend(find_bytes(attachment, folder, file, &mut reading.files));
        }
    }
    gather(entries, &mut reading);
    reading
}
