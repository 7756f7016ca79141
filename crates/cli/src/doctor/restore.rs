//! `dostuff doctor --restore`: replacing the board with a backup.

use std::path::Path;

use dostuff_app::maintenance::Restored;
use dostuff_config::Workspace;
use dostuff_store::Board;

use crate::app::App;
use crate::error::Result;
use crate::output::{self, counted};

pub fn run(app: &App, workspace: &Workspace, backup: &Path) -> Result {
    // Nothing is replaced until the person has seen what the backup holds.
    let restored = Restored::prepare(&app.presumed_actor(), workspace, backup)
        .map_err(|error| app.explain(error))?;
    let tickets = counted(restored.tickets as usize, "ticket");
    let mut effect =
        format!("replace {} with the {tickets} of {}", describe(workspace), backup.display());
    if !restored.lacks.is_empty() {
        effect += &format!(" (without {})", restored.lacks.join("; "));
    }
    let actor = app.authorize(&[effect])?;

    let kept = restored.replace_board(&actor).map_err(|error| app.explain(error))?;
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
