//! What the web API and Taskboard's share.

use std::sync::Arc;

use axum::http::HeaderMap;
use dostuff_model::Actor;
use dostuff_store::Key;

use crate::feed::Feed;
use crate::guard::header_text;
use crate::pool::Pool;
use crate::web::Assets;

#[derive(Clone)]
pub(crate) struct App {
    pub pool: Arc<Pool>,
    pub assets: Assets,
    pub embeddable: bool,
    pub person: Actor,
    pub feed: Arc<Feed>,
    pub syncing: Arc<tokio::sync::Mutex<()>>,
}

impl App {
    /// Whether the request shows the board's key, or a token made from it.
    pub fn admits(&self, headers: &HeaderMap) -> bool {
        let shown = header_text(headers, "authorization").and_then(|value| value.split_once(' '));
        shown.is_some_and(|(scheme, shown)| {
            scheme.eq_ignore_ascii_case("bearer")
                && Key::read(&self.pool.workspace).is_some_and(|key| key.admits(shown.trim()))
        })
    }
}
