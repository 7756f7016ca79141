//! Reading tickets, and sending commands.

use std::str::FromStr;

use axum::body::Body;
use axum::extract::{Path, RawQuery, State};
use dostuff_model::{Applied, Command, Detail, Event, Refusal, limits};
use dostuff_store::{Counts, Graph, Page, Query, Reader, Result, Shelf, TagUse, Week, now};

use super::caller::Caller;
use super::reply::{Json, Reply, read_json};
use crate::app::App;

const PAGE: usize = 100;
const LARGEST_PAGE: usize = 500;

impl App {
    pub(super) async fn look<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Reader) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        Ok(Json(self.pool.read(|board| board.read(look)).await?))
    }
}

pub(super) fn parse_query(raw: Option<String>) -> Result<Query, Refusal> {
    fn each<T: FromStr<Err = Refusal>>(list: &str) -> Result<Vec<T>, Refusal> {
        list.split(',').map(str::parse).collect()
    }
    let mut query = Query { limit: Some(PAGE), facets: true, ..Query::default() };
    for (name, value) in form_urlencoded::parse(raw.unwrap_or_default().as_bytes())
        .filter(|(_, value)| !value.is_empty())
    {
        let bad =
            |hint: &str| Refusal::invalid(format!("{value:?} is not a value for {name}"), hint);
        let on = || value.parse::<bool>().map_err(|_| bad("give true or false"));
        match &*name {
            "project" => query.project = Some(value.into()),
            "status" => query.statuses.extend(each::<dostuff_model::Status>(&value)?),
            "type" => query.kinds.extend(each::<dostuff_model::TicketType>(&value)?),
            "priority" => query.priorities.extend(each::<dostuff_model::Priority>(&value)?),
            "tag" => query.tags.push(value.into()),
            "q" => query.text = value.into(),
            "ready" => query.ready = on()?,
            "blocked" => query.blocked = on()?.then_some(true),
            "dated" => query.dated = on()?,
            "stale" => query.stale = on()?,
            "dueBefore" => query.due_before = Some(limits::date(&value)?),
            "awaiting" => query.awaiting = on()?,
            "trashed" if on()? => query.shelf = Shelf::Trash,
            "archived" if on()? => query.shelf = Shelf::Archive,
            "sort" => {
                query.sort = serde_json::from_value((&*value).into())
                    .map_err(|error| bad(&error.to_string()))?
            }
            "offset" => {
                query.offset =
                    value.parse::<u32>().map_err(|_| bad("give a whole number"))? as usize
            }
            "limit" => {
                let limit = value.parse().ok().filter(|limit| *limit <= LARGEST_PAGE);
                query.limit =
                    Some(limit.ok_or_else(|| {
                        bad(&format!("give a whole number up to {LARGEST_PAGE}"))
                    })?);
            }
            _ => {}
        }
    }
    Ok(query)
}

pub(super) async fn list(State(app): State<App>, RawQuery(raw): RawQuery) -> Reply<Page> {
    let query = parse_query(raw)?;
    app.look(move |board| board.list(&query)).await
}

pub(super) async fn counts(State(app): State<App>, RawQuery(raw): RawQuery) -> Reply<Counts> {
    let query = parse_query(raw)?;
    app.look(move |board| board.counts(&query)).await
}

pub(super) async fn graph(State(app): State<App>, RawQuery(raw): RawQuery) -> Reply<Graph> {
    let query = parse_query(raw)?;
    app.look(move |board| board.graph(&query)).await
}

pub(super) async fn throughput(
    State(app): State<App>,
    RawQuery(raw): RawQuery,
) -> Reply<Vec<Week>> {
    let project = parse_query(raw)?.project;
    app.look(move |board| board.throughput(project.as_deref(), now())).await
}

pub(super) async fn tags(State(app): State<App>) -> Reply<Vec<TagUse>> {
    app.look(|board| board.tags()).await
}

pub(super) async fn detail(State(app): State<App>, Path(ticket): Path<String>) -> Reply<Detail> {
    app.look(move |board| board.detail(&board.resolve(&ticket)?.guid)).await
}

pub(super) async fn history(
    State(app): State<App>,
    Path(ticket): Path<String>,
) -> Reply<Vec<Event>> {
    app.look(move |board| board.history(&board.resolve(&ticket)?.guid)).await
}

pub(super) async fn command(
    State(app): State<App>,
    Caller(actor): Caller,
    body: Body,
) -> Reply<Applied> {
    let command: Command = read_json(body).await?;
    Ok(Json(app.pool.write(move |board| board.apply(&actor, &command)).await??))
}
