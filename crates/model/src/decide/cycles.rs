//! Refusing a link that would make tickets wait for each other for ever.
//!
//! Each ticket has a start and a finish, and links put those in order: a blocker finishes before
//! the ticket that it blocks starts, and a child starts after its parent and finishes before it. A
//! link is refused if it closes a circle in that order. So an epic can neither block one of its own
//! descendants nor be blocked by one, directly or by way of other tickets.

use std::collections::HashSet;

use super::{CommandRun, Ledger};
use crate::{Card, Guid, LinkKind, Refusal};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Moment {
    Start(Guid),
    Finish(Guid),
}

impl<L: Ledger> CommandRun<'_, L> {
    /// Called once the link from `source` to `target` is stored.
    pub(super) fn check_no_cycle(
        &self,
        source: &Card,
        kind: LinkKind,
        target: &Card,
    ) -> Result<(), L::Error> {
        let start = |card: &Card| Moment::Start(card.guid.clone());
        let finish = |card: &Card| Moment::Finish(card.guid.clone());
        // The link puts the first of each pair before the second.
        let new_orderings = match kind {
            LinkKind::Blocks => vec![(finish(source), start(target))],
            LinkKind::ChildOf => {
                vec![(start(target), start(source)), (finish(source), finish(target))]
            }
            LinkKind::RelatesTo => Vec::new(),
        };
        for (earlier, later) in new_orderings {
            if self.leads_to(later, &earlier)? {
                let message = format!("\"{} {kind} {}\" would make a cycle", source.id, target.id);
                let hint = "remove one of the links that lead from one to the other; a parent waits for its children, \
                            and a child for its parent's blockers";
                return Err(Refusal::invalid(message, hint).into());
            }
        }
        Ok(())
    }

    /// A cycle that an import or a merge has brought does not trap the walk.
    fn leads_to(&self, from: Moment, to: &Moment) -> Result<bool, L::Error> {
        let mut seen = HashSet::new();
        let mut unvisited = vec![from];
        while let Some(moment) = unvisited.pop() {
            if moment == *to {
                return Ok(true);
            }
            if seen.insert(moment.clone()) {
                unvisited.extend(self.moments_after(moment)?);
            }
        }
        Ok(false)
    }

    fn moments_after(&self, moment: Moment) -> Result<Vec<Moment>, L::Error> {
        let (Moment::Start(guid) | Moment::Finish(guid)) = &moment;
        // The links of a ticket in the trash do not show, and hold nothing back.
        if self.ledger.card(guid)?.is_none_or(|card| card.trashed) {
            return Ok(Vec::new());
        }
        let mut later = Vec::new();
        if let Moment::Start(_) = moment {
            later.push(Moment::Finish(guid.clone()));
            later.extend(
                self.ledger.link_sources(guid, LinkKind::ChildOf)?.into_iter().map(Moment::Start),
            );
        } else {
            later.extend(
                self.ledger.link_targets(guid, LinkKind::Blocks)?.into_iter().map(Moment::Start),
            );
            later.extend(
                self.ledger.link_targets(guid, LinkKind::ChildOf)?.into_iter().map(Moment::Finish),
            );
        }
        Ok(later)
    }
}
