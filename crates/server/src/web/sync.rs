//! How sync stands, and running a cycle now. Like any agent, a page without the key may do both.

use axum::extract::State;
use dostuff_store::Board;
use dostuff_sync::{Manner, SyncStatus};

use super::App;
use super::reply::{Json, Reply};

pub(super) async fn status(State(app): State<App>) -> Reply<SyncStatus> {
    app.look(SyncStatus::of).await
}

/// A cycle that fails is still an answer: the status says why.
pub(super) async fn now(State(app): State<App>) -> Reply<SyncStatus> {
    // Off the pool, where a slow remote would hold up other requests.
    let (turn, workspace) = (app.syncing.clone().lock_owned().await, app.pool.workspace.clone());
    let cycle = tokio::task::spawn_blocking(move || {
        let (mut board, _turn) = (Board::open(workspace)?, turn);
        let outcome = dostuff_sync::sync(&mut board, Manner::default());
        let mut status = board.read(SyncStatus::of)?;
        if !board.exists() {
            status.last = status.last.after(&outcome);
        }
        Ok(status)
    });
    let status: dostuff_store::Result<_> =
        cycle.await.unwrap_or_else(|error| Err(std::io::Error::other(error).into()));
    Ok(Json(status?))
}
