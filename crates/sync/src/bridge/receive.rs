//! Reading DoStuff's commits into the log.

use std::collections::{BTreeMap, HashMap, HashSet};

use dostuff_git::plumbing::{Commit, Entry};
use dostuff_model::{Change, CommandId, Guid, Log, Subject, Ticket, hash_of, limits};
use dostuff_store::{Board, ChangeSource, Writer};
use serde_json::Value;

use super::edits::{self, Hashes, Sources, Version};
use super::wire::{Tombstone, Wire};
use super::{OURS, Progress, STEP, TICKETS, TOMBSTONES, file, load_sources, owner, save_sources};
use crate::log::attachment_limit;
use crate::remote::{GitRef, windows};
use crate::turns::in_turns;
use crate::{Remote, Report, Result};

/// False, with a warning, when the ref is not one that we may read and write.
pub(crate) fn receive(
    board: &mut Board,
    theirs: &GitRef,
    tip: &str,
    known: i64,
    report: &mut Report,
) -> Result<bool> {
    let mut progress: Progress = board.read(|board| board.local_state(Progress::KEY))?;
    let is_read = progress.read.as_deref() == Some(tip);
    if !is_read && let Some(why) = objection(theirs, tip)? {
        report.warnings.push(format!("{} is not bridged: {why}", theirs.name));
        return Ok(false);
    }
    report.bridged.get_or_insert_default();
    if is_read {
        return Ok(true);
    }

    for ids in theirs.git.between(progress.read.as_deref(), tip)?.chunks(STEP) {
        let commits = theirs.git.commits(ids)?;
        for commit in &commits {
            // While only our clones add to a commit that showed the board, the newest shows it too.
            if commit.message.starts_with(OURS) && commit.parents == progress.level.as_slice() {
                progress.level = Some(commit.id.clone());
            }
        }
        for steps in commits.iter().flat_map(Step::all).collect::<Vec<_>>().chunks(STEP) {
            read_steps(board, theirs, steps, known, report)?;
        }
    }
    progress.read = Some(tip.into());
    board.write(|board| board.set_local_state(Progress::KEY, &progress))?;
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
struct Step<'a> {
    commit: &'a Commit,
    /// What the paths call the ticket.
    name: &'a str,
    ticket: Option<&'a Entry>,
    tombstone: Option<&'a Entry>,
    attachments: Vec<&'a Entry>,
    /// In a commit of ours, what its message says of the ticket.
    noted: Option<&'a str>,
}

impl<'a> Step<'a> {
    fn all(commit: &'a Commit) -> Vec<Self> {
        let mut steps = BTreeMap::new();
        for entry in &commit.entries {
            let Some(name) = owner(&entry.path) else { continue };
            let (ticket, tombstone, attachments, noted) = Default::default();
            let step = steps.entry(name).or_insert(Self {
                commit,
                name,
                ticket,
                tombstone,
                attachments,
                noted,
            });
            match &entry.path {
                path if path.starts_with(TICKETS) => step.ticket = Some(entry),
                path if path.starts_with(TOMBSTONES) => step.tombstone = Some(entry),
                _ => step.attachments.push(entry),
            }
        }
        let Some(lines) = commit.message.strip_prefix(OURS) else {
            return steps.into_values().collect();
        };
        let noted = |line: &'a str| {
            let (name, json) = line.split_once(' ')?;
            Some(Self { noted: Some(json), ..steps.remove(name)? })
        };
        lines.lines().filter_map(noted).collect()
    }

    /// The blob that stood for the ticket in a parent: itself, or else its tombstone.
    fn before(&self, parent: usize) -> Option<&'a String> {
        [self.ticket, self.tombstone]
            .into_iter()
            .flatten()
            .find_map(|entry| entry.before.get(parent)?.as_ref())
    }

    fn after(&self) -> Option<&'a String> {
        [self.ticket, self.tombstone].into_iter().flatten().find_map(|entry| entry.after.as_ref())
    }
}

