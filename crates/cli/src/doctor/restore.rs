//! `dostuff doctor --restore`: replacing the board with a backup.

use std::path::Path;

use dostuff_config::Workspace;
use dostuff_formats::Options;
use dostuff_store::{Board, Restoration, now};
use dostuff_transfer::Import;

use crate::app::App;
use crate::error::Result;
use crate::output::{self, counted};

pub fn run(app: &App, workspace: &Workspace, backup: &Path) -> Result {
    // Nothing is replaced until the person has seen what the backup holds.
    let actor = app.presumed_actor();
    let mut restoration =
        Restoration::start(&actor, workspace).map_err(|error| app.explain(error))?;
    match Restoration::database_in(backup) {
        Some(database) => restoration.copy_from(&database)?,
        None => {
            let source = dostuff_formats::read(backup, Options { now: now(), dates: None })?;
            Import::by(&actor).run(&mut restoration.board, source)?;
        }
    }
    let tickets = counted(restoration.board.read(|board| board.ticket_count())? as usize, "ticket");
    let effect =
        format!("replace {} with the {tickets} of {}", describe(workspace), backup.display());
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
