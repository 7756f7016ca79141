use std::convert::Infallible;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{Stream, StreamExt};

use super::reply::Failure;
use crate::state::ServerState;

pub(super) async fn subscribe(
    State(state): State<ServerState>,
) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Failure> {
    let changes = state.feed.subscribe(&state.pool)?;
    let events =
        changes.map(|changed| Ok(Event::default().data(serde_json::json!(changed).to_string())));
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}
