use std::io::Write;

use axum::extract::{Path, RawQuery, State};
use dostuff_formats::taskboard::{STATUSES, Who};
use dostuff_model::{
    Actor, Command, Detail, Field, Guid, Patch, Place, Policy, Priority, Status, Ticket,
};
use dostuff_store::{Query, Reader, Shelf, Sort, Writer};
use serde_json::json;

use super::caller::Caller;
use super::input::{Fields, Thread, one_of, required};
use super::shapes::{self, Task};
use super::{Failure, Result, json_reply, patch, projects, reply};
use crate::app::App;
use crate::spool::{self, Spool};

/// The query, and the key of its project.
fn parse_query(raw: &str) -> Result<(Query, Option<String>)> {
    let (mut query, mut project) = (Query { sort: Sort::Columns, ..Query::default() }, None);
    let mut seen = Vec::new();
    for (name, value) in form_urlencoded::parse(raw.as_bytes()) {
        let bad = |why: &str| Failure::new(400, "INVALID_QUERY_PARAMETER", format!("{name} {why}"));
        let number = || {
            value
                .parse::<u32>()
                .map(|number| number as usize)
                .map_err(|_| bad("must be a whole number"))
        };
        match &*name {
            _ if seen.contains(&name) => return Err(bad("is given twice")),
            "projectId" => project = Some(value.trim().to_owned()),
            "status" => {
                let lane = one_of(&name, &value, &STATUSES)
                    .map_err(|_| bad("is none of Taskboard's statuses"))?;
                let unfinished =
                    || Status::ALL.iter().copied().filter(|status| !status.is_finished()).collect();
                query.statuses = lane.map_or_else(unfinished, |lane| vec![lane]);
                query.blocked =
                    lane.is_none_or(|lane| !lane.is_finished()).then_some(lane.is_none());
            }
            "archived" => {
                let shelves =
                    [("false", Shelf::Board), ("true", Shelf::Archive), ("all", Shelf::Kept)];
                query.shelf = one_of(&name, &value, &shelves)
                    .map_err(|_| bad("must be true, false or all"))?;
            }
            "limit" => query.limit = Some(number()?),
            "offset" => query.offset = number()?,
            _ => query.text = value.into(),
        }
        seen.push(name);
    }
    Ok((query, project))
}

fn write_tasks(board: &Reader, query: &Query, out: &mut Spool) -> Result<()> {
    let projects = board.projects()?;
    for (place, detail) in board.details(query)?.enumerate() {
        out.write_all(if place == 0 { b"" } else { b"," })?;
        let detail = board.with_inbound(detail?)?;
        serde_json::to_writer(&mut *out, &Task::of(board, &projects, &detail)?)
            .map_err(std::io::Error::from)?;
    }
    Ok(())
}

