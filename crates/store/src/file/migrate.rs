//! Bringing an older `board.db` up to this version's format.
//!
//! Invariant: a whole backup is on disk first, and the change is one transaction. So the file is
//! wholly old or wholly new, whoever is killed and however many processes try at once.
//!
//! Checked by `cli/tests/suite/promises/stored.rs`.

use rusqlite::{Connection, TransactionBehavior};

use crate::file::database::{self, STEPS, VERSION};
use crate::{Reader, Result, Workspace, Writer};

/// Does nothing to a board that has this version's format.
pub(crate) fn run(connection: &mut Connection, workspace: &Workspace) -> Result<()> {
    if database::format(connection, &workspace.storage)? == VERSION {
        return Ok(());
    }
    workspace.check_ownership()?;
    database::prepare_to_write(connection, workspace)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let found = database::format(&transaction, &workspace.storage)?;
    if found == VERSION {
        return Ok(());
    }
    back_up(workspace, found)?;
    STEPS[found as usize..].iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    // What the derived tables hold comes from the log, and a new version may read that differently.
    let mut writer = Writer::new(Reader::new(&transaction, workspace), true);
    writer.rebuild()?;
    writer.finish()?;
    drop(writer);
    transaction.commit()?;
    database::checkpoint(connection);
    Ok(())
}

/// The caller holds the lock for writing, so a copy that is there already was left by a killed try.
fn back_up(workspace: &Workspace, format: i32) -> Result<()> {
    let backup = workspace.storage.join(format!("board-format-{format}.db"));
    let partial = backup.with_extension("partial");
    let file = std::fs::File::create(&partial)?;
    Connection::open(workspace.database())?
        .execute("VACUUM INTO ?", [partial.to_string_lossy()])?;
    file.sync_all()?;
    drop(file);
    Ok(std::fs::rename(partial, backup)?)
}
