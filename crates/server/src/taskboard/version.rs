//! An issue's version, by which Taskboard's clients notice that another write came first.

use dostuff_model::{Field, FieldKind, Log};

/// The fields that Taskboard has.
const VERSIONED: [FieldKind; 14] = [
    FieldKind::Created,
    FieldKind::Title,
    FieldKind::Description,
    FieldKind::Tag,
    FieldKind::Assignee,
    FieldKind::Branch,
    FieldKind::Project,
    FieldKind::Priority,
    FieldKind::Status,
    FieldKind::Order,
    FieldKind::Blocked,
    FieldKind::StartDate,
    FieldKind::DueDate,
    FieldKind::Archived,
];

/// Whether a change to the field raises the version.
pub(super) fn is_versioned(field: &Field) -> bool {
    VERSIONED.contains(&field.kind()) || matches!(field, Field::Extra(key) if key == Field::VERSION)
}

/// It starts at 1 and rises with each command, and is never below one that a write has stored.
pub(super) fn of(log: &Log) -> u64 {
    let mut version = 0;
    let mut last_command = None;
    for change in log.changes().iter().filter(|change| is_versioned(&change.field)) {
        if last_command.replace(change.command_id) != Some(change.command_id) {
            version += 1;
        }
        if let Field::Extra(_) = change.field {
            version = version.max(change.read::<u32>().unwrap_or_default().into());
        }
    }
    version
}
