//! Who a request is from.

use std::convert::Infallible;

use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use dostuff_model::Actor;

use super::reply::Failure;
use crate::app::App;
use crate::request::header_text;

/// The person when the request shows the board's key or a token made from it; else an agent.
pub(super) struct Caller(pub Actor);

impl FromRequestParts<App> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(Self(if app.admits(&parts.headers) {
            app.person.clone()
        } else {
            Actor::agent(header_text(&parts.headers, "x-dostuff-agent"))
        }))
    }
}

/// Only the board's own page may call from a browser, not one on another local port.
pub(super) async fn same_origin(request: Request, next: Next) -> Result<Response, Failure> {
    let (origin, host) =
        (header_text(request.headers(), "origin"), header_text(request.headers(), "host"));
    if origin.is_some_and(|origin| origin.split_once("://").map(|(_, authority)| authority) != host)
    {
        return Err(Failure::new(
            "cross-origin",
            "only the board's own page may call this",
            "open it with `dostuff open`",
        ));
    }
    Ok(next.run(request).await)
}
