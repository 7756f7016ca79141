//! A person picks between the values of a conflict.

use serde_json::Value;

use super::{CommandRun, Draft, Ledger};
use crate::log::conflict;
use crate::log::lineage::Lineage;
use crate::{Change, CommandId, Field, Privilege, Refusal, limits};

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn settle(&mut self, draft: &mut Draft, ids: &[String]) -> Result<(), L::Error> {
        let id = draft.before.id.clone();
        Privilege::SettleConflict { id: id.clone() }.check(&self.context.actor)?;
        draft.check_writable()?;
        let log = draft.log.clone();
        let conflicts = conflict::open(&log, &log.heads());
        for wanted in limits::list("the list of values", ids)? {
            let is_wanted =
                |change: &&&Change| change.short_id().eq_ignore_ascii_case(wanted.trim());
            let found = conflicts
                .iter()
                .find_map(|values| Some((*values.iter().find(is_wanted)?, values)))
                .filter(|(chosen, _)| !draft.changes(&chosen.field));
            let (chosen, values) = found.ok_or_else(|| Refusal::NoConflictValue {
                id: id.clone(),
                value: wanted.clone(),
            })?;
            self.applied.confirmations.push(match chosen.value["verdict"].as_str() {
                Some(verdict) if chosen.field.is_answer() => {
                    format!("keep the answer \"{verdict}\" on {id}, and take back the other")
                }
                _ => format!("settle the {} of {id}", chosen.field.label()),
            });
            self.keep_value(draft, &chosen.field, chosen.value.clone())?;
            if chosen.field.is_answer() {
                self.keep_effects_of_answer(draft, chosen, values)?;
            }
        }
        Ok(())
    }

    fn keep_value(
        &mut self,
        draft: &mut Draft,
        field: &Field,
        value: Value,
    ) -> Result<(), L::Error> {
        if let (Field::Project, Some(project)) = (field, value.as_str()) {
            self.move_to_project(draft, project, false)?;
        }
        if draft.has_conflict(field) || draft.before.is_disputed(field) {
            draft.force_write(field.clone(), value);
        } else {
            draft.set_unchecked(field.clone(), value);
        }
        Ok(())
    }

    /// Leaves the ticket as if only the `chosen` answer had been given. Each answer's note stays, and so
    /// do other conflicts, and whatever has been written over an answer's effects since.
    fn keep_effects_of_answer(
        &mut self,
        draft: &mut Draft,
        chosen: &Change,
        answers: &[&Change],
    ) -> Result<(), L::Error> {
        let log = draft.log.clone();
        let lineage = Lineage::of(&log);
        let winner = lineage.source(chosen).command_id;
        let commands = answers.iter().map(|answer| lineage.source(answer).command_id);
        let losers: Vec<CommandId> = commands.filter(|command| *command != winner).collect();
        for (field, concurrent) in log.heads() {
            if !matches!(field, Field::Note(_) | Field::Id | Field::Alias(_))
                && !draft.before.is_disputed(field)
                && let Some(value) = value_without(&lineage, &concurrent, winner, &losers)
            {
                self.keep_value(draft, field, value)?;
            }
        }
        // An accepted proposal may have changed links that other tickets store.
        for links in self.ledger.inbound_links(&log.guid)? {
            let lineage = Lineage::of(&links);
            for (field, concurrent) in links.heads() {
                if let Some(value) = value_without(&lineage, &concurrent, winner, &losers) {
                    let mut other = self.open(&links.guid)?;
                    if !other.has_conflict(field) {
                        other.set_unchecked(field.clone(), value);
                        self.save(other)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The value of a field once the `losers` no longer count. None if no answer gave it a value that it has.
fn value_without<'a>(
    lineage: &Lineage<'a>,
    concurrent: &[&'a Change],
    winner: CommandId,
    losers: &[CommandId],
) -> Option<Value> {
    let is_winners = |change: &&&'a Change| lineage.source(change).command_id == winner;
    let is_losers = |change: &'a Change| losers.contains(&lineage.source(change).command_id);
    if let Some(change) = concurrent.iter().find(is_winners) {
        return Some(change.value.clone());
    }
    let lost = concurrent.iter().find(|change| is_losers(change))?;
    let remaining = concurrent.iter().copied().rfind(|change| !is_losers(change));
    let earlier = || lineage.writes(lost).find(|change| !is_losers(change));
    Some(remaining.or_else(earlier).map(|change| change.value.clone()).unwrap_or_default())
}
