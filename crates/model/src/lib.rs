//! Tickets, the changes they are made of, and the rules for making changes.
//!
//! Invariant: nothing here reads a file, a clock or a random source. The store hands those in
//! through [`Ledger`] and [`Context`], so each rule lives once and every face obeys it.

mod actor;
pub mod bridge;
mod card;
mod change;
mod claim;
mod command;
mod conflict;
mod decide;
mod field;
mod history;
mod ids;
mod incoming;
mod kinds;
pub mod limits;
mod outcome;
mod project;
mod proposal;
mod reference;
mod refusal;
mod review;
mod rules;
mod ticket;
mod time;

pub use actor::Actor;
pub use card::{Card, Detail, Linked};
pub use change::{Change, Log, Origin, Subject};
pub use claim::{Channel, Claim, Holder, Lease};
pub use command::{
    Applied, Command, Expect, Foreign, LinkTo, NewAttachment, NewTask, NoteEdit, Patch, Place,
    TaskEdit,
};
pub use conflict::{Conflict, Rival};
pub use decide::{Context, Ledger, Side, apply, import, overfull_lanes, renumber};
pub use field::Field;
pub use history::{Delta, DeltaField, Event, history};
pub use ids::{ChangeId, GroupId, Guid, TicketId, hash_of};
pub use incoming::{Batch, ImportMode, ImportReport, Incoming, Parts, Renumbered};
pub use kinds::{LinkKind, Policy, Priority, Relation, Role, Status, Target, TicketType, Verdict};
pub use outcome::Outcome;
pub use project::Project;
pub use proposal::{Effect, Proposal, Proposed, Ruling, Wish};
pub use reference::Reference;
pub use refusal::{Face, Problem, Refusal};
pub use review::unreviewed;
pub use rules::{check_person, lane_cap};
pub use ticket::{Attachment, Commit, Decision, Link, Move, Note, Request, Task, Ticket};
pub use time::Time;