enum File {
    Ticket(Box<Ticket>),
    Tombstone(Tombstone),
}

impl File {
    fn guid(&self) -> &Guid {
        match self {
            Self::Ticket(ticket) => &ticket.guid,
            Self::Tombstone(tombstone) => &tombstone.guid,
        }
    }

    fn ticket(&self) -> Option<&Ticket> {
        if let Self::Ticket(ticket) = self { Some(ticket) } else { None }
    }
}

fn read_steps(
    board: &mut Board,
    theirs: &GitRef,
    steps: &[Step],
    known: i64,
    report: &mut Report,
) -> Result<()> {
    let edits: Vec<&Step> = steps.iter().filter(|step| step.noted.is_none()).collect();
    let files = read_files(theirs, &edits, &mut report.warnings)?;
    let flow = report.bridged.get_or_insert_default();
    let hashes = keep_attachments(board, theirs, &edits, &mut flow.files)?;
    let absent = absent_targets(theirs, &edits, &files)?;
    let reading = Reading { files, hashes, absent, known };
    let news = in_turns(board, steps, |board, step| reading.take(board, step))?;
    for (guid, changes) in news.into_iter().flatten() {
        flow.changes += changes;
        flow.tickets.insert(guid);
    }
    Ok(())
}

/// Every version that the steps name, by its blob's id. One that DoStuff would skip is left out.
fn read_files(
    theirs: &GitRef,
    steps: &[&Step],
    warnings: &mut Vec<String>,
) -> Result<HashMap<String, File>> {
    let steps = steps.iter().filter(|step| step.after().is_some());
    let entries = steps.flat_map(|step| [step.ticket, step.tombstone]).flatten();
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
            Ok(file) => {
                files.insert(id, file);
            }
            Err(why) if entry.after.as_ref() == Some(&id) => {
                warnings.push(format!("skipped {} in {}: {why}", entry.path, theirs.name))
            }
            Err(_) => {}
        }
    }
    Ok(files)
}

/// Stores the bytes that the steps bring, counts the new, and gives each blob's hash by its id.
fn keep_attachments(
    board: &mut Board,
    theirs: &GitRef,
    steps: &[&Step],
    count: &mut usize,
) -> Result<HashMap<String, String>> {
    let entries = steps.iter().flat_map(|step| &step.attachments);
    let ids: Vec<String> = entries.filter_map(|entry| entry.after.clone()).collect();
    let blobs = theirs.find(&ids)?.into_iter().flatten();
    let blobs: Vec<_> =
        blobs.filter(|blob| blob.size <= limits::ATTACHMENT_BYTES).map(|blob| ((), blob)).collect();
    let mut hashes = HashMap::new();
    for window in windows(&blobs) {
        let is_wanted = attachment_limit(&board.settings()?).is_some();
        let redactions = board.read(|board| board.redactions().cloned())?;
        let ids: Vec<&str> = window.iter().map(|(_, blob)| &*blob.id).collect();
        for (id, bytes) in ids.iter().zip(theirs.read(&ids)?) {
            // The hash is part of the change, which must be the same whatever a clone's settings.
            let hash = hash_of(&bytes);
            if is_wanted && !board.blobs().has(&hash) && !redactions.erases_file(&bytes) {
                board.blobs().store(&bytes)?;
                *count += 1;
            }
            hashes.insert(id.to_string(), hash);
        }
    }
    Ok(hashes)
}

/// For each commit, the tickets that it lacks and takes a link off.
fn absent_targets<'a>(
    theirs: &GitRef,
    steps: &[&Step<'a>],
    files: &HashMap<String, File>,
) -> Result<HashMap<&'a str, HashSet<Guid>>> {
    let ticket = |blob: Option<&String>| files.get(blob?)?.ticket();
    let mut cut = Vec::new();
    for step in steps {
        if let (Some(old), Some(new)) = (ticket(step.before(0)), ticket(step.after())) {
            let gone = old.links.iter().filter(|link| !new.links.contains(link));
            cut.extend(gone.map(|link| (step.commit.id.as_str(), &link.target)));
        }
    }
    let names: Vec<String> =
        cut.iter().map(|(commit, target)| format!("{commit}:{}", file(TICKETS, target))).collect();
    let mut absent: HashMap<_, HashSet<Guid>> = HashMap::new();
    for ((commit, target), blob) in cut.into_iter().zip(theirs.find(&names)?) {
        absent.entry(commit).or_default().extend(blob.is_none().then(|| target.clone()));
    }
    Ok(absent)
}

