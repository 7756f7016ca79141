//! One sync: fetch, merge, push, and again while others push first.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use dostuff_git::plumbing::{Fault, Plumbing, Pushed};
use dostuff_model::Time;
use dostuff_store::{Board, Setting, Settings, Source, Writer, now};

use crate::log::{self, Progress};
use crate::remote::GitRef;
use crate::status::Last;
use crate::{Error, Report, Result, bridge, lock};

/// Each lost race means that another clone got through, so this many clones can push at once.
const ATTEMPTS: u64 = 40;
/// A remote that refuses this often, while its refs stand still, has a rule against the push.
const REFUSALS: usize = 3;
/// Tickets merged in one transaction.
const TURN: usize = 400;

#[derive(Clone, Default)]
pub struct Manner {
    /// A person is at the terminal, and git may ask them for a password.
    pub attended: bool,
    pub stop: Arc<AtomicBool>,
}

/// Waits for any cycle that another process is in, then runs one.
pub fn sync(board: &mut Board, manner: Manner) -> Result<Report> {
    let turn = lock::turn(board.workspace(), true);
    recorded(board, |board| turn.and_then(|_turn| run(board, manner)))
}

/// Keeps the outcome in the board, where every process sees it.
pub(crate) fn recorded(
    board: &mut Board,
    cycle: impl FnOnce(&mut Board) -> Result<Report>,
) -> Result<Report> {
    let outcome = cycle(board);
    if board.exists() && !matches!(outcome, Err(Error::Git(Fault::Stopped))) {
        // The cycle's own error says more than a failure to note it.
        let noted = board.write(|board| Last::record(board, &outcome));
        outcome.and_then(|report| Ok(noted.map(|()| report)?))
    } else {
        outcome
    }
}

/// The caller holds the turn.
pub(crate) fn run(board: &mut Board, manner: Manner) -> Result<Report> {
    let (settings, known) = board.read(|board| Ok((board.settings()?, board.mark()?)))?;
    let (workspace, start) = (board.workspace(), now());
    let git_dir = workspace.git_dir.as_ref().ok_or(Error::NoRepo)?;
    let git = &Plumbing::new(git_dir, &workspace.root, manner.attended, manner.stop);
    let remote = settings.text(Setting::SyncRemote).trim();
    if !git.has_remote(remote)? {
        return Err(Error::NoRemote(remote.into()));
    }
    let (ours, theirs) = (
        ref_name(git, &settings, Setting::SyncLogRef)?,
        ref_name(git, &settings, Setting::SyncRef)?,
    );
    if ours == theirs {
        return Err(Error::BadRef { setting: Setting::SyncLogRef, name: ours });
    }
    let ours = GitRef { git, remote, name: &ours, mirror: "refs/dostuff/log" };
    let theirs = GitRef { git, remote, name: &theirs, mirror: "refs/dostuff/bridge" };

    let mut report = Report { remote: remote.into(), ..Report::default() };
    let (mut before, mut refusals) = (None, 0);
    for attempt in 1..=ATTEMPTS {
        let tips = git
            .tips(remote, [ours.name, theirs.name])
            .map_err(|fault| Error::on_the_way(remote, fault))?;
        let Some((name, said)) = exchange(board, [&ours, &theirs], &tips, known, &mut report)?
        else {
            return conclude(board, report, start);
        };
        refusals = if before.as_ref() == Some(&tips) { refusals + 1 } else { 1 };
        if refusals == REFUSALS {
            return Err(Error::Rejected { remote: remote.into(), name: name.into(), said });
        }
        before = Some(tips);
        std::thread::sleep(Duration::from_millis(fastrand::u64(20..=60) * attempt.min(8)));
    }
    Err(Error::Crowded)
}

/// A name outside `refs/` is a branch's.
fn ref_name(git: &Plumbing, settings: &Settings, setting: Setting) -> Result<String> {
    let given = settings.text(setting).trim();
    let name =
        if given.starts_with("refs/") { given.into() } else { format!("refs/heads/{given}") };
    if settings.source(setting) == Source::Default || git.is_ref_name(&name)? {
        Ok(name)
    } else {
        Err(Error::BadRef { setting, name: given.into() })
    }
}

/// Gives the ref that was refused, if one was, and the remote's words.
fn exchange<'a>(
    board: &mut Board,
    [ours, theirs]: [&GitRef<'a>; 2],
    [our_tip, their_tip]: &[Option<String>; 2],
    known: i64,
    report: &mut Report,
) -> Result<Option<(&'a str, String)>> {
    // Every clone pushes the log before it publishes, so in this order the log is never the older.
    let fetched = theirs.fetch(their_tip.as_deref())?;
    let has_moved = fetched != *their_tip;
    let (their_tip, mut our_tip) = (fetched, our_tip.clone());
    if has_moved {
        let tips = ours.git.tips(ours.remote, [ours.name]);
        [our_tip] = tips.map_err(|fault| Error::on_the_way(ours.remote, fault))?;
    }
    let our_tip = ours.fetch(our_tip.as_deref())?;
    log::receive(board, ours, our_tip.as_deref(), known, report)?;
    let bridged = match their_tip {
        Some(tip) => bridge::receive(board, theirs, &tip, known, report)?.then_some(tip),
        None => None,
    };
    if let Pushed::Refused(said) = log::send(board, ours, our_tip.as_deref(), known, report)? {
        return Ok(Some((ours.name, said)));
    }
    match bridged.map(|tip| bridge::publish(board, theirs, &tip, known, report)).transpose()? {
        Some(Pushed::Refused(said)) => Ok(Some((theirs.name, said))),
        _ => Ok(None),
    }
}

fn conclude(board: &mut Board, mut report: Report, start: Time) -> Result<Report> {
    board.read(|board| {
        let known_here = board.renumbered(start)?;
        report.renumbered.retain(|ours| known_here.iter().all(|other| other.guid != ours.guid));
        report.renumbered.extend(known_here);
        report.conflicts = board.disputed()?;
        report.set_aside = Progress::load(board)?.set_aside;
        Ok(())
    })?;
    if !report.received.is_empty() || report.bridged.as_ref().is_some_and(|flow| !flow.is_empty()) {
        report.warnings.extend(board.rehearse(|board| board.overfull_lanes())?);
    }
    report.warnings.sort();
    report.warnings.dedup();
    Ok(report)
}

/// Does `work` on each item in short transactions, so that other writers get in between.
pub(crate) fn in_turns<T, R>(
    board: &mut Board,
    items: &[T],
    work: impl Fn(&mut Writer, &T) -> dostuff_store::Result<R>,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    for turn in items.chunks(TURN) {
        results.extend(board.write(|board| {
            turn.iter().map(|item| work(board, item)).collect::<Result<Vec<_>, _>>()
        })?);
        if turn.len() == TURN {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
    Ok(results)
}
