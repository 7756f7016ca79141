//! Taking in another board's tickets.
//!
//! Invariant: an imported change takes its id from its ticket, field, value and what it replaces.
//! So a second import adds nothing, and two clones that import one file agree.
//!
//! A field edited here is never overwritten. One that only imports have written follows the file,
//! if the file's ticket is newer than the last one imported.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{CommandRun, Context, Ledger};
use crate::rules::board;
use crate::{
    Actor, Batch, Change, ChangeId, Fact, Field, Guid, ImportMode, ImportReport, Incoming, Log,
    Origin, Policy, Privilege, Project, Refusal, Renumbered, Role, Status, Subject, Ticket,
    TicketId, Time, note_ids_by_content,
};

const FUTURE_TIMES: &str = "the source dates some events in the future, so they are dated now";

/// `progress` hears how many tickets are done.
pub fn import<L: Ledger>(
    ledger: &mut L,
    context: &Context,
    batch: Batch,
    mode: ImportMode,
    progress: &mut dyn FnMut(usize),
) -> Result<ImportReport, L::Error> {
    if ledger.has_tickets()? {
        Privilege::ImportBesideTickets.check(&context.actor)?;
    }
    let mut run = CommandRun::start(ledger, context)?;
    let mut report = ImportReport::default();
    let homes = run.import_projects(batch.projects, &mut report)?;

    for (project, last) in batch.spent {
        if let Some(home) = homes.get(&project)
            && run.next_id(&last.prefix)?.number <= last.number
        {
            let log = run.log(Subject::Project, home)?;
            run.append_facts(log, vec![Fact::unsigned(Field::Id, json!(last), context.now)])?;
        }
    }

    // Tickets of one moment keep the order of their source.
    let mut tickets = batch.tickets;
    tickets.sort_by_cached_key(|incoming| incoming.ticket.created_at);
    let mut last_numbers: HashMap<String, u32> = HashMap::new();
    for TicketId { prefix, number } in tickets.iter().map(|incoming| &incoming.ticket.id) {
        let last = last_numbers.entry(prefix.clone()).or_default();
        *last = (*last).max(*number);
    }
    let mut present = HashSet::new();
    for (done, mut incoming) in tickets.into_iter().enumerate() {
        incoming.ticket.project =
            homes.get(&incoming.ticket.project).cloned().unwrap_or_else(Project::default_guid);
        present.insert(incoming.ticket.guid.clone());
        run.import_ticket(incoming, &last_numbers, &mut report)?;
        progress(done + 1);
    }

    if mode == ImportMode::Replace {
        for guid in run.ledger.untrashed()?.iter().filter(|guid| !present.contains(guid)) {
            let mut draft = run.open(guid)?;
            draft.set(Field::Trashed, true)?;
            report.trashed += usize::from(run.append(draft)?);
        }
        if report.trashed > 0 {
            report.confirmations.push(format!(
                "move the tickets that the file lacks to the trash ({})",
                report.trashed
            ));
        }
    }
    report.warnings.extend(overfull_lanes(run.ledger, context)?);
    report.command = run.applied.command;
    Ok(report)
}

