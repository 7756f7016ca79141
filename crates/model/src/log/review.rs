//! What agents changed in a ticket since a person last touched it.

use crate::{Delta, Event, FieldKind, Role};

/// The net effect: a field changed twice shows once, and one changed back does not show.
/// Notes, commits and requests are left out, since a review shows those themselves.
///
/// What a person does in the course of a review, such as ruling on a proposal, says nothing of
/// the rest of the ticket. It takes only the fields that it writes off the list.
pub fn unreviewed(history: &[Event]) -> Vec<Delta> {
    let mut net = Vec::new();
    let mut requested = false;
    for event in history {
        let fields = || event.changes.iter().map(|delta| delta.field);
        let in_review = fields().any(|field| field == FieldKind::Ruling)
            || fields().all(|field| matches!(field, FieldKind::Commit | FieldKind::Claim))
            || (requested && !fields().any(|field| field == FieldKind::Decision));
        match (event.author, event.by.kind) {
            (Role::Person, _) if in_review => {
                net.retain(|earlier| !event.changes.iter().any(|delta| continues(earlier, delta)))
            }
            (Role::Person, _) => net.clear(),
            // A file may credit a person, but that is no sign that a person has looked.
            (Role::Import, Role::Import | Role::Person) => {}
            _ => event.changes.iter().for_each(|delta| add(&mut net, delta)),
        }
        for delta in event
            .changes
            .iter()
            .filter(|d| matches!(d.field, FieldKind::Request | FieldKind::Decision))
        {
            requested = delta.field == FieldKind::Request && delta.to.is_some();
        }
    }
    net.retain(|delta| delta.from != delta.to || delta.field == FieldKind::Created);
    net
}

fn add(net: &mut Vec<Delta>, delta: &Delta) {
    if matches!(
        delta.field,
        FieldKind::Note
            | FieldKind::Commit
            | FieldKind::Request
            | FieldKind::Decision
            | FieldKind::Claim
            | FieldKind::Proposal
            | FieldKind::Ruling
    ) {
        return;
    }
    match net.iter_mut().rfind(|earlier| continues(earlier, delta)) {
        Some(earlier) => earlier.to.clone_from(&delta.to),
        None => net.push(delta.clone()),
    }
}

/// Of a list, each entry is followed by its value; an addition starts a new one.
fn continues(earlier: &Delta, delta: &Delta) -> bool {
    let is_list = matches!(
        delta.field,
        FieldKind::Tag
            | FieldKind::TaskText
            | FieldKind::Link
            | FieldKind::Attachment
            | FieldKind::Alias
    );
    let same_entry = if delta.from.is_some() {
        earlier.to == delta.from
    } else {
        earlier.to.is_none() && earlier.from == delta.to
    };
    earlier.field == delta.field && earlier.item == delta.item && (!is_list || same_entry)
}
