//! Adding, editing and removing notes.

use super::{CommandRun, Draft, Ledger};
use crate::{Field, Note, NoteEdit, Patch, limits};

impl<L: Ledger> CommandRun<'_, L> {
    /// With neither a lead nor a text, there is no note.
    pub(super) fn add_note(
        &mut self,
        draft: &mut Draft,
        lead: Option<&str>,
        text: &str,
    ) -> Result<(), L::Error> {
        let text = if text.trim().is_empty() { "" } else { text };
        if lead.is_none() && text.is_empty() { Ok(()) } else { self.write_note(draft, lead, text) }
    }

    fn write_note(
        &mut self,
        draft: &mut Draft,
        lead: Option<&str>,
        text: &str,
    ) -> Result<(), L::Error> {
        let value = Note::value(lead, limits::text("the note", text)?);
        Ok(draft.set(Field::Note(format!("{:016x}", self.ledger.random()? as u64)), value)?)
    }

    pub(super) fn set_notes(&mut self, draft: &mut Draft, patch: &Patch) -> Result<(), L::Error> {
        const WHAT: &str = "the list of notes";
        for NoteEdit { id, text } in
            limits::list(WHAT, patch.edit_notes.as_deref().unwrap_or_default())?
        {
            let value = Note::value(
                draft.before.note(id)?.lead.as_deref(),
                limits::text("the note", text)?,
            );
            draft.set(Field::Note(id.clone()), value)?;
        }
        for id in limits::list(WHAT, patch.remove_notes.as_deref().unwrap_or_default())? {
            draft.set(Field::Note(draft.before.note(id)?.id.clone()), ())?;
        }
        patch.add_notes.iter().try_for_each(|text| self.write_note(draft, None, text))
    }
}
