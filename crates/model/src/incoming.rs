//! What a reader of another tool's file hands over, and what an import reports.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use crate::ticket::arrival_rank;
use crate::{
    Actor, Change, ChangeId, CommandId, Field, Guid, Note, Origin, Policy, Project, Refusal,
    Status, Ticket, TicketId, Time, limits,
};

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub projects: Vec<Project>,
    pub tickets: Vec<Incoming>,
    /// For a project, the last number that its source gave, where no ticket has it any more.
    pub spent: Vec<(Guid, TicketId)>,
}

impl Batch {
    /// Whether importing it could trash a ticket or open a project. A dry run tells for sure.
    pub fn may_need_confirmation(&self, mode: ImportMode) -> bool {
        mode == ImportMode::Replace
            || self.projects.iter().any(|project| project.policy == Policy::Open)
    }
}

/// A ticket as its source has it. Links name other tickets of the batch or of the board.
#[derive(Clone, Debug, Default)]
pub struct Incoming {
    /// Its `rank` is not read. With the default `id`, it gets the next number. A note with an
    /// empty id gets one from its content. Boxed, since readers move whole lists of these.
    pub ticket: Box<Ticket>,
    /// The place in the lane, when the source has one.
    pub rank: Option<f64>,
    /// The source lacks some fields, so their absence clears nothing.
    pub partial: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImportMode {
    #[default]
    Merge,
    /// Also moves the tickets that the batch lacks to the trash.
    Replace,
}

impl std::str::FromStr for ImportMode {
    type Err = Refusal;

    fn from_str(word: &str) -> Result<Self, Refusal> {
        match word {
            "merge" => Ok(Self::Merge),
            "replace" => Ok(Self::Replace),
            _ => Err(Refusal::invalid(
                format!("{word:?} is not a way to import"),
                "use merge or replace",
            )),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, ts_rs::TS)]
pub struct ImportReport {
    /// Null when nothing changed.
    pub command: Option<CommandId>,
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub trashed: usize,
    #[serde(flatten)]
    pub parts: Parts,
    pub renumbered: Vec<Renumbered>,
    pub warnings: Vec<String>,
    /// What it did that a terminal asks about first.
    #[serde(skip)]
    pub confirmations: Vec<String>,
}

/// What came in with the tickets.
#[derive(Clone, Copy, Debug, Default, Serialize, ts_rs::TS)]
pub struct Parts {
    pub notes: usize,
    pub tasks: usize,
    pub links: usize,
    pub attachments: usize,
}

impl Parts {
    pub fn count(&mut self, field: &Field, value: &Value) {
        let counter = match field {
            Field::Note(_) => &mut self.notes,
            Field::TaskText(_) => &mut self.tasks,
            Field::Link(..) => &mut self.links,
            Field::Attachment(_) => &mut self.attachments,
            _ => return,
        };
        *counter += usize::from(!value.is_null());
    }
}

#[derive(Clone, Debug, Serialize, ts_rs::TS)]
pub struct Renumbered {
    pub from: TicketId,
    pub to: TicketId,
}

/// One value that the source gives a field, with its time and author there.
pub(crate) struct Fact {
    pub field: Field,
    pub value: Value,
    pub at: Time,
    pub by: Actor,
}

impl Fact {
    /// One whose author the source does not name.
    pub fn unsigned(field: Field, value: Value, at: Time) -> Self {
        Self { field, value, at, by: Actor::default() }
    }

    /// Its id is a hash of what it says, so any clone that meets this fact makes this change.
    pub fn into_change(
        self,
        subject: &Guid,
        mut replaces: Vec<ChangeId>,
        step: u32,
        command_id: CommandId,
    ) -> Change {
        let Self { field, mut value, at, by: actor } = self;
        replaces.sort();
        replaces.dedup();
        value.sort_all_objects();
        let earlier: Vec<u8> = replaces.iter().flat_map(|id| id.0.to_be_bytes()).collect();
        let (name, text) = (field.to_string(), value.to_string());
        let id = ChangeId::of(&[
            subject.as_str().as_bytes(),
            name.as_bytes(),
            text.as_bytes(),
            &earlier,
        ]);
        Change { id, field, value, at, step, actor, command_id, origin: Origin::Import, replaces }
    }

