//! Opening, creating and closing `board.db`.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use dostuff_model::Project;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use crate::migrate::{self, STEPS, VERSION};
use crate::{Error, Result, Workspace};

/// "DoSt", in the file's header.
const APPLICATION: i32 = 0x446F_5374;

/// Waits a minute for another writer. At first it looks every millisecond, which SQLite's own
/// handler does not, so that it gets in between the steps of a long sync.
fn wait_for_turn(tries: i32) -> bool {
    std::thread::sleep(Duration::from_millis(if tries < 1_000 { 1 } else { 10 }));
    tries < 6_900
}

/// Stands in for a board that does not exist yet, so that reading creates nothing.
pub(crate) fn empty() -> Result<Connection> {
    let connection = Connection::open_in_memory()?;
    install(&connection)?;
    Ok(connection)
}

fn install(connection: &Connection) -> Result<()> {
    connection.execute_batch(&format!(
        "BEGIN; {}
         INSERT INTO subjects VALUES (0, '{}', 'project');
         PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION}; COMMIT;",
        STEPS.concat(),
        Project::default_guid(),
    ))?;
    Ok(())
}

/// The file appears whole or not at all. Of two processes that race to make it, one wins.
pub(crate) fn create(workspace: &Workspace) -> Result<()> {
    workspace.prepare_storage()?;
    let scratch = tempfile::Builder::new().prefix(".new-").tempdir_in(&workspace.storage)?;
    let path = scratch.path().join("board.db");
    let connection = Connection::open(&path)?;
    install(&connection)?;
    connection.pragma_update(None, "journal_mode", journal_mode(&workspace.storage))?;
    connection.close().map_err(|(_, error)| error)?;
    match tempfile::TempPath::try_from_path(path)?.persist_noclobber(workspace.database()) {
        Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => Err(lost.error.into()),
        _ => Ok(()),
    }
}

pub(crate) fn open(workspace: &Workspace) -> Result<Connection> {
    let path = workspace.database();
    // SQLite takes an empty file for a new database, and would delete the WAL beside it.
    if path.metadata()?.len() == 0 {
        return Err(Error::Damaged {
            folder: workspace.storage.clone(),
            cause: "board.db is empty".into(),
        });
    }
    let mut connection = Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    )?;
    connection.busy_handler(Some(wait_for_turn))?;
    connection.set_prepared_statement_cache_capacity(64);
    // Closing would delete the WAL's side files, and without them a read-only folder cannot be read.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    if format(&connection, &workspace.storage)? < VERSION {
        migrate::run(&mut connection, workspace)?;
        connection.busy_handler(Some(wait_for_turn))?;
    }
    Ok(connection)
}

/// Called before a connection's first write.
pub(crate) fn prepare_to_write(connection: &Connection, folder: &Path) -> Result<()> {
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 4194304",
    )?;
    let (mode, wanted): (String, _) = (
        connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?,
        journal_mode(folder),
    );
    if mode == "wal" && wanted != mode {
        connection.pragma_update(None, "journal_mode", wanted).map_err(|error| {
            if error.sqlite_error_code() != Some(rusqlite::ErrorCode::DatabaseBusy) {
                return Error::from(error);
            }
            let message = "the board cannot change to a journal that is safe on this disk \
                           while another process has it open";
            dostuff_model::Refusal::invalid(message, "stop its servers, then try again").into()
        })?;
    }
    Ok(())
}

/// Refuses one that this version cannot migrate.
/// Also called inside each transaction, since a newer binary may migrate the file at any time.
pub(crate) fn format(connection: &Connection, folder: &Path) -> Result<i32> {
    let read = |sql| connection.prepare_cached(sql)?.query_row([], |row| row.get::<_, i32>(0));
    match (read("PRAGMA application_id")?, read("PRAGMA user_version")?) {
        (APPLICATION, found @ 1..=VERSION) => Ok(found),
        (APPLICATION, found) if found > VERSION => {
            Err(Error::Newer { folder: folder.into(), found, known: VERSION })
        }
        _ => Err(Error::Damaged {
            folder: folder.into(),
            cause: "board.db is some other database".into(),
        }),
    }
}

/// Moves the WAL into the file, so that `board.db` alone is the whole board and the next process
/// has nothing to replay. If another process is busy with it, that one will.
pub(crate) fn settle(connection: &Connection) {
    let _ = connection.busy_timeout(Duration::ZERO);
    let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
}

/// WAL needs shared memory, which network and virtual-machine mounts do not keep coherent.
fn journal_mode(folder: &Path) -> &'static str {
    let forced =
        std::env::var("DOSTUFF_JOURNAL").is_ok_and(|mode| mode.eq_ignore_ascii_case("delete"));
    if forced || is_remote(folder) { "delete" } else { "wal" }
}

#[cfg(target_os = "linux")]
fn is_remote(folder: &Path) -> bool {
    // From statfs(2): 9p, NFS, SMB, CIFS, SMB2, FUSE (which includes virtiofs), vboxsf.
    const REMOTE: [u32; 7] =
        [0x0102_1997, 0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x6573_5546, 0x786F_4256];
    rustix::fs::statfs(folder).is_ok_and(|mount| REMOTE.contains(&(mount.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_remote(folder: &Path) -> bool {
    use std::path::{Component, Prefix};
    matches!(folder.components().next(), Some(Component::Prefix(p)) if matches!(p.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)))
}
