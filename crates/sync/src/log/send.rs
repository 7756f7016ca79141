//! Pushing what this clone has and the remote lacks.

use dostuff_formats::log::{BATCHES, BLOBS, MARKER, Packer, marker, path};
use dostuff_git::plumbing::{Edit, Pushed};
use dostuff_store::{Board, hash_of};

use super::Progress;
use crate::{Flow, Remote, Report, Result};

/// Subjects that are read from the board at a time.
const SUBJECTS: usize = 200;
/// A commit is made once its files pass this size.
const COMMIT_BYTES: usize = 4 << 20;

/// Follows `receive` of the same tip. First it settles the numbers that came to have two tickets.
pub fn send(
    board: &mut Board,
    remote: &dyn Remote,
    tip: Option<&str>,
    known: i64,
    report: &mut Report,
) -> Result<Pushed> {
    let is_level = board
        .read(|board| Ok(board.is_level()? && Progress::load(board)?.lost_files.is_empty()))?;
    if !board.exists() || is_level {
        return Ok(Pushed::Taken);
    }
    let (renumbered, mark) = board.write(|board| Ok((board.renumber(known)?, board.mark()?)))?;
    report.renumbered.extend(renumbered);
    let (mut progress, subjects, mut files) = board.read(|board| {
        Ok((Progress::load(board)?, board.unsent(mark, None)?, board.unsent_files(mark)?))
    })?;

    let mut chain = Chain { remote, head: tip.map(String::from), files: Vec::new(), size: 0 };
    let mut sent = Flow::default();
    files.append(&mut progress.lost_files);
    let mut lost = Vec::new();
    if let Some(limit) = progress.terms.1 {
        let mut unreadable = Vec::new();
        for hash in lacking(remote, tip, files)? {
            match board.blobs().read(&hash)? {
                Some(bytes) if bytes.len() as u64 <= limit => {
                    chain.add(BLOBS, bytes)?;
                    sent.files += 1;
                }
                Some(_) => {}
                None => unreadable.push(hash),
            }
        }
        lost = board.read(|board| board.lost_attachments(&unreadable))?;
        lost.retain(|each| each.file.size_bytes <= limit);
        progress.lost_files = lost.iter().filter_map(|each| each.file.hash.clone()).collect();
    }
    let mut packer = Packer::default();
    for some in subjects.chunks(SUBJECTS) {
        board.read(|board| {
            some.iter().try_for_each(|guid| {
                let log = board.unsent_log(guid, mark)?;
                sent.add(&log, log.changes().len());
                Ok(packer.add(&log)?)
            })
        })?;
        packer.full.drain(..).try_for_each(|batch| chain.add(BATCHES, batch))?;
    }
    packer.close();
    packer.full.drain(..).try_for_each(|batch| chain.add(BATCHES, batch))?;
    chain.commit()?;

    if let Some(head) = chain.head.as_deref().filter(|head| Some(*head) != tip)
        && let refused @ Pushed::Refused(_) = remote.push(head)?
    {
        return Ok(refused);
    }
    progress.seen = chain.head;
    board.write(|board| {
        board.mark_sent(mark).and_then(|()| board.set_local_state(Progress::KEY, &progress))
    })?;
    report.lost_attachments = lost.iter().map(ToString::to_string).collect();
    report.sent.changes += sent.changes;
    report.sent.files += sent.files;
    report.sent.tickets.extend(sent.tickets);
    Ok(Pushed::Taken)
}

fn lacking(remote: &dyn Remote, tip: Option<&str>, mut hashes: Vec<String>) -> Result<Vec<String>> {
    hashes.sort();
    hashes.dedup();
    let Some(tip) = tip else { return Ok(hashes) };
    let names: Vec<String> =
        hashes.iter().map(|hash| format!("{tip}:{}", path(BLOBS, hash))).collect();
    let found = hashes.into_iter().zip(remote.find(&names)?);
    Ok(found.filter(|(_, blob)| blob.is_none()).map(|(hash, _)| hash).collect())
}

/// The commits to push, made as the files come so that few are in memory at once.
struct Chain<'a> {
    remote: &'a dyn Remote,
    head: Option<String>,
    files: Vec<Edit>,
    size: usize,
}

impl Chain<'_> {
    fn add(&mut self, folder: &str, bytes: Vec<u8>) -> Result<()> {
        self.size += bytes.len();
        self.files.push(Edit::Put(path(folder, &hash_of(&bytes)), bytes));
        if self.size >= COMMIT_BYTES { self.commit() } else { Ok(()) }
    }

    fn commit(&mut self) -> Result<()> {
        let mut files = std::mem::take(&mut self.files);
        if files.is_empty() {
            return Ok(());
        }
        if self.head.is_none() {
            files.push(Edit::Put(MARKER.into(), marker()));
        }
        self.head = Some(self.remote.commit(self.head.as_deref(), "Add changes\n", files)?);
        self.size = 0;
        Ok(())
    }
}
