//! What a person needs in order to decide: the agent's edits, and the commits behind them.

use axum::extract::{Path, State};
use dostuff_app::FullReview;
use dostuff_git::{CommitInfo, Diff, Git};
use dostuff_model::Problem;

use super::reply::{Failure, Json, Reply};
use crate::problem::RequestProblem;
use crate::state::ServerState;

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
) -> Reply<FullReview> {
    let Json(review) = state.look(move |board| board.review(&board.resolve(&ticket)?.guid)).await?;
    let gather = move || FullReview::gather(review, &state.pool.workspace);
    Ok(Json(tokio::task::spawn_blocking(gather).await?))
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
