//! How sync stands, and running a cycle now. Only joining a remote needs the key.

use axum::body::Body;
use axum::extract::State;
use dostuff_model::Face;
use dostuff_store::Board;
use dostuff_sync::{Destination, SyncOptions, SyncStatus};

use super::caller::Caller;
use super::reply::{Failure, Json, Reply, read_json};
use crate::app::App;

pub(super) async fn status(State(app): State<App>) -> Reply<SyncStatus> {
    app.look(SyncStatus::of).await
}

pub(super) async fn now(State(app): State<App>) -> Reply<SyncStatus> {
    cycle(app, |_| Ok(())).await
}

pub(super) async fn join(
    State(app): State<App>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<SyncStatus> {
    let destination: Destination = read_json(body).await?;
    cycle(app, move |board| dostuff_sync::join(board, &actor, &destination)).await
}

pub(super) async fn cancel(State(app): State<App>) -> Reply<SyncStatus> {
    app.cancel_syncs();
    app.look(SyncStatus::of).await
}

/// A failure of `prepare` is refused. A cycle that fails is still an answer: the status says why.
async fn cycle(
    app: App,
    prepare: impl FnOnce(&mut Board) -> dostuff_sync::Result<()> + Send + 'static,
) -> Reply<SyncStatus> {
    let options = SyncOptions { stop: app.stop_flag_for_sync(), ..SyncOptions::default() };
    let turn = app.syncing.clone().lock_owned().await;
    let workspace = app.pool.workspace.clone();
    // Off the pool, where a slow remote would hold up other requests.
    let cycle = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let mut board = Board::open(workspace)?;
        prepare(&mut board).map_err(|error| Failure { error: error.problem(Face::Web) })?;
        let before = board.read(SyncStatus::of)?.last;
        let outcome = dostuff_sync::sync(&mut board, &options);
        // Not every outcome is kept in the board, but the caller hears each.
        Ok(Json(SyncStatus { last: before.after(&outcome), ..board.read(SyncStatus::of)? }))
    });
    cycle.await.map_err(|error| dostuff_store::Error::from(std::io::Error::other(error)))?
}
