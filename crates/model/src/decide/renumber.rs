//! Two clones that are apart may give one number to two tickets.
//!
//! A ticket that the team already knows by that number keeps it, and otherwise the oldest does. Any
//! ticket outranks one in the trash. The others get new numbers.

use serde_json::json;

use super::{CommandRun, Context, Ledger};
use crate::{Actor, Card, Fact, Field, Guid, Reference, Refusal, Renumbered, Subject};

/// An agent may have read the old number before the sync, and still be at work.
const OLD_NUMBER_MILLIS: i64 = 24 * 60 * 60 * 1000;

/// `holders` are all the tickets of each number that has several, each with whether the remote
/// already has it under that number.
pub fn renumber<L: Ledger>(
    ledger: &mut L,
    context: &Context,
    mut holders: Vec<(Card, bool)>,
) -> Result<Vec<(Guid, Renumbered)>, L::Error> {
    let mut run = CommandRun::start(ledger, context)?;
    holders.sort_by_cached_key(|(card, is_on_remote)| {
        (card.trashed, !is_on_remote, card.created_at, card.guid.clone())
    });
    let mut kept = std::collections::HashSet::new();
    let mut moved = Vec::new();
    for (Card { guid, id, updated_at, .. }, _) in holders {
        if kept.insert(id.clone()) {
            continue;
        }
        let to = run.next_id(&id.prefix)?;
        let fact = Fact {
            field: Field::Id,
            value: json!(to),
            at: context.now.after(updated_at),
            by: Actor::sync(),
        };
        run.append_facts(run.log(Subject::Ticket, &guid)?, vec![fact])?;
        moved.push((guid, Renumbered { from: id, to }));
    }
    Ok(moved)
}

impl<L: Ledger> CommandRun<'_, L> {
    /// The ticket that a write names. An agent may not use a number that has just changed hands.
    pub(super) fn lookup(&self, reference: &str) -> Result<Result<Card, Refusal>, L::Error> {
        let found = self.ledger.lookup(reference)?;
        let by_number = !matches!(Reference::parse(reference), Ok(Reference::Name(_)));
        if let Ok(now) = &found
            && by_number
            && !self.context.actor.is_person()
            && let Some(former) =
                self.ledger.former_holder(now, self.context.now.plus_millis(-OLD_NUMBER_MILLIS))?
        {
            return Err(
                Refusal::Renumbered { former: former.into(), now: now.clone().into() }.into()
            );
        }
        Ok(found)
    }
}