impl<L: Ledger> CommandRun<'_, L> {
    /// Gives, for each project of the batch, the one on this board that takes its tickets.
    fn import_projects(
        &mut self,
        projects: Vec<Project>,
        report: &mut ImportReport,
    ) -> Result<HashMap<Guid, Guid>, L::Error> {
        let mut homes: HashMap<_, _> =
            self.projects.iter().map(|known| (known.guid.clone(), known.guid.clone())).collect();
        let blank_board = !self.ledger.has_tickets()?;
        for mut project in projects {
            let same = |known: &&Project| {
                known.guid == project.guid
                    || known.prefix == project.prefix
                    || known.key == project.key
            };
            let log = self.log(Subject::Project, &project.guid)?;
            let untouched_default = project.is_default() && blank_board && log.changes().is_empty();
            if let Some(known) = self.projects.iter().find(same).filter(|_| !untouched_default) {
                homes.insert(project.guid, known.guid.clone());
                continue;
            }
            if project.policy == Policy::Open && self.context.actor.is_person() {
                report.confirmations.push(format!("give {} the open policy", project.name));
            } else if project.policy == Policy::Open {
                project.policy = Policy::default();
                report.warnings.push(format!(
                    "{} is guarded here: only a person can open a project",
                    project.name
                ));
            }
            let (at, standard) = (project.created_at, Project::default());
            let mut values =
                vec![(Field::Name, json!(project.name)), (Field::Policy, json!(project.policy))];
            if project.is_default() {
                values.retain(|(_, value)| {
                    *value != json!(standard.name) && *value != json!(standard.policy)
                });
            } else {
                values.insert(0, (Field::Created, json!(true)));
                values.extend([
                    (Field::Key, json!(project.key)),
                    (Field::Prefix, json!(project.prefix)),
                ]);
                values.extend(project.path.iter().map(|path| (Field::Path, json!(path))));
            }
            self.append_facts(
                log,
                values.into_iter().map(|(field, value)| Fact::unsigned(field, value, at)).collect(),
            )?;
            homes.insert(project.guid.clone(), project.guid);
            self.projects = self.ledger.projects()?;
        }
        Ok(homes)
    }

    fn import_ticket(
        &mut self,
        incoming: Incoming,
        last_numbers: &HashMap<String, u32>,
        report: &mut ImportReport,
    ) -> Result<(), L::Error> {
        let Ticket { guid, id, created_at, updated_at, .. } = &*incoming.ticket;
        if self.projects.iter().any(|project| project.guid == *guid) {
            return Err(Refusal::GuidOfProject { id: id.clone() }.into());
        }
        let log = self.log(Subject::Ticket, guid)?;
        let mut facts = Fact::of(&incoming.ticket, incoming.rank);
        // Otherwise a text that was erased here would count as news.
        let redactions = self.ledger.redactions()?;
        for fact in facts.iter_mut().filter(|_| !redactions.is_empty()) {
            redactions.erase_in_field(&mut fact.field, &mut fact.value);
        }
        if let Some(ours) = Ticket::fold(&log) {
            facts = news(&log, &ours, &incoming, facts);
            facts.extend(untrash_if_import_was_undone(&log, &incoming));
            if facts.is_empty() {
                report.unchanged += 1;
                return Ok(());
            }
            report.updated += 1;
        } else {
            let mut name = id.clone();
            let has_none = *id == TicketId::default();
            if has_none || self.ledger.holder_of(id)?.is_some() {
                name = self.next_id(&if has_none {
                    Project::default().prefix
                } else {
                    id.prefix.clone()
                })?;
                name.number =
                    name.number.max(last_numbers.get(&name.prefix).map_or(0, |last| last + 1));
                report
                    .renumbered
                    .extend((!has_none).then(|| Renumbered { from: id.clone(), to: name.clone() }));
            }
            facts.insert(1, Fact::unsigned(Field::Id, json!(name), *created_at));
            report.added += 1;
        }
        facts.iter().for_each(|fact| report.parts.count(&fact.field, &fact.value));
        facts.push(Fact::unsigned(Field::Imported, json!(updated_at), *updated_at));
        // Each later change is dated after these, so one in the future would spoil them all.
        let now = self.context.now;
        for fact in facts.iter_mut().filter(|fact| fact.at > now.latest_credible()) {
            fact.at = now;
            if !report.warnings.iter().any(|warning| warning == FUTURE_TIMES) {
                report.warnings.push(FUTURE_TIMES.into());
            }
        }
        self.append_facts(log, facts)
    }

    pub(super) fn append_facts(&mut self, mut log: Log, facts: Vec<Fact>) -> Result<(), L::Error> {
        let ids = |concurrent: Vec<&Change>| concurrent.iter().map(|change| change.id).collect();
        let mut heads: HashMap<Field, Vec<ChangeId>> =
            log.heads().into_iter().map(|(f, r)| (f.clone(), ids(r))).collect();
        let mut seen = HashSet::new();
        let mut fresh = Vec::with_capacity(facts.len());
        for (step, fact) in (0..).zip(facts) {
            if fact.field == Field::Status || seen.insert(fact.field.clone()) {
                let replaces = heads.remove(&fact.field).unwrap_or_default();
                let change = fact.into_change(&log.guid, replaces, step, self.command_id);
                heads.insert(change.field.clone(), vec![change.id]);
                fresh.push(change);
            }
        }
        if !fresh.is_empty() {
            log.merge(fresh.iter().cloned());
            self.ledger.append(&log, &fresh)?;
            self.applied.command = Some(self.command_id);
        }
        Ok(())
    }
}

/// A warning for each lane that an import or a merge has left over its cap.
pub fn overfull_lanes<L: Ledger>(ledger: &L, context: &Context) -> Result<Vec<String>, L::Error> {
    let mut warnings = Vec::new();
    for project in ledger.projects()? {
        for lane in Status::ALL {
            warnings.extend(board::overfull(ledger, &project, *lane, context.lane_cap)?);
        }
    }
    Ok(warnings)
}

