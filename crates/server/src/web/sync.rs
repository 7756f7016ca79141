//! How sync stands, and running a cycle now. Only joining a remote needs the key.

use axum::body::Body;
use axum::extract::State;
use dostuff_store::Board;
use dostuff_sync::{Destination, SyncOptions, SyncStatus};

use super::caller::Caller;
use super::reply::{Json, Reply, read_json};
use crate::state::ServerState;

pub(super) async fn status(State(state): State<ServerState>) -> Reply<SyncStatus> {
    state.look(SyncStatus::of).await
}

pub(super) async fn now(State(state): State<ServerState>) -> Reply<SyncStatus> {
    cycle(state, |_| Ok(())).await
}

pub(super) async fn join(
    State(state): State<ServerState>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<SyncStatus> {
    let destination: Destination = read_json(body).await?;
    cycle(state, move |board| dostuff_sync::join(board, &actor, &destination)).await
}

pub(super) async fn cancel(State(state): State<ServerState>) -> Reply<SyncStatus> {
    state.cancel_syncs();
    state.look(SyncStatus::of).await
}

/// A failure of `prepare` is refused. A cycle that fails is still an answer: the status says why.
async fn cycle(
    state: ServerState,
    prepare: impl FnOnce(&mut Board) -> dostuff_sync::Result<()> + Send + 'static,
) -> Reply<SyncStatus> {
    let options = SyncOptions { stop: state.stop_flag_for_sync(), ..SyncOptions::default() };
    let turn = state.syncing.clone().lock_owned().await;
    let workspace = state.pool.workspace.clone();
    // Off the pool, where a slow remote would hold up other requests.
    let cycle = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let mut board = Board::open(workspace)?;
        prepare(&mut board)?;
        let before = board.read(SyncStatus::of)?.last;
        let outcome = dostuff_sync::sync(&mut board, &options);
        // Not every outcome is kept in the board, but the caller hears each.
        Ok(Json(SyncStatus { last: before.after(&outcome), ..board.read(SyncStatus::of)? }))
    });
    cycle.await?
}