/// All that some steps need from git, so that none runs while the board is locked.
struct Reading<'a> {
    files: HashMap<String, File>,
    hashes: HashMap<String, String>,
    absent: HashMap<&'a str, HashSet<Guid>>,
    known: i64,
}

impl Reading<'_> {
    fn version(&self, board: &Writer, blob: Option<&String>) -> dostuff_store::Result<Version> {
        let Some(blob) = blob else { return Ok(Version::default()) };
        let ticket = self.files.get(blob).and_then(File::ticket).cloned();
        Ok(Version { ticket, sources: load_sources(board, blob)?.unwrap_or_default() })
    }

    /// Gives the ticket and how many changes were news, if any were.
    fn take(
        &self,
        board: &mut Writer,
        step: &Step,
    ) -> dostuff_store::Result<Option<(Guid, usize)>> {
        if let Some(json) = step.noted {
            if let (Some(blob), Ok(sources)) = (step.after(), serde_json::from_str::<Sources>(json))
            {
                save_sources(board, blob, &sources)?;
            }
            return Ok(None);
        }
        let hash = |entry: &&Entry| {
            let id = entry.path.rsplit('/').next()?;
            Some((id.to_owned(), self.hashes.get(entry.after.as_ref()?)?.clone()))
        };
        let hashes: Hashes = step.attachments.iter().filter_map(hash).collect();
        let commit = &step.commit.id;
        let command_id =
            commit.get(..16).and_then(|digits| digits.parse().ok()).unwrap_or(CommandId(0));

        let (guid, changes) = match step.after().and_then(|id| self.files.get_key_value(id)) {
            // A version that was read before says nothing new, even in a history that starts afresh.
            Some((blob, file)) if load_sources(board, blob)?.is_none() => {
                let (changes, sources) = self.changes(board, step, file, &hashes, command_id)?;
                save_sources(board, blob, &sources)?;
                (file.guid().clone(), changes)
            }
            _ if hashes.is_empty() || board.card(&Guid::new(step.name))?.is_none() => {
                return Ok(None);
            }
            _ => (Guid::new(step.name), Vec::new()),
        };
        let news = edits::take(&mut board.ticket_log(&guid)?, changes, &hashes, command_id);
        let news = Log::new(Subject::Ticket, guid.clone(), news);
        let news = board.merge(&news, ChangeSource::Elsewhere, self.known)?;
        Ok((news > 0).then_some((guid, news)))
    }

    fn changes(
        &self,
        board: &Writer,
        step: &Step,
        file: &File,
        hashes: &Hashes,
        command_id: CommandId,
    ) -> dostuff_store::Result<(Vec<Change>, Sources)> {
        let parents = (0..step.commit.parents.len().max(1))
            .map(|parent| self.version(board, step.before(parent)));
        let parents = parents.collect::<dostuff_store::Result<Vec<_>>>()?;
        Ok(match (parents.as_slice(), file) {
            ([parent], File::Ticket(ticket)) => {
                let absent = self.absent.get(step.commit.id.as_str());
                parent.edit_to(ticket, hashes, absent.unwrap_or(&HashSet::new()), command_id)
            }
            ([parent], File::Tombstone(Tombstone { guid, deleted_at, .. })) => {
                let (change, sources) = parent.deletion(guid, *deleted_at, command_id);
                (vec![change], sources)
            }
            _ => Version::merge(&parents, file.ticket(), command_id),
        })
    }
}
