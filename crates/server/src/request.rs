//! Reading a request's headers and body, within limits.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::HeaderMap;
use dostuff_model::{Refusal, limits};
use futures_util::StreamExt;

const BODY_PATIENCE: Duration = Duration::from_secs(30);
/// A client that is still sending cannot hear a refusal, so this much more is read and dropped.
const DRAINED_BYTES: u64 = 64 << 20;

pub(crate) fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    std::str::from_utf8(headers.get(name)?.as_bytes()).ok()
}

/// The whole body, if it is within `limit` and arrives in time.
pub(crate) async fn read_body(body: Body, what: &str, limit: u64) -> Result<Bytes, Refusal> {
    let (mut chunks, mut bytes, mut size) = (body.into_data_stream(), Vec::new(), 0);
    let read = async {
        while size <= limit + DRAINED_BYTES
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.ok()?;
            size += chunk.len() as u64;
            if size <= limit {
                bytes.extend_from_slice(&chunk);
            }
        }
        Some(())
    };
    let whole = tokio::time::timeout(BODY_PATIENCE, read).await.ok().flatten();
    limits::check(what, size, limit, "bytes")?;
    whole
        .map(|()| bytes.into())
        .ok_or_else(|| Refusal::invalid(format!("{what} did not arrive whole"), "send it again"))
}
