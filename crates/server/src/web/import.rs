//! Importing an export file.

use axum::body::Body;
use axum::extract::State;
use dostuff_formats::{Reading, Remark};
use dostuff_model::{GroupId, ImportMode, Renumbered, limits};
use serde::Serialize;
use ts_rs::TS;

use super::App;
use super::caller::Caller;
use super::reply::{Json, Reply};
use crate::guard;

#[derive(Serialize, TS)]
pub(super) struct Imported {
    /// Null when nothing changed.
    command: Option<GroupId>,
    added: usize,
    updated: usize,
    unchanged: usize,
    renumbered: Vec<Renumbered>,
    skipped: Vec<Remark>,
    repaired: Vec<Remark>,
    warnings: Vec<String>,
}

pub(super) async fn merge(
    State(app): State<App>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<Imported> {
    // The body is held in memory before any rule is asked, so it is capped like any upload.
    let bytes = guard::read_body(body, "the file", limits::ATTACHMENT_BYTES).await?;
    let import = move |board: &mut dostuff_store::Board| {
        let Reading { batch, skipped, repaired } = dostuff_formats::dostuff::read(&bytes)?;
        let report = board.import(&actor, batch, ImportMode::Merge, &mut |_| {})?;
        Ok(Imported {
            command: report.command,
            added: report.added,
            updated: report.updated,
            unchanged: report.unchanged,
            renumbered: report.renumbered,
            skipped,
            repaired,
            warnings: report.warnings,
        })
    };
    Ok(Json(app.pool.write(import).await??))
}
