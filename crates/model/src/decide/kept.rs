//! What an undo leaves alone: accepted work, and whatever others have built on.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::{CommandRun, Draft, Ledger};
use crate::log::lineage::Lineage;
use crate::{Change, Field, FieldKind, Log, Role, Status, TicketId, Time};

/// Something that an undo did not take back.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Kept {
    /// `owner` is a ticket's id or a project's name.
    Field {
        owner: String,
        field: FieldKind,
    },
    Accepted {
        id: TicketId,
    },
    /// The undo would have completed it, or accepted a proposal, with no review.
    Unreviewed {
        id: TicketId,
    },
    Ticket {
        id: TicketId,
    },
    Task {
        id: TicketId,
        task: String,
    },
    Project {
        name: String,
    },
}

impl fmt::Display for Kept {
    /// Writes the words that follow "kept".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field { owner, field } => {
                write!(f, "the {} of {owner}, which changed again since", field.label())
            }
            Self::Accepted { id } => write!(f, "the work on {id}, which a person has signed off"),
            Self::Unreviewed { id } => {
                write!(
                    f,
                    "{id} as it is, because an agent has changed it since and it needs a new review"
                )
            }
            Self::Ticket { id } => write!(f, "{id}, which others have worked on or linked to"),
            Self::Task { id, task } => {
                write!(f, "the task {task:?} of {id}, which a person has ticked")
            }
            Self::Project { name } => {
                write!(f, "the project {name}, since a project cannot be unmade")
            }
        }
    }
}

/// When a person last signed the ticket off: by completing it, even if it has been reopened since, or
/// by closing it, while it stays closed.
pub(super) fn signed_off_at<'a>(log: &'a Log, lineage: &Lineage<'a>) -> Option<Time> {
    let heads = log.heads();
    let moves = lineage.writes(heads.get(&Field::Status)?.last()?);
    let signs_off = |(age, change): &(usize, &Change)| {
        let status = change.read::<Status>();
        let is_final =
            status == Some(Status::Complete) || (*age == 0 && status == Some(Status::Closed));
        is_final && change.author.is_person()
    };
    moves.enumerate().find(signs_off).map(|(_, change)| change.at)
}

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn keep(&mut self, kept: Kept) {
        if !self.kept.contains(&kept) {
            self.kept.push(kept);
        }
    }

    /// Takes back the filing of a ticket, by moving it to the trash. Returns false if it must stay,
    /// because a write stands on it or links to it, other than one that `may_go` with it.
    pub(super) fn unmake(
        &mut self,
        draft: &mut Draft,
        may_go: &dyn Fn(&Change) -> bool,
    ) -> Result<bool, L::Error> {
        let is_others = |change: &&Change| {
            !may_go(change) && change.author.kind != Role::Import && change.field != Field::Order
        };
        let has_others_work = Lineage::of(&draft.log).standing().iter().any(is_others);
        let has_others_link = self.ledger.inbound_links(&draft.log.guid)?.iter().any(|links| {
            let lineage = Lineage::of(links);
            links.current().into_iter().any(|link| is_others(&lineage.source(link)))
        });
        if !draft.before.trashed && (has_others_work || has_others_link) {
            self.keep(Kept::Ticket { id: draft.before.id.clone() });
            return Ok(false);
        }
        draft.set(Field::Trashed, true)?;
        Ok(true)
    }

    /// Whether an undo may give the field this earlier value. A task that a person has ticked stays, in
    /// its place. A task's text must come before its position.
    pub(super) fn may_put_back(
        &mut self,
        draft: &Draft,
        field: &Field,
        value: &Value,
        is_undone: &dyn Fn(&Change) -> bool,
    ) -> bool {
        match field {
            Field::TaskText(id) if value.is_null() => {
                let tick = draft.source_of(&Field::TaskDone(id.clone()));
                // A person who removed a ticked task and undid that may remove it again by a redo.
                let was_removed_with = |tick: &Change| {
                    draft.log.changes().iter().any(|change| {
                        let is_later_undo = change.origin.undoes().is_some() && change.at > tick.at;
                        change.field == *field && is_undone(change) && is_later_undo
                    })
                };
                let is_ticked = tick.is_some_and(|tick| {
                    tick.author.is_person() && !is_undone(tick) && !was_removed_with(tick)
                });
                let text = draft.get(field).as_str().filter(|_| is_ticked);
                if let Some(task) = text {
                    self.keep(Kept::Task { id: draft.before.id.clone(), task: task.into() });
                }
                text.is_none()
            }
            Field::TaskPosition(id) if value.is_null() => {
                draft.get(&Field::TaskText(id.clone())).is_null()
            }
            _ => true,
        }
    }
}
