//! Taking back all that one agent did since a time.

use std::collections::BTreeSet;

use serde_json::Value;

use super::undo::restore_place;
use super::{CommandRun, Draft, Ledger};
use crate::{Actor, Change, Field, Log, Origin, Privilege, Refusal, Time};

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn undo_agent(&mut self, agent: &Actor, since: Time) -> Result<(), L::Error> {
        if *agent != self.context.actor {
            Privilege::UndoOthersWork.check(&self.context.actor)?;
        }
        let is_theirs = |change: &Change| change.author == *agent && change.at >= since;
        self.restoring = self.context.actor.is_person();
        let mut changed = 0;
        for guid in self.ledger.touched_by_agent(agent, since)? {
            let Some(last) = self
                .ledger
                .changes(&guid)?
                .into_iter()
                .filter(is_theirs)
                .max_by_key(Change::moment)
            else {
                continue;
            };
            self.origin = Origin::Undo(last.command_id);
            let mut draft = self.open(&guid)?;
            self.revert_agent(&mut draft, &is_theirs)?;
            // A note without words only records an edit. Where the edit is kept, so is its note.
            let is_wordless = |old: &Value| old["lead"].is_string() && old["text"] == "";
            if draft.effects().iter().any(|effect| !is_wordless(&effect.from)) {
                changed += 1;
                self.named.push(guid);
                self.save(draft)?;
            }
        }
        if changed == 0 {
            return Err(Refusal::NothingLeftOfAgent { agent: agent.to_string() }.into());
        }
        let tickets = if changed == 1 { "1 ticket".into() } else { format!("{changed} tickets") };
        self.applied.confirmations = vec![format!("undo the work of {agent} on {tickets}")];
        Ok(())
    }

    fn revert_agent(
        &mut self,
        draft: &mut Draft,
        is_theirs: &dyn Fn(&Change) -> bool,
    ) -> Result<(), Refusal> {
        let log = draft.log.clone();
        let id = draft.before.id.clone();
        if log.changes().iter().any(|change| change.field == Field::Created && is_theirs(change)) {
            if log.changes().iter().all(|change| is_theirs(change) || change.field == Field::Order)
            {
                return draft.set(Field::Trashed, true);
            }
            if !draft.before.trashed {
                self.applied
                    .warnings
                    .push(format!("kept {id}, which the agent filed and others have worked on"));
            }
        }
        let touched: BTreeSet<_> = log
            .changes()
            .iter()
            .filter(|change| is_theirs(change))
            .map(|change| &change.field)
            .collect();
        let mut kept = BTreeSet::new();
        let stored_rank = draft.get(&Field::Order).as_f64();
        for (field, concurrent) in
            log.heads().into_iter().filter(|(field, _)| touched.contains(field))
        {
            let Some(head) = concurrent.last() else { continue };
            // A person's answer stands, and so does what it answered.
            if matches!(field, Field::Proposal(id) if !draft.get(&Field::Ruling(id.clone())).is_null())
            {
                continue;
            }
            match value_without(&log, head, is_theirs) {
                Some(value) => draft.set(field.clone(), value)?,
                None if matches!(head.origin, Origin::Undo(_))
                    || matches!(
                        field,
                        Field::Claim | Field::Request | Field::Decision | Field::Order
                    ) => {}
                None => {
                    kept.insert(field.label());
                }
            }
        }
        restore_place(draft, stored_rank, is_theirs);
        self.applied.warnings.extend(
            kept.into_iter()
                .map(|label| format!("kept the {label} of {id}, which others changed since")),
        );
        Ok(())
    }
}

/// What the field held before the agent's latest run of writes. None when another wrote it last.
fn value_without(log: &Log, head: &Change, is_theirs: &dyn Fn(&Change) -> bool) -> Option<Value> {
    let creation = log
        .changes()
        .iter()
        .find(|change| change.field == Field::Created)
        .map(|change| change.command_id);
    let mut at = Some(head);
    let mut met_theirs = false;
    // Bounded, since merged logs could name each other in a ring.
    for _ in log.changes() {
        let Some(change) = at else { break };
        // Someone's undo of one of these writes brought an earlier one back.
        let undone = log
            .before(change)
            .filter(|old| change.origin == Origin::Undo(old.command_id) && is_theirs(old));
        at = match undone {
            Some(old)
                if log.before(old).map_or(&Value::Null, |older| &older.value) == &change.value =>
            {
                log.before(old)
            }
            _ if !is_theirs(change) => break,
            _ if Some(change.command_id) == creation => return Some(change.value.clone()),
            _ => {
                met_theirs = true;
                log.before(change)
            }
        };
    }
    met_theirs.then(|| at.map(|change| change.value.clone()).unwrap_or_default())
}
