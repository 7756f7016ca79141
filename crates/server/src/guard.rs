//! Keeps other sites' pages away from a server on loopback, and bounds what a request may cost.

use std::net::IpAddr;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use dostuff_model::{Refusal, limits};
use futures_util::StreamExt;
use serde_json::json;

const BODY_PATIENCE: Duration = Duration::from_secs(30);
/// A client that is still sending cannot hear a refusal, so this much more is read and dropped.
const DRAINED_BYTES: u64 = 64 << 20;

pub(crate) fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    std::str::from_utf8(headers.get(name)?.as_bytes()).ok()
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// A page that rebinds its own name to 127.0.0.1 still sends that name as the Host.
pub(crate) async fn local_only(request: Request, next: Next) -> Response {
    let host =
        header_text(request.headers(), "host").and_then(|host| host.parse::<Authority>().ok());
    // A sandboxed frame's origin is "null". Each face asks more of a request that has an origin.
    let local_origin = |origin: &HeaderValue| {
        origin == "null"
            || Uri::try_from(origin.as_bytes())
                .is_ok_and(|origin| origin.host().is_some_and(is_loopback))
    };
    // Every face's clients read this shape, and Taskboard's know these codes.
    let forbidden = |code, message| {
        let body = json!({ "error": { "code": code, "message": message } }).to_string();
        (StatusCode::FORBIDDEN, [(header::CONTENT_TYPE, "application/json")], body).into_response()
    };
    let mut response = if !host.is_some_and(|host| is_loopback(host.host())) {
        forbidden("INVALID_HOST", "The Host must be localhost or 127.0.0.1.")
    } else if !request.headers().get(header::ORIGIN).is_none_or(local_origin) {
        forbidden("INVALID_ORIGIN", "Pages from other origins may not call this server.")
    } else {
        next.run(request).await
    };
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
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
