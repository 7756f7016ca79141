//! Turns a command into changes, or refuses it.
//!
//! Invariant: a refusal may come after some changes were appended, so the caller runs each
//! command in a transaction and rolls it back on an error.

mod claim;
mod cycles;
mod draft;
mod edit;
mod import;
mod links;
mod notes;
mod order;
mod project;
mod propose;
mod renumber;
mod request;
mod settle;
mod tasks;
mod undo;
mod undo_agent;

pub use import::{import, overfull_lanes};
pub use renumber::renumber;

use self::draft::Draft;
use crate::{
    Actor, Applied, Card, Change, Channel, Command, CommandId, Field, Guid, Holder, LinkKind, Log,
    Origin, Place, Policy, Project, Refusal, Status, Subject, Ticket, TicketId, Time, check_person,
    limits, rules,
};

/// The board, as a command sees it from inside its transaction. Appends show at once.
pub trait Ledger {
    type Error: From<Refusal>;

    /// Empty when the board has never heard of `guid`.
    fn changes(&self, guid: &Guid) -> Result<Vec<Change>, Self::Error>;
    /// `log` is the whole log, with `fresh` already in it.
    fn append(&mut self, log: &Log, fresh: &[Change]) -> Result<(), Self::Error>;
    /// The ticket with that number, id, handle or alias.
    fn lookup(&self, reference: &str) -> Result<Result<Card, Refusal>, Self::Error>;
    fn card(&self, guid: &Guid) -> Result<Option<Card>, Self::Error>;
    fn holder_of(&self, id: &TicketId) -> Result<Option<Guid>, Self::Error>;
    /// Another ticket that had this one's number in this clone, and lost it since then.
    fn former_holder(&self, now: &Card, since: Time) -> Result<Option<Card>, Self::Error>;
    /// The highest number that a ticket with this prefix ever had.
    fn last_number(&self, prefix: &str) -> Result<u32, Self::Error>;
    fn has_tickets(&self) -> Result<bool, Self::Error>;
    /// Every ticket outside the trash.
    fn untrashed(&self) -> Result<Vec<Guid>, Self::Error>;
    /// The default project first.
    fn projects(&self) -> Result<Vec<Project>, Self::Error>;
    fn lane_size(&self, project: &Guid, lane: Status) -> Result<usize, Self::Error>;
    /// The next ticket and its rank, going from `from`, or from the far end, towards `side`.
    fn neighbour(
        &self,
        project: &Guid,
        lane: Status,
        from: Option<&Guid>,
        side: Side,
    ) -> Result<Option<(Guid, f64)>, Self::Error>;
    fn link_targets(&self, source: &Guid, kind: LinkKind) -> Result<Vec<Guid>, Self::Error>;
    fn link_sources(&self, target: &Guid, kind: LinkKind) -> Result<Vec<Guid>, Self::Error>;
    fn touched_by(&self, command_id: CommandId) -> Result<Vec<(Subject, Guid)>, Self::Error>;
    /// The latest command that is no undo and was not undone, by this actor and on this ticket.
    fn last_command(
        &self,
        actor: Option<&Actor>,
        ticket: Option<&Guid>,
    ) -> Result<Option<CommandId>, Self::Error>;
    /// The tickets that this agent changed since then.
    fn touched_by_agent(&self, agent: &Actor, since: Time) -> Result<Vec<Guid>, Self::Error>;
    /// The first ready ticket, or a refusal that says why there is none.
    fn next_ready(&self, tags: &[String], project: Option<&str>) -> Result<Guid, Self::Error>;
    /// It waits for a blocker or a child.
    fn is_held_back(&self, ticket: &Guid) -> Result<bool, Self::Error>;
    /// Restarts the lease on the ticket's claim. This is not logged.
    fn renew(&mut self, ticket: &Guid, at: Time) -> Result<(), Self::Error>;
    /// Where in this clone the ticket's latest claim was held, if that is known.
    fn holder(&self, ticket: &Guid) -> Result<Option<Holder>, Self::Error>;
    fn set_holder(&mut self, ticket: &Guid, holder: &Holder) -> Result<(), Self::Error>;
    /// Whether this stdio connection is still open.
    fn is_connected(&self, connection: &str) -> bool;
    fn random(&mut self) -> Result<u128, Self::Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Above,
    Below,
}

#[derive(Clone, Debug)]
pub struct Context {
    pub actor: Actor,
    pub channel: Channel,
    pub now: Time,
    /// The lease of a claim that is taken now.
    pub lease_millis: i64,
    /// The `activeLaneCap` setting.
    pub lane_cap: u32,
}

