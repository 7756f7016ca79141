//! Reading DoStuff's commits into the log.

use std::collections::{BTreeMap, HashMap};

use dostuff_formats::dostuff::{Tombstone, Wire};
use dostuff_git::plumbing::{Commit, Entry};
use dostuff_model::bridge::{Sources, Version};
use dostuff_model::{GroupId, Guid, Ticket, limits};
use dostuff_store::{Board, Writer, hash_of};
use serde_json::Value;

use super::{ATTACHMENTS, OURS, Progress, STEP, TICKETS, TOMBSTONES, owner};
use crate::cycle::in_turns;
use crate::log::attachment_limit;
use crate::remote::GitRef;
use crate::{Remote, Report, Result};

/// False, with a warning, when the ref is not one that we may read and write.
pub(crate) fn receive(
    board: &mut Board,
    theirs: &GitRef,
    tip: &str,
    known: i64,
    report: &mut Report,
) -> Result<bool> {
    let mut progress: Progress = board.read(|board| board.memo(Progress::KEY))?;
    let is_read = progress.read.as_deref() == Some(tip);
    if !is_read && let Some(why) = objection(theirs, tip)? {
        report.warnings.push(format!("{} is not bridged: {why}", theirs.name));
        return Ok(false);
    }
    report.bridged.get_or_insert_default();
    if is_read {
        return Ok(true);
    }
    // While only our clones add to a commit that showed the board, the newest one shows it too.

    for ids in theirs.git.between(progress.read.as_deref(), tip)?.chunks(STEP) {
        for commit in theirs.git.commits(ids)? {
            if commit.message.starts_with(OURS) && commit.parents == progress.level.as_slice() {
                progress.level = Some(commit.id.clone());
            }
            read_commit(board, theirs, &commit, known, report)?;
        }
    }

    progress.read = Some(tip.into());
    board.write(|board| board.set_memo(Progress::KEY, &progress))?;
    Ok(true)
}

fn objection(theirs: &GitRef, tip: &str) -> Result<Option<String>> {
    let meta = theirs.contents(&[format!("{tip}:meta.json")], 1 << 16)?.pop().flatten();
    let meta: Value =
        meta.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    Ok(match meta["formatVersion"].as_f64() {
        Some(version) if version > 1.0 => {
            Some(format!("it has format {version}, and needs a newer dostuff"))
        }
        None if !theirs.name.starts_with("refs/dostuff/") => {
            Some("it is not DoStuff's; check the setting sync.ref".into())
        }
        _ => None,
    })
}

/// What one commit did to one ticket's files.
#[derive(Default)]
struct Step<'a> {
    ticket: Option<&'a Entry>,
    tombstone: Option<&'a Entry>,
    attachments: Vec<&'a Entry>,
}

impl Step<'_> {
    /// The blob that stood for the ticket in a parent: itself, or else its tombstone.
    fn before(&self, parent: usize) -> Option<&String> {
        [self.ticket, self.tombstone]
            .into_iter()
            .flatten()
            .find_map(|entry| entry.before.get(parent)?.as_ref())
    }

    fn after(&self) -> Option<&String> {
        [self.ticket, self.tombstone].into_iter().flatten().find_map(|entry| entry.after.as_ref())
    }
}

enum File {
    Ticket(Box<Ticket>),
    Tombstone(Tombstone),
}

impl File {
    fn ticket(&self) -> Option<&Ticket> {
        if let Self::Ticket(ticket) = self { Some(ticket) } else { None }
    }
}

fn read_commit(
    board: &mut Board,
    theirs: &GitRef,
    commit: &Commit,
    known: i64,
    report: &mut Report,
) -> Result<()> {
    let mut steps: BTreeMap<&str, Step> = BTreeMap::new();
    for (name, entry) in
        commit.entries.iter().filter_map(|entry| Some((owner(&entry.path)?, entry)))
    {
        let step = steps.entry(name).or_default();
        match &entry.path {
            path if path.starts_with(TICKETS) => step.ticket = Some(entry),
            path if path.starts_with(TOMBSTONES) => step.tombstone = Some(entry),
            _ => step.attachments.push(entry),
        }
    }
    if let Some(lines) = commit.message.strip_prefix(OURS) {
        let noted = |line: &str| {
            let (guid, json) = line.split_once(' ')?;
            Some((steps.get(guid)?.after()?, serde_json::from_str::<Sources>(json).ok()?))
        };
        let noted: Vec<_> = lines.lines().filter_map(noted).collect();
        return in_turns(board, &noted, |board, (blob, sources)| board.set_sources(blob, sources))
            .map(drop);
    }

    let steps: Vec<Step> = steps.into_values().filter(|step| step.after().is_some()).collect();
    for steps in steps.chunks(STEP) {
        let files = read_files(theirs, steps, &mut report.warnings)?;
        let mut edits = Vec::new();
        for step in steps {
            edits.push((step, attachments(board, theirs, step, &files)?));
        }
        let reading = Reading { commit, files: &files, known };
        let flow = report.bridged.get_or_insert_default();
        flow.files += edits.iter().map(|(_, hashes)| hashes.len()).sum::<usize>();
        for (guid, changes) in
            in_turns(board, &edits, |board, (step, hashes)| reading.take(board, step, hashes))?
                .into_iter()
                .flatten()
        {
            flow.changes += changes;
            flow.tickets.insert(guid);
        }
    }
    Ok(())
}

