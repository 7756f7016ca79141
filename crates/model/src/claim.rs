//! Who holds a ticket, and for how long.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    pub agent: String,
    /// Whose claim this one ended.
    #[serde(default)]
    pub taken_from: Option<String>,
    #[serde(default)]
    pub at: Time,
    /// The holder's last write, or the last decision that it waited for.
    #[serde(default)]
    pub active_at: Time,
    /// Null while a decision is awaited, since the lease does not run then.
    #[serde(default)]
    pub expires_at: Option<Time>,
    /// The lease has run out, and another agent may take the ticket.
    #[serde(default)]
    pub stale: bool,
}

/// The clock that claims are read against.
#[derive(Clone, Copy, Debug)]
pub struct Lease {
    pub now: Time,
    pub millis: i64,
}

impl Lease {
    /// A claim last active before this is stale.
    pub fn cutoff(self) -> Time {
        self.now.plus_millis(-self.millis)
    }

    /// Fills in what the log cannot know. `renewed` is the last renewal that changed nothing else.
    pub fn date(self, claim: &mut Claim, renewed: Option<Time>, awaiting: bool) {
        claim.active_at = claim.active_at.max(renewed.unwrap_or_default());
        claim.expires_at = (!awaiting).then(|| claim.active_at.plus_millis(self.millis));
        claim.stale = !awaiting && claim.active_at < self.cutoff();
    }
}