    /// Everything but the id. Only the status has several facts: its history, oldest first.
    pub fn of(t: &Ticket, rank: Option<f64>) -> Vec<Self> {
        let (born, nobody) = (t.created_at, &Actor::default());
        let mut facts = Vec::new();
        let mut add = |field, value: Value, at, by: &Actor| {
            if !value.is_null() {
                facts.push(Fact { field, value, at, by: by.clone() });
            }
        };
        let text = |text: &str| if text.is_empty() { Value::Null } else { text.into() };

        add(Field::Created, true.into(), born, &t.created_by);
        for (field, value) in [
            (Field::Project, json!(t.project)),
            (Field::Title, text(&t.title)),
            (Field::Description, text(&t.description)),
            (Field::Criteria, text(&t.verify_criteria)),
            (Field::Type, json!(t.kind)),
            (Field::Priority, json!(t.priority)),
            (Field::Blocked, json!(t.blocked)),
            (Field::Assignee, json!(t.assignee)),
            (Field::StartDate, json!(t.start_date)),
            (Field::DueDate, json!(t.due_date)),
            (Field::Branch, json!(t.branch)),
            (Field::Archived, json!(t.archived.then_some(true))),
            (Field::Trashed, json!(t.trashed.then_some(true))),
        ] {
            add(field, value, born, nobody);
        }
        for tag in &t.tags {
            let tag = limits::tidy_tag(tag);
            add(Field::tag(&tag), text(&tag), born, nobody);
        }
        for alias in &t.aliases {
            add(Field::Alias(alias.to_lowercase()), text(alias), born, nobody);
        }
        for link in &t.links {
            add(Field::Link(link.kind, link.target.clone()), true.into(), born, nobody);
        }
        for (key, value) in &t.extra {
            add(Field::Extra(key.clone()), value.clone(), born, nobody);
        }
        for (position, task) in t.tasks.iter().enumerate() {
            let written = if task.done { born.min(task.updated_at) } else { task.updated_at };
            add(Field::TaskText(task.id.clone()), task.text.as_str().into(), written, nobody);
            add(Field::TaskPosition(task.id.clone()), (position as f64).into(), born, nobody);
            add(
                Field::TaskDone(task.id.clone()),
                json!(task.done.then_some(true)),
                task.updated_at,
                nobody,
            );
        }

        let mut moved = born;
        for entry in &t.moves {
            add(Field::Status, json!(entry.status), entry.at, &entry.by);
            moved = entry.at;
        }
        if t.moves.last().is_none_or(|last| last.status != t.status) {
            let first = t.moves.is_empty() && t.status == Status::Thinking;
            moved = if first { born } else { t.resolved_at.unwrap_or(t.updated_at).max(moved) };
            add(Field::Status, json!(t.status), moved, nobody);
        }
        add(
            Field::Order,
            json!(rank.filter(|rank| *rank != arrival_rank(t.status, moved))),
            moved,
            nobody,
        );
        add(Field::Resolved, json!(t.resolved_at.filter(|at| *at != moved)), moved, nobody);

        if let Some(r) = &t.request {
            add(Field::Request, json!({ "target": r.target, "note": r.note }), r.at, &r.by);
        }
        if let Some(d) = &t.decision {
            add(
                Field::Decision,
                json!({ "verdict": d.verdict, "target": d.target, "reason": d.reason }),
                d.at,
                &d.by,
            );
        }
        if let Some(claim) = &t.claim {
            let mut value = json!({ "agent": claim.agent, "takenFrom": claim.taken_from });
            if let Some(lease) = claim.lease_millis {
                value["leaseMillis"] = lease.into();
            }
            add(Field::Claim, value, claim.at, &Actor::agent(Some(&claim.agent)));
        } else if t.released {
            add(Field::Claim, json!({ "released": true }), t.updated_at, nobody);
        }
        for p in &t.proposals {
            add(
                Field::Proposal(p.id.clone()),
                json!({ "reason": p.reason, "effects": p.effects }),
                p.at,
                &p.by,
            );
            if let Some(r) = &p.ruling {
                add(
                    Field::Ruling(p.id.clone()),
                    json!({ "verdict": r.verdict, "reason": r.reason, "edited": r.edited }),
                    r.at,
                    &r.by,
                );
            }
        }
        for note in &t.notes {
            add(
                Field::Note(note_id(note)),
                Note::value(note.lead.as_deref(), &note.text),
                note.at,
                &note.by,
            );
        }
        for commit in &t.commits {
            add(Field::Commit(commit.sha.clone()), true.into(), commit.at, nobody);
        }
        for a in &t.attachments {
            let value = json!({ "name": a.name, "mimeType": a.mime_type, "sizeBytes": a.size_bytes, "hash": a.hash });
            add(Field::Attachment(a.id.clone()), value, a.added_at, nobody);
        }
        facts
    }
}

/// DoStuff tells record entries apart by time, author and text.
fn note_id(note: &Note) -> String {
    if !note.id.is_empty() {
        return note.id.clone();
    }
    let at = note.at.millis().to_be_bytes();
    let hash = ChangeId::of(&[&at, note.by.kind.as_str().as_bytes(), note.entry().as_bytes()]);
    format!("{:016x}", hash.0 as u64)
}

/// A round trip through DoStuff drops a note's id. These are the ids that the notes come back with.
pub(crate) fn ids_by_content(notes: &[Note]) -> HashSet<String> {
    notes.iter().map(|note| note_id(&Note { id: String::new(), ..note.clone() })).collect()
}
