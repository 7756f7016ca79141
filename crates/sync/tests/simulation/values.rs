//! The judge of "no edit is lost".

use std::collections::BTreeSet;

use dostuff_model::{Detail, Guid};

/// A ticket, a field and one of its values.
type Seen = (Guid, String, String);

/// What commands put on a screen, and what commands took off one.
#[derive(Default)]
pub struct Owed {
    written: BTreeSet<Seen>,
    replaced: BTreeSet<Seen>,
}

impl Owed {
    pub fn note(&mut self, before: &[Detail], after: &[Detail]) {
        let (before, after) = (visible(before), visible(after));
        self.written.extend(after.difference(&before).cloned());
        self.replaced.extend(before.difference(&after).cloned());
    }

    pub fn lost(&self, end: &[Detail]) -> Vec<Seen> {
        let kept = visible(end);
        let is_lost = |value: &&Seen| !kept.contains(value) && !self.replaced.contains(value);
        self.written.iter().filter(is_lost).cloned().collect()
    }
}

/// Each value that shows or is in a conflict.
fn visible(tickets: &[Detail]) -> BTreeSet<Seen> {
    let mut seen = BTreeSet::new();
    for Detail { ticket: t, conflicts, .. } in tickets {
        let mut add = |field: &str, value: &str| {
            if !value.is_empty() && value != "None" {
                seen.insert((
                    t.guid.clone(),
                    field.into(),
                    crate::secrets::without_spill(value).into(),
                ));
            }
        };
        add("Title", &t.title);
        add("Description", &t.description);
        add("Status", t.status.as_str());
        add("Priority", t.priority.as_str());
        t.tags.iter().for_each(|tag| add("Tag", tag));
        t.tasks.iter().for_each(|task| add("TaskText", &task.text));
        t.notes.iter().for_each(|note| add("Note", &note.text));
        for conflict in conflicts {
            let field = format!("{:?}", conflict.field);
            if ["Title", "Description", "Status", "Priority", "Tag", "TaskText"].contains(&&*field)
            {
                conflict
                    .values
                    .iter()
                    .flat_map(|candidate| &candidate.value)
                    .for_each(|value| add(&field, value));
            }
        }
    }
    seen
}

pub fn forget_leases(detail: &mut Detail) {
    let claims = detail.links.iter_mut().map(|link| &mut link.card.claim);
    for claim in claims.chain([&mut detail.ticket.claim]).flatten() {
        (claim.active_at, claim.expires_at, claim.stale) = (claim.at, None, false);
    }
}
