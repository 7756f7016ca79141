//! Keeps other sites' pages and other users away from a server on loopback.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::peer::Peer;
use crate::request::header_text;
use crate::state::ServerState;

fn is_loopback(host: &str) -> bool {
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

/// A page that rebinds its own name to 127.0.0.1 still sends that name as the Host.
pub(crate) async fn local_only(request: Request, next: Next) -> Response {
    let host =
        header_text(request.headers(), "host").and_then(|host| host.parse::<Authority>().ok());
    // Any site can get the origin "null" through a sandboxed frame, so that one is not local.
    let local_origin = |origin: &HeaderValue| {
        Uri::try_from(origin.as_bytes()).is_ok_and(|origin| origin.host().is_some_and(is_loopback))
    };
    // Taskboard's clients know these codes.
    let forbidden = |code, message| forbidden(json!({ "code": code, "message": message }));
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

/// Another user of the machine needs the board's key, or a sign-in code to trade for a token.
pub(crate) async fn own_user_or_key(
    State(state): State<ServerState>,
    request: Request,
    next: Next,
) -> Response {
    if request.extensions().get() == Some(&Peer::OwnUser)
        || request.uri().path() == "/v1/sign-in"
        || state.admits(request.headers())
    {
        return next.run(request).await;
    }
    forbidden(json!({
        "code": "other-user",
        "message": "this board belongs to another user of this machine",
        "hint": "if it is yours, open the link that `dostuff open` prints, or send its key as a Bearer token",
    }))
}

/// Every face's clients read this shape.
fn forbidden(error: serde_json::Value) -> Response {
    let body = json!({ "error": error }).to_string();
    (StatusCode::FORBIDDEN, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}
