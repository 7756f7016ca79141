//! Reading an export as a whole: its envelope, and the links between its entries.

use std::collections::{HashMap, HashSet};

use dostuff_model::{Guid, Link, Project, Refusal, TicketId};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::Entry;
use crate::{Reading, Remark};

const SHAPE: &str =
    "give a JSON export of dostuff or DoStuff: {\"issues\": [...]}, or a bare list of tickets";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope<'a> {
    #[serde(borrow, alias = "Issues")]
    issues: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    trash: Vec<&'a RawValue>,
    #[serde(borrow)]
    projects: Vec<&'a RawValue>,
}

/// Takes an export, a bare list of tickets, or one ticket as DoStuff's oldest files hold it.
pub fn read(bytes: &[u8]) -> Result<Reading, Refusal> {
    let (text, _, mangled) = encoding_rs::UTF_8.decode(bytes);
    if mangled {
        return Err(Refusal::invalid(
            "the file is not UTF-8 text",
            "save it as UTF-8, and import it again",
        ));
    }
    let unreadable = |error: serde_json::Error| {
        Refusal::invalid(format!("the file is not a JSON export: {error}"), SHAPE)
    };
    let envelope = match text.trim_start().chars().next() {
        None => return Err(Refusal::invalid("the file is empty", SHAPE)),
        Some('[') => Envelope {
            issues: Some(serde_json::from_str(&text).map_err(unreadable)?),
            ..Envelope::default()
        },
        Some(_) => serde_json::from_str(&text).map_err(unreadable)?,
    };
    let issues = envelope
        .issues
        .map_or_else(|| serde_json::from_str(&text).map(|one| vec![one]), Ok)
        .map_err(unreadable)?;

    let mut reading = Reading::default();
    let projects =
        envelope.projects.iter().filter_map(|raw| serde_json::from_str::<Project>(raw.get()).ok());
    reading.batch.projects = projects
        .filter(|p| Guid::is_safe(p.guid.as_str()) && TicketId::is_prefix(&p.prefix))
        .collect();
    let mut records: Vec<&str> =
        issues.iter().chain(&envelope.trash).map(|raw| raw.get()).collect();
    records.sort_by_key(|record| record.as_ptr());

    let (mut entries, mut guids) = (Vec::new(), HashSet::new());
    let (mut line, mut counted) = (1, 0);
    for record in records {
        let start = record.as_ptr() as usize - text.as_ptr() as usize;
        line += text[counted..start].matches('\n').count();
        counted = start;
        match Entry::read(record, &reading.batch.projects) {
            Ok(entry) if !guids.insert(entry.incoming.ticket.guid.clone()) => {
                let id = Some(entry.incoming.ticket.id.to_string());
                reading.skipped.push(Remark {
                    line,
                    id,
                    reason: "an earlier entry is the same ticket".into(),
                });
            }
            Ok(entry) => entries.push((line, entry)),
            Err((id, reason)) => reading.skipped.push(Remark { line, id, reason }),
        }
    }
    if let Some(Remark { line, reason, .. }) =
        reading.skipped.first().filter(|_| entries.is_empty())
    {
        return Err(Refusal::invalid(
            format!("the file has no ticket that can be read (line {line}: {reason})"),
            SHAPE,
        ));
    }
    link(entries, &mut reading);
    Ok(reading)
}

/// Ids mean something only within the file, so a link to one that it lacks is dropped.
fn link(entries: Vec<(usize, Entry)>, reading: &mut Reading) {
    let tickets = entries.iter().rev().map(|(_, entry)| &entry.incoming.ticket);
    let guids: HashMap<TicketId, Guid> =
        tickets.map(|ticket| (ticket.id.clone(), ticket.guid.clone())).collect();
    for (line, Entry { mut incoming, links, mut repairs }) in entries {
        let ticket = &mut incoming.ticket;
        for (kind, id) in links {
            match guids.get(&id).filter(|target| **target != ticket.guid) {
                Some(target) => ticket.links.push(Link { kind, target: target.clone() }),
                None => repairs.push(format!(
                    "dropped the link to {id}, which is no other ticket of the file"
                )),
            }
        }
        reading.repaired.extend(repairs.into_iter().map(|reason| Remark {
            line,
            id: Some(ticket.id.to_string()),
            reason,
        }));
        reading.batch.tickets.push(incoming);
    }
}
