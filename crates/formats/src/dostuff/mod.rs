//! DoStuff's files: its database and its JSON export.
//!
//! Our export is that shape with more keys, so each tool reads the other's.

mod entry;
mod read;
mod storage;
mod write;

use dostuff_model::{Field, Priority};

pub(crate) use entry::derived_guid;
pub use entry::read_ticket;
pub(crate) use read::read;
pub use storage::holds_board;
pub(crate) use storage::{DATABASE, read_database, read_legacy};
pub use write::{Issue, PendingClose, RecordEntry, author, write};

/// DoStuff has no priority "None", so its shapes show Regular.
pub fn shown_priority(priority: Priority) -> Priority {
    if priority == Priority::None { Priority::Regular } else { priority }
}

/// The scalars that DoStuff lacks. An export has each under its name in the API.
fn own_scalars() -> impl Iterator<Item = &'static Field> {
    use Field::{Description, Priority, Title, Type, VerifyCriteria};
    let is_shared =
        |field: &Field| matches!(field, Title | Description | VerifyCriteria | Type | Priority);
    Field::SCALARS.iter().filter(move |field| !is_shared(field))
}
