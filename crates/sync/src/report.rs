//! What a cycle did.

use std::collections::HashSet;

use dostuff_model::{Card, Guid, Log, Subject};
use dostuff_store::{Erased, NewNumber};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub remote: String,
    pub received: Flow,
    pub sent: Flow,
    /// What came from DoStuff's ref; none when the remote has no such ref.
    pub bridged: Option<Flow>,
    /// How many tickets were written to DoStuff's ref.
    pub published: usize,
    /// What other clones' redactions have taken from this one.
    pub erased: Vec<Erased>,
    /// The remote's history was rewritten, without what has been erased here.
    pub rewritten: bool,
    pub renumbered: Vec<NewNumber>,
    /// Every ticket that has a conflict now.
    pub conflicts: Vec<Card>,
    /// All remote files set aside so far, not only in this cycle.
    pub set_aside: Vec<SetAside>,
    /// For each attachment whose bytes could not be sent, what is wrong with it.
    pub lost_attachments: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Flow {
    pub changes: usize,
    #[serde(serialize_with = "count")]
    pub tickets: HashSet<Guid>,
    pub files: usize,
}

fn count<S: Serializer>(set: &HashSet<Guid>, serializer: S) -> Result<S::Ok, S::Error> {
    set.len().serialize(serializer)
}

impl Flow {
    pub fn is_empty(&self) -> bool {
        self.changes + self.files == 0
    }

    pub(crate) fn add(&mut self, log: &Log, changes: usize) {
        self.changes += changes;
        if changes > 0 && log.subject == Subject::Ticket {
            self.tickets.insert(log.guid.clone());
        }
    }
}

/// A file on the remote that this clone cannot use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SetAside {
    pub path: String,
    pub reason: String,
}
