//! A person picks between the values of a conflict.

use super::{Draft, Ledger, Run};
use crate::{Field, Refusal, Rival, check_person, conflict, limits};

impl<L: Ledger> Run<'_, L> {
    pub(super) fn settle(&mut self, draft: &mut Draft, ids: &[String]) -> Result<(), L::Error> {
        let id = draft.before.id.clone();
        check_person(&self.context.actor, format!("settle a conflict on {id}"))?;
        draft.check_writable()?;
        for wanted in limits::list("the list of values", ids)? {
            let heads = draft.log.heads();
            let chosen = heads
                .values()
                .flat_map(|rivals| conflict::disputed(&draft.log, rivals))
                .find(|rival| Rival::id_of(rival).eq_ignore_ascii_case(wanted.trim()))
                .filter(|rival| !draft.changes(&rival.field))
                .map(|rival| (rival.field.clone(), rival.value.clone()));
            let (field, value) = chosen.ok_or_else(|| {
                Refusal::invalid(
                    format!("no open conflict of {id} has the value {wanted:?}"),
                    "the inbox gives each value's id; name one for each field",
                )
            })?;
            if let (Field::Project, Some(project)) = (&field, value.as_str()) {
                self.move_to_project(draft, project, false)?;
            }
            self.applied.weighty.push(format!("settle the {} of {id}", field.label()));
            draft.insist(field, value);
        }
        Ok(())
    }
}
