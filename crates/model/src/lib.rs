//! Tickets, the changes they are made of, and the rules for making changes.
//!
//! Invariant: nothing here reads a file, a clock or a random source. The store hands those in
//! through [`Ledger`] and [`Context`], so each rule lives once and every face obeys it.

mod actor;
pub mod bridge;
mod command;
mod decide;
mod ids;
mod incoming;
mod kinds;
mod log;
mod project;
mod rules;
mod ticket;
mod time;

pub use actor::Actor;
pub use command::{
    Applied, Command, Expect, Foreign, LinkTo, NewAttachment, NewTask, NoteEdit, Patch, Place,
    TaskEdit,
};
pub use decide::{Context, Ledger, Side, apply, import, overfull_lanes, renumber};
pub use ids::{ChangeId, CommandId, Guid, TicketId, hash_of};
pub use incoming::{Batch, ImportMode, ImportReport, Incoming, Parts, Renumbered};
pub use kinds::{LinkKind, Policy, Priority, Relation, Role, Status, Target, TicketType, Verdict};
pub use log::change::{Change, Log, Origin, Subject};
pub use log::conflict::{Conflict, ConflictValue};
pub use log::field::Field;
pub use log::history::{Delta, DeltaField, Event, history};
pub use log::review::unreviewed;
pub use project::Project;
pub use rules::limits;
pub use rules::refusal::{Face, Problem, Refusal};
pub use rules::{check_person, lane_cap};
pub use ticket::card::{Card, Detail, Linked};
pub use ticket::claim::{Channel, Claim, Holder, Lease};
pub use ticket::outcome::Outcome;
pub use ticket::proposal::{Effect, Proposal, Proposed, ProposedChange, Ruling};
pub use ticket::reference::Reference;
pub use ticket::{Attachment, Commit, Decision, Link, Move, Note, Request, Task, Ticket};
pub use time::Time;
