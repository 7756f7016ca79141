//! Erasing a text or an attachment. The text comes in a body, so that it is in no address.

use axum::body::Body;
use axum::extract::State;
use dostuff_app::PlanId;
use dostuff_app::redact::{self, Redacted, ToErase};
use dostuff_store::Board;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::caller::Caller;
use super::reply::{Json, Reply, read_json};
use crate::state::ServerState;

#[derive(Serialize, TS)]
pub(super) struct RedactionPreview {
    #[serde(flatten)]
    redacted: Redacted,
    plan: PlanId,
}

#[derive(Deserialize, TS)]
pub(super) struct RedactionOrder {
    erase: ToErase,
    /// From the preview that the person has seen.
    plan: PlanId,
}

pub(super) async fn preview(
    State(state): State<ServerState>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<RedactionPreview> {
    let what: ToErase = read_json(body).await?;
    let plan = state.pool.write(move |board| Ok(redact::plan(board, &actor, &what))).await???;
    Ok(Json(RedactionPreview { redacted: plan.outcome, plan: plan.id }))
}

pub(super) async fn run(
    State(state): State<ServerState>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<Redacted> {
    let RedactionOrder { erase, plan } = read_json(body).await?;
    let workspace = state.pool.workspace.clone();
    // This waits for any sync that is under way, which must not hold up the pool's other writes.
    let redaction = tokio::task::spawn_blocking(move || {
        workspace.check_current()?;
        redact::run(&mut Board::open(workspace)?, &actor, &erase, plan)
    });
    Ok(Json(redaction.await??))
}
