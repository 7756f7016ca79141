//! Taking a command back. Undo appends: it erases nothing, and it obeys the rules.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{CommandRun, Draft, Ledger};
use crate::{Change, CommandId, Field, Log, Origin, Privilege, Project, Refusal, Subject, Ticket};

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn undo(
        &mut self,
        command: Option<CommandId>,
        ticket: Option<&str>,
    ) -> Result<(), L::Error> {
        let command_id = match (command, ticket) {
            (Some(command_id), _) => Some(command_id),
            (None, Some(reference)) => {
                self.ledger.last_command(None, Some(&self.lookup(reference)??.guid))?
            }
            (None, None) => self.ledger.last_command(Some(&self.context.actor), None)?,
        };
        let command_id = command_id.ok_or(Refusal::NothingToUndo)?;
        let touched = self.ledger.touched_by(command_id)?;
        if touched.is_empty() {
            return Err(Refusal::NoCommand { command: command_id }.into());
        }
        self.origin = Origin::Undo(command_id);

        for (subject, guid) in touched {
            if subject == Subject::Ticket {
                let mut draft = self.open(&guid)?;
                self.revert(&mut draft, command_id)?;
                self.named.push(guid);
                self.save(draft)?;
            } else if subject == Subject::Project {
                let mut draft = self.project_draft(&guid, self.policy(&guid))?;
                let name = Project::fold(&draft.log).name;
                self.revert(&mut draft, command_id)?;
                if draft.changes(&Field::Policy) {
                    self.applied.confirmations.push(format!("change the policy of {name} back"));
                }
                self.append(draft)?;
            }
        }
        if self.applied.command.is_none() {
            return Err(Refusal::NothingLeftOfCommand { command: command_id }.into());
        }
        Ok(())
    }

    /// Puts back each field that still holds what the command wrote.
    fn revert(&mut self, draft: &mut Draft, command_id: CommandId) -> Result<(), L::Error> {
        let made: Vec<&Change> =
            draft.log.changes().iter().filter(|change| change.command_id == command_id).collect();
        if made.iter().any(|change| change.author != self.context.actor) {
            Privilege::UndoOthersWork.check(&self.context.actor)?;
        }
        if made.iter().any(|change| change.field == Field::Created) {
            let unmakes = draft.log.subject == Subject::Ticket;
            return if unmakes { Ok(draft.set(Field::Trashed, true)?) } else { Ok(()) };
        }

        let mut fields: BTreeMap<Field, (Value, Value)> = BTreeMap::new();
        for change in made.into_iter().filter(|change| change.field != Field::Imported) {
            let old = || draft.log.before(change).map(|old| old.value.clone()).unwrap_or_default();
            fields.entry(change.field.clone()).or_insert_with(|| (old(), Value::Null)).1 =
                change.value.clone();
        }
        // When two clones import one file, one command makes the ticket and the other only names it.
        fields.retain(|field, (old, _)| *field != Field::Id || !old.is_null());
        let mut kept = BTreeSet::new();
        let stored_rank = draft.get(&Field::Order).as_f64();
        for (field, (old, new)) in fields {
            // A person who has since chosen the same value has made it theirs.
            let last = draft.log.changes().iter().rfind(|change| change.field == field);
            let adopted = !self.context.actor.is_person()
                && last.is_some_and(|last| last.author.is_person() && last.origin == Origin::Local);
            if *draft.get(&field) == new && !adopted {
                draft.set(field, old)?;
            } else if *draft.get(&field) != old && field != Field::Order {
                kept.insert(field.label());
            }
        }
        restore_place(draft, stored_rank, |change| change.command_id == command_id);
        let owner = if draft.log.subject == Subject::Ticket {
            draft.before.id.to_string()
        } else {
            "the project".into()
        };
        let warn = |label| format!("kept the {label} of {owner}, which changed again since");
        self.applied.warnings.extend(kept.into_iter().map(warn));
        Ok(())
    }
}

/// A card that an undo moves returns to the place it had before the first change that is `undone`.
pub(super) fn restore_place(
    draft: &mut Draft,
    stored_rank: Option<f64>,
    undone: impl Fn(&Change) -> bool,
) {
    let earlier = draft.log.changes().iter().take_while(|change| !undone(change));
    let fold = || {
        Ticket::fold(&Log::new(Subject::Ticket, draft.log.guid.clone(), earlier.cloned().collect()))
    };
    let then = draft.changes(&Field::Status).then(fold).flatten();
    if let Some(Ticket { rank, .. }) =
        then.filter(|then| *draft.get(&Field::Status) == then.status.as_str())
    {
        // A place holds only if it is written after the move, so an equal one is nudged.
        draft.set_unchecked(
            Field::Order,
            if stored_rank == Some(rank) { rank.next_up() } else { rank }.into(),
        );
    }
}
