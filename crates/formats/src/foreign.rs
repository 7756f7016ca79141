//! What the readers of other trackers share: a ticket in the making, and the links between them.
//!
//! Unless its reader gives it an id, such a ticket gets a number from the board, and keeps its old
//! id as an alias.

use std::collections::{HashMap, HashSet};

use dostuff_model::{
    Actor, Incoming, Link, LinkKind, Note, Priority, Project, Relation, Status, Task, Ticket,
    TicketType, Time,
};
use serde_json::Value;

use crate::dostuff::derived_guid;
use crate::fields::Fields;
use crate::reading::check_size;
use crate::text::with_lf;
use crate::times::{self, Moment, Unread};
use crate::{DateOrder, Options, Place, Reading, words};

pub(crate) struct Record {
    pub place: Place,
    pub ticket: Box<Ticket>,
    /// What links in this source may call it.
    pub names: Vec<String>,
    /// It gives only some of a ticket that is on a board already.
    pub partial: bool,
    pub rank: Option<f64>,
    pub dates: Option<DateOrder>,
    links: Vec<Mention>,
    pub repairs: Vec<String>,
    ambiguous_dates: usize,
    task_texts: HashSet<String>,
}

/// A link as it is written.
struct Mention {
    relation: Relation,
    target: String,
    /// The names to look for, best first.
    names: Vec<String>,
}

pub(crate) fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn prose(text: &str) -> String {
    with_lf(text).trim_start_matches('\n').trim_end().into()
}

impl Record {
    pub fn new(place: Place, title: &str, options: Options) -> Self {
        let ticket = Ticket {
            project: Project::default_guid(),
            title: tidy(title),
            kind: TicketType::Chore,
            priority: Priority::None,
            aliases: place.id.iter().cloned().collect(),
            created_at: options.now,
            ..Ticket::default()
        };
        let names = place.id.iter().map(|id| id.to_lowercase()).collect();
        Self {
            place,
            ticket: Box::new(ticket),
            names,
            partial: false,
            rank: None,
            dates: options.dates,
            links: Vec::new(),
            repairs: Vec::new(),
            ambiguous_dates: 0,
            task_texts: HashSet::new(),
        }
    }

    /// `mark` tells it from all other records of this kind of source, in any project.
    pub fn identify(&mut self, source: &str, mark: &str) {
        self.ticket.guid = derived_guid(source, &mark.to_lowercase());
    }

