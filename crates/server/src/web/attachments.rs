//! Files in and out. What a user attached never runs as a page of the board's origin.

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use dostuff_model::{Applied, Attachment, limits};
use dostuff_store::NewFile;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::caller::{Caller, Consent};
use super::reply::{Failure, Json, Parameters, Reply};
use crate::problem::RequestProblem;
use crate::request;
use crate::state::ServerState;

#[derive(serde::Deserialize)]
pub(super) struct Upload {
    name: Option<String>,
}

pub(super) async fn upload(
    State(state): State<ServerState>,
    Caller(actor): Caller,
    Path(ticket): Path<String>,
    Parameters(Upload { name }): Parameters<Upload>,
    Parameters(consent): Parameters<Consent>,
    body: Body,
) -> Reply<Applied> {
    let name =
        name.filter(|name| !name.trim().is_empty()).ok_or(RequestProblem::FileWithoutName)?;
    let bytes = request::read_body(body, &name, limits::ATTACHMENT_BYTES).await?;
    let files = [NewFile::new(&name, bytes.into())];
    let caller = consent.caller(actor);
    let applied = state.pool.write(move |board| {
        dostuff_app::write(board, &consent.agreement(), |board| {
            board.attach(&caller, &ticket, &files)
        })
    });
    Ok(Json(applied.await??))
}

pub(super) async fn download(
    State(state): State<ServerState>,
    Path((ticket, id)): Path<(String, String)>,
) -> Result<impl IntoResponse, Failure> {
    let Json((file, bytes)) = state.look(move |board| board.attachment(&ticket, &id)).await?;
    Ok(serve(&file, bytes, file.is_picture()))
}

/// `inline` is for a type that cannot hold a script.
pub(crate) fn serve(file: &Attachment, bytes: Vec<u8>, inline: bool) -> Response {
    let (kind, disposition) = if inline {
        (file.mime_type.as_str(), "inline")
    } else {
        ("application/octet-stream", "attachment")
    };
    let name = utf8_percent_encode(&file.name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, kind.into()),
        (header::CONTENT_DISPOSITION, format!("{disposition}; filename*=UTF-8''{name}")),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox".into()),
        (header::HeaderName::from_static("cross-origin-resource-policy"), "same-origin".into()),
        // A copy in the browser's cache would outlast a redaction.
        (header::CACHE_CONTROL, "no-store".into()),
    ];
    (headers, bytes).into_response()
}