pub fn apply<L: Ledger>(
    ledger: &mut L,
    context: &Context,
    command: &Command,
) -> Result<Applied, L::Error> {
    let mut context = context.clone();
    if matches!(command, Command::Claim { .. }) && context.actor.name.is_none() {
        context.actor.name = Some(format!("agent-{:06x}", ledger.random()? as u32 >> 8));
    }
    let mut run = CommandRun::start(ledger, &context)?;
    match command {
        Command::Create { patch } => run.create(patch)?,
        // Each goes above the one before, so the first named has to go last.
        Command::Edit { tickets, patch }
            if matches!(patch.place, Some(Place::Top | Place::After(_))) =>
        {
            let reversed: Vec<_> = tickets.iter().rev().cloned().collect();
            run.each(&reversed, |run, draft| run.edit(draft, patch))?;
            run.named.reverse();
        }
        Command::Edit { tickets, patch } => {
            run.each(tickets, |run, draft| run.edit(draft, patch))?
        }
        Command::Request { ticket, target, note } => run
            .each(std::slice::from_ref(ticket), |run, draft| {
                run.request(draft, *target, note.as_deref().unwrap_or_default())
            })?,
        Command::Decide { tickets, verdict, reason, send_back, proposal, patch } => {
            run.each(tickets, |run, draft| {
                check_person(
                    &run.context.actor,
                    format!("decide the request on {}", draft.before.id),
                )?;
                let reason = reason.as_deref().unwrap_or_default();
                match request::proposal_meant(draft, proposal.as_deref(), patch.is_some())? {
                    Some(proposed) => run.rule(draft, &proposed, *verdict, reason, patch.as_ref()),
                    None => run.decide(draft, *verdict, reason, *send_back == Some(true)),
                }
            })?
        }
        Command::Claim { ticket, tags, project, note } => {
            let tags = tags.as_deref().unwrap_or_default();
            run.claim(
                ticket.as_deref(),
                tags,
                project.as_deref(),
                note.as_deref().unwrap_or_default(),
            )?
        }
        Command::Release { tickets, note } => {
            run.each(tickets, |run, draft| run.release(draft, note.as_deref().unwrap_or_default()))?
        }
        Command::Propose { ticket, patch, reason } => {
            run.each(std::slice::from_ref(ticket), |run, draft| run.propose(draft, patch, reason))?
        }
        Command::Settle { ticket, values } => {
            run.each(std::slice::from_ref(ticket), |run, draft| run.settle(draft, values))?
        }
        Command::UndoAgent { agent, since } => {
            run.undo_agent(&Actor::agent(agent.as_deref()), since.unwrap_or_default())?
        }
        Command::Trash { tickets } => {
            run.each(tickets, |run, draft| run.set_trashed(draft, true))?
        }
        Command::Restore { tickets } => {
            run.each(tickets, |run, draft| run.set_trashed(draft, false))?
        }
        Command::Undo { command, ticket } => run.undo(*command, ticket.as_deref())?,
        Command::CreateProject { name, prefix, policy } => {
            run.create_project(name, prefix.as_deref(), *policy)?
        }
        Command::OpenProject { guid, key, name } => run.create_open_project(guid, key, name)?,
        Command::MapProject { project, path } => run.map_project(project, path)?,
        Command::EditProject { project, name, policy } => {
            run.edit_project(project, name.as_deref(), *policy)?
        }
    }
    run.finish()
}

/// One command in progress.
struct CommandRun<'a, L> {
    ledger: &'a mut L,
    context: &'a Context,
    command_id: CommandId,
    origin: Origin,
    /// A person is undoing many commands at once. The states on the way may break a cap or
    /// make a cycle, so neither refuses.
    restoring: bool,
    projects: Vec<Project>,
    named: Vec<Guid>,
    applied: Applied,
}

impl<'a, L: Ledger> CommandRun<'a, L> {
    fn start(ledger: &'a mut L, context: &'a Context) -> Result<Self, L::Error> {
        limits::line(
            "the author's name",
            context.actor.name.as_deref().unwrap_or_default(),
            limits::TITLE_CHARS,
        )?;
        let command_id = CommandId(ledger.random()? as u64);
        let projects = ledger.projects()?;
        Ok(Self {
            ledger,
            context,
            command_id,
            origin: Origin::Local,
            restoring: false,
            projects,
            named: Vec::new(),
            applied: Applied::default(),
        })
    }

    fn finish(mut self) -> Result<Applied, L::Error> {
        for guid in &self.named {
            self.applied.tickets.extend(self.ledger.card(guid)?);
        }
        Ok(self.applied)
    }

    fn each(
        &mut self,
        references: &[String],
        mut act: impl FnMut(&mut Self, &mut Draft) -> Result<(), L::Error>,
    ) -> Result<(), L::Error> {
        for reference in limits::list("the list of tickets", references)? {
            let guid = self.lookup(reference)??.guid;
            if !self.named.contains(&guid) {
                let mut draft = self.open(&guid)?;
                self.named.push(guid);
                act(self, &mut draft)?;
                self.save(draft)?;
            }
        }
        Ok(())
    }

