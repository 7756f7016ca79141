use dostuff_server::registry::{self, Entry};
use dostuff_store::Board;
use serde_json::json;

use crate::app::{App, remind_of_sync};
use crate::error::Result;
use crate::output::{Out, one_line};

/// List the running servers, and say if this board's sync is failing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dostuff status")]
pub struct Args {}

pub fn run(app: &App, _: Args) -> Result {
    let (entries, mut out) = (registry::entries(), Out::new());
    // The servers are listed even from a folder whose own board cannot be opened.
    let mut board = app.workspace().ok().and_then(|workspace| Board::open(workspace).ok());
    if app.globals.json {
        let failure =
            board.and_then(|mut board| board.read(dostuff_sync::standing_failure).ok()?);
        let describe = |entry: &Entry| {
            let mut server = json!(entry);
            server["live"] = entry.is_live().into();
            server
        };
        let servers: Vec<_> = entries.iter().map(describe).collect();
        return out
            .json(&json!({ "count": servers.len(), "servers": servers, "syncError": failure }));
    }
    if entries.is_empty() {
        out.line("No servers are running. Start one with `dostuff open` or `dostuff serve`.")?;
    }
    for entry in &entries {
        let (path, since) = (one_line(&entry.workspace_path), one_line(&entry.started_at));
        let state = if entry.is_live() { "live" } else { "dead" };
        out.line(format_args!(
            "{path}\tport {}\tpid {} ({state})\tsince {since}",
            entry.port, entry.pid
        ))?;
    }
    out.finish()?;
    if let Some(board) = &mut board {
        remind_of_sync(board);
    }
    Ok(())
}
