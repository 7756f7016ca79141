//! What a face asks for, and what it hears back. Tickets and projects are named by reference.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Card, CommandId, Guid, Policy, Priority, Refusal, Relation, Status, Target, TicketType, Time,
    Verdict,
};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Command {
    Create {
        patch: Patch,
    },
    Edit {
        tickets: Vec<String>,
        patch: Patch,
    },
    Request {
        ticket: String,
        target: Target,
        #[ts(optional)]
        note: Option<String>,
    },
    /// Answers that proposal; else the request; else the one pending proposal.
    Decide {
        tickets: Vec<String>,
        verdict: Verdict,
        #[ts(optional)]
        reason: Option<String>,
        /// With a denial, moves the ticket back to Working.
        #[ts(optional)]
        send_back: Option<bool>,
        #[ts(optional)]
        proposal: Option<String>,
        /// Edits that go over an accepted proposal's own values.
        #[ts(optional)]
        patch: Option<Patch>,
    },
    /// Takes that ticket; else the next ready one with these tags, in this project.
    Claim {
        #[ts(optional)]
        ticket: Option<String>,
        #[ts(optional)]
        tags: Option<Vec<String>>,
        #[ts(optional)]
        project: Option<String>,
        #[ts(optional)]
        note: Option<String>,
    },
    Release {
        tickets: Vec<String>,
        #[ts(optional)]
        note: Option<String>,
    },
    Propose {
        ticket: String,
        patch: Patch,
        reason: String,
    },
    /// Ends conflicts by keeping these values, named by their ids. An edit ends one too.
    Settle {
        ticket: String,
        values: Vec<String>,
    },
    /// Reverts all that an agent did since a time. Null stands for those that gave no name.
    UndoAgent {
        agent: Option<String>,
        #[ts(optional)]
        since: Option<Time>,
    },
    Trash {
        tickets: Vec<String>,
    },
    Restore {
        tickets: Vec<String>,
    },
    /// Reverts that command; else the last one on that ticket; else the actor's own last.
    Undo {
        #[ts(optional)]
        command: Option<CommandId>,
        #[ts(optional)]
        ticket: Option<String>,
    },
    CreateProject {
        name: String,
        #[ts(optional)]
        prefix: Option<String>,
        #[ts(optional)]
        policy: Option<Policy>,
    },
    /// A project of Taskboard's faces: it is open, so an agent may make it.
    #[serde(skip)]
    #[ts(skip)]
    OpenProject {
        guid: Guid,
        key: String,
        name: String,
    },
    /// Says which folder a project's work is in.
    #[serde(skip)]
    #[ts(skip)]
    MapProject {
        project: String,
        path: String,
    },
    EditProject {
        project: String,
        #[ts(optional)]
        name: Option<String>,
        #[ts(optional)]
        policy: Option<Policy>,
    },
}

impl Command {
    pub fn edit(ticket: impl Into<String>, patch: Patch) -> Self {
        Self::Edit { tickets: vec![ticket.into()], patch }
    }
}

/// What is absent stays as it is. An empty text clears an optional field.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Patch {
    pub title: Option<String>,
    pub description: Option<String>,
    pub verify_criteria: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<TicketType>,
    pub priority: Option<Priority>,
    pub status: Option<Status>,
    pub place: Option<Place>,
    pub project: Option<String>,
    pub blocked: Option<bool>,
    pub blocked_reason: Option<String>,
    pub archived: Option<bool>,
    pub assignee: Option<String>,
    pub start_date: Option<String>,
    pub due_date: Option<String>,
    pub branch: Option<String>,
    /// Replaces every tag.
    pub tags: Option<Vec<String>>,
    pub add_tags: Option<Vec<String>>,
    pub remove_tags: Option<Vec<String>>,
    /// Replaces every task.
    pub tasks: Option<Vec<NewTask>>,
    pub add_tasks: Option<Vec<NewTask>>,
    pub edit_tasks: Option<Vec<TaskEdit>>,
    pub remove_tasks: Option<Vec<String>>,
    /// Replaces the links stored on this ticket. Unknown targets are dropped, with a warning.
    pub links: Option<Vec<LinkTo>>,
    pub add_links: Option<Vec<LinkTo>>,
    pub remove_links: Option<Vec<LinkTo>>,
    /// Only the store fills this in, since it has the bytes.
    #[serde(skip)]
    pub add_attachments: Vec<NewAttachment>,
    pub remove_attachments: Option<Vec<String>>,
    pub note: Option<String>,
    pub edit_notes: Option<Vec<NoteEdit>>,
    pub remove_notes: Option<Vec<String>>,
    pub commit: Option<String>,
    pub expect: Option<Expect>,
    #[serde(skip)]
    pub foreign: Foreign,
}

/// What only Taskboard's faces ask of a patch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foreign {
    /// Values for the ticket's `extra`. Null removes one.
    pub extra: Vec<(String, serde_json::Value)>,
    pub rank: Option<f64>,
    /// A note, which may be empty.
    pub comment: Option<String>,
    /// A move between two projects, neither of them the default one, leaves the id as it is.
    pub keeps_id: bool,
    /// A named agent takes a lapsed claim, and any ticket that it puts in Working, even from there.
    pub claims: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct NoteEdit {
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct LinkTo {
    pub relation: Relation,
    pub target: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewTask {
    pub text: String,
    pub done: Option<bool>,
}

impl From<String> for NewTask {
    fn from(text: String) -> Self {
        Self { text, done: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TaskEdit {
    /// The task's id, or its place in the list, counted from 1.
    pub id: String,
    pub text: Option<String>,
    pub done: Option<bool>,
    /// The new place, counted from 0.
    pub index: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NewAttachment {
    pub name: String,
    pub mime_type: String,
    pub size_bytes: u64,
    pub hash: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    Top,
    Bottom,
    Before(String),
    After(String),
}

/// The values that the writer last saw. If one has changed since, the write is refused as stale.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Expect {
    pub updated_at: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub verify_criteria: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Applied {
    /// Null when nothing changed.
    pub command: Option<CommandId>,
    /// Those that the command named, as they are now.
    pub tickets: Vec<Card>,
    pub warnings: Vec<String>,
    /// What it did that a terminal asks about first, such as "set DS-001 to Complete".
    #[serde(skip)]
    pub confirmations: Vec<String>,
    /// Link targets that named no other ticket.
    #[serde(skip)]
    pub dropped_links: Vec<String>,
    /// The proposal that it made or decided.
    pub proposal: Option<String>,
}

impl Applied {
    /// Refuses a command that turned out to need another yes than the one that its person gave.
    /// The board may have changed while they read the question.
    pub fn check_as_shown(&self, shown: &Self) -> Result<(), Refusal> {
        let decides_the_same = self.confirmations.is_empty() || self.proposal == shown.proposal;
        if self.confirmations != shown.confirmations || !decides_the_same {
            return Err(Refusal::ChangedSinceShown);
        }
        Ok(())
    }
}
