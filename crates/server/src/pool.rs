//! Runs store calls off the server's one thread. Reads go side by side; writes take turns.

use std::sync::{Arc, Mutex, PoisonError};

use dostuff_store::{Board, Result, Workspace};
use tokio::sync::{Notify, Semaphore};

/// Writes that may wait for their turn. Past this, a client is told to retry.
const QUEUED_WRITES: usize = 32;
const READERS: usize = 4;

pub(crate) struct Pool {
    pub workspace: Workspace,
    idle: Arc<Mutex<Vec<Board>>>,
    readers: Arc<Semaphore>,
    queue: Semaphore,
    turn: Arc<Semaphore>,
    /// Rings after each write, so that events need not wait for the next poll.
    pub wrote: Notify,
}

/// Too many writes are waiting.
pub(crate) struct Crowded;

impl Pool {
    pub fn new(board: Board) -> Self {
        Self {
            workspace: board.workspace().clone(),
            idle: Arc::new(Mutex::new(vec![board])),
            readers: Arc::new(Semaphore::new(READERS)),
            queue: Semaphore::new(QUEUED_WRITES + 1),
            turn: Arc::new(Semaphore::new(1)),
            wrote: Notify::new(),
        }
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Board) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(&self.readers, work).await
    }

    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Board) -> Result<T> + Send + 'static,
    ) -> Result<Result<T>, Crowded> {
        let _place = self.queue.try_acquire().map_err(|_| Crowded)?;
        let outcome = self.run(&self.turn, work).await;
        self.wrote.notify_one();
        Ok(outcome)
    }

    async fn run<T: Send + 'static>(
        &self,
        gate: &Arc<Semaphore>,
        work: impl FnOnce(&mut Board) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // The permit moves into the task, which goes on even when the client hangs up.
        let permit = gate.clone().acquire_owned().await.map_err(std::io::Error::other)?;
        let (idle, workspace) = (self.idle.clone(), self.workspace.clone());
        let task = tokio::task::spawn_blocking(move || {
            let boards = || idle.lock().unwrap_or_else(PoisonError::into_inner);
            let spare = boards().pop();
            let mut board = spare.map_or_else(|| Board::open(workspace), Ok)?;
            let outcome = work(&mut board);
            boards().push(board);
            drop(permit);
            outcome
        });
        task.await.map_err(std::io::Error::other)?
    }

    /// Waits for the writes already queued, and closes the board.
    pub async fn close(&self) {
        let _last = self.turn.acquire().await;
        self.turn.close();
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
