use std::convert::Infallible;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{Stream, StreamExt};

use super::reply::Failure;
use crate::app::App;

pub(super) async fn subscribe(
    State(app): State<App>,
) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Failure> {
    let changes = app.feed.subscribe(&app.pool)?;
    let events =
        changes.map(|changed| Ok(Event::default().data(serde_json::json!(changed).to_string())));
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}
