//! The log of one ticket or project.
//!
//! Invariant: the same set of changes gives the same log, in whatever order they arrive and
//! however often. So an import or a sync can always be repeated.
//!
//! A change names the ones it replaces, because two laptops rarely agree on the time. A clock
//! can decide which of two rival values shows, never which is kept.
//!
//! Checked by `store/tests/convergence.rs`.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Actor, ChangeId, CommandId, Field, Guid, Time};

/// An effect: this field now has this value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub id: ChangeId,
    pub field: Field,
    pub value: Value,
    pub at: Time,
    /// Orders the changes that share a time.
    pub step: u32,
    pub actor: Actor,
    pub command_id: CommandId,
    pub origin: Origin,
    pub replaces: Vec<ChangeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Local,
    Import,
    /// Reverts what that command did.
    Undo(CommandId),
}

impl Origin {
    /// From the two parts that it is stored as.
    pub fn of(imported: bool, undoes: Option<CommandId>) -> Self {
        if imported { Self::Import } else { undoes.map_or(Self::Local, Self::Undo) }
    }

    pub fn undoes(self) -> Option<CommandId> {
        if let Self::Undo(command_id) = self { Some(command_id) } else { None }
    }
}

impl Change {
    /// The value as a `T`; none when it is absent, or of a shape that this version does not know.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        Option::<T>::deserialize(&self.value).ok().flatten()
    }

    pub(crate) fn moment(&self) -> (Time, u32, ChangeId) {
        (self.at, self.step, self.id)
    }

    /// The greatest shows: a person's, then an agent's, then an import's; then the later.
    pub(crate) fn precedence(&self) -> impl Ord + use<> {
        (self.actor.kind, self.moment())
    }

    /// Whether this copy of a change takes the place of the `stored` one, which has the same id.
    /// A change is never rewritten, so one that reuses an id for another effect does not.
    pub fn prevails_over(&self, stored: &Self) -> bool {
        let has_same_effect = self.field == stored.field
            && self.value == stored.value
            && self.replaces == stored.replaces;
        has_same_effect && self.provenance() < stored.provenance()
    }

    /// Two clones that import one file make the same change at different moments. The least wins.
    fn provenance(&self) -> (Time, u32, &Actor, CommandId, Origin) {
        (self.at, self.step, &self.actor, self.command_id, self.origin)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Ticket,
    Project,
    /// Written by a later version; kept and passed on.
    Unknown(String),
}

impl Subject {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Ticket => "ticket",
            Self::Project => "project",
            Self::Unknown(name) => name,
        }
    }
}

impl From<&str> for Subject {
    fn from(name: &str) -> Self {
        match name {
            "ticket" => Self::Ticket,
            "project" => Self::Project,
            other => Self::Unknown(other.into()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    pub subject: Subject,
    pub guid: Guid,
    changes: Vec<Change>,
}

impl Log {
    pub fn new(subject: Subject, guid: Guid, changes: Vec<Change>) -> Self {
        let mut log = Self { subject, guid, changes: Vec::new() };
        log.merge(changes);
        log
    }

    /// Set union.
    pub fn merge(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.changes.extend(changes);
        self.changes
            .sort_by(|a, b| a.id.cmp(&b.id).then_with(|| a.provenance().cmp(&b.provenance())));
        self.changes.dedup_by_key(|change| change.id);
        self.changes.sort_by_key(Change::moment);
    }

    /// Oldest first.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Each field's unreplaced changes, with the one that shows last.
    pub fn heads(&self) -> Heads<'_> {
        let replaced: HashSet<_> =
            self.changes.iter().flat_map(|change| &change.replaces).collect();
        let mut heads: BTreeMap<_, Vec<&Change>> = BTreeMap::new();
        for change in self.changes.iter().filter(|change| !replaced.contains(&change.id)) {
            heads.entry(&change.field).or_default().push(change);
        }
        heads
            .values_mut()
            .for_each(|concurrent| concurrent.sort_by_key(|change| change.precedence()));
        heads
    }

    /// The change that shows for each field that has a value, oldest first.
    pub fn current(&self) -> Vec<&Change> {
        current(&self.heads())
    }

    /// The change that first wrote the value which an undo brought back; else `change` itself.
    pub(crate) fn original<'a>(&'a self, change: &'a Change) -> &'a Change {
        if !matches!(change.origin, Origin::Undo(_)) {
            return change;
        }
        let mut earlier =
            self.changes.iter().take_while(|old| old.id != change.id).collect::<Vec<_>>();
        earlier.retain(|old| {
            old.field == change.field
                && old.value == change.value
                && !matches!(old.origin, Origin::Undo(_))
        });
        earlier.pop().unwrap_or(change)
    }

    /// What showed when `change` was made.
    pub(crate) fn before(&self, change: &Change) -> Option<&Change> {
        if change.replaces.is_empty() {
            return None;
        }
        self.changes
            .iter()
            .filter(|old| change.replaces.contains(&old.id))
            .max_by_key(|old| old.precedence())
    }
}

pub(crate) type Heads<'a> = BTreeMap<&'a Field, Vec<&'a Change>>;

pub(crate) fn current<'a>(heads: &Heads<'a>) -> Vec<&'a Change> {
    let shown = heads.values().filter_map(|concurrent| concurrent.last().copied());
    let mut current: Vec<_> = shown.filter(|change| !change.value.is_null()).collect();
    current.sort_by_key(|change| change.moment());
    current
}
