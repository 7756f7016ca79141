//! What agents changed in a ticket since a person last touched it.

use crate::{Delta, DeltaField, Event, Role};

/// The net effect: a field changed twice shows once, and one changed back does not show.
/// Notes, commits and requests are left out, since a review shows those themselves.
pub fn unreviewed(history: &[Event]) -> Vec<Delta> {
    use DeltaField as D;
    let start = history.iter().rposition(|event| event.by.is_person()).map_or(0, |last| last + 1);
    let mut net: Vec<Delta> = Vec::new();
    for delta in history[start..]
        .iter()
        .filter(|event| event.by.kind == Role::Agent)
        .flat_map(|event| &event.changes)
    {
        if matches!(
            delta.field,
            D::Note | D::Commit | D::Request | D::Decision | D::Claim | D::Proposal | D::Ruling
        ) {
            continue;
        }
        // Of a list, each entry is followed by its value; an addition starts a new one.
        let is_list = matches!(delta.field, D::Tag | D::Task | D::Link | D::Attachment | D::Alias);
        let continues = |earlier: &&mut Delta| {
            let same_entry = if delta.from.is_some() {
                earlier.to == delta.from
            } else {
                earlier.to.is_none() && earlier.from == delta.to
            };
            earlier.field == delta.field && (earlier.item == delta.item) && (!is_list || same_entry)
        };
        match net.iter_mut().rfind(continues) {
            Some(earlier) => earlier.to.clone_from(&delta.to),
            None => net.push(delta.clone()),
        }
    }
    net.retain(|delta| delta.from != delta.to || delta.field == D::Created);
    net
}