pub(super) async fn list(State(app): State<App>, RawQuery(raw): RawQuery) -> Result {
    let (mut query, key) = parse_query(&raw.unwrap_or_default())?;
    app.read(move |board| {
        if let Some(key) = key {
            let Some(project) = projects::with_key(board, &key)? else {
                return Ok(reply(200, json!({ "tasks": [] })));
            };
            query.project = Some(project.guid.to_string());
        }
        let mut out = spool::open();
        out.write_all(br#"{"tasks":["#)?;
        write_tasks(board, &query, &mut out)?;
        match query.limit {
            Some(_) => write!(out, r#"],"total":{}}}"#, board.count(&query)?)?,
            None => out.write_all(b"]}")?,
        }
        Ok(json_reply(200, spool::body(out)?))
    })
    .await
}

pub(super) async fn read(State(app): State<App>, Path(id): Path<String>) -> Result {
    app.read(move |board| {
        let (projects, detail) = (board.projects()?, shapes::find(board, &id)?);
        Ok(reply(200, json!({ "task": Task::of(board, &projects, &detail)? })))
    })
    .await
}

/// The issue, if it is still at the version that the caller saw.
pub(super) fn at_version(board: &Reader, id: &str, body: &Fields) -> Result<Detail> {
    let (version, detail) = (body.version()?, shapes::find(board, id)?);
    Failure::unless_version(version, detail.ticket.version).map(|()| detail)
}

/// Raises the version even if nothing else changes, so that only one write can use each.
pub(super) fn edit(
    board: &mut Writer,
    actor: &Actor,
    ticket: &Ticket,
    mut patch: Patch,
    thread: &Thread,
) -> dostuff_store::Result<()> {
    patch.foreign.extra.push((Field::VERSION.into(), (ticket.version + 1).into()));
    if patch.project.is_none() {
        patch.foreign.extra.extend(thread.extra.iter().cloned());
    }
    (patch.foreign.claims, patch.foreign.keeps_id) = (true, true);
    board.apply(actor, &Command::edit(ticket.guid.as_str(), patch)).map(drop)
}

fn saved(
    board: &mut Writer,
    caller: &Caller,
    ticket: &Ticket,
    patch: Patch,
    body: &Fields,
) -> Result {
    let thread = body.thread()?;
    edit(board, &caller.within(&thread), ticket, patch, &thread)?;
    checked(board, 200, &ticket.guid, body)
}

fn checked(board: &Reader, status: u16, guid: &Guid, body: &Fields) -> Result {
    let detail @ Detail { ticket, .. } = &board.detail(guid)?;
    let is_asked = ["recurrence", "dueDate"].iter().any(|name| body.get(name).is_some());
    if is_asked && ticket.extra.contains_key(patch::RECURRENCE) && ticket.due_date.is_none() {
        return Err(Failure::field("dueDate", "set on an issue that recurs"));
    }
    Ok(reply(status, json!({ "task": Task::of(board, &board.projects()?, detail)? })))
}

fn changes_lane(patch: &Patch, ticket: &Ticket) -> bool {
    patch.status.is_some_and(|lane| lane != ticket.status)
}

pub(super) async fn create(State(app): State<App>, caller: Caller, body: Fields) -> Result {
    body.only_threaded(&[&patch::FIELDS[..], &["sortOrder"]].concat())?;
    let (mut patch, thread) = (patch::of(&body, &caller)?, body.thread()?);
    let (actor, key) =
        (caller.within(&thread), body.text("projectId", 64)?.unwrap_or(projects::LOCAL.into()));
    required("title", patch.title.as_ref())?;
    patch::set_status(&mut patch, &body, Status::Thinking)?;
    patch.priority.get_or_insert(Priority::None);
    let creator = Who::of(&actor);
    patch.assignee.get_or_insert(Who::name_for(creator.id, creator.name));
    patch.foreign.extra.extend(thread.extra);
    patch.foreign.rank = body.number("sortOrder")?;
    patch.place = patch.foreign.rank.is_none().then_some(Place::Top);
    app.write(move |board| {
        let project = Some(projects::ensure(board, &actor, &key)?.guid.to_string());
        let applied =
            board.apply(&actor, &Command::Create { patch: Patch { project, ..patch.clone() } })?;
        checked(board, 201, &required("task", applied.tickets.first())?.guid, &body)
    })
    .await
}

pub(super) async fn update(
    State(app): State<App>,
    Path(id): Path<String>,
    caller: Caller,
    body: Fields,
) -> Result {
    body.only_threaded(&[&patch::FIELDS[..], &["version"]].concat())?;
    let (fields, key) = (patch::of(&body, &caller)?, body.text("projectId", 64)?);
    if patch::FIELDS.iter().all(|name| body.get(name).is_none()) {
        return Err(Failure::new(400, "INVALID_BODY", "give at least one field to change"));
    }
    app.write(move |board| {
        let (Detail { ticket, links, .. }, mut patch) =
            (at_version(board, &id, &body)?, fields.clone());
        patch::set_status(&mut patch, &body, ticket.status)?;
        patch.place = changes_lane(&patch, &ticket).then_some(Place::Top);
        if let Some(key) = &key {
            let project = projects::ensure(board, &caller.actor, key)?.guid;
            if project != ticket.project && !links.is_empty() {
                return Err(Failure::new(
                    409,
                    "CROSS_PROJECT_RELATION",
                    "remove its relations before it changes project",
                ));
            }
            patch.project = Some(project.to_string());
        }
        saved(board, &caller, &ticket, patch, &body)
    })
    .await
}

pub(super) async fn r#move(
    State(app): State<App>,
    Path(id): Path<String>,
    caller: Caller,
    body: Fields,
) -> Result {
    body.only_threaded(&["version", "status", "sortOrder"])?;
    required("status", body.choice("status", &STATUSES)?)?;
    let rank = body.number("sortOrder")?;
    app.write(move |board| {
        let (ticket, mut patch) = (at_version(board, &id, &body)?.ticket, Patch::default());
        if ticket.archived {
            return Err(Failure::new(
                409,
                "TASK_ARCHIVED",
                format!("{} is archived; restore it first", ticket.id),
            ));
        }
        patch::set_status(&mut patch, &body, ticket.status)?;
        // Elsewhere the order is the person's, and this move is only a claim or a flag.
        let is_open = board
            .projects()?
            .iter()
            .any(|it| it.guid == ticket.project && it.policy == Policy::Open);
        let place = if changes_lane(&patch, &ticket) {
            Some(Place::Top)
        } else {
            is_open.then_some(Place::Bottom)
        };
        (patch.foreign.rank, patch.place) = (rank, place.filter(|_| rank.is_none()));
        saved(board, &caller, &ticket, patch, &body)
    })
    .await
}

pub(super) async fn shelve<const ARCHIVE: bool>(
    State(app): State<App>,
    Path(id): Path<String>,
    caller: Caller,
    body: Fields,
) -> Result {
    body.only_threaded(&["version"])?;
    app.write(move |board| {
        let ticket = at_version(board, &id, &body)?.ticket;
        if !ARCHIVE && !ticket.archived {
            return Err(Failure::new(
                409,
                "TASK_NOT_ARCHIVED",
                format!("{} is not archived", ticket.id),
            ));
        }
        saved(board, &caller, &ticket, Patch { archived: Some(ARCHIVE), ..Patch::default() }, &body)
    })
    .await
}