/// Undoing an import trashes what it added. Importing the file again brings that back.
fn untrash_if_import_was_undone(log: &Log, incoming: &Incoming) -> Option<Fact> {
    let current = log.current();
    let find = |field| current.iter().find(|change| change.field == field);
    let undone = find(Field::Created).zip(find(Field::Trashed)).filter(|(made, trashed)| {
        made.origin == Origin::Import
            && trashed.origin == Origin::Undo(made.command_id)
            && !incoming.ticket.trashed
    });
    undone
        .map(|(_, trashed)| Fact::unsigned(Field::Trashed, Value::Null, trashed.at.plus_millis(1)))
}

/// A source that is followed as it changes signs its edits with its name. A file of it may be older.
fn is_from_live_source(change: &Change) -> bool {
    change.author.kind == Role::Import
        && change.author.name.is_some()
        && change.author != Actor::sync()
}

/// The facts that a ticket already on the board should take.
fn news(log: &Log, ours: &Ticket, incoming: &Incoming, facts: Vec<Fact>) -> Vec<Fact> {
    let theirs = &incoming.ticket;
    let heads = log.heads();
    let shown = |field: &Field| heads.get(field).and_then(|concurrent| concurrent.last().copied());
    let newer = shown(&Field::Imported)
        .and_then(Change::read::<Time>)
        .is_none_or(|last| theirs.updated_at > last)
        && log.changes().iter().all(|c| c.at < theirs.updated_at || !is_from_live_source(c));
    let follows = |field: &Field| {
        newer && heads.get(field).is_none_or(|r| r.iter().all(|c| c.origin == Origin::Import))
    };
    let notes = note_ids_by_content(&ours.notes);
    let moved = shown(&Field::Status).map_or(ours.created_at, |change| change.at);

    let given: HashSet<Field> = facts.iter().map(|fact| fact.field.clone()).collect();
    let mut news = Vec::new();
    let mut status = None;
    for mut fact in facts {
        let wanted = match (&fact.field, shown(&fact.field)) {
            (Field::Created | Field::Project, _) => false,
            (Field::Status, _) if fact.at <= moved => {
                status = Some(fact);
                continue;
            }
            // Without a history, a source says only where the ticket is now.
            (Field::Status, _) => {
                follows(&fact.field) && !(theirs.moves.is_empty() && theirs.status == ours.status)
            }
            (Field::Order | Field::Resolved, now) => {
                follows(&Field::Status)
                    && follows(&fact.field)
                    && now.is_none_or(|c| c.value != fact.value)
            }
            // Such a source does not say which task is which.
            (Field::TaskText(_) | Field::TaskDone(_) | Field::TaskPosition(_), None)
                if incoming.partial =>
            {
                false
            }
            // These may have waited for the order of day and month.
            (Field::StartDate | Field::DueDate, None) => true,
            (Field::Note(id), None) => !notes.contains(id),
            // A link may be written on its other ticket, which leaves this one's time alone.
            (Field::Commit(_) | Field::Link(..), None) => true,
            (Field::Request | Field::Decision | Field::Trashed, None) => {
                newer && follows(&Field::Status)
            }
            (_, None) => newer,
            // A JSON export brings only a file's name, and a later source may have its bytes.
            (Field::Attachment(_), Some(now)) if now.value.is_object() => {
                now.value["hash"].is_null() && fact.value["hash"].is_string()
            }
            (_, Some(now)) => now.value != fact.value && follows(&fact.field),
        };
        if wanted {
            if fact.at == theirs.created_at
                && !matches!(fact.field, Field::Note(_) | Field::Commit(_))
            {
                fact.at = theirs.updated_at;
            }
            news.push(fact);
        }
    }
    let unmoved = !news.iter().any(|fact| fact.field == Field::Status);
    if let Some(last) =
        status.filter(|_| unmoved && theirs.status != ours.status && follows(&Field::Status))
    {
        news.push(Fact { at: theirs.updated_at.max(moved), ..last });
    }
    // Only what every source can express is cleared by its absence.
    for change in log.current().into_iter().filter(|change| {
        !incoming.partial && !given.contains(&change.field) && follows(&change.field)
    }) {
        use Field::{
            Attachment, Description, Link, Request, Tag, TaskDone, TaskText, VerifyCriteria,
        };
        if matches!(
            change.field,
            Description
                | VerifyCriteria
                | Request
                | Tag(_)
                | Link(..)
                | TaskText(_)
                | TaskDone(_)
                | Attachment(_)
        ) {
            news.push(Fact::unsigned(change.field.clone(), Value::Null, theirs.updated_at));
        }
    }
    news
}
