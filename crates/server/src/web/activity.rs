//! What has happened on the board, and what a command would do.

use axum::body::Body;
use axum::extract::{RawQuery, State};
use dostuff_app::PlanId;
use dostuff_model::{Actor, Command, CommandId, Event};
use dostuff_store::{Activity, AgentUse};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::caller::{Caller, Consent};
use super::reply::{Json, PageSize, Parameters, Reply, read_json};
use crate::request::parse_query;
use crate::state::ServerState;

const PAGE: usize = 50;

#[derive(Deserialize)]
struct FeedParameters {
    /// An empty name stands for the agents that gave none.
    agent: Option<String>,
    before: Option<CommandId>,
    command: Option<CommandId>,
    limit: Option<PageSize>,
}

#[derive(Serialize, TS)]
pub(super) struct Preview {
    /// How many tickets it would change. Events are given for at most 500.
    count: usize,
    events: Vec<Event>,
    warnings: Vec<String>,
    /// Given with the command, it makes sure that the command does what this shows.
    plan: PlanId,
}

pub(super) async fn feed(
    State(state): State<ServerState>,
    RawQuery(raw): RawQuery,
) -> Reply<Vec<Event>> {
    let FeedParameters { agent, before, command, limit } = parse_query(&raw.unwrap_or_default())?;
    let by = agent.map(|name| Actor::agent(Some(&name)));
    let wanted = Activity { by, before, command };
    let limit = limit.map_or(PAGE, usize::from);
    state.look(move |board| board.activity(&wanted, limit)).await
}

pub(super) async fn agents(State(state): State<ServerState>) -> Reply<Vec<AgentUse>> {
    state.look(|board| board.agents()).await
}

pub(super) async fn preview(
    State(state): State<ServerState>,
    Caller(actor): Caller,
    Parameters(consent): Parameters<Consent>,
    body: Body,
) -> Reply<Preview> {
    let command: Command = read_json(body).await?;
    let plan = state.pool.write(move |board| {
        dostuff_app::plan(board, |board| {
            let applied = board.apply(&consent.caller(actor), &command)?;
            Ok((board.effects(applied.command, PageSize::LARGEST)?, applied))
        })
    });
    let plan = plan.await??;
    let (events, applied) = plan.outcome;
    Ok(Json(Preview {
        count: applied.tickets.len(),
        events,
        warnings: applied.warnings,
        plan: plan.id,
    }))
}
