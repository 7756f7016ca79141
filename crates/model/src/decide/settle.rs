//! A person picks between the values of a conflict.

use super::{CommandRun, Draft, Ledger};
use crate::log::conflict;
use crate::{ConflictValue, Field, Privilege, Refusal, limits};

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn settle(&mut self, draft: &mut Draft, ids: &[String]) -> Result<(), L::Error> {
        let id = draft.before.id.clone();
        Privilege::SettleConflict { id: id.clone() }.check(&self.context.actor)?;
        draft.check_writable()?;
        for wanted in limits::list("the list of values", ids)? {
            let heads = draft.log.heads();
            let chosen = heads
                .values()
                .flat_map(|concurrent| conflict::disputed(&draft.log, concurrent))
                .find(|candidate| {
                    ConflictValue::id_of(candidate).eq_ignore_ascii_case(wanted.trim())
                })
                .filter(|candidate| !draft.changes(&candidate.field))
                .map(|candidate| (candidate.field.clone(), candidate.value.clone()));
            let (field, value) = chosen.ok_or_else(|| Refusal::NoConflictValue {
                id: id.clone(),
                value: wanted.clone(),
            })?;
            if let (Field::Project, Some(project)) = (&field, value.as_str()) {
                self.move_to_project(draft, project, false)?;
            }
            self.applied.confirmations.push(format!("settle the {} of {id}", field.label()));
            draft.force_write(field, value);
        }
        Ok(())
    }
}
