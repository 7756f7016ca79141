//! A ticket's checklist.

use super::{CommandRun, Draft, Ledger};
use crate::{Field, NewTask, Patch, Refusal, limits};

impl<L: Ledger> CommandRun<'_, L> {
    pub(super) fn set_tasks(&mut self, draft: &mut Draft, patch: &Patch) -> Result<(), L::Error> {
        let mut order: Vec<String> =
            draft.before.tasks.iter().map(|task| task.id.clone()).collect();
        let mut unwanted = if patch.tasks.is_some() { order.clone() } else { Vec::new() };
        for reference in listed(&patch.remove_tasks)? {
            unwanted.push(draft.before.task(reference)?.id.clone());
        }
        for id in unwanted {
            order.retain(|kept| *kept != id);
            draft.set(Field::TaskText(id), ())?;
        }

        for edit in listed(&patch.edit_tasks)? {
            let id = draft.before.task(&edit.id)?.id.clone();
            let Some(from) = order.iter().position(|kept| *kept == id) else { continue };
            if let Some(text) = &edit.text {
                draft.set(Field::TaskText(id.clone()), task_text(text)?)?;
            }
            if let Some(done) = edit.done {
                draft.set(Field::TaskDone(id.clone()), done.then_some(true))?;
            }
            if let Some(to) = edit.index.map(|to| to.min(order.len() - 1)).filter(|to| *to != from)
            {
                order.remove(from);
                order.insert(to, id);
                for (position, id) in order.iter().enumerate() {
                    draft.set(Field::TaskPosition(id.clone()), position as f64)?;
                }
            }
        }

        let last = order.last().and_then(|id| draft.get(&Field::TaskPosition(id.clone())).as_f64());
        let mut position = last.unwrap_or(-1.0);
        for NewTask { text, done } in listed(&patch.tasks)?.iter().chain(listed(&patch.add_tasks)?)
        {
            // Short, because agents read and repeat these; it need only be unique in its ticket.
            let id = format!("t{:08x}", self.ledger.random()? as u32);
            position += 1.0;
            draft.set(Field::TaskText(id.clone()), task_text(text)?)?;
            draft.set(Field::TaskPosition(id.clone()), position)?;
            draft.set(Field::TaskDone(id), done.filter(|done| *done))?;
        }
        Ok(())
    }
}

fn listed<T>(items: &Option<Vec<T>>) -> Result<&[T], Refusal> {
    limits::list("the list of tasks", items.as_deref().unwrap_or_default())
}

fn task_text(text: &str) -> Result<&str, Refusal> {
    match limits::line("the task", text, limits::LINE_CHARS)? {
        "" => Err(Refusal::EmptyTask),
        text => Ok(text),
    }
}
