//! Who may do what.
//!
//! Invariant: rules judge effects, not commands. Whatever the road (an edit, a creation, an
//! undo), each field that would change passes through [`check`], so there is no side door.
//!
//! Checked through every face by `cli/tests/suite/policy.rs`.

use serde::Deserialize;
use serde_json::Value;

use crate::{Actor, Field, Policy, Refusal, Status, Target, Ticket};

/// The circumstances of a write.
pub(crate) struct Scene<'a> {
    pub actor: &'a Actor,
    pub policy: Policy,
    /// As it was before the command.
    pub ticket: &'a Ticket,
    pub creating: bool,
    /// The command moved the ticket to another lane.
    pub moved: bool,
    /// The actor is taking back its own command.
    pub undoing: bool,
    /// The field is in conflict, and one of its values is a person's.
    pub disputed: bool,
}

pub fn check_person(actor: &Actor, action: impl Into<String>) -> Result<(), Refusal> {
    if actor.is_person() { Ok(()) } else { Err(Refusal::NeedsPerson { action: action.into() }) }
}

/// Whether the ticket takes any write at all from this actor.
pub(crate) fn check_writable(
    actor: &Actor,
    policy: Policy,
    ticket: &Ticket,
) -> Result<(), Refusal> {
    if ticket.trashed {
        return Err(Refusal::Trashed { id: ticket.id.clone() });
    }
    if ticket.status.is_finished() && !actor.is_person() && policy != Policy::Open {
        return Err(Refusal::Finished { id: ticket.id.clone(), status: ticket.status });
    }
    Ok(())
}

/// Whether the actor may give `field` this new value.
pub(crate) fn check(scene: &Scene, field: &Field, value: &Value) -> Result<(), Refusal> {
    let Scene { actor, policy, ticket, .. } = *scene;
    let id = || ticket.id.clone();
    match field {
        Field::Trashed if value.is_null() => {
            return check_person(actor, format!("restore {}", id()));
        }
        Field::Trashed => return check_person(actor, format!("move {} to the trash", id())),
        Field::Decision if !value.is_null() && !scene.undoing => {
            check_person(actor, format!("decide the request on {}", id()))?;
        }
        Field::Ruling(_) => check_person(actor, format!("decide a proposal on {}", id()))?,
        _ => {}
    }
    if actor.is_person() {
        return Ok(());
    }
    check_writable(actor, policy, ticket)?;
    check_holder(scene, field, value)?;
    if scene.disputed {
        return Err(Refusal::Disputed { id: id(), field: field.label() });
    }
    let old_note = if let Field::Note(id) = field { ticket.note(id).ok() } else { None };
    if old_note.is_some_and(|note| note.by.is_person()) {
        check_person(actor, format!("change a person's note on {}", id()))?;
    }
    if policy == Policy::Open || field.is_bookkeeping() {
        return Ok(());
    }

    let draft = ticket.status == Status::Thinking;
    let allow = |allowed: bool, draft_only| {
        if allowed {
            Ok(())
        } else {
            Err(Refusal::Locked { id: id(), field: field.label(), draft_only })
        }
    };
    match field {
        Field::Status => check_move(scene, Status::deserialize(value).unwrap_or_default()),
        Field::Created | Field::Blocked | Field::TaskDone(_) | Field::Request | Field::Decision => {
            Ok(())
        }
        Field::Claim | Field::Proposal(_) => Ok(()),
        Field::Note(_) | Field::Commit(_) | Field::Attachment(_) => {
            allow(!value.is_null() && old_note.is_none() || scene.undoing, false)
        }
        Field::Order => allow(scene.moved || scene.undoing, false),
        Field::Description => allow(draft || policy == Policy::Guarded, true),
        Field::Tag(_) | Field::Link(..) | Field::TaskText(_) | Field::TaskPosition(_) => {
            allow(draft, true)
        }
        Field::Archived => check_person(actor, format!("archive {} or bring it back", id())),
        _ => allow(scene.creating, false),
    }
}

/// Under another name than the holder's, an agent may add notes, or take a lapsed claim.
/// A write with no name goes through, since DoStuff's clients send none.
fn check_holder(
    Scene { actor, ticket, .. }: &Scene,
    field: &Field,
    value: &Value,
) -> Result<(), Refusal> {
    let Some((claim, name)) = ticket.claim.as_ref().zip(actor.name.as_ref()) else { return Ok(()) };
    let takes_over = *field == Field::Claim && claim.stale && value["agent"] == **name;
    if claim.agent == *name || takes_over || matches!(field, Field::Note(_)) {
        return Ok(());
    }
    let from_you = claim.taken_from.as_ref() == Some(name);
    Err(Refusal::Held {
        id: ticket.id.clone(),
        holder: claim.agent.clone(),
        from_you,
        stale: claim.stale,
    })
}

fn check_move(scene: &Scene, to: Status) -> Result<(), Refusal> {
    let id = scene.ticket.id.clone();
    if scene.creating && to != Status::Thinking {
        return check_person(
            scene.actor,
            format!("file a ticket into {to}; an agent's tickets start in Thinking"),
        );
    }
    match to {
        Status::Complete => Err(Refusal::SignOff { id, target: Target::Complete }),
        Status::Closed => Err(Refusal::SignOff { id, target: Target::Closed }),
        _ if scene.policy == Policy::Strict
            && scene.ticket.status == Status::Thinking
            && !scene.creating =>
        {
            Err(Refusal::Promotion { id })
        }
        _ => Ok(()),
    }
}

/// How many tickets each active lane of a project holds, given the `activeLaneCap` setting.
pub fn lane_cap(policy: Policy, setting: u32) -> Option<u32> {
    (policy != Policy::Open && setting > 0).then_some(setting)
}
