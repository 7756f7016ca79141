//! MCP over HTTP, without sessions: each POST stands alone and gets plain JSON back.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use dostuff_app::wait::{Awaited, LOOK_EVERY};
use dostuff_model::limits;
use dostuff_store::Result;
use futures_util::stream;
use serde_json::Value;

use super::{
    Caller, INVALID_REQUEST, RpcError, SERVER_ERROR, VERSIONS, awaited_by_message, failure, parse,
    pin_arguments, respond, writes,
};
use crate::pool::{Pool, QueueFull};
use crate::request::{header_text, read_body};
use crate::spool;

const KEY_CHARS: usize = 200;

pub(crate) fn routes(pool: Arc<Pool>) -> Router {
    // Some clients open a stream for messages from the server. There are none, but it stays open.
    let idle = || async {
        Sse::new(stream::pending::<Result<Event, Infallible>>()).keep_alive(KeepAlive::default())
    };
    let methods = post(exchange).get(idle).delete(|| async { StatusCode::OK });
    Router::new()
        .route("/mcp", methods.clone())
        .route("/mcp/", methods.clone())
        .route("/mcp/{*rest}", methods)
        .with_state(pool)
}

fn json(status: StatusCode, reply: &Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], reply.to_string()).into_response()
}

/// For a resource, which may hold the whole board or an attachment.
fn spooled(reply: &Value) -> std::io::Result<Response> {
    let mut out = spool::open();
    serde_json::to_writer(&mut out, reply)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], spool::body(out)?).into_response())
}

fn refuse(status: StatusCode, message: String) -> Response {
    json(status, &failure(&Value::Null, RpcError(SERVER_ERROR, message)))
}

/// A page can POST other types without asking first. Curl's default is let through, as it has no origin.
fn is_json(headers: &HeaderMap) -> bool {
    let kind = header_text(headers, "content-type")
        .and_then(|kind| kind.split(';').next())
        .map(|kind| kind.trim().to_lowercase());
    match kind.as_deref() {
        Some("application/json") => true,
        None | Some("application/x-www-form-urlencoded") => !headers.contains_key(header::ORIGIN),
        Some(_) => false,
    }
}

async fn exchange(State(pool): State<Arc<Pool>>, headers: HeaderMap, body: Body) -> Response {
    let bytes = match read_body(body, "the request", limits::REQUEST_BYTES as u64).await {
        Ok(bytes) => bytes,
        Err(refusal) if refusal.code == "too-large" => {
            return (StatusCode::PAYLOAD_TOO_LARGE, refusal.to_string()).into_response();
        }
        Err(refusal) => return (StatusCode::REQUEST_TIMEOUT, refusal.to_string()).into_response(),
    };
    let mut body = match parse(&bytes) {
        Ok(body) => body,
        Err(reply) => return json(StatusCode::BAD_REQUEST, &reply),
    };
    if !is_json(&headers) {
        return refuse(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "the Content-Type must be application/json".into(),
        );
    }
    if let Some(version) =
        header_text(&headers, "mcp-protocol-version").filter(|version| !VERSIONS.contains(version))
        && body["method"] != "initialize"
    {
        let message = format!(
            "protocol version {version:?} is not supported; use one of {}",
            VERSIONS.join(", ")
        );
        return refuse(StatusCode::BAD_REQUEST, message);
    }

    let key = header_text(&headers, "idempotency-key").map(str::trim).filter(|key| !key.is_empty());
    let caller = Caller {
        agent: header_text(&headers, "x-dostuff-agent").map(String::from),
        idempotency_key: key.map(|key| key.chars().take(KEY_CHARS).collect()),
        ..Caller::default()
    };
    if let Some((awaited, deadline)) = awaited_by_message(&body)
        && let Ok(Some(awaited)) = pool.read(move |board| Ok(awaited.pinned(board))).await
    {
        pin_arguments(&mut body["params"]["arguments"], &awaited);
        wait_until(&pool, awaited, deadline).await;
    }
    let outcome = if writes(&body) {
        pool.write(move |board| Ok(respond(&mut Ok(board), &caller, &body))).await
    } else {
        Ok(pool.read(move |board| Ok(respond(&mut Ok(board), &caller, &body))).await)
    };
    match outcome {
        Ok(Ok(Some(reply))) if reply["error"]["code"] == INVALID_REQUEST => {
            json(StatusCode::BAD_REQUEST, &reply)
        }
        Ok(Ok(Some(reply))) if reply["result"]["contents"].is_array() => spooled(&reply)
            .unwrap_or_else(|error| refuse(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())),
        Ok(Ok(Some(reply))) => json(StatusCode::OK, &reply),
        Ok(Ok(None)) => StatusCode::ACCEPTED.into_response(),
        Ok(Err(error)) => refuse(
            StatusCode::INTERNAL_SERVER_ERROR,
            error.problem(crate::hints::for_mcp).to_string(),
        ),
        Err(QueueFull) => {
            let reply = refuse(
                StatusCode::SERVICE_UNAVAILABLE,
                "too many writes are waiting; try again in a second".into(),
            );
            ([(header::RETRY_AFTER, "1")], reply).into_response()
        }
    }
}

/// Holds no thread between looks, and ends when the client hangs up.
async fn wait_until(pool: &Pool, awaited: Awaited, deadline: Instant) {
    let mut seen = None;
    while Instant::now() < deadline {
        let awaited = awaited.clone();
        let look = pool.read(move |board| {
            let mark = Some(board.read(|reader| reader.mark())?);
            Ok((mark, mark == seen || awaited.is_pending(board)))
        });
        let Ok((mark, true)) = look.await else { return };
        seen = mark;
        tokio::time::sleep(2 * LOOK_EVERY).await;
    }
}
