//! `dostuff doctor --restore`: replacing the board with a backup.

use std::path::Path;

use dostuff_config::Workspace;
use dostuff_formats::{Options, Source};
use dostuff_store::{Board, Restoration, now};
use dostuff_transfer::Import;

use crate::app::App;
use crate::error::{Error, Result};
use crate::output::{self, counted};

pub fn run(app: &App, workspace: &Workspace, backup: &Path) -> Result {
    // Nothing is replaced until the person has seen what the backup holds.
    let actor = app.presumed_actor();
    let mut restoration =
        Restoration::start(&actor, workspace).map_err(|error| app.explain(error))?;
    let mut lacks = Vec::new();
    let database = Restoration::database_in(backup);
    if let Some(database) = &database {
        restoration.copy_from(database)?;
    } else {
        let source = dostuff_formats::read(backup, Options { now: now(), dates: None }).map_err(
            |refusal| {
                Error::new(
                    "invalid",
                    refusal.to_string(),
                    "name an archive, an export, or a copy of board.db or its folder",
                )
            },
        )?;
        if !matches!(source, Source::Archive(_)) {
            lacks.push("the history and attachments, which only an archive holds");
        }
        Import::by(&actor).run(&mut restoration.board, source)?;
        lacks.push("the remote that it was joined to");
    }
    if !restoration.keep_settings()? && database.is_none() {
        lacks.push("its settings");
    }
    let tickets = counted(restoration.board.read(|board| board.ticket_count())? as usize, "ticket");
    let mut effect =
        format!("replace {} with the {tickets} of {}", describe(workspace), backup.display());
    if !lacks.is_empty() {
        effect += &format!(" (without {})", lacks.join("; "));
    }
    let actor = app.authorize(&[effect])?;

    let kept = restoration.finish(&actor).map_err(|error| app.explain(error))?;
    let kept = kept.map(|folder| format!(" The old files are in {}.", folder.display()));
    output::aside(&format!("Restored {tickets}.{}", kept.unwrap_or_default()));
    Ok(())
}

fn describe(workspace: &Workspace) -> String {
    let count = Board::open(workspace.clone()).and_then(|mut board| {
        board.read(|board| board.check_file().and_then(|()| board.ticket_count()))
    });
    match count {
        Ok(count) => {
            format!("this board, which can be read and has {},", counted(count as usize, "ticket"))
        }
        Err(_) => "this board, which cannot be read,".into(),
    }
}
