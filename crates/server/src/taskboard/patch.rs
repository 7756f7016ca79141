//! An issue's fields as a patch.

use dostuff_formats::taskboard::{PRIORITIES, STATUSES, Who};
use dostuff_model::{Patch, Status, limits};
use serde_json::{Value, json};

use super::caller::Caller;
use super::input::{Fields, TEXT_CHARS, required};
use super::{Failure, Result};

const MOST_LABELS: usize = 20;
pub(super) const FIELDS: [&str; 12] = [
    "title",
    "projectId",
    "description",
    "status",
    "priority",
    "labels",
    "assigneeTarget",
    "workflowId",
    "developmentContext",
    "startDate",
    "dueDate",
    "recurrence",
];
pub(super) const RECURRENCE: &str = "recurrence_interval";

fn labels(list: &Value) -> Result<Vec<String>> {
    let label = |label: &Value| {
        let label = label.as_str()?.trim();
        (1..=limits::TAG_CHARS).contains(&label.chars().count()).then(|| label.to_owned())
    };
    let labels: Option<Vec<_>> = list
        .as_array()
        .filter(|list| list.len() <= MOST_LABELS)
        .and_then(|list| list.iter().map(label).collect());
    let is_distinct = |all: &Vec<String>| {
        all.iter().enumerate().all(|(place, label)| !all[..place].contains(label))
    };
    let wanted =
        format!("at most {MOST_LABELS} different texts of 1 to {} characters", limits::TAG_CHARS);
    labels.filter(is_distinct).ok_or_else(|| Failure::field("labels", &wanted))
}

fn date(body: &Fields, name: &str) -> Result<Option<String>> {
    match body.nullable(name, 10) {
        Ok(Some(text)) if text.is_empty() || limits::date(&text).is_ok_and(|date| date == text) => {
            Ok(Some(text))
        }
        Ok(None) => Ok(None),
        _ => Err(Failure::field(name, "null, or a date such as 2026-03-02")),
    }
}

/// Blocked keeps the lane, unless that is a finished one. Any other status clears the flag.
pub(super) fn set_status(patch: &mut Patch, body: &Fields, now: Status) -> Result<()> {
    if let Some(lane) = body.choice("status", &STATUSES)? {
        patch.status = lane.or(now.is_finished().then_some(Status::Planned));
        patch.blocked = Some(lane.is_none());
    }
    Ok(())
}

/// All but the project and the status.
pub(super) fn of(body: &Fields, caller: &Caller) -> Result<Patch> {
    let assignees = [("current-user", caller.user.as_str()), (Who::AGENT.id, Who::AGENT.name)];
    let mut patch = Patch {
        title: body.text("title", limits::TITLE_CHARS)?,
        description: body.prose("description", TEXT_CHARS)?,
        priority: body.choice("priority", &PRIORITIES)?,
        tags: body.get("labels").map(labels).transpose()?,
        assignee: body.choice("assigneeTarget", &assignees)?.map(String::from),
        start_date: date(body, "startDate")?,
        due_date: date(body, "dueDate")?,
        ..Patch::default()
    };
    let mut keep = |key: &str, value: Value| patch.extra.push((key.into(), value));
    if let Some(id) = body.nullable("workflowId", 128)? {
        keep("workflow_id", json!(Some(id).filter(|id| !id.is_empty())));
    }
    if let Some(every) = body.object("recurrence", &["interval", "unit"])? {
        let interval =
            every.get("interval").and_then(Value::as_u64).filter(|count| (1..=365).contains(count));
        let unit =
            every.choice("unit", &["day", "week", "month", "year"].map(|unit| (unit, unit)))?;
        if !every.is_empty() && interval.zip(unit).is_none() {
            return Err(Failure::field("recurrence", "an interval from 1 to 365, and a unit"));
        }
        keep(RECURRENCE, json!(interval));
        keep("recurrence_unit", json!(unit));
    }
    if let Some(context) = body.object("developmentContext", &["type", "branch", "path"])? {
        let (branch, path) = (
            context.nullable("branch", limits::TITLE_CHARS)?,
            context.text("path", limits::PATH_CHARS)?,
        );
        if !context.is_empty() {
            let (needed, given) = required(
                "type",
                context.choice(
                    "type",
                    &[("branch", ("branch", &branch)), ("worktree", ("path", &path))],
                )?,
            )?;
            required(needed, given.as_ref().filter(|text| !text.is_empty()))?;
        }
        keep("worktree_path", json!(path));
        patch.branch = Some(branch.unwrap_or_default());
    }
    Ok(patch)
}
