//! Files in and out. What a user attached never runs as a page of the board's origin.

use axum::body::Body;
use axum::extract::{Path, RawQuery, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use dostuff_model::{Applied, Attachment, Refusal, limits};
use dostuff_store::NewFile;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::caller::Caller;
use super::reply::{Failure, Json, Reply};
use crate::app::App;
use crate::request;

pub(super) async fn upload(
    State(app): State<App>,
    Caller(actor): Caller,
    Path(ticket): Path<String>,
    RawQuery(raw): RawQuery,
    body: Body,
) -> Reply<Applied> {
    let raw = raw.unwrap_or_default();
    let name = form_urlencoded::parse(raw.as_bytes())
        .find(|(key, name)| key == "name" && !name.trim().is_empty());
    let (_, name) =
        name.ok_or_else(|| Refusal::invalid("the file has no name", "add ?name= to the address"))?;
    let bytes = request::read_body(body, &name, limits::ATTACHMENT_BYTES).await?;
    let files = [NewFile::new(&name, bytes.into())];
    Ok(Json(
        app.pool
            .write(move |board| board.write(|writer| writer.attach(&actor, &ticket, &files)))
            .await??,
    ))
}

pub(super) async fn download(
    State(app): State<App>,
    Path((ticket, id)): Path<(String, String)>,
) -> Result<impl IntoResponse, Failure> {
    let Json((file, bytes)) = app.look(move |board| board.attachment(&ticket, &id)).await?;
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
        (header::CACHE_CONTROL, "private, max-age=3600".into()),
    ];
    (headers, bytes).into_response()
}