/// Every version that the steps name, by its blob's id. One that DoStuff would skip is left out.
fn read_files(
    theirs: &GitRef,
    steps: &[Step],
    warnings: &mut Vec<String>,
) -> Result<HashMap<String, File>> {
    let entries = steps.iter().flat_map(|step| [step.ticket, step.tombstone]).flatten();
    let versions = entries.flat_map(|entry| {
        entry.before.iter().chain([&entry.after]).flatten().map(move |id| (entry, id.clone()))
    });
    let (entries, ids): (Vec<&Entry>, Vec<String>) = versions.unzip();
    let mut files = HashMap::new();
    for ((entry, bytes), id) in
        entries.into_iter().zip(theirs.contents(&ids, limits::BATCH_BYTES)?).zip(ids)
    {
        let file =
            bytes.ok_or_else(|| "it is too large, or not a file".to_owned()).and_then(|bytes| {
                if entry.path.starts_with(TICKETS) {
                    Wire::read(&bytes).map(|wire| File::Ticket(wire.ticket.into()))
                } else {
                    Tombstone::read(&bytes).map(File::Tombstone)
                }
            });
        match file {
            Ok(file) => drop(files.insert(id, file)),
            Err(why) if entry.after.as_ref() == Some(&id) => {
                warnings.push(format!("skipped {} in {}: {why}", entry.path, theirs.name))
            }
            Err(_) => {}
        }
    }
    Ok(files)
}

/// Keeps the bytes that came with a ticket, and gives their hashes by attachment id.
fn attachments(
    board: &mut Board,
    theirs: &GitRef,
    step: &Step,
    files: &HashMap<String, File>,
) -> Result<HashMap<String, String>> {
    let mut hashes = HashMap::new();
    let Some(ticket) = step.after().and_then(|id| files.get(id)?.ticket()) else {
        return Ok(hashes);
    };
    for file in &ticket.attachments {
        let path = format!("{ATTACHMENTS}{}/{}", ticket.guid, file.id);
        let id = step
            .attachments
            .iter()
            .find(|entry| entry.path == path)
            .and_then(|entry| entry.after.clone());
        for bytes in theirs.contents(id.as_slice(), limits::ATTACHMENT_BYTES)?.into_iter().flatten()
        {
            // The hash is part of the change, which must be the same whatever a clone's settings.
            hashes.insert(file.id.clone(), hash_of(&bytes));
            if attachment_limit(&board.settings()?).is_some() {
                board.workspace().store_blob(&bytes)?;
            }
        }
    }
    Ok(hashes)
}

struct Reading<'a> {
    commit: &'a Commit,
    files: &'a HashMap<String, File>,
    known: i64,
}

impl Reading<'_> {
    fn version(&self, board: &Writer, blob: Option<&String>) -> dostuff_store::Result<Version> {
        let Some(blob) = blob else { return Ok(Version::default()) };
        let ticket = self.files.get(blob).and_then(File::ticket).cloned();
        Ok(Version { ticket, sources: board.sources(blob)?.unwrap_or_default() })
    }

    /// Gives the ticket and how many changes were news, if any were.
    fn take(
        &self,
        board: &mut Writer,
        step: &Step,
        hashes: &HashMap<String, String>,
    ) -> dostuff_store::Result<Option<(Guid, usize)>> {
        let Some((blob, file)) = step.after().and_then(|id| self.files.get_key_value(id)) else {
            return Ok(None);
        };
        let parents = (0..self.commit.parents.len().max(1))
            .map(|parent| self.version(board, step.before(parent)));
        let parents = parents.collect::<dostuff_store::Result<Vec<_>>>()?;
        let [parent] = parents.as_slice() else {
            return board
                .set_sources(blob, &Sources::merged(file.ticket(), &parents))
                .map(|()| None);
        };
        let group =
            self.commit.id.get(..16).and_then(|digits| digits.parse().ok()).unwrap_or(GroupId(0));
        let (guid, (changes, sources)) = match file {
            File::Ticket(ticket) => {
                let mut next = (**ticket).clone();
                next.attachments
                    .iter_mut()
                    .for_each(|file| file.hash = hashes.get(&file.id).cloned());
                (&ticket.guid, parent.edit_to(&next, group))
            }
            File::Tombstone(Tombstone { guid, deleted_at, .. }) => {
                let (change, sources) = parent.deletion(guid, *deleted_at, group);
                (guid, (vec![change], sources))
            }
        };
        board.set_sources(blob, &sources)?;
        let news = board.bridge(guid, changes, self.known)?;
        Ok((news > 0).then(|| (guid.clone(), news)))
    }
}
