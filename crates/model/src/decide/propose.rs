//! Proposing a change, and ruling on it.

use serde_json::json;

use super::{CommandRun, Draft, Ledger};
use crate::{Effect, Field, Patch, Proposed, Refusal, Status, Target, Verdict, limits};

/// So that one agent cannot bury the inbox.
const PENDING_PER_TICKET: usize = 20;

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn propose(
        &mut self,
        draft: &mut Draft,
        patch: &Patch,
        reason: &str,
    ) -> Result<(), L::Error> {
        draft.check_writable()?;
        let id = draft.before.id.clone();
        let reason = limits::text("the reason", reason.trim())?;
        if reason.is_empty() {
            return Err(Refusal::invalid(
                "the proposal has no reason",
                "say why the change is needed",
            )
            .into());
        }
        if draft.before.status.is_finished() {
            return Err(Refusal::invalid(
                format!("{id} is {}", draft.before.status),
                "file a new ticket instead",
            )
            .into());
        }
        if let Some(status) = patch.status.filter(|status| status.is_finished()) {
            let target = if status == Status::Complete { Target::Complete } else { Target::Closed };
            return Err(Refusal::SignOff { id, target }.into());
        }
        let has_notes =
            patch.note.is_some() || patch.edit_notes.is_some() || patch.remove_notes.is_some();
        if patch.place.is_some() || has_notes || patch.commit.is_some() {
            return Err(Refusal::invalid(
                "a note, a commit or a place in the lane cannot be proposed",
                "leave it out",
            )
            .into());
        }

        let mut sketch = self.open(&draft.before.guid)?.into_sketch();
        self.set_fields(&mut sketch, patch)?;
        // The number in another project is given when the move happens.
        let mut effects = sketch.effects();
        effects
            .retain(|effect| !matches!(Field::from(&*effect.field), Field::Id | Field::Alias(_)));
        if effects.is_empty() {
            return Err(Refusal::invalid(
                format!("the proposal would change nothing in {id}"),
                "give at least one new value",
            )
            .into());
        }
        if let Some(same) = draft.before.pending_proposals().find(|pending| {
            without_new_task_ids(&pending.effects) == without_new_task_ids(&effects)
        }) {
            self.applied.proposal = Some(same.id.clone());
            return Ok(());
        }
        if draft.before.pending_proposals().count() >= PENDING_PER_TICKET {
            let message = format!(
                "{id} already has {PENDING_PER_TICKET} proposals pending, which is the limit"
            );
            return Err(Refusal::invalid(message, "wait for a person to decide them").into());
        }
        let name = format!("p{:06x}", self.ledger.random()? as u32 >> 8);
        draft
            .set(Field::Proposal(name.clone()), json!({ "reason": reason, "effects": effects }))?;
        self.applied.proposal = Some(name);
        Ok(())
    }

    /// `edits` goes over the proposal's own values.
    pub(super) fn rule(
        &mut self,
        draft: &mut Draft,
        proposed: &Proposed,
        verdict: Verdict,
        reason: &str,
        edits: Option<&Patch>,
    ) -> Result<(), L::Error> {
        let id = draft.before.id.clone();

        draft.check_writable()?;
        if let Some(ruling) = &proposed.ruling {
            return Err(Refusal::invalid(
                format!("that proposal on {id} was already {}", ruling.verdict),
                "the inbox lists what is pending",
            )
            .into());
        }
        let (mut edited, mut stale) = (false, Vec::new());
        if verdict == Verdict::Approved {
            for effect in &proposed.effects {
                let field = Field::from(&*effect.field);
                if effect.on.is_none() && ![&effect.from, &effect.to].contains(&draft.get(&field)) {
                    stale.push(field.label());
                }
                self.enact(draft, field, effect)?;
            }
            let as_proposed = draft.effects();
            edits.map(|edits| self.set_fields(draft, edits)).transpose()?;
            edited = draft.effects().iter().any(|e| !as_proposed.contains(e))
                || draft.effects().len() != as_proposed.len();
        }
        let reason = limits::text("the reason", reason.trim())?;
        draft.set(
            Field::Ruling(proposed.id.clone()),
            json!({ "verdict": verdict, "reason": reason, "edited": edited }),
        )?;

        let (wish, verb) = (
            format!("the proposal for the {}", proposed.fields()),
            if verdict == Verdict::Approved { "accept" } else { "deny" },
        );
        let since = if stale.is_empty() {
            String::new()
        } else {
            format!(" (its {} changed after it was proposed)", stale.join(", "))
        };
        self.applied.confirmations.push(format!("{verb} {wish} of {id}{since}"));
        self.applied.proposal = Some(proposed.id.clone());
        let done = if verdict == Verdict::Approved { "Accepted" } else { "Denied" };
        self.add_note(draft, Some(&format!("{done} {wish}")), reason)
    }

    /// An import can bring any proposal, so only the kinds that `propose` makes and a person is
    /// shown are enacted.
    fn enact(&mut self, draft: &mut Draft, field: Field, effect: &Effect) -> Result<(), L::Error> {
        use Field as F;
        match (&field, &effect.on) {
            (F::Link(kind, _), Some(other)) => {
                self.set_link(draft, kind.relation(true), other, !effect.to.is_null())
            }
            (F::Project, _) => {
                self.move_to_project(draft, effect.to.as_str().unwrap_or_default(), false)
            }
            (
                F::Title
                | F::Description
                | F::Criteria
                | F::Type
                | F::Priority
                | F::Status
                | F::Blocked
                | F::Archived
                | F::Assignee
                | F::StartDate
                | F::DueDate
                | F::Branch
                | F::Tag(_)
                | F::Link(..)
                | F::TaskText(_)
                | F::TaskDone(_)
                | F::TaskPosition(_)
                | F::Attachment(_),
                None,
            ) => Ok(draft.set(field, &effect.to)?),
            _ => Ok(()),
        }
    }
}

/// The effects without the ids of new tasks, which differ each time the same thing is proposed.
fn without_new_task_ids(effects: &[Effect]) -> Vec<Effect> {
    let anonymous = |effect: &Effect| match Field::from(&*effect.field) {
        Field::TaskText(_) | Field::TaskPosition(_) if effect.from.is_null() => {
            Effect { field: String::new(), ..effect.clone() }
        }
        _ => effect.clone(),
    };
    effects.iter().map(anonymous).collect()
}
