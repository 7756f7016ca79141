//! JSON in, JSON out, and a failure's shape.

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use dostuff_model::{Face, Problem, Refusal, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

use crate::pool::QueueFull;
use crate::request;

pub(super) type Reply<T> = Result<Json<T>, Failure>;

pub(super) struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let headers =
            [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
        serde_json::to_vec(&self.0)
            .map(|body| (headers, body))
            .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
            .into_response()
    }
}

pub(super) async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, Refusal> {
    let bytes = request::read_body(body, "the request", limits::REQUEST_BYTES as u64).await?;
    serde_json::from_slice(&bytes).map_err(|error| {
        Refusal::invalid(
            format!("the request cannot be read: {error}"),
            "send JSON in the shape that docs/web-api.md gives",
        )
    })
}

#[derive(Serialize, TS)]
pub(super) struct Failure {
    pub error: Problem,
}

impl Failure {
    pub fn new(code: &'static str, message: &str, hint: &str) -> Self {
        Self { error: Problem { code, message: message.into(), hint: Some(hint.into()) } }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { error: refusal.problem(Face::Web) }
    }
}

impl From<dostuff_store::Error> for Failure {
    fn from(error: dostuff_store::Error) -> Self {
        Self { error: error.problem(Face::Web) }
    }
}

impl From<QueueFull> for Failure {
    fn from(_: QueueFull) -> Self {
        Self::new("busy", "too many writes are waiting", "try again in a second")
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.error.code {
            "invalid" | "ambiguous" | "ambiguous-dates" => StatusCode::BAD_REQUEST,
            "bad-code" => StatusCode::UNAUTHORIZED,
            "needs-person" | "cross-origin" | "dubious-ownership" => StatusCode::FORBIDDEN,
            "not-found" => StatusCode::NOT_FOUND,
            "stale" | "held" | "nothing-ready" | "lane-full" | "trashed" | "replaced" | "moved" => {
                StatusCode::CONFLICT
            }
            "too-large" => StatusCode::PAYLOAD_TOO_LARGE,
            "busy" => StatusCode::SERVICE_UNAVAILABLE,
            "disk-full" => StatusCode::INSUFFICIENT_STORAGE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(self)).into_response()
    }
}

pub(super) async fn no_route() -> Failure {
    Failure::new("not-found", "there is no such route", "docs/web-api.md lists them")
}
