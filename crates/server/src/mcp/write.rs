//! The tools that write. Each makes one command.

use dostuff_model::{
    Actor, Applied, Command, Detail, Expect, LinkTo, NewTask, Patch, Problem, Refusal, Relation,
    Target, TaskEdit,
};
use dostuff_store::{Board, Result, Writer};
use serde::Deserialize;
use serde_json::{Value, json};

use super::args::Args;
use super::shapes::{self, Window};

pub(super) fn links(args: &Args) -> Result<Option<Vec<LinkTo>>, Refusal> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Link {
        target_id: String,
        kind: Relation,
    }
    let links: Option<Vec<Link>> = args.get("links")?;
    Ok(links.map(|links| {
        links
            .into_iter()
            .map(|link| LinkTo { relation: link.kind, target: link.target_id })
            .collect()
    }))
}

fn expectation(args: &Args) -> Result<Option<Expect>, Refusal> {
    Ok(Some(Expect { updated_at: args.get("expectedUpdatedAt")?, ..Expect::default() }))
}

/// Patches the ticket that `id` names, and reads it back.
fn edit(board: &mut Writer, actor: &Actor, args: &Args, patch: Patch) -> Result<(Applied, Detail)> {
    let guid = board.resolve(args.text("id"))?.guid;
    let applied = board.apply(actor, &Command::edit(args.text("id"), patch))?;
    Ok((applied, board.detail(&guid)?))
}

fn with_dropped_links(mut payload: Value, applied: &Applied) -> Value {
    if !applied.dropped_links.is_empty() {
        payload["droppedLinks"] = json!(applied.dropped_links);
    }
    payload
}

pub(super) fn create_ticket(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    create_with(board, actor, args, Patch::default())
}

/// `unlisted` has the fields that the call gave though the tool does not list them.
pub(super) fn create_with(
    board: &mut Writer,
    actor: &Actor,
    args: &Args,
    unlisted: Patch,
) -> Result<Value> {
    let patch = Patch {
        title: args.get("title")?,
        description: args.get("description")?,
        kind: args.get("type")?,
        priority: args.get("priority")?,
        verify_criteria: args.get("verifyCriteria")?,
        tasks: args
            .get::<Vec<String>>("tasks")?
            .map(|tasks| tasks.into_iter().map(NewTask::from).collect()),
        tags: args.get("tags")?,
        links: links(args)?,
        project: args.get("project")?,
        ..unlisted
    };
    let applied = board.apply(actor, &Command::Create { patch })?;
    let payload = applied.tickets.first().map(|card| {
        let message = format!("Filed {} in {}.", card.id, card.status);
        json!({
            "id": card.id, "number": card.id.number, "handle": card.guid.handle(),
            "status": card.status, "message": message,
        })
    });
    Ok(with_dropped_links(json!(payload), &applied))
}

pub(super) fn update_status(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    let (from, status) = (board.resolve(args.text("id"))?.status, args.get("status")?);
    let stays = status == Some(from);
    let note = args.get("note")?.filter(|_| !stays);
    let (_, Detail { ticket, .. }) =
        edit(board, actor, args, Patch { status, note, ..Patch::default() })?;
    if stays {
        let advice = if args.text("note").is_empty() {
            ""
        } else {
            " Add the note with update_ticket_progress."
        };
        return Ok(
            format!("{} is already in {from}, so nothing was written.{advice}", ticket.id).into()
        );
    }
    Ok(json!({ "id": ticket.id, "status": ticket.status, "from": from }))
}

pub(super) fn update_progress(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    let ticks: Vec<TaskEdit> = args.get("taskUpdates")?.unwrap_or_default();
    let (note, blocked) = (args.get::<String>("recordEntry")?, args.get("blocked")?);
    let patch = Patch {
        edit_tasks: Some(ticks.clone()),
        commit: args.get("commit")?,
        blocked_reason: note.clone().filter(|_| blocked == Some(true)),
        blocked,
        note,
        ..Patch::default()
    };
    let (_, Detail { ticket, .. }) = edit(board, actor, args, patch)?;
    let named: Vec<_> = ticks.iter().map(|tick| ticket.task(&tick.id)).collect::<Result<_, _>>()?;
    let changed = ticket.tasks.iter().filter(|task| named.contains(task));
    Ok(json!({
        "id": ticket.id,
        "tasksChanged": changed.map(|task| json!({ "id": task.id, "done": task.done })).collect::<Value>(),
        "tasks": shapes::task_count(&ticket),
        "recordLength": ticket.notes.len(),
        "commitCount": ticket.commits.len(),
    }))
}

