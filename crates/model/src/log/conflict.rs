//! Two values for one field, each written without sight of the other.
//!
//! Invariant: conflicts follow from the log alone, so every clone has the same ones. A conflict
//! lasts until its field is written again.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::field::any_scalar;
use crate::log::history;
use crate::{Actor, Change, Field, FieldKind, Guid, Log, Origin, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Conflict {
    pub field: FieldKind,
    /// For a tick, the task; for a link, the relation.
    pub item: Option<String>,
    /// The first is the one that shows.
    pub values: Vec<ConflictValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ConflictValue {
    /// Names this value to `settle`.
    pub id: String,
    /// Null is absent.
    pub value: Option<String>,
    pub by: Actor,
    pub at: Time,
}

impl ConflictValue {
    pub(crate) fn id_of(change: &Change) -> String {
        format!("{:08x}", change.id.0 >> 96)
    }
}

/// The part of a value that people could disagree on. Null for a field that settles silently.
fn compared_part(change: &Change) -> &Value {
    let value = &change.value;
    match change.field {
        Field::Order | Field::TaskPosition(_) | Field::Id => &Value::Null,
        Field::Created | Field::Imported | Field::Resolved => &Value::Null,
        Field::Key | Field::Path | Field::Extra(_) | Field::Unknown(_) => &Value::Null,
        Field::Tag(_) | Field::Alias(_) | Field::Attachment(_) => {
            if value.is_null() {
                value
            } else {
                &Value::Bool(true)
            }
        }
        // Two connections may give one name.
        Field::Claim => value.get("connection").unwrap_or(&value["agent"]),
        // Their words are also in a note, which conflicts with nothing.
        Field::Request => &value["target"],
        Field::Decision | Field::Ruling(_) => &value["verdict"],
        any_scalar!()
        | Field::Project
        | Field::Status
        | Field::Blocked
        | Field::Trashed
        | Field::Name
        | Field::Prefix
        | Field::Policy
        | Field::Note(_)
        | Field::Commit(_)
        | Field::TaskText(_)
        | Field::TaskDone(_)
        | Field::Proposal(_)
        | Field::Link(..) => value,
    }
}

/// A change from outside that nobody need choose: it only brought an attachment's bytes, or its
/// value also came from a second source, and was replaced there.
fn is_moot(log: &Log, change: &Change) -> bool {
    let brings_bytes = matches!(change.field, Field::Attachment(_))
        && !change.value.is_null()
        && !change.replaces.is_empty();
    change.origin == Origin::Import && (brings_bytes || is_replaced_elsewhere(log, change))
}

fn is_replaced_elsewhere(log: &Log, change: &Change) -> bool {
    let others = || log.changes().iter().filter(|other| other.field == change.field);
    // What the change follows does not count: going back to an earlier value is an edit.
    let (mut followed, mut next) = (HashSet::new(), change.replaces.clone());
    while let Some(id) = next.pop() {
        if followed.insert(id) {
            next.extend(others().filter(|old| old.id == id).flat_map(|old| &old.replaces));
        }
    }
    let is_later = |edit: &&Change| {
        !followed.contains(&edit.id) && (edit.origin != Origin::Import || edit.at > change.at)
    };
    let is_twin = |old: &&Change| old.origin == Origin::Import && old.value == change.value;
    others()
        .filter(is_twin)
        .any(|twin| others().filter(is_later).any(|edit| edit.replaces.contains(&twin.id)))
}

/// Of one field's unreplaced changes, one for each value, the shown one first. Empty if they agree.
pub(crate) fn disputed<'a>(log: &Log, concurrent: &[&'a Change]) -> Vec<&'a Change> {
    let [others @ .., shown] = concurrent else { return Vec::new() };
    if others.is_empty() {
        return Vec::new();
    }
    let mut distinct = vec![*shown];
    for other in others.iter().rev() {
        if distinct.iter().all(|kept| compared_part(kept) != compared_part(other))
            && !is_moot(log, other)
        {
            distinct.push(other);
        }
    }
    if distinct.len() > 1 { distinct } else { Vec::new() }
}

impl Conflict {
    /// `name_of` gives the id of a ticket or the name of a project.
    pub fn all(log: &Log, name_of: &dyn Fn(&Guid) -> String) -> Vec<Self> {
        let mut tasks = HashMap::new();
        for change in log.changes() {
            if let (Field::TaskText(id), Some(text)) = (&change.field, change.value.as_str()) {
                tasks.insert(id.as_str(), text);
            }
        }
        let read = |change: &Change| {
            history::delta(&change.field, &Value::Null, &change.value, &tasks, name_of)
        };
        let conflict = |concurrent: &Vec<&Change>| {
            let concurrent = disputed(log, concurrent);
            let about = concurrent.iter().find_map(|change| read(change))?;
            let candidate = |change: &&Change| ConflictValue {
                id: ConflictValue::id_of(change),
                value: read(change).and_then(|delta| delta.to),
                by: change.by().clone(),
                at: change.at,
            };
            Some(Self {
                field: about.field,
                item: about
                    .item
                    .filter(|_| matches!(about.field, FieldKind::TaskDone | FieldKind::Link)),
                values: concurrent.iter().map(candidate).collect(),
            })
        };
        log.heads().values().filter_map(conflict).collect()
    }
}
