//! Whether a board may sync with a destination.
//!
//! A board remembers the one destination that it is joined to. Joining another, or starting a log on
//! a remote, takes a person's yes. Where the remote has a log already, three kinds of board need none:
//!
//! - an empty one, which has nothing to send. If it lies outside the workspace, other workspaces may
//!   write to it, so it only receives until a person agrees;
//! - on an explicit sync, this repository's own board, if it was never joined and holds only what
//!   agents did under the rules;
//! - one that synced with this very log before boards remembered their destination.
//!
//! Checked by `cli/tests/suite/safety/joining.rs`.

use dostuff_config::{Source, TASKBOARD_DATA};
use dostuff_model::{Actor, Privilege};
use dostuff_store::{Board, Reader, Writer};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::log::{Progress, check_marker};
use crate::options::Trigger;
use crate::remote::GitRef;
use crate::target::Target;
use crate::{Destination, Error, Result, SyncOptions, bridge, lock};

/// The key of the local state that says that the board has joined by itself, and may not send anything yet.
const RECEIVES_ONLY: &str = "receives only";

/// What a person needs to know in order to say yes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct JoinRequest {
    pub destination: Destination,
    /// How many would be sent, each with its whole history. The archive and the trash count.
    pub tickets: u32,
    /// The two boards would be merged for good.
    pub remote_has_board: bool,
    /// Some of the changes came from a file, which an agent may have written.
    pub has_imports: bool,
    /// Where the board is joined now.
    pub previous_url: Option<String>,
}

/// Records a person's yes to `destination`, which must still be the one that the settings name.
pub fn join(board: &mut Board, actor: &Actor, destination: &Destination) -> Result<()> {
    Privilege::JoinRemote.check(actor).map_err(dostuff_store::Error::from)?;
    let options = SyncOptions::default();
    let target = Target::of(board, &options)?;
    if target.destination != *destination {
        return Err(Error::RemoteChanged(target.remote));
    }
    // A cycle with the old destination must not note its progress after this.
    let _turn = lock::wait_for_turn(board.workspace(), &options.stop)?;
    Ok(board.write(|board| {
        start_afresh(board, destination)?;
        board.set_local_state(RECEIVES_ONLY, &false)
    })?)
}

/// Joins by itself where that needs no yes. False if there is nothing on either side to exchange.
pub(crate) fn ensure_joined(
    board: &mut Board,
    target: &Target,
    [log_tip, bridge_tip]: &[Option<String>; 2],
    options: &SyncOptions,
    trigger: Trigger,
) -> Result<bool> {
    let destination = &target.destination;
    let (joined, seen) =
        board.read(|board| Ok((board.joined::<Destination>()?, Progress::load(board)?.seen)))?;
    let is_same = joined.as_ref() == Some(destination);
    if is_same
        && (may_send(board)? || board.read(|board| board.unsent(i64::MAX, Some(1)))?.is_empty())
    {
        return Ok(true);
    }

    let log = GitRef::log(target);
    if let Some(tip) = log.fetch(log_tip.as_deref())? {
        check_marker(&log, &tip)?;
        let has_synced_here = match (&joined, &seen) {
            (None, Some(seen)) => target.git.leads_to(seen, &tip)?,
            _ => false,
        };
        let may_join = has_synced_here || board.read(|board| needs_no_yes(board, trigger))?;
        if may_join && pushes_only_to_logs(target, log_tip)? {
            // Asked again inside the write, since an import may have come in between.
            let has_joined = board.write(|board| {
                if has_synced_here {
                    board.set_joined(destination)?;
                } else if needs_no_yes(board, trigger)? {
                    start_afresh(board, destination)?;
                    board.set_local_state(RECEIVES_ONLY, &!board.workspace.owns_storage())?;
                }
                Ok(board.joined()?.as_ref() == Some(destination))
            })?;
            if has_joined {
                return Ok(true);
            }
        }
    }

    let has_board = log_tip.is_some() || bridge_tip.is_some();
    let (is_empty, tickets) =
        board.read(|board| Ok((board.mark()? == 0, board.ticket_count()?)))?;
    if is_empty && !has_board && !options.can_ask_to_join {
        return Ok(false);
    }
    Err(Error::NotJoined(Box::new(JoinRequest {
        destination: destination.clone(),
        tickets,
        remote_has_board: has_board && pushes_only_to_logs(target, log_tip)?,
        has_imports: board.read(|board| board.has_imported_changes())?,
        previous_url: joined.filter(|_| !is_same).map(|joined| joined.url),
    })))
}

pub(crate) fn may_send(board: &mut Board) -> Result<bool> {
    Ok(!board.read(|board| board.local_state::<bool>(RECEIVES_ONLY))?)
}

fn needs_no_yes(board: &Reader, trigger: Trigger) -> dostuff_store::Result<bool> {
    let source = board.workspace.storage_source;
    // Taskboard's board belongs to no repository, and its variable is set in all of them.
    if source == Source::Variable(TASKBOARD_DATA) {
        return Ok(false);
    }
    Ok(board.mark()? == 0
        || (trigger == Trigger::Explicit
            && source == Source::Default
            && !board.is_joined()?
            && Progress::load(board)?.seen.is_none()
            && board.has_only_agents_own_changes()?))
}

/// A push URL may name another place than the one that is fetched from, and start a log there.
fn pushes_only_to_logs(target: &Target, log_tip: &Option<String>) -> Result<bool> {
    for url in target.urls.push.iter().filter(|url| **url != target.urls.fetch) {
        let listed = target.git.tips(url, [&target.destination.log_ref]);
        let [tip] = listed.map_err(|error| Error::on_the_way(&target.remote, error))?;
        if tip != *log_tip {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What was known of the last destination says nothing about this one.
fn start_afresh(board: &mut Writer, destination: &Destination) -> dostuff_store::Result<()> {
    if board.joined()?.as_ref() != Some(destination) {
        board.set_joined(destination)?;
        board.forget_remote()?;
        board.set_local_state(Progress::KEY, &Progress::default())?;
        bridge::forget_progress(board)?;
    }
    Ok(())
}
