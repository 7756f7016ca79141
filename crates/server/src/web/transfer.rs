//! Import and export.

use std::str::FromStr;

use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::header;
use axum::response::IntoResponse;
use dostuff_formats::Options;
use dostuff_model::{Refusal, limits};
use dostuff_store::{Board, Reader, now};
use dostuff_transfer::{Format, Import, Imported};

use super::caller::Caller;
use super::reply::{Failure, Json, Reply};
use crate::app::App;
use crate::{request, spool};

fn parameter<T: FromStr<Err = Refusal>>(
    query: &Option<String>,
    name: &str,
) -> Result<Option<T>, Refusal> {
    let query = query.as_deref().unwrap_or_default();
    let found = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name);
    found.map(|(_, value)| value.parse()).transpose()
}

pub(super) async fn import(
    State(app): State<App>,
    Caller(actor): Caller,
    RawQuery(query): RawQuery,
    body: Body,
) -> Reply<Imported> {
    let options = Options { now: now(), dates: parameter(&query, "dates")? };
    let mode = parameter(&query, "mode")?.unwrap_or_default();
    // The body is held in memory before any rule is asked, so only a person may send a large one.
    let limit = if actor.is_person() { limits::IMPORT_BYTES } else { limits::ATTACHMENT_BYTES };
    let bytes = request::read_body(body, "the file", limit).await?;
    let import = move |board: &mut Board| {
        let source = dostuff_formats::read_bytes(bytes.into(), options)?;
        let is_clear = source.ambiguous_dates() == 0;
        is_clear.then(|| Import { mode, ..Import::by(&actor) }.run(board, source)).transpose()
    };
    app.pool.write(import).await??.map(Json).ok_or_else(|| {
        Failure::new(
            "ambiguous-dates",
            "the file has dates like 3/4/2026, where the day or the month could come first",
            "add dates=day-first or dates=month-first",
        )
    })
}

pub(super) async fn export(
    State(app): State<App>,
    RawQuery(query): RawQuery,
) -> Result<impl IntoResponse, Failure> {
    let format: Format = parameter(&query, "format")?.unwrap_or_default();
    let write = move |board: &Reader| {
        let mut out = spool::open();
        dostuff_transfer::export(board, format, &mut out)??.check_whole()?;
        Ok(spool::body(out)?)
    };
    let name = format!(
        "attachment; filename=\"dostuff-issues-{:.10}.{}\"",
        now().to_string(),
        format.extension()
    );
    let headers =
        [(header::CONTENT_TYPE, format.media_type().into()), (header::CONTENT_DISPOSITION, name)];
    Ok((headers, app.look(write).await?.0))
}
