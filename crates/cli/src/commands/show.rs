use dostuff_formats::dostuff::Issue;

use crate::app::{App, mention_unpushed};
use crate::error::Result;
use crate::output::{self, Out};

/// Show a ticket in full
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dostuff show 42\n  dostuff show login --json")]
pub struct Args {
    /// Its number, id, handle or alias, or a part of its title
    ticket: String,
}

pub fn run(app: &App, args: Args) -> Result {
    let mut board = app.board()?;
    let (detail, projects) = board
        .read(|board| Ok((board.detail(&board.find(&args.ticket)?.guid)?, board.projects()?)))?;
    let mut out = Out::new();
    if app.globals.json {
        return out.json(&serde_json::json!({ "ticket": Issue::new(&detail, &projects) }));
    }
    output::ticket(&mut out, &detail, &projects)?;
    out.finish().map(|()| mention_unpushed(&mut board))
}
