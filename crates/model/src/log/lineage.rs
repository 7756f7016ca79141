//! Which writes still count, once undos are taken into account.
//!
//! An undo is a change like any other, but its value is not its author's. It brings back an earlier
//! write, which keeps its own author and time, and the writes in between no longer count. Undoing the
//! undo makes them count again.
//!
//! Checked by `cli/tests/suite/undo.rs` and `app/tests/approval.rs`.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use serde_json::Value;

use crate::{Change, ChangeId, CommandId, Field, Log, Time};

pub(crate) struct Lineage<'a> {
    log: &'a Log,
    by_id: HashMap<ChangeId, &'a Change>,
    /// For each change of an undo, the write that it brought back. None if it went back to before the
    /// field's first write.
    restored: HashMap<ChangeId, Option<&'a Change>>,
}

impl<'a> Lineage<'a> {
    pub fn of(log: &'a Log) -> Self {
        let by_id = log.changes().iter().map(|change| (change.id, change)).collect();
        let mut lineage = Self { log, by_id, restored: HashMap::new() };
        let targets: HashSet<_> =
            log.changes().iter().filter_map(|change| change.origin.undoes()).collect();
        let mut first_writes: HashMap<(CommandId, &Field), &Change> = HashMap::new();
        for change in log.changes() {
            if let Some(target) = change.origin.undoes() {
                let undone = first_writes.get(&(target, &change.field)).copied();
                let mut restored = lineage.find_restored(change, undone);
                if lineage.would_take_back_persons_write(change, restored) {
                    restored = Some(change);
                }
                lineage.restored.insert(change.id, restored);
            }
            if targets.contains(&change.command_id) {
                first_writes.entry((change.command_id, &change.field)).or_insert(change);
            }
        }
        lineage
    }

    /// An undo of one command brings back what `undone` replaced. An undo of an agent's work may reach
    /// further back. And an undo may write a value that the field never had, as when it trashes.
    fn find_restored(&self, undo: &'a Change, undone: Option<&'a Change>) -> Option<&'a Change> {
        let has_same_value = |change: &&Change| change.value == undo.value;
        let replaced = undone.into_iter().flat_map(|undone| self.replaced_by(undone));
        if let Some(replaced) = replaced.filter(has_same_value).max_by_key(|old| old.precedence()) {
            return self.original(replaced);
        }
        let earlier = self.before(undo).and_then(|before| self.writes(before).find(has_same_value));
        earlier.or((!undo.value.is_null()).then_some(undo))
    }

    /// Only a person can make a person's write stop counting. Anyone else's undo that reaches back past
    /// one counts as a write of its own.
    fn would_take_back_persons_write(
        &self,
        undo: &'a Change,
        restored: Option<&'a Change>,
    ) -> bool {
        let is_later = |write: &&Change| restored.is_none_or(|it| write.moment() > it.moment());
        let writes = self.before(undo).into_iter().flat_map(|before| self.writes(before));
        !undo.author.is_person()
            && writes.take_while(is_later).any(|write| write.author.is_person())
    }

    pub fn replaced_by(&self, change: &'a Change) -> impl Iterator<Item = &'a Change> {
        change.replaces.iter().filter_map(|id| self.by_id.get(id).copied())
    }

    /// What showed when `change` was made.
    fn before(&self, change: &'a Change) -> Option<&'a Change> {
        self.replaced_by(change).max_by_key(|old| old.precedence())
    }

    /// The write that an undo brought back; for any other change, the change itself.
    pub fn original(&self, change: &'a Change) -> Option<&'a Change> {
        self.restored.get(&change.id).copied().unwrap_or(Some(change))
    }

    /// Like `original`, but an undo that went back to before the first write stands for itself.
    pub fn source(&self, change: &'a Change) -> &'a Change {
        self.original(change).unwrap_or(change)
    }

    /// The writes that led to the value of `head` and have not been undone, newest first.
    pub fn writes(&self, head: &'a Change) -> impl Iterator<Item = &'a Change> {
        let previous = |change: &&'a Change| self.original(self.before(change)?);
        // Bounded, since merged logs could name each other in a ring.
        successors(self.original(head), previous).take(self.by_id.len())
    }

    /// `head`, and then each change that showed before it, whether or not it has been undone.
    fn chain(&self, head: &'a Change) -> impl Iterator<Item = &'a Change> {
        successors(Some(head), |change| self.before(change)).take(self.by_id.len())
    }

    /// The value that the field had at that time, whatever has been undone since.
    pub fn value_at(&self, head: &'a Change, at: Time) -> &'a Value {
        self.chain(head).find(|change| change.at <= at).map_or(&Value::Null, |change| &change.value)
    }

    /// Every write that has not been undone, in any field and on any side of a conflict.
    pub fn standing(&self) -> Vec<&'a Change> {
        let mut found = HashSet::new();
        let mut next: Vec<&Change> = self.log.heads().into_values().flatten().collect();
        while let Some(change) = next.pop() {
            if let Some(write) = self.original(change).filter(|write| found.insert(write.id)) {
                next.extend(self.replaced_by(write));
            }
        }
        self.log.changes().iter().filter(|change| found.contains(&change.id)).collect()
    }
}

/// Whether these changes, which one command made to one field, are an undo that brought a conflict back.
pub(crate) fn restores_conflict(changes: &[&Change]) -> bool {
    changes.len() > 1 && changes.iter().all(|change| change.origin.undoes().is_some())
}

impl Log {
    /// The commands that have been taken back here, wholly or in part, and not brought back since.
    pub(crate) fn undone_commands(&self) -> HashSet<CommandId> {
        let is_undo = |change: &&Change| change.origin.undoes().is_some();
        let undos: HashSet<_> =
            self.changes().iter().filter(is_undo).map(|change| change.command_id).collect();
        let mut undone = HashSet::new();
        if undos.is_empty() {
            return undone;
        }
        let standing = Lineage::of(self).standing();
        let standing_ids: HashSet<_> = standing.iter().map(|change| change.id).collect();
        // Undoing the creation of a ticket leaves its fields alone, and trashes it.
        let trashing = standing.iter().rfind(|change| change.field == Field::Trashed);
        let is_unmade = trashing.is_some_and(|change| is_undo(change) && !change.value.is_null());
        for change in self.changes().iter().rev() {
            match change.origin.undoes() {
                Some(target) if undos.contains(&target) && !undone.contains(&change.command_id) => {
                    undone.insert(target);
                }
                Some(_) => {}
                None if !standing_ids.contains(&change.id)
                    || (is_unmade && change.field == Field::Created) =>
                {
                    undone.insert(change.command_id);
                }
                None => {}
            }
        }
        undone
    }
}
