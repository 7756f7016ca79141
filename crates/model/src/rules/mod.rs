//! Who may do what.
//!
//! Invariant: rules judge effects, not commands. Whatever the road (an edit, a creation, an
//! undo), each field that would change passes through [`check`], so there is no side door.
//!
//! Checked through every face by `cli/tests/suite/policy.rs`.

pub mod limits;
pub(crate) mod refusal;

use serde::Deserialize;
use serde_json::Value;

use crate::ticket::claim::Standing;
use crate::{Actor, Card, Field, LinkKind, Policy, Refusal, Status, Target, Ticket};

/// The circumstances of a write.
pub(crate) struct RuleContext<'a> {
    pub actor: &'a Actor,
    /// How the actor relates to the ticket's claim, if it has one.
    pub standing: Standing,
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
    /// The field is the blocked flag, and a person set it.
    pub is_flagged_by_person: bool,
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
pub(crate) fn check(context: &RuleContext, field: &Field, value: &Value) -> Result<(), Refusal> {
    let RuleContext { actor, policy, ticket, .. } = *context;
    let id = || ticket.id.clone();
    match field {
        Field::Trashed if value.is_null() => {
            return check_person(actor, format!("restore {}", id()));
        }
        Field::Trashed => return check_person(actor, format!("move {} to the trash", id())),
        Field::Decision if !value.is_null() && !context.undoing => {
            check_person(actor, format!("decide the request on {}", id()))?;
        }
        Field::Ruling(_) => check_person(actor, format!("decide a proposal on {}", id()))?,
        _ => {}
    }
    if actor.is_person() {
        return Ok(());
    }
    check_writable(actor, policy, ticket)?;
    check_holder(context, field, value)?;
    if context.disputed {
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
        Field::Status => check_move(context, Status::deserialize(value).unwrap_or_default()),
        Field::Blocked => allow(!context.is_flagged_by_person, false),
        Field::Created | Field::TaskDone(_) | Field::Request | Field::Decision => Ok(()),
        Field::Claim | Field::Proposal(_) => Ok(()),
        Field::Note(_) | Field::Commit(_) | Field::Attachment(_) => {
            allow(!value.is_null() && old_note.is_none() || context.undoing, false)
        }
        Field::Order => allow(context.moved || context.undoing, false),
        Field::Description => allow(draft || policy == Policy::Guarded, true),
        Field::Tag(_) | Field::Link(..) | Field::TaskText(_) | Field::TaskPosition(_) => {
            allow(draft, true)
        }
        Field::Archived => check_person(actor, format!("archive {} or bring it back", id())),
        _ => allow(context.creating, false),
    }
}

/// Another agent than the holder may add notes, or take a lapsed claim. One that may be the holder,
/// as DoStuff's nameless clients may, can do anything but end a live claim.
fn check_holder(context: &RuleContext, field: &Field, value: &Value) -> Result<(), Refusal> {
    let RuleContext { actor, ticket, standing, .. } = *context;
    let Some(claim) = &ticket.claim else { return Ok(()) };
    let name = actor.name.as_deref();
    let is_allowed = match (standing, field) {
        (Standing::Holder, _) | (_, Field::Note(_)) => true,
        (Standing::Unproven, Field::Claim) => claim.stale,
        // Going back to one of these lanes ends the claim.
        (Standing::Unproven, Field::Status) => {
            claim.stale
                || !matches!(Status::deserialize(value), Ok(Status::Thinking | Status::Planned))
        }
        (Standing::Unproven, _) => true,
        (Standing::Other, Field::Claim) => claim.stale && value["agent"].as_str() == name,
        (Standing::Other, _) => false,
    };
    if is_allowed {
        return Ok(());
    }
    let id = ticket.id.clone();
    let holder = claim.agent.clone();
    if name == Some(&holder) && !claim.stale {
        return Err(Refusal::HeldByNamesake { id, holder });
    }
    let from_you = name.is_some() && claim.taken_from.as_deref() == name;
    Err(Refusal::Held { id, holder, from_you, stale: claim.stale })
}

/// Whether the actor may add or remove a link that another ticket stores, and that points at
/// `target`. Such a link can hold `target` back, so a strict project locks it as it does its own. In
/// a guarded project a draft may point at any ticket, since that is how agents file related work.
pub(crate) fn check_link_target(
    actor: &Actor,
    policy: Policy,
    target: &Card,
    kind: LinkKind,
) -> Result<(), Refusal> {
    let is_locked = policy == Policy::Strict
        && target.status != Status::Thinking
        && kind != LinkKind::RelatesTo;
    if is_locked && !actor.is_person() {
        return Err(Refusal::Locked { id: target.id.clone(), field: "links", draft_only: true });
    }
    Ok(())
}

fn check_move(context: &RuleContext, to: Status) -> Result<(), Refusal> {
    let id = context.ticket.id.clone();
    if context.creating && to != Status::Thinking {
        return check_person(
            context.actor,
            format!("file a ticket into {to}; an agent's tickets start in Thinking"),
        );
    }
    match to {
        Status::Complete => Err(Refusal::SignOff { id, target: Target::Complete }),
        Status::Closed => Err(Refusal::SignOff { id, target: Target::Closed }),
        _ if context.policy == Policy::Strict
            && context.ticket.status == Status::Thinking
            && !context.creating =>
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
