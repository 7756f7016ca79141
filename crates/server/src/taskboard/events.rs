//! Taskboard's named events, worked out from the log, so that any process's write raises them.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use dostuff_model::{Attachment, Change, Field, Guid, Log, Note, Project, Subject, Ticket};
use dostuff_store::{Query, Reader, Shelf, now};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::{Result, projects, shapes, version};
use crate::state::ServerState;

const HEARTBEAT: Duration = Duration::from_secs(20);
/// How many changes are read at a time.
const STRIDE: i64 = 500;

pub(super) async fn subscribe(State(state): State<ServerState>) -> Result {
    let mark = state.read(|board| Ok(board.mark()?)).await?;
    let notifications = Box::pin(state.feed.subscribe(&state.pool)?);
    let batches = stream::unfold(
        (state, notifications, mark, true),
        async |(state, mut notifications, mark, is_at_end)| {
            if is_at_end {
                notifications.next().await?;
            }
            let (events, reached, is_at_end) =
                state.read(move |board| since(board, mark)).await.ok()?;
            Some((stream::iter(events), (state, notifications, reached, is_at_end)))
        },
    );
    let events = stream::iter([Event::default().comment("connected")]).chain(batches.flatten());
    Ok(Sse::new(events.map(Ok::<_, Infallible>))
        .keep_alive(KeepAlive::new().interval(HEARTBEAT))
        .into_response())
}

/// Also gives the mark that it reached, and whether that is the end of the log.
fn since(board: &Reader, mark: i64) -> Result<(Vec<Event>, i64, bool)> {
    let (end, mut runs) = (board.mark()?, Vec::new());
    let reached = end.min(mark + STRIDE);
    board.replay([mark, reached], |run| {
        runs.push(run);
        Ok(())
    })?;
    let mut news = News { board, projects: board.projects()?, events: Vec::new() };
    for run in &runs {
        match run.subject {
            Subject::Project
                if run.changes().iter().any(|change| change.field == Field::Created) =>
            {
                news.project("project.created", &run.guid)?
            }
            Subject::Ticket if board.card(&run.guid)?.is_some() => news.ticket(run, &runs)?,
            _ => {}
        }
    }
    Ok((news.events, reached, reached == end))
}

struct News<'a> {
    board: &'a Reader<'a>,
    projects: Vec<Project>,
    events: Vec<Event>,
}

impl News<'_> {
    fn tell(&mut self, kind: &str, project: &Guid, mut data: Value) {
        (data["type"], data["at"]) = (kind.into(), json!(now()));
        data["projectId"] = shapes::key_of(&self.projects, project).into();
        self.events.push(Event::default().event(kind).data(data.to_string()));
    }

    fn project(&mut self, kind: &str, guid: &Guid) -> Result<()> {
        let shape = projects::shape(self.board, Project::find(&self.projects, guid.as_str())?)?;
        self.tell(kind, guid, json!({ "project": shape }));
        Ok(())
    }

    fn about(&mut self, kind: &str, ticket: &Ticket, mut data: Value) -> Result<()> {
        (data["taskId"], data["task"]) =
            (json!(ticket.guid), shapes::task(self.board, &ticket.guid)?);
        self.tell(kind, &ticket.project, data);
        Ok(())
    }

    /// `run` is what one command did to a ticket, and `runs` has what it did to others.
    fn ticket(&mut self, run: &Log, runs: &[Log]) -> Result<()> {
        let ticket = self.board.ticket(&run.guid)?;
        let command_id = run.changes().first().map(|change| change.command_id);
        let together = || {
            runs.iter().filter(|other| {
                other.changes().first().map(|change| change.command_id) == command_id
            })
        };
        let links =
            together().flat_map(Log::changes).any(|change| matches!(change.field, Field::Link(..)));
        if let Some(kind) = kind_of(run, links) {
            self.about(kind, &ticket, json!({}))?;
        }
        for change in run.changes() {
            match &change.field {
                Field::Link(_, target) if self.board.card(target)?.is_some() => {
                    // The link is stored on one ticket, and may have been asked of the other.
                    let is_asked_there = together().any(|other| other.guid == *target);
                    let (first, second) =
                        if is_asked_there { (target, &run.guid) } else { (&run.guid, target) };
                    let data = json!({ "relatedTask": shapes::task(self.board, second)? });
                    self.about("task.relation.updated", &self.board.ticket(first)?, data)?;
                }
                Field::Tag(tag) if self.is_new_label(&ticket, change, tag)? => {
                    self.project("project.labels.updated", &ticket.project)?
                }
                Field::Note(_) | Field::Attachment(_) => self.part(&ticket, change)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn is_new_label(&self, ticket: &Ticket, change: &Change, tag: &str) -> Result<bool> {
        let project = Some(ticket.project.to_string());
        let uses = Query {
            project,
            tags: vec![tag.into()],
            shelf: Shelf::Kept,
            limit: Some(2),
            ..Query::default()
        };
        Ok(!change.value.is_null()
            && !projects::LABELS.contains(&tag)
            && self.board.details(&uses)?.len() == 1)
    }

    fn part(&mut self, ticket: &Ticket, change: &Change) -> Result<()> {
        let is_gone = change.value.is_null();
        let log = is_gone.then(|| self.board.log(&ticket.guid)).transpose()?;
        let last = log.as_ref().map_or(Some(change), |log| {
            log.changes().iter().rfind(|old| change.replaces.contains(&old.id))
        });
        let Some(last) = last else { return Ok(()) };
        let (noun, shape) = match &change.field {
            Field::Note(id) => {
                let then = || {
                    Some(Note {
                        id: id.clone(),
                        at: last.at,
                        by: last.by().clone(),
                        ..last.read()?
                    })
                };
                let note = ticket
                    .note(id)
                    .ok()
                    .cloned()
                    .or_else(then)
                    .filter(|note| !note.is_bookkeeping());
                ("comment", note.map(|note| shapes::comment(ticket, &note)))
            }
            Field::Attachment(id) => {
                let file = last.read().map(|file| Attachment {
                    id: id.clone(),
                    added_at: last.at,
                    ..file
                });
                ("attachment", file.map(|file| shapes::attachment(ticket, &file)))
            }
            _ => return Ok(()),
        };
        let is_edit = noun == "comment" && !change.replaces.is_empty();
        let verb = if is_gone {
            "deleted"
        } else if is_edit {
            "updated"
        } else {
            "created"
        };
        shape.map_or(Ok(()), |shape| {
            self.about(&format!("{noun}.{verb}"), ticket, json!({ noun: shape }))
        })
    }
}

/// With `links`, the command also changed a relation, which has an event of its own.
fn kind_of(run: &Log, links: bool) -> Option<&'static str> {
    let sets = |field| {
        run.changes()
            .iter()
            .find(|change| change.field == field)
            .map(|change| !change.value.is_null())
    };
    let mut edits = run
        .changes()
        .iter()
        .map(|change| &change.field)
        .filter(|field| version::is_versioned(field));
    let is_move = |field: &Field| matches!(field, Field::Status | Field::Order | Field::Blocked);
    Some(match (sets(Field::Created), sets(Field::Trashed), sets(Field::Archived)) {
        (_, Some(true), _) => "task.deleted",
        (Some(true), ..) | (_, Some(false), _) => "task.created",
        (.., Some(true)) => "task.archived",
        (.., Some(false)) => "task.restored",
        _ if edits.clone().any(|field| !is_move(field) && !field.is_bookkeeping()) => {
            "task.updated"
        }
        _ if edits.clone().any(is_move) => "task.moved",
        _ => edits.next().filter(|_| !links).map(|_| "task.updated")?,
    })
}
