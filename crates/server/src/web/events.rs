//! Tells open pages what changed, whichever process changed it.
//!
//! One watcher polls SQLite's `data_version` while at least one page listens.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive, Sse};
use dostuff_model::Guid;
use dostuff_store::{Board, Result};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use tokio::sync::broadcast::{self, error::RecvError};
use ts_rs::TS;

use super::App;
use super::reply::Failure;
use crate::pool::Pool;

const POLL: Duration = Duration::from_millis(40);

/// The data of each event on `/v1/events`.
#[derive(Clone, Serialize, TS)]
pub(super) struct Changed {
    /// Null means that anything may have changed.
    tickets: Option<Vec<Guid>>,
}

pub(super) struct Feed {
    sender: broadcast::Sender<Changed>,
    watched: AtomicBool,
}

impl Default for Feed {
    fn default() -> Self {
        Self { sender: broadcast::Sender::new(64), watched: AtomicBool::new(false) }
    }
}

pub(super) async fn subscribe(
    State(app): State<App>,
) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Failure> {
    // The watcher takes its first look before the page is told to, so nothing falls between.
    if !app.feed.watched.load(Ordering::Relaxed) {
        let watcher = Watcher::start(&app.pool)?;
        app.feed.watched.store(true, Ordering::Relaxed);
        tokio::spawn(watch(watcher, app.pool.clone(), app.feed.clone()));
    }
    let later = stream::unfold(app.feed.sender.subscribe(), |mut receiver| async {
        match receiver.recv().await {
            Ok(changed) => Some((changed, receiver)),
            Err(RecvError::Lagged(_)) => Some((Changed { tickets: None }, receiver)),
            Err(RecvError::Closed) => None,
        }
    });
    let events = stream::iter([Changed { tickets: None }]).chain(later);
    let events =
        events.map(|changed| Ok(Event::default().data(serde_json::json!(changed).to_string())));
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

struct Watcher {
    board: Board,
    version: i64,
    mark: i64,
}

impl Watcher {
    fn start(pool: &Pool) -> Result<Self> {
        let mut board = Board::open(pool.workspace.clone())?;
        Ok(Self { version: board.version()?, mark: board.read(|reader| reader.mark())?, board })
    }

    fn poll(&mut self) -> Result<Option<Changed>> {
        let version = self.board.version()?;
        if version == self.version {
            return Ok(None);
        }
        let (tickets, mark) =
            self.board.read(|reader| Ok((reader.changed_since(self.mark)?, reader.mark()?)))?;
        (self.version, self.mark) = (version, mark);
        Ok(Some(Changed { tickets }))
    }
}

async fn watch(mut watcher: Watcher, pool: Arc<Pool>, feed: Arc<Feed>) {
    loop {
        let _ = tokio::time::timeout(POLL, pool.wrote.notified()).await;
        if feed.sender.receiver_count() == 0 {
            break;
        }
        let Ok((back, news)) = tokio::task::spawn_blocking(move || {
            let news = watcher.poll();
            (watcher, news)
        })
        .await
        else {
            break;
        };
        watcher = back;
        if let Ok(Some(changed)) = news {
            let _ = feed.sender.send(changed);
        }
    }
    feed.watched.store(false, Ordering::Relaxed);
}
