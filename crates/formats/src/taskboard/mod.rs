//! Taskboard: its data directory, and its names for what we have.

mod read;

use dostuff_model::{Actor, Guid, Priority, Role, Status};
use serde::Serialize;

pub(crate) use self::read::read;
use crate::dostuff::derived_guid;

pub const DATABASE: &str = "taskboard.sqlite";
pub const BLOCKED: &str = "blocked";

/// In the order of its lists. Blocked is a flag here, and so has no lane.
pub const STATUSES: [(&str, Option<Status>); 7] = [
    ("backlog", Some(Status::Thinking)),
    ("todo", Some(Status::Planned)),
    ("in_progress", Some(Status::Working)),
    ("in_review", Some(Status::Verification)),
    (BLOCKED, None),
    ("done", Some(Status::Complete)),
    ("canceled", Some(Status::Closed)),
];

pub const PRIORITIES: [(&str, Priority); 5] = [
    ("none", Priority::None),
    ("urgent", Priority::Critical),
    ("high", Priority::High),
    ("medium", Priority::Regular),
    ("low", Priority::Low),
];

pub fn status_word(lane: Status, blocked: bool) -> &'static str {
    let shown = Some(lane).filter(|lane| lane.is_finished() || !blocked);
    STATUSES.iter().find(|(_, ours)| *ours == shown).map_or(BLOCKED, |(word, _)| word)
}

pub fn priority_word(priority: Priority) -> &'static str {
    PRIORITIES.iter().find(|(_, ours)| *ours == priority).map_or("none", |(word, _)| word)
}

/// The same on every board, whether the project was imported or made anew.
pub fn project_guid(key: &str) -> Guid {
    derived_guid("taskboard project", key)
}

/// Taskboard's actor. Ours has only a name, which holds a user's id as git does: `Lin Mei <lin.mei>`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Who<'a> {
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub id: &'a str,
    pub name: &'a str,
    pub avatar_url: (),
}

impl<'a> Who<'a> {
    pub const AGENT: Self =
        Self { kind: "agent", id: "taskboard-agent", name: "Taskboard Agent", avatar_url: () };
    pub const USER: Self =
        Self { kind: "user", id: "local-user", name: "本地用户", avatar_url: () };

    pub fn name_for(id: &str, name: &str) -> String {
        if ["", Self::AGENT.id, Self::USER.id].contains(&id) {
            name.into()
        } else {
            format!("{name} <{id}>")
        }
    }

    /// For an assignee, who has a name and no role.
    pub fn named(name: &'a str) -> Self {
        match name.strip_suffix('>').and_then(|rest| rest.rsplit_once(" <")) {
            Some((name, id)) => Self { id, name, ..Self::USER },
            None if name == Self::AGENT.name => Self::AGENT,
            None => Self { name, ..Self::USER },
        }
    }

    pub fn of(actor: &'a Actor) -> Self {
        let who = actor.name.as_deref().map_or(Self::USER, Self::named);
        match actor.kind {
            Role::Agent if who.id == Self::USER.id => Self::AGENT,
            Role::Agent => Self { kind: Self::AGENT.kind, ..who },
            _ => who,
        }
    }

    /// An agent that names no user is named for its conversation.
    pub fn thread_of(actor: &Actor) -> Option<&str> {
        actor
            .name
            .as_deref()
            .filter(|name| actor.kind == Role::Agent && Who::named(name).id == Self::USER.id)
    }
}
