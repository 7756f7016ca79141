//! What a person needs in order to decide: the agent's edits, and the commits behind them.

use axum::extract::{Path, State};
use dostuff_git::{CommitInfo, Diff, Evidence, Git};
use dostuff_model::{Delta, Refusal, unreviewed};
use serde::Serialize;
use ts_rs::TS;

use super::reply::{Failure, Json, Reply};
use crate::app::App;

#[derive(Serialize, TS)]
pub(super) struct Review {
    /// The net effect of what agents did since a person last touched the ticket.
    changes: Vec<Delta>,
    commits: Vec<Evidence>,
}

impl App {
    /// Git runs with no transaction open, and off the server's thread.
    async fn ask_git<T: Send + 'static>(
        &self,
        ask: impl FnOnce(Option<&Git>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Failure> {
        let git = self.pool.workspace.git().map_err(dostuff_store::Error::from)?;
        let answer = tokio::task::spawn_blocking(move || ask(git.as_ref())).await;
        Ok(answer.map_err(|error| dostuff_store::Error::from(std::io::Error::other(error)))??)
    }
}

fn found<T>(answer: Option<Option<T>>) -> Reply<T> {
    answer.flatten().map(Json).ok_or_else(|| {
        Failure::new(
            "not-found",
            "this repository lacks that commit",
            "fetch it, or ask the agent where it is",
        )
    })
}

pub(super) async fn review(State(app): State<App>, Path(ticket): Path<String>) -> Reply<Review> {
    let Json((ticket, history)) = app
        .look(move |board| {
            let guid = board.resolve(&ticket)?.guid;
            Ok((board.ticket(&guid)?, board.history(&guid)?))
        })
        .await?;
    let commits = app.ask_git(move |git| Evidence::gather(git, &ticket)).await?;
    Ok(Json(Review { changes: unreviewed(&history), commits }))
}

pub(super) async fn commit(State(app): State<App>, Path(sha): Path<String>) -> Reply<CommitInfo> {
    found(app.ask_git(move |git| git.map(|git| git.commit(&sha)).transpose()).await?)
}

pub(super) async fn diff(State(app): State<App>, Path(sha): Path<String>) -> Reply<Diff> {
    found(app.ask_git(move |git| git.map(|git| git.diff(&sha)).transpose()).await?)
}