fn draft_state(detail: &Detail) -> Value {
    let ticket = &detail.ticket;
    json!({
        "id": ticket.id, "updatedAt": ticket.updated_at,
        "tags": ticket.tags, "links": shapes::links(detail), "tasks": shapes::tasks(ticket),
    })
}

pub(super) fn update_draft(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    let (tags, tasks) = (args.get("tags")?, args.get("tasks")?);
    let patch =
        Patch { tags, tasks, links: links(args)?, expect: expectation(args)?, ..Patch::default() };
    let (applied, detail) = edit(board, actor, args, patch)?;
    Ok(with_dropped_links(draft_state(&detail), &applied))
}

pub(super) fn update_description(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    let (description, note) = (args.get("description")?, args.get("note")?);
    let patch = Patch { description, note, expect: expectation(args)?, ..Patch::default() };
    let (_, Detail { ticket, .. }) = edit(board, actor, args, patch)?;
    Ok(json!({ "id": ticket.id, "updatedAt": ticket.updated_at }))
}

/// A stale write is answered with a line of prose, then what the agent needs to try again.
pub(super) fn stale(board: &mut Board, args: &Args, problem: Problem) -> Problem {
    let Ok(detail) = board.read(|reader| reader.detail(&reader.resolve(args.text("id"))?.guid))
    else {
        return problem;
    };
    let ticket = &detail.ticket;
    let state = match args.get::<String>("description") {
        Ok(Some(_)) => {
            json!({ "id": ticket.id, "updatedAt": ticket.updated_at, "description": ticket.description })
        }
        _ => draft_state(&detail),
    };
    Problem { hint: Some(format!("repeat your edit on its current state:\n{state}")), ..problem }
}

pub(super) fn request_close(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    request(board, actor, args, Target::Closed)
}

pub(super) fn request_complete(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    request(board, actor, args, Target::Complete)
}

fn request(board: &mut Writer, actor: &Actor, args: &Args, target: Target) -> Result<Value> {
    let id = board.resolve(args.text("id"))?.id;
    let applied = board.apply(
        actor,
        &Command::Request { ticket: args.text("id").into(), target, note: args.get("note")? },
    )?;
    let message = match applied.command {
        Some(_) => "A person will decide. Call wait_for_decision.",
        None => "This request was already waiting, and is unchanged.",
    };
    Ok(json!({ "id": id, "pendingClose": true, "target": target, "message": message }))
}

pub(super) fn claim_ticket(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    if args.get("release")? == Some(true) {
        let applied = board.apply(
            actor,
            &Command::Release { tickets: vec![args.text("id").into()], note: args.get("note")? },
        )?;
        let released = applied.command.is_some();
        return Ok(json!(
            applied
                .tickets
                .first()
                .map(|card| json!({ "id": card.id, "status": card.status, "released": released }))
        ));
    }
    let tags = args.get("tag")?.map(|tag| vec![tag]);
    let applied = board.apply(
        actor,
        &Command::Claim {
            ticket: args.get("id")?,
            tags,
            project: args.get("project")?,
            note: args.get("note")?,
        },
    )?;
    let Some((card, claim)) =
        applied.tickets.first().and_then(|card| Some((card, card.claim.as_ref()?)))
    else {
        return Ok(json!({}));
    };
    let ticket = shapes::full(
        board,
        &board.detail(&card.guid)?,
        &Window { criteria: true, ..Window::default() },
    )?;
    Ok(json!({ "id": card.id, "agent": claim.agent, "ticket": ticket }))
}

pub(super) fn propose_change(board: &mut Writer, actor: &Actor, args: &Args) -> Result<Value> {
    // Clients fill unused text arguments with "", which must not propose to erase a field.
    let filled = |name| Some(args.text(name).to_owned()).filter(|text| !text.is_empty());
    let patch = Patch {
        title: filled("title"),
        kind: args.get("type")?,
        priority: args.get("priority")?,
        verify_criteria: filled("verifyCriteria"),
        description: filled("description"),
        status: args.get("status")?,
        assignee: args.get("assignee")?,
        start_date: args.get("startDate")?,
        due_date: args.get("dueDate")?,
        tags: args.get("tags")?,
        links: links(args)?,
        add_tasks: args
            .get::<Vec<String>>("tasks")?
            .map(|tasks| tasks.into_iter().map(NewTask::from).collect()),
        remove_tasks: args.get("removeTasks")?,
        ..Patch::default()
    };
    let applied = board.apply(
        actor,
        &Command::Propose {
            ticket: args.text("id").into(),
            patch,
            reason: args.text("reason").into(),
        },
    )?;
    let id = applied.tickets.first().map(|card| &card.id);
    Ok(
        json!({ "id": id, "proposal": applied.proposal, "message": "A person will decide. Go on, or call wait_for_decision." }),
    )
}
