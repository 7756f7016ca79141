//! A server's own syncing: soon after a write, on an interval, and more rarely while it fails.
//!
//! The time of the last cycle is in the board, so several servers share one schedule.

use std::fs::File;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use dostuff_store::{Board, Setting, Workspace, now};

use crate::status::Last;
use crate::{Manner, Result, cycle, has_unpushed, lock};

const TICK: Duration = Duration::from_millis(500);
/// A push waits for a tick without a write, but no more than this many.
const BUSY_TICKS: u32 = 10;
const FIRST_RETRY_MILLIS: u64 = 30_000;
const LAST_RETRY_MILLIS: u64 = 600_000;
/// A server that is closing has this long to push its last writes.
const FAREWELL: Duration = Duration::from_millis(1500);

/// Syncs while the setting is on, until it is dropped.
pub struct Background {
    manner: Manner,
    leave: Sender<()>,
    /// Closes when the thread ends.
    left: Receiver<()>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    pub fn start(workspace: Workspace) -> Self {
        let ((leave, leaving), (alive, left)) = (mpsc::channel(), mpsc::channel::<()>());
        let manner = Manner::default();
        let mut keeper = Keeper {
            workspace,
            manner: manner.clone(),
            board: None,
            tending: None,
            own: Last::default(),
            mark: 0,
            busy_ticks: 0,
        };
        let thread = std::thread::spawn(move || {
            let _alive = alive;
            // A cycle keeps its failure in the board; a board that fails says so to its users.
            let _ = keeper.tick(false);
            while leaving.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let _ = keeper.tick(false);
            }
            let _ = keeper.tick(true);
        });
        Self { manner, leave, left, thread: Some(thread) }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.leave.send(());
        let _ = self.left.recv_timeout(FAREWELL);
        self.manner.stop.store(true, Ordering::Relaxed);
        // Git is ended at once. A long merge is left to the end of the process, which is safe.
        if self.left.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected) {
            self.thread.take().map(JoinHandle::join);
        }
    }
}

struct Keeper {
    workspace: Workspace,
    manner: Manner,
    board: Option<Board>,
    tending: Option<File>,
    /// This process's own cycles, which stand in while there is no board to note them in.
    own: Last,
    mark: i64,
    busy_ticks: u32,
}

impl Keeper {
    fn tick(&mut self, closing: bool) -> Result<()> {
        let board = match &mut self.board {
            Some(board) => board,
            none => none.insert(Board::open(self.workspace.clone())?),
        };
        let settings = board.settings()?;
        if !settings.flag(Setting::SyncEnabled) {
            (self.tending, self.own) = (None, Last::default());
            return Ok(());
        }
        self.tending = self.tending.take().or_else(|| lock::tend(&self.workspace));
        let (shared, mark, unpushed) =
            board.read(|board| Ok((Last::load(board)?, board.mark()?, has_unpushed(board)?)))?;
        self.busy_ticks = if mark == self.mark { 0 } else { self.busy_ticks + 1 };
        self.mark = mark;

        let last = if shared.tried_at >= self.own.tried_at { &shared } else { &self.own };
        let minutes = u64::from(settings.number(Setting::SyncIntervalMinutes));
        let is_due = if closing {
            unpushed && last.failures == 0
        } else {
            let has_settled = self.busy_ticks.is_multiple_of(BUSY_TICKS);
            self.own.tried_at.is_none()
                || pause(last, unpushed && has_settled, minutes).is_some_and(|pause| {
                    last.tried_at.is_none_or(|at| at.millis().abs_diff(now().millis()) >= pause)
                })
        };
        if !is_due {
            return Ok(());
        }
        let Some(turn) = lock::turn(&self.workspace, false).transpose() else { return Ok(()) };
        let outcome = cycle::recorded(board, |board| {
            turn.and_then(|_turn| cycle::run(board, self.manner.clone()))
        });
        self.own = last.clone().after(&outcome);
        Ok(())
    }
}

/// Milliseconds from the last cycle to the next; none if only a write brings one.
fn pause(last: &Last, must_push: bool, interval_minutes: u64) -> Option<u64> {
    match last.failures {
        0 if must_push => Some(0),
        0 => Some(interval_minutes * 60_000).filter(|pause| *pause > 0),
        failures => Some((FIRST_RETRY_MILLIS << (failures - 1).min(8)).min(LAST_RETRY_MILLIS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_back_off_from_thirty_seconds_to_ten_minutes() {
        let after =
            |failures| pause(&Last { failures, ..Last::default() }, true, 5).unwrap() / 1000;
        assert_eq!([0, 1, 2, 3, 5, 6, 1000].map(after), [0, 30, 60, 120, 480, 600, 600]);
        assert_eq!(
            [0, 5].map(|minutes| pause(&Last::default(), false, minutes)),
            [None, Some(300_000)]
        );
    }
}
