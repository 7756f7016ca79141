//! One process's handle on a board.

use dostuff_model::{Actor, Applied, Command};
use rusqlite::{Connection, TransactionBehavior};

use crate::{Reader, Result, Settings, Workspace, Writer, database};

pub struct Board {
    workspace: Workspace,
    connection: Connection,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// There is no file yet, and the connection is to an empty board in memory.
    Absent,
    Open,
    Written,
}

impl Board {
    /// Creates nothing: the file appears with the first write that succeeds.
    pub fn open(workspace: Workspace) -> Result<Self> {
        let state = if workspace.database().exists() { State::Open } else { State::Absent };
        let connection =
            if state == State::Open { database::open(&workspace) } else { database::empty() };
        let connection = connection.map_err(|error| error.within(&workspace.storage))?;
        Ok(Self { workspace, connection, state })
    }

    /// A board that lasts only as long as this value. For simulations.
    pub fn in_memory(workspace: Workspace) -> Result<Self> {
        Ok(Self { workspace, connection: database::empty()?, state: State::Written })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn exists(&self) -> bool {
        self.state != State::Absent
    }

    /// Everything that `look` reads is from one moment.
    pub fn read<T>(&mut self, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.explained(|board| {
            let transaction = board.connection.transaction()?;
            database::format(&transaction, &board.workspace.storage)?;
            look(&Reader::new(&transaction, &board.workspace))
        })
    }

    /// All of `work` is stored, or none. Where there is no board yet, it is rehearsed first.
    pub fn write<T>(&mut self, mut work: impl FnMut(&mut Writer) -> Result<T>) -> Result<T> {
        self.explained(|board| {
            if !board.exists() {
                board.transact(false, &mut work)?;
                board.create()?;
            }
            board.transact(true, work)
        })
    }

    /// Runs `work` and keeps nothing, to learn what it would do.
    pub fn rehearse<T>(&mut self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        self.explained(|board| board.transact(false, work))
    }

    pub fn apply(&mut self, actor: &Actor, command: &Command) -> Result<Applied> {
        self.write(|writer| writer.apply(actor, command))
    }

    /// Like `write`, for work that is too long to rehearse, or that uses up its input.
    pub fn write_once<T>(&mut self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        self.explained(|board| {
            if !board.exists() {
                board.create()?;
            }
            board.transact(true, work)
        })
    }

    pub fn settings(&mut self) -> Result<Settings> {
        self.read(|reader| reader.settings())
    }

    /// Differs from the last answer when another connection has written since.
    pub fn version(&mut self) -> Result<i64> {
        self.explained(|board| match board.state {
            State::Absent => Ok(-1),
            _ => Ok(board
                .connection
                .prepare_cached("PRAGMA data_version")?
                .query_row([], |row| row.get(0))?),
        })
    }

    /// Notices a board that another process has created, and words any failure.
    fn explained<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let appeared = self.state == State::Absent && self.workspace.database().exists();
        let ready = if appeared { self.connect() } else { Ok(()) };
        ready.and_then(|()| act(self)).map_err(|error| error.within(&self.workspace.storage))
    }

    fn create(&mut self) -> Result<()> {
        database::create(&self.workspace)?;
        self.connect()
    }

    fn connect(&mut self) -> Result<()> {
        (self.connection, self.state) = (database::open(&self.workspace)?, State::Open);
        Ok(())
    }

    fn transact<T>(
        &mut self,
        keep: bool,
        work: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<T> {
        if self.state == State::Open {
            database::prepare_to_write(&self.connection, &self.workspace.storage)?;
            self.state = State::Written;
        }
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        database::format(&transaction, &self.workspace.storage)?;
        let mut writer = Writer::new(Reader::new(&transaction, &self.workspace), keep);
        let outcome = work(&mut writer)?;
        if keep {
            writer.finish()?;
            drop(writer);
            transaction.commit()?;
        }
        Ok(outcome)
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        if self.state == State::Written {
            database::settle(&self.connection);
        }
    }
}
