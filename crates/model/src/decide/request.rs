//! An agent asks to finish a ticket, and a person answers.

use serde_json::json;

use super::{CommandRun, Draft, Ledger};
use crate::{Field, Proposed, Refusal, Status, Target, Verdict, limits};

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn request(
        &mut self,
        draft: &mut Draft,
        target: Target,
        note: &str,
    ) -> Result<(), L::Error> {
        draft.check_writable()?;
        let (id, status) = (draft.before.id.clone(), draft.before.status);
        if status.is_finished() {
            return Err(Refusal::RequestOnFinished { id, status }.into());
        }
        if target == Target::Complete && status != Status::Verification {
            return Err(Refusal::NotInVerification { id, status }.into());
        }
        if draft.before.awaiting().is_some_and(|request| request.target == target) {
            return Ok(());
        }
        let note = limits::text("the note", note.trim())?;
        draft.set(Field::Request, json!({ "target": target, "note": note }))?;
        draft.set(Field::Decision, ())?;
        let lead = if target == Target::Complete { "Asked to complete" } else { "Asked to close" };
        self.add_note(draft, Some(lead), note)
    }

    pub(super) fn decide(
        &mut self,
        draft: &mut Draft,
        verdict: Verdict,
        reason: &str,
        send_back: bool,
    ) -> Result<(), L::Error> {
        let id = draft.before.id.clone();

        draft.check_writable()?;
        let Some(target) = draft.before.awaiting().map(|request| request.target) else {
            return Err(Refusal::NothingToDecide { id }.into());
        };
        let reason = limits::text("the reason", reason.trim())?;
        draft.set(Field::Request, ())?;
        draft.set(
            Field::Decision,
            json!({ "verdict": verdict, "target": target, "reason": reason }),
        )?;
        match verdict {
            Verdict::Approved => draft.set(Field::Status, target.status())?,
            Verdict::Denied if send_back => draft.set(Field::Status, Status::Working)?,
            Verdict::Denied => {}
        }
        let verb = if verdict == Verdict::Approved { "Approved" } else { "Denied" };
        let subject = if target == Target::Complete { "completion" } else { "closing" };
        self.add_note(draft, Some(&format!("{verb} {subject}")), reason)
    }
}

/// Which proposal an answer is for; none for the request. `edits` can only be meant for a proposal.
pub(super) fn proposal_meant(
    draft: &Draft,
    named: Option<&str>,
    edits: bool,
) -> Result<Option<Proposed>, Refusal> {
    let (ticket, id) = (&draft.before, &draft.before.id);
    let pending: Vec<_> = ticket.pending_proposals().collect();
    match (named, &pending[..]) {
        (Some(named), _) => Ok(Some(ticket.proposal(named)?.clone())),
        (None, []) if edits => Err(Refusal::NoProposalToEdit { id: id.clone() }),
        (None, _) if !edits && (pending.is_empty() || ticket.awaiting().is_some()) => Ok(None),
        (None, [only]) => Ok(Some((*only).clone())),
        (None, several) => {
            let describe =
                |proposed: &&Proposed| format!("{} ({})", proposed.id, proposed.fields());
            let proposals = several.iter().map(describe).collect();
            Err(Refusal::SeveralProposals { id: id.clone(), proposals })
        }
    }
}
