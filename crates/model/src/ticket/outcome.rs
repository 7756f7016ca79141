//! What became of what an agent asked for.

use serde::Serialize;

use crate::{Actor, Refusal, Status, Target, Ticket, TicketId, Time, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub id: TicketId,
    pub status: Status,
    /// "approved", "denied" or "pending".
    pub verdict: &'static str,
    pub reason: String,
    /// For a request, what it asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// For a proposal, its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<String>,
    /// The person changed the proposal before accepting it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Actor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Time>,
}

impl Outcome {
    pub const PENDING: &str = "pending";

    /// Of that proposal; else of whatever was asked last, be it a request or a proposal.
    pub fn of(ticket: &Ticket, proposal: Option<&str>) -> Result<Self, Refusal> {
        let (id, status) = (ticket.id.clone(), ticket.status);
        if ticket.trashed {
            return Err(Refusal::Trashed { id });
        }
        let asked = ticket.request.is_some() || ticket.decision.is_some();
        let latest = ticket.proposals.last().filter(|last| !asked || last.at > ticket.requested_at);
        let proposed = proposal.map(|wanted| ticket.proposal(wanted)).transpose()?.or(latest);
        let mut outcome = Self {
            id,
            status,
            verdict: Self::PENDING,
            reason: String::new(),
            target: None,
            proposal: None,
            edited: false,
            by: None,
            at: None,
        };
        let answer = match (proposed, &ticket.request, &ticket.decision) {
            (Some(proposed), ..) => {
                outcome.proposal = Some(proposed.id.clone());
                outcome.edited = proposed.ruling.as_ref().is_some_and(|ruling| ruling.edited);
                proposed
                    .ruling
                    .as_ref()
                    .map(|ruling| (ruling.verdict, &ruling.reason, &ruling.by, ruling.at))
            }
            (None, Some(request), _) => {
                outcome.target = Some(request.target);
                None
            }
            (None, None, Some(decision)) => {
                outcome.target = Some(decision.target);
                Some((decision.verdict, &decision.reason, &decision.by, decision.at))
            }
            (None, None, None) if status.is_finished() => {
                return Ok(Self { verdict: Verdict::Approved.as_str(), ..outcome });
            }
            // Another tool may deny a request by clearing it.
            (None, None, None) if ticket.requested_at != Time::default() => {
                let reason = "The request was taken off the ticket.".into();
                return Ok(Self { verdict: Verdict::Denied.as_str(), reason, ..outcome });
            }
            (None, None, None) => {
                return Err(Refusal::NothingToWaitFor { id: ticket.id.clone() });
            }
        };
        Ok(match answer {
            Some((verdict, reason, by, at)) => Self {
                verdict: verdict.as_str(),
                reason: reason.clone(),
                by: Some(by.clone()),
                at: Some(at),
                ..outcome
            },
            None if status.is_finished() => Self {
                verdict: Verdict::Denied.as_str(),
                reason: format!("The ticket was set to {status} instead."),
                ..outcome
            },
            None => outcome,
        })
    }

    pub fn is_pending(&self) -> bool {
        self.verdict == Self::PENDING
    }
}
