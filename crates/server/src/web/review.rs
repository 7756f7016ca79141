//! What a person needs in order to decide: the agent's edits, and the commits behind them.

use axum::extract::{Path, State};
use dostuff_git::{CommitInfo, Diff, Evidence, Git};
use dostuff_model::{Delta, Problem};
use serde::Serialize;
use ts_rs::TS;

use super::reply::{Failure, Json, Reply};
use crate::problem::RequestProblem;
use crate::state::ServerState;

#[derive(Serialize, TS)]
pub(super) struct Review {
    /// The net effect of what agents did since a person last touched the ticket.
    changes: Vec<Delta>,
    commits: Vec<Evidence>,
}

impl ServerState {
    /// Git runs with no transaction open, and off the server's thread.
    async fn ask_git<T: Send + 'static>(
        &self,
        ask: impl FnOnce(Option<&Git>) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Failure> {
        let git = self.pool.workspace.git().map_err(dostuff_store::Error::from)?;
        Ok(tokio::task::spawn_blocking(move || ask(git.as_ref())).await??)
    }
}

fn found<T>(answer: Option<Option<T>>) -> Reply<T> {
    answer.flatten().map(Json).ok_or_else(|| RequestProblem::NoSuchCommit.into())
}

pub(super) async fn review(
    State(state): State<ServerState>,
    Path(ticket): Path<String>,
) -> Reply<Review> {
    let read = move |board: &dostuff_store::Reader| {
        dostuff_app::Review::of(board, board.detail(&board.resolve(&ticket)?.guid)?)
    };
    let Json(review) = state.look(read).await?;
    let with_commits = tokio::task::spawn_blocking(move || {
        let commits = review.commits(&state.pool.workspace)?;
        Ok(Json(Review { changes: review.changes, commits }))
    });
    with_commits.await?
}

pub(super) async fn commit(
    State(state): State<ServerState>,
    Path(sha): Path<String>,
) -> Reply<CommitInfo> {
    found(state.ask_git(move |git| git.map(|git| git.commit(&sha)).transpose()).await?)
}

pub(super) async fn diff(State(state): State<ServerState>, Path(sha): Path<String>) -> Reply<Diff> {
    found(state.ask_git(move |git| git.map(|git| git.diff(&sha)).transpose()).await?)
}
