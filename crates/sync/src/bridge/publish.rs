//! Writing the board's merged state to DoStuff's ref.

use std::collections::BTreeSet;

use dostuff_formats::dostuff::{Tombstone, Wire};
use dostuff_git::plumbing::{Edit, Pushed};
use dostuff_model::bridge::Sources;
use dostuff_model::{Attachment, Guid, limits};
use dostuff_store::{Board, Reader};

use super::{ATTACHMENTS, OURS, Progress, STEP, TICKETS, TOMBSTONES, file, owner};
use crate::log::attachment_limit;
use crate::remote::GitRef;
use crate::{Remote, Report, Result};

/// Makes no commit when the ref already says all that the board does.
pub(crate) fn publish(
    board: &mut Board,
    theirs: &GitRef,
    tip: &str,
    report: &mut Report,
) -> Result<Pushed> {
    let (before, mark): (Progress, _) =
        board.read(|board| Ok((board.memo(Progress::KEY)?, board.mark()?)))?;
    let moved = match before.level.as_deref() {
        Some(level) if level == tip => Some(Vec::new()),
        Some(level) => theirs.differences(Some(level), tip)?,
        None => None,
    };
    let since = if moved.is_some() { before.mark } else { 0 };
    let mut doubtful = BTreeSet::from_iter(board.read(|board| board.touched_since(since))?);
    doubtful.extend(moved.iter().flatten().filter_map(|entry| owner(&entry.path)).map(Guid::new));
    let doubtful: Vec<Guid> =
        doubtful.into_iter().filter(|guid| Guid::is_safe(guid.as_str())).collect();

    let (mut head, mut published) = (tip.to_owned(), 0);
    for guids in doubtful.chunks(STEP) {
        let names = guids.iter().flat_map(|guid| {
            [TICKETS, TOMBSTONES].map(|folder| format!("{tip}:{}", file(folder, guid)))
        });
        let found = theirs.contents(&names.collect::<Vec<_>>(), limits::BATCH_BYTES)?;
        let (mut edits, mut message) = (Vec::new(), OURS.to_owned());
        board.read(|board| {
            for (guid, [ticket, tombstone]) in guids.iter().zip(found.as_chunks().0) {
                let shown = ticket.as_deref().and_then(|bytes| Wire::read(bytes).ok());
                let buried = tombstone.as_deref().and_then(|bytes| Tombstone::read(bytes).ok());
                let needed = bring_level(board, guid, shown, buried)?;
                if !needed.is_empty() {
                    edits.extend(needed);
                    message += &format!(
                        "{guid} {}\n",
                        serde_json::to_string(&Sources::of(&board.log(guid)?))?
                    );
                    published += 1;
                }
            }
            Ok(())
        })?;
        if !edits.is_empty() {
            head = theirs.commit(Some(&head), &message, edits)?;
        }
    }
    if head != tip
        && let refused @ Pushed::Refused(_) = theirs.push(&head)?
    {
        return Ok(refused);
    }
    report.published += published;
    // The next cycle reads our commits like any other clone's, to learn the ids of their blobs.
    let progress = Progress { level: Some(head), mark, ..before.clone() };
    if progress != before {
        board.write(|board| board.set_memo(Progress::KEY, &progress))?;
    }
    Ok(Pushed::Taken)
}

/// The edits that make the ref show one ticket as the board does.
fn bring_level(
    board: &Reader,
    guid: &Guid,
    shown: Option<Wire>,
    buried: Option<Tombstone>,
) -> dostuff_store::Result<Vec<Edit>> {
    let Some(card) = board.card(guid)? else { return Ok(Vec::new()) };
    let (ticket_path, tombstone_path, folder) =
        (file(TICKETS, guid), file(TOMBSTONES, guid), format!("{ATTACHMENTS}{guid}"));
    if !board.is_bridged(guid)? {
        let Some(Wire { ticket: last, .. }) = shown else { return Ok(Vec::new()) };
        let deleted_at = card.updated_at.max(last.updated_at.plus_millis(1));
        let tombstone = Tombstone { deleted_at, guid: guid.clone(), last_id: last.id.to_string() };
        return Ok(vec![
            Edit::Remove(ticket_path),
            Edit::Remove(folder),
            Edit::Put(tombstone_path, tombstone.bytes()),
        ]);
    }

    let mut ours = board.ticket(guid)?;
    for link in std::mem::take(&mut ours.links) {
        ours.links.extend(board.is_bridged(&link.target)?.then_some(link));
    }
    let files = ours.attachments.clone();
    let next = match &shown {
        Some(shown) => shown.followed_by(ours),
        None => Some(Wire::new(ours, buried.map(|tombstone| tombstone.deleted_at))),
    };
    let Some(next) = next else { return Ok(Vec::new()) };
    let mut edits = vec![Edit::Remove(tombstone_path), Edit::Put(ticket_path, next.bytes())];

    // Bytes go out once. A peer with a lower limit removes them, and we do not argue.
    let listed = shown.map(|shown| shown.ticket.attachments).unwrap_or_default();
    let path = |file: &Attachment| format!("{folder}/{}", file.id);
    edits.extend(only_in(&listed, &files).map(|file| Edit::Remove(path(file))));
    for file in only_in(&files, &listed) {
        let fits =
            attachment_limit(&board.settings()?).is_some_and(|limit| file.size_bytes <= limit);
        if let Some(hash) = file.hash.as_ref().filter(|_| fits) {
            edits.extend(board.workspace.blob(hash)?.map(|bytes| Edit::Put(path(file), bytes)));
        }
    }
    Ok(edits)
}

fn only_in<'a>(
    these: &'a [Attachment],
    those: &'a [Attachment],
) -> impl Iterator<Item = &'a Attachment> {
    these
        .iter()
        .filter(|file| Guid::is_safe(&file.id) && those.iter().all(|other| other.id != file.id))
}
