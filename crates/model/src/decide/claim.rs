//! Taking a ticket, and letting it go. The transaction makes a claim have one winner.

use serde_json::{Value, json};

use super::{Draft, Ledger, Run};
use crate::{Field, Patch, Refusal, Role, Status};

impl<L: Ledger> Run<'_, L> {
    pub(super) fn claim(
        &mut self,
        ticket: Option<&str>,
        tags: &[String],
        project: Option<&str>,
    ) -> Result<(), L::Error> {
        let reference = match ticket {
            Some(reference) => reference.to_owned(),
            None => self.ledger.next_ready(tags, project)?.to_string(),
        };
        self.each(&[reference], |run, draft| {
            draft.check_writable()?;
            let (id, status) = (&draft.before.id, draft.before.status);
            if status.is_finished() || draft.before.archived {
                let state = if status.is_finished() { status.as_str() } else { "archived" };
                return Err(Refusal::invalid(
                    format!("{id} is {state}"),
                    "claim without an id to take the next ready ticket",
                )
                .into());
            }
            if run.holds(draft) {
                return Ok(());
            }
            if ticket.is_some()
                && (draft.before.blocked.is_some()
                    || run.ledger.is_held_back(&draft.before.guid)?)
            {
                run.applied
                    .warnings
                    .push(format!("{id} is not ready: it is flagged, or waits for other tickets"));
            }
            let lead = run.take(draft)?;
            draft.set(Field::Status, Status::Working)?;
            run.add_note(draft, Some(&lead), "")
        })
    }

    fn holds(&self, draft: &Draft) -> bool {
        draft
            .before
            .claim
            .as_ref()
            .is_some_and(|claim| Some(&claim.agent) == self.context.actor.name.as_ref())
    }

    /// Gives the words for the record.
    fn take(&self, draft: &mut Draft) -> Result<String, Refusal> {
        let from = draft.before.claim.as_ref().map(|claim| claim.agent.clone());
        let (value, lead) = match from {
            Some(from) => (
                json!({ "agent": self.context.actor.name, "takenFrom": from }),
                format!("Took over from {from}"),
            ),
            None => (json!({ "agent": self.context.actor.name }), "Claimed".into()),
        };
        draft.set(Field::Claim, value)?;
        // What follows in this command is the new holder's work.
        draft.before.claim = None;
        Ok(lead)
    }

    /// A named agent that moves a free ticket to Working claims it too.
    pub(super) fn claim_by_editing(&self, draft: &mut Draft, patch: &Patch) -> Result<(), Refusal> {
        let (actor, eager) = (&self.context.actor, patch.foreign.claims);
        let starts = patch.status == Some(Status::Working)
            && (eager || draft.before.status != Status::Working);
        let lapsed = eager && draft.before.claim.as_ref().is_some_and(|claim| claim.stale);
        if (starts || lapsed)
            && actor.kind == Role::Agent
            && actor.name.is_some()
            && !self.holds(draft)
        {
            self.take(draft)?;
        }
        Ok(())
    }

    /// The ticket stays in its lane. In Working, it is the first that is ready.
    pub(super) fn release(&mut self, draft: &mut Draft, note: &str) -> Result<(), L::Error> {
        draft.check_writable()?;
        let Some(holder) = draft.before.claim.as_ref().map(|claim| claim.agent.clone()) else {
            return Ok(());
        };
        draft.set(Field::Claim, json!({ "released": true }))?;
        let lead =
            if self.holds(draft) { "Released".into() } else { format!("Released from {holder}") };
        self.add_note(draft, Some(&lead), note)
    }

    /// Runs as each ticket is saved: ends a claim that left its lanes, and renews the holder's.
    pub(super) fn tend_claim(&mut self, draft: &mut Draft) -> Result<(), L::Error> {
        let status = draft.get(&Field::Status);
        if *status != Status::Working.as_str() && *status != Status::Verification.as_str() {
            draft.follow(Field::Claim, Value::Null);
        }
        let Some(claim) =
            draft.before.claim.as_ref().filter(|_| self.context.actor.kind == Role::Agent)
        else {
            return Ok(());
        };
        if self.holds(draft) {
            self.ledger.renew(&draft.before.guid, self.context.now)?;
        } else if claim.taken_from.is_some() && claim.taken_from == self.context.actor.name {
            self.applied.warnings.push(format!(
                "{} has taken {} over from you; stop working on it",
                claim.agent, draft.before.id
            ));
        }
        Ok(())
    }
}
