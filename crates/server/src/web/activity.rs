//! What has happened on the board, and what a command would do.

use axum::body::Body;
use axum::extract::{RawQuery, State};
use dostuff_model::{Actor, Command, Event, Refusal};
use dostuff_store::{Activity, AgentUse};
use serde::Serialize;
use ts_rs::TS;

use super::caller::Caller;
use super::reply::{Json, Reply, read_json};
use crate::app::App;

const PAGE: usize = 50;
const LARGEST_PAGE: usize = 500;

#[derive(Serialize, TS)]
pub(super) struct Preview {
    /// How many tickets it would change. Events are given for at most 500.
    count: usize,
    events: Vec<Event>,
    warnings: Vec<String>,
}

pub(super) async fn feed(State(app): State<App>, RawQuery(raw): RawQuery) -> Reply<Vec<Event>> {
    let (mut wanted, mut limit) = (Activity::default(), PAGE);
    for (name, value) in form_urlencoded::parse(raw.unwrap_or_default().as_bytes()) {
        match &*name {
            "agent" => wanted.by = Some(Actor::agent(Some(&value))),
            "before" => wanted.before = Some(value.parse()?),
            "limit" => {
                let bad = || {
                    Refusal::invalid(
                        format!("{value:?} is not a value for limit"),
                        format!("give a whole number up to {LARGEST_PAGE}"),
                    )
                };
                limit =
                    value.parse().ok().filter(|limit| *limit <= LARGEST_PAGE).ok_or_else(bad)?;
            }
            _ => {}
        }
    }
    app.look(move |board| board.activity(&wanted, limit)).await
}

pub(super) async fn agents(State(app): State<App>) -> Reply<Vec<AgentUse>> {
    app.look(|board| board.agents()).await
}

pub(super) async fn preview(
    State(app): State<App>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<Preview> {
    let command: Command = read_json(body).await?;
    let rehearse = move |writer: &mut dostuff_store::Writer| {
        let applied = writer.apply(&actor, &command)?;
        Ok(Preview {
            count: applied.tickets.len(),
            events: writer.effects(applied.command, LARGEST_PAGE)?,
            warnings: applied.warnings,
        })
    };
    Ok(Json(app.pool.write(move |board| board.dry_run(rehearse)).await??))
}
