//! Waiting for a person's decision. A waiter holds no lock, and does nothing between two looks.

use std::time::Duration;

use dostuff_model::Outcome;
use dostuff_store::{Board, Reader, Result};

pub const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The decision that someone waits for.
#[derive(Clone, Debug)]
pub struct Awaited {
    pub ticket: String,
    /// The ask's id. Without one, it is the ticket's latest.
    pub ask: Option<String>,
}

impl Awaited {
    pub fn outcome(&self, board: &Reader) -> Result<Outcome> {
        board.outcome(&board.resolve(&self.ticket)?.guid, self.ask.as_deref())
    }

    /// The same ticket and ask by names that will not come to mean others during a wait. None if there
    /// is nothing to wait for.
    pub fn pinned(&self, board: &mut Board) -> Option<Self> {
        let (card, outcome) =
            board.read(|board| Ok((board.resolve(&self.ticket)?, self.outcome(board)?))).ok()?;
        outcome.is_pending().then(|| Self { ticket: card.guid.to_string(), ask: outcome.ask })
    }

    /// One that cannot be looked up is not pending, since waiting would not mend that.
    pub fn is_pending(&self, board: &mut Board) -> bool {
        board.read(|board| self.outcome(board)).is_ok_and(|outcome| outcome.is_pending())
    }

    /// Looks again after each write by anyone, until it is no longer pending or `give_up` says so.
    pub fn wait(&self, board: &mut Board, give_up: impl Fn() -> bool) {
        let mut seen = None;
        loop {
            let version = Some(board.version().ok());
            if (version != seen && !self.is_pending(board)) || give_up() {
                return;
            }
            seen = version;
            std::thread::sleep(LOOK_EVERY);
        }
    }
}
