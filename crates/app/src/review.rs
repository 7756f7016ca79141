//! What a person needs in order to decide on a ticket: the agents' edits, and the commits behind them.

use dostuff_config::Workspace;
use dostuff_git::Evidence;
use dostuff_model::{Delta, Detail, Problem, unreviewed};
use dostuff_store::{Reader, Result};

pub struct Review {
    pub detail: Detail,
    /// The net effect of what agents did since a person last touched the ticket.
    pub changes: Vec<Delta>,
}

impl Review {
    pub fn of(board: &Reader, detail: Detail) -> Result<Self> {
        let changes = unreviewed(&board.history(&detail.ticket.guid)?);
        Ok(Self { detail, changes })
    }

    /// This runs git, so call it with no transaction open.
    pub fn commits(&self, workspace: &Workspace) -> Result<Vec<Evidence>, Problem> {
        let git = workspace.git().map_err(|error| error.problem())?;
        Evidence::gather(git.as_ref(), &self.detail.ticket)
    }
}
