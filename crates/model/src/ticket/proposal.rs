//! A change that an agent may not make, and asks a person for.
//!
//! A proposal holds effects, as the log does. So it can ask for whatever an edit can do, and it
//! knows the values that it started from.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::log::history;
use crate::{Actor, Delta, Field, Guid, Log, Ticket, Time, Verdict};

/// As it is stored and exported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposed {
    #[serde(default)]
    pub id: String,
    pub reason: String,
    pub effects: Vec<Effect>,
    #[serde(default)]
    pub at: Time,
    #[serde(default)]
    pub by: Actor,
    #[serde(default)]
    pub ruling: Option<Ruling>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub field: String,
    pub from: Value,
    pub to: Value,
    /// For a link that another ticket stores, that ticket.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<Guid>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub reason: String,
    /// The person changed it before accepting.
    #[serde(default)]
    pub edited: bool,
    #[serde(default)]
    pub at: Time,
    #[serde(default)]
    pub by: Actor,
}

/// A pending proposal, as a person reads it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Proposal {
    pub id: String,
    pub reason: String,
    pub at: Time,
    pub by: Actor,
    pub changes: Vec<ProposedChange>,
}

/// `from` is the value that the agent saw.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ProposedChange {
    #[serde(flatten)]
    pub change: Delta,
    /// The field has changed since it was proposed.
    pub stale: bool,
    /// The value now.
    pub now: Option<String>,
}

impl Proposed {
    /// Such as "title, tags".
    pub fn fields(&self) -> String {
        let mut labels: Vec<_> =
            self.effects.iter().map(|effect| Field::from(&*effect.field).label()).collect();
        labels.dedup();
        labels.join(", ")
    }
}

impl Proposal {
    /// Oldest first. `name_of` gives the id of a ticket or the name of a project.
    pub fn pending(ticket: &Ticket, log: &Log, name_of: &dyn Fn(&Guid) -> String) -> Vec<Self> {
        let read = |proposed: &Proposed| {
            let current: HashMap<_, _> =
                log.current().into_iter().map(|change| (&change.field, &change.value)).collect();
            let tasks =
                ticket.tasks.iter().map(|task| (task.id.as_str(), task.text.as_str())).collect();
            let describe = |effect: &Effect| {
                let field = Field::from(&*effect.field);
                if let (Field::Link(kind, _), Some(other)) = (&field, &effect.on) {
                    let change =
                        history::inbound_link(*kind, other, &effect.from, &effect.to, name_of);
                    return Some(ProposedChange { now: change.from.clone(), change, stale: false });
                }
                let now = current.get(&field).copied().unwrap_or(&Value::Null);
                Some(ProposedChange {
                    change: history::delta(&field, &effect.from, &effect.to, &tasks, name_of)?,
                    stale: *now != effect.from,
                    now: history::delta(&field, now, &effect.to, &tasks, name_of)
                        .and_then(|delta| delta.from),
                })
            };
            let Proposed { id, reason, at, by, .. } = proposed.clone();
            Self {
                id,
                reason,
                at,
                by,
                changes: proposed.effects.iter().filter_map(describe).collect(),
            }
        };
        ticket.open_proposals().map(read).collect()
    }
}
