//! A ticket, and how its log folds into one.

pub(crate) mod card;
pub(crate) mod claim;
pub(crate) mod outcome;
pub(crate) mod proposal;
pub(crate) mod reference;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::log::change;
use crate::log::conflict;
use crate::{
    Actor, Change, Claim, Field, Guid, LinkKind, Log, Priority, Project, Proposed, Refusal, Ruling,
    Status, Target, TicketId, TicketType, Time, Verdict,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Ticket {
    pub guid: Guid,
    pub id: TicketId,
    pub project: Guid,
    pub title: String,
    pub description: String,
    pub verify_criteria: String,
    #[serde(rename = "type")]
    pub kind: TicketType,
    pub priority: Priority,
    pub status: Status,
    /// Lanes sort by this, lowest first.
    pub rank: f64,
    /// The reason, which may be empty.
    pub blocked: Option<String>,
    pub request: Option<Request>,
    /// The answer to the last request.
    pub decision: Option<Decision>,
    pub claim: Option<Claim>,
    pub tags: Vec<String>,
    pub tasks: Vec<Task>,
    pub notes: Vec<Note>,
    pub commits: Vec<Commit>,
    pub attachments: Vec<Attachment>,
    pub aliases: Vec<String>,
    pub assignee: Option<String>,
    pub start_date: Option<String>,
    pub due_date: Option<String>,
    pub branch: Option<String>,
    pub archived: bool,
    pub trashed: bool,
    pub created_by: Actor,
    pub created_at: Time,
    pub updated_at: Time,
    pub resolved_at: Option<Time>,
    /// The conversation that last worked on it, in a host that has them.
    pub thread: Option<String>,
    /// Starts at 1, and rises with each command that changes a field which Taskboard has.
    #[serde(skip)]
    pub version: u64,
    #[serde(skip)]
    pub archived_at: Option<Time>,
    /// The id and the time, for each edit of a note.
    #[serde(skip)]
    pub note_edits: Vec<(String, Time)>,
    #[serde(skip)]
    pub links: Vec<Link>,
    /// Its claim was let go, and nobody has taken it since.
    #[serde(skip)]
    pub released: bool,
    /// When the last request was made, even if it has been answered.
    #[serde(skip)]
    pub requested_at: Time,
    /// Oldest first, decided or not.
    #[serde(skip)]
    pub proposals: Vec<Proposed>,
    #[serde(skip)]
    pub moves: Vec<Move>,
    /// The fields in conflict, each with the time of its latest value.
    #[serde(skip)]
    pub disputed: Vec<(Field, Time)>,
    /// Imported fields that have no other place.
    #[serde(skip)]
    pub extra: BTreeMap<String, Value>,
}

/// An agent's wish to finish a ticket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Request {
    pub target: Target,
    pub note: String,
    #[serde(default)]
    pub at: Time,
    #[serde(default)]
    pub by: Actor,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Decision {
    pub verdict: Verdict,
    pub target: Target,
    pub reason: String,
    #[serde(default)]
    pub at: Time,
    #[serde(default)]
    pub by: Actor,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: String,
    pub text: String,
    pub done: bool,
    pub updated_at: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Note {
    pub id: String,
    /// What the note came with, such as "Moved to Working". The text may then be empty.
    pub lead: Option<String>,
    pub text: String,
    pub at: Time,
    pub by: Actor,
}

impl Note {
    /// The lead and the text as one entry of DoStuff's record.
    pub fn entry(&self) -> String {
        match &self.lead {
            None => self.text.clone(),
            Some(lead) if self.text.is_empty() => lead.clone(),
            Some(lead) => format!("{lead}: {}", self.text),
        }
    }

    pub(crate) fn value(lead: Option<&str>, text: &str) -> Value {
        match lead {
            Some(lead) => serde_json::json!({ "lead": lead, "text": text }),
            None => serde_json::json!({ "text": text }),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Commit {
    pub sha: String,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    #[serde(default)]
    pub id: String,
    pub name: String,
    pub mime_type: String,
    pub size_bytes: u64,
    /// SHA-256 of the bytes. Null when an import brought only the name.
    pub hash: Option<String>,
    #[serde(default)]
    pub added_at: Time,
    /// This clone lacks the bytes.
    #[serde(default, skip_deserializing, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub missing: bool,
}

impl Attachment {
    /// A browser may show it in place, since its type cannot hold a script.
    pub fn is_picture(&self) -> bool {
        let raster = ["png", "jpeg", "gif", "webp", "avif", "bmp"];
        self.hash.is_some()
            && self.mime_type.strip_prefix("image/").is_some_and(|kind| raster.contains(&kind))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub kind: LinkKind,
    pub target: Guid,
}

/// One entry into a lane.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub status: Status,
    pub at: Time,
    pub by: Actor,
}

impl Ticket {
    /// None until the change that names the ticket has arrived.
    pub fn fold(log: &Log) -> Option<Self> {
        let heads = log.heads();
        let current = change::current(&heads);
        let shown = Shown(&heads);
        let mut ticket = Self {
            guid: log.guid.clone(),
            id: shown.get(&Field::Id)?.read()?,
            project: Project::default_guid(),
            tasks: tasks(&current, &shown, log),
            ..Self::default()
        };
        // What an undo brings back keeps its author, its time and so its place in a list.
        let mut originals: Vec<_> = current.iter().map(|change| log.original(change)).collect();
        originals.sort_by_key(|change| change.moment());
        originals.iter().for_each(|change| ticket.take(change));
        ticket.commits.sort_by(|a, b| (a.at, &a.sha).cmp(&(b.at, &b.sha)));
        for proposed in &mut ticket.proposals {
            let ruled = shown.get(&Field::Ruling(proposed.id.clone()));
            proposed.ruling = ruled.and_then(|change| {
                Some(Ruling { at: change.at, by: change.actor.clone(), ..change.read()? })
            });
        }
        ticket.count_version(log);
        ticket.date_edited_notes(log);
        for change in log.changes() {
            if change.field == Field::Status {
                let by = change.actor.clone();
                let entry = change.read().map(|status| Move { status, at: change.at, by });
                // A move of ours may come back in another tool's history.
                let is_new = |new: &Move| {
                    ticket
                        .moves
                        .last()
                        .is_none_or(|old| (old.status, old.at) != (new.status, new.at))
                };
                ticket.moves.extend(entry.filter(is_new));
            }
            if change.field == Field::Request && !change.value.is_null() {
                ticket.requested_at = change.at;
            }
            if let Some(claim) = &mut ticket.claim
                && (matches!(change.field, Field::Claim | Field::Decision | Field::Ruling(_))
                    || change.actor.name.as_ref() == Some(&claim.agent))
            {
                claim.active_at = change.at;
            }
            if change.field != Field::Order {
                ticket.updated_at = change.at;
            }
        }

        for (field, concurrent) in &heads {
            let latest = conflict::disputed(log, concurrent).iter().map(|change| change.at).max();
            ticket.disputed.extend(latest.map(|at| ((*field).clone(), at)));
        }
        // A merge can bring a claim that was made while the ticket left its lanes elsewhere.
        if !matches!(ticket.status, Status::Working | Status::Verification) {
            ticket.claim = None;
        }

        // A place in the lane and an imported time of resolution hold until the next move.
        let moved = shown
            .get(&Field::Status)
            .map_or((ticket.created_at, 0), |change| (change.at, change.step));
        let since_move =
            |field| shown.get(&field).filter(|change| (change.at, change.step) >= moved);
        ticket.rank = since_move(Field::Order)
            .and_then(|c| c.read())
            .unwrap_or(arrival_rank(ticket.status, moved.0));
        if ticket.status == Status::Complete {
            ticket.resolved_at =
                Some(since_move(Field::Resolved).and_then(|c| c.read()).unwrap_or(moved.0));
        }
        Some(ticket)
    }

    fn count_version(&mut self, log: &Log) {
        let mut counted = None;
        for change in log.changes().iter().filter(|change| change.field.is_versioned()) {
            if counted.replace(change.command_id) != Some(change.command_id) {
                self.version += 1;
            }
            if let Field::Extra(_) = change.field {
                self.version = self.version.max(change.read::<u32>().unwrap_or_default().into());
            }
        }
    }

    /// An edited note keeps its author, its time and its place.
    fn date_edited_notes(&mut self, log: &Log) {
        let notes = || {
            log.changes().iter().filter_map(|change| match &change.field {
                Field::Note(id) if !change.value.is_null() => Some((id, change)),
                _ => None,
            })
        };
        let edits = notes().filter(|(_, change)| !change.replaces.is_empty());
        self.note_edits = edits.map(|(id, change)| (id.clone(), change.at)).collect();
        if self.note_edits.is_empty() {
            return;
        }
        let first: HashMap<_, _> = notes().rev().collect();
        for note in &mut self.notes {
            if let Some(change) = first.get(&note.id) {
                (note.at, note.by) = (change.at, change.actor.clone());
            }
        }
        self.notes.sort_by_key(|note| first.get(&note.id).map(|change| change.moment()));
    }

    fn take(&mut self, change: &Change) {
        let (at, by) = (change.at, || change.actor.clone());
        match &change.field {
            Field::Created => (self.created_at, self.created_by) = (at, by()),
            Field::Project => self.project = change.read().unwrap_or_else(Project::default_guid),
            Field::Title => self.title = change.read().unwrap_or_default(),
            Field::Description => self.description = change.read().unwrap_or_default(),
            Field::Criteria => self.verify_criteria = change.read().unwrap_or_default(),
            Field::Type => self.kind = change.read().unwrap_or(TicketType::Chore),
            Field::Priority => self.priority = change.read().unwrap_or_default(),
            Field::Status => self.status = change.read().unwrap_or_default(),
            Field::Blocked => self.blocked = change.read(),
            Field::Request => {
                self.request = change.read().map(|request| Request { at, by: by(), ..request })
            }
            Field::Decision => {
                self.decision = change.read().map(|decision| Decision { at, by: by(), ..decision })
            }
            Field::Claim => {
                self.claim = change.read().map(|claim| Claim { at, ..claim });
                self.released = self.claim.is_none();
            }
            Field::Proposal(id) => self.proposals.extend(change.read().map(|wish| Proposed {
                id: id.clone(),
                at,
                by: by(),
                ..wish
            })),
            Field::Assignee => self.assignee = change.read(),
            Field::StartDate => self.start_date = change.read(),
            Field::DueDate => self.due_date = change.read(),
            Field::Branch => self.branch = change.read(),
            Field::Archived => (self.archived, self.archived_at) = (true, Some(at)),
            Field::Trashed => self.trashed = true,
            Field::Tag(_) => self.tags.extend(change.read()),
            Field::Alias(_) => self.aliases.extend(change.read()),
            Field::Link(kind, target) => {
                self.links.push(Link { kind: *kind, target: target.clone() })
            }
            Field::Commit(sha) => self.commits.push(Commit { sha: sha.clone(), at }),
            Field::Note(id) => self.notes.extend(change.read().map(|note| Note {
                id: id.clone(),
                at,
                by: by(),
                ..note
            })),
            Field::Attachment(id) => {
                self.attachments.extend(change.read().map(|file| Attachment {
                    id: id.clone(),
                    added_at: at,
                    ..file
                }));
            }
            Field::Extra(key) => {
                if key == Field::THREAD {
                    self.thread = change.read();
                }
                self.extra.insert(key.clone(), change.value.clone());
            }
            _ => {}
        }
    }

    /// The request, while a person still has to answer it.
    pub fn awaiting(&self) -> Option<&Request> {
        self.request.as_ref().filter(|_| !self.status.is_finished() && !self.trashed)
    }

    /// Those that a person still has to answer.
    pub fn pending_proposals(&self) -> impl Iterator<Item = &Proposed> {
        self.proposals.iter().filter(|proposed| {
            proposed.ruling.is_none() && !self.status.is_finished() && !self.trashed
        })
    }

    /// Since when a request or a proposal has waited for a person.
    pub fn awaiting_since(&self) -> Option<Time> {
        self.pending_proposals()
            .map(|proposed| proposed.at)
            .chain(self.awaiting().map(|request| request.at))
            .min()
    }

    /// Since when it has been in the inbox, for a decision or a conflict.
    pub fn in_inbox_since(&self) -> Option<Time> {
        let conflicts = self.disputed.iter().map(|(_, at)| *at).filter(|_| !self.trashed);
        conflicts.chain(self.awaiting_since()).min()
    }

    /// Its own state lets an agent start it: at once, or when its claim lapses.
    pub fn is_on_offer(&self) -> bool {
        let left = self.status == Status::Working
            && (self.released || self.claim.is_some())
            && self.awaiting_since().is_none();
        (self.status == Status::Planned || left)
            && self.blocked.is_none()
            && !self.disputed.iter().any(|(field, _)| matches!(field, Field::Status | Field::Claim))
            && !self.trashed
            && !self.archived
    }

    pub fn proposal(&self, wanted: &str) -> Result<&Proposed, Refusal> {
        self.proposals
            .iter()
            .find(|proposed| proposed.id.eq_ignore_ascii_case(wanted.trim()))
            .ok_or_else(|| {
                Refusal::invalid(
                    format!("{} has no proposal {wanted:?}", self.id),
                    "the inbox gives the id of each",
                )
            })
    }

    pub fn note(&self, id: &str) -> Result<&Note, Refusal> {
        self.notes.iter().find(|note| note.id == id).ok_or_else(|| {
            Refusal::invalid(format!("{} has no note {id:?}", self.id), "read the ticket again")
        })
    }

    /// By id, or else the latest with that file name.
    pub fn attachment(&self, wanted: &str) -> Result<&Attachment, Refusal> {
        let by_name = || self.attachments.iter().rfind(|file| file.name == wanted);
        self.attachments.iter().find(|file| file.id == wanted).or_else(by_name).ok_or_else(|| {
            Refusal::invalid(
                format!("{} has no attachment {wanted:?}", self.id),
                "name it by its id or file name",
            )
        })
    }

    /// By id, or else by its place in the list, counted from 1.
    pub fn task(&self, wanted: &str) -> Result<&Task, Refusal> {
        let by_place = || self.tasks.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        self.tasks.iter().find(|task| task.id == wanted).or_else(by_place).ok_or_else(|| {
            let hint = match self.tasks.len() {
                0 => "it has no tasks".into(),
                count => format!("give a task's id, or its place from 1 to {count}"),
            };
            Refusal::invalid(format!("{} has no task {wanted:?}", self.id), hint)
        })
    }

    pub fn tasks_done(&self) -> usize {
        self.tasks.iter().filter(|task| task.done).count()
    }
}

/// The change that shows for each field that has a value.
struct Shown<'a>(&'a change::Heads<'a>);

impl<'a> Shown<'a> {
    fn get(&self, field: &Field) -> Option<&'a Change> {
        self.0.get(field)?.last().copied().filter(|change| !change.value.is_null())
    }
}

/// Work joins the bottom of an active lane; the drawers show their newest first.
pub(crate) fn arrival_rank(status: Status, at: Time) -> f64 {
    if status.is_active() { at.millis() as f64 } else { -(at.millis() as f64) }
}

fn tasks(current: &[&Change], shown: &Shown, log: &Log) -> Vec<Task> {
    let mut stamps = HashMap::new();
    for change in log.changes() {
        if let Field::TaskText(id) | Field::TaskDone(id) = &change.field {
            stamps.insert(id, change.at);
        }
    }
    let mut tasks: Vec<(f64, Task)> = Vec::new();
    for change in current {
        let Field::TaskText(id) = &change.field else { continue };
        let position = shown.get(&Field::TaskPosition(id.clone())).and_then(|change| change.read());
        let task = Task {
            id: id.clone(),
            text: change.read().unwrap_or_default(),
            done: shown.get(&Field::TaskDone(id.clone())).is_some(),
            updated_at: stamps.get(id).copied().unwrap_or(change.at),
        };
        tasks.push((position.unwrap_or(f64::MAX), task));
    }
    tasks.sort_by(|a, b| a.0.total_cmp(&b.0));
    tasks.into_iter().map(|(_, task)| task).collect()
}
