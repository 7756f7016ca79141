//! Merging what the remote has and this clone lacks.

use std::collections::BTreeMap;

use dostuff_formats::log::{self as batch, BATCHES, BLOBS, MARKER, hash_in};
use dostuff_git::plumbing::{Blob, Entry};
use dostuff_model::{Guid, Log, limits};
use dostuff_store::{Board, hash_of};

use super::Progress;
use crate::remote::windows;
use crate::turns::in_turns;
use crate::{Error, Remote, Report, Result, SetAside};

/// `known` marks the log as it was before this sync.
pub fn receive(
    board: &mut Board,
    remote: &dyn Remote,
    tip: Option<&str>,
    known: i64,
    report: &mut Report,
) -> Result<()> {
    let (mut progress, start) =
        board.read(|board| Ok((Progress::load(board)?, Progress::start(&board.settings()?))))?;
    if progress.terms == start.terms && progress.seen.as_deref() == tip {
        return Ok(());
    }
    let news = match (&progress.seen, tip) {
        (Some(seen), Some(tip)) if progress.terms == start.terms => {
            remote.differences(Some(seen), tip)?
        }
        _ => None,
    };
    let only_adds = |entries: &Vec<Entry>| entries.iter().all(|entry| entry.before == [None]);
    let entries = match news.filter(only_adds) {
        Some(entries) => entries,
        None => {
            tip.map(|tip| check_marker(remote, tip)).transpose()?;
            if progress.seen.is_some() && progress.terms == start.terms {
                let name = remote.name();
                report.warnings.push(format!(
                    "{name} on the remote was lost or rewritten, so what it lacks is sent again"
                ));
            }
            progress = start;
            if board.exists() {
                board.write(|board| {
                    board
                        .forget_remote()
                        .and_then(|()| board.set_local_state(Progress::KEY, &progress))
                })?;
            }
            tip.map(|tip| remote.differences(None, tip)).transpose()?.flatten().unwrap_or_default()
        }
    };
    let Some(tip) = tip else { return Ok(()) };

    let mut files = RemoteFiles { remote, set_aside: &mut progress.set_aside };
    if progress.terms.1.is_some() {
        let mut wanted: Vec<_> =
            entries.iter().filter(|entry| entry.path.starts_with(BLOBS)).collect();
        wanted.retain(|entry| !board.blobs().has(hash_in(&entry.path)));
        for window in windows(&files.measure(wanted, limits::ATTACHMENT_BYTES)?) {
            for bytes in files.read(window, Ok)? {
                board.blobs().store(&bytes)?;
                report.received.files += 1;
            }
        }
    }
    let batches = entries.iter().filter(|entry| entry.path.starts_with(BATCHES)).collect();
    for window in windows(&files.measure(batches, limits::BATCH_BYTES)?) {
        let logs =
            by_subject(files.read(window, |bytes| batch::read(&bytes))?.into_iter().flatten());
        let merged = in_turns(board, &logs, |board, log| board.merge(log, known))?;
        logs.iter().zip(merged).for_each(|(log, changes)| report.received.add(log, changes));
    }
    progress.seen = Some(tip.into());
    Ok(board.write(|board| board.set_local_state(Progress::KEY, &progress))?)
}

/// Refuses a ref that is not a log, or is one of a newer format.
pub(crate) fn check_marker(remote: &dyn Remote, tip: &str) -> Result<()> {
    let bytes =
        remote.contents(&[format!("{tip}:{MARKER}")], 4096)?.pop().flatten().unwrap_or_default();
    match batch::format_in(&bytes) {
        Some(batch::FORMAT) => Ok(()),
        Some(found) => Err(Error::Newer { name: remote.name().into(), found }),
        None => Err(Error::Foreign(remote.name().into())),
    }
}

/// One log for each ticket, so that it is derived once. Oldest first.
fn by_subject(parts: impl Iterator<Item = Log>) -> Vec<Log> {
    let mut logs: BTreeMap<Guid, Log> = BTreeMap::new();
    for part in parts {
        match logs.get_mut(&part.guid) {
            Some(log) => log.merge(part.changes().iter().cloned()),
            None => drop(logs.insert(part.guid.clone(), part)),
        }
    }
    let mut logs: Vec<Log> = logs.into_values().collect();
    logs.sort_by_key(|log| log.changes().first().map(|change| change.at));
    logs
}

/// Reads the remote's files, and sets aside those that it cannot.
struct RemoteFiles<'a> {
    remote: &'a dyn Remote,
    set_aside: &'a mut Vec<SetAside>,
}

impl RemoteFiles<'_> {
    fn measure<'e>(&mut self, entries: Vec<&'e Entry>, limit: u64) -> Result<Vec<(&'e str, Blob)>> {
        let ids: Vec<String> =
            entries.iter().map(|entry| entry.after.clone().unwrap_or_default()).collect();
        let mut fit = Vec::new();
        for (Entry { path, .. }, blob) in entries.into_iter().zip(self.remote.find(&ids)?) {
            match blob {
                Some(blob) if blob.size <= limit => fit.push((path.as_str(), blob)),
                Some(blob) => {
                    self.skip(path, format!("it has {} bytes, and the limit is {limit}", blob.size))
                }
                None => self.skip(path, "it is not a file".into()),
            }
        }
        Ok(fit)
    }

    fn read<T>(
        &mut self,
        window: &[(&str, Blob)],
        parse: impl Fn(Vec<u8>) -> Result<T, String>,
    ) -> Result<Vec<T>> {
        let ids: Vec<&str> = window.iter().map(|(_, blob)| &*blob.id).collect();
        let mut sound = Vec::new();
        for ((path, _), bytes) in window.iter().zip(self.remote.read(&ids)?) {
            let is_whole = hash_of(&bytes) == hash_in(path);
            match if is_whole {
                parse(bytes)
            } else {
                Err("it is damaged: its hash is not its name".into())
            } {
                Ok(content) => sound.push(content),
                Err(reason) => self.skip(path, reason),
            }
        }
        Ok(sound)
    }

    fn skip(&mut self, path: &str, reason: String) {
        self.set_aside
            .push(SetAside { path: path.into(), reason: reason.chars().take(300).collect() });
    }
}