    fn log(&self, subject: Subject, guid: &Guid) -> Result<Log, L::Error> {
        Ok(Log::new(subject, guid.clone(), self.ledger.changes(guid)?))
    }

    fn policy(&self, project: &Guid) -> Policy {
        self.projects
            .iter()
            .find(|known| known.guid == *project)
            .map(|known| known.policy)
            .unwrap_or_default()
    }

    fn open(&self, guid: &Guid) -> Result<Draft, L::Error> {
        let log = self.log(Subject::Ticket, guid)?;
        let mut before =
            Ticket::fold(&log).ok_or_else(|| Refusal::NoTicket { reference: guid.to_string() })?;
        if before.claim.is_some() {
            // The card knows whether the lease has run out.
            before.claim = self.ledger.card(guid)?.and_then(|card| card.claim);
        }
        let policy = self.policy(&before.project);
        let mut draft = Draft::new(log, before, policy, self.context, self.origin);
        draft.standing = self.standing(&draft)?;
        Ok(draft)
    }

    fn next_id(&self, prefix: &str) -> Result<TicketId, L::Error> {
        let number = self.ledger.last_number(prefix)? + 1;
        if number > TicketId::MAX_NUMBER {
            let hint = "file tickets in a new project: `dostuff project new NAME`";
            return Err(Refusal::invalid(
                format!("the prefix {prefix} has used its last number"),
                hint,
            )
            .into());
        }
        Ok(TicketId { prefix: prefix.into(), number })
    }

    /// Appends a draft's changes. False when it had none.
    fn append(&mut self, draft: Draft) -> Result<bool, L::Error> {
        let Some((log, fresh)) = draft.seal(self.command_id, || self.ledger.random())? else {
            return Ok(false);
        };
        self.ledger.append(&log, &fresh)?;
        self.applied.command = Some(self.command_id);
        Ok(true)
    }

    /// Appends a ticket's changes, then checks what only the whole board can tell.
    fn save(&mut self, mut draft: Draft) -> Result<(), L::Error> {
        let is_holder = self.keeps_claim(&draft);
        self.tend_claim(&mut draft)?;
        let (guid, creating, was) =
            (draft.before.guid.clone(), draft.creating, Card::from(&draft.before));
        let links = draft.changed_links();
        let decided = draft.sets(&Field::Decision);
        let is_changed = self.append(draft)?;
        let Some(now) = self.ledger.card(&guid)? else { return Ok(()) };
        if is_holder {
            self.remember_holder(&now)?;
        }
        if !is_changed {
            return Ok(());
        }
        let restoring = self.restoring;
        for (link, is_added) in links {
            let Some(target) = self.ledger.card(&link.target)? else { continue };
            rules::check_link_target(
                &self.context.actor,
                self.policy(&target.project),
                &target,
                link.kind,
            )?;
            if is_added && !restoring {
                self.check_no_cycle(&now, link.kind, &target)?;
            }
        }

        let lane_of = |card: &Card| {
            (!card.trashed && !card.archived).then(|| (card.project.clone(), card.status))
        };
        if lane_of(&now).is_some() && (creating || lane_of(&now) != lane_of(&was)) {
            match self.room(&now.project, now.status)? {
                Err(Refusal::LaneFull { lane, cap, .. }) if restoring => {
                    let warning = format!("{lane} went over its cap of {cap}");
                    self.applied.warnings.retain(|earlier| *earlier != warning);
                    self.applied.warnings.push(warning);
                }
                verdict => verdict?,
            }
        }
        let confirmations = &mut self.applied.confirmations;
        if now.trashed && !was.trashed {
            confirmations.push(format!("move {} to the trash", now.id));
        } else if now.status.is_finished() && now.status != was.status {
            confirmations.push(format!("set {} to {}", now.id, now.status));
        } else if decided {
            confirmations.push(format!("deny the request on {}", now.id));
        }
        Ok(())
    }

    /// Called once the ticket is in the lane.
    fn room(&self, project: &Guid, lane: Status) -> Result<Result<(), Refusal>, L::Error> {
        if let Some(cap) = rules::lane_cap(self.policy(project), self.context.lane_cap)
            .filter(|_| lane.is_active())
        {
            let held = self.ledger.lane_size(project, lane)?.saturating_sub(1);
            if held >= cap as usize {
                return Ok(Err(Refusal::LaneFull { lane, held, cap }));
            }
        }
        Ok(Ok(()))
    }

    fn set_trashed(&mut self, draft: &mut Draft, trashed: bool) -> Result<(), L::Error> {
        Ok(draft.set(Field::Trashed, trashed.then_some(true))?)
    }
}
