//! What agents changed in a ticket since a person last touched it.

use crate::{Delta, DeltaField as D, Event, Role};

/// The net effect: a field changed twice shows once, and one changed back does not show.
/// Notes, commits and requests are left out, since a review shows those themselves.
///
/// What a person does in the course of a review, such as ruling on a proposal, says nothing of
/// the rest of the ticket. It takes only the fields that it writes off the list.
pub fn unreviewed(history: &[Event]) -> Vec<Delta> {
    let (mut net, mut requested) = (Vec::new(), false);
    for event in history {
        let fields = || event.changes.iter().map(|delta| delta.field);
        let in_review = fields().any(|field| field == D::Ruling)
            || fields().all(|field| matches!(field, D::Commit | D::Claim))
            || (requested && !fields().any(|field| field == D::Decision));
        match event.by.kind {
            Role::Agent => event.changes.iter().for_each(|delta| add(&mut net, delta)),
            Role::Person if in_review => {
                net.retain(|earlier| !event.changes.iter().any(|delta| continues(earlier, delta)))
            }
            Role::Person => net.clear(),
            Role::Import => {}
        }
        for delta in event.changes.iter().filter(|d| matches!(d.field, D::Request | D::Decision)) {
            requested = delta.field == D::Request && delta.to.is_some();
        }
    }
    net.retain(|delta| delta.from != delta.to || delta.field == D::Created);
    net
}

fn add(net: &mut Vec<Delta>, delta: &Delta) {
    if matches!(
        delta.field,
        D::Note | D::Commit | D::Request | D::Decision | D::Claim | D::Proposal | D::Ruling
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
    let is_list = matches!(delta.field, D::Tag | D::Task | D::Link | D::Attachment | D::Alias);
    let same_entry = if delta.from.is_some() {
        earlier.to == delta.from
    } else {
        earlier.to.is_none() && earlier.from == delta.to
    };
    earlier.field == delta.field && earlier.item == delta.item && (!is_list || same_entry)
}