    /// Under `extra`, unless it is empty.
    pub fn keep(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if !(value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)) {
            self.ticket.extra.insert(key.into(), value);
        }
    }

    pub fn keep_rest(&mut self, fields: Fields) {
        fields.0.into_iter().for_each(|(key, value)| self.keep(&key, value));
    }

    fn known<T>(&mut self, key: &str, word: &str, meaning: fn(&str) -> Option<T>) -> Option<T> {
        let known = meaning(word);
        if known.is_none() {
            self.keep(key, word.trim());
        }
        known
    }

    pub fn status(&mut self, word: &str) {
        self.ticket.status = self.known("status", word, words::status).unwrap_or(Status::Thinking);
        self.ticket.blocked = words::is_blocked(word).then(String::new);
    }

    pub fn priority(&mut self, word: &str) {
        self.ticket.priority =
            self.known("priority", word, words::priority).unwrap_or(Priority::None);
    }

    pub fn kind(&mut self, word: &str) {
        self.ticket.kind = self.known("type", word, words::kind).unwrap_or(TicketType::Chore);
    }

    pub fn assign(&mut self, name: &str) {
        self.ticket.assignee =
            Some(tidy(name.trim().trim_start_matches('@'))).filter(|name| !name.is_empty());
    }

    pub fn author(name: &str) -> Actor {
        Actor::person(Some(name.trim().trim_start_matches('@')))
    }

    /// A text that is no date is remarked on, and kept under `extra`.
    fn moment(&mut self, key: &str, text: &str) -> Option<Moment> {
        let trouble = match times::read(text, self.dates) {
            Ok(moment) => return Some(moment),
            Err(_) if text.trim().is_empty() => return None,
            Err(Unread::NoDate) => "is not a date",
            Err(Unread::Ambiguous) => {
                self.ambiguous_dates += 1;
                "could have the day or the month first (say which with --dates)"
            }
        };
        self.repairs.push(format!(
            "its {key}, {:?}, {trouble}, and is kept under extra",
            format!("{:.60}", text.trim())
        ));
        self.keep(key, text.trim());
        None
    }

    pub fn time(&mut self, key: &str, text: &str) -> Option<Time> {
        self.moment(key, text).map(Moment::time)
    }

    pub fn date(&mut self, key: &str, text: &str) -> Option<String> {
        self.moment(key, text).map(Moment::date)
    }

    pub fn set_times(
        &mut self,
        created: Option<Time>,
        updated: Option<Time>,
        finished: Option<Time>,
    ) {
        let t = &mut self.ticket;
        let now = t.created_at;
        t.created_at = created.or(updated).or(finished).unwrap_or(now);
        // Without a time of update, each import is the latest word.
        t.updated_at = updated.unwrap_or(now).max(t.created_at);
        t.resolved_at = finished.or(updated).or(created).filter(|_| t.status.is_finished());
    }

    /// `key` names the note in its source, so that an edit there does not make a second one.
    pub fn note(&mut self, key: &str, lead: Option<&str>, text: &str, at: Option<Time>, by: Actor) {
        let (text, at) = (prose(text), at.unwrap_or(self.ticket.updated_at));
        if !text.is_empty() {
            let id = derived_guid("note", key).handle();
            self.ticket.notes.push(Note { id, lead: lead.map(String::from), text, at, by });
        }
    }

    /// A note that has no key is known by its text, and how many alike came before it.
    pub fn comment(&mut self, key: &str, text: &str, at: &str, author: &str) {
        let body = prose(text);
        let alike =
            self.ticket.notes.iter().rev().take(1_000).filter(|note| note.text == body).count();
        let key = if key.is_empty() { format!("{alike} {body}") } else { format!("comment {key}") };
        let at = self.time(&format!("time of comment {}", self.ticket.notes.len() + 1), at);
        self.note(&key, None, text, at, Self::author(author));
    }

    /// A task is known by its text, since its place in the list changes.
    pub fn task(&mut self, text: &str, done: bool) {
        let t = &mut self.ticket;
        let is_first = self.task_texts.insert(text.into());
        let key = if is_first { String::new() } else { t.tasks.len().to_string() };
        let id = format!("t{}", derived_guid(&key, text).handle());
        t.tasks.push(Task { id, text: text.into(), done, updated_at: t.updated_at });
    }

    /// Gives back its lists' spare room, before the next one is read.
    pub fn compact(mut self) -> Self {
        self.links.shrink_to_fit();
        self.ticket.notes.shrink_to_fit();
        self.ticket.tags.shrink_to_fit();
        self.ticket.tasks.shrink_to_fit();
        self.task_texts = HashSet::new();
        self
    }

    pub fn link(&mut self, relation: Relation, target: &str) {
        self.link_by(relation, target, vec![target.trim().to_lowercase()]);
    }

    pub fn link_by(&mut self, relation: Relation, target: &str, names: Vec<String>) {
        if !target.trim().is_empty() {
            self.links.push(Mention { relation, target: target.trim().into(), names });
        }
    }
}

/// Of records with one guid, the one updated last counts.
pub(crate) fn gather(all: Vec<Record>, reading: &mut Reading) {
    let mut records: Vec<Record> = Vec::with_capacity(all.len());
    let mut places = HashMap::new();
    for mut record in all {
        let titled =
            if record.ticket.title.is_empty() { Err("it has no title".into()) } else { Ok(()) };
        if let Err(reason) = titled.and_then(|()| check_size(&record.ticket)) {
            reading.skip(record.place, reason);
            continue;
        }
        let place = *places.entry(record.ticket.guid.clone()).or_insert(records.len());
        if let Some(twin) = records.get_mut(place) {
            if record.ticket.updated_at >= twin.ticket.updated_at {
                std::mem::swap(twin, &mut record);
            }
            reading.skip(record.place, format!("{} is a later version of it", twin.place));
        } else {
            records.push(record);
        }
    }
    join(&mut records);
    for Record { place, ticket, partial, rank, repairs, ambiguous_dates, .. } in records {
        reading.ambiguous_dates += ambiguous_dates;
        reading.add(&place, Incoming { ticket, rank, partial }, repairs);
    }
}

/// A link that is stated from both ends is made once.
fn join(records: &mut [Record]) {
    let mut named = HashMap::new();
    for (place, record) in records.iter_mut().enumerate().rev() {
        named.extend(record.names.drain(..).map(|name| (name, place)));
    }
    let mut made = HashSet::new();
    for this in 0..records.len() {
        let mut dangling = Vec::new();
        for Mention { relation, target, names } in std::mem::take(&mut records[this].links) {
            let Some(&that) =
                names.iter().find_map(|name| named.get(name)).filter(|that| **that != this)
            else {
                let link = format!("{relation} {target}");
                records[this].repairs.push(format!("its link \"{link:.80}\" names no other ticket of the source, and is kept under extra"));
                dangling.push(link);
                continue;
            };
            let (kind, inbound) = relation.stored();
            let (source, target) = if inbound { (that, this) } else { (this, that) };
            let ends = if kind == LinkKind::RelatesTo {
                (this.min(that), this.max(that))
            } else {
                (source, target)
            };
            if made.insert((kind, ends)) {
                let link = Link { kind, target: records[target].ticket.guid.clone() };
                records[source].ticket.links.push(link);
            }
        }
        records[this].keep("dangling links", dangling);
    }
}
