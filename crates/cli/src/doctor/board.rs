//! The board: its file, tables, attachments and settings.

use dostuff_store::{Board, Checkup, FileCheck, FileState, Workspace};

use super::Finding;
use crate::output::counted;

pub fn examine(workspace: &Workspace) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Err(error) = look(workspace, &mut findings) {
        findings.push(Finding::failure("database", error));
    }
    findings
}

fn look(workspace: &Workspace, findings: &mut Vec<Finding>) -> dostuff_store::Result<()> {
    let mut board = Board::open(workspace.clone())?;
    if board.exists() {
        let checkup =
            board.read(|reader| reader.check_file().and_then(|()| reader.check_contents()))?;
        findings
            .push(Finding::ok("database", format!("{} is sound", workspace.database().display())));
        findings.push(tables(&checkup));
        findings.extend(attachments(&checkup.files));
    } else {
        let message =
            format!("no board yet; the first ticket makes one in {}", workspace.storage.display());
        findings.push(Finding::ok("database", message));
    }
    let ignored = |warning| Finding::warning("settings", warning, "correct that file");
    findings.extend(board.settings()?.warnings.into_iter().map(ignored));
    Ok(())
}

fn tables(checkup: &Checkup) -> Finding {
    if let Some(first) = checkup.unlogged.first() {
        let lost = counted(checkup.unlogged.len(), "ticket");
        let hint = "restore board.db from a backup. Failing that, `dostuff doctor --rebuild` drops what is left of them";
        return Finding::fault(
            "tables",
            format!("the log has lost {lost}, starting with {first}"),
            hint,
        );
    }
    if !checkup.stale_tables.is_empty() {
        let message = format!("these differ from the log: {}", checkup.stale_tables.join(", "));
        return Finding::fault(
            "tables",
            message,
            "run `dostuff doctor --rebuild`; nothing is lost",
        );
    }
    let (tickets, changes) =
        (counted(checkup.tickets, "ticket"), counted(checkup.changes, "change"));
    Finding::ok("tables", format!("they match the log: {tickets}, {changes}"))
}

fn attachments(files: &[FileCheck]) -> Vec<Finding> {
    let fault = |FileCheck { ticket, file, state }: &FileCheck| {
        let trouble = match state {
            FileState::Sound | FileState::NameOnly | FileState::NotSynced => return None,
            FileState::Missing => "is missing",
            FileState::Unreadable => "cannot be read",
            FileState::Altered => "has changed on disk",
        };
        let hash = file.hash.as_deref().unwrap_or_default();
        let hint = format!(
            "copy the original to blobs/{}/{hash} in the board's folder, or drop it with `dostuff edit {ticket} --detach {}`",
            hash.get(..2).unwrap_or_default(),
            shlex::try_quote(&file.id).unwrap_or_default(),
        );
        Some(Finding::fault("attachments", format!("{:?} of {ticket} {trouble}", file.name), hint))
    };
    let mut findings: Vec<_> = files.iter().filter_map(fault).collect();
    for (state, road, hint) in [
        (
            FileState::NameOnly,
            "an import",
            "a JSON export carries no files; attach again those that you need",
        ),
        (
            FileState::NotSynced,
            "another clone",
            "raise sync.maxAttachmentSyncBytes in the clone that has them, and sync",
        ),
    ] {
        let mut bare = files.iter().filter(|file| file.state == state);
        if let Some(FileCheck { ticket, file, .. }) = bare.next() {
            let count = counted(bare.count() + 1, "file");
            let message = format!(
                "{count} came from {road} as a name only, starting with {:?} of {ticket}",
                file.name
            );
            findings.push(Finding::warning("attachments", message, hint));
        }
    }
    if findings.is_empty() {
        findings
            .push(Finding::ok("attachments", format!("{} checked", counted(files.len(), "file"))));
    }
    findings
}
